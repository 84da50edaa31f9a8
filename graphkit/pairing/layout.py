"""What speaks for a bead apart from its words: its shape, its lengths and its paragraphs."""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphkit.pairing.lattice import SHAPES, USUAL, Band
from graphkit.pairing.texts import Text

SPREAD = 0.7  # between the roots of two lengths that translate each other, in letters
TAILS = 4  # the degrees of freedom of Student's t, since translators add and leave out
LESSONS = 20  # beads that count as much as what is assumed


class Habits(NamedTuple):
    """How one side follows the other."""

    shapes: np.ndarray  # the chance of each
    ratio: float  # of the second side's letters to the first's
    spread: float
    breaks: (
        np.ndarray
    )  # by whether each side ends a paragraph, how much likelier than chance that is, in logs


def assumed(first: Text, second: Text) -> Habits:
    """A missing chapter misleads the ratio of all letters, and another way to cut sentences that of the mean."""
    one, two = _lengths(first), _lengths(second)
    ratio = float(np.median([two.sum() / one.sum(), two.mean() / one.mean(), 1]))
    trust = len(one) / (len(one) + 1)  # or one pair would set the ratio by which it is judged
    return Habits(USUAL, ratio**trust**2, 1.3 * SPREAD, np.zeros((2, 2)))


def learned(first: Text, second: Text, beads: pl.DataFrame, before: Habits) -> Habits:
    weights, letters, breaks = beads["confidence"].to_numpy(), [], []
    for text, name in ((first, "first"), (second, "second")):
        starts, sizes = beads[name].to_numpy(), beads[f"{name}_size"].to_numpy()
        totals = np.r_[0, _lengths(text).cumsum()]
        letters.append(totals[starts + sizes] - totals[starts])
        breaks.append(_closes(text.sentences)[starts + sizes])
    share = weights.sum() / (weights.sum() + LESSONS)
    if not share:
        return before
    ratio = before.ratio ** (1 - share) * (weights @ letters[1] / (weights @ letters[0])) ** share
    typical = 1.35 * np.median(np.abs(np.sqrt(letters[0] * ratio**0.5) - np.sqrt(letters[1] / ratio**0.5)))
    shapes = np.bincount(beads["shape"], weights, len(USUAL)) + LESSONS * USUAL
    seen = np.bincount(2 * breaks[0] + breaks[1], weights, 4).reshape(2, 2)
    chance = seen.sum(axis=1, keepdims=True) * seen.sum(axis=0) / seen.sum()
    spread = max(share * typical + (1 - share) * SPREAD, SPREAD / 2)
    return Habits(0.94 * shapes / shapes.sum(), ratio, spread, np.log((seen + 2) / (chance + 2)))


def layout_scores(band: Band, one: pl.DataFrame, two: pl.DataFrame, habits: Habits) -> np.ndarray:
    """A row for each shape and a column for each cell, for two documents' sentences."""
    (i, j), closes = band.cells, (_closes(one), _closes(two))
    ones, twos = _runs(one, habits.ratio**0.5), _runs(two, habits.ratio**-0.5)
    ends = habits.breaks[closes[0][i], closes[1][j]].astype(np.float32)
    scores = np.empty((len(SHAPES), len(i)), np.float32)
    for shape, (a, b) in enumerate(SHAPES):
        (root, chance, inner), (other_root, other_chance, other_inner) = ones[a], twos[b]
        own = inner * min(habits.breaks[1, 0], 0) - chance / 2 + np.log(habits.shapes[shape])
        other = other_inner * min(habits.breaks[0, 1], 0) - other_chance / 2
        scores[shape] = student(root[i] - other_root[j], habits.spread) + own[i] + other[j] + ends
    return scores


def student(differences: np.ndarray, spread: float, tails: float = TAILS) -> np.ndarray:
    """The log density, nearly."""
    return -(tails + 1) / 2 * np.log1p(differences**2 / float(tails * spread**2)) - float(
        np.log(2.7 * spread)
    )


def _runs(sentences: pl.DataFrame, scale: float) -> dict[int, np.ndarray]:
    """For each size, of the runs that end at each place: the root of their length, its log density, their breaks."""
    lengths = sentences["text"].str.len_chars().to_numpy() * scale
    totals, breaks, ends = (
        np.r_[0, lengths.cumsum()],
        _closes(sentences).cumsum(),
        np.arange(len(lengths) + 1),
    )
    found = {}
    for size in np.unique(SHAPES):
        roots = np.sqrt(totals - totals[starts := (ends - size).clip(0)])
        variance = (len(roots) * roots[1:].var() + 4 * 9) / (len(roots) + 4)
        chance = student(roots - roots[min(size, len(lengths)) :].mean(), variance**0.5, 12)
        found[size] = np.array([roots, chance, breaks[ends - 1] - breaks[starts]], np.float32)
    return found


def _lengths(text: Text) -> np.ndarray:
    return text.sentences["text"].str.len_chars().to_numpy().astype(np.int64)


def _closes(sentences: pl.DataFrame) -> np.ndarray:
    """For each place between sentences, from before the first, 1 if a paragraph ends there."""
    number = pl.struct("document", "paragraph").rle_id()
    return np.r_[1, np.diff(sentences.select(number).to_series().to_numpy()), 1].astype(np.int64)
