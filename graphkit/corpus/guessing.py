"""Parts of speech in a language that has a wordnet but no tagger.

Its profile lists the function words. For the others, the words that the wordnet has in only one part of speech teach
what endings and neighbours go with each, by naive Bayes.
"""

import numpy as np
import polars as pl

from graphkit.base.ids import UPOS_OF_POS
from graphkit.languages import profile

PARTS = list("nvar")
ROUNDS = 2
SMOOTHING = 4  # tokens
# The parts of speech that follow a function word, which serve where a text is too short to teach them.
AFTER = {"DET": (8, 0.3, 3, 0.5), "ADP": (4, 2, 1, 0.5), "PRON": (0.5, 8, 0.5, 1), "AUX": (1, 4, 3, 2)}
UNKNOWN = (5, 1, 3, 0.5)  # and those of words that the wordnet lacks
# With no list: the share of a text's tokens that makes a function word of any word, or of one that is no entry.
FREQUENT, FREQUENT_STRANGER, ENOUGH = 0.005, 0.001, 10


def guess_parts_of_speech(tokens: pl.DataFrame, known: pl.DataFrame, lang: str) -> pl.Series:
    """A UPOS for each token. `known` has the `readings` of their forms."""
    tokens = tokens.select("token", "form", "folded", closed=_closed_class(tokens, known, lang))
    folded, closed, inner = pl.col("folded"), pl.col("closed"), pl.col("token") > 0
    neighbour = pl.when(closed.is_null()).then(folded.str.tail(1)).otherwise(" " + folded)
    words = (
        tokens.with_row_index("row")
        .with_columns(
            before=pl.when(inner).then(neighbour.shift()),
            after=pl.when(inner.shift(-1)).then(neighbour.shift(-1)),
            leader=pl.when(inner).then(closed.shift()),
            ending=folded.str.tail(3),
            capital=inner & pl.col("form").str.contains(r"^\p{Lu}"),
        )
        .filter(closed.is_null())
    )
    weights = _weights(words, known)
    listed = weights.any(axis=1)
    prior = np.where(listed[:, None], weights, UNKNOWN)
    for leader, chances in AFTER.items():
        prior[words["leader"].eq_missing(leader).to_numpy()] *= chances
    parts = pl.Series(PARTS).gather(_learn(words, prior, (weights > 0).sum(axis=1) == 1).argmax(axis=1))
    # In German every noun has a capital.
    nouns = words["capital"].filter((parts == "n") & pl.Series(listed))
    named = words["capital"] & pl.Series(~listed | (2 * nouns.sum() < len(nouns) + ENOUGH))
    found = pl.select(pl.when(named).then(pl.lit("PROPN")).otherwise(parts.replace(UPOS_OF_POS)))
    return tokens["closed"].scatter(words["row"], found.to_series())


def _closed_class(tokens: pl.DataFrame, known: pl.DataFrame, lang: str) -> pl.Series:
    """The UPOS of punctuation, numbers and function words, and null for the rest."""
    folded = pl.col("folded")
    if grammar := profile(lang).grammar:
        kinds = {word: upos for upos, words in grammar.items() for word in words.split()}
        function = folded.replace_strict(kinds, default=None, return_dtype=pl.String)
    else:
        share = pl.when(folded.is_in(known["folded"].implode())).then(FREQUENT).otherwise(FREQUENT_STRANGER)
        frequent = pl.len().over(folded) >= (share * pl.len()).clip(ENOUGH)
        function = pl.when(frequent, (pl.col("form") == folded).any().over(folded)).then(pl.lit("PART"))
    sign = pl.when(folded.str.contains(r"\d")).then(pl.lit("NUM")).otherwise(pl.lit("PUNCT"))
    return tokens.select(pl.when(folded.str.contains(r"\p{L}")).then(function).otherwise(sign)).to_series()


def _weights(words: pl.DataFrame, known: pl.DataFrame) -> np.ndarray:
    """For each word and each of PARTS, how likely the wordnet's counts make it; 0 where it has no such entry."""
    found = words.select("folded").with_row_index().join(known, on="folded")
    weights = np.zeros((words.height, len(PARTS)))
    places = found["pos"].replace_strict(PARTS, range(len(PARTS)), return_dtype=pl.Int64)
    weights[found["index"], places] = (found["count"] + 1) ** 0.5
    return weights


def _learn(words: pl.DataFrame, prior: np.ndarray, sure: np.ndarray) -> np.ndarray:
    """Each word's chance of each of PARTS: first from the `sure` words, and then from all."""
    names = ["before", "after", "ending", "capital"]
    features = words.select(pl.col(names).cast(pl.String).fill_null("").rank("dense")).to_numpy().T
    chances = (prior > 0) * sure[:, None].astype(float)
    for _ in range(ROUNDS):
        overall = (chances.sum(axis=0) + 1) / (chances.sum() + len(PARTS))
        scores = prior.copy()
        for values in features.astype(np.int64):
            counts = np.column_stack([np.bincount(values, part) for part in chances.T])
            scores *= (counts[values] - chances).clip(0) / overall + SMOOTHING
        chances = scores / scores.sum(axis=1, keepdims=True)
    return chances
