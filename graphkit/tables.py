"""The tables that pass between stages. Token tables are sharded by sentence, alike on every side of a corpus.

Sentences count from 0 through the whole corpus, and tokens from 0 in their sentence. As in Diab's paper,
*target* is the language of the inventory (English) and *source* is its translation.
"""

from collections.abc import Mapping
from typing import Any

import polars as pl

SHARD_SENTENCES = 5_000


def schema(columns: Mapping[str, Any]) -> pl.Schema:
    """`pl.Schema`, whose own annotation refuses plain and nested types side by side."""
    return pl.Schema(columns)


# `sentences-N`: every sentence, with "" where there is none.
SENTENCES = schema({"sentence": pl.UInt32, "text": pl.String})

# `given-N`, for CoNLL-U input only: its word lines. `syntax` is XPOS to DEPS, joined by tabs.
# `lemma`, `upos` and `misc` are null where the file has `_`.
GIVEN = schema(
    {
        "sentence": pl.UInt32,
        "token": pl.UInt32,
        "form": pl.String,
        "lemma": pl.String,
        "upos": pl.String,
        "syntax": pl.String,
        "misc": pl.String,
    }
)

# `notes-N`, for CoNLL-U input only: comments, ranges and empty nodes, in the file's order.
# Each line stands before the word numbered `token`.
NOTES = schema({"sentence": pl.UInt32, "token": pl.UInt32, "line": pl.String})

# `tokens-N`: the columns of GIVEN, filled in, and the *unit* that each token belongs to.
TOKENS = schema(
    {
        **GIVEN,
        "folded": pl.String,  # the form, by `words.fold`
        "word": pl.String,  # the unit's folded lemma: "take place" on both tokens of *took place*
        "pos": pl.String,  # n, v, a or r; null for function words, and for translations without given tags
        "start": pl.UInt32,  # the unit's first token
        "end": pl.UInt32,  # its last
    }
)

# `alignment-N`: each pair of tokens that the aligner links, or that either direction alone would link.
ALIGNMENT = schema(
    {
        "sentence": pl.UInt32,
        "target": pl.UInt32,
        "source": pl.UInt32,
        "probability": pl.Float32,
        "linked": pl.Boolean,  # the aligner's answer
        "forward": pl.Boolean,  # this English token is the source token's best choice
        "backward": pl.Boolean,  # this source token is the English token's best choice
    }
)

# The graph. A table is named after its label or edge type; edges start with the ids `from` and `to`.
WORD = {"id": pl.String, "lang": pl.String, "lemma": pl.String, "pos": pl.String}
EDGE = {"from": pl.String, "to": pl.String}
GRAPH = {
    "Synset": schema(
        {
            "id": pl.String,
            "ili": pl.String,
            "name": pl.String,
            "pos": pl.String,
            "gloss": pl.String,
            "ic": pl.Float64,
        }
    ),
    "TargetWord": schema(WORD),
    "SourceWord": schema({**WORD, "written": pl.String}),  # lemma "haus", written "Haus"
    "Cluster": schema(
        {
            "id": pl.String,
            "name": pl.String,
            "lang": pl.String,  # of its members
            "size": pl.Int64,
            "score": pl.Float64,
            "features": pl.List(pl.String),
        }
    ),
    "IS_A": schema(EDGE),
    "RELATED": schema({**EDGE, "type": pl.String}),
    "HAS_SENSE": schema({**EDGE, "rank": pl.Int64, "count": pl.Int64, "key": pl.String}),
    "ALIGNED_TO": schema(
        {
            **EDGE,
            "corpus": pl.String,
            "count": pl.Int64,
            "forward": pl.Int64,
            "backward": pl.Int64,
            "senses": pl.List(
                pl.String
            ),  # the synsets that the pair's tokens were tagged with, commonest first
            "sense_counts": pl.List(pl.Int64),
        }
    ),
    "LINKED_TO": schema(
        {
            **EDGE,
            "confidence": pl.Float64,
            "count": pl.Int64,
            "method": pl.String,
            "known": pl.Boolean,
            "review": pl.String,  # "accepted", "rejected" or ""
            "publish": pl.Boolean,
            "via": pl.List(pl.String),  # English lemmas, commonest first
            "subsumer": pl.String,  # a synset id, or ""
            "evidence": pl.List(pl.String),  # what each kind of evidence gave: "context +1.2"
            "examples": pl.List(pl.String),  # "English sentence ||| translation"
        }
    ),
    "HAS_CLUSTER": schema(EDGE),
    "CONTAINS": schema({**EDGE, "count": pl.Int64, "features": pl.List(pl.String)}),
    "MATCHES": schema({**EDGE, "support": pl.Float64}),  # from a cluster to a synset
}


def gap_after() -> pl.Expr:
    """What follows each token in its sentence: a space, or nothing."""
    return (
        pl.when(pl.col("misc").str.contains("SpaceAfter=No", literal=True))
        .then(pl.lit(""))
        .otherwise(pl.lit(" "))
    )


def lemma_of(word: str) -> pl.Expr:
    """The lemma in a column of word ids."""
    return pl.col(word).str.splitn(":", 2).struct[1].str.head(-2)


def word_nodes(ids: pl.Series) -> pl.DataFrame:
    """The WORD columns for these ids, each once and in order."""
    lang = pl.col("id").str.splitn(":", 2).struct[0]
    table = ids.unique().sort().to_frame("id")
    return table.with_columns(lang=lang, lemma=lemma_of("id"), pos=pl.col("id").str.tail(1))
