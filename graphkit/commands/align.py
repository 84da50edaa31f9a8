"""Align words, and nothing else."""

import sys
from typing import TYPE_CHECKING

from graphkit.commands import options as o

if TYPE_CHECKING:
    from graphkit.api import Workspace


@o.takes(o.CLUSTER)
def align(
    workspace: Workspace,
    files: o.Files,
    tokenized: o.Tokenized = False,
    lang: o.Languages = None,
    encoding: o.Encoding = None,
) -> None:
    """Print word alignments as Pharaoh links: 0-based, English first. The workspace is left alone.

    Example: graphkit align news.en news.es --tokenized > news.links
    """
    sys.stdout.writelines(workspace.align(*files, lang=lang, encoding=encoding, tokenized=tokenized))
