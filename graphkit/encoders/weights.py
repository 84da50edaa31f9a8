"""A BERT encoder's weights, under short names."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

type Weights = dict[str, np.ndarray]

LONGEST = 128  # word pieces that are read at once
HEADS = 12  # of attention, in each encoder here
BERT = {
    "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "out": ["attention.output.dense"],
    "norm1": ["attention.output.LayerNorm"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
    "norm2": ["output.LayerNorm"],
}
EPSILON = 1e-7  # of layer normalisation. Anything so small gives the same
PIECES = "embeddings.word_embeddings.weight"


def read_pretrained(path: Path, layers: int) -> Weights:
    """The lowest `layers` of a safetensors file, as `0.qkv.weight` and so on. `read_pieces` has the rest."""
    from safetensors import safe_open

    with safe_open(path, "np") as file:
        read = file.get_tensor
        weights = {f"norm.{part}": read(f"embeddings.LayerNorm.{part}") for part in ("weight", "bias")}
        weights |= {
            f"{layer}.{name}.{part}": np.concat(
                [read(f"encoder.layer.{layer}.{one}.{part}") for one in parts]
            )
            for layer in range(layers)
            for name, parts in BERT.items()
            for part in ("weight", "bias")
        }
        positions = read("embeddings.position_embeddings.weight")
        return weights | {
            "positions": positions[:LONGEST] + read("embeddings.token_type_embeddings.weight")[0]
        }


def read_pieces(path: Path, pieces: np.ndarray) -> np.ndarray:
    """These word pieces' vectors. The whole table may be 1.5 GB, of which a text uses little."""
    from safetensors import safe_open

    with safe_open(path, "np") as file:
        table = file.get_slice(PIECES)
        return np.concat([table[piece : piece + 1] for piece in pieces.tolist()])


def depth(weights: Mapping[str, object]) -> int:
    return sum(name.endswith(".qkv.weight") for name in weights)
