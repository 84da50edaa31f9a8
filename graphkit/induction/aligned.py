"""The aligned sentences that senses are learned from, or tested on."""

import polars as pl

from graphkit.base.schemas import TOKEN
from graphkit.base.shards import Shard
from graphkit.induction.lexicons import same_part_of_speech
from graphkit.induction.senses import Senses
from graphkit.lexicon.function_words import mark_content

COLUMNS = [*TOKEN, "upos", "form", "folded", "word", "pos", "start", "end"]

type Bitext = tuple[Shard, Shard]


def translated(bitext: Bitext) -> pl.DataFrame:
    """The PAIRS that stand."""
    return bitext[1].read("pairs").filter("linked", same_part_of_speech())


def tokens_on(senses: Senses, bitext: Bitext) -> pl.DataFrame:
    """The tokens on the side of `senses`, with `content` marked."""
    return mark_content(
        bitext[senses.side == "source"].read("tokens", COLUMNS), senses.read("function_words")
    )


def spans_on(side: str, pairs: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """PAIRS with the `first` and `last` token of the word on one side, whose `tokens` are given."""
    if side == "source":
        return pairs
    ends = tokens.select(*TOKEN, first="token", last="end")
    return pairs.drop("first", "last").join(ends, on=TOKEN)
