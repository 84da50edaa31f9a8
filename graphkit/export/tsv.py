"""Every candidate link of a language, as a table."""

from pathlib import Path

import polars as pl

COLUMNS = "lemma pos synset ili confidence count known review publish via gloss subsumer evidence example"


def write_links_tsv(links: pl.DataFrame, path: Path) -> None:
    example = pl.col("examples").list.first().struct
    table = links.with_columns(
        pl.col("via", "evidence").list.join(", "),
        example=pl.format("{} ||| {}", example["english"], example["translation"]),
    )
    # A spreadsheet would run a cell that starts like a formula.
    text = pl.col(pl.String).str.replace(r"^([=+@-])", "'$1").replace("", None)
    table.select(COLUMNS.split()).with_columns(text).write_csv(path, separator="\t")
