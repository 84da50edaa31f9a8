"""The cells that might be links, and what the trees of `mixing.py` know about each."""

from collections.abc import Iterable
from itertools import batched

import numpy as np
import polars as pl

from graphkit.align.grids import Grid, Tokens
from graphkit.align.hmm import LEAST

type Columns = dict[str, np.ndarray]

KEYS = ("target", "source")  # a cell's tokens, by their numbers in the batch. All other columns are features
SHARPNESS = 20  # cosines are multiplied by this before a softmax
STRONG = 0.3  # a cell beside one so likely is a candidate too, as *de* is beside *fer* for *railway*
RARE = 1_000  # rarer words count as this rare, or the feature would grow with the corpus

# Steps in English tokens and in source tokens. A feature is the sum over its steps.
BESIDE = {
    "target_before": [(-1, 0)],
    "target_after": [(1, 0)],
    "source_before": [(0, -1)],
    "source_after": [(0, 1)],
}
AROUND = {
    "in_order": [(-1, -1), (1, 1)],
    "crossed": [(-1, 1), (1, -1)],
    "nearby": [(down, across) for down in (-2, -1, 1, 2) for across in (-2, -1, 1, 2)],
}
MARGIN = 2  # the longest step


def candidates(grids: Iterable[Grid]) -> pl.DataFrame:
    """A row for each cell that either model gives a chance, or that lies beside a likely one."""
    return pl.concat(
        pl.DataFrame({name: np.concat([columns[name] for columns in part]) for name in part[0]})
        for part in batched(map(_features, grids), 500, strict=False)
    )


def names(table: pl.DataFrame) -> list[str]:
    return [name for name in table.columns if name not in KEYS]


def _features(grid: Grid) -> Columns:
    cosines = grid.cosines
    gaps = cosines - cosines.max(axis=0), cosines - cosines.max(axis=1, keepdims=True)
    forward, backward = _softmax(gaps[0], 0), _softmax(gaps[1], 1)
    hmm, encoder = np.sqrt(grid.forward * grid.backward).clip(max=1), np.sqrt(forward * backward)
    both = (hmm + encoder) / 2
    own = {
        "hmm_forward": grid.forward,
        "hmm_backward": grid.backward,
        "encoder_forward": forward,
        "encoder_backward": backward,
    }
    strong = _padded(both) > STRONG
    kept = strong[1:-3, 2:-2] | strong[3:-1, 2:-2] | strong[2:-2, 1:-3] | strong[2:-2, 3:-1]
    for matrix in own.values():
        kept |= matrix > LEAST
    rows, columns = np.nonzero(kept)
    own |= {"cosine": cosines, "gap_forward": gaps[0], "gap_backward": gaps[1]}
    return {
        **{name: matrix[rows, columns] for name, matrix in own.items()},
        **_neighbourhood("hmm", hmm, rows, columns, BESIDE),
        **_neighbourhood("encoder", encoder, rows, columns, BESIDE),
        **_neighbourhood("both", both, rows, columns, BESIDE | AROUND),
        **_of_tokens("target", grid.target, both.sum(axis=1), rows),
        **_of_tokens("source", grid.source, both.sum(axis=0), columns),
    }


def _softmax(gaps: np.ndarray, axis: int) -> np.ndarray:
    raised = np.exp(SHARPNESS * gaps)
    return raised / raised.sum(axis=axis, keepdims=True)


def _padded(matrix: np.ndarray) -> np.ndarray:
    padded = np.zeros([size + 2 * MARGIN for size in matrix.shape], matrix.dtype)  # `np.pad` is slow
    padded[(slice(MARGIN, -MARGIN),) * matrix.ndim] = matrix
    return padded


def _neighbourhood(
    name: str, matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray, places: dict[str, list]
) -> Columns:
    """Each cell's value, those round it, and the sums of its tokens' other cells."""
    padded, value = _padded(matrix), matrix[rows, columns]
    found = {
        name: value,
        f"{name}_target_rivals": matrix.sum(axis=1)[rows] - value,
        f"{name}_source_rivals": matrix.sum(axis=0)[columns] - value,
    }
    for place, steps in places.items():
        down, across = MARGIN + np.array(steps).T[:, :, None]
        found[f"{name}_{place}"] = padded[rows + down, columns + across].sum(axis=0)
    return found


def _of_tokens(side: str, tokens: Tokens, linked: np.ndarray, at: np.ndarray) -> Columns:
    """What tells a function word, and which of its neighbours it leans on. No feature is of one language."""
    rarity, linked = _padded(tokens.rarity.clip(max=RARE)), _padded(linked)
    return {
        side: tokens.numbers[at],
        f"{side}_null": tokens.null[at],
        f"{side}_rarity": rarity[at + MARGIN],
        f"{side}_rarity_before": rarity[at + MARGIN - 1],
        f"{side}_rarity_after": rarity[at + MARGIN + 1],
        f"{side}_linked_before": linked[at + MARGIN - 1],
        f"{side}_linked_after": linked[at + MARGIN + 1],
        f"{side}_cohesion_before": tokens.cohesion[at],
        f"{side}_cohesion_after": tokens.cohesion[at + 1],
    }
