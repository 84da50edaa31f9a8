"""What graphkit downloads."""

from pathlib import Path

from typer import Option

import graphkit
from graphkit.base.choices import QUALITIES
from graphkit.base.progress import note
from graphkit.commands import options as o
from graphkit.commands.printing import print_table


def models(
    quality: str | None = Option(
        None,
        metavar="|".join(QUALITIES),
        help="The level. By default all are listed, and standard is fetched.",
    ),
    fetch: bool = Option(False, "--fetch", help="Download now what the level needs."),
    copy: Path | None = Option(None, metavar="DIR", help="Put it all in this folder, for --models DIR."),
    folder: Path | None = o.MODELS.default,
    json: bool = o.JSON,
) -> None:
    """List all that graphkit downloads, with its licences; fetch it ahead of time, or copy it to a folder.

    Example: graphkit models --quality best --copy stick/models
    """
    print_table(graphkit.Workspace(models=folder).models(quality, fetch=fetch, copy=copy), json)
    if copy:
        note(f"\nOn a machine with no network, add `--models {copy}` to the first command.")
