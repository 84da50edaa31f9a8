"""Tag every shard with one method, project the tags onto the translations, and count what crossed."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from graphkit.counting import Reducer, Tally
from graphkit.inventory import Inventory
from graphkit.parallel import map_shards
from graphkit.senses import examples
from graphkit.senses.shards import TOKEN, Shard
from graphkit.storage import shard_path, write_table
from graphkit.tables import schema

# `tags-N`, for each side.
TAGS = schema(
    {
        "sentence": pl.UInt32,
        "first": pl.UInt32,
        "last": pl.UInt32,
        "word": pl.String,  # a word id
        "synset": pl.String,
        "confidence": pl.Float64,
        "others": pl.String,  # the rest of the tag set, with commas between
        "weights": pl.List(pl.Float32),  # of the whole tag set
        "subsumer": pl.String,
        "aligned": pl.UInt32,  # on a translation, the English token that the tag came from
    }
)
KINDS = ["prior", "translations", "context", "pooled", "known"]  # of evidence, where a method reports them
TRUSTED = 0.5  # the alignment probability that a tag needs to cross

# A method gives the senses that it considers for a shard's tokens, each token's best first: sentence, token,
# target, synset, confidence, mass (a probability), kept (in the tag set), subsumer, and any of KINDS.
type Method = Callable[[Shard, Path], pl.DataFrame]


def tag_shards(shards: list[Shard], method: Method, min_confidence: float, folder: Path) -> None:
    """Write each side's TAGS, the `examples` of each link, and `counts` for each pair of words and sense."""
    counts = Tally("source", "target", "corpus", "synset")
    subsumers = Tally("source", "synset", "subsumer")
    shown = Reducer(examples.best)
    jobs = [(shard, method, min_confidence, folder) for shard in shards]
    for counted, subsumed, places in map_shards(_tag_shard, jobs, "Tagging"):
        counts.add(counted)
        subsumers.add(subsumed)
        shown.add(places)
    write_table(counts.total(), folder / "counts.parquet")
    write_table(subsumers.total(), folder / "subsumers.parquet")
    write_table(examples.fetch(shown.total(), shards), folder / "examples.parquet")


def _tag_shard(
    shard: Shard, method: Method, min_confidence: float, folder: Path
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    senses = method(shard, folder)
    senses = senses.with_columns(
        *(pl.lit(0.0).alias(kind) for kind in KINDS if kind not in senses.columns),
        best=(
            (pl.col("sentence") != pl.col("sentence").shift()) | (pl.col("token") != pl.col("token").shift())
        ).fill_null(True),
    )
    others = (
        senses.filter(pl.col("kept") | pl.col("best"))
        .group_by(TOKEN)
        .agg(others=pl.col("synset").slice(1), weights="mass")
        .with_columns(pl.col("others").list.join(",").replace("", None))
    )
    tags = (
        senses.filter("best")
        .select(*TOKEN, "synset", "confidence", "subsumer")
        .join(others, on=TOKEN, how="left")
        .join(shard.units().select(*TOKEN, "end", "target"), on=TOKEN)
    )
    pairs = shard.pairs().filter(pl.col("probability") >= TRUSTED, "whole")
    crossed = without_stray_names(pairs.join(tags, on=[*TOKEN, "target"]), shard.wordnet)

    def write(table: pl.DataFrame, key: str) -> None:
        table = table.filter(pl.col("confidence") >= min_confidence).select(TAGS.names()).cast(TAGS)
        write_table(table.sort("sentence", "first"), shard_path(folder / key, "tags", shard.number))

    write(tags.with_columns(first="token", last="end", word="target", aligned=None), shard.key)
    projected = crossed.with_columns(
        word="source", aligned="token", confidence=pl.col("confidence") * pl.col("probability")
    )
    for side in shard.translations:
        write(projected.filter(side=side.key), side.key)

    # Sums are kept in thousandths. Evidence is summed over the tokens that a sense won.
    sums = {"mass": pl.col("mass"), **{kind: pl.col(kind) * pl.col("best") for kind in KINDS}}
    counts = (
        crossed.select(*TOKEN, "source")
        .join(senses, on=TOKEN)
        .select(
            "source",
            "target",
            "synset",
            count="best",
            **{name: (1000 * value).round() for name, value in sums.items()},
        )
        .cast(dict.fromkeys(["count", *sums], pl.Int64))
        .group_by("source", "target", "synset")
        .sum()
    )
    subsumers = (
        crossed.drop_nulls("subsumer")
        .group_by("source", "synset", "subsumer")
        .agg(count=pl.len().cast(pl.Int64))
    )
    return counts.with_columns(corpus=pl.lit(shard.corpus)), subsumers, examples.places(crossed, shard)


def without_stray_names(tagged: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """Drop names whose sense is a coincidence: *Bush* is no shrub, *Mike* no microphone, *George* not any one king.

    Places stay, and so do common nouns that only have a capital: *Committee*, *Comité*.
    """
    names = tagged.filter("name").select("synset", word="target").unique()
    people = inventory.relations.filter(type="instance_hypernym").join(
        names, left_on="from", right_on="synset", how="semi"
    )
    senses = (
        inventory.senses.join(names, on=["word", "synset"], how="semi")
        .join(inventory.synsets.select("lexname", synset="id"), on="synset")
        .select(
            "synset",
            target="word",
            single=~pl.col("lemma").str.contains(" "),
            proper=pl.col("written") != pl.col("lemma"),
            someone=(pl.col("lexname") == "noun.person") & pl.col("synset").is_in(people["from"].implode()),
            rare=pl.col("count") < 2,
        )
    )
    single, copy = pl.col("single"), pl.col("copy")
    stray = pl.when("proper").then(pl.col("someone") & single).otherwise(copy | pl.col("rare") & single)
    joined = tagged.join(senses, on=["target", "synset"], how="left")
    return joined.filter(~(pl.col("name") & stray)).select(tagged.columns)
