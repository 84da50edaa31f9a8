"""Keep on a server only the part of the inventory that is `needed`."""

import tempfile
from pathlib import Path

import polars as pl

from graphkit.base import storage
from graphkit.base.progress import note
from graphkit.graph import needed
from graphkit.graph.difference import HOLDING
from graphkit.graph.neo4j_writer import Neo4jWriter
from graphkit.graph.schema import INVENTORY_TABLES, PARTS, STAMP
from graphkit.graph.store import Contents


class PartWriter(Neo4jWriter):
    def update_to(
        self,
        inventory: Path,
        tables: dict[str, list[Path]],
        wanted: Contents,
        discard_additions: bool,
        interim: bool,
        keep_words: bool = False,
    ) -> None:
        named = needed.ids_in(
            pl.scan_parquet(path, glob=False) for paths in tables.values() for path in paths
        )
        contents = _narrowed(wanted, ids := needed.needed_by(inventory, named))
        # Most changes leave the part as it is, and then the server need not be searched for additions.
        if any(self.held.get(table, [""])[0] != contents[table][0] for table in INVENTORY_TABLES):
            own = f"x.{STAMP} IS NOT NULL"
            added = needed.ids_in(self._added(part, own, HOLDING).lazy() for part in PARTS)
            if kept := needed.needed_by(inventory, added) - ids:
                contents = _narrowed(wanted, ids := ids | kept)
                if not interim:
                    note(f"{len(kept):,} words and synsets that no corpus needs stay, for what you added.")
        with tempfile.TemporaryDirectory() as scratch:
            part = needed.write_part(inventory, ids, Path(scratch))
            super().update_to(part, tables, contents, discard_additions, interim, keep_words)


def _narrowed(contents: Contents, ids: set[str]) -> Contents:
    """With digests of the inventory's rows that stand for this part of them."""
    part = storage.digest(sorted(ids))
    return {table: [given and storage.digest(given, part), own] for table, (given, own) in contents.items()}
