"""The graph on a Neo4j server, which may hold other data too.

One `Graphkit` node says which workspace the graph belongs to and what each table holds. A sync strikes a
table out there before it changes the table, so an interrupted sync is never taken for complete.
"""

import json
import socket
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode, urlsplit

import neo4j

from graphkit.errors import StoreError
from graphkit.graph.neo4j_connection import Neo4jConnection
from graphkit.graph.schema import FORMAT, NODES, OWN_ID, PARTS, TABLES, any_row
from graphkit.graph.store import Columns, Contents, Parameters, Store, check_format, contents_of

if TYPE_CHECKING:
    import polars as pl

    from graphkit.graph.difference import Change
    from graphkit.graph.neo4j_writer import Neo4jWriter

STATE = f"(state:Graphkit {{{OWN_ID}: 'state'}})"
CONSTRAINTS = {
    f"graphkit_{label}": f"(x:{label}) REQUIRE x.{OWN_ID} IS UNIQUE"
    for label in ["Graphkit", *(part.table for part in NODES)]
}
LOOKED_UP = {"Synset": "id name", "TargetWord": "id lemma", "SourceWord": "id lemma", "Cluster": "id"}
INDEXES = {
    f"graphkit_{label}_{name}": f"(x:{label}) ON (x.{name})"
    for label, names in LOOKED_UP.items()
    for name in names.split()
}


