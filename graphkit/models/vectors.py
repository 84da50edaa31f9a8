"""Static word vectors, from WordLlama's subword vectors, and sums over them."""

import tarfile
import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from graphkit.base import storage
from graphkit.base.download import Archive, fetched
from graphkit.base.kernel import kernel

# The package itself would need a compiler, and only two of its data files are used.
ARCHIVE = Archive(
    "the word vectors",
    "wordllama",
    "0.4.0.post1",
    "133664bc6fd0c73c8a4350b075419329708ee1f17a21ee4bd3ee47b3b0a83bb5",
    18,
    "MIT",
)
CACHED = "vectors", ARCHIVE.sha256
TOKENIZER, WEIGHTS = "l2_supercat_tokenizer_config.json", "l2_supercat_256.safetensors"
LANES = 32  # sums kept side by side, which the processor adds at once and always in the same order

_loading = threading.Lock()


def vector_files() -> Path:
    """The cached folder that holds TOKENIZER and WEIGHTS, fetched on first use."""

    def unpack(folder: Path) -> None:
        with fetched(ARCHIVE) as path, tarfile.open(path) as archive:
            for member in archive:
                if (name := Path(member.name).name) in (TOKENIZER, WEIGHTS):
                    archive.extract(member.replace(name=name), folder)

    return storage.filled_once(storage.cache_folder(), *CACHED, unpack)


@cache
def _subwords() -> tuple[Any, np.ndarray]:
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    folder = vector_files()
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
    return tokenizer, load_file(folder / WEIGHTS)["embedding.weight"].astype(np.float32)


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


def as_bytes(values: np.ndarray, scale: float) -> np.ndarray:
    scaled = values * scale
    return np.rint(scaled, out=scaled).clip(-127, 127, out=scaled).astype(np.int8)


@kernel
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


@kernel
def dots(left: np.ndarray, rows: np.ndarray, right: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`left[row] . right[column]` for each row and column in turn. Rows are a multiple of LANES long."""
    products, sums = np.empty(len(rows), np.float32), np.empty(LANES, np.float32)
    for k in range(len(rows)):
        one, two = left[rows[k]], right[columns[k]]
        for lane in range(LANES):
            sums[lane] = 0
        for first in range(np.uint64(0), np.uint64(len(one)), np.uint64(LANES)):
            for lane in range(np.uint64(LANES)):
                sums[lane] += one[first + lane] * np.float32(two[first + lane])
        for lane in range(LANES // 4):
            sums[lane] += sums[lane + 8] + (sums[lane + 16] + sums[lane + 24])
        products[k] = sums[0] + sums[1] + (sums[2] + sums[3]) + (sums[4] + sums[5] + (sums[6] + sums[7]))
    return products
