"""Pair each English content word with the content word that translates it."""

import polars as pl

from graphkit.base.ids import lemma_of, pos_of, word_ids
from graphkit.base.schemas import Schema
from graphkit.corpus.capitals import written_so
from graphkit.corpus.morphy import entry_index
from graphkit.inventory import Inventory
from graphkit.languages import profile

# `pairs-N`: an English unit and a source word that either direction of the aligner joins.
PAIRS: Schema = {
    "sentence": pl.UInt32,
    "token": pl.UInt32,  # the English unit's first token
    "target": pl.String,  # its word id
    "first": pl.UInt32,  # the source word's tokens
    "last": pl.UInt32,
    "source": pl.String,  # its word id, with the English word's part of speech
    "source_pos": pl.String,  # its own, where the file gave one
    "probability": pl.Float32,
    "linked": pl.Boolean,  # the pair stands; at most one does for each word on either side
    "forward": pl.Boolean,
    "backward": pl.Boolean,
    "alone": pl.Boolean,  # the source word is linked to no other English content word, as a compound would be
    "name": pl.Boolean,  # both are used as names
    "copy": pl.Boolean,  # both are spelled alike
}


def english_units(target: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """The tokens of the English content words, and what each says about the form of its translation."""
    name, upos = pl.col("upos") == "PROPN", pl.col("upos")
    inflected = ~pl.col("word").str.ends_with(pl.col("folded")) & (pl.col("token") == pl.col("end"))
    # Other languages inflect a noun where English has a preposition or a possessor before it.
    nominal = upos.is_in(["DET", "ADJ", "NOUN", "PROPN", "NUM"])
    opener = pl.when(~nominal).then(upos).when(token=0).then(pl.lit("X")).forward_fill()
    governed = opener.is_in(["ADP", "PART", "PRON"]) | (upos.shift(-1) == "PART")
    plain = (
        pl.when(pos="n")
        .then(~governed.fill_null(False))
        .when(pl.col("pos") == "v", bool(profile(inventory.lang).before_infinitives))
        .then((upos.shift() == "PART") & (pl.col("token") > 0))
        .otherwise(True)
    )
    listed = entry_index(inventory).join(target.select("word", "pos").drop_nulls().unique())
    return (
        target.with_columns(**_neighbours(), inflected=inflected, plain=plain.fill_null(False) & ~inflected)
        # A lone letter is a label.
        .filter(pl.col("pos").is_not_null(), pl.col("word").str.len_chars() > 1)
        .join(listed, on=["word", "pos"], how="left")
        .filter(pl.col("count").is_not_null() | ~name & pl.col("word").str.contains(r"^\p{L}[\p{L} '-]*$"))
        .select(
            *("sentence", "before", "after", "inflected", "plain"),
            at="token",
            token="start",
            target=word_ids(inventory.lang, "word", "pos"),
            english="folded",
            spelled="form",
            name=name,
            common=pl.col("word").is_in(written_so(target["word"], inventory, ~pl.col("capital"))),
        )
    )


def _neighbours() -> dict[str, pl.Expr]:
    return {"before": pl.col("folded").shift(), "after": pl.col("folded").shift(-1)}


def content_pairs(
    units: pl.DataFrame, source: pl.DataFrame, alignment: pl.DataFrame, content_uses: pl.DataFrame
) -> pl.DataFrame:
    """PAIRS without `source`, but with the source token's own form and lemma."""
    words = (
        source.with_columns(**_neighbours())
        .filter(pl.col("content") | pl.col("wordlike") & pl.col("guessed"))
        .select(
            *("sentence", "form", "folded", "own_form", "word"),
            *("guessed", "listed", "care", "before", "after"),
            grammatical=~pl.col("content"),
            first="token",
            source_pos="pos",
        )
    )
    at, here = pl.struct("sentence", "token"), pl.struct("sentence", "first")
    linked, grammatical, capital = (
        pl.col("linked"),
        pl.col("grammatical"),
        pl.col("form").str.contains(r"^\p{Lu}"),
    )
    return (
        alignment.rename({"target": "at", "source": "first"})
        .join(units, on=["sentence", "at"])
        .join(words, on=["sentence", "first"])
        .join(content_uses.with_columns(usual=True), on=["word", "target"], how="left")
        .filter(~grammatical | pl.col("usual"))
        # A function word gives way to any other word that translates the same one.
        .filter(~grammatical | ~(linked & ~grammatical).any().over("sentence", "token"))
        .sort(
            "sentence",
            ~linked,
            ~(pl.col("forward") & pl.col("backward")),
            -pl.col("probability"),
            "at",
            "first",
        )
        .unique(["sentence", "token", "first"], keep="first", maintain_order=True)
        .with_columns(
            joined="linked",
            alone=linked.sum().over("sentence", "first") == 1,
            fertility=linked.sum().over("sentence", "token"),
            linked=linked & at.is_first_distinct() & here.is_first_distinct(),
            last="first",
            # At the start of a sentence the tagger misses names, but the translator keeps them as they are.
            name=(pl.col("name") & ~pl.col("form").str.contains(r"^\p{Ll}"))
            | (pl.col("spelled") == pl.col("form")) & capital,
            copy=pl.col("english") == pl.col("folded"),
            untranslated=(pl.col("english") == pl.col("folded")) | (lemma_of("target") == pl.col("folded")),
            quoted=_is_quoted(),
            capital=capital & (pl.col("first") > 0),
            english_capital=pl.col("spelled").str.contains(r"^\p{Lu}") & (pl.col("at") > 0),
        )
        .with_columns(
            one_to_one=pl.col("alone") & (pl.col("fertility") == 1),
            name=pl.col("name") | pl.col("untranslated") & _is_capitalised(),
            title=pl.col("english_capital") & _is_capitalised(),
        )
        .drop("at", "english", "spelled", "usual", "^(before|after).*$")
    )


def _is_capitalised() -> pl.Expr:
    """Whether the translator gave a word a capital, as in *van Persie*, *Van Persie*. In German that says nothing."""
    common = pl.col("linked") & (pl.col("first") > 0) & pl.col("spelled").str.contains(r"^\p{Ll}")
    usual = pl.col("capital").filter(common & (pos_of("target") == "n")).mean().fill_null(0)
    return pl.col("capital") & (usual < 0.5)


def _is_quoted() -> pl.Expr:
    """Whether a source word is in brackets or quotation marks, or beside another word that was left in English."""
    before, after = pl.col("before_right"), pl.col("after_right")
    english = [
        (word == pl.col(side)) & word.str.contains(r"^\p{L}{2}")
        for word, side in ((before, "before"), (after, "after"))
    ]
    enclosed = before.str.contains(r"^[\p{Ps}\p{Pi}\"']$") & after.str.contains(r"^[\p{Pe}\p{Pf}\p{Pi}\"']$")
    return pl.any_horizontal(enclosed, *english).fill_null(False)
