"""What training counts, and how the counts of many shards add up in bounded memory."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphkit.align.text import KEY_BYTES
from graphkit.base.counting import Reducer, Sums, merge_sums, sum_by_key

MAX_WORDS = 500_000
MAX_PAIRS = 2_000_000


class Counts(NamedTuple):
    """All that a model is estimated from. Each pair of arrays has English first."""

    words: tuple[Sums, Sums]  # tokens of each word
    linked: tuple[np.ndarray, np.ndarray]  # expected links of each word, pruned ones included
    links: Sums  # for two words' numbers, packed: the sum of their link probabilities, and of the squares
    jumps: np.ndarray  # by direction, jump class and width


# A last word, after every real one, so that each look-up finds something.
NO_WORDS = Sums(np.array([b"\xff" * KEY_BYTES]), np.zeros((1, 1)))
NO_LINKS = Sums(np.zeros(0, np.int64), np.zeros((0, 2), np.float32))


def pack(english: np.ndarray, source: np.ndarray) -> np.ndarray:
    return english.astype(np.int64) << 32 | source


def unpack(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return pairs >> 32, pairs & 0xFFFFFFFF


def link_sums(english: np.ndarray, source: np.ndarray, counts: np.ndarray) -> Sums:
    return sum_by_key(pack(english, source), np.column_stack([counts, counts * counts]))


def running_total(start: Sums, prune: Callable[[Sums], Sums]) -> Reducer[Sums]:
    total = Reducer[Sums](lambda parts: prune(merge_sums(parts)), waiting=0)
    total.add(start)
    return total


def prune_links(links: Sums) -> Sums:
    kept = _commonest(links, MAX_PAIRS)
    return links if kept.all() else Sums(links.keys[kept], links.sums[kept])


def prune_words(words: Sums) -> Sums:
    """A word that loses its place counts as the next one in the alphabet, which is often a form of it."""
    kept = _commonest(words, MAX_WORDS)
    kept[-1] = True
    return Sums(words.keys[kept], np.bincount(np.cumsum(kept) - kept, words.sums[:, 0])[:, None])


def _commonest(table: Sums, limit: int) -> np.ndarray:
    kept = np.ones(len(table.keys), bool)
    if len(kept) > limit:
        kept[np.argpartition(table.sums[:, 0], -limit)[:-limit]] = False
    return kept
