"""The default rule: the probability of each equivalent, by a conditional logit over several kinds of evidence.

The paper's rule ignores how frequent an equivalent is, and the words right beside the blank. Those decide most
cases: after *la*, the blank is *orilla* and not *banco*.
"""

import json
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np
import polars as pl

from graphkit import models
from graphkit.base.arrays import softmax
from graphkit.base.ids import lemma_of, pos_of
from graphkit.induction.contexts import BAGS, KINDS
from graphkit.induction.gains import Inputs, by_pair, by_pool
from graphkit.induction.learning import sampled
from graphkit.induction.lexicons import HABITS
from graphkit.induction.meanings import nearness
from graphkit.induction.senses import Senses
from graphkit.inventory import Inventory

type Source = tuple[str, str]  # of evidence: the "own" or the "translated" side, and one of POOLS
type Weights = Mapping[Source, Mapping[str, float]]  # for each kind of feature, or of PRIORS or `nearness`

PRIOR, VECTORS = ("prior", "pair"), ("vectors", "pair")
PRIORS = {
    "share": (pl.col("count") / pl.col("count").sum().over("entry")).log(),
    "rarity": 1 / pl.col("count"),  # a pair that was seen twice is often an accident of alignment
    # Ten uses in one article promise less than five in five.
    "share of passages": (pl.col("passages") / pl.col("passages").sum().over("entry")).log(),
    "rarity in passages": 1 / pl.col("passages"),
    "sureness": pl.col("sureness") / pl.col("count") / 100,
}
# A pair has few contexts, so it borrows those of the pairs whose equivalents are the same or look alike.
POOLS = {
    "pair": pl.col("entry"),  # no pool: its counts are set against its word's
    "equivalent": pl.col("equivalent"),
    "last letter": lemma_of("equivalent").str.tail(1) + pos_of("equivalent"),
    "ending": lemma_of("equivalent").str.tail(2) + pos_of("equivalent"),
    "beginning": lemma_of("equivalent").str.head(2) + pos_of("equivalent"),
}


@cache
def fitted_weights(task: str, side: str) -> Weights:
    """For "disambiguation" or "selection", of the words on one side. One set serves every language."""
    return {
        tuple(source.split(": ")): kinds
        for source, kinds in json.loads(models.INDUCTION.read_bytes())[task][side].items()
    }


def probabilities(
    senses: Senses,
    inventory: Inventory,
    instances: pl.DataFrame,
    contexts: Mapping[str, pl.DataFrame],
) -> pl.DataFrame:
    """instance, pair and `score`, for every equivalent of each instance (instance, entry).

    `contexts` has the `new_context` of the "own" side, and of the "translated" side if there is one.
    """
    weights = fitted_weights("selection" if "translated" in contexts else "disambiguation", senses.side)
    candidates = candidates_of(senses, instances)
    odds = np.zeros(candidates.height)
    for source, kind, values in evidence(senses, inventory, candidates, contexts, weights):
        odds += weights[source][kind] * values
    return candidates.select(
        "instance", "pair", score=softmax(odds, candidates["instance"].rle_id().to_numpy().astype(int))
    )


def candidates_of(senses: Senses, instances: pl.DataFrame) -> pl.DataFrame:
    """Each instance beside each of its word's equivalents, with their PRIORS."""
    habits = senses.tables.read("pairs", ["pair", *HABITS])
    lexicon = senses.read("lexicon").join(habits, on="pair", maintain_order="left")
    return instances.select("instance", "entry").join(
        lexicon.select("entry", "pair", **PRIORS), on="entry", maintain_order="left_right"
    )


def evidence(
    senses: Senses,
    inventory: Inventory,
    candidates: pl.DataFrame,
    contexts: Mapping[str, pl.DataFrame],
    weights: Weights,
) -> Iterator[tuple[Source, str, np.ndarray]]:
    """Each term that has a weight, with its value for every candidate."""
    for name in weights[PRIOR]:
        yield PRIOR, name, candidates[name].to_numpy()
    lexicon = senses.read("lexicon").with_columns(uses=sampled())
    rivals = candidates.with_row_index("row").filter(pl.col("share") < 0).sort("pair")
    if VECTORS in weights:
        found = nearness(senses, inventory, rivals, contexts["own"]) if rivals.height else {}
        for name in weights[VECTORS]:
            values = np.zeros(candidates.height, np.float32)
            values[rivals["row"]] = found[name] if found else 0
            yield VECTORS, name, values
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
            fill(gains, len(BAGS), Inputs(_matrix(*asked), pairs[pools["index"]], *rest))
            yield from (((side, pool), kind, gains[:, KINDS.index(kind)]) for kind in weights[side, pool])


def _range(column: pl.Series, values: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Where each value starts and stops in a sorted column."""
    return column.search_sorted(values, "left"), column.search_sorted(values, "right")


def _matrix(*columns: pl.Series) -> np.ndarray:
    return np.stack([column.to_numpy() for column in columns], axis=1, dtype=np.int32)
