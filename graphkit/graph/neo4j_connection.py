"""A connection to a Neo4j server, whose failures are clear messages and whose results are plain values."""

import getpass
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import neo4j
from neo4j import exceptions

from graphkit.errors import InputError, StoreError
from graphkit.graph import neo4j_tls, values
from graphkit.graph.store import Columns, Parameters, read_only

if TYPE_CHECKING:
    import polars as pl

PACKED_ROWS = 100_000
CONNECT_SECONDS = 4
RETRY_SECONDS = 60  # long enough for a server to restart
FULL = "logical size limit"  # Aura's words. Its code, TransactionHookFailed, has other causes too

# The driver would print this above the message that gives its cause.
logging.getLogger("neo4j.pool").addFilter(
    lambda record: "retrieve routing information" not in str(record.msg)
)


class Neo4jConnection:
    def __init__(self, uri: str, database: str | None) -> None:
        if "@" in uri or "?" in uri or not uri.startswith(("bolt", "neo4j")) or "://" not in uri:
            # The URI is not repeated: it may hold a password.
            raise InputError(
                "--neo4j takes an address such as bolt://localhost:7687, with no user name or password in it. "
                "Those come from NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        self.uri, self.database = uri, database
        self.user = os.environ.get("NEO4J_USERNAME") or "neo4j"
        password = os.environ.get("NEO4J_PASSWORD") or _ask_password(self.user, uri)
        try:
            self.driver = neo4j.GraphDatabase.driver(
                neo4j_tls.with_scheme(uri, ""),
                ssl_context=neo4j_tls.context_for(uri),
                auth=(self.user, password) if password else None,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=2 * CONNECT_SECONDS,
                max_transaction_retry_time=RETRY_SECONDS,
                retry_delay_multiplier=1.2,  # doubling would sleep long after the server is back
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise InputError("--neo4j takes an address such as bolt://localhost:7687.") from error
        try:
            self.run_once("RETURN 1", write=False)  # a server that is down must not be retried for a minute
        except StoreError as error:
            self.close()
            if not isinstance(error.__cause__, exceptions.Neo4jError) and (fault := neo4j_tls.fault_of(uri)):
                raise StoreError(fault) from error
            raise

    def query(self, cypher: str, parameters: Parameters = None, *, write: bool = False) -> list[dict]:
        if write:
            return self.run_once(cypher, parameters, write=True)
        return self.transaction(lambda tx: _rows(tx.run(cypher, parameters)))

    def frame(self, cypher: str, parameters: Parameters = None, schema: Columns = None) -> pl.DataFrame:
        import polars as pl

        def read(tx: neo4j.ManagedTransaction) -> pl.DataFrame:
            if schema:  # the driver is slow for each record, so a result that fits the heap comes as one
                row = ", ".join(f"`{name}`" for name in schema)
                packed = f"CALL {{\n{cypher}\n}} WITH * LIMIT {PACKED_ROWS} RETURN collect([{row}])"
                if len(rows := tx.run(packed, parameters).value()[0]) < PACKED_ROWS:
                    return pl.DataFrame(rows, schema, orient="row")
            result = tx.run(cypher, parameters)
            columns, frames = schema or list(result.keys()), []
            while rows := [record.values() for record in islice(result, PACKED_ROWS)]:
                frames.append(pl.DataFrame(rows, columns, orient="row", infer_schema_length=None))
            return pl.concat(frames or [pl.DataFrame(schema=columns)], how="vertical_relaxed")

        return self.transaction(read)

    def run_once(self, cypher: str, parameters: Parameters = None, *, write: bool) -> list[dict]:
        """Without retries, which could apply a user's change twice."""
        with self._session(write) as session:
            return _rows(session.run(cypher, parameters))

    def transaction[T](self, work: Callable[[neo4j.ManagedTransaction], T], write: bool = False) -> T:
        """With the driver's retries. In a read transaction the server refuses every write."""

        def attempt(tx: neo4j.ManagedTransaction) -> T:
            try:
                return work(tx)
            except exceptions.TransientError as error:
                if "Memory" in str(error.code):  # which no retry cures
                    raise StoreError(
                        f"Neo4j ran out of memory: {error.message}\n"
                        "Raise its server.memory.heap.max_size, or the limit named above, and restart it."
                    ) from error
                raise

        with self._session(write) as session:
            return session.execute_write(attempt) if write else session.execute_read(attempt)

    def close(self) -> None:
        self.driver.close()

    @contextmanager
    def _session(self, write: bool) -> Iterator[neo4j.Session]:
        try:
            with self.driver.session(
                database=self.database,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                bookmark_manager=self.driver.execute_query_bookmark_manager,  # a cluster's readers may lag
                fetch_size=20_000,
            ) as session:
                yield session
        except exceptions.Neo4jError as error:
            raise self._refusal(error) from error
        except (exceptions.DriverError, OSError, ValueError) as error:
            raise StoreError(
                f"No Neo4j server answers at {self.uri}. Start it, or check the address and its Bolt port. "
                "The same command then carries on."
            ) from error
        except (TypeError, OverflowError) as error:
            raise InputError(f"Neo4j cannot take that parameter: {error}") from error

    def _refusal(self, error: exceptions.Neo4jError) -> StoreError:
        code = str(error.code)
        if code.endswith(("Unauthorized", "AuthenticationRateLimit")):
            _ask_password.cache_clear()
            return StoreError(
                f"Neo4j at {self.uri} refused the password for the user {self.user!r}. "
                "Set NEO4J_PASSWORD, and NEO4J_USERNAME if that differs."
            )
        if code.endswith("DatabaseNotFound"):
            return StoreError(
                f"Neo4j at {self.uri} has no database {self.database!r}. "
                "Check --database; the Community edition has only 'neo4j'."
            )
        if FULL in str(error.message):
            return StoreError(
                f"Neo4j at {self.uri} is full: {error.message}\n"
                "Give --graph part, to keep there only the part of the wordnet that your corpora need. If you "
                "have, unload a corpus, or move the graph to a larger server or to --neo4j embedded."
            )
        return read_only() if code.endswith("AccessMode") else StoreError(f"Neo4j refused: {error.message}")


@cache
def _ask_password(user: str, uri: str) -> str:
    """Once for each process. Away from a terminal there is none, which suits a server that asks for none."""
    return getpass.getpass(f"Password for {user} at {uri}: ") if sys.stdin and sys.stdin.isatty() else ""


def _rows(result: neo4j.Result) -> list[dict]:
    return [{name: _plain(value) for name, value in record.items()} for record in result]


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, neo4j.graph.Node):
        return values.node(value.labels, _plain(dict(value)))
    if isinstance(value, neo4j.graph.Relationship):
        return values.edge(value.type, _plain(dict(value)))
    if isinstance(value, neo4j.graph.Path):
        forward = [edge.start_node == node for node, edge in zip(value.nodes, value, strict=False)]
        return values.path(_plain(list(value.nodes)), _plain(list(value)), forward)
    return value.to_native() if hasattr(value, "to_native") else value  # dates and times
