"""The file that the review page saves: a log of steps, each of which becomes rows of `decisions.tsv`."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from graphkit.base.decoding import find_encoding, open_text
from graphkit.errors import InputError
from graphkit.languages.tags import language_tag, meant_by
from graphkit.review.decisions import REVIEWS, Decisions, Word, synset_of, word_named
from graphkit.review.ledger import Ledger
from graphkit.review.log import PAGE, Decision, now, person, utc
from graphkit.review.rows import at, is_workbook, tidy

FORMAT = 1
ID = re.compile("[a-z0-9]{12,200}")
ON_SYNSET: dict[str, type] = {"lang": str, "synset": str}
ON_LINK = ON_SYNSET | {"lemma": str}
# What each kind of step must have, and what any may have.
FIELDS: dict[str, dict[str, type]] = {
    **dict.fromkeys((*REVIEWS, "add"), ON_LINK),
    "sense": ON_LINK | {"to": str},
    "correct": ON_LINK | {"text": str, "everywhere": bool},
    "note": ON_LINK | {"text": str},
    "define": ON_SYNSET | {"text": str},
    "gap": ON_SYNSET | {"gap": bool},
    "undo": {"of": str},
}
OPTIONAL = ("reviewer", "pos", "ili", "to_ili", "to_lemma", "audit")
AGAIN = "Save it again from the page."

type Step = dict[str, Any]
type Recorder = Callable[[Decision], None]


def read_steps(path: Path, settle: bool) -> tuple[object, object] | None:
    """A page's steps and its inventory, unchecked. None if the file is a table."""
    if is_workbook(path):
        return None
    with open_text(path) as file:
        text = file.read().lstrip("\ufeff \t\r\n")
    if re.match("<!doctype html|<html", text, re.IGNORECASE):
        raise InputError(f"{path} is a web page. Open it, save the decisions from it, and give that file.")
    if not text.startswith(("{", "[")):
        if re.search(r'^[> ]*"graphkit": "steps",', text, re.MULTILINE):
            raise InputError(
                f"{path} has a page's decisions inside other text. Ask for the saved file itself."
            )
        return None
    if not (text.isascii() or find_encoding(path).lower().startswith("utf")):
        raise InputError(f"{path} has been saved again in an encoding that is not UTF-8. {AGAIN}")
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged or cut short ({error}). {AGAIN}") from error
    if (
        not isinstance(saved, dict)
        or saved.get("graphkit") != "steps"
        or type(saved.get("format")) is not int
    ):
        raise InputError(f"{path} is JSON, but not the decisions that a review page saves.")
    if saved["format"] > FORMAT:
        raise InputError(f"{path} was saved by the page of a later release. Upgrade graphkit.")
    if saved.get("settle") is True and not settle:
        raise InputError(f"{path} was saved by a page that settles. Read it by itself, with --settle.")
    return saved.get("steps"), saved.get("inventory")


def take_steps(
    ledger: Ledger,
    record: Recorder,
    steps: object,
    inventory: object,
    reviewer: str,
    settle_again: bool | None,
) -> int:
    """Record the steps that the ledger lacks, and return how many it had.

    Unless `settle_again` is None, they come from a file that may be read anew: to settle, or to name its reviewer.
    """
    if not isinstance(steps, list) or not isinstance(inventory, str) or not tidy(inventory):
        raise InputError(f"the list of steps or the name of their inventory is missing. {AGAIN}")
    checked = []
    for number, given in enumerate(steps, 1):
        with at(f"step {number}"):
            checked.append(_checked(given))
    _check_whole(checked, reviewer, ledger.results.languages)
    seen: dict[str, Step] = {}
    undone, repeated = {step.get("of") for step in checked}, 0
    for number, step in enumerate(checked, 1):
        with at(f"step {number}"):
            if seen.setdefault(step["id"], step) != step:
                raise InputError(f"another step has its id. {AGAIN}")
            who = reviewer or step["reviewer"]
            if (held := ledger.by_step.get(PAGE + step["id"])) and not _is_new_act(held, who, settle_again):
                repeated += 1
                continue
            if step["kind"] == "undo":
                who = _undoer(step, seen, ledger) or who
            rows = []
            # To undo a step that cannot be recorded is how she gets past it.
            with suppress(InputError) if step["id"] in undone else nullcontext():
                rows = list(_rows(step, ledger, tidy(inventory)))
            date = min(step["date"], now())  # or a clock that is fast would outweigh her later decisions
            for row in rows:
                record(row._replace(reviewer=who, date=date, step=PAGE + step["id"]))
    return repeated


