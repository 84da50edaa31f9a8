"""Induced senses, as they are read."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from graphkit.base.schemas import GRAPH, empty
from graphkit.base.storage import Tables
from graphkit.corpus.tokens import Analysis
from graphkit.errors import InputError
from graphkit.induction import OTHER
from graphkit.induction.matches import SUPPORTED, match_clusters
from graphkit.inventory import Inventory
from graphkit.languages import base_language
from graphkit.languages.tags import choose_language, language_tag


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

    tables: Tables  # of one language pair
    side: str

    @property
    def other(self) -> Senses:
        return Senses(self.tables, OTHER[self.side])

    @property
    def vocabulary(self) -> pl.Series:
        return self.read("vocabulary")["term"]

    def read(self, table: str, columns: list[str] | None = None) -> pl.DataFrame:
        return (self.tables / self.side).read(table, columns)

    def write(self, table: str, rows: pl.DataFrame) -> None:
        (self.tables / self.side).write(table, rows)

    def contexts(self, *conditions: pl.Expr, **among: pl.Series) -> pl.DataFrame:
        """The rows of `contexts` whose named columns are `among` these values, without holding the rest."""
        wanted = [pl.col(column).is_in(values.unique().implode()) for column, values in among.items()]
        rows = pl.scan_parquet((self.tables / self.side).path("contexts"), glob=False)
        return rows.filter(*wanted, *conditions).collect()


@dataclass(frozen=True)
class Direction:
    """From words of `lang` to their equivalents in `to`."""

    lang: str
    to: str
    senses: Senses

    @property
    def reverse(self) -> Direction:
        return Direction(self.to, self.lang, self.senses.other)


@dataclass(frozen=True)
class Induced:
    """The senses of all of a workspace's languages."""

    english: str
    clusters: Tables
    matches: Tables | None  # there are none until the corpora are tagged
    analyses: Mapping[str, Analysis]  # how each language's corpora were read, English first

    @property
    def languages(self) -> list[str]:
        return list(self.analyses)[1:]

    @property
    def inventory(self) -> Inventory:
        inventory = self.analyses[self.english].inventory
        assert inventory
        return inventory

    def both_ways(self, lang: str) -> list[Direction]:
        forward = Direction(self.english, lang, Senses(self.clusters / lang, "target"))
        return [forward, forward.reverse]

    def directions_from(self, lang: str, to: str | None = None) -> list[Direction]:
        """English has senses in each language of the workspace, and the others have theirs in English."""
        found = [one for other in self.languages for one in self.both_ways(other) if one.lang == lang]
        if to and not (found := [one for one in found if one.to == self.language(to)]):
            raise InputError(
                f"No senses lead from {lang} to {to}. One of the two, and only one, must be {self.english}."
            )
        return found

    def language(self, name: str) -> str:
        """English, or the translation's language that the user means."""
        try:
            return choose_language(
                self.english if base_language(language_tag(name)) == self.english else name,
                list(self.analyses),
            )
        except InputError as error:
            raise InputError(
                f"{name} is not one of the workspace's languages: {', '.join(self.analyses)}."
            ) from error

    def matched(self) -> pl.DataFrame:
        """MATCHES, each cluster's best first."""
        return self.matches.read("MATCHES") if self.matches else empty(GRAPH["MATCHES"])

    def synsets_of(self, senses: Senses) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The best `synset` of each `pair` that has one, and of each `cluster`."""
        supported = (
            (self.matches / senses.tables.folder.name).read("supported") if self.matches else empty(SUPPORTED)
        )
        matches = match_clusters(senses.read("members"), supported)
        of_pairs = supported.select("pair", "synset").unique("pair", keep="first")
        return of_pairs, matches.select("cluster", "synset").unique("cluster", keep="first")
