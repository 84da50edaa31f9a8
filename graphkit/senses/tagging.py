"""The `tags` stage: tag every shard by one method, project the tags, and count what crossed."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from graphkit import models
from graphkit.base.arrays import load_arrays
from graphkit.base.choices import Settings
from graphkit.base.counting import Reducer, tally
from graphkit.base.parallel import map_shards
from graphkit.base.schemas import LINK, TOKEN, Schema, counts, graph_schemas, numbers, strings
from graphkit.base.shards import Shard, Side
from graphkit.base.stages import CYPHER, Written, stage
from graphkit.base.storage import Tables
from graphkit.graph.store import Store
from graphkit.inventory import Inventory
from graphkit.senses import baselines, diab, examples, names, nearness
from graphkit.senses.projection import project
from graphkit.senses.units import read_units

# `tags-N`, for each side.
TAGS: Schema = {
    **numbers("sentence", "first", "last"),
    "word": pl.String,  # a word id
    "synset": pl.String,
    "confidence": pl.Float64,
    "others": pl.String,  # the rest of the tag set, with commas between
    "weights": pl.List(pl.Float32),  # of the whole tag set
    "subsumer": pl.String,
    "aligned": pl.UInt32,  # on a translation, the English token whose tag it shares
}
OTHERS = (
    pl.col("synset").slice(1).str.join(",").replace("", None).alias("others")
)  # of a group, its best first
EVIDENCE = "^sense: .*$"  # a column for what each kind of evidence gave, where a method reports that
SCHEMAS = {
    "tags": TAGS,
    "doubtful": TAGS,  # those that `--min-confidence` leaves out
    # For each pair of words and each sense. `mass` and the evidence are in thousandths.
    "counts": strings("source", "target", "corpus", "synset") | counts("count", "mass", EVIDENCE),
    "names": names.NAMES,
    "trust": {"lang": pl.String, "trust": pl.Float64},  # in the multilingual encoder, at `best` alone
    "nearness": nearness.NEARNESS,
    "subsumers": strings(*LINK, "subsumer") | counts("count"),
    "examples": {**strings(*LINK), "examples": pl.List(examples.EXAMPLE)},
    **graph_schemas("ALIGNED_TO"),
}
QUERIES = [CYPHER / f"{name}.cypher" for name in ("target_sets", "most_informative_subsumers")]

# A method gives the senses that it considers for a shard's tokens, each token's best first: sentence, token,
# target, synset, confidence, mass (a probability), kept (in the tag set), subsumer, and any EVIDENCE.
# One that reads the context also says how well each sense `suits` it.
type Method = Callable[[Shard], pl.DataFrame]


@stage("tags", SCHEMAS, [models.TAGGER, models.SEMCOR, models.SYNSETS, *models.ENCODERS, *QUERIES])
def tag_corpora(
    out: Tables,
    corpora: list[Side],
    lexicons: list[Tables],
    inventory: Inventory,
    settings: Settings,
    quality: str,
    verdicts: pl.DataFrame,
    graph: Callable[[], Store],
) -> Written:
    """`verdicts` says which links are `right`, or not, by a known wordnet and by review."""
    shards = [shard for corpus in corpora for shard in corpus.shards]
    method: Method
    if settings.method == "fused":
        from graphkit.senses import fused

        fused.survey(
            tagging := fused.Tagging(inventory, settings.semcor, quality, out.drafts), graph, shards, verdicts
        )
        method = partial(fused.choose, tagging)
        if quality == "best":
            trust = load_arrays(out.drafts.folder / "multilingual")
            out.write(
                "trust", pl.DataFrame({"lang": list(trust), "trust": map(np.ndarray.item, trust.values())})
            )
    elif settings.method in diab.RULES:
        out.drafts.write("tag_sets", diab.tag_sets(graph(), inventory, settings.method, settings.min_ic))
        method = partial(diab.choose, out.drafts, settings.vote)
    else:
        method = partial(baselines.choose, inventory, settings.method)

    senses, subsumers = tally("source", "target", "corpus", "synset"), tally(*LINK, "subsumer")
    named, near = tally(*names.KEYS), tally(*LINK)
    shown = Reducer[pl.DataFrame](lambda parts: examples.best(pl.concat(parts)))
    jobs = [(shard, method, inventory, settings.min_confidence, out) for shard in shards]
    for tables in map_shards(_tag_shard, jobs, "Tagging"):
        for total, table in zip((senses, subsumers, named, shown, near), tables, strict=True):
            total.add(table)
    counted = senses.total()
    return {
        "counts": counted,
        "names": named.total(),
        "nearness": near.total(),
        "subsumers": subsumers.total(),
        "examples": examples.fetch(shown.total(), corpora),
        "ALIGNED_TO": _with_senses(pl.concat(lexicon.read("ALIGNED_TO") for lexicon in lexicons), counted),
    }


def best_senses(shard: Shard, method: Method) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The senses that the method considers, marked if they are the `best`; and each token's best, with its tag set."""
    moved = (pl.col("sentence") != pl.col("sentence").shift()) | (pl.col("token") != pl.col("token").shift())
    senses = method(shard).with_columns(best=moved.fill_null(True))
    others = senses.filter(pl.col("kept") | pl.col("best")).group_by(TOKEN).agg(OTHERS, weights="mass")
    return senses, (
        senses.filter("best")
        .select(*TOKEN, "synset", "confidence", "subsumer", suits=pl.coalesce("^suits$", 0.0))
        .join(others, on=TOKEN, how="left")
        .join(read_units(shard).select(*TOKEN, "end", "target", "row", "capital"), on=TOKEN)
    )


