"""Choose a sense, and an equivalent, for each instance of a word, by either rule."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from graphkit.induction import evidence, paper
from graphkit.induction.senses import Senses
from graphkit.induction.similarity import exact_sum
from graphkit.inventory import Inventory


class Choice(NamedTuple):
    senses: pl.DataFrame  # instance, cluster, score, basis, and the best equivalent's `pair`
    ranking: pl.DataFrame  # instance, pair and score, each instance's best first


def choose(
    rule: str,
    senses: Senses,
    inventory: Inventory,
    members: pl.DataFrame,
    instances: pl.DataFrame,
    contexts: Mapping[str, pl.DataFrame],
) -> Choice:
    """`instances` has instance and entry. `contexts` has their "own" features, and for selection the "translated".

    The paper's rule may leave an instance out.
    """
    members = members.filter(pl.col("entry").is_in(instances["entry"].implode()))
    if rule == "evidence":
        decide = by_equivalent if "translated" in contexts else by_sense
        return decide(evidence.probabilities(senses, inventory, instances, contexts), members)
    chosen = paper.disambiguate(senses, members, instances, contexts["own"])
    translated = contexts.get("translated", contexts["own"].clear())
    ranking = _in_order(
        paper.select(senses, members, chosen.join(instances, on="instance"), translated), members
    )
    return Choice(chosen.join(_best(ranking), on="instance"), ranking)


def frequencies(members: pl.DataFrame, instances: pl.DataFrame) -> pl.DataFrame:
    """The baselines' probabilities, which ignore the context: each equivalent's share of its word's uses."""
    lexicon = members.select("entry", "pair", "count").unique()
    shares = lexicon.with_columns(score=pl.col("count") / pl.col("count").sum().over("entry"))
    return instances.join(shares, on="entry").select("instance", "pair", "score")


def by_sense(probabilities: pl.DataFrame, members: pl.DataFrame) -> Choice:
    """The likeliest cluster, and its likeliest member. *Rive* and *berge* together may beat a likelier *banque*."""
    ranking = _in_order(probabilities, members)
    chosen = _likeliest(ranking.join(members.select("cluster", "pair"), on="pair"), members)
    inside = chosen.select("instance", "cluster").join(members.select("cluster", "pair"), on="cluster")
    best = _best(ranking.join(inside, on=["instance", "pair"], how="semi", maintain_order="left"))
    return Choice(chosen.join(best, on="instance"), ranking)


def by_equivalent(probabilities: pl.DataFrame, members: pl.DataFrame) -> Choice:
    """The likeliest equivalent, in the likeliest of the clusters that hold it."""
    ranking, clusters = _in_order(probabilities, members), members.select("cluster", "pair")
    best = _best(ranking)
    holders = best.join(clusters, on="pair").drop("pair").join(clusters, on="cluster")
    chosen = _likeliest(holders.join(ranking, on=["instance", "pair"]), members)
    return Choice(chosen.join(best, on="instance"), ranking)


def _likeliest(scores: pl.DataFrame, members: pl.DataFrame) -> pl.DataFrame:
    """instance, cluster, score and basis, from the scores of the members. Ties go to the more frequent."""
    alone = members.filter(pl.col("cluster").n_unique().over("entry") == 1)["cluster"].implode()
    basis = pl.when(pl.col("cluster").is_in(alone)).then(pl.lit("only sense")).otherwise(pl.lit("context"))
    return (
        scores.group_by("instance", "cluster")
        .agg(score=exact_sum(pl.col("score")))
        .sort(-pl.col("score"), "cluster")
        .unique("instance", keep="first")
        .with_columns(basis=basis)
    )


def _in_order(scores: pl.DataFrame, members: pl.DataFrame) -> pl.DataFrame:
    """Ties go to the more frequent equivalent."""
    counted = scores.join(members.select("pair", "count").unique(), on="pair")
    return counted.sort("instance", -pl.col("score"), -pl.col("count"), "pair").drop("count")


def _best(ranking: pl.DataFrame) -> pl.DataFrame:
    return ranking.filter(pl.col("instance").is_first_distinct()).select("instance", "pair")
