"""Split sentences into tokens. One pattern does most of it; the few kinds that need more are split by type."""

import re
from collections.abc import Callable

import polars as pl

from graphkit.tables import GIVEN
from graphkit.words import base_language

TOKEN = "|".join(
    [
        r"(?:https?://|www\.)[!-~]*[A-Za-z0-9/]",
        r"[A-Za-z0-9._+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
        r"</?[A-Za-z][A-Za-z0-9]* ?/?>|&[a-z]+;",  # stray markup is one token, so `<b>` yields no word *b*
        r"(?:[A-Za-z]\.){2,}",  # U.S.
        r"(?:Mrs|Mr|Ms|Dr|Prof|Jr|St|etc|vs)\.",
        r"[0-9]+(?:[.,:][0-9]+)+",
        r"\w+(?:[-'’·]\w+)*",
        r"\.{2,}|-{2,}|\S",
    ]
)
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
ENGLISH_CLITIC = re.compile(r"(?i)(?<=\w)(n['’]t|['’](?:s|re|ve|ll|d|m))$|(?<=^can)(not)$")
ELISION = re.compile(r"(?i)^((?:[cdjlmnst]|\w*qu|\w*ll|un|quest|tutt|senz)['’])(?=\w)")  # not aujourd'hui
FRENCH_PRONOUN = re.compile(r"(?i)((?:-t)?-(?:je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|les?|la|y|ci|là))$")
FRENCH_WHOLE = {"rendez-vous", "au-delà", "quelqu'un", "presqu'île"}


def split_tokens(
    sentences: pl.DataFrame,
    lang: str,
    tokenized: bool,
    is_entry: Callable[[pl.Series], pl.Series] | None = None,
) -> pl.DataFrame:
    """A GIVEN table. `is_entry` tells which hyphenated words stay whole; without it they all do."""
    pattern = r"\S+" if tokenized else f"(?:{TOKEN}) ?"
    tokens = (
        sentences.select("sentence", form=(pl.col("text") + " ").str.extract_all(pattern))
        .explode("form")
        .drop_nulls()
        .with_columns(
            form=pl.col("form").str.strip_suffix(" "), spaced=pl.col("form").str.ends_with(" ") | tokenized
        )
    )
    if not tokenized:
        tokens = _split_further(tokens, base_language(lang), is_entry)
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


def _split_further(
    tokens: pl.DataFrame, lang: str, is_entry: Callable[[pl.Series], pl.Series] | None
) -> pl.DataFrame:
    forms = tokens["form"].unique()
    unspaced = forms.str.contains(UNSPACED)
    pieces = {form: _word_breaks(form, lang) for form in forms.filter(unspaced)}
    joined = forms.filter(~unspaced & forms.str.contains(r"(?i)^\w+(?:[-'’]\w+)+$|^cannot$"))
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

    return list(WordBreaker(run, lang))


def _clitics(form: str, lang: str) -> list[str]:
    parts = [form]
    if lang == "en":
        parts = ENGLISH_CLITIC.split(form)
    elif lang in ("fr", "it", "ca", "oc") and form.lower().replace("’", "'") not in FRENCH_WHOLE:
        parts = ELISION.split(form)
        if lang == "fr" and parts[-1].lower() not in FRENCH_WHOLE:
            parts[-1:] = FRENCH_PRONOUN.split(parts[-1])
    return [part for part in parts if part]
