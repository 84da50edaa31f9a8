"""The command line. Each command parses, calls the API and prints; it imports the API only when it runs."""

import atexit
import gc
import os
import sys

import typer

from graphkit.base.progress import each_note_once, show_progress
from graphkit.commands import (
    align,
    annotate,
    corpora,
    induction,
    lists,
    models,
    page,
    pair,
    query,
    review,
    words,
)
from graphkit.commands.evaluate import evaluate
from graphkit.errors import GraphkitError

app = typer.Typer(
    help="Sense tags and WordNet links for any language, from a parallel corpus.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # its tracebacks show local variables, such as a password
    rich_markup_mode=None,
)
for command in (
    *(corpora.run, corpora.load, corpora.unload, corpora.tag, corpora.export, review.review),
    *(page.explore, page.labels),
    *(corpora.status, corpora.sync, annotate.annotate, pair.pair, align.align, models.models),
    *(words.show, lists.examples, lists.links, words.subsumer, words.group, query.query),
    *(induction.induce, induction.disambiguate, induction.select),
):
    app.command()(command)
evaluate.command("induction")(induction.evaluate_induction)
evaluate.command("translation")(induction.evaluate_translation)
app.add_typer(evaluate, name="evaluate")


def main() -> None:
    gc.set_threshold(500_000)  # the libraries make that many objects as they load, and none is garbage
    atexit.register(gc.freeze)  # or Python spends half a second collecting the libraries on its way out
    show_progress()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # type: ignore[union-attr]
    try:
        with each_note_once():
            app(prog_name="graphkit")
    except GraphkitError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        place = f": {error.filename2 or error.filename}" if error.filename else ""
        reason = os.strerror(error.errno) if error.errno else error
        print(f"Error: {reason}{place}. The workspace keeps its last complete state.", file=sys.stderr)
        sys.exit(2)
