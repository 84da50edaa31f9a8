"""Create and change the tables of a Ladybug file. Run as a module, it prints what it finds in a file."""

import gc
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import polars as pl

from graphkit.base import storage
from graphkit.base.progress import note
from graphkit.base.schemas import strings
from graphkit.base.stages import Written, stage
from graphkit.errors import StoreError
from graphkit.graph import difference, ladybug_rows, rows
from graphkit.graph import ladybug_catalog as catalog
from graphkit.graph.ladybug_catalog import quoted
from graphkit.graph.ladybug_file import FILE, LadybugFile, loaded_version
from graphkit.graph.schema import EDGES, INVENTORY_TABLES, STAMP, TABLES, Part, any_row

ADOPTED = "made_by_you"
TYPES: dict[object, str] = {
    pl.String: "STRING",
    pl.Int64: "INT64",
    pl.Float64: "DOUBLE",
    pl.Boolean: "BOOL",
}


class LadybugWriter(LadybugFile, difference.Writer):
    edge_type = "label"

    def __init__(self, path: Path, write: bool = True) -> None:
        super().__init__(path, write)

    def create_tables(self) -> None:
        for table, part in TABLES.items():
            types = rows.columns(table)
            fields = [f"`{name}` {_type(types[name])}" for name in rows.properties(table)]
            if part.is_edge:
                ends = [f"FROM {edge.start} TO {edge.end}" for edge in EDGES if edge.table == table]
                self.query(f"CREATE REL TABLE IF NOT EXISTS `{table}`({', '.join(ends + fields)})")
            else:
                self.query(
                    f"CREATE NODE TABLE IF NOT EXISTS `{table}`({', '.join(fields)}, PRIMARY KEY (id))"
                )

    def faults(self) -> list[str]:
        """The parts of graphkit's tables that were renamed, dropped or given another type."""
        found = [f"the property `{name}` of {table}" for table in TABLES for name in self._lacking(table)]
        return found + [f"{edge.table} from {edge.start} to {edge.end}" for edge in self._lacking_ends()]

    def uncopiable(self) -> set[catalog.Column]:
        columns = [column for table in catalog.tables(self) for column in catalog.columns(self, table)]
        return {column for column in columns if not ladybug_rows.can_carry(column.type)}

    @contextmanager
    def names_kept(self) -> Iterator[None]:
        """Refuse to rename graphkit's tables. They would pass for a user's, and outlast their corpus."""
        own = {row["id"]: name for name, row in catalog.tables(self).items() if name in TABLES}
        yield
        for name, row in catalog.tables(self).items():
            if own.get(row["id"], name) != name:
                raise StoreError(
                    f"graphkit needs the table {own[row['id']]} under that name, so nothing was changed."
                )

    def check_schema(self, excused: set[catalog.Column]) -> None:
        """Refuse a user's change that graphkit could not work with, or could not keep."""
        if faults := self.faults():
            raise StoreError(
                f"graphkit needs {faults[0]} as it is, so nothing was changed. "
                "Add your own with ALTER TABLE ... ADD."
            )
        tables = catalog.tables(self)
        if any(row["name"] not in tables for row in self.query("CALL show_graphs() RETURN name")):
            raise StoreError("A workspace keeps one graph, so nothing was changed. Add tables to that one.")
        for column in self.uncopiable() - excused:
            raise StoreError(
                f"Ladybug cannot copy a {column.type}, so nothing was changed. "
                f"Give `{column.name}` a simpler type, or JSON."
            )

    def restore_schema(self) -> None:
        """Undo the `faults`, which another program or an earlier release may have let in."""
        self.create_tables()
        for edge in self._lacking_ends():
            self.query(f"ALTER TABLE `{edge.table}` ADD FROM {edge.start} TO {edge.end}")
            self.held.pop(edge.table, None)
        for table in TABLES:
            if lacking := self._lacking(table):
                self._restore_columns(table, lacking)
                # No row has this stamp, so the sync fills in every one again.
                self.query(f"MATCH {any_row(table)} WHERE x.{STAMP} <> 0 SET x.{STAMP} = 1")
                self.held.pop(table, None)

    def insert(self, part: Part, new: pl.DataFrame) -> None:
        # Ids are unique here, so a user's node with this id becomes graphkit's.
        if not (part.is_edge or self.pristine):
            theirs = self.frame(f"MATCH {part.pattern} WHERE x.{STAMP} IS NULL RETURN {part.returned_key}")
            if (adopted := new.join(theirs, on="id", how="semi")).height:
                # As an addition, the mark stops the node from going in silence when the corpus does.
                self.query(f"ALTER TABLE `{part.table}` ADD IF NOT EXISTS {ADOPTED} BOOL")
                self.update(part, adopted.with_columns(pl.lit(True).alias(ADOPTED)))
                new = new.join(theirs, on="id", how="anti")
        self._copy(part, new)

    def update(self, part: Part, changed: pl.DataFrame) -> None:
        changed = changed.drop("handle", strict=False)
        if part.is_edge:
            self._rewrite_edges(part, lambda own: own.update(changed, on=list(part.key), include_nulls=True))
        else:
            names = [name for name in changed.columns if name != "id"]
            self._each_node(part, changed, "SET " + ", ".join(f"x.`{name}` = new_{name}" for name in names))

    def delete(self, part: Part, gone: pl.DataFrame) -> None:
        if part.is_edge:
            self._rewrite_edges(part, lambda own: own.join(gone, on=list(part.key), how="anti"))
        else:
            self._each_node(part, gone, "DETACH DELETE x")

    def annotated(self, part: Part, scope: str) -> pl.DataFrame:
        found = [pl.DataFrame(schema=strings(*part.key, "name"))]
        for name, default in self._added_columns(part.table).items():
            value = f"x.{quoted(name)}"
            varies = "nextval" in default.lower()  # and comparing with it would draw a number
            given = f"{value} IS NOT NULL" if default == "NULL" or varies else f"{value} <> {default}"
            keys = self.frame(f"MATCH {part.pattern} WHERE {scope} AND {given} RETURN {part.returned_key}")
            found.append(keys.with_columns(name=pl.lit(name)))
        return pl.concat(found)

    def additions(self) -> list[str]:
        """Everything in the file that is not graphkit's."""
        if self.write:
            self.query("CHECKPOINT")  # types are read from the file itself
        tables = catalog.tables(self)
        found = [f"the table {table}" for table in tables if table not in TABLES]
        found += [f"the macro {name}" for name in catalog.macros(self)]
        found += [f"the sequence {name}" for name in catalog.sequences(self)]
        found += [f"the type {name}" for name in catalog.types(self)]
        found += [f"the index {name}" for name in catalog.indexes(self)]
        for table, part in TABLES.items():
            found += [f"the comment on {table}"] if tables[table]["comment"] else []
            found += [f"the property `{name}` of {table}" for name in self._added_columns(table)]
            for start, end in catalog.ends(self, table) if part.is_edge else []:
                if Part(table, start, end, part.qualifier) not in EDGES:
                    found.append(f"{table} from {start} to {end}")
            foreign = self.frame(f"MATCH {any_row(table)} WHERE x.{STAMP} IS NULL RETURN count(*)").item()
            found += [f"{foreign:,} of your own {table} rows"] if foreign else []
        return super().additions() + sorted(found) if found else []

    def _added_columns(self, table: str) -> dict[str, str]:
        """The names and defaults of the columns that a user has added."""
        own = set(rows.properties(table)) - self._lacking(table).keys()
        return {c.name: c.default or "NULL" for c in catalog.columns(self, table) if c.name not in own}

    def _lacking(self, table: str) -> dict[str, str]:
        """The names and types of graphkit's columns that the table does not have."""
        found = {column.name: column.type for column in catalog.columns(self, table)}
        own = {name: _type(rows.columns(table)[name]) for name in rows.properties(table)}
        return {name: kind for name, kind in own.items() if found.get(name) != kind}

    def _lacking_ends(self) -> list[Part]:
        return [edge for edge in EDGES if (edge.start, edge.end) not in catalog.ends(self, edge.table)]

    def _restore_columns(self, table: str, lacking: dict[str, str]) -> None:
        columns = catalog.columns(self, table)
        names = [column.name for column in columns]
        # A user's columns come after the stamp, so a strange name before it is one of graphkit's, renamed.
        renamed = [c for c in columns[: names.index(STAMP)] if c.name not in rows.properties(table)]
        for name, kind in lacking.items():
            if name in names:  # a user's column has taken its name
                self.query(f"ALTER TABLE `{table}` RENAME `{name}` TO `your_{name}`")
                note(f"Your property `{name}` of {table} is now `your_{name}`, as graphkit needs that name.")
            if was := next((column for column in renamed if column.type == kind), None):
                self.query(f"ALTER TABLE `{table}` RENAME {quoted(was.name)} TO `{name}`")
                renamed.remove(was)
            else:
                self.query(f"ALTER TABLE `{table}` ADD `{name}` {kind}")

    def _copy(self, part: Part, frame: pl.DataFrame) -> None:
        types = {column.name: column.type for column in catalog.columns(self, part.table)}
        ladybug_rows.write(self, part.table, frame, types, (part.start, part.end) if part.is_edge else ())

    def _rewrite_edges(self, part: Part, edit: Callable[[pl.DataFrame], pl.DataFrame]) -> None:
        """Read all the edges, edit graphkit's, and write all again.

        A SET after a join is slower, and Ladybug 0.22 puts some of its values on the wrong edges.
        """
        types = {column.name: column.type for column in catalog.columns(self, part.table)}
        cells = {"from": "a.id", "to": "b.id"} | {name: f"x.{quoted(name)}" for name in types}
        edges = ladybug_rows.read(self, part.pattern, cells, {"from": "STRING", "to": "STRING"} | types)
        self.query(f"MATCH {part.pattern} DELETE x")
        self.query("CHECKPOINT")
        is_own = pl.col(STAMP).is_not_null()
        self._copy(part, pl.concat([edit(edges.filter(is_own)), edges.filter(~is_own)]))

    def _each_node(self, part: Part, frame: pl.DataFrame, action: str) -> None:
        statement = f"LOAD FROM {{rows}} MATCH {part.pattern} WHERE x.id = new_id {action}"
        ladybug_rows.run(self, statement, frame.select(pl.all().name.prefix("new_")))


def template(inventory: Path) -> Path:
    """A graph of the inventory alone, built once for all workspaces."""
    built = _template.run(storage.cache_folder(), inventory=inventory, version=loaded_version())
    return built.folder / FILE


@stage("graph")
def _template(out: storage.Tables, inventory: Path, version: str) -> Written:
    note("Building the inventory's graph, once...")
    with closing(LadybugWriter(out.folder / FILE)) as writer:
        writer.create_tables()
        for table in INVENTORY_TABLES:
            writer.insert(TABLES[table], rows.wanted_rows(TABLES[table], inventory, {}, whole=True))
        writer.query("CHECKPOINT")
    return {}


def _type(dtype: object) -> str:
    return f"{_type(dtype.inner)}[]" if isinstance(dtype, pl.List) else TYPES[dtype]


if __name__ == "__main__":
    gc.freeze()  # or Python collects the libraries on its way out
    opened = LadybugWriter(Path(sys.argv[1]), write=False)
    print(json.dumps({"additions": opened.additions(), "faults": opened.faults()}))
