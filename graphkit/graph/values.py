"""Nodes, edges and paths as plain dictionaries, alike from both stores."""

from collections.abc import Iterable, Mapping
from typing import Any

from graphkit.graph.schema import HIDDEN


def node(labels: Iterable[str], properties: Mapping[str, Any]) -> dict:
    return {"labels": sorted(labels), "properties": _shown(properties)}


def edge(kind: str, properties: Mapping[str, Any]) -> dict:
    return {"type": kind, "properties": _shown(properties)}


def path(nodes: list[dict], edges: list[dict], forward: list[bool]) -> dict:
    """An edge is `forward` where it points from the node before it to the node after it."""
    steps = [step | {"forward": onward} for step, onward in zip(edges, forward, strict=True)]
    return {"nodes": nodes, "edges": steps}


def _shown(properties: Mapping[str, Any]) -> dict:
    """Neo4j stores no nulls and keeps no order."""
    return {k: v for k, v in sorted(properties.items()) if v is not None and k not in HIDDEN}
