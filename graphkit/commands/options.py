"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from graphkit.senses import METHODS

if TYPE_CHECKING:
    from graphkit.api import Workspace

DEFAULT = Path("workspace")

Folder = Annotated[
    Path, Option("--workspace", "-w", metavar="DIR", envvar="GRAPHKIT_WORKSPACE", help="The workspace.")
]
Neo4j = Annotated[
    str | None,
    Option(
        "--neo4j",
        metavar="URI",
        help="Keep the graph on this Neo4j server from now on; 'embedded' moves it back.",
    ),
]
Database = Annotated[str | None, Option(metavar="NAME", help="The database on that server.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Discard = Annotated[
    bool, Option("--discard-additions", help="Drop what you added in Cypher, where it is in the way.")
]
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
Name = Annotated[str | None, Option(help="The corpus's name. By default, that of its English file.")]
Languages = Annotated[
    list[str] | None,
    Option("--lang", metavar="LANG", help="A language that a file's name does not give. Repeat it in order."),
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The files' encoding, where it is guessed wrongly.")
]
Alignments = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE",
        help="Your own links (Pharaoh or GIZA++ A3), once for each translation. Implies --tokenized.",
    ),
]
Tokenized = Annotated[bool, Option("--tokenized", help="Split words at spaces only.")]
Multiwords = Annotated[bool, Option("--multiwords", help="Find WordNet's multiword entries in CoNLL-U too.")]
SourceUnit = Annotated[
    str, Option(metavar="lemma|form", help="Link the translation's lemmas, or its word forms.")
]
Replace = Annotated[bool, Option("--replace", help="Drop the corpus that has this name now.")]
Wordnet = Annotated[
    Path | None,
    Option(metavar="PATH", help="The inventory from now on: a WN-LMF file, or your copy of WordNet 3.0."),
]

Method = Annotated[str, Option(metavar="NAME", help=f"One of: {', '.join(METHODS)}.")]
Vote = Annotated[
    str | None, Option(metavar="unanimous|majority", help="Keep a tag set only where the languages agree.")
]
MinConfidence = Annotated[
    float, Option(metavar="P", help="Leave out tags and links that are less sure than this.")
]
MinIc = Annotated[
    float, Option(metavar="IC", help="For Diab's methods: ignore subsumers less informative than this.")
]
Known = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE",
        help="An existing wordnet (OMW tab or WN-LMF) to use as evidence from now on; 'none' drops it.",
    ),
]
Semcor = Annotated[bool, Option(help="Use the context model that was fitted on SemCor.")]
Formats = Annotated[
    list[str] | None,
    Option(
        "--format",
        "-f",
        metavar="NAME",
        help="Write only this: conllu, tsv, lmf, tab, html, senseval, jsonl, parquet, graphml or all. Repeatable.",
    ),
]
Title = Annotated[str | None, Option(metavar="TEXT", help="Your wordnet's title, from now on.")]
License = Annotated[str | None, Option("--license", "--licence", metavar="URL", help="Its licence.")]
Email = Annotated[str | None, Option(metavar="ADDRESS", help="Whom to contact about it.")]


def open_workspace(
    folder: Path, neo4j: str | None, database: str | None, scheduler: str | None = None, discard: bool = False
) -> Workspace:
    from graphkit.api import Workspace

    return Workspace(folder, neo4j=neo4j, database=database, scheduler=scheduler, discard_additions=discard)
