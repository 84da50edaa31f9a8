"""Make decisions. The terminal, the spreadsheet and the Python API all go through `Review`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl

from graphkit.base.ids import lang_of, lemma_of, pos_of
from graphkit.base.storage import digest
from graphkit.errors import InputError
from graphkit.languages import fold
from graphkit.languages.tags import choose_language
from graphkit.links.publishing import is_offensive
from graphkit.links.table import LONG_SHOT
from graphkit.review import decisions, sheet
from graphkit.review.decisions import Decision, Word, word_named
from graphkit.review.results import Results
from graphkit.review.rows import tidy
from graphkit.review.synsets import Synset, Synsets


class Review:
    """Each decision is on disk when its method returns. A synset is named by its id, its ILI or its name.

    `lang` may be left out where the review has one language.

    >>> with workspace.review("fr") as review:
    ...     review.accept("berge", "bank.n.01", note="a synonym of rive")
    ...     review.undo()[0].lemma
    'berge'
    """

    def __init__(self, file: Path, results: Results, lang: str | None = None) -> None:
        self.file, self.results, self.inventory = file, results, results.inventory
        self.languages = [choose_language(lang, results.languages)] if lang else results.languages
        self.steps: list[list[Decision]] = []  # what `undo` takes back
        self._pending: list[Decision] | None = None
        self.decided = results.decisions(file)

    @property
    def synsets(self) -> Synsets:
        return self.decided.synsets

    def links(self, word: str | None = None) -> pl.DataFrame:
        """The undecided links, most useful first; or all that a word of either language has.

        A decision is useful where it is likely to change what is published, and the link is frequent.
        Offensive senses come before all others, since only a person can publish one.
        """
        links = self.results.links().filter(pl.col("lang").is_in(self.languages))
        if not word:
            links = links.filter(~pl.col("known") | is_offensive(), review="")
        else:
            own = lemma_of("source").is_in([fold(word, lang) for lang in self.languages])
            links = links.filter(own | pl.col("via").list.contains(fold(word, self.inventory.lang)))
            if links.is_empty():
                raise InputError(f"{word!r} has no links. `graphkit show WORD` finds a form's lemma.")
        mistaken = pl.when("publish").then(1 - pl.col("confidence")).otherwise("confidence")
        waiting = is_offensive() & (pl.col("confidence") >= LONG_SHOT) & (pl.col("review") == "")
        return links.sort(waiting, mistaken * pl.col("count").log1p(), descending=True, maintain_order=True)

    def clusters(self) -> pl.DataFrame:
        """The induced senses: id, lang, pos, their `lemmas` and `english` words, `features`, `count`, `matched`.

        Those that match no synset come first, and the commonest of them.
        """
        if not (induced := self.results.induced):
            raise InputError("No senses have been induced yet. Run `graphkit induce` first.")
        owners = induced.clusters.read("HAS_CLUSTER").select(id="to", word="from", count=pl.lit(0, pl.Int64))
        members = induced.clusters.read("CONTAINS").select(id="from", word="to", count="count")
        matched = induced.matched()["from"].implode()
        english = lang_of("word") == self.inventory.lang
        return (
            pl.concat([owners, members])
            .sort("count", "word", descending=[True, False])
            .group_by("id")
            .agg(
                lang=lang_of("word").filter(~english).first(),
                pos=pos_of("word").filter(~english).first(),
                lemmas=lemma_of("word").filter(~english),
                english=lemma_of("word").filter(english),
                count=pl.col("count").sum(),
            )
            .filter(pl.col("lang").is_in(self.languages))
            .join(induced.clusters.read("Cluster", ["id", "features"]), on="id")
            .with_columns(matched=pl.col("id").is_in(matched))
            .sort("matched", -pl.col("count"), "id")
            # Both directions find some.
            .unique(["lang", "pos", "lemmas", "matched"], keep="first", maintain_order=True)
        )

    def standing(self, link: Mapping[str, Any]) -> tuple[Word, str]:
        """For a row of `links()`: its word and its review, after what has been decided since."""
        word = self.decided.corrected(Word(link["lang"], link["lemma"], link["pos"]), link["synset"])
        return word, self.decided.reviews().get((word.id, link["synset"]), (word, ""))[1]

    def accept(self, lemma: str, synset: str, *, lang: str = "", note: str = "") -> None:
        """Publish this link. The word and the link may both be new."""
        row = self._row("accept", lemma, lang, self.synsets[synset], note=tidy(note))
        with self.together():
            if self._passes_for_a_form(Word(row.lang, row.lemma, row.pos), row.synset):
                self._record(row._replace(decision="correct", new_lemma=row.lemma, note=""))
            self._record(row)

    def reject(self, lemma: str, synset: str, *, lang: str = "", note: str = "") -> None:
        """Never publish this link."""
        self._record(self._row("reject", lemma, lang, self.synsets[synset], note=tidy(note)))

    def clear(self, lemma: str, synset: str, *, lang: str = "", note: str = "") -> None:
        """Leave this link to the tagger again."""
        self._record(self._row("clear", lemma, lang, self.synsets[synset], note=tidy(note)))

    def correct(self, lemma: str, new_lemma: str, *, pos: str = "", synset: str = "", lang: str = "") -> None:
        """Respell a word: in all its links for this part of speech, or only in its link to this synset."""
        if not tidy(new_lemma):
            raise InputError(f"The right spelling of {lemma!r} is missing.")
        found = self.synsets[synset] if synset else None
        self._record(self._row("correct", lemma, lang, found, pos, new_lemma=tidy(new_lemma)))

    def add_synset(
        self, lemmas: str | Sequence[str], hypernym: str, definition: str, *, lang: str = ""
    ) -> str:
        """Make a synset of these words under `hypernym`. Returns its id."""
        above, definition = self.synsets[hypernym], tidy(definition)
        if not (definition and lemmas):
            raise InputError("A new synset needs a definition, and at least one word.")
        lang = self._language(lang)
        name = self._name_for(lang, above, definition)
        with self.together():
            self._record(Decision("new", lang, "", above.pos, *self._cells(above), "", name, definition))
            self.synsets.add(name, above, definition)
            for lemma in [lemmas] if isinstance(lemmas, str) else lemmas:
                self.accept(lemma, name, lang=lang)
        return name

    def define(self, synset: str, definition: str) -> None:
        """Correct the definition of a synset that you made. It keeps its id."""
        found, definition = self.synsets[synset], tidy(definition)
        if not found.hypernym:
            raise InputError(
                f"{found.name} is {self.inventory.base_name}'s. Only your own synsets can be redefined."
            )
        if not definition:
            raise InputError(f"The definition of {found.name} is missing.")
        above = self._cells(self.synsets[found.hypernym])
        self._record(Decision("new", "", "", found.pos, *above, "", found.id, definition))

    def write_sheet(self, path: Path | str, links: pl.DataFrame) -> None:
        """Write some of `links()` to a new spreadsheet: .xlsx, .csv or .tsv."""
        sheet.write_sheet(self.inventory, links, Path(path))

    def read_sheet(self, path: Path | str) -> None:
        """Record what is new in an edited spreadsheet. One mistake in it, and nothing is recorded."""
        with self.together():
            for row in sheet.read_sheet(Path(path), self.decided, self.word, self._passes_for_a_form):
                self._record(
                    row._replace(ili=self.synsets[row.synset].ili, inventory=self.inventory.base_name)
                )

    def undo(self) -> list[Decision]:
        """Take back this review's last step. Returns its decisions."""
        if not self.steps:
            raise InputError("There is nothing to undo.")
        decisions.append(self.file, [row._replace(decision="undo") for row in self.steps[-1]])
        self.decided = self.results.decisions(self.file)
        return self.steps.pop()

    @contextmanager
    def together(self) -> Iterator[None]:
        """Make the block's decisions one step: all are written, or none."""
        if self._pending is not None:
            yield
            return
        self._pending = []
        try:
            yield
            if self._pending:
                decisions.append(self.file, self._pending)
                self.steps.append(self._pending)
                for row in self._pending:
                    decisions.take(self.decided, row, self.languages)
        finally:
            self._pending = None

    def word(self, lemma: str, lang: str, synset: Synset | None, pos: str = "") -> Word:
        return word_named(tidy(lemma), self._language(lang), pos, synset, self.languages)

    def _name_for(self, lang: str, above: Synset, definition: str) -> str:
        """The same meaning gets the same id. An id whose synset has been redefined is taken."""
        new = self.synsets.new
        names = (
            f"new-{digest(lang, above.ili or above.id, definition, *range(tries))[:8]}-{above.pos}"
            for tries in count()
        )
        alike = [one.id for one in new.values() if (one.hypernym, one.gloss) == (above.id, definition)]
        return alike[0] if alike else next(name for name in names if name not in new)

    def _passes_for_a_form(self, word: Word, synset: str) -> bool:
        """Whether a word that she adds, such as *lunettes*, might follow *lunette* as if it were an old lemma.

        A correction to itself then says that it is meant as it stands.
        """
        words = self.results.words
        if word.id not in words.heirs([word.id]) or word.id in words.linkable([synset]).get(synset, ()):
            return False
        hers = {(right.id, scope) for (_, scope), right in self.decided.lemmas.items()}
        return self.decided.corrected(word, synset) == word and not hers & {(word.id, ""), (word.id, synset)}

    def _record(self, row: Decision) -> None:
        with self.together():
            assert self._pending is not None
            self._pending.append(row)

    def _row(
        self, decision: str, lemma: str, lang: str, synset: Synset | None, pos: str = "", **rest: str
    ) -> Decision:
        word = self.word(lemma, lang, synset, pos)
        return Decision(decision, *word, *self._cells(synset) if synset else ())._replace(**rest)

    def _cells(self, synset: Synset) -> tuple[str, str, str]:
        return synset.id, synset.ili, self.inventory.base_name

    def _language(self, lang: str) -> str:
        if not lang and len(self.languages) > 1:
            raise InputError(f"The language is not named. The workspace has: {', '.join(self.languages)}.")
        return choose_language(lang or self.languages[0], self.results.languages)
