"""Tag text that has no translation."""

import sys
from pathlib import Path
from typing import Any

from typer import Argument

from graphkit.commands import options as o

OPTIONS = [
    o.option(
        "lang",
        str,
        "LANG",
        "The text's language, where its name does not give it. By default, the wordnet's.",
        "--lang",
    ),
    o.ENCODING,
    o.flag("tokenized", "Split words at spaces only."),
    o.flag("multiwords", "Find the wordnet's multiword entries in CoNLL-U too."),
    o.option("min_confidence", float, "P", "Leave out tags less sure than this.", default=0.0),
]


@o.takes(*OPTIONS, o.QUALITY, o.MODELS)
def annotate(
    workspace: o.Workspace,
    file: Path | None = Argument(
        None, metavar="[FILE]", help="A sentence on each line, or CoNLL-U. By default, standard input."
    ),
    **options: Any,
) -> None:
    """Tag untranslated text with synsets, and print CoNLL-U. Only the wordnet's language needs no corpus.

    Example: echo "They sat on the bank of the river." | graphkit annotate
    """
    for part in workspace.annotate(file if file and file != Path("-") else sys.stdin.buffer, **options):
        print(part, end="", flush=True)
