"""Whether the words of a multiword entry mean that entry, or only their parts: *dropped by* 3 percent.

A logistic regression on the entry and its neighbours decides. `scripts/fit_multiwords.py` fits the weights.
"""

from functools import cache

import polars as pl

from graphkit import models
from graphkit.corpus.capitals import cases
from graphkit.corpus.word_types import Index
from graphkit.inventory import Inventory
from graphkit.languages import profile

CONTENT = ["NOUN", "PROPN", "ADJ"]
# Each feature joins some of the columns that `describe` gives.
FEATURES = [
    ["kind"],
    ["entry"],
    *(["kind", name] for name in ("entry", "first", "last", "length", "senses", "tags", "object")),
    *(["kind", *pair] for pair in (("tags", "after"), ("last", "after"), ("last", "next"))),
    *([own, name] for own in ("kind", "entry") for name in ("before", "after", "previous", "next", "case")),
    ["entry", "opening"],
]


def describe(found: pl.DataFrame, tokens: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """What is known of each of `multiwords.candidates`: the entry, and the words and tags in and beside it."""
    tokens = tokens.select("sentence", "form", "folded", "upos")
    first, last = tokens[found["row"]], tokens[found["row"] + found["length"] - 1]
    inner = tokens[found["row"] + found["gap"]]

    def beside(rows: pl.Series, column: str) -> pl.Expr:
        near = tokens[rows.clip(0, tokens.height - 1)]
        inside = (near["sentence"] == first["sentence"]) & rows.is_between(0, tokens.height - 1)
        return pl.when(inside).then(near[column]).otherwise(pl.lit(""))

    before, after = found["row"] - 1, found["row"] + found["length"]
    word, pos, gap = pl.col("word"), pl.col("pos"), pl.col("gap")
    compound = (pos == "n") & first["upos"].is_in(CONTENT) & last["upos"].is_in(CONTENT)
    collocation = (pos == "v") & last["upos"].is_in(CONTENT)  # *make sense*
    capital = first["form"].str.contains(r"\p{Lu}") | last["form"].str.contains(r"\p{Lu}")
    named = ~pl.col("lower") & capital & last["upos"].is_in(CONTENT) & (first["upos"] != "DET")
    return (
        cases(inventory)
        .join(_entries(inventory).join(found))
        .select(
            kind=pl.when(gap > 0)
            .then(pl.lit("split"))
            .when(compound)
            .then(pl.lit("compound"))
            .when(collocation)
            .then(pl.lit("collocation"))
            .otherwise(pos),
            entry=pl.format("{}:{}", word, pos),
            first=word.str.extract(r"^(\S+)"),
            last=last["folded"],
            opening=first["folded"],
            length=pl.col("length") - gap,
            senses="senses",
            case=pl.format("{}{}", pl.col("lower").cast(pl.UInt8), pl.lit(capital).cast(pl.UInt8)),
            tags=pl.format("{} {}", first["upos"], last["upos"]),
            object=pl.when(gap > 0).then(pl.format("{} {}", gap, inner["upos"])),
            before=beside(before, "upos"),
            after=beside(after, "upos"),
            previous=beside(before, "folded"),
            next=beside(after, "folded"),
            # *South African* is the wordnet's if it has the wordnet's capitals, and so is *well - known*.
            certain=~word.str.contains(" ") | named,
            # *and circuit* is no *AND circuit*, nor *the hill* the one in Washington.
            miscased=~pl.col("lower") & ~capital & ~compound & (pos == "n"),
        )
    )


@cache
def _entries(inventory: Inventory) -> Index:
    senses = inventory.senses.filter(pl.col("lemma").str.contains("[ -]"))
    counted = senses.group_by(pl.col("lemma").alias("word"), "pos").agg(
        senses=pl.len().log(2).ceil().cast(pl.UInt8)
    )
    return Index(counted, "word", "pos")


def features(described: pl.DataFrame) -> pl.DataFrame:
    """A column for each of FEATURES, with values such as `entry after=drop by:v|NUM`."""
    return described.select(
        (f"{' '.join(names)}=" + pl.concat_str(names, separator="|")).alias(" ".join(names))
        for names in FEATURES
    )


def means_entry(found: pl.DataFrame, tokens: pl.DataFrame, inventory: Inventory) -> pl.Series:
    """For each of `multiwords.candidates`. In a language with no model, all do that end in a content word."""
    name = profile(inventory.lang).multiwords
    if not name or found.is_empty():
        return tokens["pos"].gather(found["row"] + found["length"] - 1).is_not_null()
    described, model = describe(found, tokens, inventory), _model(name)
    weights = (
        features(described)
        .with_row_index()
        .unpivot(index="index")
        .join(model, left_on="value", right_on="feature")
    )
    sums = weights.group_by("index").agg(pl.col("weight").cast(pl.Int32).sum())
    scores = pl.zeros(found.height, pl.Int32, eager=True).scatter(sums["index"], sums["weight"])
    return ((scores > 0) | described["certain"]) & ~described["miscased"]


@cache
def _model(name: str) -> pl.DataFrame:
    return pl.read_parquet(models.FOLDER / name, glob=False)
