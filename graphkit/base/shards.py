"""What algorithms are given of a corpus: its sides, whose token tables they read a shard at a time."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from graphkit.base.storage import Tables

if TYPE_CHECKING:
    import polars as pl

SHARD_SENTENCES = 5_000
NAMES = ("corpus", "name")  # of a side. Its tokens and alignments are the same under any others


@dataclass(frozen=True)
class Side:
    """One language of a corpus. The English side stands for the whole corpus, and has the `translations`."""

    corpus: str
    name: str
    lang: str
    sentences: int
    tables: Mapping[str, Tables]  # the sharded tables that may be read, by name
    translations: tuple[Side, ...] = ()
    empty: int = 0  # sentences
    lemmas: bool = True  # whether its words are lemmas, or forms
    only: range | None = None  # the sentences that may be read, if not all
    without: Tables | None = None  # where an `aside` table lists sentences that are not read

    @property
    def key(self) -> str:
        """`news.es`: unique in a workspace, and the stem of the side's output files."""
        return f"{self.name}.{self.lang}"

    @property
    def documents(self) -> pl.DataFrame:
        from graphkit.base.schemas import DOCUMENTS, empty

        text = self.tables["sentences"]
        return text.read("documents") if "documents" in text else empty(DOCUMENTS)

    @property
    def shards(self) -> list[Shard]:
        return [Shard(self, number) for number in range(-(-self.sentences // SHARD_SENTENCES))]


@dataclass(frozen=True)
class Shard:
    """A run of one side's sentences. All sides of a corpus are cut at the same places."""

    side: Side
    number: int

    @property
    def sentences(self) -> range:
        return range(self.side.sentences)[self.number * SHARD_SENTENCES :][:SHARD_SENTENCES]

    @property
    def translations(self) -> list[Shard]:
        return [Shard(side, self.number) for side in self.side.translations]

    def has(self, table: str) -> bool:
        return self.side.tables[table].path(table, self.number).exists()

    def read(self, table: str, columns: list[str] | None = None) -> pl.DataFrame:
        rows, only = self.side.tables[table].read(table, columns, self.number), self.side.only
        if only is not None:
            rows = rows.filter(rows["sentence"].is_between(only.start, only.stop, "left"))
        if self.side.without and (aside := self.side.without.read("aside", ["sentence"], self.number)).height:
            rows = rows.join(aside, on="sentence", how="anti", maintain_order="left")
        return rows

    def write(self, out: Tables, table: str, rows: pl.DataFrame) -> None:
        """For a stage that writes several sides, each into a folder of its own."""
        (out / self.side.key).write(table, rows, self.number)

    def written(self, out: Tables, table: str) -> pl.DataFrame:
        return (out / self.side.key).read(table, shard=self.number)


def as_evidence(corpus: Side, aside: Tables | None = None) -> Side:
    """A corpus and its one translation, without the pairs that are set aside."""
    (source,) = corpus.translations
    without = aside or source.tables["aside"]
    return replace(corpus, without=without, translations=(replace(source, without=without),))


def bitexts(corpora: Iterable[Side]) -> list[tuple[Shard, Shard]]:
    """Each English shard beside each of its translations."""
    return [
        pair
        for english in corpora
        for side in english.translations
        for pair in zip(english.shards, side.shards, strict=True)
    ]
