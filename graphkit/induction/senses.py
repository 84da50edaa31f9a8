"""What was learned of one language pair, as it lies in a folder."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graphkit.induction import OTHER
from graphkit.storage import read_table, write_table


@dataclass(frozen=True)
class Senses:
    """One side's tables. They hold the senses of its words, as clusters of the other side's.

    lexicon         `lexicons.LEXICON`
    vocabulary      the terms that features stand for
    function_words  the forms that are not content words where a text has no tags
    spellings       the runs of tokens by which a translation's words are found in new text
    contexts        pair, feature, count and weight, on this side of each pair's sentences
    similarities    entry, pair, other; their `similarity` on this side, and `translated` on the other
    members         `cluster` beside a LEXICON row
    clusters        `describing.CLUSTERS`
    """

    folder: Path
    side: str

    @property
    def other(self) -> Senses:
        return Senses(self.folder, OTHER[self.side])

    @property
    def vocabulary(self) -> pl.Series:
        return self.read("vocabulary")["term"]

    def read(self, table: str, columns: list[str] | None = None) -> pl.DataFrame:
        return read_table(self._path(table), columns)

    def write(self, table: str, rows: pl.DataFrame) -> None:
        write_table(rows, self._path(table))

    def contexts(self, *conditions: pl.Expr, **among: pl.Series) -> pl.DataFrame:
        """The rows of `contexts` whose named columns are `among` these values, without holding the rest."""
        wanted = [pl.col(column).is_in(values.unique().implode()) for column, values in among.items()]
        return pl.scan_parquet(self._path("contexts"), glob=False).filter(*wanted, *conditions).collect()

    def _path(self, table: str) -> Path:
        return self.folder / f"{self.side}-{table}.parquet"
