"""Lists of links, and of the places where a word stands."""

import sys
from itertools import groupby
from operator import itemgetter
from typing import Any

from typer import Argument, Option

from graphkit.base.progress import note
from graphkit.commands import options as o
from graphkit.commands.printing import as_text, print_json, print_table, print_tsv
from graphkit.errors import InputError


@o.takes(*o.FILTERS)
def links(
    workspace: o.Workspace,
    lang: str | None = o.LANGUAGE,
    limit: int | None = Option(None, metavar="N", min=1, help="Only the first N. The counts are of all."),
    tsv: bool = Option(False, "--tsv", help="Print tab-separated values."),
    json: bool = o.JSON,
    **filters: Any,
) -> None:
    """List links, filtered and sorted, the most confident first.

    Example: graphkit links --status published --pos v --sort count
    """
    if tsv and json:
        raise InputError("Give --tsv or --json, not both.")
    found = workspace.list_links(lang, **filters)
    if json:
        print_json(found[:limit].to_dicts())
    elif tsv:
        print_tsv(found[:limit].to_dicts())
    else:
        columns = "lang", "lemma", "pos", "synset", "confidence", "count", "status", "gloss"
        print_table(found[:limit].select(columns).to_dicts())
        print("\n" * bool(found.height) + f"{found.height:,} link{'s' * (found.height != 1)}")
        for column in ("lang", "status", "pos") if found.height else ():
            counts = found.group_by(column).len().sort("len", column, descending=[True, False]).rows()
            print(f"  by {column}: {', '.join(f'{count:,} {value}' for value, count in counts)}")


@o.takes()
def examples(
    workspace: o.Workspace,
    word: list[str] = Argument(metavar="WORD", help="A word or phrase of any language."),
    synset: str | None = Option(None, metavar="ID", help="Only in this sense: an id, an ILI or a name."),
    lang: str | None = o.LANGUAGE,
    json: bool = o.JSON,
) -> None:
    """Show every occurrence of a word that its links count, beside its translation.

    Example: graphkit examples rive --synset bank.n.01
    """
    rows = workspace.examples(" ".join(word), lang, synset=synset).to_dicts()
    if json:
        print_json(rows)
        return
    if not rows:
        note("No tagged occurrence. `graphkit show WORD` lists its links, or says why it has none.")
    for (lemma, code, sense, gloss), found in groupby(rows, itemgetter("lemma", "lang", "synset", "gloss")):
        places = list(found)
        print(as_text(f"{lemma} ({code}) = {sense}, {len(places):,} time{'s' * (len(places) != 1)}: {gloss}"))
        for place in places:
            print_occurrence(place, "  ")
        print()


def _target(place: dict[str, Any]) -> str:
    return "english" if "english" in place else "target"


def as_example(place: dict[str, Any]) -> str:
    """As the graph has one."""
    return " ||| ".join(filter(None, (place[_target(place)], place["translation"], place["document"])))


def print_occurrence(place: dict[str, Any], indent: str) -> None:
    target = _target(place)
    where = ", ".join(filter(None, [f"{place['corpus']} {place['sentence']}", place["document"]]))
    print(f"{indent}- {_marked(place[target], place[f'{target}_start'], place[f'{target}_word'])}")
    translation = _marked(place["translation"], place["source_start"], place["source_word"])
    print(f"{indent}  {translation}  ({as_text(where)})")


def _marked(sentence: str, start: int | None, word: str) -> str:
    if start is None:
        return as_text(sentence)
    before, after = ("\x1b[1;4m", "\x1b[0m") if sys.stdout.isatty() else "[]"
    return (
        f"{as_text(sentence[:start])}{before}{as_text(word)}{after}{as_text(sentence[start + len(word) :])}"
    )
