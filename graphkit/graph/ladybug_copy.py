"""Copy all that a Ladybug file holds into a new one, and so leave behind the bytes of deleted rows.

Ladybug has no VACUUM, and its EXPORT refuses graphkit's tables. Run as a module, with the file and a folder
to work in, this leaves the copy in that folder. It fails unless the copy reads the same as the file.
"""

import gc
import sys
from contextlib import closing, suppress
from pathlib import Path

import polars as pl

from graphkit.errors import StoreError
from graphkit.graph import ladybug_catalog as catalog
from graphkit.graph import ladybug_rows
from graphkit.graph.ladybug_catalog import literal, quoted
from graphkit.graph.ladybug_file import FILE, LadybugFile, copy_file
from graphkit.graph.ladybug_writer import LadybugWriter
from graphkit.graph.store import contents_of

DRAWS = "graphkit_draws"


def copy(source: Path, target: Path) -> None:
    with closing(LadybugFile(source, write=True)) as old:
        with closing(LadybugFile(target, write=True)) as new:
            _declare(old, new)
            sums = {}
            for table, ends in _parts(old):
                frame, types = _rows(old, table, ends)
                ladybug_rows.write(new, table, frame, types, ends)
                sums[table, ends] = _checksum(frame)
            for statement in catalog.indexes(old).values():
                new.query(statement)
            _advance_sequences(old, new)
            new.query("CHECKPOINT")
        with closing(LadybugFile(target, write=True)) as new:
            if _declared(new) != _declared(old):
                raise StoreError("The copy's schema differs.")
            for (table, ends), expected in sums.items():
                if _checksum(_rows(new, table, ends)[0]) != expected:
                    raise StoreError(f"The copy's {table} rows differ.")


def _declare(old: LadybugFile, new: LadybugFile) -> None:
    for name, meaning in catalog.types(old).items():
        new.query(f"CREATE TYPE {quoted(name)} AS {meaning}")
    for statement in catalog.macros(old).values():
        new.query(statement)
    tables = catalog.tables(old)
    serials = {f"{t}_{c.name}_serial" for t in tables for c in catalog.columns(old, t) if c.type == "SERIAL"}
    for name, row in catalog.sequences(old).items():
        if name not in serials:  # those come with their tables
            new.query(
                f"CREATE SEQUENCE {quoted(name)} START {row['start value']} INCREMENT {row['increment']} "
                f"MINVALUE {row['min value']} MAXVALUE {row['max value']} {'' if row['cycle'] else 'NO '}CYCLE"
            )
    for table, row in sorted(tables.items(), key=lambda item: item[1]["type"]):  # NODE before REL
        columns = catalog.columns(old, table)
        fields = [
            f"{quoted(c.name)} {c.type}" + ("" if c.default in ("", "NULL") else f" DEFAULT {c.default}")
            for c in columns
        ]
        if row["type"] == "NODE":
            key = next(quoted(column.name) for column in columns if column.is_key)
            new.query(f"CREATE NODE TABLE {quoted(table)}({', '.join(fields)}, PRIMARY KEY ({key}))")
        else:
            pairs = [
                f"FROM {quoted(start)} TO {quoted(end)} {multiplicity}"
                for (start, end), multiplicity in catalog.multiplicities(old, table).items()
            ]
            new.query(f"CREATE REL TABLE {quoted(table)}({', '.join(pairs + fields)})")
        if row["comment"]:
            new.query(f"COMMENT ON TABLE {quoted(table)} IS {literal(row['comment'])}")


def _parts(file: LadybugFile) -> list[tuple[str, tuple[str, ...]]]:
    """Each node table, with no ends; then each edge table, with each pair of its ends."""
    tables = catalog.tables(file)
    nodes = [table for table, row in tables.items() if row["type"] == "NODE"]
    edges = [(table, ends) for table in tables if table not in nodes for ends in catalog.ends(file, table)]
    return [*((table, ()) for table in nodes), *edges]


def _rows(file: LadybugFile, table: str, ends: tuple[str, ...]) -> tuple[pl.DataFrame, ladybug_rows.Types]:
    columns = {
        f"{node}'s key": (node, next(column for column in catalog.columns(file, end) if column.is_key))
        for node, end in zip("ab", ends, strict=False)
    } | {column.name: ("x", column) for column in catalog.columns(file, table)}
    cells = {name: f"{owner}.{quoted(column.name)}" for name, (owner, column) in columns.items()}
    types = {name: column.type for name, (_, column) in columns.items()}
    row = f"x:{quoted(table)}"
    pattern = f"(a:{quoted(ends[0])})-[{row}]->(b:{quoted(ends[1])})" if ends else f"({row})"
    return ladybug_rows.read(file, pattern, cells, types), types


def _checksum(frame: pl.DataFrame) -> tuple[int, int]:
    """The same for the same rows in any order."""
    return frame.height, sum(frame.hash_rows())


def _current(file: LadybugFile, sequence: str) -> int | None:
    with suppress(StoreError):  # it has not been used
        return file.query(f"RETURN currval({literal(sequence)}) AS value")[0]["value"]
    return None


def _advance_sequences(old: LadybugFile, new: LadybugFile) -> None:
    """A sequence cannot be set, only drawn from; and only a column's default draws once for each row."""
    for name, row in catalog.sequences(old).items():
        if (value := _current(old, name)) is None:
            continue
        step, start = row["increment"], row["start value"]
        first, last = (row["min value"], row["max value"])[:: 1 if step > 0 else -1]
        draws, off = divmod(value - start, step)
        if draws < 0 or off:  # it has cycled
            draws = (last - start) // step + 1 + (value - first) // step
        new.query(
            f"CREATE NODE TABLE {DRAWS}(id INT64 PRIMARY KEY, n INT64 DEFAULT nextval({literal(name)}))"
        )
        ladybug_rows.write(new, DRAWS, pl.select(id=pl.int_range(draws + 1)), {}, ())
        new.query(f"DROP TABLE {DRAWS}")


def _declared(file: LadybugFile) -> list[dict]:
    return [
        {
            table: (row["comment"], catalog.columns(file, table))
            for table, row in catalog.tables(file).items()
        },
        {name: (row, _current(file, name)) for name, row in catalog.sequences(file).items()},
        {table: catalog.multiplicities(file, table) for table, ends in _parts(file) if ends},
        catalog.indexes(file),
        catalog.macros(file),
        catalog.types(file),
    ]


def _main(source: Path, folder: Path, inventory: Path | None = None) -> None:
    """With an `inventory`, the workspace's rows are left out, but for those that bear additions."""
    copy_file(source, working := folder / "source.lbug")
    with closing(LadybugWriter(working)) as writer:
        if inventory:
            writer.held = {}
            writer.restore_schema()
            writer.update_to(inventory, {}, contents_of(inventory, {}), discard_additions=False, interim=True)
        writer.query("CHECKPOINT")
    copy(working, folder / FILE)


if __name__ == "__main__":
    gc.freeze()  # or Python collects the libraries on its way out
    try:
        _main(*map(Path, sys.argv[1:]))
    except (StoreError, OSError) as error:
        sys.exit(" ".join(str(error).split()))
