"""The main job and its steps."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from graphkit.commands import options as o
from graphkit.commands.printing import print_json, print_table
from graphkit.errors import InputError

if TYPE_CHECKING:
    from graphkit.api import Workspace


def run(
    files: o.Files,
    workspace: o.Folder = o.DEFAULT,
    name: o.Name = None,
    lang: o.Languages = None,
    encoding: o.Encoding = None,
    alignments: o.Alignments = None,
    tokenized: o.Tokenized = False,
    multiwords: o.Multiwords = False,
    source_unit: o.SourceUnit = "lemma",
    replace: o.Replace = False,
    wordnet: o.Wordnet = None,
    method: o.Method = "fused",
    vote: o.Vote = None,
    min_confidence: o.MinConfidence = 0.0,
    known: o.Known = None,
    min_ic: o.MinIc = 0.0,
    semcor: o.Semcor = True,
    formats: o.Formats = None,
    title: o.Title = None,
    license: o.License = None,
    email: o.Email = None,
    neo4j: o.Neo4j = None,
    database: o.Database = None,
    scheduler: o.Scheduler = None,
    discard: o.Discard = False,
    json: o.Json = False,
) -> None:
    """The main job: load, tag and export.

    Example: graphkit run news.en news.es
    """
    from graphkit.export import check_formats
    from graphkit.workspace.state import Settings

    Settings(method, vote, min_confidence).check()
    check_formats(formats or ())
    with (
        o.open_workspace(workspace, neo4j, database, scheduler, discard) as opened,
        opened.session.changing(),
    ):
        opened.load(
            *files,
            name=name,
            lang=lang or (),
            encoding=encoding,
            alignments=alignments or (),
            tokenized=tokenized,
            multiwords=multiwords,
            source_unit=source_unit,
            replace=replace,
            wordnet=wordnet,
        )
        opened.tag(
            method,
            vote=vote,
            min_confidence=min_confidence,
            known=_known(known),
            min_ic=min_ic,
            semcor=semcor,
        )
        opened.describe_wordnet(title=title, license=license, email=email)
        written = opened.export(formats or ())
        _summarise(opened, json, written)


def load(
    files: o.Files,
    workspace: o.Folder = o.DEFAULT,
    name: o.Name = None,
    lang: o.Languages = None,
    encoding: o.Encoding = None,
    alignments: o.Alignments = None,
    tokenized: o.Tokenized = False,
    multiwords: o.Multiwords = False,
    source_unit: o.SourceUnit = "lemma",
    replace: o.Replace = False,
    wordnet: o.Wordnet = None,
    neo4j: o.Neo4j = None,
    database: o.Database = None,
    scheduler: o.Scheduler = None,
    discard: o.Discard = False,
    json: o.Json = False,
) -> None:
    """Read one corpus, align it and add it to the graph.

    Example: graphkit load memory.tmx --name legal
    """
    with o.open_workspace(workspace, neo4j, database, scheduler, discard) as opened:
        opened.load(
            *files,
            name=name,
            lang=lang or (),
            encoding=encoding,
            alignments=alignments or (),
            tokenized=tokenized,
            multiwords=multiwords,
            source_unit=source_unit,
            replace=replace,
            wordnet=wordnet,
        )
        _print_status(opened, json)


def unload(
    name: Annotated[str | None, Argument(help="The corpus, as `status` names it.")] = None,
    everything: Annotated[
        bool, Option("--all", help="Take every corpus out, and free a Neo4j database.")
    ] = False,
    workspace: o.Folder = o.DEFAULT,
    neo4j: o.Neo4j = None,
    database: o.Database = None,
    scheduler: o.Scheduler = None,
    discard: o.Discard = False,
    json: o.Json = False,
) -> None:
    """Take a corpus out again. Your review decisions stay.

    Example: graphkit unload legal
    """
    if everything == (name is not None):
        raise InputError("Name one corpus, or give --all.")
    with o.open_workspace(workspace, neo4j, database, scheduler, discard) as opened:
        opened.unload(name)
        _print_status(opened, json)


def tag(
    workspace: o.Folder = o.DEFAULT,
    method: o.Method = "fused",
    vote: o.Vote = None,
    min_confidence: o.MinConfidence = 0.0,
    known: o.Known = None,
    min_ic: o.MinIc = 0.0,
    semcor: o.Semcor = True,
    neo4j: o.Neo4j = None,
    database: o.Database = None,
    scheduler: o.Scheduler = None,
    discard: o.Discard = False,
    json: o.Json = False,
) -> None:
    """Tag everything that is loaded, project the tags and write the links.

    Example: graphkit tag --method pairsim-all --vote majority
    """
    with o.open_workspace(workspace, neo4j, database, scheduler, discard) as opened:
        opened.tag(
            method,
            vote=vote,
            min_confidence=min_confidence,
            known=_known(known),
            min_ic=min_ic,
            semcor=semcor,
        )
        _print_status(opened, json)


def export(
    workspace: o.Folder = o.DEFAULT,
    formats: o.Formats = None,
    title: o.Title = None,
    license: o.License = None,
    email: o.Email = None,
    url: Annotated[str | None, Option("--url", metavar="URL", help="Its home page.")] = None,
    id: Annotated[
        str | None, Option(metavar="NAME", help="Its short name in WN-LMF, such as swa-wn.")
    ] = None,
    version: Annotated[str | None, Option(metavar="NUMBER", help="Its version.")] = None,
    examples: Annotated[bool | None, Option(help="Whether its WN-LMF file quotes the corpus.")] = None,
    lang: Annotated[
        str | None, Option("--lang", metavar="LANG", help="Set those for this language's wordnet alone.")
    ] = None,
    neo4j: o.Neo4j = None,
    database: o.Database = None,
    scheduler: o.Scheduler = None,
    json: o.Json = False,
) -> None:
    """Write the results into the workspace's out/ folder.

    Example: graphkit export --format conllu
    """
    with o.open_workspace(workspace, neo4j, database, scheduler) as opened:
        opened.describe_wordnet(
            lang,
            title=title,
            license=license,
            email=email,
            url=url,
            id=id,
            version=version,
            examples=examples,
        )
        print_table([{"file": _short(file)} for file in opened.export(formats or ())], json)


def status(
    workspace: o.Folder = o.DEFAULT, neo4j: o.Neo4j = None, database: o.Database = None, json: o.Json = False
) -> None:
    """Say what the workspace holds, and what to do next.

    Example: graphkit status -w my-workspace
    """
    with o.open_workspace(workspace, neo4j, database) as opened:
        if neo4j or database:
            opened.session.graph()
        _print_status(opened, json)


def sync(
    workspace: o.Folder = o.DEFAULT,
    neo4j: o.Neo4j = None,
    database: o.Database = None,
    discard: o.Discard = False,
    json: o.Json = False,
) -> None:
    """Move the graph to another store, or rebuild it, with no realignment.

    Example: graphkit sync --neo4j bolt://localhost:7687
    """
    with o.open_workspace(workspace, neo4j, database, discard=discard) as opened:
        opened.sync()
        _print_status(opened, json)


def _known(files: list[Path] | None) -> list[Path] | None:
    return [] if files == [Path("none")] else files or None


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _print_status(workspace: Workspace, json: bool, advise: bool = True) -> None:
    found = workspace.status()
    if json:
        print_json(found)
        return
    facts = [f"{key} {found[key]}" for key in ("store", "inventory", "method") if found[key]]
    print(f"Workspace {_short(workspace.path)}: {', '.join(facts) if found['sides'] else 'no corpus'}")
    for table in filter(None, (found["sides"], found["links"])):
        print()
        print_table(table)
    for corpus, reasons in found["skipped"].items():
        print(
            f"\nSkipped in {corpus}: {'; '.join(f'{count:,} {reason}' for reason, count in reasons.items())}"
        )
    if advise:
        print(f"\nNext: {found['next']}")


def _summarise(workspace: Workspace, json: bool, files: list[Path]) -> None:
    import polars as pl

    from graphkit.graph import browser_hint

    if json:
        print_json(workspace.status() | {"files": files})
        return
    _print_status(workspace, json, advise=False)
    # Links that came through several English words show the method best.
    links = workspace.links().filter(pl.col("pos").is_in(["n", "v"]), pl.col("review") != "rejected")
    links = links.sort(~pl.col("publish"), pl.col("via").list.len() < 2, maintain_order=True)
    shown = (
        links.unique("source", keep="first", maintain_order=True)
        .group_by("lang", maintain_order=True)
        .head(5)
    )
    print()
    print_table(shown.select("lang", "lemma", "synset", "confidence", "via", "gloss").to_dicts())
    print(f"\nFiles in {_short(workspace.path / 'out')}: {', '.join(file.name for file in files)}")
    if shown.height and (hint := browser_hint(workspace.session.graph(), shown["source"][0])):
        print(f"\n{hint}")
