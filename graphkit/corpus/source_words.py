"""The lemmas of a translation's tokens."""

from functools import lru_cache

import polars as pl

from graphkit.corpus.lemmatiser import is_listed, lemmatiser_code, likely_lemma, listed_lemma
from graphkit.corpus.word_types import fold_all
from graphkit.languages import fold, profile, respell
from graphkit.languages.characters import straight


def source_words(tokens: pl.DataFrame, lang: str) -> pl.DataFrame:
    """Fill in `lemma`, `word` and `listed`, from the `plain` forms."""
    if (types := look_up(tokens.select("plain", "folded").unique("plain"), lang)) is None:
        return tokens.with_columns(word=pl.coalesce("word", "folded"))
    return (
        tokens.drop("listed")
        .join(types, on="plain", how="left", maintain_order="left")
        .with_columns(lemma=pl.coalesce("lemma", "its_lemma"), word=pl.coalesce("word", "its_word"))
    )


def look_up(types: pl.DataFrame, lang: str) -> pl.DataFrame | None:
    """For each `plain` and `folded` form: its_lemma, its_word, and if it is `listed`. None with no lemmatiser."""
    if not (code := lemmatiser_code(lang)):
        return None
    usual = types["plain"].str.to_lowercase() == types["folded"]
    found = [
        _look_up(form if as_typed else _as_listed(form, lang, code), code)
        for form, as_typed in zip(types["plain"].to_list(), usual.to_list(), strict=True)
    ]
    lemmas = pl.Series([lemma for lemma, _ in found], dtype=pl.String)
    listed = pl.Series([known for _, known in found], dtype=pl.Boolean)
    return types.select("plain", its_lemma=lemmas, its_word=fold_all(lemmas, lang), listed=listed)


@lru_cache(1 << 17)  # most of a shard's words were in the one before
def _look_up(word: str, code: str) -> tuple[str, bool]:
    """The lemma, and whether the dictionary has the word."""
    if not word.strip():
        return word, False
    # Most words are in the dictionary, and then one look-up answers both.
    if word.isalpha() and (lemma := listed_lemma(word, code)):
        return lemma, True
    return likely_lemma(word, code), is_listed(word, code)


def _as_listed(form: str, lang: str, code: str) -> str:
    """The spelling under which the lemmatiser's dictionary would have a form."""
    word = straight(respell(form, lang))
    if profile(lang).folds.keys().isdisjoint(word) and "İ" not in word[1:]:
        return word
    # It lower-cases as English does, so it misses *Irmaklar*. *Irak* is listed as a name, and stays one.
    lemma, listed = _look_up(word, code)
    named = listed and lemma[:1].isupper()
    return fold(word, lang) if not named and _look_up(fold(word, lang), code)[1] else word
