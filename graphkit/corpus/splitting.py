"""Split sentences into tokens. One pattern does most of it; the few kinds that need more are split by type."""

import re
from collections.abc import Callable

import polars as pl

from graphkit.base.schemas import GIVEN
from graphkit.languages import base_language, fold, profile

PATTERNS = [
    r"(?:https?://|www\.)[!-~]*[A-Za-z0-9/]",
    r"[A-Za-z0-9._+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
    r"</?[A-Za-z][A-Za-z0-9]* ?/?>|&[a-z]+;",  # stray markup is one token, so `<b>` yields no word *b*
    r"(?:[A-Za-z]\.){2,}",  # U.S.
    r"(?:ABBREVIATIONS)\.",
    r"[0-9]+(?:[.,:][0-9]+)+",
    r"\w+(?:[-'’·]\w+)*",
    r"\.{2,}|-{2,}|\S",
]
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"

type EntryTest = Callable[[pl.Series], pl.Series] | None


def split_tokens(
    sentences: pl.DataFrame, lang: str, tokenized: bool, is_entry: EntryTest = None
) -> pl.DataFrame:
    """A GIVEN table. `is_entry` tells which hyphenated words stay whole; without it they all do."""
    token = "|".join(PATTERNS).replace("ABBREVIATIONS", "|".join(profile(lang).abbreviations))
    pattern = r"\S+" if tokenized else f"(?:{token}) ?"
    tokens = (
        sentences.select("sentence", form=(pl.col("text") + " ").str.extract_all(pattern))
        .explode("form")
        .drop_nulls()
        .with_columns(
            form=pl.col("form").str.strip_suffix(" "), spaced=pl.col("form").str.ends_with(" ") | tokenized
        )
    )
    if not tokenized:
        tokens = _split_further(tokens, lang, is_entry)
    missing = pl.lit(None, pl.String)
    return tokens.select(
        "sentence",
        token=pl.int_range(pl.len(), dtype=pl.UInt32).over("sentence"),
        form="form",
        lemma=missing,
        upos=missing,
        syntax=missing,
        misc=pl.when(~pl.col("spaced")).then(pl.lit("SpaceAfter=No")),
    ).cast(GIVEN)


def _split_further(tokens: pl.DataFrame, lang: str, is_entry: EntryTest) -> pl.DataFrame:
    forms = tokens["form"].unique()
    unspaced = forms.str.contains(UNSPACED)
    pieces = {form: _word_breaks(form, lang) for form in forms.filter(unspaced)}
    compound = "|".join([r"\w+(?:[-'’]\w+)+", *profile(lang).fused])
    joined = forms.filter(~unspaced & forms.str.contains(f"(?i)^(?:{compound})$"))
    pieces |= {form: _clitics(form, lang) for form in joined}
    if is_entry:
        hyphenated = pl.Series([p for parts in pieces.values() for p in parts if "-" in p], dtype=pl.String)
        loose = set(hyphenated.filter(~is_entry(hyphenated)))
        pieces = {
            form: [bit for p in parts for bit in (re.split("(-)", p) if p in loose else [p])]
            for form, parts in pieces.items()
        }
    rows = [(form, p, at == len(parts) - 1) for form, parts in pieces.items() for at, p in enumerate(parts)]
    table = pl.DataFrame(rows, {"form": pl.String, "piece": pl.String, "last": pl.Boolean}, orient="row")
    return tokens.join(table, on="form", how="left", maintain_order="left_right").select(
        "sentence",
        form=pl.coalesce("piece", "form"),
        spaced=pl.col("spaced") & pl.col("last").fill_null(True),
    )


def _word_breaks(run: str, lang: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(run, base_language(lang)))


def _clitics(form: str, lang: str) -> list[str]:
    parts = [form]
    for pattern in profile(lang).clitics:
        if fold(parts[-1], lang) not in profile(lang).whole:
            parts[-1:] = re.split(pattern, parts[-1])
    return [part for part in parts if part]
