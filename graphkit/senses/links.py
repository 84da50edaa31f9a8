"""Links from source words into the inventory, each with its confidence and its evidence."""

from pathlib import Path

import polars as pl

from graphkit.counting import commonest
from graphkit.inventory import Inventory
from graphkit.senses import link_model
from graphkit.senses.examples import EXAMPLE, LINK, PER_LINK
from graphkit.senses.tagging import KINDS
from graphkit.storage import read_table, write_table
from graphkit.tables import GRAPH, lemma_of, schema, word_nodes

LONG_SHOT = 0.15  # a link less confident than this keeps one example

# Sorted by language, then the most confident first.
LINKS = schema(
    {
        "lang": pl.String,
        "source": pl.String,  # a word id
        "lemma": pl.String,  # as it is written: *Haus*
        "pos": pl.String,
        "synset": pl.String,
        "ili": pl.String,
        "gloss": pl.String,
        **{name: kind for name, kind in GRAPH["LINKED_TO"].items() if name not in ("from", "to")},
        "examples": pl.List(EXAMPLE),
    }
)


def find_links(
    tags: Path, lexicons: list[Path], known: pl.DataFrame, inventory: Inventory, method: str
) -> pl.DataFrame:
    """LINKS for each source word and each sense that one of its tokens was tagged with."""
    counts = read_table(tags / "counts.parquet")
    aligned = pl.concat(read_table(folder / "aligned.parquet") for folder in lexicons)
    words = pl.concat(read_table(folder / "SourceWord.parquet") for folder in lexicons)
    won = counts.filter(pl.col("count") > 0)
    via = (
        won.group_by(*LINK, "target")
        .agg(pl.col("count", *KINDS).sum())
        .sort("count", "target", descending=[True, False])
        .group_by(LINK)
        .agg(pl.col(KINDS).sum() / pl.col("count").sum() / 1000, via=lemma_of("target"))
    )
    scored = link_model.score(link_model.features(counts, aligned, inventory), known)
    gave = [(f"sense: {kind}", kind) for kind in KINDS] + [
        (f"link: {kind}", f"link_{kind}") for kind in link_model.KINDS
    ]
    return in_order(
        scored.join(via, on=LINK)
        .join(words.select("lang", "pos", source="id", lemma="written"), on="source")
        .join(inventory.synsets.select("ili", "gloss", synset="id"), on="synset")
        .join(commonest(read_table(tags / "subsumers.parquet"), LINK, "subsumer"), on=LINK, how="left")
        .join(read_table(tags / "examples.parquet"), on=LINK)
        .with_columns(
            pl.col("subsumer").fill_null(""),
            # Most links are long shots, and their examples would be half of the graph.
            examples=pl.col("examples").list.head(
                pl.when(pl.col("confidence") < LONG_SHOT).then(1).otherwise(PER_LINK)
            ),
            method=pl.lit(method),
            review=pl.lit(""),
            evidence=pl.concat_list(_signed(label, column) for label, column in gave).list.drop_nulls(),
        )
    )


def _signed(label: str, column: str) -> pl.Expr:
    value = pl.col(column).cast(pl.Float64).round(1)
    sign = pl.when(value > 0).then(pl.lit(f"{label} +")).when(value < 0).then(pl.lit(f"{label} "))
    return sign + value.cast(pl.String)


def in_order(links: pl.DataFrame) -> pl.DataFrame:
    return (
        links.select(LINKS.names()).cast(LINKS).sort("lang", -pl.col("confidence"), -pl.col("count"), *LINK)
    )


def write_links(links: pl.DataFrame, folder: Path) -> None:
    """The LINKS table, and the graph's tables for it."""
    pair = pl.format("{} ||| {}", pl.element().struct["english"], pl.element().struct["translation"])
    edges = links.rename({"source": "from", "synset": "to"}).with_columns(pl.col("examples").list.eval(pair))
    written = links.select(id="source", written="lemma").unique("id", keep="first")
    write_table(links, folder / "links.parquet")
    write_table(edges.select(GRAPH["LINKED_TO"].names()), folder / "LINKED_TO.parquet")
    write_table(
        word_nodes(links["source"]).join(written, on="id", maintain_order="left"),
        folder / "SourceWord.parquet",
    )


def tagged_alignments(tags: Path, lexicons: list[Path]) -> pl.DataFrame:
    """The ALIGNED_TO edges, with the senses that their tokens were tagged with."""
    senses = (
        read_table(tags / "counts.parquet")
        .filter(pl.col("count") > 0)
        .sort("count", "synset", descending=[True, False])
        .group_by(pl.col("source").alias("from"), pl.col("target").alias("to"), "corpus")
        .agg(senses="synset", sense_counts="count")
    )
    edges = pl.concat(read_table(folder / "ALIGNED_TO.parquet") for folder in lexicons)
    edges = edges.drop("senses", "sense_counts").join(
        senses, on=["from", "to", "corpus"], how="left", maintain_order="left"
    )
    return edges.with_columns(pl.col("senses", "sense_counts").fill_null([]))
