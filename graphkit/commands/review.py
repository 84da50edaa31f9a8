"""Review links: in the terminal, in a spreadsheet, or in a page of their own."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer import Argument, Option

from graphkit.commands import options as o
from graphkit.commands import terminal
from graphkit.commands.printing import as_text, print_json
from graphkit.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from graphkit.review.reviewing import Review
    from graphkit.review.team import Reading

SHEET_ROWS, BATCH_LINKS = 1_000, 500
KINDS = ("accept", "reject", "clear", "correct", "new", "note", "define", "gap", "undo")
OUTCOMES = {  # of a `Reading`
    "disputed": "Links that are now disputed, and unpublished until `graphkit review --settle`: {}.",
    "wordings": "Lemmas and definitions that are now disputed, which `graphkit status` lists: {}.",
    "replaced": "Earlier decisions that the same reviewer has now replaced: {}.",
    "unnamed": "Of those, {} named no reviewer. If they were another person's, read each file again with its "
    "own --reviewer NAME, and both will count.",
    "late": "Decisions that do not count, since a newer one of that reviewer or a settlement stands: {}.",
    "repeated": "Decisions that had been read before, and change nothing: {}.",
}


@o.takes(*o.FILTERS, o.DISCARD)
def review(
    workspace: o.Workspace,
    word: list[str] | None = Argument(
        None, metavar="[WORD]", help="Only this word's links, decided or not. It may be of either language."
    ),
    lang: str | None = o.LANGUAGE,
    limit: int | None = Option(
        None,
        metavar="N",
        min=1,
        help=f"Only the first N. A page has {BATCH_LINKS}, and a sheet {SHEET_ROWS:,}.",
    ),
    clusters: bool = Option(
        False, "--clusters", help="Step through induced senses, to make new synsets of them."
    ),
    write: Path | None = Option(
        None,
        metavar="FILE",
        help="Write the links as a page to send (.html), or a spreadsheet: .xlsx, .csv or .tsv.",
    ),
    read: list[Path] | None = Option(
        None, metavar="FILE", help="Take the decisions in an edited spreadsheet or a page's file. Repeatable."
    ),
    reviewer: str = o.REVIEWER,
    settle: bool = o.SETTLE,
    audit: int | None = Option(
        None,
        metavar="N",
        min=1,
        help="Ask about a random N links of each language, to estimate its precision.",
    ),
    json: bool = o.JSON,
    **filters: Any,
) -> None:
    """Accept, reject and correct links, the most useful first. Decisions are kept in decisions.tsv.

    Example: graphkit review --write batch.html
    """
    if read and word and all(Path(name).is_file() for name in word):  # as `--read *.json` gives them
        read, word = [*read, *map(Path, word)], None
    if sum(map(bool, (clusters, write, read))) > 1 or (word and (clusters or read)):
        raise InputError("Give one of --write, --read and --clusters. Only --write can go with a word.")
    if audit and (word or limit or clusters or read):
        raise InputError(
            "--audit draws its own links. It cannot go with a word, --limit, --read or --clusters."
        )
    filtered = any(filters.values()) or filters["core"] is False
    if filtered and (audit or read or clusters):
        raise InputError("The options that filter and sort cannot go with --audit, --read or --clusters.")
    if not write:
        workspace.check_writable()
    with workspace.review(lang, reviewer=reviewer, settle=settle) as reviewing:
        reading = None
        if read:
            reading = reviewing.read(*read)
        elif clusters:
            terminal.review_clusters(reviewing, reviewing.clusters()[:limit])
        else:
            links = (
                reviewing.audit(audit) if audit else reviewing.links(" ".join(word or ()), **filters)[:limit]
            )
            if write:
                _write(workspace, reviewing, write, links, bool(audit or limit), json)
                return
            terminal.review_links(reviewing, links)
    _report(reviewing, reading, json)


def _write(
    workspace: o.Workspace, reviewing: Review, path: Path, links: pl.DataFrame, whole: bool, json: bool
) -> None:
    if is_page := path.suffix.lower() in (".html", ".htm"):
        if reviewing.settle and (disputed := links.filter(review="disputed")).height:
            links = disputed
        workspace.write_batch(path, links := links if whole else links.head(BATCH_LINKS), reviewing)
    else:
        reviewing.write_sheet(path, links := links if whole else links.head(SHEET_ROWS))
    if json:
        print_json({"file": path, "links": links.height})
        return
    back = "--read and --settle" if reviewing.settle else "--read"
    next_step = (
        "Send it to a speaker, and give the file that it saves" if is_page else "Fill it in, and give it"
    )
    print(f"Wrote {links.height:,} links to {path}. {next_step} back with {back}.")


def _report(reviewing: Review, reading: Reading | None, json: bool) -> None:
    made = Counter(row.decision for step in reviewing.steps for row in step)
    if json:
        counts = reading._asdict() if reading else {}
        counts.pop("repeated", None)  # so that a file that changes nothing gives only zeros
        print_json({kind: made[kind] for kind in KINDS} | counts)
        return
    saved = ", ".join(f"{count:,} {kind}" for kind, count in sorted(made.items()))
    print(f"Saved in {reviewing.file}: {saved}." if made else "No new decisions.")
    if reading and (names := {row.reviewer for step in reviewing.steps for row in step} - {""}):
        print(f"They are by {as_text(sorted(names))}.")
    for name, count in reading._asdict().items() if reading else ():
        if count:
            print(OUTCOMES[name].format(f"{count:,}"))
    if made:
        print("Next: `graphkit export`, or `graphkit tag` first to let the tagger learn from them.")
