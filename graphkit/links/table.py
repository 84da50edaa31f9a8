"""The table of links, and what the graph holds of it."""

import polars as pl

from graphkit.base.ids import word_nodes
from graphkit.base.schemas import EDGE, GRAPH, LINK, Schema, strings
from graphkit.senses.examples import EXAMPLE, spelled_out

LONG_SHOT = 0.15  # a link less confident than this is seldom right

# Sorted by language, then the most confident first. `source` is a word id, and `lemma` is as it is written: *Haus*.
LINKS: Schema = {
    **strings("lang", "source", "lemma", "pos", "synset", "ili", "gloss"),
    **{name: kind for name, kind in GRAPH["LINKED_TO"].items() if name not in EDGE},
    "examples": pl.List(EXAMPLE),
    "lexname": pl.String,  # the synset's lexicographer file, such as noun.object; or ""
}


def in_order(links: pl.DataFrame) -> pl.DataFrame:
    return links.select(*LINKS).cast(LINKS).sort("lang", -pl.col("confidence"), -pl.col("count"), *LINK)


def as_shown(links: pl.DataFrame, target: str) -> pl.DataFrame:
    """For users, whose examples have `english` only if that is the wordnet's language."""
    if target == "en":
        return links
    renamed = pl.element().name.map_fields(lambda name: name.replace("english", "target"))
    return links.with_columns(pl.col("examples").list.eval(renamed))


def graph_tables(links: pl.DataFrame) -> dict[str, pl.DataFrame]:
    pair = spelled_out(pl.element(), " ||| ")
    written = links.select(id="source", written="lemma").unique("id", keep="first")
    return {
        "LINKED_TO": links.rename({"source": "from", "synset": "to"}).with_columns(
            pl.col("examples").list.eval(pair)
        ),
        "SourceWord": word_nodes(links["source"]).join(written, on="id", maintain_order="left"),
    }
