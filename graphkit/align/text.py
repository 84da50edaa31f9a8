"""Token shards as arrays of word numbers, in batches of bounded size.

A *cell* is one English token with one source token of the same sentence pair. A word is known by its *key*:
its first letters in ASCII, then a checksum of its real spelling. Keys have one width and sort by prefix.
"""

import zlib
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from anyascii import anyascii

from graphkit.base.shards import Shard

MAX_TOKENS = 2_000
BATCH_CELLS = 4_000_000
LETTERS = 16
KEY_BYTES = LETTERS + 4


class Half(NamedTuple):
    """One language's half of some sentence pairs."""

    keys: np.ndarray  # of its words, sorted
    words: np.ndarray  # for each token, an index into `keys`
    starts: np.ndarray  # each sentence's first token, then the number of tokens
    pairs: np.ndarray  # for each token, an index into `starts`


class Batch(NamedTuple):
    sentences: np.ndarray  # each pair's number in its corpus
    cells: np.ndarray  # each pair's first cell, then the number of cells; a pair has a row per English token
    target: Half
    source: Half


def read_batches(*shards: Shard) -> tuple[list[Batch], int]:
    """The pairs that have two sides, and the number of them left out as too long."""
    english, source = (shard.read("tokens", ["sentence", "folded"]) for shard in shards)
    lengths = [tokens["sentence"].rle().struct.unnest() for tokens in (english, source)]
    pairs = lengths[0].join(lengths[1], on="value", maintain_order="left").select("value", "len", "len_right")
    fitting = pairs.filter(pl.max_horizontal("len", "len_right") <= MAX_TOKENS).to_numpy().astype(np.int64)
    _, firsts = np.unique(np.cumsum(fitting[:, 1] * fitting[:, 2]) // BATCH_CELLS, return_index=True)
    batches = []
    for first, end in pairwise([*firsts, len(fitting)]):
        sentences, rows, columns = fitting[first:end].T.copy()
        sides = _half(english, sentences, rows), _half(source, sentences, columns)
        batches.append(Batch(sentences, _starts(rows * columns), *sides))
    return batches, len(pairs) - len(fitting)


def letters(keys: np.ndarray) -> np.ndarray:
    """A row of ASCII codes for each word, padded with zeros."""
    return keys.view(np.uint8).reshape(-1, KEY_BYTES)[:, :LETTERS].copy()


def _starts(sizes: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(sizes)])


def _half(tokens: pl.DataFrame, sentences: np.ndarray, lengths: np.ndarray) -> Half:
    folded = tokens["folded"].filter(np.isin(tokens["sentence"].to_numpy(), sentences))
    distinct = folded.unique()
    keys, numbers = np.unique(
        np.array([*map(_key, distinct.to_list())], f"S{KEY_BYTES}"), return_inverse=True
    )
    words = folded.replace_strict(distinct, numbers.astype(np.uint32)).to_numpy(writable=True)
    return Half(keys, words, _starts(lengths), np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths))


@lru_cache(1 << 16)
def _key(word: str) -> bytes:
    spelling = word if word.isascii() else anyascii(word).lower()
    return spelling.encode()[:LETTERS].ljust(LETTERS, b"\0") + zlib.crc32(word.encode()).to_bytes(4)
