"""A workspace's tables as the user sees them, with her decisions applied."""

import polars as pl

from graphkit.storage import read_table
from graphkit.tables import GRAPH
from graphkit.workspace.state import State


def read_links(state: State) -> pl.DataFrame:
    return read_table(state.stage("links") / "links.parquet")


def added(state: State, table: str) -> pl.DataFrame:
    """The rows of `Synset` or `IS_A` that review has added to the inventory's."""
    path = state.stage("links") / f"{table}.parquet"
    return read_table(path) if path.exists() else GRAPH[table].to_frame()


def with_added(state: State, table: str) -> pl.DataFrame:
    """All rows of `Synset` or `IS_A`."""
    return pl.concat([read_table(state.inventory.folder / f"{table}.parquet"), added(state, table)])


def target_sets(state: State, links: pl.DataFrame) -> pl.DataFrame:
    """source, target and count for the words of `links`, over all corpora, the commonest first."""
    columns = ["source", "target", "count"]
    aligned = pl.concat(
        read_table(state.folder / name / "aligned.parquet", columns) for name in state.lexicons
    )
    # A corrected lemma has the target set of the word that it corrects.
    corrections = state.stage("links") / "corrections.parquet"
    if corrections.exists():
        moved = aligned.join(read_table(corrections), on="source").with_columns(source="corrected")
        aligned = pl.concat([aligned, moved.select(columns)])
    return (
        aligned.join(links.select("source"), on="source", how="semi")
        .group_by("source", "target")
        .sum()
        .sort("source", "count", "target", descending=[False, True, False])
    )
