"""The features of a word's context.

The paper's are the lemmas of the sentence's content words. The other kinds serve the default rule alone.
A feature is a number, which stands for a kind and a term of the language's vocabulary.
"""

import numpy as np
import polars as pl

from graphkit.base.arrays import expand

# The kinds that content words give, and how many to either side. The 30 keeps a very long line cheap.
BAGS = {"sentence": 30, "near": 2}
# The kinds that one token gives: how far it lies from the word, and which of its terms is taken.
PLACES = {
    "form": (0, "folded"),
    "left": (-1, "folded"),
    "right": (1, "folded"),
    "second left": (-2, "folded"),
    "second right": (2, "folded"),
    "left ending": (-1, "ending"),  # agreement shows in an ending (*nueva*) or a beginning (*kikubwa*)
    "right ending": (1, "ending"),
    "right beginning": (1, "beginning"),
    "shape": (0, "shape"),  # the *Bank* of *Deutsche Bank* is left as it is
    "left shape": (-1, "shape"),
    "right shape": (1, "shape"),  # before another noun, *bank* is *bancaire*
}
KINDS = (*BAGS, *PLACES)
_CASE = (
    pl.when(pl.col("token") == 0)
    .then(pl.lit("first"))
    .when(pl.col("form").str.contains(r"^\p{Lu}"))
    .then(pl.lit("capital"))
    .otherwise(pl.lit("plain"))
)
SPELLING = ["token", "form", "folded", "word", "pos"]  # the columns that terms are made of
TERMS = {
    "word": pl.col("word"),
    "folded": pl.col("folded"),
    "ending": pl.col("folded").str.tail(2),
    "beginning": pl.col("folded").str.head(2),
    "shape": pl.format("<{} {}>", _CASE, pl.col("pos").fill_null("")),
}
EDGE = ""  # the term beyond either end of a sentence. It sorts first, so its number is 0

KIND = pl.col("feature") % len(KINDS)
TERM = pl.col("feature") // len(KINDS)
IN_SENTENCE = KIND.eq(KINDS.index("sentence"))


def keyed(column: str) -> pl.Expr:
    """A column of numbers and `feature` as one key, which joins, groups and sorts much quicker than two."""
    return pl.col(column).cast(pl.UInt64) * 2**32 + pl.col("feature")


def terms_of(tokens: pl.DataFrame) -> pl.DataFrame:
    """What these tokens add to a vocabulary."""
    terms = tokens.select(SPELLING).with_columns(pl.col("token").clip(0, 1)).unique().select(**TERMS)
    return pl.concat([pl.Series([EDGE]), *terms]).drop_nulls().unique().to_frame("term")


def context_features(
    tokens: pl.DataFrame, spans: pl.DataFrame, vocabulary: pl.Series, blank: bool = False
) -> pl.DataFrame:
    """`instance` and `feature`, for each of `spans` (instance, sentence, first, last).

    `tokens` are whole sentences in order, with `content` marked. Terms outside `vocabulary` give no feature.
    A `blank` is the word to be guessed, so it gives none of its own.
    """
    numbers = tokens.select(**TERMS).select(
        pl.all().cast(pl.Enum(vocabulary), strict=False).to_physical().cast(pl.Int32).fill_null(-1)
    )
    sentences = tokens["sentence"].to_numpy()
    start, stop = (np.searchsorted(sentences, spans["sentence"].to_numpy(), end) for end in ("left", "right"))
    first, last = start + spans["first"].to_numpy(), start + spans["last"].to_numpy()
    instances = spans["instance"].to_numpy()
    found = {}

    content = np.flatnonzero((tokens["content"] & (tokens["token"] == tokens["start"])).to_numpy())
    lemmas = numbers["word"].to_numpy()[content]
    opening, before, after, closing = (
        np.searchsorted(content, row) for row in (start, first, last + 1, stop)
    )
    for kind, reach in BAGS.items():
        lows = np.concatenate([np.maximum(opening, before - reach), after])
        lengths = np.concatenate([before, np.minimum(closing, after + reach)]) - lows
        found[kind] = np.repeat(np.tile(instances, 2), lengths), lemmas[expand(lows, lengths)]

    for kind, (step, term) in PLACES.items():
        rows = (last if step > 0 else first) + step
        terms = numbers[term].to_numpy().take(rows, mode="clip")
        found[kind] = instances, np.where((start <= rows) & (rows < stop), terms, 0)

    if blank:
        del found["form"], found["shape"]
    tables = (
        pl.DataFrame({"instance": owners, "feature": terms * len(KINDS) + KINDS.index(kind)})
        for kind, (owners, terms) in found.items()
    )
    return pl.concat(tables).filter(pl.col("feature") >= 0).cast(pl.UInt32)


def new_context(
    tokens: pl.DataFrame, spans: pl.DataFrame, vocabulary: pl.Series, blank: bool = False
) -> pl.DataFrame:
    """`context_features` with their `term`, for text that was not learned from.

    A term that the corpora lack is numbered after their own, since its vector still says something.
    """
    terms = terms_of(tokens)["term"]
    vocabulary = pl.concat([vocabulary, terms.filter(~terms.is_in(vocabulary.implode())).sort()])
    features = context_features(tokens, spans, vocabulary, blank)
    return features.with_columns(term=pl.lit(vocabulary).gather(TERM))
