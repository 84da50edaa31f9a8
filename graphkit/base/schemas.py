"""The tables that pass between stages. Token tables are sharded by sentence, alike on every side of a corpus.

Sentences count from 0 through the whole corpus, and tokens from 0 in their sentence. As in Diab's paper,
*target* is the language of the inventory (English) and *source* is its translation.
"""

from typing import Any

import polars as pl

type Schema = dict[Any, Any]  # names and types. Polars' own annotations refuse a narrower kind of key

TOKEN = ["sentence", "token"]  # the columns that name a token
LINK = ["source", "synset"]  # and a link


def strings(*names: str) -> Schema:
    return dict.fromkeys(names, pl.String)


def counts(*names: str) -> Schema:
    return dict.fromkeys(names, pl.Int64)


def numbers(*names: str) -> Schema:
    """Columns that number things, such as sentences, tokens and rows."""
    return dict.fromkeys(names, pl.UInt32)


def flags(*names: str) -> Schema:
    return dict.fromkeys(names, pl.Boolean)


def empty(schema: Schema) -> pl.DataFrame:
    return pl.DataFrame(schema=schema)


# `sentences-N`: every sentence, with "" where there is none.
SENTENCES = numbers("sentence") | strings("text")

# `documents`, for text that came as whole documents: the first sentence of each, and its name.
DOCUMENTS = numbers("sentence") | strings("document")

# `given-N`, for CoNLL-U input only: its word lines. `syntax` is XPOS to DEPS, joined by tabs.
# `lemma`, `upos` and `misc` are null where the file has `_`.
GIVEN = numbers(*TOKEN) | strings("form", "lemma", "upos", "syntax", "misc")

# `notes-N`, for CoNLL-U input only: comments, ranges and empty nodes, in the file's order.
# Each line stands before the word numbered `token`.
NOTES = numbers(*TOKEN) | strings("line")

# `tokens-N`: the columns of GIVEN, filled in, and the *unit* that each token belongs to.
TOKENS: Schema = {
    **GIVEN,
    # `text[char_start:char_end]` is the token. Both are null if a CoNLL-U file's own text lacks it.
    **numbers("char_start", "char_end"),
    "folded": pl.String,  # the form, by `languages.fold`
    "word": pl.String,  # the unit's folded lemma: "take place" on both tokens of *took place*
    "pos": pl.String,  # n, v, a or r; null for function words, and for translations without given tags
    **numbers("start", "end"),  # the unit's first token, and its last. A split verb's are both the verb
    "listed": pl.Boolean,  # on a translation, whether the lemmatiser's dictionary has the form
}

# `alignment-N`: each pair of tokens that the aligner links, or that either direction alone would link.
ALIGNMENT: Schema = {
    **numbers("sentence", "target", "source"),
    "probability": pl.Float32,
    "linked": pl.Boolean,  # the aligner's answer
    "forward": pl.Boolean,  # this English token is the source token's best choice
    "backward": pl.Boolean,  # this source token is the English token's best choice
}

# The graph. A table is named after its label or edge type; edges start with the ids `from` and `to`.
WORD, EDGE, TEXTS = strings("id", "lang", "lemma", "pos"), strings("from", "to"), pl.List(pl.String)
GRAPH: dict[str, Schema] = {
    "Synset": {**strings("id", "ili", "name", "pos", "gloss"), "ic": pl.Float64},
    "TargetWord": WORD,
    "SourceWord": WORD | strings("written"),  # lemma "haus", written "Haus"
    "Cluster": {**strings("id", "name", "lang"), "size": pl.Int64, "score": pl.Float64, "features": TEXTS},
    "IS_A": EDGE,
    "RELATED": EDGE | strings("type"),
    "HAS_SENSE": EDGE | counts("rank", "count") | strings("key"),
    "ALIGNED_TO": {
        **EDGE,
        "corpus": pl.String,
        **counts("count", "forward", "backward"),
        "senses": TEXTS,  # the synsets that the pair's tokens were tagged with, commonest first
        "sense_counts": pl.List(pl.Int64),
    },
    "LINKED_TO": {
        **EDGE,
        "confidence": pl.Float64,
        "count": pl.Int64,
        "method": pl.String,
        "known": pl.Boolean,
        "review": pl.String,  # "accepted", "rejected", "disputed" or ""
        "publish": pl.Boolean,
        "via": TEXTS,  # English lemmas, commonest first
        "subsumer": pl.String,  # a synset id, or ""
        "evidence": TEXTS,  # what each kind of evidence gave: "sense: context +1.2"
        "examples": TEXTS,  # "sentence ||| translation", and " ||| document" if it has one
    },
    "HAS_CLUSTER": EDGE,
    "CONTAINS": {**EDGE, "count": pl.Int64, "features": TEXTS},
    "MATCHES": {**EDGE, "support": pl.Float64},  # from a cluster to a synset
}


def graph_schemas(*tables: str) -> dict[str, Schema]:
    return {table: GRAPH[table] for table in tables}


def gap_after() -> pl.Expr:
    """What follows each token in its sentence: a space, or nothing."""
    joined = pl.col("misc").str.contains("SpaceAfter=No", literal=True)
    return pl.when(joined).then(pl.lit("")).otherwise(pl.lit(" "))
