"""The rows that the graph should hold, read from Parquet and stamped."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from graphkit.base import storage
from graphkit.base.ids import lang_of
from graphkit.base.schemas import GRAPH, TEXTS, Schema, counts, empty
from graphkit.graph.schema import FORMAT, INVENTORY_TABLES, STAMP, Part
from graphkit.inventory import open_inventory


def columns(table: str) -> Schema:
    """A table's columns as the graph holds them."""
    return GRAPH[table] | ({"ancestors": TEXTS} if table == "Synset" else {}) | counts(STAMP)


def properties(table: str) -> list[str]:
    return [column for column in columns(table) if column not in ("from", "to")]


def wanted_rows(part: Part, inventory: Path, tables: dict[str, list[Path]], whole: bool) -> pl.DataFrame:
    """The workspace's rows of `part`, after the inventory's if `whole`. The first row of a key wins."""
    key = list(part.key)
    rows = _read(part.table, tables.get(part.table, [])).unique(key, keep="first", maintain_order=True)
    rows = _between(rows, part, open_inventory(inventory).lang)
    base = [inventory / f"{part.table}.parquet"] if part.table in INVENTORY_TABLES else []
    if base and rows.height:
        rows = _without(rows, pl.read_parquet(base[0], columns=key, glob=False), key)
    rows = rows.with_columns(_hash(rows).alias(STAMP))
    if base and whole:
        stamp = pl.lit(-1 - int(storage.digest(FORMAT, inventory.name)[:12], 16), pl.Int64).alias(STAMP)
        given = _read(part.table, base).unique(key, keep="first", maintain_order=True)
        rows = pl.concat([given.with_columns(stamp), rows])
    if part.table == "Synset":
        hierarchy = [inventory / "IS_A.parquet", *tables.get("IS_A", [])] if rows.height else []
        rows = _with_ancestors(rows, _read("IS_A", hierarchy))
    return rows.select(*columns(part.table))


def _read(table: str, paths: list[Path]) -> pl.DataFrame:
    return pl.concat([empty(GRAPH[table]), *(pl.read_parquet(path, glob=False) for path in paths)])


def _without(few: pl.DataFrame, many: pl.DataFrame, key: Sequence[str | pl.Expr]) -> pl.DataFrame:
    """An anti-join. By itself, that would make a hash table of the larger side."""
    return few.join(many.join(few, on=key, how="semi"), on=key, how="anti", maintain_order="left")


def _between(rows: pl.DataFrame, part: Part, target_lang: str) -> pl.DataFrame:
    """Clusters join words of either kind, and a word's language tells its kind."""
    if part.table not in ("HAS_CLUSTER", "CONTAINS"):
        return rows
    is_target = lang_of("from" if part.end == "Cluster" else "to") == target_lang
    return rows.filter(is_target if "TargetWord" in (part.start, part.end) else ~is_target)


def _hash(rows: pl.DataFrame) -> pl.Series:
    """Above 0, and small enough for JavaScript. A new Polars may hash anew, which costs an update."""
    return (rows.hash_rows(FORMAT) % 2**52 + 1).cast(pl.Int64)


def _with_ancestors(synsets: pl.DataFrame, is_a: pl.DataFrame) -> pl.DataFrame:
    """Give each synset the ids of itself and all above it.

    With this list, the subsumers of a whole corpus take a tenth of the time that `IS_A*` takes on the
    embedded store; and unlike stored closure edges, it does not clutter pictures.
    """
    # As numbers, in the order of their text, ids are joined several times faster.
    numbered = pl.Enum(pl.concat([synsets["id"], is_a["from"], is_a["to"]]).unique().sort())
    is_a = is_a.select(pl.col("from", "to").cast(numbered))
    found = level = synsets.select("id", ancestor="id").cast(numbered)
    pair = pl.col("id").to_physical().cast(pl.Int64) * 2**32 + pl.col("ancestor").to_physical()
    while level.height:
        level = level.join(is_a, left_on="ancestor", right_on="from").select("id", ancestor="to").unique()
        level = _without(level, found, [pair])  # the verbs have a cycle
        found = pl.concat([found, level])
    ancestors = found.sort(pair).group_by("id").agg(ancestors="ancestor")
    ancestors = ancestors.cast({"id": pl.String, "ancestors": TEXTS})
    synsets = synsets.join(ancestors, on="id", maintain_order="left")
    stamp = pl.col(STAMP)
    return synsets.with_columns(pl.when(stamp < 0).then(stamp).otherwise(_hash(synsets)))
