"""A workspace's results as the user sees them, with her decisions applied."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from graphkit.base.schemas import GRAPH, LINK, Schema, empty, flags, strings
from graphkit.base.shards import Side
from graphkit.base.storage import Tables
from graphkit.induction.senses import Induced
from graphkit.inventory import Inventory
from graphkit.inventory.known import Original
from graphkit.links.publishing import published_from
from graphkit.links.table import LINKS
from graphkit.review import log
from graphkit.review.decisions import Decisions, Move, decisions_in
from graphkit.review.following import follow
from graphkit.review.opinions import standing
from graphkit.review.words import Words

OPINIONS = strings(*LINK, "reviewer", "review", "date", "note")
WRITINGS = strings("lang", "synset", "definition") | flags("gap")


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
    cutoffs: Mapping[str, float] = field(default_factory=dict)  # by language, where an export has its own
    _last: dict[object, tuple[log.Rows, Decisions]] = field(default_factory=dict, compare=False, repr=False)

    def decisions_in(self, rows: log.Rows) -> Decisions:
        """What these rows come to, on today's words."""
        return follow(decisions_in(rows, self.inventory, self.languages), self.words, self.own)

    def decisions(self) -> Decisions:
        """As the file is now, which may be ahead of `links`."""
        return self._on_disk()[1]

    def taken(self) -> list[str]:
        """The ids of the page's steps that the decisions hold, undone ones too."""
        steps = dict.fromkeys(row.step for _, row in self._on_disk()[0])
        return [step.removeprefix(log.PAGE) for step in steps if step.startswith(log.PAGE)]

    def opinions(self) -> pl.DataFrame:
        """OPINIONS: each reviewer's standing verdict and note on each link. One of the two may be empty."""
        found, rows = self.decisions(), []
        verdicts, notes = found.histories(), found.by_link(found.notes)
        for link in sorted(verdicts.keys() | notes.keys()):
            said, noted = (
                {
                    who: one
                    for who, one in standing(table[link][1] if link in table else []).items()
                    if one.said
                }
                for table in (verdicts, notes)
            )
            for who, one in sorted((noted | said).items()):
                review, note = (part[who].said if who in part else "" for part in (said, noted))
                rows.append((*link, one.reviewer, review, one.date, note))
        return pl.DataFrame(rows, OPINIONS, orient="row")

    def writings(self) -> pl.DataFrame:
        """WRITINGS: the team's definitions and lexical gaps, without those on which reviewers differ."""
        rows = [(*key, *written) for key, written in self.decisions().writings().items()]
        return pl.DataFrame(rows, WRITINGS, orient="row")

    def moves(self) -> pl.DataFrame:
        return self._read("moves", strings(*Move._fields))

    def corrections(self) -> pl.DataFrame:
        """Each `source` word that review has moved links from, and the `corrected` word that has them."""
        return self._read("corrections", strings("source", "corrected"))

    def links(self) -> pl.DataFrame:
        links = self._read("links", LINKS)
        return links.with_columns(publish=published_from(self.cutoffs)) if self.cutoffs else links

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
        moved = aligned.join(self.corrections(), on="source")
        return (
            pl.concat([aligned, moved.select(pl.col("corrected").alias("source"), "target", "count")])
            .join(links.select("source"), on="source", how="semi")
            .group_by("source", "target")
            .sum()
            .sort("source", "count", "target", descending=[False, True, False])
        )

    def _on_disk(self) -> tuple[log.Rows, Decisions]:
        if not (found := self._last.get(version := log.version(self.file))):
            self._last.clear()
            found = self._last[version] = (rows := log.read_log(self.file)), self.decisions_in(rows)
        return found

    def _read(self, table: str, schema: Schema) -> pl.DataFrame:
        return self.decided.read(table) if self.decided and table in self.decided else empty(schema)