def _check_whole(steps: list[Step], reviewer: str, languages: list[str]) -> None:
    names = {person(step["reviewer"]): step["reviewer"] for step in steps if step["reviewer"]}
    if reviewer and len(names) > 1:
        raise InputError(f"it has the steps of {', '.join(names.values())}. Read it without --reviewer.")
    # Steps in a language that is not loaded are kept, but a file with no others is another workspace's.
    tags = sorted({language_tag(step["lang"]) for step in steps if "lang" in step})
    if tags and not any(meant_by(tag, languages) for tag in tags):
        raise InputError(f"its steps are in {', '.join(tags)}, and the workspace has {', '.join(languages)}.")


def _is_new_act(held: list[Decision], reviewer: str, settle: bool | None) -> bool:
    if settle is None:
        return False
    is_named_now = bool(reviewer) and not any(row.reviewer for row in held)
    return is_named_now or (settle and not any(row.settle for row in held))


def _undoer(undo: Step, seen: dict[str, Step], ledger: Ledger) -> str:
    """The name under which her step was recorded, which `--reviewer` may have given for an earlier file."""
    step, rows = seen.get(undo["of"]), ledger.by_step.get(PAGE + undo["of"])
    return rows[-1].reviewer if step and rows and person(step["reviewer"]) == person(undo["reviewer"]) else ""


def _checked(step: object) -> Step:
    """With its text tidied, and every OPTIONAL field."""
    if not isinstance(step, dict) or not isinstance(kind := step.get("kind"), str) or kind not in FIELDS:
        raise InputError(f"it is of no kind that this release knows. {AGAIN}")
    fields = {"id": str, "date": str, "kind": str} | FIELDS[kind] | dict.fromkeys(OPTIONAL, str)
    given = step | {name: "" for name in OPTIONAL if step.get(name) is None}
    for name, wanted in fields.items():
        if not isinstance(given.get(name), wanted):
            raise InputError(
                f"its {name!r} is missing, or is not {'text' if wanted is str else 'true or false'}."
            )
    found = {name: tidy(given[name]) if wanted is str else given[name] for name, wanted in fields.items()}
    if not (ID.fullmatch(found["id"]) and ID.fullmatch(found.get("of", found["id"])) and utc(found["date"])):
        raise InputError(f"its id or its date is damaged. {AGAIN}")
    if empty := [name for name in ("lang", "lemma", "synset", "to") if found.get(name) == ""]:
        raise InputError(f"its {empty[0]!r} is empty.")
    return found | {"date": utc(found["date"])}


def _rows(step: Step, ledger: Ledger, inventory: str) -> Iterator[Decision]:
    kind, known = step["kind"], ledger.draft
    if kind == "undo":
        yield Decision("undo", undoes=PAGE + step["of"])
        return
    lang = language_tag(step["lang"])
    row = _placed(Decision(kind, lang, "", step["pos"], step["synset"], step["ili"], inventory), known)
    if kind == "define":
        yield row._replace(definition=step["text"])
    elif kind == "gap":
        yield row._replace(decision="gap" if step["gap"] else "no gap")
    elif kind == "note":
        yield row._replace(lemma=step["lemma"], note=step["text"])
    elif kind == "add":
        yield row._replace(lemma=step["lemma"])
    else:
        yield from _judgements(step, row._replace(lemma=step["lemma"], audit=step["audit"]), known, inventory)


def _judgements(step: Step, row: Decision, known: Decisions, inventory: str) -> Iterator[Decision]:
    word = Word(row.lang, row.lemma, row.pos)
    if row.decision == "sense":
        lemma = step["to_lemma"] or known.corrected(word, row.synset).lemma
        chosen = _placed(
            Decision("accept", row.lang, lemma, "", step["to"], step["to_ili"], inventory), known
        )
        if chosen.synset == row.synset:
            yield row._replace(decision="accept")
        else:
            yield from (row._replace(decision="reject"), chosen)
    elif row.decision == "correct":
        if not step["text"]:
            raise InputError(f"the right spelling of {row.lemma!r} is missing.")
        # A correction of this link alone would outweigh the new one.
        if not step["everywhere"] or (word.id, row.synset) in known.lemmas:
            yield row._replace(new_lemma=step["text"])
        if step["everywhere"]:
            whole = word_named(row.lemma, row.lang, row.pos, None, [row.lang])
            yield Decision("correct", *whole, new_lemma=step["text"], audit=row.audit)
    else:
        yield row


def _placed(row: Decision, known: Decisions) -> Decision:
    """With its synset as today's inventory names it. One that this lacks is kept as it is, for the way back."""
    if not (synset := synset_of(row, known.synsets, known.lost)):
        return row
    return row._replace(
        pos=synset.pos, synset=synset.id, ili=synset.ili, inventory=known.synsets.inventory.base_name
    )
