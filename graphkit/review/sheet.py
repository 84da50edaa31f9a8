"""Write links to a spreadsheet for review. `answers` reads the edited copy back."""

import re
import unicodedata
from datetime import datetime
from pathlib import Path

import polars as pl

from graphkit.base.escaping import FORMULA, for_spreadsheet
from graphkit.base.ids import word_id
from graphkit.base.schemas import LINK
from graphkit.base.storage import atomic, digest
from graphkit.errors import InputError
from graphkit.languages import base_language
from graphkit.links.publishing import held_because
from graphkit.review.decisions import Decisions, Word
from graphkit.review.opinions import views
from graphkit.senses.examples import spelled_out

HERS = [
    "decision",
    "new lemma",
    "new sense",
    "note",
    "definition",
    "gap",
    "reviewer",
]  # the columns to fill in
WIDTHS = {"lemma": 18, "pos": 5, "gloss": 40, "via": 16, "decision": 10, "new lemma": 14, "new sense": 14}
WIDTHS |= {"examples": 70, "other senses": 60, "note": 20, "definition": 30, "gap": 6}
WIDTHS |= {
    "confidence": 11,
    "count": 7,
    "held": 20,
    "said": 24,
    "name": 18,
    "synset": 13,
    "ili": 9,
    "lang": 6,
}
WIDTHS |= {"reviewer": 12, "audit": 10, "check": 10}
TELLING = ("confidence", "count", "held", "said")  # what would sway the judge of an audit
OTHER_SENSES = 5
EXAMPLES = 2


def write_sheet(known: Decisions, links: pl.DataFrame, path: Path, reviewer: str, edition: int) -> None:
    """As .xlsx, .csv or .tsv, by the file's name. `edition` tells its rows from those of an earlier sheet."""
    kind = path.suffix.lower()
    if kind not in (".xlsx", ".csv", ".tsv"):
        raise InputError(f"Name a page .html, and a sheet .xlsx, .csv or .tsv, not {path.name}.")
    if path.exists():
        raise InputError(
            f"{path} exists, and may hold your work. Read it with --read, or choose another name."
        )
    table = _table(known, links, reviewer, edition)
    with atomic(path) as scratch:
        if kind == ".xlsx":
            _write_workbook(table, scratch)
        else:
            # Without the byte order mark, Excel takes the file for a legacy encoding.
            for_spreadsheet(table).write_csv(
                scratch, separator="," if kind == ".csv" else "\t", include_bom=True
            )


def check_of(word: Word, synset: str) -> str:
    """Shows whether a row is still of the link that was written. The letter keeps it from looking like a number."""
    return "k" + digest(word_id(word.lang, _first_fold(word), word.pos), synset.lower())[:7]


def _first_fold(word: Word) -> str:
    """`fold` as it was in release 0.1.0. This one never changes, so that a sheet outlasts an upgrade."""
    lemma = unicodedata.normalize("NFC", word.lemma).replace("İ", "i").replace("’", "'")
    if base_language(word.lang) in ("tr", "az"):
        lemma = lemma.replace("I", "ı")
    return re.sub(r"(?<=\S)σ(?!\S)", "ς", " ".join(lemma.lower().replace("_", " ").split() or [lemma]))


def _table(known: Decisions, links: pl.DataFrame, reviewer: str, edition: int) -> pl.DataFrame:
    inventory = known.synsets.inventory
    synsets = inventory.synsets.select("name", "gloss", synset="id")
    others = (
        links.select("source", "pos", own="synset", lemma=pl.col("via").list.first())
        .join(inventory.senses, on=["lemma", "pos"])
        .filter(pl.col("synset") != pl.col("own"))
        .join(synsets, on="synset")
        .sort("rank")
        .group_by("source", synset="own")
        .agg(
            pl.format("{}: {}", "name", pl.col("gloss").str.head(70)).head(OTHER_SENSES).alias("other senses")
        )
    )
    pair = spelled_out(pl.element(), "\n", 500)
    checks = [check_of(Word(*word), synset) for *word, synset in links.select(*Word._fields, "synset").rows()]
    histories, written = known.histories(), known.writings()
    said = [views(histories[link][1]) if link in histories else "" for link in links.select(LINK).rows()]
    definitions = [written.get(key, [""])[0] for key in links.select("lang", "synset").rows()]
    left_out = TELLING if "audit" in links else ["audit"]
    return (
        links.join(others, on=["source", "synset"], how="left", maintain_order="left")
        .join(synsets.drop("gloss"), on="synset", how="left", maintain_order="left")
        .with_columns(
            *(pl.lit("").alias(name) for name in HERS if name != "reviewer"),
            pl.col("via").list.join(", "),
            pl.col("other senses").list.join("\n"),
            pl.col("examples").list.head(EXAMPLES).list.eval(pair).list.join("\n\n"),
            held=held_because(),
            gloss=(pl.col("gloss") + "\n" + pl.Series(definitions, dtype=pl.String)).str.strip_suffix("\n"),
            said=pl.Series(said, dtype=pl.String),
            reviewer=pl.lit(reviewer),
            check=pl.Series(checks, dtype=pl.String) + (f"-{edition}" if edition else ""),
        )
        .select(name for name in WIDTHS if name not in left_out)
    )


def _write_workbook(table: pl.DataFrame, path: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same links give the same bytes
        sheet = book.add_worksheet("Links")
        heading = book.add_format({"bold": True, "bg_color": "#14796f", "font_color": "white"})
        for column, values in enumerate(table):
            numeric = values.dtype.is_numeric()
            # "@" is text, also for what she types: the lemma -ism, or 1-2, stays as it is.
            look = {"text_wrap": True, "valign": "top", "num_format": "General" if numeric else "@"}
            style = book.add_format(look | ({"bg_color": "#fcf0dc"} if values.name in HERS else {}))
            sheet.set_column(column, column, WIDTHS[values.name], style)
            sheet.write_string(0, column, values.name, heading)
            for row, value in enumerate(values, 1):
                if numeric:
                    sheet.write_number(row, column, value)
                elif value:
                    # Reading takes one guarding apostrophe off. XlsxWriter takes <r>...</r> for its own markup.
                    text = re.sub(f"^(?='{FORMULA})", "'", value)
                    sheet.write_string(row, column, re.sub("</r>$", "</r> ", text))
        choice = table.columns.index("decision")
        menu = {"validate": "list", "source": ["accept", "reject"], "show_error": False}
        sheet.data_validation(1, choice, table.height + 1000, choice, menu)
        sheet.autofilter(0, 0, table.height, table.width - 1)
        sheet.freeze_panes(1, 1)
