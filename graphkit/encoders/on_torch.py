"""An encoder in PyTorch, for a GPU and for training. `on_onnx` is the same for a processor."""

from collections.abc import Callable, Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from graphkit.encoders.weights import EPSILON, HEADS, Weights


def normed(states: Tensor, weights: Mapping[str, Tensor], name: str) -> Tensor:
    return functional.layer_norm(
        states, states.shape[-1:], weights[f"{name}.weight"], weights[f"{name}.bias"], EPSILON
    )


def linear(states: Tensor, weights: Mapping[str, Tensor], name: str) -> Tensor:
    return functional.linear(states, weights[f"{name}.weight"], weights[f"{name}.bias"])


def layer(states: Tensor, weights: Mapping[str, Tensor], at: int, bias: Tensor) -> Tensor:
    query, key, value = (
        linear(states, weights, f"{at}.qkv").unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
    )
    attended = functional.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
    states = normed(states + linear(attended, weights, f"{at}.out"), weights, f"{at}.norm1")
    added = linear(functional.gelu(linear(states, weights, f"{at}.up")), weights, f"{at}.down")
    return normed(states + added, weights, f"{at}.norm2")


def encode(pieces: Tensor, weights: Mapping[str, Tensor], layers: tuple[int, ...], bias: Tensor) -> Tensor:
    """`pieces` is rows by pieces by width. `bias` is added to the attention between each two pieces."""
    after = [normed(pieces, weights, "norm")]
    for at in range(max(layers)):
        after.append(layer(after[-1], weights, at, bias))
    states = torch.cat([after[number] for number in layers], dim=-1)
    return linear(states, weights, "head") if "head.weight" in weights else states


def reader(
    arrays: Weights, layers: tuple[int, ...], device: torch.device
) -> Callable[[list[np.ndarray]], list[np.ndarray]]:
    """From the vectors of some texts' pieces, with their positions added, to their states."""
    weights = {name: torch.tensor(array, device=device) for name, array in arrays.items()}

    @torch.inference_mode()
    def read(texts: list[np.ndarray]) -> list[np.ndarray]:
        states = pad_sequence([torch.tensor(text) for text in texts], batch_first=True).to(device)
        lengths, longest = torch.tensor([len(text) for text in texts], device=device), states.shape[1]
        bias = -1e4 * (torch.arange(longest, device=device) >= lengths[:, None, None, None])
        if "distances" in weights:
            bias = bias + weights["distances"][:, :longest, :longest]
        states = encode(states, weights, layers, bias)
        return [padded[: len(text)] for padded, text in zip(states.cpu().numpy(), texts, strict=True)]

    return read
