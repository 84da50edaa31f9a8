"""Tokens with lemmas, parts of speech and units, for one shard of one side of a corpus."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graphkit.corpus.morphy import entries, readings
from graphkit.corpus.splitting import split_tokens
from graphkit.inventory import Inventory, open_inventory
from graphkit.storage import read_table, shard_path, write_table
from graphkit.tables import TOKENS
from graphkit.words import POS_OF_UPOS, base_language, fold

_lemmatiser = threading.Lock()  # so that two threads do not each load its dictionary


@dataclass(frozen=True)
class Analysis:
    """How to read a text."""

    lang: str
    inventory: Path | None = None  # set for the inventory's own language
    tokenized: bool = False  # split at spaces only
    multiwords: bool = False  # join multiword entries in CoNLL-U too
    lemmas: bool = True  # or work on a translation's word forms


def write_tokens(text: Path, number: int, analysis: Analysis, folder: Path) -> int:
    """Write one shard's TOKENS table, and return its length."""
    given = shard_path(text, "given", number)
    table = read_table(given if given.exists() else shard_path(text, "sentences", number))
    tokens = analyse(table, analysis)
    write_table(tokens, shard_path(folder, "tokens", number))
    return tokens.height


def analyse(table: pl.DataFrame, analysis: Analysis) -> pl.DataFrame:
    """A TOKENS table, from a SENTENCES or a GIVEN table."""
    lang, raw = analysis.lang, "text" in table.columns
    inventory = open_inventory(analysis.inventory) if analysis.inventory else None

    def is_entry(forms: pl.Series) -> pl.Series:
        assert inventory
        folded = _by_type(forms, lambda form: fold(form, lang))
        return folded.is_in(readings(folded, inventory)["folded"].implode())

    tokens = split_tokens(table, lang, analysis.tokenized, is_entry if inventory else None) if raw else table
    tokens = tokens.with_columns(
        folded=_by_type(tokens["form"], lambda form: fold(form, lang)),
        word=_by_type(tokens["lemma"], lambda lemma: fold(lemma, lang)),
        start="token",
        end="token",
    )
    if inventory and tokens.height:
        tokens = _target_words(tokens, inventory, raw or analysis.multiwords)
    else:
        tokens = _source_words(tokens, analysis)
    return tokens.select(TOKENS.names()).cast(TOKENS)


def _by_type(values: pl.Series, function: Callable[[str], str]) -> pl.Series:
    types = values.drop_nulls().unique()
    results = pl.Series([function(value) for value in types.to_list()], dtype=pl.String)
    return values.replace_strict(types, results, default=None, return_dtype=pl.String)


def _pos() -> pl.Expr:
    return pl.col("upos").replace_strict(POS_OF_UPOS, default=None, return_dtype=pl.String)


def _source_words(tokens: pl.DataFrame, analysis: Analysis) -> pl.DataFrame:
    tokens = tokens.with_columns(pos=_pos())
    if not analysis.lemmas:
        return tokens.with_columns(word="folded")
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = base_language(analysis.lang)
    code = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs", "fil": "tl"}.get(code, code)
    if code not in SUPPORTED_LANGUAGES:
        return tokens.with_columns(word=pl.coalesce("word", "folded"))
    bare = tokens.select(pl.when(pl.col("lemma").is_null()).then("form")).to_series()
    with _lemmatiser:
        lemmas = _by_type(bare, lambda form: simplemma.lemmatize(form, code))
    words = _by_type(lemmas, lambda lemma: fold(lemma, analysis.lang))
    return tokens.with_columns(lemma=pl.coalesce("lemma", lemmas), word=pl.coalesce("word", words))


def _target_words(tokens: pl.DataFrame, inventory: Inventory, multiwords: bool) -> pl.DataFrame:
    known = readings(tokens["folded"], inventory)
    likeliest = known.sort(-pl.col("count"), "pos").unique("folded", keep="first")
    tokens = tokens.join(
        likeliest.select("folded", other="word", other_pos="pos"),
        on="folded",
        how="left",
        maintain_order="left",
    )
    if tokens["upos"].has_nulls():
        if inventory.lang == "en":
            from graphkit.corpus.pos_tagger import tag_parts_of_speech

            guess = pl.lit(tag_parts_of_speech(tokens, known))
        else:
            tags = {pos: upos for upos, pos in reversed(POS_OF_UPOS.items())}
            guess = pl.col("other_pos").replace_strict(tags, default="X")
        tokens = tokens.with_columns(upos=pl.coalesce("upos", guess))

    # The given lemma, else the form's own; else, as taggers err, another part of speech. A name stays a name.
    auxiliary = pl.col("upos") == "AUX"  # it has a verb's lemma, but no sense
    listed, derived = pl.col("count").is_not_null(), pl.col("derived").is_not_null()
    moved = ~listed & ~derived & pl.col("other").is_not_null() & pl.col("upos").is_in(["NOUN", "VERB", "ADJ"])
    tokens = (
        tokens.with_columns(pos=pl.when(auxiliary).then(pl.lit("v")).otherwise(_pos()))
        .join(entries(inventory), on=["word", "pos"], how="left", maintain_order="left")
        .join(
            known.select("folded", "pos", derived="word"),
            on=["folded", "pos"],
            how="left",
            maintain_order="left",
        )
        .with_columns(
            word=pl.when(listed)
            .then("word")
            .when(moved)
            .then("other")
            .otherwise(pl.coalesce("derived", "word", "folded")),
            pos=pl.when(moved).then("other_pos").when(~auxiliary).then("pos"),
        )
    )
    name = (pl.col("upos") == "PROPN") & (pl.col("word") == pl.col("folded"))
    tokens = tokens.with_columns(lemma=pl.coalesce("lemma", pl.when(name).then("form"), "word"))
    return _join_units(tokens, inventory) if multiwords else tokens


def _join_units(tokens: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    from graphkit.corpus.multiwords import find_multiwords

    members = (
        find_multiwords(tokens, inventory)
        .with_columns(offset=pl.int_ranges("length", dtype=pl.UInt32))
        .explode("offset")
        .select("offset", "length", row=pl.col("row") + pl.col("offset"), unit="word", unit_pos="pos")
    )
    return (
        tokens.with_row_index("row")
        .join(members, on="row", how="left", maintain_order="left")
        .with_columns(start=pl.col("token") - pl.col("offset").fill_null(0))
        .with_columns(
            end=pl.col("start") + pl.col("length").fill_null(1) - 1,
            word=pl.coalesce("unit", "word"),
            pos=pl.coalesce("unit_pos", "pos"),
        )
    )
