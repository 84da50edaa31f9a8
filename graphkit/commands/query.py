"""`graphkit query`: Cypher, or a saved query."""

from typer import Argument, Option

from graphkit.base.choices import parse_value
from graphkit.base.progress import note
from graphkit.commands import options as o
from graphkit.commands.printing import print_table, print_tsv
from graphkit.errors import InputError


@o.takes()
def query(
    workspace: o.Workspace,
    text: str | None = Argument(
        None, metavar="CYPHER|NAME", help="A Cypher query, or the name of a saved one."
    ),
    parameters: list[str] | None = Option(
        None, "--parameter", "-p", metavar="KEY=VALUE", help="A value for $KEY: text, or JSON. Repeatable."
    ),
    write: bool = Option(False, "--write", help="Let the query change the graph."),
    listing: bool = Option(False, "--list", help="List the saved queries, or show the one named."),
    style: bool = Option(False, "--style", help="Print the line that installs the style in Neo4j Browser."),
    tsv: bool = Option(False, "--tsv", help="Print tab-separated values."),
    json: bool = o.JSON,
) -> None:
    """Run Cypher, or a saved query, on the graph. It is read-only unless --write is given.

    Example: graphkit query links -p word=rive
    """
    if tsv and json:
        raise InputError("Give --tsv or --json, not both.")
    if style:
        print(workspace.cypher("browser/style"), end="")
        return
    if listing and text:
        print(workspace.cypher(text), end="")
        return
    if listing:
        rows = _saved(workspace)
    elif text and text.strip():
        given = dict(map(_split, parameters or []))
        # A saved query declares its parameters' kinds, so the word 2024 stays a word.
        values = (
            given if text in workspace.saved_queries() else {key: parse_value(given[key]) for key in given}
        )
        rows = workspace.rows(text, values, write=write)
    else:
        raise InputError("Give a Cypher query, or the name of a saved one. --list names those.")
    if not rows:
        note("Done." if write else "No rows.")
    if tsv:
        print_tsv(rows)
    else:
        print_table(rows, json)


def _split(parameter: str) -> tuple[str, str]:
    key, equals, value = parameter.partition("=")
    if not key or not equals:
        raise InputError(f"-p takes KEY=VALUE, as in -p word=rive, and {parameter!r} is not that.")
    return key.removeprefix("$"), value


def _saved(workspace: o.Workspace) -> list[dict]:
    return [
        {
            "name": name,
            "parameters": " ".join(p.name if p.default is None else f"[{p.name}]" for p in parameters),
            "description": description,
        }
        for name, description, parameters in workspace.saved_queries().values()
    ]
