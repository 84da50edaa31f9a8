"""The main job and its steps."""

from pathlib import Path
from typing import Any

from typer import Argument, Option

from graphkit.base.choices import WORDLISTS
from graphkit.commands import options as o
from graphkit.commands.printing import print_json, print_table
from graphkit.commands.team import print_team
from graphkit.errors import InputError


@o.takes(*o.LOADING, *o.WORDLISTS, *o.TAGGING, *o.EXPORTING, o.QUALITY, o.MODELS, o.CLUSTER, o.DISCARD)
def run(workspace: o.Workspace, files: list[Path] = o.FILES, json: bool = o.JSON, **options: Any) -> None:
    """The main job: load, tag and export.

    Example: graphkit run news.en news.es
    """
    _summarise(workspace, json, workspace.run(*files, **_with_files(options)))


@o.takes(*o.LOADING, *o.WORDLISTS, o.QUALITY, o.MODELS, o.CLUSTER, o.DISCARD)
def load(workspace: o.Workspace, files: list[Path] = o.FILES, json: bool = o.JSON, **options: Any) -> None:
    """Read one corpus, align it and add it to the graph.

    Example: graphkit load memory.tmx --name legal
    """
    workspace.load(*files, **_with_files(options))
    _print_status(workspace, json)


@o.takes(o.CLUSTER, o.DISCARD)
def unload(
    workspace: o.Workspace,
    name: str | None = Argument(None, help="The corpus, as `status` names it."),
    everything: bool = Option(False, "--all", help="Take every corpus out, and free a Neo4j database."),
    json: bool = o.JSON,
) -> None:
    """Take a corpus out again. Your review decisions stay.

    Example: graphkit unload legal
    """
    if everything == (name is not None):
        raise InputError("Name one corpus, or give --all.")
    workspace.unload(name)
    _print_status(workspace, json)


@o.takes(*o.TAGGING, *o.WORDLISTS, o.QUALITY, o.MODELS, o.CLUSTER, o.DISCARD)
def tag(workspace: o.Workspace, json: bool = o.JSON, **options: Any) -> None:
    """Tag everything that is loaded, project the tags and write the links.

    Example: graphkit tag --method pairsim-all --vote majority
    """
    workspace.tag(**_with_files(options))
    _print_status(workspace, json)


@o.takes(*o.EXPORTING, o.MODELS, o.CLUSTER, o.DISCARD)
def export(
    workspace: o.Workspace,
    url: str | None = Option(None, "--url", metavar="URL", help="Its home page."),
    id: str | None = Option(None, metavar="NAME", help="Its short name in WN-LMF, such as swa-wn."),
    version: str | None = Option(None, metavar="NUMBER", help="Its version."),
    examples: bool | None = Option(None, help="Whether its WN-LMF file quotes the corpus."),
    lang: str | None = Option(
        None, "--lang", metavar="LANG", help="Set these for this language's wordnet alone."
    ),
    precision: float | None = Option(
        None,
        metavar="P",
        help="This time, publish as many links as an audit finds this precise, such as 0.9.",
    ),
    accepted_only: bool = Option(
        False, "--accepted-only", help="This time, publish only what a person accepted."
    ),
    json: bool = o.JSON,
    **options: Any,
) -> None:
    """Write the results into the workspace's out/ folder.

    Example: graphkit export --format conllu
    """
    formats = options.pop("formats")
    workspace.describe_wordnet(lang, url=url, id=id, version=version, examples=examples, **options)
    files = workspace.export(formats, precision=precision, accepted_only=accepted_only, lang=lang)
    print_table([{"file": _short(file)} for file in files], json)


@o.takes()
def status(workspace: o.Workspace, json: bool = o.JSON) -> None:
    """Say what the workspace holds, and what to do next.

    Example: graphkit status -w my-workspace
    """
    _print_status(workspace, json)


@o.takes(o.DISCARD)
def sync(workspace: o.Workspace, json: bool = o.JSON) -> None:
    """Move the graph to another store, or rebuild it, with no realignment.

    Example: graphkit sync --neo4j bolt://localhost:7687
    """
    workspace.sync()
    _print_status(workspace, json)


def _with_files(options: dict[str, Any]) -> dict[str, Any]:
    """A file that the workspace remembers is dropped by the name `none`."""
    kinds = options.keys() & {"known", *WORDLISTS}
    for kind in sorted(kinds):
        if Path("none") in (options[kind] or ()) and len(options[kind]) > 1:
            raise InputError(
                f"--{kind} none drops every such file, so it cannot stand beside another --{kind}. "
                "A file alone replaces the earlier one."
            )
    return options | {
        kind: [] if options[kind] == [Path("none")] else options[kind] or None for kind in kinds
    }


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _print_status(workspace: o.Workspace, json: bool, advise: bool = True) -> None:
    found = workspace.status()
    if json:
        print_json(found)
        return
    facts = [f"{key} {found[key]}" for key in ("store", "inventory", "method", "quality") if found[key]]
    facts += ["graph part"] * (found["graph"] == "part")
    print(f"Workspace {_short(workspace.path)}: {', '.join(facts) if found['sides'] else 'no corpus'}")
    for table in filter(None, (found["sides"], found["links"])):
        print()
        print_table(table)
    for kind, sizes in found["wordlists"].items():
        print(f"\nYour {kind}: {', '.join(f'{rows:,} {lang} entries' for lang, rows in sizes.items())}")
    for number, core in enumerate(found["core"]):
        lang, concepts, published, covered = core.values()
        known = f", or {covered:,} with the known wordnet" * (covered > published)
        share = f"{published:,} of {concepts:,} ({published / concepts:.0%})"
        print("\n" * (not number) + f"Core concepts with a published {lang} word: {share}{known}")
    print_team(found)
    for lang, outcomes in found["moved"].items():
        counted = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
        print(
            f"\nDecisions on {lang} links that the corpus does not give: {counted}. See out/{lang}.moved.tsv."
        )
    for corpus, reasons in found["skipped"].items():
        print(
            f"\nSkipped in {corpus}: {'; '.join(f'{count:,} {reason}' for reason, count in reasons.items())}"
        )
    for side, reasons in found["set_aside"].items():
        print(f"\nSet aside in {side}, as no evidence: {sum(reasons.values()):,} sentence pairs")
        for reason, count in reasons.items():
            print(f"{count:9,}  {reason}")
    if found["outdated"]:
        print("\nAnother release of graphkit made these results.")
    if found["stale"]:
        print(f"\nout/ is out of date. Export again before you use: {', '.join(found['stale'])}")
    if advise:
        print(f"\nNext: {found['next']}")


def _summarise(workspace: o.Workspace, json: bool, files: list[Path]) -> None:
    import polars as pl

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
    if shown.height and (hint := workspace.browser_hint(shown["source"][0])):
        print(f"\n{hint}")
