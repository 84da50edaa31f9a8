"""The two baselines: WordNet's first sense, and a random one."""

import polars as pl

from graphkit.base.shards import Shard
from graphkit.inventory import Inventory
from graphkit.senses.units import read_units


def prior() -> pl.Expr:
    """For a table of senses: the share of its word's counts that each has, smoothed in favour of early ranks."""
    smoothed = pl.col("count") + 1 / pl.col("rank")
    return smoothed / smoothed.sum().over("word")


def baseline_senses(units: pl.DataFrame, inventory: Inventory, method: str) -> pl.DataFrame:
    """One sense for each of `units` (sentence, token, target). The random one depends on the place alone."""
    senses = inventory.senses.join(units.select(word="target"), on="word", how="semi", maintain_order="left")
    senses = senses.select("synset", "rank", target="word", size=pl.len().over("word"), confidence=prior())
    if method == "first-sense":
        return units.join(senses.filter(rank=1), on="target", maintain_order="left")
    draw = pl.col("sentence").cast(pl.Int64) * 7919 + pl.col("token")
    for _ in range(3):  # squaring modulo a prime scatters neighbouring places
        draw = (draw % 2_147_483_647 * 48_271 % 2_147_483_647 + 1) ** 2 % 2_147_483_647
    drawn = units.with_columns(draw=draw).join(senses, on="target", maintain_order="left")
    return drawn.filter(pl.col("draw") % pl.col("size") + 1 == pl.col("rank")).with_columns(
        confidence=1 / pl.col("size")
    )


def choose(inventory: Inventory, method: str, shard: Shard) -> pl.DataFrame:
    chosen = baseline_senses(read_units(shard), inventory, method)
    return chosen.with_columns(mass="confidence", kept=pl.lit(True), subsumer=pl.lit(None, pl.String))
