"""Review in a spreadsheet: write the links out, and read the edited copy back."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

import polars as pl

from graphkit.base.escaping import FORMULA, for_spreadsheet
from graphkit.base.ids import word_id
from graphkit.base.storage import atomic, digest
from graphkit.errors import InputError
from graphkit.inventory import Inventory
from graphkit.languages import base_language
from graphkit.links.publishing import held_because
from graphkit.review.decisions import REVIEWS, Decision, Decisions, Word, decision_named
from graphkit.review.rows import at, read_rows
from graphkit.review.synsets import Synset
from graphkit.senses.examples import spelled_out

HERS = ["decision", "new lemma", "new sense", "note"]  # the columns to fill in
WIDTHS = {"lemma": 18, "pos": 5, "gloss": 40, "via": 16, "decision": 10, "new lemma": 14, "new sense": 14}
WIDTHS |= {"examples": 70, "other senses": 60, "note": 20, "confidence": 11, "count": 7, "held": 20}
WIDTHS |= {"name": 18, "synset": 13, "ili": 9, "lang": 6, "check": 10}
OTHER_SENSES = 5
EXAMPLES = 2

type WordReader = Callable[[str, str, Synset], Word]  # from a lemma, a language and a synset
type LinkTest = Callable[[Word, str], bool]


def write_sheet(inventory: Inventory, links: pl.DataFrame, path: Path) -> None:
    """As .xlsx, .csv or .tsv, by the file's name."""
    kind = path.suffix.lower()
    if kind not in (".xlsx", ".csv", ".tsv"):
        raise InputError(f"Name the sheet .xlsx, .csv or .tsv, not {path.name}.")
    if path.exists():
        raise InputError(
            f"{path} exists, and may hold your work. Read it with --read, or choose another name."
        )
    table = _table(inventory, links)
    with atomic(path) as scratch:
        if kind == ".xlsx":
            _write_workbook(table, scratch)
        else:
            # Without the byte order mark, Excel takes the file for a legacy encoding.
            for_spreadsheet(table).write_csv(
                scratch, separator="," if kind == ".csv" else "\t", include_bom=True
            )


def _check(word: Word, synset: str) -> str:
    """Shows whether a row is still of the link that was written. The letter keeps it from looking like a number."""
    return "k" + digest(word_id(word.lang, _first_fold(word), word.pos), synset.lower())[:7]


def _first_fold(word: Word) -> str:
    """`fold` as it was in release 0.1.0. This one never changes, so that a sheet outlasts an upgrade."""
    lemma = unicodedata.normalize("NFC", word.lemma).replace("İ", "i").replace("’", "'")
    if base_language(word.lang) in ("tr", "az"):
        lemma = lemma.replace("I", "ı")
    return re.sub(r"(?<=\S)σ(?!\S)", "ς", " ".join(lemma.lower().replace("_", " ").split() or [lemma]))


def _table(inventory: Inventory, links: pl.DataFrame) -> pl.DataFrame:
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
    checks = [_check(Word(*word), synset) for *word, synset in links.select(*Word._fields, "synset").rows()]
    return (
        links.join(others, on=["source", "synset"], how="left", maintain_order="left")
        .join(synsets.drop("gloss"), on="synset", how="left", maintain_order="left")
        .with_columns(
            *(pl.lit("").alias(name) for name in HERS),
            pl.col("via").list.join(", "),
            pl.col("other senses").list.join("\n"),
            pl.col("examples").list.head(EXAMPLES).list.eval(pair).list.join("\n\n"),
            held=held_because(),
            check=pl.Series(checks, dtype=pl.String),
        )
        .select(*WIDTHS)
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


def read_sheet(path: Path, known: Decisions, read_word: WordReader, is_form: LinkTest) -> Iterator[Decision]:
    """What is new in an edited sheet. `is_form` says whether an added word could be taken for another's form."""
    held = {link: verdict for link, (_, verdict) in known.reviews().items()}
    said: dict[tuple[str, str], tuple[str, str]] = {}
    for place, cells in read_rows(path):
        with at(place):
            for row in _decisions(cells, known, read_word):
                link = Word(row.lang, row.lemma, row.pos).id, row.synset
                if row.decision == "correct":
                    yield row
                elif (earlier := said.setdefault(link, (row.decision, place)))[0] != row.decision:
                    raise InputError(
                        f"this row would {row.decision} a link that {earlier[1]} would {earlier[0]}."
                    )
                elif held.get(link, "") != REVIEWS[row.decision]:
                    held[link] = REVIEWS[row.decision]
                    added = row.decision == "accept" and cells.get("check") == ""
                    if added and not cells.get("new_lemma") and is_form(Word(*row[1:4]), row.synset):
                        yield row._replace(decision="correct", new_lemma=row.lemma)
                    yield row._replace(note=cells.get("note", ""))


def _decisions(cells: dict[str, str], known: Decisions, read_word: WordReader) -> Iterator[Decision]:
    new_lemma, new_sense, check = (cells.get(name, "") for name in ("new_lemma", "new_sense", "check"))
    decision = decision_named(cells["decision"]) if cells["decision"] else ""
    if decision not in ("", *REVIEWS):
        raise InputError(f"{cells['decision']!r} is no decision here. Write accept, reject or clear.")
    if not (decision or new_lemma or new_sense or check):
        if "check" in cells and cells["lemma"] and cells["synset"]:
            raise InputError(f"{cells['lemma']!r} has been added with no decision. Write accept to add it.")
        return
    # The sheet may have been written under another inventory.
    synset = known.synsets.find(cells["synset"]) or known.synsets.find(cells.get("ili", "") if check else "")
    synset = synset or known.synsets[cells["synset"] or new_sense]
    word = read_word(cells["lemma"], cells.get("lang", ""), synset)
    if check and check.lower() != _check(word, cells["synset"]):
        raise InputError(
            f"{word.lemma!r} and {cells['synset']} are not the link that this row was written with. Put corrections "
            "under 'new lemma' and 'new sense', and empty 'check' in a row that adds a word. If letters are "
            "garbled, save the sheet as .xlsx or as UTF-8."
        )
    word = known.corrected(word, synset.id)
    if new_lemma and known.corrected(word._replace(lemma=new_lemma), synset.id) != word:
        yield Decision("correct", *word, synset.id, new_lemma=new_lemma)
    right = word._replace(lemma=new_lemma or word.lemma)
    if new_sense and (chosen := known.synsets[new_sense]) != synset:
        yield Decision("reject", *right, synset.id)
        yield Decision("accept", *right._replace(pos=chosen.pos), chosen.id)
    elif decision or new_sense:
        yield Decision(decision or "accept", *right, synset.id)
