"""Change graphkit's rows on Neo4j, in bounded batches. Only labels and property names are spliced in."""

import uuid
from collections.abc import Callable
from functools import partial

import neo4j
import polars as pl

from graphkit.errors import StoreError
from graphkit.graph import difference, rows
from graphkit.graph.neo4j_connection import Neo4jConnection
from graphkit.graph.schema import OWN_ID, Part
from graphkit.graph.store import Columns, Parameters
from graphkit.progress import track

BATCH = 2_500  # rows to a transaction; larger ones keep the garbage collector of a 512 MB heap busy


class Neo4jWriter(difference.Writer):
    handle = "elementId(x)"
    edge_type = "type"

    def __init__(
        self, connection: Neo4jConnection, is_new: Callable[[neo4j.ManagedTransaction, str], bool]
    ) -> None:
        """`is_new` records a batch's token in its transaction, and tells whether it was not there yet."""
        self.connection, self.is_new = connection, is_new

    def frame(self, cypher: str, parameters: Parameters = None, schema: Columns = None) -> pl.DataFrame:
        return self.connection.frame(cypher, parameters, schema)

    def insert(self, part: Part, new: pl.DataFrame) -> None:
        cell = _cells(new)
        fields = [f"`{name}`: {cell[name]}" for name in rows.properties(part.table)]
        if part.is_edge:
            statement = (
                f"MATCH (a:{part.start} {{{OWN_ID}: {cell['from']}}}) "
                f"MATCH (b:{part.end} {{{OWN_ID}: {cell['to']}}}) "
                f"CREATE (a)-[:{part.table} {{{', '.join(fields)}}}]->(b)"
            )
        else:
            statement = f"CREATE (:{part.table} {{{OWN_ID}: {cell['id']}, {', '.join(fields)}}})"
        self._in_batches(statement, new, f"Writing {part.table} to Neo4j")

    def update(self, part: Part, changed: pl.DataFrame) -> None:
        changed = changed.drop(*part.key)
        cell = _cells(changed)
        fields = ", ".join(f"`{name}`: {value}" for name, value in cell.items() if name != "handle")
        statement = f"{_found(part, cell['handle'])} SET x += {{{fields}}}"
        self._in_batches(statement, changed, f"Updating {part.table} in Neo4j")

    def delete(self, part: Part, gone: pl.DataFrame) -> None:
        statement = f"{_found(part, 'row[0]')} DETACH DELETE x"
        self._in_batches(statement, gone.select("handle"), f"Removing {part.table} from Neo4j")

    def annotated(self, part: Part, scope: str) -> pl.DataFrame:
        labels = (
            "" if part.is_edge else f" + [label IN labels(x) WHERE label <> '{part.table}' | ':' + label]"
        )
        return self.frame(
            f"MATCH {part.pattern} WHERE {scope} UNWIND [key IN keys(x) WHERE NOT key IN $own]{labels} AS name "
            f"RETURN {part.returned_key}, name",
            {"own": [*rows.properties(part.table), OWN_ID]},
        )

    def _in_batches(self, statement: str, frame: pl.DataFrame, description: str) -> None:
        def write(batch: pl.DataFrame, token: str, tx: neo4j.ManagedTransaction) -> None:
            # The driver also retries a batch that was committed, if the server's answer was lost.
            if self.is_new(tx, token):
                done = tx.run(f"UNWIND $rows AS row {statement} RETURN count(*)", rows=batch.rows()).value()[
                    0
                ]
                if done != batch.height:  # MATCH passes over what is missing
                    raise StoreError(
                        f"{description} failed: {batch.height - done:,} rows refer to nodes or edges that are "
                        "not there. If something else was changing the graph, run the command again."
                    )

        batches = list(frame.iter_slices(BATCH))
        for batch in track(batches, description if len(batches) > 4 else "", len(batches)):
            self.connection.transaction(partial(write, batch, uuid.uuid4().hex), write=True)


def _cells(frame: pl.DataFrame) -> dict[str, str]:
    """Rows travel as lists, which are half the size of maps."""
    return {name: f"row[{place}]" for place, name in enumerate(frame.columns)}


def _found(part: Part, handle: str) -> str:
    pattern = f"()-[x:{part.table}]->()" if part.is_edge else part.pattern
    return f"MATCH {pattern} WHERE elementId(x) = {handle} AND x.graphkit IS NOT NULL"
