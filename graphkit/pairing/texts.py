"""The documents of one language, end to end, as the arrays that pairing reads.

A *term* is the start of a word in ASCII. It joins the forms of a word, and a name in two scripts.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from anyascii import anyascii

from graphkit.corpus.splitting import split_tokens
from graphkit.corpus.word_types import fold_all

LETTERS = 5  # of a term
BLOCK = 5_000  # sentences that are split at a time


@dataclass(frozen=True)
class Text:
    lang: str
    sentences: pl.DataFrame  # DOCUMENT, with the number of each one's `document`. None is empty
    tokens: pl.DataFrame  # sentence (a row of those), form and folded
    terms: np.ndarray  # for each token, a place in the vocabulary that both languages share
    starts: np.ndarray  # each sentence's first token, and then the number of tokens
    frequency: np.ndarray  # of each term

    def rows_of(self, document: int) -> range:
        return range(*map(self.sentences["document"].search_sorted, (document, document + 1)))


def term_of(word: str) -> str:
    """Digits lose their separators, which differ between languages.

    >>> term_of("presidente"), term_of("европа"), term_of("1.250,5"), term_of("؟")
    ('presi', 'evrop', '12505', '?')
    """
    spelled = word if word.isascii() else anyascii(word).lower()
    return ("".join(filter(str.isdigit, spelled)) if spelled[:1].isdigit() else spelled)[:LETTERS]


def as_texts(sides: list[pl.DataFrame], langs: list[str]) -> tuple[Text, Text, pl.Series]:
    """Both sides, and their vocabulary."""
    split = [_tokens(sentences, lang) for sentences, lang in zip(sides, langs, strict=True)]
    words = pl.concat(tokens["folded"].unique() for tokens in split).unique()
    spelled = pl.Series([*map(term_of, words)], dtype=pl.String)
    vocabulary, numbers = spelled.unique().sort(), spelled.rank("dense") - 1

    def text(sentences: pl.DataFrame, lang: str, tokens: pl.DataFrame) -> Text:
        terms = tokens["folded"].replace_strict(words, numbers).to_numpy().astype(np.int64)
        starts = np.searchsorted(tokens["sentence"].to_numpy(), np.arange(sentences.height + 1))
        return Text(lang, sentences, tokens, terms, starts, np.bincount(terms, minlength=len(vocabulary)))

    first, second = map(text, sides, langs, split, strict=True)
    return first, second, vocabulary


def _tokens(sentences: pl.DataFrame, lang: str) -> pl.DataFrame:
    blocks = sentences.select("text").with_row_index("sentence").iter_slices(BLOCK)
    tokens = pl.concat(split_tokens(block, lang, False).select("sentence", "form") for block in blocks)
    return tokens.with_columns(folded=fold_all(tokens["form"], lang))
