"""What a tagger reads of one shard of a corpus."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graphkit.inventory import Inventory, open_inventory
from graphkit.storage import read_table

TOKEN = ["sentence", "token"]  # an English unit's place


@dataclass(frozen=True)
class Translation:
    key: str
    lang: str
    pairs: Path
    tokens: Path
    sentences: Path


@dataclass(frozen=True)
class Shard:
    corpus: str
    key: str  # of the English side
    number: int
    inventory: Path
    tokens: Path
    sentences: Path
    translations: list[Translation]

    @property
    def wordnet(self) -> Inventory:
        return open_inventory(self.inventory)

    def units(self) -> pl.DataFrame:
        """The English content words: sentence, token, end, target, their `row` among the tokens, and their case."""
        tokens = read_table(
            self.tokens, [*TOKEN, "start", "end", "word", "pos", "form", "upos"]
        ).with_row_index("row")
        capital = pl.col("form").str.contains(r"^\p{Lu}")
        cased = 0 < tokens.select(capital.mean().fill_null(0)).item() < 0.7  # not all in one case
        return tokens.filter(pl.col("pos").is_not_null(), token=pl.col("start")).select(
            *TOKEN,
            "end",
            "row",
            target=pl.format("{}:{}:{}", pl.lit(self.wordnet.lang), "word", "pos"),
            capital=cased & capital & ((pl.col("token") > 0) | (pl.col("upos") == "PROPN")),
            lower=cased & ~capital,
        )

    def pairs(self) -> pl.DataFrame:
        """The standing PAIRS of all translations, with `side` and `lang`."""
        return pl.concat(
            read_table(side.pairs)
            .filter("linked")
            .with_columns(side=pl.lit(side.key), lang=pl.lit(side.lang))
            for side in self.translations
        )
