"""Pair the sentences of two documents, and nothing else."""

import sys
from pathlib import Path
from typing import Any

from typer import Argument

from graphkit.commands import options as o
from graphkit.commands.printing import print_json

OPTIONS = [
    o.option("split", str, "auto|lines", "Find the sentences, or take each line as one.", default="auto"),
    o.LANGUAGES,
    o.ENCODING,
    o.option(
        "min_confidence", float, "P", "Give the sides of a less confident pair a row each.", default=0.0
    ),
    o.option("format", str, "tsv|tmx", "What to print.", "--format", "-f", default="tsv"),
]


@o.takes(*OPTIONS, o.QUALITY, o.MODELS)
def pair(
    workspace: o.Workspace,
    first: Path = Argument(metavar="FILE", help="A document, or a folder of them."),
    second: Path = Argument(metavar="FILE", help="Its translation."),
    json: bool = o.JSON,
    **options: Any,
) -> None:
    """Pair the sentences of two documents in any two languages, and print them. It needs no workspace.

    Example: graphkit pair report.fr.docx report.wo.docx --format tmx > report.tmx
    """
    if json:
        del options["format"]
        pairs = workspace.pair(first, second, **options)
        print_json(pairs.select(*["document"] * first.is_dir(), "first", "second", "confidence").to_dicts())
    else:
        sys.stdout.write(workspace.pair_as_text(first, second, **options))
