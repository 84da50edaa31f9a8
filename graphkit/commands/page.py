"""The page in which speakers review: served on the workspace, and translated."""

import signal
import time
import webbrowser
from contextlib import suppress
from threading import Thread

from typer import Argument, Option

from graphkit.base.progress import note
from graphkit.commands import options as o
from graphkit.commands.printing import print_json


@o.takes(o.DISCARD)
def explore(
    workspace: o.Workspace,
    reviewer: str = o.REVIEWER,
    settle: bool = o.SETTLE,
    port: int | None = Option(None, metavar="N", min=0, max=65535, help="By default, the workspace's own."),
    browser: bool = Option(True, help="Whether to open the page, or only print its address."),
    json: bool = o.JSON,
) -> None:
    """Open the report on the whole workspace, in your browser. Each decision is saved as you make it.

    Example: graphkit explore --reviewer Adé
    """
    with workspace.explore(reviewer=reviewer, settle=settle, port=port) as address:
        if json:
            print_json({"address": address})
        else:
            print(f"The page is at {address}\nIt is for this machine alone. Ctrl-C stops it.")
        print(end="", flush=True)
        if browser:  # some browsers' commands return only when their window closes
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(3600)
    note("Stopped. Your decisions are in the workspace. Next: `graphkit export`.")


@o.takes()
def labels(
    workspace: o.Workspace,
    lang: str = Argument(metavar="LANG", help="The language that the page is to speak."),
    start: str = Option("en", "--from", metavar="en|fr|es", help="The language to translate from."),
    json: bool = o.JSON,
) -> None:
    """Start a translation of the page's wording. Every page that is written afterwards has it.

    Example: graphkit labels wo --from fr
    """
    path = workspace.translate_labels(lang, start)
    if json:
        print_json({"file": path})
    else:
        print(f"Translate {path} in any text editor. Then run `graphkit explore` or `graphkit export`.")
