"""Change graphkit's rows on Neo4j, in bounded batches. Only labels and property names are spliced in."""

import uuid
from functools import partial

import neo4j
import polars as pl

from graphkit.base.progress import track
from graphkit.errors import StoreError
from graphkit.graph import difference, rows
from graphkit.graph.neo4j_store import FORMAT, STATE, Neo4jStore
from graphkit.graph.schema import CAPTION, HIDDEN, NODES, OWN_ID, TABLES, Part

BATCH = 2_500  # rows to a transaction; larger ones keep the garbage collector of a 512 MB heap busy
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
LINKS = TABLES["LINKED_TO"]
# Browser's style can neither round nor choose a word, and Browser cuts a caption to the length of its edge.
CAPTION_OF = (
    "toString(round({confidence}, 2)) + ' ' + "
    "CASE WHEN {review} <> '' THEN {review} WHEN {publish} THEN 'published' ELSE 'unpublished' END"
)
SET_CAPTION = f" SET x.{CAPTION} = " + CAPTION_OF.format(
    confidence="x.confidence", review="x.review", publish="x.publish"
)


class Neo4jWriter(difference.Writer):
    handle = "elementId(x)"
    edge_type = "type"

    def __init__(self, store: Neo4jStore) -> None:
        self.store, self.frame, self.state, totals = store, store.frame, store.state(), store.totals()
        self.changing: set[str] = set()
        # What is recorded, less the tables that have lost rows since.
        self.held = {
            table: digests
            for table, digests in self.state["contents"].items()
            if totals[table] == self.state["totals"].get(table)
            or self.own_count(table) == self.state["counts"].get(table)
        }

    def begin(self, tables: set[str]) -> None:
        """Become the owner, unless another workspace has just done so."""
        self._define("CONSTRAINT", CONSTRAINTS)
        self._run(f"MERGE {STATE}")
        self.changing, settled = (
            tables,
            {table: held for table, held in self.held.items() if table not in tables},
        )
        self.store.record(
            self.store.owner | {"format": self.state.get("format", FORMAT), "contents": settled},
            self.state.get("workspace", ""),
        )
        if self.state.get("format", FORMAT) < FORMAT:
            self._add_captions()

    def after_nodes(self) -> None:
        """Neo4j fills an index from stored nodes faster than it keeps one up, and does so while edges arrive."""
        self._define("INDEX", INDEXES)

    def finish(self, part: str | None) -> None:
        for row in self.store.query("SHOW INDEXES YIELD name, state WHERE state <> 'ONLINE' RETURN name"):
            if row["name"] in INDEXES:
                self.store.query("CALL db.awaitIndex($name, 600)", row)
        own = self.state["counts"] | {table: self.own_count(table) for table in self.changing}
        self.store.record({"contents": self.held, "part": part, "counts": own, "totals": self.store.totals()})

    def insert(self, part: Part, new: pl.DataFrame) -> None:
        cell = _cells(new)
        fields = [f"`{name}`: {cell[name]}" for name in rows.properties(part.table)]
        if part == LINKS:  # quicker than a SET afterwards
            fields.append(f"{CAPTION}: {CAPTION_OF.format(**cell)}")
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
        statement = f"{_found(part, cell['handle'])} SET x += {{{fields}}}" + SET_CAPTION * (part == LINKS)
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
            {"own": [*rows.properties(part.table), *HIDDEN]},
        )

    def _add_captions(self) -> None:
        """The new format is recorded last, so the next command finishes an interrupted upgrade."""
        links = self.frame(f"MATCH {LINKS.pattern} WHERE x.graphkit > 0 RETURN {self.handle}")
        self._in_batches(_found(LINKS, "row[0]") + SET_CAPTION, links, "Giving links captions in Neo4j")
        self.store.record({"format": FORMAT})

    def _define(self, kind: str, rules: dict[str, str]) -> None:
        """Create the constraints or indexes that are missing."""
        for name in sorted(
            rules.keys() - {row["name"] for row in self.store.query(f"SHOW {kind} YIELD name")}
        ):
            self._run(f"CREATE {kind} {name} IF NOT EXISTS FOR {rules[name]}")

    def _run(self, cypher: str) -> None:
        self.store.transaction(lambda tx: tx.run(cypher).consume(), write=True)

    def _in_batches(self, statement: str, frame: pl.DataFrame, description: str) -> None:
        def write(batch: pl.DataFrame, token: str, tx: neo4j.ManagedTransaction) -> None:
            # The driver also retries a batch that was committed, if the server's answer was lost.
            if self.store.locked_state(tx).get("batch") == token:
                return
            tx.run(f"MATCH {STATE} SET state.batch = $token", token=token).consume()
            [done] = tx.run(f"UNWIND $rows AS row {statement} RETURN count(*)", rows=batch.rows()).value()
            if done != batch.height:  # MATCH passes over what is missing
                raise StoreError(
                    f"{description} failed: {batch.height - done:,} rows refer to nodes or edges that are "
                    "not there. If something else was changing the graph, run the command again."
                )

        batches = list(frame.iter_slices(BATCH))
        for batch in track(batches, description if len(batches) > 4 else "", len(batches)):
            self.store.transaction(partial(write, batch, uuid.uuid4().hex), write=True)


def _cells(frame: pl.DataFrame) -> dict[str, str]:
    """Rows travel as lists, which are half the size of maps."""
    return {name: f"row[{place}]" for place, name in enumerate(frame.columns)}


def _found(part: Part, handle: str) -> str:
    pattern = f"()-[x:{part.table}]->()" if part.is_edge else part.pattern
    return f"MATCH {pattern} WHERE elementId(x) = {handle} AND x.graphkit IS NOT NULL"
