"""Senses induced from translations: find them, apply them and score them."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from graphkit.base.choices import MIN_COUNT, RULES
from graphkit.base.progress import note
from graphkit.commands import options as o
from graphkit.commands.printing import print_scores, print_table

if TYPE_CHECKING:
    import polars as pl

    from graphkit.api import Workspace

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


@o.takes(o.CLUSTER, o.DISCARD)
def induce(
    workspace: Workspace,
    min_count: MinCount = MIN_COUNT,
    disjoint: Annotated[bool, Option("--disjoint", help="Put each translation in one cluster only.")] = False,
    json: o.Json = False,
) -> None:
    """Find each word's senses by clustering its translations, in both directions.

    Example: graphkit induce
    """
    rows = workspace.induce(min_count=min_count, disjoint=disjoint).to_dicts()
    print_table(rows, json)
    files = ", ".join(f"out/{row['to']}.clusters.tsv" for row in rows[::2])
    note(
        f"\nOf the aligned pairs, the next four columns count those that each filter removed.\nWrote {files}."
    )
    note(
        f"Next: graphkit {'show WORD' if workspace.status()['links'] else 'tag, to match the senses with synsets'}"
    )


@o.takes()
def disambiguate(
    workspace: Workspace,
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Plain text or CoNLL-U. By default, standard input.")
    ] = None,
    lang: TextLanguage = None,
    to: To = None,
    rule: Rule = RULES[0],
    encoding: o.Encoding = None,
    json: o.Json = False,
) -> None:
    """Tag untranslated text with induced senses, and with their synsets. A file or a pipe gets TSV.

    Example: echo "They sat on the bank of the river." | graphkit disambiguate
    """
    text = file if file and file != Path("-") else sys.stdin.buffer
    _print_shards(workspace.disambiguate_in_parts(text, lang, to=to, rule=rule, encoding=encoding), json)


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


@o.takes()
def select(
    workspace: Workspace,
    sentence: Annotated[str, Argument(help="A sentence in any language of the workspace.")],
    translation: Annotated[str, Argument(help="Its translation, with ___ for the missing word.")],
    word: Annotated[
        str | None, Option(help="The word to translate. By default, the one that the translation lacks.")
    ] = None,
    lang: TextLanguage = None,
    to: To = None,
    rule: Rule = RULES[0],
    json: o.Json = False,
) -> None:
    """Fill the blank in a translation with the best equivalent, and list the runners-up.

    Example: graphkit select "They sat on the bank." "Ils étaient assis sur la ___." --word bank
    """
    print_table(workspace.select(sentence, translation, word, lang=lang, to=to, rule=rule).to_dicts(), json)


@o.takes()
def evaluate_induction(
    workspace: Workspace,
    lang: o.Language = None,
    reverse: Annotated[bool, Option("--reverse", help="Go from the translation to English.")] = False,
    pos: Annotated[
        str, Option(metavar="LETTERS", help="The parts of speech to score: any of n, v, a, r.")
    ] = "n",
    rule: Rule = RULES[0],
    min_count: MinCount = MIN_COUNT,
    json: o.Json = False,
) -> None:
    """Learn senses from nine tenths of the corpus, and score selection and disambiguation on the last.

    Example: graphkit evaluate induction --rule paper
    """
    scores = workspace.evaluate_induction(lang, reverse=reverse, pos=pos, rule=rule, min_count=min_count)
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


@o.takes()
def evaluate_translation(
    workspace: Workspace,
    output: Annotated[Path, Argument(help="A system's translation, one sentence to a line.")],
    references: Annotated[list[Path], Argument(metavar="REFERENCE...", help="Reference translations.")],
    lang: TextLanguage = None,
    encoding: o.Encoding = None,
    json: o.Json = False,
) -> None:
    """Score a translation by METEOR, with induced clusters as the synonyms, beside exact-match METEOR.

    Example: graphkit evaluate translation output.sw reference.sw
    """
    print_scores(workspace.evaluate_translation(output, *references, lang=lang, encoding=encoding), json)
