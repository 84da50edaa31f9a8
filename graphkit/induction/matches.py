"""Set induced senses beside the inventory's: a cluster matches the synsets that its members' links support."""

import polars as pl

from graphkit.base.schemas import Schema
from graphkit.induction.similarity import exact_sum

SUPPORTED: Schema = {"pair": pl.UInt32, "synset": pl.String, "confidence": pl.Float64}
LEAST_CONFIDENCE = 0.1  # of a link that supports a synset


def supported_synsets(pairs: pl.DataFrame, links: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """SUPPORTED: for each pair, the source word's links to senses of the English word.

    A link that a person accepted is certain, and one that they rejected does not count.
    """
    confidence = pl.col("review").replace_strict(
        {"accepted": 1.0, "rejected": 0.0}, default=pl.col("confidence")
    )
    trusted = links.select("source", "synset", confidence=confidence).filter(
        pl.col("confidence") >= LEAST_CONFIDENCE
    )
    return (
        pairs.join(trusted, on="source")
        .join(senses.select("synset", target="word"), on=["target", "synset"])
        .select(*SUPPORTED)
        .sort("pair", -pl.col("confidence"), "synset")
    )


def match_clusters(members: pl.DataFrame, supported: pl.DataFrame) -> pl.DataFrame:
    """cluster, synset and `support`: the mean confidence over the cluster's tokens. The best come first."""
    share = pl.col("count") / pl.col("count").sum().over("cluster")
    return (
        members.select("cluster", "pair", share=share)
        .join(supported, on="pair")
        .group_by("cluster", "synset")
        .agg(support=exact_sum(pl.col("share") * pl.col("confidence")).round(4))
        .sort("cluster", -pl.col("support"), "synset")
    )
