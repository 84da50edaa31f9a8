"""Bring a graph up to date by difference, sparing what users have added. Each store has its own `Writer`.

The difference is taken between the tables and the stamps in the graph itself, so any half-finished
state is a good place to start from.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from graphkit.base.progress import note
from graphkit.base.schemas import counts, strings
from graphkit.graph import rows
from graphkit.graph.schema import NODES, PARTS, STAMP, Part, any_row
from graphkit.graph.store import Contents, would_drop

HOLDING = f"r.{STAMP} IS NULL OR r.{STAMP} = 0"  # Cypher for an edge `r` that holds on to its nodes


class Change(NamedTuple):
    scope: str  # Cypher for the rows that were compared
    new: pl.DataFrame
    changed: pl.DataFrame
    gone: pl.DataFrame


class Writer(ABC):
    """The one way to sync. A store supplies only its ways to change rows, and to see additions."""

    handle = "''"  # Cypher for the quickest way to find the row `x` again, if that is not its key
    edge_type: str  # the name of the function that gives an edge's type
    held: Contents  # what the graph is known to hold
    pristine = False  # whether it holds the inventory's rows and nothing else, not even retired ones
    frame: Callable[..., pl.DataFrame]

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

    def begin(self, tables: set[str]) -> None:  # noqa: B027
        """Called before the first change, with the tables that will change."""

    def after_nodes(self) -> None:  # noqa: B027
        """Called before the edges are written."""

    def update_to(
        self,
        inventory: Path,
        tables: dict[str, list[Path]],
        wanted: Contents,
        discard_additions: bool,
        interim: bool,
        keep_words: bool = False,
    ) -> None:
        """As `Store.sync`. Nothing changes if additions would be dropped."""
        changes = {}
        for part in PARTS:
            if (held := self.held.get(part.table, [None, None])) != wanted[part.table]:
                whole = held[0] != wanted[part.table][0]
                changes[part] = self._compare(part, rows.wanted_rows(part, inventory, tables, whole), whole)
        spared = self._spared(changes)
        barred = [Part("Synset")] if keep_words and not discard_additions else NODES
        lost = [name for part in barred if part in spared for name in spared[part]["addition"]]
        if lost and not interim:
            if not discard_additions:
                raise would_drop(sorted(set(lost)))
            spared = {
                part: _with_both_ends(part, kept, changes) for part, kept in spared.items() if part.is_edge
            }
        self.begin({part.table for part in changes})
        for part, (*_, gone) in reversed(changes.items()):  # edges before their nodes
            kept = gone.join(spared.get(part, gone.clear()), on=[*part.key], how="semi")
            self._retire(part, kept.filter(pl.col("stored") != 0).drop("stored"), interim)
            if kept.height and not (part.is_edge or interim):  # the interim sync has retired most in silence
                note(
                    f"{kept.height:,} {part.table} nodes that no longer hold, such as {kept['id'][0]}, are kept "
                    "for what you added to them. They have `graphkit = 0`."
                )
            if gone.height > kept.height:
                self.delete(part, gone.join(kept, on=[*part.key], how="anti").drop("stored"))
        self._write({part: change for part, change in changes.items() if not part.is_edge})
        self.after_nodes()
        self._write({part: change for part, change in changes.items() if part.is_edge})
        self.held = wanted

    def _write(self, changes: dict[Part, Change]) -> None:
        for part, (_, new, changed, _) in changes.items():
            if changed.height:
                self.update(part, changed)
            if new.height:
                self.insert(part, new)

    def own_count(self, table: str) -> int:
        """How many current rows a table has. A later count that differs means that some were deleted."""
        return self.frame(f"MATCH {any_row(table)} WHERE x.{STAMP} <> 0 RETURN count(*)").item()

    def additions(self) -> list[str]:
        """Name users' properties on graphkit's rows, and users' edges at graphkit's nodes."""
        return sorted(
            {name for part in PARTS for name in self._added(part, f"x.{STAMP} IS NOT NULL")["addition"]}
        )

    def _compare(self, part: Part, wanted: pl.DataFrame, whole: bool) -> Change:
        """Compare `wanted` with the workspace's rows in the graph, and with the inventory's too if `whole`."""
        key, scope = [*part.key], f"x.{STAMP} IS NOT NULL" if whole else f"x.{STAMP} >= 0"
        schema = strings(*key) | counts("stored") | strings("handle")
        if self.pristine and not whole:
            stored = pl.DataFrame(schema=schema)
        else:
            stored = self.frame(
                f"MATCH {part.pattern} WHERE {scope} "
                f"RETURN {part.returned_key}, x.{STAMP} AS stored, {self.handle} AS handle",
                schema=schema,
            )
        both = wanted.join(stored, on=key, how="left", maintain_order="left")
        new = both.filter(pl.col("stored").is_null()).drop("stored", "handle")
        changed = both.filter(pl.col("stored") != pl.col(STAMP)).drop("stored")
        return Change(scope, new, changed, stored.join(wanted, on=key, how="anti").sort(key))

    def _added(self, part: Part, scope: str, edges: str = f"r.{STAMP} IS NULL") -> pl.DataFrame:
        """The keys of the rows that bear an `addition`, with its name."""
        row = pl.format("{} {}", pl.lit(part.table), pl.concat_str([*part.key][:2], separator=" -> "))
        found = (
            self.annotated(part, scope)
            .cast(pl.String)
            .select(*part.key, addition=pl.format("`{}` on {}", "name", row))
        )
        if part.is_edge:
            return found
        attached = self.frame(
            f"MATCH {part.pattern}-[r]-() WHERE {scope} AND ({edges}) "
            f"RETURN DISTINCT x.id AS id, {self.edge_type}(r) AS name"
        ).cast(pl.String)
        return pl.concat([found, attached.select("id", addition=pl.format("a {} edge at {}", "name", row))])

    def _spared(self, changes: dict[Part, Change]) -> dict[Part, pl.DataFrame]:
        """The unwanted rows that bear additions. An edge that is spared holds on to its two nodes."""
        spared: dict[Part, pl.DataFrame] = {}
        for part, (scope, _, _, gone) in reversed(changes.items()):
            if gone.height:
                found = [self._added(part, scope, HOLDING)]
                for edge, kept in spared.items():
                    ends = [
                        end for end, label in (("from", edge.start), ("to", edge.end)) if label == part.table
                    ]
                    found += [kept.select(id=end, addition="addition") for end in ends]
                spared[part] = pl.concat(found).join(gone, on=[*part.key], how="semi")
        return spared

    def _retire(self, part: Part, kept: pl.DataFrame, quietly: bool) -> None:
        if not kept.height:
            return
        # A stale confidence would mislead. A node keeps its lemma, by which the user finds it.
        stale = {
            name: kind
            for name, kind in rows.columns(part.table).items()
            if part.is_edge and name not in part.key
        }
        blanks = {name: pl.lit(None, kind) for name, kind in stale.items()} | {STAMP: pl.lit(0, pl.Int64)}
        self.update(part, kept.with_columns(**blanks))
        if part.is_edge and not quietly:
            note(
                f"{kept.height:,} {part.table} edges that no longer hold are kept for your properties on them."
            )


def _with_both_ends(edge: Part, kept: pl.DataFrame, changes: dict[Part, Change]) -> pl.DataFrame:
    """An edge cannot be kept once one of its nodes is deleted."""
    for end, label in (("from", edge.start), ("to", edge.end)):
        if change := changes.get(Part(label)):
            kept = kept.join(change.gone, left_on=end, right_on="id", how="anti")
    return kept
