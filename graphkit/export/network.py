"""The linked part of the graph, for networkx and as GraphML."""

from pathlib import Path
from typing import Any

import polars as pl

from graphkit.base.escaping import joined, xml_text
from graphkit.base.ids import word_nodes
from graphkit.base.schemas import TEXTS
from graphkit.review.results import Results

LINKED_TO = ["confidence", "count", "method", "known", "review", "publish", "via", "subsumer"]
HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
TYPES: dict[type, str] = {str: "string", int: "long", float: "double", bool: "boolean"}


def to_networkx(results: Results, links: pl.DataFrame) -> Any:
    """The words of `links`, their target sets, senses and subsumers. Each node and edge has its `type`."""
    import networkx as nx

    graph = nx.MultiDiGraph()
    for kind, table in _tables(results, links).items():
        keys = table.columns[: 2 if kind.isupper() else 1]
        properties = table.with_columns(type=pl.lit(kind)).drop(keys).iter_rows(named=True)
        (graph.add_edges_from if kind.isupper() else graph.add_nodes_from)(
            zip(*table.select(keys), properties, strict=True)
        )
    return graph


def write_graphml(results: Results, links: pl.DataFrame, path: Path) -> None:
    """As text, since networkx would hold the whole document as objects and take ten times as long."""
    keys, elements = {}, []
    for kind, table in _tables(results, links).items():
        element, ends = ("edge", ["source", "target"]) if kind.isupper() else ("node", ["id"])
        table = table.with_columns(pl.col(TEXTS).list.join(", "), type=pl.lit(kind))  # it has no lists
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


def _tables(results: Results, links: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """A node's table starts with its id, and an edge's with its two ends."""
    aligned = results.target_sets(links)
    ids = pl.concat([links["synset"], links["subsumer"]]).implode()
    senses = results.inventory.senses.join(aligned, left_on="word", right_on="target", how="semi")
    written = links.select(id="source", written="lemma").unique("id", keep="first")
    tables = {
        "SourceWord": word_nodes(links["source"]).join(written, on="id").with_columns(label="written"),
        "TargetWord": word_nodes(aligned["target"]).with_columns(label="lemma"),
        "Synset": results.with_added("Synset").filter(pl.col("id").is_in(ids)).with_columns(label="name"),
        "ALIGNED_TO": aligned,
        "LINKED_TO": links.select("source", "synset", *LINKED_TO),
        "HAS_SENSE": senses.filter(pl.col("synset").is_in(ids)).select("word", "synset", "rank"),
        "IS_A": results.with_added("IS_A").filter(pl.col("from").is_in(ids), pl.col("to").is_in(ids)),
    }
    return {kind: table.sort(table.columns[:2]) for kind, table in tables.items()}
