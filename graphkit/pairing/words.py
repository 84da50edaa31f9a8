"""How well the words on one side of a bead explain those on the other, as in IBM's first model."""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphkit.base.kernel import kernel
from graphkit.pairing.lattice import LONGEST, SHAPES, Band
from graphkit.pairing.texts import Text

WEIGHT = 0.4  # of each direction. Under a half, since a sentence's words are not independent
SUREST = 0.9  # the share of a term's tokens that its translations may explain
SLIGHT = 0.01  # a translation that has less of a term's tokens than this is not worth its time


class Direction(NamedTuple):
    """A lexicon from the *given* side to the *explained* one."""

    starts: np.ndarray  # of each given term's entries
    terms: np.ndarray
    ratios: np.ndarray  # how much likelier the explained term is beside the given one than anywhere
    rest: np.ndarray  # for each explained term, the share of its tokens that no entry explains


def weighed(lexicon: pl.DataFrame, first: Text, second: Text) -> pl.DataFrame:
    """With each term's count, and the `strength` of each entry, from 0 to 1."""
    count, ones, twos = pl.col("count"), pl.col("ones"), pl.col("twos")
    return (
        lexicon.with_columns(ones=first.frequency[lexicon["first"]], twos=second.frequency[lexicon["second"]])
        .filter(count >= SLIGHT * pl.max_horizontal(ones, twos), ones * twos > 0)
        .with_columns(strength=(count / (ones * twos).sqrt()).clip(0, 1))
    )


def directions(lexicon: pl.DataFrame, first: Text, second: Text) -> tuple[Direction, Direction]:
    def direction(names: list[str], given: Text, explained: Text) -> Direction:
        own, other, counts = map(pl.Series.to_numpy, lexicon.sort(names).select(*names, "count"))
        shares = counts / explained.frequency[other]
        totals = np.bincount(other, shares, len(explained.frequency))
        shares /= (totals / SUREST).clip(1)[other]
        ratios = shares * len(given.terms) / given.frequency[own]
        starts = np.searchsorted(own, np.arange(len(given.frequency) + 1))
        return Direction(starts, other.copy(), ratios, 1 - totals.clip(max=SUREST))

    return direction(["first", "second"], first, second), direction(["second", "first"], second, first)


def add_words(
    scores: np.ndarray,
    band: Band,
    texts: tuple[Text, Text],
    rows: tuple[range, range],
    both: tuple[Direction, Direction],
) -> None:
    one, two = (
        (text.starts[own.start : own.stop + 1], text.terms) for text, own in zip(texts, rows, strict=True)
    )
    columns = np.arange(band.high[-1])
    across = np.searchsorted(band.high, columns, "right"), np.searchsorted(band.low, columns, "right")
    _explain(*one, *two, both[0], band.low, band.high, band.offsets, SHAPES, False, LONGEST, scores)
    _explain(*two, *one, both[1], *across, band.offsets, SHAPES[:, ::-1].copy(), True, LONGEST, scores)


@kernel
def _explain(
    given_starts: np.ndarray,
    given: np.ndarray,
    starts: np.ndarray,
    terms: np.ndarray,
    lexicon: Direction,
    low: np.ndarray,
    high: np.ndarray,
    offsets: np.ndarray,
    shapes: np.ndarray,
    mirrored: bool,
    longest: int,
    scores: np.ndarray,
) -> None:
    """Here i counts the given side's sentences, which are the second document's if it is `mirrored`."""
    # For each term, the sum of its ratios beside each of the last few given sentences, in a ring.
    beside, chances = np.zeros((len(lexicon.rest), longest), np.float32), np.empty(longest)
    logs, sizes = np.zeros((len(starts), longest)), np.empty(longest)
    for i in range(1, len(low)):
        for word in given[given_starts[max(i - 1 - longest, 0)] : given_starts[max(i - longest, 0)]]:
            for entry in range(lexicon.starts[word], lexicon.starts[word + 1]):
                beside[lexicon.terms[entry], i % longest] = 0
        for word in given[given_starts[i - 1] : given_starts[i]]:
            for entry in range(lexicon.starts[word], lexicon.starts[word + 1]):
                beside[lexicon.terms[entry], i % longest] += lexicon.ratios[entry]
        ring = (i - np.arange(longest)) % longest
        for back in range(longest):
            sizes[back] = 1 / max(given_starts[i] - given_starts[max(i - back - 1, 0)], 1)
        for j in range(max(low[i] - longest + 1, 1), high[i]):
            chances[:] = 1
            for term in terms[starts[j - 1] : min(starts[j], starts[j - 1] + 200)]:
                total = 0.0
                for back in range(longest):
                    total += beside[term, ring[back]]
                    chances[back] *= lexicon.rest[term] + total * sizes[back]
            for back in range(longest):
                logs[j, back] = WEIGHT * np.log(min(chances[back], 1e200))
            if j >= low[i]:
                cell = offsets[j] + i if mirrored else offsets[i] + j
                for shape in range(len(shapes)):
                    for own in range(max(j - shapes[shape, 1], 0), j):
                        scores[shape, cell] += logs[own + 1, shapes[shape, 0] - 1]
