"""Find the words of a shard that is not in the inventory's language: those that are aligned, and all the rest."""

import polars as pl

from graphkit.base.schemas import TOKEN, gap_after
from graphkit.base.shards import Shard
from graphkit.corpus.capitals import in_headline
from graphkit.lexicon.function_words import mark_content
from graphkit.lexicon.spans import LONGEST

PLACE = ["sentence", "first"]


def find_words(
    shard: Shard, pairs: pl.DataFrame, readings: pl.DataFrame, function_words: pl.DataFrame
) -> pl.DataFrame:
    """In order: unit, sentence, first, last, folded, word, pos and case; and its pair's `source`, if any.

    An aligned word keeps the tokens of its pair. Elsewhere phrases come first, and then each content word.
    """
    tokens = shard.read("tokens", [*TOKEN, "form", "folded", "word", "pos", "upos", "misc"])
    capital = pl.col("form").str.contains(r"^\p{Lu}")
    tokens = mark_content(tokens, function_words).with_columns(
        first="token",
        capital=capital & (pl.col("token") > 0) & ~in_headline(tokens, shard.side.lang),
        lower=pl.col("form").str.contains(r"^\p{Ll}"),
    )
    paired = pairs.select(*PLACE, "last", "source").unique(PLACE, keep="first", maintain_order=True)
    free = tokens.join(_covered(paired), on=TOKEN, how="anti", maintain_order="left")
    phrases = _phrases(free, readings.filter("phrase")["form"])
    single = free.filter("content").join(_covered(phrases), on=TOKEN, how="anti").select(*PLACE, last="token")
    spans = pl.concat([paired, phrases, single], how="diagonal").join(tokens, on=PLACE, suffix="_own")
    alone = pl.col("first") == pl.col("last")
    return (
        spans.select(
            *(*PLACE, "last", "source", "capital", "lower"),
            *(pl.when(alone).then(f"{name}_own").otherwise(name).alias(name) for name in ("folded", "word")),
            pos=pl.when(alone).then("pos"),
        )
        .sort(PLACE)
        .with_row_index("unit")
    )


def _covered(spans: pl.DataFrame) -> pl.DataFrame:
    return spans.select(
        "sentence", token=pl.int_ranges("first", pl.col("last") + 1, dtype=pl.UInt32)
    ).explode("token")


def _phrases(tokens: pl.DataFrame, forms: pl.Series) -> pl.DataFrame:
    """Runs of these tokens whose forms or lemmas are among `forms`. None overlaps another."""
    runs = tokens.select(*PLACE, "folded", "word", last="token")
    nexts = tokens.select("sentence", "folded", "word", "token", gap=gap_after().shift().fill_null(""))
    found, known = [], forms.implode()
    for step in range(1, LONGEST):
        after = nexts.shift(-step)
        follows = (pl.col("sentence") == after["sentence"]) & (pl.col("first") + step == after["token"])
        runs = runs.with_columns(
            *(
                pl.when(follows).then(pl.col(name) + after["gap"] + after[name]).alias(name)
                for name in ("folded", "word")
            ),
            last=after["token"],
        )
        found.append(runs.filter(pl.col("folded").is_in(known) | pl.col("word").is_in(known)))
    return (
        pl.concat(found)
        .sort(*PLACE, "last")
        .unique(PLACE, keep="last", maintain_order=True)
        .filter((pl.col("first") > pl.col("last").cum_max().shift().over("sentence")).fill_null(True))
    )
