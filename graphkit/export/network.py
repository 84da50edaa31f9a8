"""The linked part of the graph, for networkx and as GraphML."""

from pathlib import Path

import networkx as nx
import polars as pl

from graphkit.export.escaping import joined, xml_text
from graphkit.export.results import target_sets, with_added
from graphkit.tables import word_nodes
from graphkit.workspace.state import State

LINKED_TO = ["confidence", "count", "method", "known", "review", "publish", "via", "subsumer"]
HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
TYPES: dict[type, str] = {str: "string", int: "long", float: "double", bool: "boolean"}


def to_networkx(state: State, links: pl.DataFrame) -> nx.MultiDiGraph:
    """The words of `links`, their target sets, senses and subsumers. Each node and edge has its `type`."""
    return _graph(_tables(state, links))


def write_graphml(state: State, links: pl.DataFrame, path: Path) -> None:
    """As text, since networkx would hold the whole document as objects and take ten times as long."""
    keys, elements = {}, []
    for kind, table in _tables(state, links).items():
        element, ends = ("edge", ["source", "target"]) if kind.isupper() else ("node", ["id"])
        table = table.with_columns(
            pl.col(pl.List(pl.String)).list.join(", "), type=pl.lit(kind)
        )  # it has no lists
        cells = [xml_text(pl.col(name).cast(pl.String)) for name in table.columns]
        parts = [pl.format(f' {end}="{{}}"', cell) for end, cell in zip(ends, cells, strict=False)] + [
            pl.lit(">")
        ]
        for (name, dtype), cell in list(zip(table.schema.items(), cells, strict=True))[len(ends) :]:
            keys[f"{element}-{name}"] = (
                f'for="{element}" attr.name="{name}" attr.type="{TYPES[dtype.to_python()]}"'
            )
            parts.append(pl.format(f'<data key="{element}-{name}">{{}}</data>', cell))
        line = pl.concat_str(pl.lit(f"<{element}"), *parts, pl.lit(f"</{element}>"), ignore_nulls=True)
        elements.append(table.select(line).to_series())
    declared = "".join(f'<key id="{name}" {attributes}/>\n' for name, attributes in keys.items())
    with path.open("wb") as file:
        file.write(f'{HEAD}{declared}<graph edgedefault="directed">\n'.encode())
        file.writelines(map(joined, elements))
        file.write(b"</graph>\n</graphml>\n")


def _tables(state: State, links: pl.DataFrame) -> dict[str, pl.DataFrame]:
    aligned = target_sets(state, links)
    ids = pl.concat([links["synset"], links["subsumer"]]).implode()
    senses = state.inventory.senses.join(aligned, left_on="word", right_on="target", how="semi")
    written = links.select(id="source", written="lemma").unique("id", keep="first")
    tables = {
        "SourceWord": word_nodes(links["source"]).join(written, on="id").with_columns(label="written"),
        "TargetWord": word_nodes(aligned["target"]).with_columns(label="lemma"),
        "Synset": with_added(state, "Synset").filter(pl.col("id").is_in(ids)).with_columns(label="name"),
        "ALIGNED_TO": aligned,
        "LINKED_TO": links.select("source", "synset", *LINKED_TO),
        "HAS_SENSE": senses.filter(pl.col("synset").is_in(ids)).select("word", "synset", "rank"),
        "IS_A": with_added(state, "IS_A").filter(pl.col("from").is_in(ids), pl.col("to").is_in(ids)),
    }
    return {kind: table.sort(table.columns[:2]) for kind, table in tables.items()}


def _graph(tables: dict[str, pl.DataFrame]) -> nx.MultiDiGraph:
    """A node's table starts with its id, and an edge's with its two ends."""
    graph = nx.MultiDiGraph()
    for kind, table in tables.items():
        keys = table.columns[: 2 if kind.isupper() else 1]
        properties = table.with_columns(type=pl.lit(kind)).drop(keys).iter_rows(named=True)
        rows = zip(*table.select(keys), properties, strict=True)
        (graph.add_edges_from if kind.isupper() else graph.add_nodes_from)(rows)
    return graph
