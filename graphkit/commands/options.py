"""Options that several commands share, and the way that a command gets its workspace."""

from annotationlib import Format
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import graphkit
from graphkit.base.choices import METHODS

type Group = dict[str, tuple[Any, Any]]  # each option's annotation and default, under the API's name for it

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Language = Annotated[
    str | None, Option("--lang", metavar="LANG", help="The language, where there are several.")
]
Files = Annotated[
    list[Path],
    Argument(
        metavar="FILE...",
        help="An English file and its translations, in any order; or a file that holds both.",
    ),
]
Languages = Annotated[
    list[str] | None,
    Option("--lang", metavar="LANG", help="A language that a file's name does not give. Repeat it in order."),
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The files' encoding, where it is guessed wrongly.")
]
Tokenized = Annotated[bool, Option("--tokenized", help="Split words at spaces only.")]

PLACE: Group = {
    "path": (
        Annotated[
            Path,
            Option("--workspace", "-w", metavar="DIR", envvar="GRAPHKIT_WORKSPACE", help="The workspace."),
        ],
        Path("workspace"),
    ),
    "neo4j": (
        Annotated[
            str | None,
            Option(
                "--neo4j",
                metavar="URI",
                help="Keep the graph on this Neo4j server from now on; 'embedded' moves it back.",
            ),
        ],
        None,
    ),
    "database": (Annotated[str | None, Option(metavar="NAME", help="The database on that server.")], None),
}
CLUSTER: Group = {
    "scheduler": (Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")], None),
}
DISCARD: Group = {
    "discard_additions": (
        Annotated[
            bool, Option("--discard-additions", help="Drop what you added in Cypher, where it is in the way.")
        ],
        False,
    ),
}
LOADING: Group = {
    "name": (
        Annotated[str | None, Option(help="The corpus's name. By default, that of its English file.")],
        None,
    ),
    "lang": (Languages, None),
    "encoding": (Encoding, None),
    "alignments": (
        Annotated[
            list[Path] | None,
            Option(
                metavar="FILE",
                help="Your own links (Pharaoh or GIZA++ A3), once for each translation. Implies --tokenized.",
            ),
        ],
        None,
    ),
    "tokenized": (Tokenized, False),
    "multiwords": (
        Annotated[bool, Option("--multiwords", help="Find WordNet's multiword entries in CoNLL-U too.")],
        False,
    ),
    "source_unit": (
        Annotated[
            str, Option(metavar="lemma|form", help="Link the translation's lemmas, or its word forms.")
        ],
        "lemma",
    ),
    "replace": (Annotated[bool, Option("--replace", help="Drop the corpus that has this name now.")], False),
    "wordnet": (
        Annotated[
            Path | None,
            Option(
                metavar="PATH", help="The inventory from now on: a WN-LMF file, or your copy of WordNet 3.0."
            ),
        ],
        None,
    ),
}
TAGGING: Group = {
    "method": (Annotated[str, Option(metavar="NAME", help=f"One of: {', '.join(METHODS)}.")], "fused"),
    "vote": (
        Annotated[
            str | None,
            Option(metavar="unanimous|majority", help="Keep a tag set only where the languages agree."),
        ],
        None,
    ),
    "min_confidence": (
        Annotated[float, Option(metavar="P", help="Leave out tags and links that are less sure than this.")],
        0.0,
    ),
    "known": (
        Annotated[
            list[Path] | None,
            Option(
                metavar="FILE",
                help="An existing wordnet (OMW tab or WN-LMF) to use as evidence from now on; 'none' drops it.",
            ),
        ],
        None,
    ),
    "min_ic": (
        Annotated[
            float,
            Option(metavar="IC", help="For Diab's methods: ignore subsumers less informative than this."),
        ],
        0.0,
    ),
    "semcor": (Annotated[bool, Option(help="Use what the default tagger learned from SemCor.")], True),
}
EXPORTING: Group = {
    "formats": (
        Annotated[
            list[str] | None,
            Option(
                "--format",
                "-f",
                metavar="NAME",
                help="Only this: conllu, tsv, lmf, tab, html, senseval, jsonl, parquet, graphml or all. Repeatable.",
            ),
        ],
        None,
    ),
    "title": (Annotated[str | None, Option(metavar="TEXT", help="Your wordnet's title, from now on.")], None),
    "license": (
        Annotated[str | None, Option("--license", "--licence", metavar="URL", help="Its licence.")],
        None,
    ),
    "email": (Annotated[str | None, Option(metavar="ADDRESS", help="Whom to contact about it.")], None),
}


def takes(*groups: Group) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a command of a function whose first parameter is the workspace, and give it these groups of options.

    The options of PLACE, CLUSTER and DISCARD open the workspace. The function gets the others as keywords.
    """

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        def command(**given: Any) -> None:
            opening = {name: given.pop(name) for name in PLACE | CLUSTER | DISCARD if name in given}
            with graphkit.Workspace(**opening) as workspace:
                function(workspace, **given)

        _, *own = signature(function, annotation_format=Format.FORWARDREF).parameters.values()
        parameters = [one for one in own if one.kind != one.VAR_KEYWORD] + [
            Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
            for group in (*groups, PLACE)
            for name, (annotation, default) in group.items()
        ]
        command.__name__, command.__doc__ = function.__name__, function.__doc__
        command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        return command

    return decorate
