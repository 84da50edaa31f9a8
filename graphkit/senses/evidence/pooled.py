"""How well each sense suits the contexts of the word's other tokens: those with its translation, and in its corpus."""

from collections.abc import Callable

import numpy as np
import polars as pl

from graphkit.base.parallel import map_shards
from graphkit.senses.evidence.context import context_scores
from graphkit.senses.evidence.interface import Candidates, Columns, Evidence, Survey

type Scorer = Callable[[Candidates], np.ndarray]


def totals(corpora: Survey, scorer: Scorer) -> Columns:
    """The number of tokens and the sum of their scores: for each pair sense, and for each sense in each corpus."""
    sums = {shard.side.key: np.zeros((2, len(corpora.tagging.senses.synset))) for shard in corpora.shards}
    sums["pairs"] = np.zeros((2, corpora.pair_senses))
    for result in map_shards(
        _placed, [(Candidates(corpora.tagging, shard), scorer) for shard in corpora.shards]
    ):
        for name, (rows, counted, scores) in result.items():
            np.add.at(sums[name][0], rows, counted.astype(float))
            np.add.at(sums[name][1], rows, scores.astype(float))
    return {name: table.astype(np.float32) for name, table in sums.items()}


def _placed(candidates: Candidates, scorer: Scorer) -> dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Where each score is summed, whether it counts, and the score if it does."""
    scores = scorer(candidates)
    candidate, pair_sense, _, paired = map(pl.Series.to_numpy, candidates.translations)
    unit, sense = map(pl.Series.to_numpy, candidates.senses)
    counted = candidates.units["counted"].to_numpy()[unit]
    return {
        "pairs": (pair_sense, paired, scores[candidate] * paired),
        candidates.shard.side.key: (sense, counted, scores * counted),
    }


def _suits(candidates: Candidates) -> np.ndarray:
    return context_scores(candidates)["gloss"].to_numpy()


def survey(corpora: Survey) -> Columns:
    return totals(corpora, _suits)


def weigh(candidates: Candidates) -> Columns:
    """The other tokens' mean, which shrinks toward nothing where they are few."""
    sums = candidates.surveyed("pooled")
    same_pair, same_word = (
        (sums[name][1, rows] - own) / (sums[name][0, rows] + 1)
        for name, (rows, _, own) in _placed(candidates, _suits).items()
    )
    return {"same_pair": candidates.over_translations(same_pair), "same_word": same_word}


EVIDENCE = Evidence("pooled", ["same_pair", "same_word"], weigh, survey, after_start=True, place=4)
