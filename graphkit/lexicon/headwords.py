"""What the lemmatiser's dictionary says of words that no token may have had."""

import polars as pl

from graphkit.corpus.lemmatiser import lemmatiser_code, listed_lemma
from graphkit.languages import fold


def dictionary_lemmas(words: pl.Series, lang: str) -> pl.Series:
    """The folded lemma of each word, or null where the dictionary lacks it or the language has none.

    >>> dictionary_lemmas(pl.Series(["anfangen", "fängt", "heutefangen"]), "de").to_list()
    ['anfangen', 'fangen', None]
    """
    code = lemmatiser_code(lang)
    found = {
        word: word if lemma == word else fold(lemma, lang)
        for word in words.drop_nulls().unique().to_list()
        if code and (lemma := listed_lemma(word, code))
    }
    old, new = (pl.Series(list(side), dtype=pl.String) for side in (found, found.values()))
    return words.replace_strict(old, new, default=None, return_dtype=pl.String)