def by_synset(tags: pl.DataFrame) -> pl.DataFrame:
    """A row for each synset of each tag set, with its one weight, and whether it is the `best`."""
    synsets = pl.concat_list("synset", pl.col("others").str.split(",").fill_null([]))
    rows = tags.with_columns(best="synset", synset=synsets).explode("synset", "weights")
    best = pl.col("synset") == pl.col("best")
    return rows.with_columns(best=best, subsumer=pl.when(best).then("subsumer"))


def as_english_tags(best: pl.DataFrame) -> pl.DataFrame:
    return best.with_columns(first="token", last="end", word="target", aligned=None)


def write_tags(out: Tables, shard: Shard, tags: pl.DataFrame, min_confidence: float) -> None:
    tags, sure = (
        tags.select(*TAGS).cast(TAGS).sort("sentence", "first"),
        pl.col("confidence") >= min_confidence,
    )
    shard.write(out, "tags", tags.filter(sure))
    shard.write(out, "doubtful", tags.filter(~sure))


def _tag_shard(
    shard: Shard, method: Method, inventory: Inventory, min_confidence: float, out: Tables
) -> tuple[pl.DataFrame, ...]:
    senses, tags = best_senses(shard, method)
    crossed = project(tags, shard, inventory)
    write_tags(out, shard, as_english_tags(tags), min_confidence)
    projected = crossed.with_columns(
        word="source", aligned="token", confidence=pl.col("confidence") * pl.col("probability")
    )
    for translation in shard.translations:
        write_tags(out, translation, projected.filter(side=translation.side.key), min_confidence)

    crossed = crossed.filter("counted")
    # Evidence is summed over the tokens that a sense won.
    sums = [
        (value * 1000).round().cast(pl.Int64) for value in (pl.col("mass"), pl.col(EVIDENCE) * pl.col("best"))
    ]
    counted = (
        crossed.select(*TOKEN, "source")
        .join(senses, on=TOKEN)
        .select("source", "target", "synset", *sums, count=pl.col("best").cast(pl.Int64))
        .group_by("source", "target", "synset")
        .sum()
        .with_columns(corpus=pl.lit(shard.side.corpus))
    )
    subsumers = crossed.drop_nulls("subsumer").group_by(*LINK, "subsumer").agg(count=pl.len().cast(pl.Int64))
    named, near = (
        names.count_names(crossed, shard, inventory),
        nearness.sum_cosines(crossed, shard, inventory),
    )
    return counted, subsumers, named, examples.places(crossed, shard), near


def _with_senses(edges: pl.DataFrame, counted: pl.DataFrame) -> pl.DataFrame:
    """The ALIGNED_TO edges, with the senses that their tokens were tagged with."""
    senses = (
        counted.filter(pl.col("count") > 0)
        .sort("count", "synset", descending=[True, False])
        .group_by(pl.col("source").alias("from"), pl.col("target").alias("to"), "corpus")
        .agg(senses="synset", sense_counts="count")
    )
    edges = edges.drop("senses", "sense_counts").join(
        senses, on=["from", "to", "corpus"], how="left", maintain_order="left"
    )
    return edges.with_columns(pl.col("senses", "sense_counts").fill_null([]))
