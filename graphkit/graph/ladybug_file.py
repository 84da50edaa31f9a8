"""One Ladybug database file, and queries on it."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ladybug

from graphkit.errors import InputError, StoreError
from graphkit.graph import values
from graphkit.graph.store import Columns, Parameters, read_only

if TYPE_CHECKING:
    import polars as pl

FILE = "graph.lbug"
OPENSSL = {
    "linux": "install the package libssl3 (Debian, Ubuntu), openssl-libs (Fedora) or openssl3-libs (EPEL 8)",
    "darwin": "run `brew install openssl@3`",
    # Python does not look on the PATH for an extension's libraries.
    "win32": "copy libssl-3-x64.dll and libcrypto-3-x64.dll into {folder}. Git for Windows has them in mingw64\\bin, "
    "and so has any installer of OpenSSL 3",
}

# A read-only database still runs COPY TO, EXPORT, INSTALL and the like, which write elsewhere.
GAP = r"(?:\s|//[^\r\n]*+|/\*(?:[^*]|\*(?!/))*+\*/)"
READING = re.compile(
    rf"{GAP}*+(?:(?:EXPLAIN(?:{GAP}++LOGICAL)?|PROFILE){GAP}++)?"
    rf"(?:MATCH|OPTIONAL|UNWIND|WITH|RETURN|CALL|LOAD{GAP}++(?:FROM|WITH))\b",
    re.IGNORECASE,
)


class LadybugFile:
    def __init__(self, path: Path, write: bool = False) -> None:
        self.path, self.write = path, write
        self._declared: dict[str, list[dict]] = {}
        loaded_version()
        sizes = _sizes(path) | _chosen_memory()
        with _reported():
            # One thread: COPY can hang with two, and sums of floats would vary.
            self.database = ladybug.Database(path, read_only=not write, max_num_threads=1, **sizes)
            self.connection = ladybug.Connection(self.database)

    def query(self, cypher: str, parameters: Parameters = None) -> list[dict]:
        self._declared.clear()
        return self._rows(cypher, parameters)

    def declared(self, call: str) -> list[dict]:
        """The answer to a question about the schema. It is kept until a `query`, which may change that."""
        if call not in self._declared:
            self._declared[call] = self._rows(call)
        return self._declared[call]

    def frame(self, cypher: str, parameters: Parameters = None, schema: Columns = None) -> pl.DataFrame:
        with _reported(), self._execute(cypher, parameters) as result:
            return result.get_as_pl().cast(schema or {})

    def close(self) -> None:
        self.connection.close()
        self.database.close()

    def _rows(self, cypher: str, parameters: Parameters = None) -> list[dict]:
        with _reported(), self._execute(cypher, parameters) as result:
            names = result.get_column_names()
            return [dict(zip(names, map(_plain, row), strict=True)) for row in result]

    def _execute(self, cypher: str, parameters: Parameters) -> Any:
        if self.write:
            results = self.connection.execute(cypher, parameters)
            return results[-1] if isinstance(results, list) else results
        if not READING.match(cypher):
            raise read_only()
        # Preparing admits one statement only. It needs the parameters' types, and is slow on long lists.
        sample = {
            k: v[:1] if isinstance(v, list) and len(v) > 100 else v for k, v in (parameters or {}).items()
        }
        self.connection.execute("RETURN 1", sample)  # refuses bad values cleanly, as preparing does not
        return self.connection.execute(ladybug.PreparedStatement(self.connection, cypher, sample), parameters)


def loaded_version() -> str:
    """Ladybug's version. Asking for it loads its library, whose wheels leave OpenSSL out."""
    try:
        return str(ladybug.version)
    except (RuntimeError, OSError) as error:
        repair = OPENSSL.get(sys.platform, OPENSSL["linux"]).format(folder=Path(ladybug.__file__).parent)
        reason = str(error).rpartition("failed to load: ")[2]
        raise StoreError(
            f"Ladybug, the embedded graph store, cannot load. It needs OpenSSL 3: {repair}. "
            f"Or keep the graph on a server, with --neo4j URI.\nThe system said: {reason}"
        ) from error


def log_of(file: Path) -> Path:
    """Ladybug's write-ahead log, which is there only if another program left it."""
    return file.with_name(f"{file.name}.wal")


def copy_file(source: Path, target: Path) -> None:
    shutil.copyfile(source, target)
    if log_of(source).exists():
        shutil.copyfile(log_of(source), log_of(target))
    else:
        log_of(target).unlink(missing_ok=True)


def signature_of(file: Path) -> list[list[int]]:
    """Changes whenever the file does. Empty if there is no file."""
    found = [path.stat() for path in (file, log_of(file)) if file.exists() and path.exists()]
    return [[stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns] for stat in found]


def _sizes(file: Path) -> dict[str, Any]:
    """Ladybug reserves addresses for the largest file that it allows, and for its buffers, on opening.

    By default that is 8 TB and most of the memory. Under `ulimit -v`, two open files and Polars must fit.
    """
    if sys.platform != "win32":
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
            room = max(min(limit // 16, 2**38), 4 * file.stat().st_size if file.exists() else 0)
            return {
                "max_db_size": 1 << (room - 1).bit_length(),  # it must be a power of two
                "buffer_pool_size": min(limit // 8, memory * 4 // 5),
            }
    return {"max_db_size": 2**38}


def _chosen_memory() -> dict[str, Any]:
    """Ladybug lists every page that its buffers could hold, so a lower limit opens and checkpoints sooner."""
    if not (megabytes := os.environ.get("GRAPHKIT_GRAPH_MB")):
        return {}
    if not megabytes.isdecimal() or not 256 <= int(megabytes) < 2**24:
        raise InputError(f"GRAPHKIT_GRAPH_MB is {megabytes!r}. Set it to a number of megabytes, 256 or more.")
    return {"buffer_pool_size": int(megabytes) << 20}


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, IndexError, ValueError, TypeError) as error:
        if "read-only" in str(error):
            raise read_only() from error
        raise StoreError(f"The embedded graph refused: {error}") from error


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):  # sums of integers
        return int(value) if value == int(value) else float(value)
    if not isinstance(value, dict):
        return value
    if "_RELS" in value:
        nodes, edges = value["_NODES"], value["_RELS"]
        if nodes is None or any(not node or node["_LABEL"] is None for node in nodes):
            return None  # OPTIONAL MATCH found none
        if len(nodes) <= len(edges) or not nodes:  # a variable-length edge, which Neo4j gives as a list
            return _plain(edges)
        forward = [edge["_SRC"] == node["_ID"] for node, edge in zip(nodes, edges, strict=False)]
        return values.path(_plain(nodes), _plain(edges), forward)
    fields = {k: _plain(v) for k, v in value.items() if k not in ("_ID", "_LABEL", "_SRC", "_DST")}
    if "_LABEL" not in value:
        return fields
    return values.edge(value["_LABEL"], fields) if "_SRC" in value else values.node([value["_LABEL"]], fields)
