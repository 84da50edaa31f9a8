"""Bring a graph up to date by difference, sparing what users have added. Both stores supply a `Writer`.

The difference is taken between the tables and the stamps in the graph itself, so any half-finished
state is a good place to start from.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from graphkit.graph import rows
from graphkit.graph.schema import PARTS, STAMP, Part, any_row
from graphkit.graph.store import Columns, Contents, Parameters, would_drop
from graphkit.progress import note


class Writer(ABC):
    """A store's own ways to change rows, and to see additions."""

    handle = "''"  # Cypher for the quickest way to find the row `x` again, if that is not its key
    edge_type: str  # the name of the function that gives an edge's type

    @abstractmethod
    def frame(self, cypher: str, parameters: Parameters = None, schema: Columns = None) -> pl.DataFrame: ...

    @abstractmethod
    def insert(self, part: Part, new: pl.DataFrame) -> None:
        """Add rows. An edge whose end is missing is a StoreError."""

    @abstractmethod
    def update(self, part: Part, changed: pl.DataFrame) -> None:
        """Set the properties that `changed` has columns for."""

    @abstractmethod
    def delete(self, part: Part, gone: pl.DataFrame) -> None:
        """Delete rows, and the edges of deleted nodes."""

    @abstractmethod
    def annotated(self, part: Part, scope: str) -> pl.DataFrame:
        """The key and the `name` of each property that a user gave a row `x` for which `scope` holds."""


class Change(NamedTuple):
    part: Part
    scope: str
    new: pl.DataFrame
    changed: pl.DataFrame
    gone: pl.DataFrame


def plan(
    writer: Writer,
    inventory: Path,
    tables: dict[str, list[Path]],
    held: Contents,
    wanted: Contents,
) -> list[Change]:
    """The changes that turn a graph with the contents `held` into one with the contents `wanted`."""
    changes = []
    for part in PARTS:
        before = held.get(part.table, [None, None])
        if before != wanted[part.table]:
            whole = before[0] != wanted[part.table][0]
            changes.append(compare(writer, part, rows.wanted_rows(part, inventory, tables, whole), whole))
    return changes


def compare(writer: Writer, part: Part, wanted: pl.DataFrame, whole: bool) -> Change:
    """Compare `wanted` with the workspace's rows in the graph, and with the inventory's too if `whole`."""
    key, scope = list(part.key), f"x.{STAMP} IS NOT NULL" if whole else f"x.{STAMP} >= 0"
    stored = writer.frame(
        f"MATCH {part.pattern} WHERE {scope} "
        f"RETURN {part.returned_key}, x.{STAMP} AS stored, {writer.handle} AS handle",
        schema=pl.Schema({**dict.fromkeys(key, pl.String), "stored": pl.Int64, "handle": pl.String}),
    )
    both = wanted.join(stored, on=key, how="left", maintain_order="left")
    new = both.filter(pl.col("stored").is_null()).drop("stored", "handle")
    changed = both.filter(pl.col("stored") != pl.col(STAMP)).drop("stored")
    gone = stored.join(wanted, on=key, how="anti").sort(key)
    return Change(part, scope, new, changed, gone)


def apply(
    writer: Writer,
    changes: list[Change],
    discard_additions: bool,
    interim: bool = False,
    begin: Callable[[], None] = lambda: None,
    after_nodes: Callable[[], None] = lambda: None,
) -> None:
    """Make the changes, or none if they would drop additions. `begin` is called before the first."""
    spared = _spared(writer, changes)
    lost = [name for part, kept in spared.items() if not part.is_edge for name in kept["addition"]]
    if lost and not interim:
        if not discard_additions:
            raise would_drop(sorted(set(lost)))
        spared = {part: kept for part, kept in spared.items() if part.is_edge}
    begin()
    for part, _, _, _, gone in reversed(changes):  # edges before their nodes
        key = list(part.key)
        kept = gone.join(spared.get(part, gone.clear()), on=key, how="semi")
        _retire(writer, part, kept.filter(pl.col("stored") != 0).drop("stored"), interim)
        if gone.height > kept.height:
            writer.delete(part, gone.join(kept, on=key, how="anti").drop("stored"))
    _write(writer, [change for change in changes if not change.part.is_edge])
    after_nodes()
    _write(writer, [change for change in changes if change.part.is_edge])


def _write(writer: Writer, changes: list[Change]) -> None:
    for part, _, new, changed, _ in changes:
        if changed.height:
            writer.update(part, changed)
        if new.height:
            writer.insert(part, new)


def own_count(writer: Writer, table: str) -> int:
    """How many current rows a table has. A later count that differs means that some were deleted."""
    return writer.frame(f"MATCH {any_row(table)} WHERE x.{STAMP} <> 0 RETURN count(*)").item()


def additions(writer: Writer) -> list[str]:
    """Name users' properties on graphkit's rows, and users' edges at graphkit's nodes."""
    scope = f"x.{STAMP} IS NOT NULL"
    return sorted({name for part in PARTS for name in _additions(writer, part, scope)["addition"]})


def _additions(writer: Writer, part: Part, scope: str, edges: str = f"r.{STAMP} IS NULL") -> pl.DataFrame:
    """The keys of the rows that bear an `addition`, with its name."""
    key = list(part.key)
    row = pl.format("{} {}", pl.lit(part.table), pl.concat_str(key[:2], separator=" -> "))
    annotated = writer.annotated(part, scope).cast(pl.String)
    found = annotated.select(*key, addition=pl.format("`{}` on {}", "name", row))
    if part.is_edge:
        return found
    attached = writer.frame(
        f"MATCH {part.pattern}-[r]-() WHERE {scope} AND ({edges}) "
        f"RETURN DISTINCT x.id AS id, {writer.edge_type}(r) AS name"
    ).cast(pl.String)
    return pl.concat([found, attached.select("id", addition=pl.format("a {} edge at {}", "name", row))])


def _spared(writer: Writer, changes: list[Change]) -> dict[Part, pl.DataFrame]:
    """The unwanted rows that bear additions. An edge that is spared holds on to its two nodes."""
    spared: dict[Part, pl.DataFrame] = {}
    for part, scope, _, _, gone in reversed(changes):
        if gone.height:
            found = [_additions(writer, part, scope, f"r.{STAMP} IS NULL OR r.{STAMP} = 0")]
            for edge, kept in spared.items():
                ends = [end for end, label in (("from", edge.start), ("to", edge.end)) if label == part.table]
                found += [kept.select(id=end, addition="addition") for end in ends]
            spared[part] = pl.concat(found).join(gone, on=list(part.key), how="semi")
    return spared


def _retire(writer: Writer, part: Part, kept: pl.DataFrame, quietly: bool) -> None:
    if not kept.height:
        return
    # A stale confidence would mislead. A node keeps its lemma, by which the user finds it.
    types = rows.columns(part.table)
    stale = [name for name in rows.properties(part.table) if part.is_edge and name not in (*part.key, STAMP)]
    blanks = [pl.lit(None, types[name]).alias(name) for name in stale]
    writer.update(part, kept.with_columns(*blanks, pl.lit(0, pl.Int64).alias(STAMP)))
    if not quietly:
        note(f"{kept.height:,} {part.table} edges that no longer hold are kept for your properties on them.")
