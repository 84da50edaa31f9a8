"""`decisions.tsv` as a list of rows. Commands only append to it, and one at a time."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from graphkit.base.decoding import open_text
from graphkit.base.storage import atomic, can_write, check_format
from graphkit.errors import InputError, WorkspaceError
from graphkit.review.rows import append_rows, at, line_end, read_rows, tidy, with_headings

FORMAT = 2
STATED = re.compile(r"(?<=graphkit decisions format )\d+", re.IGNORECASE)
TITLE = (
    f"# graphkit decisions format {FORMAT}. Yours to edit. A later row overrules that reviewer's earlier one."
)
LANGUAGE_NOTE = "# The rows above that name no language are in "
SPELLINGS = {
    "accept": "accepted|a|yes|y|ok|true|1",
    "reject": "rejected|r|no|false|0",
    "clear": "cleared|undecided",
    "correct": "corrected",
    **{name: name for name in ("new", "note", "define", "gap", "no gap", "undo")},
}
NAMES = {spelling: name for name, others in SPELLINGS.items() for spelling in (name, *others.split("|"))}
PAGE, SHEET = "page-", "sheet-"  # what a `step` starts with. No spreadsheet then takes one for a number
WAIT = 60  # seconds: long enough for another process to read ten files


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
    reviewer: str = ""
    date: str = ""
    settle: str = ""
    audit: str = ""
    step: str = ""  # where in a page's file or a sheet it came from
    undoes: str = ""  # the `step` that an undo in the page took back


NEW_IN_2 = Decision._fields[Decision._fields.index("reviewer") :]

type Rows = list[tuple[str, Decision]]  # each with its place in the file


@lru_cache(1 << 10)
def person(reviewer: str) -> str:
    """What the ways of typing one name have in common.

    >>> person(" ANA  Muñoz") == person("ana muñoz")
    True
    """
    return reviewer and tidy(tidy(reviewer).casefold())


def now() -> str:
    return utc(datetime.now(UTC).isoformat())


def utc(date: str) -> str:
    """An ISO 8601 date in the one form that sorts as text. Empty if it is none.

    >>> utc("2027-01-10T13:00+01:00"), utc("last week")
    ('2027-01-10T12:00:00.000Z', '')
    """
    try:
        moment = datetime.fromisoformat(date)
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except ValueError, OverflowError:
        return ""
    return moment.isoformat(timespec="milliseconds") + "Z"


def decision_named(text: str) -> str:
    if name := NAMES.get(text.lower()):
        return name
    raise InputError(f"{text[:40]!r} is no decision. Write accept, reject or clear, in a cell of its own.")


def version(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does."""
    if not path.exists():
        return ()
    stat = path.stat()
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes and threads from appending. One that holds the lock may take it again."""
    if not can_write((real := path.resolve()).parent):
        raise WorkspaceError(f"{path} is read-only to you. Copy the workspace to a folder of your own.")
    lock = FileLock(real.with_name(f".{real.name}.lock"), is_singleton=True)
    try:
        lock.acquire(WAIT)
    except Timeout:
        raise WorkspaceError(f"Another process is writing {path}. Try again when it is done.") from None
    try:
        yield
    finally:
        lock.release()


def append(path: Path, decisions: Sequence[Decision]) -> None:
    with locked(path):
        if _is_empty(path):
            with atomic(path.resolve(), durable=True) as scratch:
                scratch.write_text(f"{TITLE}\n{chr(9).join(Decision._fields)}\n", "utf-8")
        rows = [decision._asdict() for decision in decisions]
        append_rows(path, rows, None if _stated_format(path) == FORMAT else _in_format_2)


def _in_format_2(path: Path, text: str) -> str:
    """The rows stay as they are. The header gains columns, and the title says so to older releases."""
    if not _stated_format(path):
        return TITLE + line_end(text) + with_headings(path, text, Decision._fields)
    return STATED.sub(str(FORMAT), with_headings(path, text, Decision._fields, hers=NEW_IN_2), count=1)


def read_log(path: Path) -> Rows:
    """The rows, without comments. An `undo` row cancels its reviewer's last row that it otherwise repeats."""
    if _is_empty(path):
        return []
    # In an older file, a column with one of the new names is the user's own.
    names = Decision._fields[: -len(NEW_IN_2)] if _stated_format(path) == 1 else Decision._fields
    rows: dict[str, Decision] = {}
    places: dict[tuple[str, ...], list[str]] = {}
    for place, cells in read_rows(path):
        if cells["decision"].startswith(LANGUAGE_NOTE):
            lang = cells["decision"].removeprefix(LANGUAGE_NOTE)
            rows = {where: row._replace(lang=row.lang or lang) for where, row in rows.items()}
            continue
        if cells["decision"].startswith("#") or _is_comment(cells):
            continue
        with at(place):
            row = Decision(decision_named(cells["decision"]), *(cells.get(name, "") for name in names[1:]))
        alike = places.setdefault((*row[1 : Decision._fields.index("note")], person(row.reviewer)), [])
        if row.decision != "undo" or row.undoes:
            alike.append(place)
            rows[place] = row
        elif alike:
            del rows[alike.pop()]
    return list(rows.items())


def in_force(rows: Rows) -> list[tuple[int, str, Decision]]:
    """The rows that count, each with its number among `rows` and its place.

    A step does not if its reviewer undid it. One that was read with no name, and again with one, counts once.
    """
    named = {row.step for _, row in rows if row.step and row.reviewer}
    numbered = [
        (order, place, row)
        for order, (place, row) in enumerate(rows)
        if row.reviewer or row.settle or row.step not in named
    ]
    void = set()
    for _, _, row in reversed(numbered):  # an undo can itself be undone
        if row.undoes and (row.step, person(row.reviewer)) not in void:
            void.add((row.undoes, person(row.reviewer)))
    standing = [
        (order, place, row)
        for order, place, row in numbered
        if row.decision != "undo" and (row.step, person(row.reviewer)) not in void
    ]
    # New synsets come first, in case the file has been sorted.
    return sorted(standing, key=lambda item: item[2].decision != "new")


def name_language(path: Path, lang: str) -> None:
    """Settle the language of the rows that give none."""
    if any(row.decision not in ("new", "undo") and not row.lang for _, row in read_log(path)):
        append(path, [Decision(LANGUAGE_NOTE + lang)])


def definitions(path: Path) -> set[str]:
    """Every definition that the file has ever given, even in a row that was undone."""
    rows = () if _is_empty(path) else read_rows(path)
    return {cells.get("definition", "") for _, cells in rows} - {""}


def _is_empty(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size


def _is_comment(cells: dict[str, str]) -> bool:
    """Where she has moved the columns, a row may start with a reviewer or a note such as `#2`."""
    heading, first = next(iter(cells.items()))
    is_text = heading in ("lemma", "new_lemma", "definition", "note", "reviewer")
    return first.startswith("#") and not (is_text and cells["decision"] and cells.get("date"))


def _stated_format(path: Path) -> int | None:
    with open_text(path) as text:
        stated = STATED.search(text.read(1000))
    check_format("decisions", path, int(stated[0]) if stated else FORMAT, FORMAT)
    return int(stated[0]) if stated else None
