"""`decisions.tsv`: what a person has decided. Commands only append to it, and a later row overrules an earlier."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from graphkit.base.decoding import open_text
from graphkit.base.ids import POS_NAMES, POS_OF_UPOS, word_id
from graphkit.base.storage import atomic, can_write, check_format
from graphkit.errors import InputError, WorkspaceError
from graphkit.inventory import Inventory
from graphkit.languages import fold
from graphkit.languages.tags import language_tag, meant_by
from graphkit.review.rows import append_rows, at, read_rows
from graphkit.review.synsets import Synset, Synsets

FORMAT = 1
LANGUAGE_NOTE = "# The rows above that name no language are in "
REVIEWS = {"accept": "accepted", "reject": "rejected", "clear": ""}
SPELLINGS = {
    "accept": "accepted|a|yes|y|ok|true|1",
    "reject": "rejected|r|no|false|0",
    "clear": "cleared|undecided",
    "correct": "corrected",
    "new": "new",
    "undo": "undo",
}
PARTS = {pos: pos for pos in POS_NAMES} | {name: pos for pos, name in POS_NAMES.items()} | {"s": "a"}
PARTS |= {upos.lower(): pos for upos, pos in POS_OF_UPOS.items()}


class Decision(NamedTuple):
    """A row of the file. In a `new` row, `synset` is the hypernym."""

    decision: str
    lang: str = ""
    lemma: str = ""
    pos: str = ""
    synset: str = ""
    ili: str = ""
    inventory: str = ""
    new_lemma: str = ""
    new_synset: str = ""
    definition: str = ""
    note: str = ""


class Word(NamedTuple):
    lang: str
    lemma: str  # as it is written
    pos: str

    @property
    def id(self) -> str:
        return word_id(self.lang, fold(self.lemma, self.lang), self.pos)


class Move(NamedTuple):
    """What became of a decision on a link that the corpus does not give. `now` is its word, or what that may be."""

    lang: str
    lemma: str
    pos: str
    synset: str
    decision: str
    outcome: str
    now: str


@dataclass
class Decisions:
    """What the file comes to, in the ids of the workspace's inventory."""

    synsets: Synsets
    verdicts: list[tuple[Word, str, str]] = field(default_factory=list)  # word, synset and review, in order
    lemmas: dict[tuple[str, str], Word] = field(default_factory=dict)  # by word id, and synset or "" for all
    moves: list[Move] = field(default_factory=list)  # once they have followed their words
    unplaced: int = 0  # rows on synsets that this inventory lacks
    lost: set[str] = field(default_factory=set, compare=False)  # new synsets whose hypernym it lacks
    unloaded: set[str] = field(default_factory=set, compare=False)  # languages that rows name in vain

    def corrected(self, word: Word, synset: str) -> Word:
        """The word that a link belongs to, after any corrections of its lemma."""
        seen = set()
        while word.id not in seen:
            seen.add(word.id)
            word = self.lemmas.get((word.id, synset)) or self.lemmas.get((word.id, "")) or word
        return word

    def reviews(self) -> dict[tuple[str, str], tuple[Word, str]]:
        """The word and the last verdict of each decided link, by its corrected word id and its synset."""
        rows = ((self.corrected(word, synset), synset, review) for word, synset, review in self.verdicts)
        last = {(word.id, synset): (word, review) for word, synset, review in rows}
        return {link: (word, review) for link, (word, review) in last.items() if review}


def append(path: Path, decisions: Sequence[Decision]) -> None:
    if not can_write(path.resolve().parent):
        raise WorkspaceError(f"{path} is read-only to you. Copy the workspace to a folder of your own.")
    if not path.exists() or not path.stat().st_size:
        with atomic(path, durable=True) as scratch:
            title = (
                f"# graphkit decisions format {FORMAT}. Yours to edit. A later row overrules an earlier one."
            )
            scratch.write_text(f"{title}\n{chr(9).join(Decision._fields)}\n", "utf-8")
    append_rows(path, [decision._asdict() for decision in decisions])


def read_decisions(path: Path, inventory: Inventory, languages: Sequence[str]) -> Decisions:
    found = Decisions(Synsets(inventory))
    for place, row in _standing(path):
        with at(place):
            # A row for French holds for Canadian French too, until French itself is loaded.
            meant = meant_by(language_tag(row.lang), languages) if row.lang else [""]
            if not meant and row.decision != "new":
                found.unloaded.add(row.lang)
            for lang in meant or [row.lang]:
                take(found, row._replace(lang=lang), languages)
    return found


def name_language(path: Path, lang: str) -> None:
    """Settle the language of the rows that give none."""
    if any(row.lemma and not row.lang for _, row in _standing(path)):
        append(path, [Decision(LANGUAGE_NOTE + lang)])


