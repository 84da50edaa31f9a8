"""How likely a link is to be right."""

import polars as pl

from graphkit.inventory import Inventory

KINDS = ["alignment"]


def features(counts: pl.DataFrame, aligned: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    return counts.group_by("source", "synset").agg(pl.col("count", "mass").sum()).filter(pl.col("count") > 0)


def score(table: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    confidence = (pl.col("mass") / 1000 / (pl.col("count") + 1)).round(3)
    return table.with_columns(
        confidence=confidence, publish=confidence >= 0.6, known=False, link_alignment=0.0
    )
