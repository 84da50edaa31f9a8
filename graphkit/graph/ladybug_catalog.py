"""What a Ladybug file declares: tables, columns, indexes, macros, sequences and types."""

import re
import struct
from typing import NamedTuple

from graphkit.errors import StoreError
from graphkit.graph.ladybug_file import LadybugFile

PAGE = 4096
TYPE_ENTRY = re.compile(rb"\x29(?=([^\0])\0{7})")  # its kind, then the length of its name


class Column(NamedTuple):
    name: str
    type: str
    default: str  # Cypher; empty for a SERIAL
    is_key: bool


def tables(file: LadybugFile) -> dict[str, dict]:
    """The `type` (NODE or REL) and `comment` of each table, in the order of their making."""
    return {
        row["name"]: row
        for row in file.declared("CALL show_tables() RETURN id, name, type, comment ORDER BY id")
    }


def columns(file: LadybugFile, table: str) -> list[Column]:
    return [
        Column(row["name"], row["type"], row["default expression"], row.get("primary key", False))
        for row in file.declared(f"CALL table_info({literal(table)}) RETURN *")
    ]


def ends(file: LadybugFile, table: str) -> list[tuple[str, str]]:
    """The pairs of node tables that an edge table joins."""
    rows = file.declared(f"CALL show_connection({literal(table)}) RETURN *")
    return [(row["source table name"], row["destination table name"]) for row in rows]


def indexes(file: LadybugFile) -> dict[str, str]:
    """The statement that makes each index, but for those that come with a primary key."""
    rows = file.declared("CALL show_indexes() RETURN *")
    return {
        f"{row['index_name']} of {row['table_name']}": row["index_definition"]
        for row in rows
        if row["index_name"] != "_PK"
    }


def macros(file: LadybugFile) -> dict[str, str]:
    """The statement that makes each macro."""
    return {row["name"]: row["definition"] for row in file.declared("CALL show_macros() RETURN *")}


def sequences(file: LadybugFile) -> dict[str, dict]:
    return {row["name"]: row for row in file.declared("CALL show_sequences() RETURN *")}


def types(file: LadybugFile) -> dict[str, str]:
    """What each type from CREATE TYPE stands for, as of the last checkpoint.

    Ladybug has no function that lists them. So whatever looks like one in the catalog's pages is tried.
    """
    catalog = _pages(file)
    found = {}
    for entry in TYPE_ENTRY.finditer(catalog):
        name = catalog[entry.end() + 8 :][: entry[1][0]].decode(errors="replace")
        try:
            meaning = file.query(f"RETURN typeof(CAST(NULL AS {quoted(name)})) AS type")[0]["type"]
        except StoreError:
            continue
        if meaning != name.upper():  # JSON has an entry in every file
            found[name] = meaning
    return found


def multiplicities(file: LadybugFile, table: str) -> dict[tuple[str, str], str]:
    """MANY_ONE or the like for each pair of `ends`, as of the last checkpoint.

    No function gives these either. The table's entry ends with the number of its pairs, and for each the
    ids of its two ends and of itself, and a byte for each end that is 1 for ONE.
    """
    ids, pairs = {name: row["id"] for name, row in tables(file).items()}, ends(file, table)
    pattern = re.escape(table.encode() + struct.pack("<Q", ids[table])) + b".*?"
    pattern += re.escape(struct.pack("<Q", len(pairs)))
    for start, end in pairs:
        pattern += re.escape(struct.pack("<QQ", ids[start], ids[end])) + rb".{8}([\0\1]{2})"
    if not (entry := re.search(pattern, _pages(file), re.DOTALL)):
        raise StoreError(f"The multiplicities of {table} cannot be read.")
    named = ["_".join("ONE" if byte else "MANY" for byte in found) for found in entry.groups()]
    return dict(zip(pairs, named, strict=True))


def _pages(file: LadybugFile) -> bytes:
    """The catalog as Ladybug 0.22 stores it. The file's header says where."""
    with file.path.open("rb") as stream:
        stream.seek(12)  # not read from the start: on Windows, a writer's lock on a byte also bars reading it
        first, count = struct.unpack("<II", stream.read(8))
        stream.seek(first * PAGE)
        return stream.read(count * PAGE)


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
