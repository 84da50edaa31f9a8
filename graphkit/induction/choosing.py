"""Choose a sense, and an equivalent, for each instance of a word, by either rule."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from graphkit.induction import evidence, paper
from graphkit.induction.senses import Senses
from graphkit.induction.similarity import exact_sum


class Choice(NamedTuple):
    senses: pl.DataFrame  # instance, cluster, score, basis, and the best equivalent's `pair`
    ranking: pl.DataFrame  # instance, pair and score, each instance's best first


def choose(
    rule: str,
    senses: Senses,
    members: pl.DataFrame,
    instances: pl.DataFrame,
    contexts: Mapping[str, pl.DataFrame],
) -> Choice:
    """`instances` has instance and entry. `contexts` has their "own" features, and for selection the "translated".

    The paper's rule may leave an instance out.
    """
    members = members.filter(pl.col("entry").is_in(instances["entry"].implode()))
    if rule == "evidence":
        fitted = evidence.fitted_weights("selection" if "translated" in contexts else "disambiguation")
        return by_scores(evidence.probabilities(senses, instances, contexts, fitted), members)
    chosen = paper.disambiguate(senses, members, instances, contexts["own"])
    translated = contexts.get("translated", contexts["own"].clear())
    ranking = _in_order(
        paper.select(senses, members, chosen.join(instances, on="instance"), translated), members
    )
    return Choice(chosen.join(_best(ranking), on="instance"), ranking)


def most_frequent(members: pl.DataFrame, instances: pl.DataFrame) -> Choice:
    """The baseline: the most frequent equivalent, in the most frequent of the clusters that hold it."""
    lexicon = members.select("entry", "pair", "count").unique()
    shares = lexicon.with_columns(score=pl.col("count") / pl.col("count").sum().over("entry"))
    return by_scores(instances.join(shares, on="entry").select("instance", "pair", "score"), members)


def by_scores(probabilities: pl.DataFrame, members: pl.DataFrame) -> Choice:
    """The likeliest equivalent, in the likeliest of the clusters that hold it."""
    ranking = _in_order(probabilities, members)
    best = _best(ranking)
    clusters = members.select(
        "cluster", "pair", only=pl.col("cluster").min().over("entry") == pl.col("cluster").max().over("entry")
    )
    chosen = (
        best.join(clusters, on="pair")
        .drop("pair")
        .join(clusters.drop("only"), on="cluster")
        .join(ranking, on=["instance", "pair"])
        .group_by("instance", "cluster")
        .agg(pl.col("only").first(), score=exact_sum(pl.col("score")))
        .sort(-pl.col("score"), "cluster")
        .unique("instance", keep="first")
    )
    basis = pl.when("only").then(pl.lit("only sense")).otherwise(pl.lit("context"))
    return Choice(
        chosen.select("instance", "cluster", "score", basis=basis).join(best, on="instance"), ranking
    )


def _in_order(scores: pl.DataFrame, members: pl.DataFrame) -> pl.DataFrame:
    """Ties go to the more frequent equivalent."""
    counted = scores.join(members.select("pair", "count").unique(), on="pair")
    return counted.sort("instance", -pl.col("score"), -pl.col("count"), "pair").drop("count")


def _best(ranking: pl.DataFrame) -> pl.DataFrame:
    return ranking.filter(pl.col("instance").is_first_distinct()).select("instance", "pair")
