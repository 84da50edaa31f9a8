"""Read an edited spreadsheet back, and record the answers in it that are new."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from graphkit.base.storage import digest
from graphkit.errors import InputError
from graphkit.review.decisions import REVIEWS, Decisions, Word
from graphkit.review.ledger import Ledger
from graphkit.review.log import NAMES, SHEET, Decision, decision_named, person
from graphkit.review.opinions import Opinion, standing
from graphkit.review.rows import at, read_rows
from graphkit.review.sheet import check_of
from graphkit.review.synsets import Synset

# A row has these parts, each with its cells. To fill in one later is not to give the others again.
PARTS = {"link": ("decision", "new_lemma", "new_sense"), "note": ("note",)}
PARTS |= {"definition": ("definition",), "gap": ("gap",)}
QUESTION = ("lang", "lemma", "synset", "check", "audit")  # the cells by which a row is known again

type Cells = dict[str, str]
type WordReader = Callable[[str, str, Synset], Word]  # from a lemma, a language and a synset


class Answer(NamedTuple):
    place: str
    cells: Cells
    part: str
    reviewer: str
    question: str  # digests, which stay the same however the sheet is sorted and saved
    content: str


def take_sheet(
    ledger: Ledger,
    record: Callable[[Decision], None],
    path: Path,
    read_word: WordReader,
    reviewer: str,
    settle: bool,
) -> int:
    """Record the answers that the ledger lacks, and return how many it had.

    It has them all if it has had this sheet, and one if that is what its reviewer last put in those cells.
    """
    answers = list(_answers(path, ledger.draft, read_word, reviewer))
    sheet = digest(sorted({(answer.question, answer.content) for answer in answers}))[:8]
    sheets, last = _read_before(ledger, settle)
    undated = _undated(ledger.decided)
    notes = {_note_key(row): row.note for _, row in ledger.rows if row.note or row.decision == "note"}
    said: dict[tuple[str, ...], tuple[str, str]] = {}
    repeated = 0
    for answer in answers:
        who, step = person(answer.reviewer), f"{SHEET}{sheet}-{answer.question}-{answer.content}"
        if (sheet, who) in sheets:
            repeated += answer.part != "note"
            continue
        is_new = last.get((answer.question, who)) != answer.content
        repeated += not is_new and answer.part != "note"
        with at(answer.place):
            for row in _rows(answer, ledger.draft, read_word):
                row = row._replace(reviewer=answer.reviewer, step=step)
                word = ledger.draft.corrected(Word(row.lang, row.lemma, row.pos), row.synset)
                _check_alike(row, word, answer.place, said)
                if row.decision == "note":
                    is_held = notes.get(_note_key(row)) == row.note  # as when its verdict has just brought it
                else:
                    given = word.id, row.synset, row.new_lemma or _kind(row)
                    is_held = given in undated and not (who or settle or row.audit)
                if is_new and not is_held:
                    record(row)
                    notes |= {_note_key(row): row.note} if row.note else {}
    return repeated


def _note_key(row: Decision) -> tuple[str, ...]:
    return person(row.reviewer), row.lang, row.lemma, row.synset


def _answers(path: Path, known: Decisions, read_word: WordReader, reviewer: str) -> Iterator[Answer]:
    rows = list(read_rows(path))
    # A row that she added has no name, and she may have typed hers only once.
    names = {person(name): name for _, cells in rows if (name := cells.get("reviewer"))}
    only = next(iter(names.values())) if len(names) == 1 else ""
    for place, cells in rows:
        filled = {part: [cells.get(name, "") for name in own] for part, own in PARTS.items()}
        filled = {part: texts for part, texts in filled.items() if any(texts)}
        with at(place):
            if filled.keys() <= {"note"} and cells.get("check") == "" and cells["lemma"] and cells["synset"]:
                raise InputError(
                    f"{cells['lemma']!r} has been added with no decision. Write accept to add it."
                )
            if cells.get("check"):
                _link(cells, known, read_word)
        if filled.keys() == {"note"} and not (cells["lemma"] and cells["synset"]):
            continue  # a remark under the table
        for part, texts in filled.items():
            question = digest(part, *(cells.get(name, "").lower() for name in QUESTION))
            content = digest(NAMES.get(texts[0].lower(), texts[0]), texts[1:])
            yield Answer(
                place, cells, part, reviewer or cells.get("reviewer") or only, question[:10], content[:6]
            )


def _read_before(ledger: Ledger, settle: bool) -> tuple[set[tuple[str, str]], dict[tuple[str, str], str]]:
    """The sheets that each person has given, and her last answer to each question."""
    sheets, last = set(), {}
    for _, row in ledger.rows:
        if row.step.startswith(SHEET) and row.step.count("-") == 3 and (row.settle or not settle):
            _, sheet, question, content = row.step.split("-")
            sheets |= {(sheet, person(row.reviewer)), (sheet, "")}  # to leave the name off is nothing new
            last[question, person(row.reviewer)] = content
    return sheets, last


def _undated(known: Decisions) -> set[tuple[str, ...]]:
    """Format 1 kept no record of sheets. Its standing verdicts and lemmas may have come from this one."""

    def own(history: list[Opinion]) -> str:
        return last.said if (last := standing(history).get("")) and not last.date else ""

    verdicts = {(*link, own(history).removesuffix("ed")) for link, (_, history) in known.histories().items()}
    return verdicts | {(*link, own(history)) for link, history in known.spelling_histories().items()}


def _kind(row: Decision) -> str:
    return "accept" if row.decision == "add" else row.decision


def _check_alike(row: Decision, word: Word, place: str, said: dict[tuple[str, ...], tuple[str, str]]) -> None:
    """The order of a sheet's rows means nothing, so two must not contradict each other."""
    who = person(row.reviewer)
    if _kind(row) in REVIEWS:
        earlier, where = said.setdefault((who, word.id, row.synset), (_kind(row), place))
        if earlier != _kind(row):
            raise InputError(f"this row would {_kind(row)} a link that {where} would {earlier}.")
    elif row.decision in ("define", "gap", "no gap"):
        column, text = ("definition", row.definition) if row.definition else ("gap", row.decision)
        earlier, where = said.setdefault((who, column, row.lang, row.synset), (text, place))
        if earlier != text:
            raise InputError(f"{where} has another {column} cell for this synset. Keep one of the two.")


