"""A BERT or MPNet encoder's weights under one set of names, and graphkit's trained changes to them."""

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
MPNET = BERT | {
    "qkv": ["attention.attn.q", "attention.attn.k", "attention.attn.v"],
    "out": ["attention.attn.o"],
    "norm1": ["attention.LayerNorm"],
}
EPSILON = 1e-7  # of layer normalisation. Anything so small gives the same
PIECES = "embeddings.word_embeddings.weight"


def read_pretrained(path: Path, layers: int) -> Weights:
    """The lowest `layers` of a safetensors file, as `0.qkv.weight` and so on. `read_pieces` has the rest."""
    from safetensors import safe_open

    with safe_open(path, "np") as file:
        read, is_mpnet = file.get_tensor, "encoder.relative_attention_bias.weight" in set(file.keys())
        weights = {f"norm.{part}": read(f"embeddings.LayerNorm.{part}") for part in ("weight", "bias")}
        weights |= {
            f"{layer}.{name}.{part}": np.concat(
                [read(f"encoder.layer.{layer}.{one}.{part}") for one in parts]
            )
            for layer in range(layers)
            for name, parts in (MPNET if is_mpnet else BERT).items()
            for part in ("weight", "bias")
        }
        positions = read("embeddings.position_embeddings.weight")
        if is_mpnet:
            by_distance = read("encoder.relative_attention_bias.weight")[_distance_classes()]
            return weights | {
                "positions": positions[2:][:LONGEST],
                "distances": by_distance.transpose(2, 0, 1),
            }
        return weights | {
            "positions": positions[:LONGEST] + read("embeddings.token_type_embeddings.weight")[0]
        }


def read_pieces(path: Path, pieces: np.ndarray) -> np.ndarray:
    """These word pieces' vectors. The whole table may be 1.5 GB, of which a text uses little."""
    from safetensors import safe_open

    with safe_open(path, "np") as file:
        table = file.get_slice(PIECES)
        return np.concat([table[piece : piece + 1] for piece in pieces.tolist()])


def _distance_classes() -> np.ndarray:
    """MPNet biases attention by distance: exactly up to 8 places, then in 8 ever wider steps, on each side."""
    ahead = np.arange(LONGEST) - np.arange(LONGEST)[:, None]
    distance = np.abs(ahead)
    wide = (2 + 2 * np.log2(distance.clip(8))).astype(int).clip(max=15)
    return 16 * (ahead > 0) + np.where(distance < 8, distance, wide)


def with_changes(weights: Weights, changes: Weights) -> Weights:
    return weights | {name: weights.get(name, 0) + change for name, change in changes.items()}


def write_trained(path: Path, arrays: Weights, steps: int = 127) -> None:
    """Each row of a matrix is rounded to so many steps on each side of zero. Fewer pack more tightly."""
    stored: dict = {}
    for name, array in arrays.items():
        if array.ndim == 2:
            stored[f"{name}:scale"] = np.abs(array).max(axis=1, keepdims=True) / steps + np.float32(1e-12)
            array = np.rint(array / stored[f"{name}:scale"]).astype(np.int8)
        stored[name] = array
    np.savez_compressed(path, **stored)


def read_trained(path: Path) -> Weights:
    with np.load(path) as file:
        return {
            name: file[name] * file[f"{name}:scale"] if f"{name}:scale" in file else file[name]
            for name in file
            if not name.endswith(":scale")
        }
