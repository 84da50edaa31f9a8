"""Make decisions. The terminal, the spreadsheet, the page and the Python API all go through `Review`."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl

from graphkit.base.choices import GROUPS
from graphkit.base.ids import lang_of, lemma_of, pos_of
from graphkit.base.storage import digest
from graphkit.errors import InputError
from graphkit.languages import fold
from graphkit.languages.tags import choose_language
from graphkit.links.listing import chosen, ordered, status
from graphkit.review import answers, audit, sheet, team
from graphkit.review.decisions import Decisions, Word, word_named
from graphkit.review.ledger import Ledger
from graphkit.review.log import Decision, now, person
from graphkit.review.opinions import DISPUTED, differ, standing, views
from graphkit.review.results import Results
from graphkit.review.rows import at, tidy
from graphkit.review.steps import read_steps, take_steps
from graphkit.review.synsets import Synset, Synsets


class Review:
    """Each decision is on disk when its method returns. A synset is named by its id, its ILI or its name.

    `lang` may be left out where the review has one language.

    >>> with workspace.review("fr") as review:
    ...     review.accept("berge", "bank.n.01", note="a synonym of rive")
    ...     review.undo()[0].lemma
    'berge'
    """

    def __init__(
        self,
        file: Path,
        results: Results,
        lang: str | None = None,
        *,
        reviewer: str = "",
        settle: bool = False,
    ) -> None:
        self.file, self.results, self.inventory = file, results, results.inventory
        self.languages = [choose_language(lang, results.languages)] if lang else results.languages
        self.reviewer, self.settle = tidy(reviewer), settle
        self._ledger = Ledger(file, results)
        self.steps = self._ledger.steps  # what `undo` takes back

    @property
    def decided(self) -> Decisions:
        return self._ledger.decided

    @property
    def synsets(self) -> Synsets:
        return self._ledger.draft.synsets

    def links(
        self, word: str | None = None, *, sort: str | None = None, reverse: bool = False, **filters: Any
    ) -> pl.DataFrame:
        """The undecided links, most useful first; or all that a word of either language has, or that have a `status`.

        The filters and orders are those of `Workspace.list_links`. A review that settles has the disputed links
        too, and first.
        """
        links = self.results.links().filter(pl.col("lang").is_in(self.languages))
        if word:
            own = lemma_of("source").is_in([fold(word, lang) for lang in self.languages])
            links = links.filter(own | pl.col("via").list.contains(fold(word, self.inventory.lang)))
            if links.is_empty():
                raise InputError(f"{word!r} has no links. `graphkit show WORD` finds a form's lemma.")
        elif not filters.get("status"):
            links = links.filter(status().is_in([*GROUPS["undecided"], *[DISPUTED] * self.settle]))
        links = ordered(links.filter(chosen(self.inventory, **filters)), sort or "useful", reverse)
        disputed = pl.col("review") == DISPUTED
        return links.sort(~disputed, maintain_order=True) if self.settle and not sort else links

    def audit(self, n: int) -> pl.DataFrame:
        """A random sample of `n` links of each language, as rows of `links()` with an `audit` column.

        A decision counts towards the estimate of precision if it is given that cell.

        >>> with workspace.review() as review:
        ...     for link in review.audit(20).iter_rows(named=True):
        ...         review.accept(link["lemma"], link["synset"], audit=link["audit"])
        >>> workspace.status()["precision"]["fr"]["judged"]
        20
        """
        if n < 1:
            raise InputError(f"An audit needs at least one link, not {n}.")
        links, who = self.results.links(), person(self.reviewer)
        return pl.concat(audit.draw(links, self.decided, lang, n, who) for lang in self.languages)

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
        reviews = self.decided.reviews([(word, link["synset"])], link["synset"])
        return word, reviews.get((word.id, link["synset"]), (word, ""))[1]

    def said_of(self, link: Mapping[str, Any]) -> dict[str, str]:
        """For a row of `links()`: who gave which verdict, note, lemma and definition, and who sees a gap."""
        known, synset = self.decided, link["synset"]
        word = known.corrected(Word(link["lang"], link["lemma"], link["pos"]), synset)
        key, spelled = (word.id, synset), known.spelling_histories()
        notes = known.by_link(row for row in known.notes if row[1] == synset)
        own = known.definitions.get(("", synset), [])
        histories = {
            "verdicts": known.histories(synset).get(key, (word, []))[1],
            "notes": notes.get(key, (word, []))[1],
            "lemma": spelled.get(key) or spelled.get((word.id, ""), []),
            "definition": known.definitions.get((word.lang, synset), own if differ(own) else []),
            "no word for it": known.gaps.get((word.lang, synset), []),
        }
        return {what: said for what, history in histories.items() if (said := views(history))}

    def accept(self, lemma: str, synset: str, *, lang: str = "", note: str = "", audit: str = "") -> None:
        """Publish this link. The word and the link may both be new."""
        self._record(self._row("add", lemma, lang, self.synsets[synset], note=tidy(note), audit=audit))

    def reject(self, lemma: str, synset: str, *, lang: str = "", note: str = "", audit: str = "") -> None:
        """Never publish this link."""
        self._record(self._row("reject", lemma, lang, self.synsets[synset], note=tidy(note), audit=audit))

    def clear(self, lemma: str, synset: str, *, lang: str = "", note: str = "") -> None:
        """Withdraw your verdict on this link."""
        self._record(self._row("clear", lemma, lang, self.synsets[synset], note=tidy(note)))

    def note(self, lemma: str, synset: str, note: str, *, lang: str = "") -> None:
        """Write a note on this link, with no verdict. An empty one removes yours."""
        self._record(self._row("note", lemma, lang, self.synsets[synset], note=tidy(note)))

    def correct(
        self, lemma: str, new_lemma: str, *, pos: str = "", synset: str = "", lang: str = "", audit: str = ""
    ) -> None:
        """Respell a word: in all its links for this part of speech, or only in its link to this synset."""
        if not tidy(new_lemma):
            raise InputError(f"The right spelling of {lemma!r} is missing.")
        found = self.synsets[synset] if synset else None
        self._record(self._row("correct", lemma, lang, found, pos, new_lemma=tidy(new_lemma), audit=audit))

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
            for lemma in [lemmas] if isinstance(lemmas, str) else lemmas:
                self.accept(lemma, name, lang=lang)
        return name

    def define(self, synset: str, definition: str, *, lang: str = "") -> None:
        """Define any synset in your language. An empty definition withdraws yours.

        For a synset that you made, this corrects its definition, and it keeps its id.
        """
        found, definition = self.synsets[synset], tidy(definition)
        if (
            found.hypernym
            and not definition
            and self._ledger.draft.made_in[found.id] in ("", lang or self.languages[0])
        ):
            raise InputError(f"The definition of {found.name} is missing.")
        lang = "" if found.hypernym and not lang and len(self.languages) > 1 else self._language(lang)
        self._record(Decision("define", lang, "", found.pos, *self._cells(found), definition=definition))

    def gap(self, synset: str, is_gap: bool = True, *, lang: str = "") -> None:
        """Say that the language has no word for this synset, or take that back."""
        found, decision = self.synsets[synset], "gap" if is_gap else "no gap"
        self._record(Decision(decision, self._language(lang), "", found.pos, *self._cells(found)))

    def has_gap(self, synset: str, *, lang: str = "") -> bool:
        """Whether there is a gap that `gap(synset, False)` would take back: yours, or anyone's if you settle."""
        marks = standing(self.decided.gaps.get((self._language(lang), self.synsets[synset].id), []))
        return any(one.said and (self.settle or who == person(self.reviewer)) for who, one in marks.items())

    def write_sheet(self, path: Path | str, links: pl.DataFrame) -> None:
        """Write some of `links()`, or an `audit()`, to a new spreadsheet: .xlsx, .csv or .tsv."""
        sheet.write_sheet(self.decided, links, Path(path), self.reviewer, len(self._ledger.rows))

    def read(self, *paths: Path | str) -> team.Reading:
        """Record what is new in edited spreadsheets, and in files that the page saved.

        One mistake in them, and nothing is recorded. Returns counts of what they disputed and replaced.
        """
        ledger, repeated = self._ledger, 0
        with ledger.alone():
            before, bounds = team.disputes(self.decided), [len(ledger.rows)]
            for path in map(Path, paths):
                if saved := read_steps(path, self.settle):
                    with at(str(path)):
                        repeated += take_steps(ledger, self._record, *saved, self.reviewer, self.settle)
                else:
                    repeated += answers.take_sheet(
                        ledger, self._record, path, self.word, self.reviewer, self.settle
                    )
                bounds.append(len(ledger.rows))
            return team.reading(before, self.decided, bounds, repeated)

    def take_steps(self, steps: list[dict[str, Any]], inventory: str) -> None:
        """Record those of the page's steps that are not recorded yet: all of them, or none."""
        with self._ledger.alone():
            take_steps(self._ledger, self._record, steps, inventory, self.reviewer, None)

    def undo(self) -> list[Decision]:
        """Take back this review's last step. Returns its decisions."""
        return self._ledger.undo()

    def together(self) -> AbstractContextManager[None]:
        """Make the block's decisions one step: all are written, or none."""
        return self._ledger.together()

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
        known = self._ledger.draft
        hers = {(right.id, scope) for (_, scope), right in known.lemmas.items()}
        return known.corrected(word, synset) == word and not hers & {(word.id, ""), (word.id, synset)}

    def _record(self, row: Decision) -> None:
        """Sign it and add it. `add` is an acceptance whose lemma a person chose."""
        date = now() if self.settle or not row.date else row.date  # an old file settles as of today
        row = row._replace(reviewer=row.reviewer or self.reviewer, date=date, settle="yes" * self.settle)
        with self.together():
            if row.decision == "add":
                if self._passes_for_a_form(Word(row.lang, row.lemma, row.pos), row.synset):
                    self._ledger.add(row._replace(decision="correct", new_lemma=row.lemma, note="", audit=""))
                row = row._replace(decision="accept")
            self._ledger.add(self._as_rewording(row) if row.decision == "define" else row)

    def _as_rewording(self, row: Decision) -> Decision:
        """A new synset has one definition of its own, in the language that it was made in."""
        own, lang = self.synsets.new.get(row.synset), self._ledger.draft.made_in.get(row.synset)
        if not (own and row.definition) or (lang and row.lang and lang != row.lang):
            return row
        synset, ili, _ = self._cells(self.synsets[own.hypernym])
        return row._replace(decision="new", lang="", synset=synset, ili=ili, new_synset=own.id)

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
