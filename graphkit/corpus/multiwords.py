"""Find WordNet's multiword entries (*primary election*, *took place*) among English tokens."""

from functools import cache

import polars as pl

from graphkit import models
from graphkit.corpus.morphy import entries
from graphkit.inventory import Inventory
from graphkit.languages import profile

LONGEST = 5


@cache
def _phrases(inventory: Inventory) -> pl.DataFrame:
    """Each entry as its tokens would be joined, without those that read literally far more often than not."""
    unattested = pl.col("count") == 0
    literal = pl.col("word").str.contains(profile(inventory.lang).literal_pattern)
    return (
        entries(inventory)
        .filter(pl.col("word").str.contains(" "), ~(unattested & literal))
        .with_columns(phrase=pl.col("word").str.replace_all("'s ", " 's "))
        .with_columns(opening=pl.col("phrase").str.extract(r"^(\S+)"))
    )


@cache
def _literal(lang: str) -> list[str]:
    name = profile(lang).literal_phrases
    return (models.FOLDER / name).read_text("utf-8").splitlines() if name else []


def find_multiwords(
    tokens: pl.DataFrame, inventory: Inventory, literal: list[str] | None = None
) -> pl.DataFrame:
    """row, length, word and pos of each entry, longest first and never overlapping."""
    phrases = _phrases(inventory)
    phrases = phrases.filter(~pl.col("word").is_in(_literal(inventory.lang) if literal is None else literal))
    verb = pl.col("upos") == "VERB"
    nominal = pl.col("upos").is_in(["NOUN", "PROPN"])
    openings = phrases["opening"].unique().implode()
    tokens = tokens.select("sentence", "folded", "word", verb=verb, nominal=nominal)
    rows = tokens.select(
        pl.arg_where(pl.col("folded").is_in(openings) | pl.col("word").is_in(openings))
    ).to_series()
    first = tokens[rows].with_columns(row=rows, middle=pl.lit(" "))
    guesses = []
    for length in range(2, LONGEST + 1):
        last = tokens[(first["row"] + length - 1).clip(0, tokens.height - 1)].select(
            pl.all().name.prefix("last_")
        )
        spans = first.hstack(last).filter(
            pl.col("sentence") == pl.col("last_sentence"), pl.col("row") + length <= tokens.height
        )
        either = pl.col("nominal") | pl.col("last_nominal")
        shapes = [  # a verb inflects its first word, a noun its last or its first (*points of view*)
            ("word", "last_folded", "v", pl.col("verb")),
            ("folded", "last_word", "n", pl.col("last_nominal")),
            ("folded", "last_folded", "n", either & ~pl.col("last_verb")),
            ("word", "last_folded", "n", pl.col("nominal") & (length > 2)),
            ("folded", "last_folded", "ar", ~pl.col("verb")),
        ]
        for head, tail, parts, fits in shapes:
            phrase = pl.concat_str(head, "middle", tail)
            guesses.append(
                spans.filter(fits).select("row", length=length, phrase=phrase, parts=pl.lit(parts))
            )
        first = spans.with_columns(middle=pl.concat_str("middle", "last_folded", pl.lit(" "))).select(
            first.columns
        )
        if length == 2:  # few pairs open a longer entry, which saves most of the work
            longer = phrases["phrase"].str.extract(r"^\S+( \S+ )").drop_nulls().unique()
            first = first.filter(pl.col("middle").is_in(longer.implode()))
    end = pl.col("row") + pl.col("length")
    return (
        pl.concat(guesses)
        .join(phrases, on="phrase")
        .filter(pl.col("parts").str.contains(pl.col("pos"), literal=True))
        .sort("row", -pl.col("length"), -pl.col("count"), "pos", "word")
        .unique("row", keep="first", maintain_order=True)
        .filter(pl.col("row") >= end.cum_max().shift(fill_value=0))
        .select("row", "length", "word", "pos")
    )
