"""The default rule: the probability of each equivalent, by a conditional logit over several kinds of evidence.

The paper's rule ignores how frequent an equivalent is, and the words right beside the blank. Those decide most
cases: after *la*, the blank is *orilla* and not *banco*.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from graphkit.induction.contexts import BAGS, KINDS
from graphkit.induction.gains import Tables, by_pair, by_pool
from graphkit.induction.learning import sampled
from graphkit.induction.senses import Senses
from graphkit.tables import lemma_of

type Source = tuple[str, str]  # of evidence: the "own" or the "translated" side, and one of POOLS
type Weights = Mapping[Source, Mapping[str, float]]  # for each kind of feature; and under PRIOR, for PRIORS

PRIOR = ("prior", "pair")
PRIORS = {
    "share": (pl.col("count") / pl.col("count").sum().over("entry")).log(),
    "rarity": 1 / pl.col("count"),  # a pair that was seen twice is often an accident of alignment
}
# A pair has few contexts, so it borrows those of the pairs whose equivalents are the same or look alike.
POOLS = {
    "pair": pl.col("entry"),  # no pool: its counts are set against its word's
    "equivalent": pl.col("equivalent"),
    "last letter": pl.col("equivalent").str.tail(3),  # with the part of speech
    "ending": pl.col("equivalent").str.tail(4),
    "beginning": lemma_of("equivalent").str.head(2) + pl.col("equivalent").str.tail(2),
}


def probabilities(
    senses: Senses, instances: pl.DataFrame, contexts: Mapping[str, pl.DataFrame], weights: Weights
) -> pl.DataFrame:
    """instance, pair and `score`, for every equivalent of each instance (instance, entry).

    `contexts` has the features of the "own" side, and of the "translated" side if there is one.
    """
    candidates = candidates_of(senses, instances)
    odds = np.zeros(candidates.height)
    for source, kind, values in evidence(senses, candidates, contexts, weights):
        odds += weights[source][kind] * values
    starts = candidates["instance"].is_first_distinct().arg_true().to_numpy()
    lengths = np.diff(starts, append=len(odds)).astype(int)
    chances = np.exp(odds - np.maximum.reduceat(odds, starts).repeat(lengths))
    return candidates.select(
        "instance", "pair", score=chances / np.add.reduceat(chances, starts).repeat(lengths)
    )


def candidates_of(senses: Senses, instances: pl.DataFrame) -> pl.DataFrame:
    """Each instance beside each of its word's equivalents, with their PRIORS."""
    lexicon = senses.read("lexicon").select("entry", "pair", **PRIORS)
    return instances.select("instance", "entry").join(lexicon, on="entry", maintain_order="left_right")


def evidence(
    senses: Senses, candidates: pl.DataFrame, contexts: Mapping[str, pl.DataFrame], weights: Weights
) -> Iterator[tuple[Source, str, np.ndarray]]:
    """Each term that has a weight, with its value for every candidate."""
    for name in weights[PRIOR]:
        yield PRIOR, name, candidates[name].to_numpy()
    lexicon = senses.read("lexicon").with_columns(uses=sampled())
    rivals = candidates.with_row_index("row").filter(pl.col("share") < 0).sort("pair")
    for side, context in contexts.items():
        context = context.sort("instance", maintain_order=True)
        seen = (senses if side == "own" else senses.other).contexts(feature=context["feature"])
        features = context["feature"].to_numpy(writable=True)
        totals = np.bincount(seen["feature"], seen["count"], features.max(initial=0) + 1)
        rest = (
            _matrix(*seen["feature", "count"]),
            _matrix(rivals["row"], *_range(context["instance"], rivals["instance"])),
            features,
            totals / max(int(lexicon["uses"].sum()), 1),
        )
        pairs = _matrix(
            *_range(seen["pair"], lexicon["pair"]), *_range(rivals["pair"], lexicon["pair"]), lexicon["uses"]
        )
        for pool in (pool for source, pool in weights if source == side):
            pools = (
                lexicon.select(pool=POOLS[pool].rank("dense"), asked=pairs[:, 2] < pairs[:, 3])
                .with_row_index()
                .sort("pool")
            )
            asked = _range(pools["pool"], pools.filter("asked")["pool"].unique())
            gains = np.zeros((candidates.height, len(KINDS)), np.float32)
            fill = by_pair if pool == "pair" else by_pool
            fill(gains, len(BAGS), Tables(_matrix(*asked), pairs[pools["index"]], *rest))
            yield from (((side, pool), kind, gains[:, KINDS.index(kind)]) for kind in weights[side, pool])


def _range(column: pl.Series, values: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Where each value starts and stops in a sorted column."""
    return column.search_sorted(values, "left"), column.search_sorted(values, "right")


def _matrix(*columns: pl.Series) -> np.ndarray:
    return np.stack([column.to_numpy() for column in columns], axis=1, dtype=np.int32)
