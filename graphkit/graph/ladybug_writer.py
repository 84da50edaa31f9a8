"""Create and change the tables of a Ladybug file. Run as a module, it prints a file's additions."""

import glob
import json
import re
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import ladybug
import polars as pl

from graphkit.base import storage
from graphkit.base.progress import note
from graphkit.base.schemas import strings
from graphkit.base.stages import Written, stage
from graphkit.graph import difference, rows
from graphkit.graph.ladybug_file import FILE, LadybugFile, signature_of
from graphkit.graph.schema import EDGES, INVENTORY_TABLES, STAMP, TABLES, Part, any_row

TYPES: dict[object, str] = {
    pl.String: "STRING",
    pl.Int64: "INT64",
    pl.Float64: "DOUBLE",
    pl.Boolean: "BOOLEAN",
}
AS_TEXT = r"UUID|U?INT128|INTERVAL|TIMESTAMP\w*"  # types that Parquet does not carry back


class LadybugWriter(LadybugFile, difference.Writer):
    edge_type = "label"

    def __init__(self, path: Path, write: bool = True) -> None:
        super().__init__(path, write)
        self.rows_file = path.with_name("rows.parquet")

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

    def insert(self, part: Part, new: pl.DataFrame) -> None:
        if not part.is_edge:  # ids are unique here, so a user's node with this id becomes graphkit's
            theirs = self.frame(f"MATCH {part.pattern} WHERE x.{STAMP} IS NULL RETURN {part.returned_key}")
            if (adopted := new.join(theirs, on="id", how="semi")).height:
                self.update(part, adopted)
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
            value = f"x.{_quoted(name)}"
            given = f"{value} IS NOT NULL" if default == "NULL" else f"{value} <> {default}"
            keys = self.frame(f"MATCH {part.pattern} WHERE {scope} AND {given} RETURN {part.returned_key}")
            found.append(keys.with_columns(name=pl.lit(name)))
        return pl.concat(found)

    def additions(self) -> list[str]:
        """Everything in the file that is not graphkit's."""
        listed = self.query("CALL show_tables() RETURN name")
        found = [f"the table {table['name']}" for table in listed if table["name"] not in TABLES]
        for table in TABLES:
            found += [f"the property `{name}` of {table}" for name in self._added_columns(table)]
            foreign = self.frame(f"MATCH {any_row(table)} WHERE x.{STAMP} IS NULL RETURN count(*)").item()
            found += [f"{foreign:,} of your own {table} rows"] if foreign else []
        return super().additions() + sorted(found) if found else []

    def _added_columns(self, table: str) -> dict[str, str]:
        """The names and defaults of the columns that a user has added."""
        own = rows.properties(table)
        described = self.query(f"CALL table_info('{table}') RETURN *")
        return {row["name"]: row["default expression"] for row in described if row["name"] not in own}

    def _copy(self, part: Part, frame: pl.DataFrame) -> None:
        names = ", ".join(_quoted(name) for name in frame.columns[2 if part.is_edge else 0 :])
        ends = f"(from = '{part.start}', to = '{part.end}')" if part.is_edge else ""
        if frame.height:
            self._with_rows(f"COPY `{part.table}`({names}) FROM {{rows}} {ends}", frame)

    def _rewrite_edges(self, part: Part, edit: Callable[[pl.DataFrame], pl.DataFrame]) -> None:
        """Read all the edges, edit graphkit's, and write all again.

        A SET after a join is slower, and Ladybug 0.22 puts some of its values on the wrong edges.
        """
        cells = ["a.id AS `from`", "b.id AS `to`"]
        for column in self.query(f"CALL table_info('{part.table}') RETURN *"):
            name = _quoted(column["name"])
            cell = f"CAST(x.{name} AS STRING)" if re.fullmatch(AS_TEXT, column["type"]) else f"x.{name}"
            cells.append(f"{cell} AS {name}")
        edges = self.frame(f"MATCH {part.pattern} RETURN {', '.join(cells)}")
        self.query(f"MATCH {part.pattern} DELETE x")
        self.query("CHECKPOINT")
        is_own = pl.col(STAMP).is_not_null()
        self._copy(part, pl.concat([edit(edges.filter(is_own)), edges.filter(~is_own)]))

    def _each_node(self, part: Part, frame: pl.DataFrame, action: str) -> None:
        statement = f"LOAD FROM {{rows}} MATCH {part.pattern} WHERE x.id = new_id {action}"
        self._with_rows(statement, frame.select(pl.all().name.prefix("new_")))

    def _with_rows(self, statement: str, frame: pl.DataFrame) -> None:
        frame.write_parquet(self.rows_file, compression="uncompressed", statistics=False)
        escaped = glob.escape(self.rows_file.as_posix()).replace("\\", "\\\\").replace("'", "\\'")
        self.query(statement.replace("{rows}", f"'{escaped}'"))
        self.rows_file.unlink()


def template(inventory: Path) -> Path:
    """A graph of the inventory alone, built once for all workspaces."""
    build = partial(_template.run, storage.cache_folder(), inventory=inventory, version=ladybug.__version__)
    folder = build().folder
    if (folder / "signature").read_text("utf-8") != str(signature_of(folder / FILE)):  # it is damaged
        storage.remove(folder)
        build()
    return folder / FILE


@stage("graph")
def _template(out: storage.Tables, inventory: Path, version: str) -> Written:
    note("Building the inventory's graph, once...")
    with closing(LadybugWriter(out.folder / FILE)) as writer:
        writer.create_tables()
        for table in INVENTORY_TABLES:
            writer.insert(TABLES[table], rows.wanted_rows(TABLES[table], inventory, {}, whole=True))
        writer.query("CHECKPOINT")
    (out.folder / "signature").write_text(str(signature_of(out.folder / FILE)), "utf-8")
    return {}


def _type(dtype: object) -> str:
    return f"{_type(dtype.inner)}[]" if isinstance(dtype, pl.List) else TYPES[dtype]


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


if __name__ == "__main__":
    print(json.dumps(LadybugWriter(Path(sys.argv[1]), write=False).additions()))