def definitions(path: Path) -> set[tuple[str, str]]:
    """Each new synset's id with every definition that it has had, even in a row that was undone."""
    rows = read_rows(path) if path.exists() and path.stat().st_size else ()
    return {(cells.get("new_synset", "").lower(), cells.get("definition", "")) for _, cells in rows}


def decision_named(text: str) -> str:
    for name, spellings in SPELLINGS.items():
        if re.fullmatch(f"{name}|{spellings}", text.lower()):
            return name
    raise InputError(f"{text[:40]!r} is no decision. Write accept, reject or clear, in a cell of its own.")


def word_named(lemma: str, lang: str, pos: str, synset: Synset | None, languages: Sequence[str]) -> Word:
    """The language may be left out where there is only one, and the part of speech where a synset gives it."""
    if not lemma:
        raise InputError("the lemma is missing.")
    if not lang and len(languages) != 1:
        raise InputError(f"the language of {lemma!r} is missing. Name one of {', '.join(languages)}.")
    part = PARTS.get(pos.lower()) if pos else synset and synset.pos
    if not part:
        raise InputError(f"the part of speech of {lemma!r} is n, v, a or r, not {pos!r}.")
    if synset and part != synset.pos:
        raise InputError(
            f"{lemma!r} is given as {POS_NAMES[part]}, but {synset.name} is {POS_NAMES[synset.pos]}. "
            "Change one, or leave the part of speech empty."
        )
    return Word(language_tag(lang) if lang else languages[0], lemma, part)


def _standing(path: Path) -> Iterator[tuple[str, Decision]]:
    """The rows that have not been undone. An `undo` row cancels the last row that it otherwise repeats."""
    if not path.exists() or not path.stat().st_size:
        return
    with open_text(path) as text:
        stated = re.search(r"graphkit decisions format (\d+)", text.read(1000), re.IGNORECASE)
    check_format("decisions", path, int(stated[1]) if stated else FORMAT, FORMAT)
    rows: dict[str, Decision] = {}
    places: dict[tuple[str, ...], list[str]] = {}
    for place, cells in read_rows(path):
        if cells["decision"].startswith(LANGUAGE_NOTE):
            lang = cells["decision"].removeprefix(LANGUAGE_NOTE)
            rows = {where: row._replace(lang=row.lang or lang) for where, row in rows.items()}
            continue
        if next(iter(cells.values())).startswith("#"):
            continue
        row = Decision(*(cells.get(name, "") for name in Decision._fields))
        with at(place):
            row = row._replace(decision=decision_named(row.decision))
        alike = places.setdefault(row[1:-1], [])
        if row.decision != "undo":
            alike.append(place)
            rows[place] = row
        elif alike:
            del rows[alike.pop()]
    # New synsets come first, in case the file has been sorted.
    yield from sorted(rows.items(), key=lambda item: item[1].decision != "new")


def _synset(row: Decision, synsets: Synsets, lost: set[str]) -> Synset | None:
    """An id holds only in the inventory that it is from. In any other, the ILI finds the synset."""
    if row.synset.lower() in synsets.new:
        return synsets[row.synset]
    if row.inventory.lower() not in (
        "",
        synsets.inventory.base_name.lower(),
    ) or row.synset.lower() in lost - {""}:
        return synsets.find(row.ili)
    if not row.synset:
        return synsets[row.ili] if row.ili else None
    found = synsets[row.synset]
    if row.ili and row.ili.lower() != found.ili:
        raise InputError(
            f"{row.synset} and {row.ili} are different synsets. Empty the cell that is out of date."
        )
    return found


def take(found: Decisions, row: Decision, languages: Sequence[str]) -> None:
    """Add what one more row says."""
    synset = _synset(row, found.synsets, found.lost)
    if (row.synset or row.ili) and not synset:
        found.unplaced += 1
        found.lost.add(row.new_synset.lower())
        return
    if row.decision == "new":
        name = row.new_synset.lower()
        if not (synset and row.definition and re.fullmatch(r"new-[\w-]+", name, re.ASCII)):
            raise InputError(
                "a new synset needs its hypernym under synset, an id such as new-1 under new_synset, and a definition."
            )
        found.synsets.add(name, synset, row.definition)
        return
    word = word_named(row.lemma, row.lang, row.pos, synset, languages)
    if row.decision == "correct":
        if not row.new_lemma:
            raise InputError(f"new_lemma, the right spelling of {row.lemma!r}, is missing.")
        right, scope = word._replace(lemma=row.new_lemma), synset.id if synset else ""
        found.lemmas.pop((right.id, scope), None)  # she may be changing it back
        found.lemmas[word.id, scope] = right
    elif synset:
        found.verdicts.append((word, synset.id, REVIEWS[row.decision]))
    else:
        raise InputError(f"the synset of {row.lemma!r} is missing.")
