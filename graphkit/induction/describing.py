"""Describe each cluster: how alike its members are, which features they share, and which set them apart."""

import polars as pl

from graphkit.base.ids import lemma_of
from graphkit.base.parallel import map_shards
from graphkit.base.schemas import TEXTS, Schema
from graphkit.induction.contexts import IN_SENTENCE, TERM
from graphkit.induction.learning import batches
from graphkit.induction.paper import ASSIMILATIVE, DIFFERENTIATING, OF_PAIRS, held_features
from graphkit.induction.senses import Senses
from graphkit.induction.similarity import exact_sum

CLUSTERS: Schema = {
    "cluster": pl.UInt32,
    "id": pl.String,  # "en:bank:n=fr:berge+rive". It names the same words after any later `induce`
    "word": pl.String,
    "members": pl.List(pl.String),  # word ids, the most frequent first
    "counts": pl.List(pl.Int64),
    "similarity": pl.Float64,  # the mean over the members' pairs; null for one member
    "translated": pl.Float64,  # the same on the translated side
    "shared": TEXTS,  # the heaviest features of all members, or else of the most that share any
    "apart": pl.List(pl.List(pl.String)),  # each member's own, on the translated side
}
SHOWN = 6  # features in each of those lists


def describe(members: pl.DataFrame, similarities: pl.DataFrame, senses: Senses, lang: str) -> pl.DataFrame:
    """The CLUSTERS table. `lang` is the members' language."""
    described = pl.concat(map_shards(_features, [(batch, senses) for batch in batches(members)]))
    names = lemma_of("equivalent").sort().str.join("+")
    return (
        described.group_by("cluster", maintain_order=True)
        .agg(pl.col("word", "shared").first(), "apart", names=names, members="equivalent", counts="count")
        .join(_cohesion(members, similarities), on="cluster", how="left", maintain_order="left")
        .with_columns(id=pl.format("{}={}:{}", "word", pl.lit(lang), "names"))
        .select(*CLUSTERS)
    )


def _cohesion(members: pl.DataFrame, similarities: pl.DataFrame) -> pl.DataFrame:
    members = members.select("cluster", "pair")
    return (
        members.join(similarities, on="pair")
        .join(members.rename({"pair": "other"}), on=["cluster", "other"], how="semi")
        .group_by("cluster")
        .agg((exact_sum(pl.col("similarity", "translated")) / pl.len()).round(4))
    )


def _features(members: pl.DataFrame, senses: Senses) -> pl.DataFrame:
    """Add each cluster's `shared` features and each member's `apart`."""
    held = held_features(members, senses.contexts(IN_SENTENCE, pair=members["pair"]))
    held = held.filter(ASSIMILATIVE | OF_PAIRS)
    shared = _heaviest(
        held.filter(pl.col("holders") == pl.col("holders").max().over("cluster")), ["cluster"], senses
    )
    several = members.filter(pl.col("cluster").is_duplicated())
    held = held_features(several, senses.other.contexts(IN_SENTENCE, pair=several["pair"]))
    apart = _heaviest(held.filter(DIFFERENTIATING), ["cluster", "pair"], senses.other)
    return (
        members.join(shared.rename({"lemmas": "shared"}), on="cluster", how="left", maintain_order="left")
        .join(apart.rename({"lemmas": "apart"}), on=["cluster", "pair"], how="left", maintain_order="left")
        .with_columns(pl.col("shared", "apart").fill_null([]))
    )


def _heaviest(features: pl.DataFrame, keys: list[str], senses: Senses) -> pl.DataFrame:
    order = TERM - pl.col("weight").cast(pl.Int64) * 2**32  # the heaviest, then the first in the alphabet
    best = features.select(*keys, order=order).group_by(keys).agg(pl.col("order").sort().head(SHOWN))
    best = best.explode("order")
    return (
        best.with_columns(lemmas=senses.vocabulary.gather(best["order"] % 2**32)).group_by(keys).agg("lemmas")
    )
