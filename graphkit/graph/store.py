"""What the two stores have in common."""

from abc import ABC, abstractmethod
from collections.abc import Set
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from graphkit.base import storage
from graphkit.errors import StoreError
from graphkit.graph.schema import FORMAT, INVENTORY_TABLES, TABLES

if TYPE_CHECKING:
    import polars as pl

    from graphkit.base.schemas import Schema
    from graphkit.graph.difference import Writer

type Parameters = dict[str, Any] | None
type Columns = Schema | None
type Contents = dict[str, list[str]]  # for each table, digests of the inventory's rows and of the workspace's

DROP_OR_MOVE = (
    "Remove or move those with `graphkit query --write`, or give --discard-additions to drop them. "
    "If this command lacks that option, first run `graphkit sync` with it, and with the same --neo4j if any."
)


class Goal(NamedTuple):
    """What `Store.sync` was asked for."""

    contents: Contents
    texts: Set[str]
    discard_additions: bool
    interim: bool
    partial: bool = False


class Store(ABC):
    """A graph that is kept equal to a workspace's tables, and answers Cypher."""

    batch_rows: int  # how many words of word groups one query may take
    readers = 1  # how many such queries run at once

    def sync(
        self,
        inventory: Path,
        tables: dict[str, list[Path]],
        texts: Set[str] = frozenset(),
        *,
        discard_additions: bool = False,
        interim: bool = False,
        keep_words: bool = False,
        partial: bool = False,
    ) -> None:
        """Make the graph equal to the inventory's tables plus these immutable Parquet files.

        What users have added stays. An edge that is no longer wanted, but has a user's property, is
        retired: it loses graphkit's properties until it is wanted again. A node that is no longer wanted,
        but has a user's property or edge, stops the sync before any change, unless `discard_additions`.
        An `interim` sync, which another will follow, retires such nodes and leaves the decision to that one.
        With `keep_words`, such a word or cluster is retired too, and stops nothing.

        `texts` names all that the files may quote. Once a text is no longer named, a sync that is not
        `interim` leaves none of it in the workspace's folder, or else changes nothing.

        With `partial`, a server keeps only the inventory's rows that the files need, or that bear additions.
        Rows go before others come, so it never holds more than it did before or will after.
        """
        goal = Goal(contents_of(inventory, tables), texts, discard_additions, interim, partial)
        if not self.holds(goal):
            with self.writing(inventory, goal) as writer:
                writer.update_to(inventory, tables, goal.contents, discard_additions, interim, keep_words)

    @abstractmethod
    def holds(self, goal: Goal) -> bool:
        """Whether the graph meets the goal. When it does, finding that out costs next to nothing."""

    @abstractmethod
    def writing(self, inventory: Path, goal: Goal) -> AbstractContextManager[Writer]:
        """Give a writer. If the block ends well, the graph is recorded as meeting the goal."""

    @abstractmethod
    def query(self, cypher: str, parameters: Parameters = None, *, write: bool = False) -> list[dict]:
        """Rows of plain values, keyed by column."""

    @abstractmethod
    def frame(self, cypher: str, parameters: Parameters = None, schema: Columns = None) -> pl.DataFrame:
        """The result of a read-only query whose columns are strings, numbers or lists of them.

        With the result's `schema` it has those types even when empty, and comes from Neo4j much faster.
        """

    @abstractmethod
    def additions(self) -> list[str]:
        """Name what users have added to graphkit's graph."""

    @abstractmethod
    def release(self, discard_additions: bool = False) -> None:
        """Let go of a graph that holds the inventory alone. Neo4j keeps that, for another workspace."""

    @abstractmethod
    def close(self) -> None: ...

    def browser(self) -> str | None:
        """The address of Neo4j Browser, where there is one."""
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def contents_of(inventory: Path, tables: dict[str, list[Path]]) -> Contents:
    """Digests that change when a table does. No file is read, so checking that a graph is current is free."""
    contents = {}
    for table in TABLES:
        paths = tables.get(table, [])
        if table == "Synset":
            paths = paths + tables.get("IS_A", [])  # for its ancestors
        given = storage.digest(FORMAT, inventory.name) if table in INVENTORY_TABLES else ""
        contents[table] = [given, storage.digest(FORMAT, [p.parts[-2:] for p in paths]) if paths else ""]
    return contents


def read_only() -> StoreError:
    return StoreError(
        "That is not a read-only Cypher query. Check its first word, or give --write to change the graph."
    )


def would_drop(additions: list[str], advice: str = DROP_OR_MOVE) -> StoreError:
    shown = additions[:20] + ([f"and {len(additions) - 20:,} more"] if len(additions) > 20 else [])
    listing = "".join(f"\n  {addition}" for addition in shown)
    return StoreError(f"This change would drop what was added to the graph in Cypher:{listing}\n{advice}")
