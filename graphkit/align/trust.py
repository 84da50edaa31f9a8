"""How far the encoder knows a language, as a sample of the corpus shows.

Its *agreement* is the share of the HMM's sure links whose two tokens are also each other's nearest by the
encoder, corrected for chance as Cohen's kappa is. Look-alikes do not count: it finds names in any language.
"""

from pathlib import Path

import numpy as np

from graphkit.align.decoding import score
from graphkit.align.grids import Grid, grids
from graphkit.align.text import read_batches
from graphkit.align.training import read_model
from graphkit.base.parallel import map_shards
from graphkit.base.shards import Shard, Side, bitexts
from graphkit.encoders import Encoder

SAMPLE = 120  # sentence pairs, which have some 900 sure links
SHARDS = 8  # that they are drawn from, at most
SURE = 0.9  # the HMM's probability
DOUBT = 3  # links that count against the encoder from the start, so that a handful cannot earn full trust
UNKNOWN, KNOWN = 0.2, 0.85  # the agreements between which trust rises from 0 to 1


def agreement(corpus: Side, model: Path, encoder: Encoder) -> float:
    """`corpus` is without the pairs that are set aside."""
    shards = bitexts([corpus])
    chosen = [shards[at] for at in _spread(len(shards), SHARDS)]
    jobs = [(model, pair, encoder, SAMPLE // len(chosen)) for pair in chosen]
    agreed, sure = sum(map_shards(_tally_shard, jobs, "Trying the encoder"), np.zeros(2))
    return max(0.0, float(agreed / (sure + DOUBT)))


def trust_from(agreement: float) -> float:
    """The weight that the encoder gets.

    >>> [trust_from(share) for share in (0.05, 0.525, 0.93)]
    [0.0, 0.5, 1.0]
    """
    return round(min(max((agreement - UNKNOWN) / (KNOWN - UNKNOWN), 0.0), 1.0), 2)


def _spread(count: int, wanted: int) -> np.ndarray:
    """So many of the numbers below `count`, evenly spaced, or all of them."""
    return np.linspace(0, count, min(count, wanted), endpoint=False).astype(np.int64)


def _tally_shard(folder: Path, shards: tuple[Shard, Shard], encoder: Encoder, wanted: int) -> np.ndarray:
    (batches, _), model, total = read_batches(*shards), read_model(folder), np.zeros(2)
    for batch in batches:
        scored = score(shards, batch, model)
        sound = np.flatnonzero(~scored.expected.misfits)
        sample = sound[_spread(len(sound), -(-wanted // len(batches)))]
        total += sum(map(_tally, grids(scored, sample, encoder)))
    return total


def _tally(grid: Grid) -> np.ndarray:
    """The sure links that the encoder finds, and all of them. Both are less what a guess would find."""
    sure = (grid.forward * grid.backward > SURE**2) & ~grid.alike
    cosines = grid.cosines
    nearest = (cosines == cosines.max(axis=0)) & (cosines == cosines.max(axis=1, keepdims=True))
    return np.array([(sure & nearest).sum(), sure.sum()]) - sure.sum() * nearest.mean()
