"""Where each table of `tables.GRAPH` lies in the graph, and how graphkit knows its own rows.

Every node and edge that graphkit makes has the integer property `graphkit`, its *stamp*:

    below 0   a row of the inventory; the number stands for the inventory
    above 0   a row of the workspace; the number is a hash of the row
    0         a *retired* row, kept only because a user has added something to it

So `x.graphkit <> 0` in Cypher picks the current rows, and passes over retired ones and users' own.
"""

from typing import NamedTuple

FORMAT = 1
STAMP = "graphkit"
OWN_ID = "graphkit_id"  # on Neo4j, a copy of `id` that is unique; a user's node may repeat `id` itself
CAPTION = "graphkit_caption"  # on Neo4j, a link's confidence and status, short enough for Browser to draw
HIDDEN = (STAMP, OWN_ID, CAPTION)  # results leave these out


class Part(NamedTuple):
    """The nodes of one label, or the edges of one type between two labels."""

    table: str
    start: str = ""
    end: str = ""
    qualifier: str = ""  # the property that tells parallel edges apart

    @property
    def is_edge(self) -> bool:
        return bool(self.start)

    @property
    def pattern(self) -> str:
        """Cypher that binds a row to `x`."""
        return f"(a:{self.start})-[x:{self.table}]->(b:{self.end})" if self.is_edge else f"(x:{self.table})"

    @property
    def key(self) -> dict[str, str]:
        """The columns that identify a row, and their expressions under `pattern`."""
        key = {"from": "a.id", "to": "b.id"} if self.is_edge else {"id": "x.id"}
        return key | {self.qualifier: f"x.{self.qualifier}"} if self.qualifier else key

    @property
    def returned_key(self) -> str:
        return ", ".join(f"{expression} AS `{column}`" for column, expression in self.key.items())


NODES = [Part("Synset"), Part("TargetWord"), Part("SourceWord"), Part("Cluster")]
EDGES = [
    Part("IS_A", "Synset", "Synset"),
    Part("RELATED", "Synset", "Synset", "type"),
    Part("HAS_SENSE", "TargetWord", "Synset"),
    Part("ALIGNED_TO", "SourceWord", "TargetWord", "corpus"),
    Part("LINKED_TO", "SourceWord", "Synset"),
    Part("HAS_CLUSTER", "SourceWord", "Cluster"),
    Part("HAS_CLUSTER", "TargetWord", "Cluster"),
    Part("CONTAINS", "Cluster", "SourceWord"),
    Part("CONTAINS", "Cluster", "TargetWord"),
    Part("MATCHES", "Cluster", "Synset"),
]
PARTS = NODES + EDGES
TABLES = {part.table: part for part in PARTS}
INVENTORY_TABLES = ("Synset", "TargetWord", "IS_A", "RELATED", "HAS_SENSE")


def any_row(table: str) -> str:
    """Cypher that binds a row of the table to `x`, whatever its ends."""
    return f"()-[x:`{table}`]->()" if TABLES[table].is_edge else f"(x:`{table}`)"
