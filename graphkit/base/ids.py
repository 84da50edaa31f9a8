"""A word's id is its language, its folded lemma and its part of speech: `fr:rive:n`. Only this module knows that."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
POS_OF_UPOS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
UPOS_OF_POS = {pos: upos for upos, pos in reversed(POS_OF_UPOS.items())}


def word_id(lang: str, lemma: str, pos: str) -> str:
    return f"{lang}:{lemma}:{pos}"


def split_word_id(word: str) -> tuple[str, str, str]:
    """Language, lemma and part of speech. The lemma may hold colons of its own.

    >>> split_word_id("fr:pomme de terre:n")
    ('fr', 'pomme de terre', 'n')
    """
    lang, _, rest = word.partition(":")
    return lang, rest[:-2], rest[-1]


def word_ids(lang: str, lemma: str, pos: str | pl.Expr) -> pl.Expr:
    """`word_id`, for columns of lemmas and parts of speech."""
    import polars as pl

    return pl.format("{}:{}:{}", pl.lit(lang), lemma, pos)


def _column(name: str) -> pl.Expr:
    import polars as pl

    return pl.col(name)


def lang_of(column: str) -> pl.Expr:
    return _column(column).str.splitn(":", 2).struct[0]


def lemma_of(column: str) -> pl.Expr:
    return _column(column).str.splitn(":", 2).struct[1].str.head(-2)


def pos_of(column: str) -> pl.Expr:
    return _column(column).str.tail(1)


def word_nodes(ids: pl.Series) -> pl.DataFrame:
    """id, lang, lemma and pos for these ids, each once and in order."""
    nodes = ids.unique().sort().to_frame("id")
    return nodes.with_columns(lang=lang_of("id"), lemma=lemma_of("id"), pos=pos_of("id"))