class Neo4jStore(Store):
    batch_rows = 2_000  # groups of 30 words then fit a 512 MB heap
    readers = 2

    def __init__(self, uri: str, database: str | None, workspace: Path, workspace_id: str) -> None:
        self.connection = Neo4jConnection(uri, database)
        self.owner = {
            "workspace": workspace_id,
            "folder": str(workspace.resolve()),
            "host": socket.gethostname(),
        }

    def sync(
        self,
        inventory: Path,
        tables: dict[str, list[Path]],
        *,
        discard_additions: bool = False,
        interim: bool = False,
    ) -> None:
        wanted, state = contents_of(inventory, tables), self._state()
        is_ours = self.owner.items() <= state.items()
        if is_ours and state["contents"] == wanted and state["totals"] == self._totals():
            return
        from graphkit.graph import difference

        held = self._held(state)
        changes = difference.plan(self._writer(), inventory, tables, held, wanted)
        self._change(state, changes, held, wanted, discard_additions, interim)

    def query(self, cypher: str, parameters: Parameters = None, *, write: bool = False) -> list[dict]:
        if write:
            return self.connection.run_once(cypher, parameters, write=True)
        return self.connection.query(cypher, parameters)

    def frame(self, cypher: str, parameters: Parameters = None, schema: Columns = None) -> pl.DataFrame:
        return self.connection.frame(cypher, parameters, schema)

    def additions(self) -> list[str]:
        from graphkit.graph import difference

        return difference.additions(self._writer())

    def clear(self, *, discard_additions: bool = False) -> None:
        from graphkit.graph import difference, rows

        state, writer = self._state(), self._writer()
        held = self._held(state)
        changes = [
            difference.compare(writer, part, rows.columns(part.table).to_frame(), False) for part in PARTS
        ]
        emptied = {table: [given, ""] for table, (given, _) in held.items()}
        self._change(state, changes, held, emptied, discard_additions)
        self._record({"workspace": None, "folder": None, "host": None})

    def browser(self) -> str | None:
        try:
            shown = self.query(
                "SHOW SETTINGS YIELD name, value WHERE name STARTS WITH 'server.http' RETURN *"
            )
        except StoreError:  # a user without the privilege
            shown = []
        settings = {row["name"]: str(row["value"]) for row in shown}
        scheme = "https" if settings.get("server.https.enabled") == "true" else "http"
        port = settings.get(f"server.{scheme}.advertised_address", ":7474").rpartition(":")[2]
        host = urlsplit(self.connection.uri).hostname or "localhost"
        options = {"connectURL": self.connection.uri, "db": self.connection.database}
        query = urlencode({name: value for name, value in options.items() if value}, safe=":/")
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/browser/?{query}"

    def close(self) -> None:
        self.connection.close()

    def _state(self) -> dict[str, Any]:
        """The `Graphkit` node, provided that this workspace may use the database."""
        found = self.query(f"MATCH {STATE} RETURN properties(state) AS state")
        state = found[0]["state"] if found else {}
        check_format(state.get("format", FORMAT), self.connection.uri)
        if "workspace" in state and not self._may_succeed(state):
            raise self._taken(state)
        return state | {name: json.loads(state.get(name, "{}")) for name in ("contents", "counts", "totals")}

    def _may_succeed(self, state: dict[str, Any]) -> bool:
        """Whether the owner is this workspace, or one that was moved or deleted. A copy is another one."""
        same_folder = state["folder"] == self.owner["folder"]
        if state["host"] != self.owner["host"]:
            return state["workspace"] == self.owner["workspace"]  # as from a new container
        return same_folder or not Path(state["folder"]).exists()

    def _taken(self, state: dict[str, Any]) -> StoreError:
        return StoreError(
            f"This database at {self.connection.uri} holds the graph of another workspace, "
            f"{state.get('folder')} on {state.get('host')}. Use another server or --database, or free this one "
            "with `graphkit unload --all` in that workspace. If that workspace is gone, run "
            "`MATCH (g:Graphkit) REMOVE g.workspace` in Neo4j Browser."
        )

    def _totals(self) -> dict[str, int]:
        """Rows of each label and type, whoever made them. Neo4j keeps these counts, so they cost nothing."""
        counts = [f"MATCH {any_row(t)} WITH count(x) AS rows RETURN '{t}' AS name, rows" for t in TABLES]
        return {row["name"]: row["rows"] for row in self.query(" UNION ALL ".join(counts))}

    def _held(self, state: dict[str, Any]) -> Contents:
        """The recorded contents, less the tables that have lost rows since."""
        from graphkit.graph.difference import own_count

        totals, writer = self._totals(), self._writer()
        return {
            table: digests
            for table, digests in state["contents"].items()
            if totals[table] == state["totals"].get(table)
            or own_count(writer, table) == state["counts"].get(table)
        }

    def _change(
        self,
        state: dict[str, Any],
        changes: list[Change],
        held: Contents,
        wanted: Contents,
        discard_additions: bool,
        interim: bool = False,
    ) -> None:
        from graphkit.graph import difference

        writer, changing = self._writer(), {change.part.table for change in changes}
        settled = {table: digests for table, digests in held.items() if table not in changing}
        # Neo4j fills an index from stored nodes faster than it keeps one up, and does so while edges arrive.
        claim, index = partial(self._claim, state, settled), partial(self._define, "INDEX", INDEXES)
        difference.apply(writer, changes, discard_additions, interim, claim, index)
        for row in self.query("SHOW INDEXES YIELD name, state WHERE state <> 'ONLINE' RETURN name"):
            if row["name"] in INDEXES:
                self.query("CALL db.awaitIndex($name, 600)", row)
        counts = state["counts"] | {table: difference.own_count(writer, table) for table in changing}
        done = {"contents": wanted, "counts": counts, "totals": self._totals()}
        self._record({name: json.dumps(value) for name, value in done.items()})

    def _claim(self, state: dict[str, Any], settled: Contents) -> None:
        """Become the owner, unless another workspace has just done so."""
        self._define("CONSTRAINT", CONSTRAINTS)
        self._write(f"MERGE {STATE}", {})
        fields = self.owner | {"format": FORMAT, "contents": json.dumps(settled)}
        self._record(fields, state.get("workspace", ""))

    def _define(self, kind: str, rules: dict[str, str]) -> None:
        """Create the constraints or indexes that are missing."""
        present = {row["name"] for row in self.query(f"SHOW {kind} YIELD name")}
        for name, rule in rules.items():
            if name not in present:
                self._write(f"CREATE {kind} {name} IF NOT EXISTS FOR {rule}", {})

    def _write(self, cypher: str, parameters: dict[str, Any]) -> None:
        self.connection.transaction(lambda tx: tx.run(cypher, parameters).consume(), write=True)

    def _record(self, fields: dict[str, Any], predecessor: str | None = None) -> None:
        def record(tx: neo4j.ManagedTransaction) -> None:
            self._locked_state(tx, predecessor)
            tx.run(f"MATCH {STATE} SET state += $fields", fields=fields).consume()

        self.connection.transaction(record, write=True)

    def _locked_state(self, tx: neo4j.ManagedTransaction, predecessor: str | None = None) -> dict[str, Any]:
        """Every write starts here, so none can land in a graph that another workspace has taken."""
        found = tx.run(f"MATCH {STATE} SET state.{OWN_ID} = 'state' RETURN properties(state)").value()
        if not found:
            raise StoreError(f"The database at {self.connection.uri} was emptied. Run the command again.")
        if found[0].get("workspace", "") not in (self.owner["workspace"], predecessor):
            raise self._taken(found[0])
        return found[0]

    def _is_new(self, tx: neo4j.ManagedTransaction, token: str) -> bool:
        if self._locked_state(tx).get("batch") == token:
            return False
        tx.run(f"MATCH {STATE} SET state.batch = $token", token=token).consume()
        return True

    def _writer(self) -> Neo4jWriter:
        from graphkit.graph.neo4j_writer import Neo4jWriter

        return Neo4jWriter(self.connection, self._is_new)
