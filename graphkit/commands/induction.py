"""Senses induced from translations: find them, apply them and score them."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from graphkit.commands import options as o
from graphkit.commands.printing import print_scores, print_table
from graphkit.errors import InputError
from graphkit.induction import MIN_COUNT, RULES
from graphkit.progress import note

if TYPE_CHECKING:
    import polars as pl

MinCount = Annotated[
    int,
    Option(metavar="N", help="Drop a common word's translations that are seen less often. The paper has 1."),
]
Rule = Annotated[str, Option(metavar="|".join(RULES), help="Weigh all the evidence, or follow the paper.")]
TextLanguage = Annotated[
    str | None, Option("--lang", metavar="LANG", help="The text's language. By default it is guessed.")
]
To = Annotated[
    str | None, Option(metavar="LANG", help="The translations' language, where there are several.")
]


def induce(
    min_count: MinCount = MIN_COUNT,
    disjoint: Annotated[bool, Option("--disjoint", help="Put each translation in one cluster only.")] = False,
    workspace: o.Folder = o.DEFAULT,
    neo4j: o.Neo4j = None,
    database: o.Database = None,
    scheduler: o.Scheduler = None,
    discard: o.Discard = False,
    json: o.Json = False,
) -> None:
    """Find each word's senses by clustering its translations, in both directions.

    Example: graphkit induce
    """
    with o.open_workspace(workspace, neo4j, database, scheduler, discard) as opened:
        rows = opened.induce(min_count=min_count, disjoint=disjoint).to_dicts()
        state = opened.session.state()
    print_table(rows, json)
    files = ", ".join(str(workspace / "out" / f"{lang}.clusters.tsv") for lang in state.languages)
    note(
        f"\nOf the aligned pairs, the next four columns count those that each filter removed.\nWrote {files}."
    )
    note(
        f"Next: graphkit {'show WORD' if 'matches' in state.stages else 'tag, to match the senses with synsets'}"
    )


def disambiguate(
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Plain text or CoNLL-U. By default, standard input.")
    ] = None,
    lang: TextLanguage = None,
    to: To = None,
    rule: Rule = RULES[0],
    encoding: o.Encoding = None,
    workspace: o.Folder = o.DEFAULT,
    neo4j: o.Neo4j = None,
    json: o.Json = False,
) -> None:
    """Tag untranslated text with induced senses, and with their synsets. A file or a pipe gets TSV.

    Example: echo "They sat on the bank of the river." | graphkit disambiguate
    """
    from graphkit.induction import disambiguating
    from graphkit.workspace.inducing import check_induced

    with o.open_workspace(workspace, neo4j, None) as opened:
        state = opened.session.loaded()
        check_induced(state)
        with nullcontext(file) if file and file != Path("-") else _standard_input() as path:
            _print_shards(disambiguating.disambiguate(state, path, lang, to, rule, encoding), json)


@contextmanager
def _standard_input() -> Iterator[Path]:
    """As a file, so that it is unpacked and decoded like one."""
    if sys.stdin.isatty():
        note("Type the text, and end it with Ctrl-D.")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "input"
        with path.open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), "Standard input")) from error


def _print_shards(tables: Iterable[pl.DataFrame], json: bool) -> None:
    import polars as pl

    from graphkit.export.escaping import for_spreadsheet

    rows = 0
    for table in filter(len, tables):
        if json:
            print("," if rows else "[", table.write_json()[1:-1], sep="", end="")
        elif sys.stdout.isatty():
            print_table(table.drop("cluster").to_dicts())
        else:
            flat = for_spreadsheet(table.with_columns(pl.col("members").list.join(", ")))
            print(flat.write_csv(separator="\t", include_header=not rows), end="")
        rows += table.height
    if json:
        print("]" if rows else "[]")
    if not rows:
        note("The text has no content words.")


def select(
    sentence: Annotated[str, Argument(help="A sentence in any language of the workspace.")],
    translation: Annotated[str, Argument(help="Its translation, with ___ for the missing word.")],
    word: Annotated[
        str | None, Option(help="The word to translate. By default, the one that the translation lacks.")
    ] = None,
    lang: TextLanguage = None,
    to: To = None,
    rule: Rule = RULES[0],
    workspace: o.Folder = o.DEFAULT,
    neo4j: o.Neo4j = None,
    json: o.Json = False,
) -> None:
    """Fill the blank in a translation with the best equivalent, and list the runners-up.

    Example: graphkit select "They sat on the bank." "Ils étaient assis sur la ___." --word bank
    """
    with o.open_workspace(workspace, neo4j, None) as opened:
        print_table(opened.select(sentence, translation, word, lang=lang, to=to, rule=rule).to_dicts(), json)


def evaluate_induction(
    lang: o.Language = None,
    reverse: Annotated[bool, Option("--reverse", help="Go from the translation to English.")] = False,
    pos: Annotated[
        str, Option(metavar="LETTERS", help="The parts of speech to score: any of n, v, a, r.")
    ] = "n",
    rule: Rule = RULES[0],
    min_count: MinCount = MIN_COUNT,
    workspace: o.Folder = o.DEFAULT,
    neo4j: o.Neo4j = None,
    json: o.Json = False,
) -> None:
    """Learn senses from nine tenths of the corpus, and score selection and disambiguation on the last.

    Example: graphkit evaluate induction --rule paper
    """
    with o.open_workspace(workspace, neo4j, None) as opened:
        scores = opened.evaluate_induction(lang, reverse=reverse, pos=pos, rule=rule, min_count=min_count)
    if json:
        print_scores(scores, json)
        return
    print(
        f"{scores['instances']:,} instances. Left out: {scores['unknown_references']}%, whose reference is new.\n"
    )
    names = [name for name in scores if f"wsd_{name}" in scores]
    print_table(
        [
            {"score": name, "selection": scores[name], "disambiguation": scores[f"wsd_{name}"]}
            for name in names
        ]
    )


def evaluate_translation(
    output: Annotated[Path, Argument(help="A system's translation, one sentence to a line.")],
    references: Annotated[list[Path], Argument(metavar="REFERENCE...", help="Reference translations.")],
    lang: TextLanguage = None,
    encoding: o.Encoding = None,
    workspace: o.Folder = o.DEFAULT,
    neo4j: o.Neo4j = None,
    json: o.Json = False,
) -> None:
    """Score a translation by METEOR, with induced clusters as the synonyms, beside exact-match METEOR.

    Example: graphkit evaluate translation output.sw reference.sw
    """
    with o.open_workspace(workspace, neo4j, None) as opened:
        print_scores(opened.evaluate_translation(output, *references, lang=lang, encoding=encoding), json)
