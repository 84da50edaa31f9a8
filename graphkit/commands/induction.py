"""Senses induced from translations: find them, apply them and score them."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer import Argument, Option

from graphkit.base.choices import MIN_COUNT, RULES
from graphkit.base.progress import note
from graphkit.commands import options as o
from graphkit.commands.printing import print_scores, print_table

if TYPE_CHECKING:
    import polars as pl

COUNT = o.option(
    "min_count", int, "N", "Drop a common word's rarer translations. The paper has 1.", default=MIN_COUNT
)
RULE = o.option(
    "rule", str, "|".join(RULES), "Weigh all the evidence, or follow the paper.", default=RULES[0]
)
LANGUAGE = o.option("lang", str, "LANG", "The text's language. By default it is guessed.", "--lang")
TO = o.option("to", str, "LANG", "The translations' language, where there are several.")


@o.takes(COUNT, o.CLUSTER, o.DISCARD)
def induce(
    workspace: o.Workspace,
    disjoint: bool = Option(False, "--disjoint", help="Put each translation in one cluster only."),
    json: bool = o.JSON,
    **options: Any,
) -> None:
    """Find each word's senses by clustering its translations, in both directions.

    Example: graphkit induce
    """
    rows = workspace.induce(disjoint=disjoint, **options).to_dicts()
    print_table(rows, json)
    files = ", ".join(f"out/{row['to']}.clusters.tsv" for row in rows[::2])
    note(
        f"\nOf the aligned pairs, the next four columns count those that each filter removed.\nWrote {files}."
    )
    note(
        f"Next: graphkit {'show WORD' if workspace.status()['links'] else 'tag, to match the senses with synsets'}"
    )


@o.takes(LANGUAGE, TO, RULE, o.ENCODING)
def disambiguate(
    workspace: o.Workspace,
    file: Path | None = Argument(
        None, metavar="[FILE]", help="Plain text or CoNLL-U. By default, standard input."
    ),
    json: bool = o.JSON,
    **options: Any,
) -> None:
    """Tag untranslated text with induced senses, and with their synsets. A file or a pipe gets TSV.

    Example: echo "They sat on the bank of the river." | graphkit disambiguate
    """
    text = file if file and file != Path("-") else sys.stdin.buffer
    _print_shards(workspace.disambiguate_in_parts(text, **options), json)


def _print_shards(tables: Iterable[pl.DataFrame], json: bool) -> None:
    import polars as pl

    from graphkit.base.escaping import for_spreadsheet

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


@o.takes(LANGUAGE, TO, RULE)
def select(
    workspace: o.Workspace,
    sentence: str = Argument(help="A sentence in any language of the workspace."),
    translation: str = Argument(help="Its translation, with ___ for the missing word."),
    word: str | None = Option(
        None, help="The word to translate. By default, the one that the translation lacks."
    ),
    json: bool = o.JSON,
    **options: Any,
) -> None:
    """Fill the blank in a translation with the best equivalent, and list the runners-up.

    Example: graphkit select "They sat on the bank." "Ils étaient assis sur la ___." --word bank
    """
    print_table(workspace.select(sentence, translation, word, **options).to_dicts(), json)


@o.takes(RULE, COUNT)
def evaluate_induction(
    workspace: o.Workspace,
    lang: str | None = o.LANGUAGE,
    reverse: bool = Option(False, "--reverse", help="Go from the translation to the wordnet's language."),
    pos: str = Option("n", metavar="LETTERS", help="The parts of speech to score: any of n, v, a, r."),
    json: bool = o.JSON,
    **options: Any,
) -> None:
    """Learn senses from nine tenths of the corpus, and score selection and disambiguation on the last.

    Example: graphkit evaluate induction --rule paper
    """
    scores = workspace.evaluate_induction(lang, reverse=reverse, pos=pos, **options)
    if json:
        print_scores(scores, json)
        return
    print(
        f"{scores['instances']:,} instances. Left out: {scores['unknown_references']}%, whose reference is new.\n"
    )
    names = [name for name in scores if f"wsd_{name}" in scores]
    print_table([{"score": n, "selection": scores[n], "disambiguation": scores[f"wsd_{n}"]} for n in names])


@o.takes(LANGUAGE, o.ENCODING)
def evaluate_translation(
    workspace: o.Workspace,
    output: Path = Argument(help="A system's translation, one sentence to a line."),
    references: list[Path] = Argument(metavar="REFERENCE...", help="Reference translations."),
    json: bool = o.JSON,
    **options: Any,
) -> None:
    """Score a translation by METEOR, with induced clusters as the synonyms, beside exact-match METEOR.

    Example: graphkit evaluate translation output.sw reference.sw
    """
    print_scores(workspace.evaluate_translation(output, *references, **options), json)
