"""The aligned sentences that senses are learned from, or tested on."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graphkit.induction.lexicons import same_part_of_speech
from graphkit.induction.senses import Senses
from graphkit.lexicon.pairs import mark_content
from graphkit.storage import read_table

COLUMNS = ["sentence", "token", "upos", "folded", "word", "pos", "start", "end"]


@dataclass(frozen=True)
class Shard:
    target: Path  # TOKENS
    source: Path
    pairs: Path  # PAIRS
    sentences: range  # those of its corpus that may be read

    def read(self, table: str) -> pl.DataFrame:
        rows = read_table(getattr(self, table), None if table == "pairs" else COLUMNS)
        return rows.filter(pl.col("sentence").is_between(self.sentences.start, self.sentences.stop, "left"))

    def tokens(self, senses: Senses) -> pl.DataFrame:
        """One side's tokens, with `content` marked."""
        return mark_content(self.read(senses.side), senses.read("function_words"))

    def translated(self) -> pl.DataFrame:
        """The PAIRS that stand."""
        return self.read("pairs").filter("linked", same_part_of_speech())


def spans_on(side: str, pairs: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """PAIRS with the `first` and `last` token of the word on one side, whose `tokens` are given."""
    if side == "source":
        return pairs
    ends = tokens.select("sentence", "token", first="token", last="end")
    return pairs.drop("first", "last").join(ends, on=["sentence", "token"])
