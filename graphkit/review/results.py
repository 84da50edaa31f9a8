"""A workspace's results as the user sees them, with her decisions applied."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graphkit.base.schemas import GRAPH, Schema, empty, strings
from graphkit.base.shards import Side
from graphkit.base.storage import Tables
from graphkit.induction.senses import Induced
from graphkit.inventory import Inventory
from graphkit.inventory.known import Original
from graphkit.links.table import LINKS
from graphkit.review.decisions import Decisions, Move, read_decisions
from graphkit.review.following import follow
from graphkit.review.words import Words


@dataclass(frozen=True)
class Results:
    inventory: Inventory
    method: str
    languages: list[str]
    corpora: list[Side]  # with their text, tokens and tags
    lexicons: list[Tables]
    decided: Tables | None  # the `links` stage
    induced: Induced | None
    about: Mapping[str, Mapping[str, str]]  # what each language's wordnet says of itself
    skipped: Mapping[str, Path]  # for each corpus, the list of what its reader left out
    words: Words
    own: Sequence[str]  # the ids of the words that a person added under an earlier release
    known: Callable[[], pl.DataFrame]  # the entries of the known wordnets
    originals: Callable[[], list[Original]]
    ids: Tables | None  # those that links were exported with
    file: Path  # of the decisions
    labels: Path  # the folder of the team's translations of the page

    def decisions(self, file: Path) -> Decisions:
        """What a decisions file comes to, on today's words."""
        return follow(read_decisions(file, self.inventory, self.languages), self.words, self.own)

    def moves(self) -> pl.DataFrame:
        return self._read("moves", strings(*Move._fields))

    def links(self) -> pl.DataFrame:
        return self._read("links", LINKS)

    def added(self, table: str) -> pl.DataFrame:
        """The rows of `Synset` or `IS_A` that review has added to the inventory's."""
        return self._read(table, GRAPH[table])

    def with_added(self, table: str) -> pl.DataFrame:
        return pl.concat([self.inventory.read(table), self.added(table)])

    def target_sets(self, links: pl.DataFrame) -> pl.DataFrame:
        """source, target and count for the words of `links`, over all corpora, the commonest first."""
        aligned = pl.concat(
            lexicon.read("aligned", ["source", "target", "count"]) for lexicon in self.lexicons
        )
        # A corrected lemma has the target set of the word that it corrects.
        moved = aligned.join(self._read("corrections", strings("source", "corrected")), on="source")
        return (
            pl.concat([aligned, moved.select(pl.col("corrected").alias("source"), "target", "count")])
            .join(links.select("source"), on="source", how="semi")
            .group_by("source", "target")
            .sum()
            .sort("source", "count", "target", descending=[False, True, False])
        )

    def _read(self, table: str, schema: Schema) -> pl.DataFrame:
        return self.decided.read(table) if self.decided and table in self.decided else empty(schema)
