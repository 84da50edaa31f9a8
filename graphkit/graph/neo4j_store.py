"""The graph on a Neo4j server, which may hold other data too.

One `Graphkit` node says which workspace the graph belongs to and what each table holds. A sync strikes a
table out there before it changes the table, so an interrupted sync is never taken for complete.
"""

import json
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode, urlsplit

import neo4j

from graphkit.base.storage import check_format, digest
from graphkit.errors import StoreError
from graphkit.graph.neo4j_connection import Neo4jConnection
from graphkit.graph.schema import OWN_ID, TABLES, any_row
from graphkit.graph.store import Contents, Goal, Store

if TYPE_CHECKING:
    from graphkit.graph.neo4j_writer import Neo4jWriter

FORMAT = 2  # of the graph on a server. The links of format 1 have no captions
STATE = f"(state:Graphkit {{{OWN_ID}: 'state'}})"
AS_JSON = ("contents", "counts", "totals")


class Neo4jStore(Neo4jConnection, Store):
    batch_rows = 2_000  # groups of 30 words then fit a 512 MB heap
    readers = 2

    def __init__(self, uri: str, database: str | None, workspace: Path, workspace_id: str) -> None:
        super().__init__(uri, database)
        self.owner = {
            "workspace": workspace_id,
            "folder": str(workspace.resolve()),
            "host": socket.gethostname(),
        }

    def holds(self, goal: Goal) -> bool:
        state = self.state()
        held = {"part": _seal(goal, state["contents"])} if goal.partial else {"contents": goal.contents}
        wanted = {"format": FORMAT, "totals": self.totals(), **held}
        return (self.owner | wanted).items() <= state.items()

    @contextmanager
    def writing(self, inventory: Path, goal: Goal) -> Iterator[Neo4jWriter]:
        yield (writer := self._writer(goal.partial))
        writer.finish(part=_seal(goal, writer.held) if goal.partial else None)

    def additions(self) -> list[str]:
        return self._writer().additions()

    def release(self, discard_additions: bool = False) -> None:
        self.record(dict.fromkeys(self.owner))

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
        host = urlsplit(self.uri).hostname or "localhost"
        options = {"connectURL": self.uri, "db": self.database}
        query = urlencode({name: value for name, value in options.items() if value}, safe=":/")
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/browser/?{query}"

    def state(self) -> dict[str, Any]:
        """The `Graphkit` node, provided that this workspace may use the database."""
        found = self.query(f"MATCH {STATE} RETURN properties(state) AS state")
        state = found[0]["state"] if found else {}
        check_format("graph", self.uri, state.get("format", FORMAT), FORMAT)
        if "workspace" in state and not self._may_succeed(state):
            raise self._taken(state)
        return state | {name: json.loads(state.get(name, "{}")) for name in AS_JSON}

    def record(self, fields: dict[str, Any], predecessor: str | None = None) -> None:
        def record(tx: neo4j.ManagedTransaction) -> None:
            self.locked_state(tx, predecessor)
            values = {name: json.dumps(value) if name in AS_JSON else value for name, value in fields.items()}
            tx.run(f"MATCH {STATE} SET state += $values", values=values).consume()

        self.transaction(record, write=True)

    def locked_state(self, tx: neo4j.ManagedTransaction, predecessor: str | None = None) -> dict[str, Any]:
        """Every write starts here, so none can land in a graph that another workspace has taken."""
        found = tx.run(f"MATCH {STATE} SET state.{OWN_ID} = 'state' RETURN properties(state)").value()
        if not found:
            raise StoreError(f"The database at {self.uri} was emptied. Run the command again.")
        if found[0].get("workspace", "") not in (self.owner["workspace"], predecessor):
            raise self._taken(found[0])
        return found[0]

    def _may_succeed(self, state: dict[str, Any]) -> bool:
        """Whether the owner is this workspace, or one that was moved or deleted. A copy is another one."""
        same_folder = state["folder"] == self.owner["folder"]
        if state["host"] != self.owner["host"]:
            return state["workspace"] == self.owner["workspace"]  # as from a new container
        return same_folder or not Path(state["folder"]).exists()

    def _taken(self, state: dict[str, Any]) -> StoreError:
        return StoreError(
            f"This database at {self.uri} holds the graph of another workspace, "
            f"{state.get('folder')} on {state.get('host')}. Use another server or --database, or free this one "
            "with `graphkit unload --all` in that workspace. If that workspace is gone, run "
            "`MATCH (g:Graphkit) REMOVE g.workspace` in Neo4j Browser."
        )

    def totals(self) -> dict[str, int]:
        """Rows of each label and type, whoever made them. Neo4j keeps these counts, so they cost nothing."""
        counts = [f"MATCH {any_row(t)} WITH count(x) AS rows RETURN '{t}' AS name, rows" for t in TABLES]
        return {row["name"]: row["rows"] for row in self.query(" UNION ALL ".join(counts))}

    def _writer(self, partial: bool = False) -> Neo4jWriter:
        from graphkit.graph.neo4j_part import PartWriter
        from graphkit.graph.neo4j_writer import Neo4jWriter

        return (PartWriter if partial else Neo4jWriter)(self)


def _seal(goal: Goal, held: Contents) -> str:
    """Says that `held` is the part which the goal needs. Working that out again would take reading the tables."""
    return digest(goal.contents, held)
