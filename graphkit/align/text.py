"""Token shards as arrays of word numbers, in batches of bounded size.

A *cell* is one English token with one source token of the same sentence pair. A word is known by its *key*:
its first letters in ASCII, then a checksum of its real spelling. Keys have one width and sort by prefix.
"""

import zlib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from anyascii import anyascii

MAX_TOKENS = 2_000
BATCH_CELLS = 4_000_000
LETTERS = 16
KEY = f"S{LETTERS + 4}"

Shard = tuple[Path, Path]


class Side(NamedTuple):
    """One language's half of some sentence pairs."""

    keys: np.ndarray  # of its words, sorted
    words: np.ndarray  # for each token, an index into `keys`
    starts: np.ndarray  # each sentence's first token, then the number of tokens


class Batch(NamedTuple):
    sentences: np.ndarray
    cells: np.ndarray  # each pair's first cell, then the number of cells; a pair has a row per English token
    target: Side
    source: Side


def read_batches(shard: Shard) -> tuple[list[Batch], int]:
    """The pairs that have two sides, and the number of them left out as too long."""
    english, source = (pl.read_parquet(path, columns=["sentence", "folded"]) for path in shard)
    lengths = [_lengths(english), _lengths(source)]
    pairs = lengths[0].join(lengths[1], on="value", maintain_order="left")
    fitting = pairs.filter(pl.max_horizontal("len", "len_right") <= MAX_TOKENS)
    batches = [
        Batch(
            sentences,
            _starts(rows * columns),
            _side(english, sentences, rows),
            _side(source, sentences, columns),
        )
        for sentences, rows, columns in _split(
            *(fitting[c].to_numpy() for c in ("value", "len", "len_right"))
        )
    ]
    return batches, len(pairs) - len(fitting)


def letters(keys: np.ndarray) -> np.ndarray:
    """A row of ASCII codes for each word, padded with zeros."""
    return np.ascontiguousarray(keys.view(np.uint8).reshape(-1, keys.itemsize)[:, :LETTERS])


def _lengths(tokens: pl.DataFrame) -> pl.DataFrame:
    return tokens["sentence"].rle().struct.unnest()


def _starts(sizes: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def _split(sentences: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    _, firsts = np.unique(_starts(rows * columns)[:-1] // BATCH_CELLS, return_index=True)
    for first, end in pairwise([*firsts, len(sentences)]):
        yield sentences[first:end], rows[first:end], columns[first:end]


def _side(tokens: pl.DataFrame, sentences: np.ndarray, lengths: np.ndarray) -> Side:
    folded = tokens["folded"].filter(np.isin(tokens["sentence"].to_numpy(), sentences))
    words = folded.unique()
    keys, numbers = np.unique(_keys(words.to_list()), return_inverse=True)
    return Side(
        keys, folded.replace_strict(words, numbers.astype(np.int32)).to_numpy(writable=True), _starts(lengths)
    )


def _keys(words: list[str]) -> np.ndarray:
    keys = np.empty(len(words), [("letters", f"S{LETTERS}"), ("checksum", "<u4")])
    keys["letters"] = [word if word.isascii() else anyascii(word).lower() for word in words]
    keys["checksum"] = [zlib.crc32(word.encode()) for word in words]
    return keys.view(KEY)
