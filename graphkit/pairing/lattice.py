"""The likeliest way to cut two documents into *beads*: runs of sentences that translate each other.

The *cell* (i, j) stands for the first i sentences of one document with the first j of the other. Only a band of
cells is searched. A bead's score is how much likelier its text is as a translation than as unrelated text, in logs.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphkit.base.arrays import expand
from graphkit.base.kernel import kernel
from graphkit.base.schemas import counts

# On each side a bead has its first sentence and a size. `shape` is a row of SHAPES, and `whole` is the score of its
# two documents.
PLACE = ["first", "first_size", "second", "second_size"]
BEADS = counts(*PLACE, "shape") | dict.fromkeys(("confidence", "whole"), pl.Float64)
# How many sentences a bead has on each side, and how common that is.
SHAPES = np.array([(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (2, 3), (3, 2), (1, 4), (4, 1)])
USUAL = np.array([0.8, 0.06, 0.06, 0.008, 0.006, 0.006, 0.001, 0.001, 0.001, 0.001])
LONGEST = 4
LONE = 0.03  # the chance that one sentence has no translation
GAP, LASTS = 0.003, 0.95  # that a whole passage has none, and that such a gap takes one more sentence
LEAST = 0.2  # the confidence that a bead needs
FIRST_ALONE, SECOND_ALONE = -2, -1  # the steps that are no beads


class Band(NamedTuple):
    low: np.ndarray  # for each i, the first j
    high: np.ndarray  # and the one past the last
    offsets: np.ndarray  # the number of the cell (i, j) is `offsets[i] + j`

    @property
    def cells(self) -> tuple[np.ndarray, np.ndarray]:
        """The i and j of each."""
        return np.arange(len(self.low)).repeat(self.high - self.low), expand(self.low, self.high - self.low)


def band_between(low: np.ndarray, high: np.ndarray) -> Band:
    return Band(low, high, (high - low).cumsum() - high)


def best_beads(band: Band, scores: np.ndarray) -> pl.DataFrame:
    """BEADS in order, with a bead for each sentence that has no translation too. Its `shape` is below 0.

    `scores` has a row for each shape, with the beads that end in each cell. It is overwritten with their chances.
    """
    moves = np.log([LONE, GAP, LASTS, 1 - LASTS])
    _chances(band, SHAPES, scores, moves, reach := _forward(band, SHAPES, scores, moves))
    steps, sizes = _best_steps(band, SHAPES, scores), [*SHAPES.tolist(), (1, 0), (0, 1)]
    i, j, path, (ones, twos) = len(band.low) - 1, int(band.high[-1]) - 1, [], _alone(band, scores)
    while i or j:
        a, b = sizes[shape := int(steps[cell := band.offsets[i] + j])]
        i, j = i - a, j - b
        path.append((i, a, j, b, shape, float(scores[shape, cell] if a and b else ones[i] if a else twos[j])))
    return pl.DataFrame([(*bead, reach[-2, 0]) for bead in reversed(path)], BEADS, orient="row")


def _alone(band: Band, chances: np.ndarray) -> list[np.ndarray]:
    """On each side, each sentence's chance of being in no bead."""
    shapes, cells = np.nonzero(chances > 1e-4)
    return [
        1
        - np.bincount(
            expand(ends[cells] - sizes, sizes), chances[shapes, cells].repeat(sizes), ends[-1]
        ).clip(max=1)
        for ends, sizes in zip(band.cells, SHAPES[shapes].T, strict=True)
    ]


@kernel
def _cell(band: Band, i: int, j: int) -> int:
    return band.offsets[i] + j if i >= 0 and band.low[i] <= j < band.high[i] else -1


@kernel
def _add(one: float, other: float) -> float:
    high, low = max(one, other), min(one, other)
    return high + np.log1p(np.exp(low - high)) if low > high - 16 else high


@kernel
def _forward(band: Band, shapes: np.ndarray, scores: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """The log chance of reaching each cell: in step, in a gap of the first document, or in one of the second.

    A gap takes the first document's sentences before the second's, so that it counts once. The last row is no cell.
    """
    lone, gap, lasts, ends = moves
    reach = np.full((scores.shape[1] + 1, 3), -np.inf)
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            cell, above, left = _cell(band, i, j), reach[_cell(band, i - 1, j)], reach[_cell(band, i, j - 1)]
            first = _add(above[0] + gap, above[1] + lasts)
            second = _add(left[0] + gap, _add(left[1], left[2]) + lasts)
            total = _add(_add(above[0], left[0]) + lone, _add(first, second) + ends) if cell else 0.0
            for shape in range(len(shapes)):
                before = _cell(band, i - shapes[shape, 0], j - shapes[shape, 1])
                total = _add(total, reach[before, 0] + scores[shape, cell])
            reach[cell] = total, first, second
    return reach


@kernel
def _chances(
    band: Band, shapes: np.ndarray, scores: np.ndarray, moves: np.ndarray, reach: np.ndarray
) -> None:
    """Let all the probability flow back from the last cell, shared out as `_forward` added it up."""
    lone, gap, lasts, ends = moves
    flow = np.zeros(reach.shape)
    flow[-2, 0] = 1
    for i in range(len(band.low) - 1, -1, -1):
        for j in range(band.high[i] - 1, band.low[i] - 1, -1):
            cell, above, left = _cell(band, i, j), _cell(band, i - 1, j), _cell(band, i, j - 1)
            if flow[cell].sum() < 1e-9:
                scores[:, cell] = 0
                continue
            for shape in range(len(shapes)):
                before = _cell(band, i - shapes[shape, 0], j - shapes[shape, 1])
                scores[shape, cell] = _pass_back(reach, flow, cell, 0, before, 0, scores[shape, cell])
            for state, before, earlier, move in (
                (0, above, 0, lone),
                (0, left, 0, lone),
                (0, cell, 1, ends),
                (0, cell, 2, ends),
                (1, above, 0, gap),
                (1, above, 1, lasts),
                (2, left, 0, gap),
                (2, left, 1, lasts),
                (2, left, 2, lasts),
            ):
                _pass_back(reach, flow, cell, state, before, earlier, move)


@kernel
def _pass_back(
    reach: np.ndarray, flow: np.ndarray, cell: int, state: int, before: int, earlier: int, move: float
) -> float:
    if not flow[cell, state]:
        return 0.0
    share = flow[cell, state] * np.exp(reach[before, earlier] + move - reach[cell, state])
    flow[before, earlier] += share
    return share


@kernel
def _best_steps(band: Band, shapes: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """How to reach each cell with the most beads that are likely to be right: by a shape, or past a lone sentence."""
    worth = np.full(chances.shape[1] + 1, -1.0)
    steps = np.empty(chances.shape[1], np.int8)
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            cell, above, left = _cell(band, i, j), worth[_cell(band, i - 1, j)], worth[_cell(band, i, j - 1)]
            worth[cell] = max(above, left, 0.0)
            steps[cell] = FIRST_ALONE if above > left else SECOND_ALONE
            for shape in range(len(shapes)):
                if chances[shape, cell] > LEAST:
                    before = _cell(band, i - shapes[shape, 0], j - shapes[shape, 1])
                    gain = worth[before] + chances[shape, cell] - LEAST
                    if gain > worth[cell]:
                        worth[cell], steps[cell] = gain, shape
    return steps
