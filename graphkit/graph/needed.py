"""The part of an inventory that a workspace needs, for a server that is too small for all of it.

A lemma is there with all its parts of speech and senses, or not at all, and a synset with all above it. So every
traversal that starts from a word of the corpora answers as it does on the whole inventory.
"""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from graphkit.base.storage import Tables
from graphkit.graph.schema import INVENTORY_TABLES

ID_COLUMNS = ("id", "from", "to", "subsumer", "senses")


def ids_in(frames: Iterable[pl.LazyFrame]) -> set[str]:
    """The nodes that rows of the graph are, join or mention."""
    return {id for frame in frames for column in _id_columns(frame) for id in column}


def _id_columns(frame: pl.LazyFrame) -> Iterator[list[str]]:
    for name, kind in frame.collect_schema().items():
        if name in ID_COLUMNS:
            ids = pl.col(name).explode() if kind == pl.List else pl.col(name)
            yield frame.select(ids.drop_nulls().unique()).collect().to_series().to_list()


def needed_by(inventory: Path, named: set[str]) -> set[str]:
    """The ids of the inventory's words and synsets that are among `named`, or that those need."""
    tables, seeds = Tables(inventory), _series(named)
    lemmas = tables.read("TargetWord", ["id", "lemma"])
    words = lemmas.join(lemmas.filter(pl.col("id").is_in(seeds)), on="lemma", how="semi")["id"]
    senses, is_a = (tables.read(name, ["from", "to"]) for name in ("HAS_SENSE", "IS_A"))
    level = set(tables.read("Synset", ["id"]).filter(pl.col("id").is_in(seeds))["id"])
    level |= set(senses.filter(pl.col("from").is_in(words.implode()))["to"])
    found = set(words)
    while level:
        found |= level
        level = set(is_a.filter(pl.col("from").is_in(_series(level)))["to"]) - found
    return found


def write_part(inventory: Path, ids: set[str], parent: Path) -> Path:
    """An inventory of those nodes and the edges between them. It has the whole one's name, and so its stamps."""
    part, inside = Tables(parent / inventory.name), pl.col("^(id|from|to)$").is_in(_series(ids))
    for name in INVENTORY_TABLES:
        part.write(name, Tables(inventory).read(name).filter(pl.all_horizontal(inside)))
    shutil.copy(inventory / "inventory.json", part.folder)
    return part.folder


def _series(ids: set[str]) -> pl.Series:
    return pl.Series(list(ids), dtype=pl.String).implode()