def _synset(cells: Cells, known: Decisions) -> Synset:
    """The sheet may have been written under another inventory."""
    find = known.synsets.find
    found = find(cells["synset"]) or find(cells.get("ili", "") if cells.get("check") else "")
    return found or known.synsets[cells["synset"] or cells.get("new_sense", "")]


def _link(cells: Cells, known: Decisions, read_word: WordReader) -> tuple[Word, Synset]:
    synset, check = _synset(cells, known), cells.get("check", "")
    word = read_word(cells["lemma"], cells.get("lang", ""), synset)
    if check and check.lower().partition("-")[0] != check_of(word, cells["synset"]):
        raise InputError(
            f"{word.lemma!r} and {cells['synset']} are not the link that this row was written with. Put corrections "
            "under 'new lemma' and 'new sense', and empty 'check' in a row that adds a word. If letters are "
            "garbled, save the sheet as .xlsx or as UTF-8."
        )
    return word, synset


def _rows(answer: Answer, known: Decisions, read_word: WordReader) -> Iterator[Decision]:
    def on(decision: str, word: Word, synset: Synset, **rest: str) -> Decision:
        row = Decision(decision, word.lang, word.lemma, synset.pos, synset.id, synset.ili)
        return row._replace(inventory=known.synsets.inventory.base_name, **rest)

    cells = answer.cells
    if answer.part in ("definition", "gap"):
        synset = _synset(cells, known)
        nobody = read_word(synset.name, cells.get("lang", ""), synset)._replace(lemma="")
        # A row with another sense is about that one.
        synset = known.synsets[cells["new_sense"]] if cells.get("new_sense") else synset
        if answer.part == "definition":
            yield on("define", nobody, synset, definition=cells["definition"])
        else:
            yield on(_gap(cells["gap"]), nobody, synset)
        return
    decision = decision_named(cells["decision"]) if cells["decision"] else ""
    if decision not in ("", *REVIEWS):
        raise InputError(f"{cells['decision']!r} is no decision here. Write accept, reject or clear.")
    word, synset = _link(cells, known, read_word)
    new_lemma, new_sense, audit = (cells.get(name, "") for name in ("new_lemma", "new_sense", "audit"))
    note = cells.get("note", "")
    if answer.part == "note":
        yield on("note", word, synset, note=note)
        return
    if new_lemma:
        yield on("correct", word, synset, new_lemma=new_lemma, audit=audit)
    # The row keeps the lemma that she judged, in case the correction is taken back.
    right = word._replace(lemma=new_lemma) if new_lemma else known.corrected(word, synset.id)
    if new_sense and (chosen := known.synsets[new_sense]) != synset:
        yield on("reject", word, synset, note=note, audit=audit)
        yield on("accept", right, chosen)
    elif decision or new_sense:
        is_added = decision == "accept" and cells.get("check") == "" and not new_lemma
        yield on("add" if is_added else decision or "accept", word, synset, note=note, audit=audit)


def _gap(cell: str) -> str:
    meaning = "accept" if cell.lower() in ("gap", "x") else NAMES.get(cell.lower())
    if meaning not in ("accept", "reject"):
        raise InputError(
            f"under gap, write yes if the language has no word for this synset, not {cell[:40]!r}."
        )
    return "gap" if meaning == "accept" else "no gap"
