"""What training counts, and how the counts of many shards add up in bounded memory."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphkit.align.text import KEY_BYTES

MAX_WORDS = 500_000
MAX_PAIRS = 2_000_000


class Tally(NamedTuple):
    keys: np.ndarray  # sorted and distinct
    sums: np.ndarray  # a row for each key, whose first column is its count


class Counts(NamedTuple):
    """All that a model is estimated from. Each pair of arrays has English first."""

    words: tuple[Tally, Tally]  # tokens of each word
    linked: tuple[np.ndarray, np.ndarray]  # expected links of each word, pruned ones included
    links: Tally  # for two words' numbers, packed: the sum of their link probabilities, and of the squares
    jumps: np.ndarray  # by direction, jump class and width


# A last word, after every real one, so that each look-up finds something.
NO_WORDS = Tally(np.array([b"\xff" * KEY_BYTES]), np.zeros((1, 1)))
NO_LINKS = Tally(np.zeros(0, np.int64), np.zeros((0, 2), np.float32))


def pack(english: np.ndarray, source: np.ndarray) -> np.ndarray:
    return english.astype(np.int64) << 32 | source


def unpack(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return pairs >> 32, pairs & 0xFFFFFFFF


def tally(keys: np.ndarray, values: np.ndarray) -> Tally:
    """Add up the rows of `values` that have the same key."""
    order = np.argsort(keys, kind="stable")  # Quick on runs that are sorted already.
    keys = keys[order]
    first = np.ones(len(keys), bool)
    first[1:] = keys[1:] != keys[:-1]
    groups = np.cumsum(first) - 1
    sums = [np.bincount(groups, column[order]).astype(values.dtype) for column in values.T]
    return Tally(keys[first], np.column_stack(sums))


def link_tally(english: np.ndarray, source: np.ndarray, counts: np.ndarray) -> Tally:
    return tally(pack(english, source), np.column_stack([counts, counts * counts]))


class Total:
    """A running sum of tallies. It merges only when the waiting ones outweigh it, so a shard costs its own size."""

    def __init__(self, start: Tally, prune: Callable[[Tally], Tally]) -> None:
        self._parts, self._waiting, self._prune = [start], 0, prune

    def add(self, part: Tally) -> None:
        self._parts.append(part)
        self._waiting += len(part.keys)
        if self._waiting > len(self._parts[0].keys) // 2:
            self.result()

    def result(self) -> Tally:
        keys, values = map(np.concatenate, zip(*self._parts, strict=True))
        self._parts, self._waiting = [], 0
        self._parts.append(self._prune(tally(keys, values)))
        return self._parts[0]


def prune_links(links: Tally) -> Tally:
    kept = _commonest(links, MAX_PAIRS)
    return links if kept.all() else Tally(links.keys[kept], links.sums[kept])


def prune_words(words: Tally) -> Tally:
    """A word that loses its place counts as the next one in the alphabet, which is often a form of it."""
    kept = _commonest(words, MAX_WORDS)
    kept[-1] = True
    return Tally(words.keys[kept], np.bincount(np.cumsum(kept) - kept, words.sums[:, 0])[:, None])


def _commonest(table: Tally, limit: int) -> np.ndarray:
    kept = np.ones(len(table.keys), bool)
    if len(kept) > limit:
        kept[np.argpartition(table.sums[:, 0], -limit)[:-limit]] = False
    return kept
