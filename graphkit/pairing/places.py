"""Subtitles' times and scripture's verse numbers: a bead's two sides start and end at the same *place*.

Two releases of a film are out of step, and so are two numberings of the Psalms. So the shift is learned as it goes.
"""

import numpy as np
import polars as pl

from graphkit.pairing.lattice import SHAPES, Band
from graphkit.pairing.layout import student

# By kind of document: how far apart two places that match may lie, and how far one sentence lies from the next.
SCALES = {"subtitles": (0.4, 4.0), "usfm": (0.03, 1.0)}
NEIGHBOURS = {"subtitles": 15, "usfm": 5}  # the sure beads whose median shift counts
WORST = -3.5  # what one place may take from a score, so that the words can overrule it
RATES = [1, 25 / 23.976, 23.976 / 25, 25 / 24, 24 / 25, 24 / 23.976, 23.976 / 24]  # between frame rates
TICK = 0.25  # seconds
DAY = 86_400


def in_step(one: pl.DataFrame, two: pl.DataFrame, kind: str, sure: np.ndarray) -> pl.DataFrame:
    """The first document's `start` and `end`, as the second would give them. `sure` has the rows that start beads."""
    places = one.select("start", "end")
    if kind == "subtitles":
        rate, shift = _timing(one, two)
        places = places * rate + shift
    if len(sure) < NEIGHBOURS[kind]:
        return places
    shifts = two["start"][sure[:, 1]] - places["start"][sure[:, 0]]
    shifts = shifts.rolling_median(NEIGHBOURS[kind], min_samples=1, center=True)
    latest = (np.searchsorted(sure[:, 0], np.arange(one.height), "right") - 1).clip(0)
    return places.select(pl.all() + shifts[latest])


def by_places(one: pl.DataFrame, two: pl.DataFrame, kind: str) -> pl.DataFrame:
    """Anchors: the sentences that start together."""
    ones, twos = (side.with_row_index(name).sort("start") for side, name in ((one, "i"), (two, "j")))
    found = ones.join_asof(twos, on="start", strategy="nearest", tolerance=SCALES[kind][0])
    return found.select(pl.col("i", "j").cast(pl.Int64)).drop_nulls()


def add_places(scores: np.ndarray, band: Band, one: pl.DataFrame, two: pl.DataFrame, kind: str) -> None:
    (i, j), (spread, step) = band.cells, SCALES[kind]

    def match(edge: str, back: int, other_back: int) -> np.ndarray:
        apart = one[edge].to_numpy()[(i - back).clip(0)] - two[edge].to_numpy()[(j - other_back).clip(0)]
        return (student(apart, spread, 1.5) + np.log(step)).clip(WORST)

    ends = match("end", 1, 1)
    for shape, (a, b) in enumerate(SHAPES):
        scores[shape] += match("start", a, b) + ends


def _timing(one: pl.DataFrame, two: pl.DataFrame) -> tuple[float, float]:
    """The rate and the shift at which people speak and pause at the same times in both."""
    size = (
        1
        << int(
            2.2 * min(max(side["end"].to_numpy().max() for side in (one, two)), DAY) / TICK + 8
        ).bit_length()
    )

    def speech(sentences: pl.DataFrame, rate: float) -> np.ndarray:
        starts, ends = (sentences["start", "end"].to_numpy().clip(0, DAY) * rate / TICK).astype(np.int64).T
        spoken = (np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size)).cumsum() > 0
        return np.fft.rfft(spoken - spoken[: ends.max() + 1].mean() * (np.arange(size) <= ends.max()))

    other = speech(two, 1)
    agreement = np.array([np.fft.irfft(other * speech(one, rate).conj()) for rate in RATES])
    agreement[0, 0] *= 1.1  # most are in step
    rate, ticks = np.unravel_index(agreement.argmax(), agreement.shape)
    return RATES[rate], float((ticks + size // 2) % size - size // 2) * TICK
