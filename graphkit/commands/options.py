"""Options that several commands share, and the way that a command gets its workspace."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Any

from typer import Argument, Option

import graphkit
from graphkit.base.choices import FORMATS, GROUPS, METHODS, ORDERS, QUALITIES, STATUSES

type Workspace = graphkit.Workspace  # an alias is evaluated late, so `--help` loads no heavy library


def option(
    name: str, kind: Any, metavar: str | None, help: str, *flags: str, default: Any = None, **more: Any
) -> Parameter:
    """`name` is the API's, and gives the flag unless there are `flags`."""
    declared = Option(default, *flags, metavar=metavar, help=help, **more)
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=declared)


def flag(name: str, help: str) -> Parameter:
    return option(name, bool, None, help, f"--{name.replace('_', '-')}", default=False)


FILES = Argument(
    metavar="FILE...",
    help="A file in the wordnet's language and its translations, in any order; or a file that holds both.",
)
JSON = Option(False, "--json", help="Print JSON.")
LANGUAGE = Option(None, "--lang", metavar="LANG", help="The language, where there are several.")
REVIEWER = Option(
    "", metavar="NAME", show_default=False, help="Who decides. Where two differ, a link is disputed."
)
SETTLE = Option(False, "--settle", help="These decisions overrule all earlier ones, and end a dispute.")

HERE: dict[str, Any] = {"default": Path("workspace"), "envvar": "GRAPHKIT_WORKSPACE"}
PLACE = [
    option("path", Path, "DIR", "The workspace.", "--workspace", "-w", **HERE),
    option("neo4j", str, "URI", "Keep the graph on this Neo4j server from now on; 'embedded' moves it back."),
    option("database", str, "NAME", "The database on that server."),
    option(
        "graph",
        str,
        "part|whole",
        "Keep there only what the corpora need of the wordnet, or all, from now on.",
    ),
]
CLUSTER = option("scheduler", str, "ADDRESS", "Run on this Dask cluster.")
MODELS = option(
    "models",
    Path,
    "DIR",
    "Take what would be downloaded from this folder.",
    "--models",
)
QUALITY = option(
    "quality",
    str,
    "|".join(QUALITIES),
    "No encoder, a small one, or large ones. By default, what the workspace last used, or standard.",
)
DISCARD = flag("discard_additions", "Drop what you added in Cypher, where it is in the way.")
ENCODING = option("encoding", str, "NAME", "The files' encoding, where it is guessed wrongly.")
LANGUAGES = option(
    "lang", list[str], "LANG", "A language that a file's name does not give. Repeat it in order.", "--lang"
)
READING = [LANGUAGES, ENCODING, flag("tokenized", "Split words at spaces only.")]
LOADING = [
    option("name", str, None, "The corpus's name. By default, that of its file in the wordnet's language."),
    flag("documents", "These are two whole documents, or two folders of them: pair their sentences first."),
    *READING,
    option(
        "alignments",
        list[Path],
        "FILE",
        "Your own links (Pharaoh or GIZA++ A3), once for each translation. Implies --tokenized.",
    ),
    flag("multiwords", "Find the wordnet's multiword entries in CoNLL-U too."),
    option("source_unit", str, "lemma|form", "Link the translation's lemmas, or its forms.", default="lemma"),
    flag("replace", "Drop the corpus that has this name now."),
    option(
        "wordnet",
        Path,
        "PATH",
        "The inventory from now on, in any language: WN-LMF, OMW tab, a lexicon in `wn`, or WordNet 3.0.",
    ),
]
WORDLISTS = [
    option(name, list[Path], "FILE", f"{help}, from now on; 'none' drops it.")
    for name, help in {
        "lemmas": "Word forms and their lemmas (UniMorph, or two columns)",
        "dictionary": "A bilingual word list (two columns, or LIFT) as evidence and for more links",
        "profile": "Your language's spellings, function words and phrases (TOML)",
    }.items()
]
TAGGING = [
    option("method", str, "NAME", f"One of: {', '.join(METHODS)}.", default="fused"),
    option("vote", str, "unanimous|majority", "Keep a tag set only where the languages agree."),
    option("min_confidence", float, "P", "Leave out tags and links less sure than this.", default=0.0),
    option(
        "known", list[Path], "FILE", "A wordnet (OMW tab or WN-LMF) as evidence from now on; 'none' drops it."
    ),
    option("min_ic", float, "IC", "Diab's methods ignore subsumers less informative than this.", default=0.0),
    option(
        "semcor", bool, None, "Use what the default tagger learned from SemCor, encoders too.", default=True
    ),
]
FILTERS = [
    option(
        "status", list[str], "NAME", f"Only links that are {', '.join((*GROUPS, *STATUSES))}. Repeatable."
    ),
    option("pos", list[str], "n|v|a|r", "Only this part of speech. Repeatable."),
    option("lexname", list[str], "NAME", "Only this lexicographer file, such as noun.animal. Repeatable."),
    option("core", bool | None, None, "Only core concepts, or only others."),
    option("min_confidence", float, "P", "Only links at least this sure."),
    option("max_confidence", float, "P", "Only links less sure than this."),
    option("share", str, "K/N", "Only the words of the Kth of N people. No two shares overlap."),
    option("sort", str, "NAME", f"The order: {', '.join(ORDERS)}."),
    flag("reverse", "The other way round."),
]
EXPORTING = [
    option(
        "formats",
        list[str],
        "NAME",
        f"Write only this: {', '.join(FORMATS)} or all. Repeatable.",
        "--format",
        "-f",
    ),
    option("title", str, "TEXT", "Your wordnet's title, from now on."),
    option("license", str, "URL", "Its licence.", "--license", "--licence"),
    option("email", str, "ADDRESS", "Whom to contact about it."),
]


def takes(*shared: Parameter) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a command of a function whose first parameter is the workspace, and give it these options too.

    PLACE, CLUSTER, DISCARD and MODELS open the workspace. The function gets the others as keywords.
    """

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        def command(**given: Any) -> None:
            opening = {
                one.name: given.pop(one.name)
                for one in (*PLACE, CLUSTER, DISCARD, MODELS)
                if one.name in given
            }
            with graphkit.Workspace(**opening) as workspace:
                function(workspace, **given)

        _, *own = (one for one in signature(function).parameters.values() if one.kind != one.VAR_KEYWORD)
        command.__name__, command.__doc__ = function.__name__, function.__doc__
        command.__signature__ = Signature([*own, *shared, *PLACE])  # type: ignore[attr-defined]
        return command

    return decorate
