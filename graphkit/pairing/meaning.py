"""At `best`: how near the multilingual encoder puts a bead's two sides.

It reads only the doubtful stretches, and a sample of sure beads that shows how well it knows these languages.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphkit.base.arrays import expand
from graphkit.encoders import Encoder
from graphkit.encoders.reading import word_states
from graphkit.models.vectors import dots, unit
from graphkit.pairing.lattice import LONGEST, SHAPES, Band
from graphkit.pairing.texts import Text

CERTAIN = 0.98  # a bead that needs no second opinion
SAMPLE = 60  # beads
WEIGHT = 0.5  # since the words have said much of the same
FURTHEST = 25  # sentences into a passage that has no translation


class Meanings(NamedTuple):
    rows: tuple[np.ndarray, np.ndarray]  # on each side, the sentences that were read
    vectors: tuple[np.ndarray, np.ndarray]  # for each of those, the sum over its tokens
    middle: float  # the cosine that speaks neither for a bead nor against it
    slope: float  # and the log odds that each unit of cosine is worth


def read_meanings(first: Text, second: Text, beads: pl.DataFrame, encoder: Encoder) -> Meanings:
    best = beads.filter(shape=0).filter(pl.col("confidence") >= pl.col("confidence").median())
    sample, certain = (
        best.gather_every(-(-best.height // SAMPLE) or 1),
        beads.filter(pl.col("confidence") >= CERTAIN),
    )
    rows, vectors, sampled = [], [], []
    for text, name in ((first, "first"), (second, "second")):
        settled, paired = (_covered(some, name, text.sentences.height) for some in (certain, beads))
        doubtful = ~settled & (_near(paired, FURTHEST) | ~paired.any())
        rows.append(np.union1d(np.flatnonzero(_near(doubtful, 2)), sample[name].to_numpy()))
        vectors.append(_read(text, rows[-1], encoder))
        sampled.append(unit(vectors[-1][np.searchsorted(rows[-1], sample[name].to_numpy())]))
    own, other = ((sampled[0] * np.roll(sampled[1], by, axis=0)).sum(axis=1) for by in (0, 1))
    if len(own) < 3:
        return Meanings((rows[0], rows[1]), (vectors[0], vectors[1]), 0, 0)
    slope = WEIGHT * max(own.mean() - other.mean(), 0) / ((own.var() + other.var()) / 2 + 0.005)
    return Meanings((rows[0], rows[1]), (vectors[0], vectors[1]), (own.mean() + other.mean()) / 2, slope)


def add_meanings(scores: np.ndarray, band: Band, rows: tuple[range, range], meanings: Meanings) -> None:
    ends = [own.start + cells for own, cells in zip(rows, band.cells, strict=True)]
    ones, twos = (
        {size: _runs(read, vectors, own, size) for size in range(1, LONGEST + 1)}
        for read, vectors, own in zip(meanings.rows, meanings.vectors, rows, strict=True)
    )
    for shape, (a, b) in enumerate(SHAPES):
        (places, vectors), (other_places, other_vectors) = ones[a], twos[b]
        one, two = places[ends[0] - rows[0].start], other_places[ends[1] - rows[1].start]
        both = (one >= 0) & (two >= 0)
        cosines = dots(vectors, one[both], other_vectors, two[both])
        scores[shape, both] += meanings.slope * (cosines - meanings.middle)


def _runs(read: np.ndarray, vectors: np.ndarray, rows: range, size: int) -> tuple[np.ndarray, np.ndarray]:
    """For the run of this size that ends at each place in a document, its row among the unit vectors, or -1."""
    lasts = np.arange(*np.searchsorted(read, [rows.start, rows.stop]))[size - 1 :]
    lasts = lasts[read[lasts] - read[lasts - size + 1] == size - 1]
    places = np.full(len(rows) + 1, -1)
    places[read[lasts] - rows.start + 1] = np.arange(len(lasts))
    return places, unit(np.sum([vectors[lasts - back] for back in range(size)], axis=0))


def _covered(beads: pl.DataFrame, side: str, sentences: int) -> np.ndarray:
    return np.isin(np.arange(sentences), expand(beads[side].to_numpy(), beads[f"{side}_size"].to_numpy()))


def _near(marked: np.ndarray, reach: int) -> np.ndarray:
    return np.convolve(marked, np.ones(2 * reach + 1))[reach:-reach] > 0


def _read(text: Text, rows: np.ndarray, encoder: Encoder) -> np.ndarray:
    """Less the language's mean, which says only what language it is."""
    sizes = np.diff(text.starts)[rows]
    means = np.concat(list(word_states(encoder, text.tokens, text.starts[rows], text.starts[rows + 1] - 1)))
    return ((means - means.sum(axis=0) / max(len(means), 1)) * sizes[:, None]).astype(np.float32)
