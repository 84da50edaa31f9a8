"""The paper's rules for disambiguation (section 3) and lexical selection (section 5.1)."""

import polars as pl

from graphkit.induction.contexts import IN_SENTENCE
from graphkit.induction.senses import Senses
from graphkit.induction.similarity import UNIT

# For the rows of `held_features`.
ASSIMILATIVE = pl.col("holders") == pl.col("size")
OF_PAIRS = pl.col("holders") >= 2
DIFFERENTIATING = pl.col("holders") == 1


def held_features(members: pl.DataFrame, weights: pl.DataFrame) -> pl.DataFrame:
    """cluster, its size, feature, how many members are its `holders`, their summed `weight`, and one's `pair`."""
    sized = members.select("cluster", "pair", size=pl.len().over("cluster"))
    held = sized.join(weights.select("pair", "feature", "weight"), on="pair")
    return held.group_by("cluster", "feature").agg(
        pl.col("size").first(), pl.col("weight").sum(), pl.col("pair").min(), holders=pl.len()
    )


def _common_features(
    senses: Senses, members: pl.DataFrame, instances: pl.DataFrame, context: pl.DataFrame, kept: pl.Expr
) -> pl.DataFrame:
    """The `kept` rows of `held_features` that each instance's context has too."""
    context = context.filter(IN_SENTENCE).unique().join(instances.select("instance", "entry"), on="instance")
    weights = senses.contexts(pair=members["pair"], feature=context["feature"])
    entries = members.select("cluster", "entry").unique()
    held = held_features(members, weights).filter(kept).join(entries, on="cluster")
    return context.join(held, on=["entry", "feature"])


def disambiguate(
    senses: Senses, members: pl.DataFrame, instances: pl.DataFrame, context: pl.DataFrame
) -> pl.DataFrame:
    """instance, cluster, score and basis: the cluster whose common features with the context weigh most on average.

    Where no cluster has any, the features of its pairs stand in. Where they fail too there is no row, unless
    the word has only one cluster.
    """
    common = _common_features(senses, members, instances, context, ASSIMILATIVE | OF_PAIRS)
    scores = common.group_by("instance", "cluster", backed_off=~ASSIMILATIVE).agg(
        score=pl.col("weight").cast(pl.Int64).sum() / pl.col("holders").sum() / UNIT
    )
    basis = pl.when("backed_off").then(pl.lit("features of pairs")).otherwise(pl.lit("shared features"))
    best = scores.sort("backed_off", -pl.col("score"), "cluster").select(
        "instance", "cluster", "score", basis=basis
    )
    alone = members.select("entry", "cluster").unique().filter(pl.col("entry").is_unique())
    only = instances.join(alone, on="entry").select(
        "instance", "cluster", score=0.0, basis=pl.lit("only sense")
    )
    return pl.concat([best, only]).unique("instance", keep="first")


def select(
    senses: Senses, members: pl.DataFrame, chosen: pl.DataFrame, translated: pl.DataFrame
) -> pl.DataFrame:
    """instance, pair and score, for the members of each `chosen` cluster (instance, entry, cluster).

    A member scores the summed weight of the features in the translated context that no other member has.
    """
    common = _common_features(senses.other, members, chosen, translated, DIFFERENTIATING)
    scores = common.group_by("instance", "cluster", "pair").agg(score=pl.col("weight").sum() / UNIT)
    return (
        chosen.select("instance", "cluster")
        .join(members, on="cluster")
        .join(scores, on=["instance", "cluster", "pair"], how="left")
        .select("instance", "pair", pl.col("score").fill_null(0.0))
    )
