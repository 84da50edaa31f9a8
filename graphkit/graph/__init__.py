"""The graph: one model and one set of Cypher queries, on an embedded store or on Neo4j."""

from pathlib import Path

from graphkit.errors import InputError
from graphkit.graph.queries import browser_hint, cypher, run_saved, saved_queries
from graphkit.graph.store import Store

__all__ = ["Store", "browser_hint", "cypher", "open_store", "run_saved", "saved_queries"]


def open_store(
    workspace: Path, workspace_id: str, neo4j: str | None = None, database: str | None = None
) -> Store:
    """The workspace's graph: in its folder, or on the Neo4j server at the URI `neo4j`."""
    if neo4j:
        from graphkit.graph.neo4j_store import Neo4jStore

        return Neo4jStore(neo4j, database, workspace, workspace_id)
    if database:
        raise InputError("--database names a database on a Neo4j server. Give --neo4j URI too.")
    from graphkit.graph.embedded import EmbeddedStore

    return EmbeddedStore(workspace / "graph")
