"""Static word vectors, and sums over them. Their makers ship the subword vectors in the `wordllama` wheel."""

import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numba
import numpy as np
import polars as pl

_loading = threading.Lock()


@cache
def _subwords() -> tuple[Any, np.ndarray]:
    """The files are read directly: the package's own loader is slow to import, and may ask a server."""
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    package = Path(find_spec("wordllama").origin).parent  # type: ignore[union-attr, arg-type]
    tokenizer = Tokenizer.from_file(str(package / "tokenizers/l2_supercat_tokenizer_config.json")).compile()
    return tokenizer, load_file(package / "weights/l2_supercat_256.safetensors")["embedding.weight"].astype(
        np.float32
    )


def embed(texts: pl.Series) -> np.ndarray:
    """The sum of each text's subword vectors. Function words have short ones, and so count for little."""
    with _loading:
        tokenizer, table = _subwords()
    pieces = [encoding.ids for encoding in tokenizer.encode_batch(texts.to_list(), add_special_tokens=False)]
    rows = np.repeat(np.arange(len(pieces)), [len(ids) for ids in pieces]) if pieces else np.zeros(0, int)
    columns = np.fromiter((piece for ids in pieces for piece in ids), np.int64, len(rows))
    return weighted_sums(rows, columns, np.ones(len(rows), np.float32), table, len(pieces))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-6)


def places(values: pl.Series, among: pl.Series) -> np.ndarray:
    """Where each value stands in `among`, which holds it once."""
    found = values.to_frame("value").join(
        among.to_frame("value").with_row_index(), on="value", maintain_order="left"
    )
    return found["index"].to_numpy().astype(np.int64)


def expand(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges that these starts and sizes give, end to end."""
    sizes = sizes.astype(np.int64)
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())


def as_bytes(values: np.ndarray, scale: float) -> np.ndarray:
    return np.rint(values * scale).clip(-127, 127).astype(np.int8)


@numba.njit(cache=True, nogil=True)
def weighted_sums(
    rows: np.ndarray, columns: np.ndarray, weights: np.ndarray, table: np.ndarray, size: int
) -> np.ndarray:
    """A sparse matrix times `table`."""
    sums = np.zeros((size, table.shape[1]), np.float32)
    for k in range(len(rows)):
        total, weight, vector = sums[rows[k]], weights[k], table[columns[k]]
        for d in range(len(total)):
            total[d] += weight * vector[d]
    return sums


@numba.njit(cache=True, nogil=True, fastmath=True)
def dots(left: np.ndarray, rows: np.ndarray, right: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`left[row] . right[column]` for each row and column in turn."""
    products = np.empty(len(rows), np.float32)
    for k in range(len(rows)):
        one, two, total = left[rows[k]], right[columns[k]], np.float32(0)
        for d in range(len(one)):
            total += one[d] * np.float32(two[d])
        products[k] = total
    return products
