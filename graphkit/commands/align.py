"""Align words, and nothing else."""

import sys
from pathlib import Path
from typing import Any

from graphkit.commands import options as o


@o.takes(*o.READING, o.QUALITY, o.MODELS, o.CLUSTER)
def align(workspace: o.Workspace, files: list[Path] = o.FILES, **options: Any) -> None:
    """Print word alignments as Pharaoh links: 0-based, English first, or else the first file. It keeps nothing.

    Example: graphkit align news.en news.es --tokenized > news.links
    """
    sys.stdout.writelines(workspace.align(*files, **options))
