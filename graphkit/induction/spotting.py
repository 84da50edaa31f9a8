"""Find the lexicon's words in new text."""

import polars as pl

from graphkit.base.ids import lemma_of, pos_of
from graphkit.induction.senses import Senses

KEYS = ["folded", "lemmas", "word"]


def spell(tokens: pl.DataFrame, spans: pl.DataFrame, **columns: str) -> pl.DataFrame:
    """Add to `spans` (sentence, first, last) each of these columns of their tokens, joined by spaces."""
    start = tokens["sentence"].search_sorted(spans["sentence"]) + spans["first"]
    extra = spans["last"] - spans["first"]
    rows = [
        (start + at).clip(0, max(tokens.height - 1, 0)) for at in range(max(extra.unique(), default=0) + 1)
    ]

    def joined(column: str) -> pl.Expr:
        parts = (pl.when(extra >= at).then(tokens[column].gather(row)) for at, row in enumerate(rows))
        return pl.concat_str(parts, separator=" ", ignore_nulls=True)

    return spans.with_columns(**{name: joined(column) for name, column in columns.items()})


def count_spellings(pairs: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """How each source word was written. So new text gets the corpus's phrases, lemmas and parts of speech."""
    spans = pairs.select("sentence", "first", "last", word="source")
    return (
        spell(tokens, spans, folded="folded", lemmas="word").group_by(KEYS).agg(count=pl.len().cast(pl.Int64))
    )


def find_words(tokens: pl.DataFrame, senses: Senses) -> pl.DataFrame:
    """instance, sentence, first, last, lemma, pos and `entry` for each content word, in order.

    The entry is null for a word that the lexicon lacks.
    """
    entries = senses.read("lexicon", ["word", "entry"]).unique()
    units = tokens.filter(pl.col("token") == pl.col("start"))
    if senses.side == "target":
        units = units.filter(pl.col("pos").is_not_null(), pl.col("word").str.contains(r"\p{L}"))
        found = units.select("sentence", "pos", first="start", last="end", lemma="word")
        spelled = entries.select("entry", lemma=lemma_of("word"), pos=pos_of("word"))
        found = found.join(spelled, on=["lemma", "pos"], how="left")
    else:
        found = _source_words(units, senses.read("spellings").join(entries, on="word"))
    return found.sort("sentence", "first").with_row_index("instance")


def _source_words(tokens: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """The longest known run at each place, by its forms or else its lemmas, as the word that it most often was."""
    final = pl.col("token").max().over("sentence")
    starts = tokens.select("sentence", "content", "pos", first="token", lemma="word", final=final)
    parts = pl.col("lemmas").str.split(" ")
    phrases = spellings.select(lemma=parts.list.first(), extra=parts.list.len() - 1).filter(
        pl.col("extra") > 0
    )
    single = starts.filter("content").with_columns(extra=pl.lit(0, pl.UInt32))
    spans = pl.concat([single, starts.join(phrases.unique(), on="lemma")])
    spans = spans.with_columns(last=pl.col("first") + pl.col("extra")).filter(
        pl.col("last") <= pl.col("final")
    )
    runs = spell(tokens, spans, folded="folded", lemmas="word")

    # A file's own tags have the last word, except on a phrase.
    kind = pos_of("word")
    fits = (pl.col("pos") == kind).fill_null(True) | (pl.col("extra") > 0)
    readings = [
        runs.join(spellings.group_by(key, "word", "entry").agg(pl.col("count").sum()), on=key)
        .filter(fits)
        .with_columns(lemma=lemma_of("word"), pos=kind)
        .sort("count", "entry", descending=[True, False])
        for key in ("folded", "lemmas")
    ]
    return (
        pl.concat([*readings, runs.filter(extra=0)], how="diagonal")
        .sort("sentence", "first", "extra", descending=[False, False, True], maintain_order=True)
        .unique(["sentence", "first"], keep="first", maintain_order=True)
        .filter((pl.col("first") > pl.col("last").cum_max().shift().over("sentence")).fill_null(True))
        .select("sentence", "first", "last", "lemma", "pos", "entry")
    )
