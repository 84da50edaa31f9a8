"""Score against gold data, beside baselines."""

from pathlib import Path

from typer import Argument, Option, Typer

from graphkit.commands import options as o
from graphkit.commands.printing import print_json, print_table

evaluate = Typer(help="Score against gold data, beside baselines.", no_args_is_help=True)

CORPUS = Option(None, metavar="NAME", help="The corpus, where there are several.")
BASELINES = ("first_sense", "random", "diagonal")


@evaluate.command()
@o.takes()
def senses(
    workspace: o.Workspace,
    gold: list[Path] = Argument(
        metavar="GOLD...",
        help="A key file, alone or with its Senseval XML or CoNLL-U; or SemCor's tag files.",
    ),
    corpus: str | None = CORPUS,
    lang: str | None = Option(None, help="Score this translation's tags instead of the original's."),
    json: bool = o.JSON,
) -> None:
    """Score the sense tags on one side of a corpus.

    Example: graphkit evaluate senses test.data.xml test.gold.key.txt
    """
    _print(workspace.evaluate_senses(*gold, corpus=corpus, lang=lang), json)


@evaluate.command()
@o.takes()
def links(
    workspace: o.Workspace,
    gold: Path = Argument(metavar="WORDNET", help="The language's wordnet, as OMW tab or WN-LMF."),
    lang: str | None = o.LANGUAGE,
    json: bool = o.JSON,
) -> None:
    """Score a language's links against its wordnet.

    Example: graphkit evaluate links wn-data-fra.tab
    """
    _print(workspace.evaluate_links(gold, lang), json)


@evaluate.command()
@o.takes()
def alignment(
    workspace: o.Workspace,
    gold: Path = Argument(
        metavar="GOLD", help="Pharaoh links for the first sentences; i?j is a possible link."
    ),
    predicted: Path | None = Argument(
        None, metavar="[LINKS]", help="Pharaoh links. By default, the workspace's."
    ),
    corpus: str | None = CORPUS,
    lang: str | None = o.LANGUAGE,
    json: bool = o.JSON,
) -> None:
    """Score word alignments by their error rate.

    Example: graphkit evaluate alignment hansards.gold hansards.links
    """
    _print(workspace.evaluate_alignment(gold, corpus, lang, predicted=predicted), json)


def _print(scores: dict[str, float], json: bool) -> None:
    """A row for each score, and a column for each baseline."""
    if json:
        print_json(scores)
        return
    columns = {"graphkit": ""} | {b: f"{b}_" for b in BASELINES if any(name.startswith(b) for name in scores)}
    names = [name for name in scores if not name.startswith(BASELINES)]
    rows = ({label: scores.get(prefix + name, "") for label, prefix in columns.items()} for name in names)
    print_table([{"score": name, **row} for name, row in zip(names, rows, strict=True)])
