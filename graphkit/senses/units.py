"""What every tagger reads of an English shard."""

import polars as pl

from graphkit.base.ids import word_ids
from graphkit.base.schemas import TOKEN, empty, flags, strings
from graphkit.base.shards import Shard
from graphkit.corpus.capitals import in_headline
from graphkit.lexicon.pairs import PAIRS


def read_units(shard: Shard) -> pl.DataFrame:
    """The content words: sentence, token, end, target, their `row` and `last` among the tokens, and their case."""
    tokens = shard.read(
        "tokens", [*TOKEN, "start", "end", "word", "pos", "form", "folded", "upos"]
    ).with_row_index("row")
    capital = pl.col("form").str.contains(r"^\p{Lu}")
    cased = 0 < tokens.select(capital.mean().fill_null(0)).item() < 0.7  # not all in one case
    tokens = tokens.with_columns(headline=in_headline(tokens, shard.side.lang))
    inner = (pl.col("token") > 0) & ~pl.col("headline")
    # At the start of a sentence or in a headline, *Turkey* is a name if it mostly has a capital elsewhere too.
    votes = tokens.filter(inner).group_by("folded").agg(capital.mean().alias("share"))
    usually = pl.col("folded").is_in(votes.filter(pl.col("share") > 0.5)["folded"].implode())
    return tokens.filter(pl.col("pos").is_not_null(), token=pl.col("start")).select(
        *TOKEN,
        "end",
        "row",
        last=pl.col("row") + pl.col("end") - pl.col("token"),
        target=word_ids(shard.side.lang, "word", "pos"),
        capital=cased & capital & (inner | usually | (pl.col("upos") == "PROPN")),
        lower=cased & ~capital,
    )


def read_pairs(shard: Shard) -> pl.DataFrame:
    """The standing PAIRS of all its translations, with their `side` and `lang`. Repeats are not `counted`."""
    pairs = (
        other.read("pairs")
        .filter("linked")
        .with_columns(side=pl.lit(other.side.key), lang=pl.lit(other.side.lang), counted=~is_aside(other))
        for other in shard.translations
    )
    return pl.concat([empty(PAIRS | strings("side", "lang") | flags("counted")), *pairs])


def is_counted(shard: Shard) -> pl.Expr:
    """Whether an English sentence is evidence, as it is unless every translation's pair is set aside."""
    return ~pl.all_horizontal(map(is_aside, shard.translations)) if shard.translations else pl.lit(True)


def is_aside(source: Shard) -> pl.Expr:
    return pl.col("sentence").is_in(source.read("aside", ["sentence"])["sentence"].implode())
