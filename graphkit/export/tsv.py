"""Every candidate link of a language, as a table."""

from pathlib import Path

import polars as pl

from graphkit.base.escaping import for_spreadsheet
from graphkit.review.results import Results
from graphkit.senses.examples import spelled_out

COLUMNS = "lemma pos synset ili confidence count known review publish via gloss subsumer evidence example"
SENTENCE = 10_000  # characters: Python's csv refuses a cell of 131,072, and Excel one of 32,768


def write_links_tsv(links: pl.DataFrame, path: Path) -> None:
    table = links.with_columns(
        pl.col("via", "evidence").list.join(", "),
        example=spelled_out(pl.col("examples").list.first(), " ||| ", SENTENCE),
    )
    # Release 0.1.0's links have no `lexname`. They are written again, to tell whether its file was edited.
    for_spreadsheet(table.select(*COLUMNS.split(), "^lexname$")).write_csv(path, separator="\t")


def write_moves_tsv(results: Results, moves: pl.DataFrame, path: Path) -> None:
    """Those that need a person come first."""
    synsets = results.with_added("Synset").select("name", "gloss", synset="id")
    table = moves.drop("lang").join(synsets, on="synset", how="left", maintain_order="left")
    table = table.sort("outcome", descending=True, maintain_order=True)
    for_spreadsheet(table).write_csv(path, separator="\t")
