"""Review in a spreadsheet: write the links out, and read the edited copy back."""

import re
from datetime import datetime
from pathlib import Path

import polars as pl

from graphkit.errors import InputError
from graphkit.export.escaping import FORMULA, for_spreadsheet
from graphkit.review.decisions import REVIEWS, Decisions, Word, decision_named
from graphkit.review.reviewing import Review
from graphkit.review.rows import at, read_rows
from graphkit.storage import atomic, digest

HERS = ["decision", "new lemma", "new sense", "note"]  # the columns to fill in
WIDTHS = {"lemma": 18, "pos": 5, "gloss": 40, "via": 16, "decision": 10, "new lemma": 14, "new sense": 14}
WIDTHS |= {"examples": 70, "other senses": 60, "note": 20, "confidence": 11, "count": 7}
WIDTHS |= {"name": 18, "synset": 13, "ili": 9, "lang": 6, "check": 10}
OTHER_SENSES = 5
EXAMPLES = 2


def write_sheet(review: Review, links: pl.DataFrame, path: Path) -> None:
    """As .xlsx, .csv or .tsv, by the file's name."""
    kind = path.suffix.lower()
    if kind not in (".xlsx", ".csv", ".tsv"):
        raise InputError(f"Name the sheet .xlsx, .csv or .tsv, not {path.name}.")
    if path.exists():
        raise InputError(
            f"{path} exists, and may hold your work. Read it with --read, or choose another name."
        )
    table = _table(review, links)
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
    return "k" + digest(word.id, synset.lower())[:7]


def _table(review: Review, links: pl.DataFrame) -> pl.DataFrame:
    inventory = review.state.inventory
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
    pair = pl.format(
        "{}\n{}", *(pl.element().struct[side].str.head(500) for side in ("english", "translation"))
    )
    checks = [_check(Word(*word), synset) for *word, synset in links.select(*Word._fields, "synset").rows()]
    return (
        links.join(others, on=["source", "synset"], how="left", maintain_order="left")
        .join(synsets.drop("gloss"), on="synset", how="left", maintain_order="left")
        .with_columns(
            *(pl.lit("").alias(name) for name in HERS),
            pl.col("via").list.join(", "),
            pl.col("other senses").list.join("\n"),
            pl.col("examples").list.head(EXAMPLES).list.eval(pair).list.join("\n\n"),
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


def read_sheet(review: Review, path: Path) -> None:
    """Record what is new in an edited sheet. One mistake in it, and nothing is recorded."""
    known = review.decided
    held = {link: verdict for link, (_, verdict) in known.reviews().items()}
    said: dict[tuple[str, str], tuple[str, str]] = {}
    with review.together():
        for place, cells in read_rows(path):
            with at(place):
                for decision, word, synset in _verdicts(review, known, cells):
                    link = word.id, synset
                    if (earlier := said.setdefault(link, (decision, place)))[0] != decision:
                        raise InputError(
                            f"this row would {decision} a link that {earlier[1]} would {earlier[0]}."
                        )
                    if held.get(link, "") != REVIEWS[decision]:
                        held[link] = REVIEWS[decision]
                        getattr(review, decision)(
                            word.lemma, synset, lang=word.lang, note=cells.get("note", "")
                        )


def _verdicts(review: Review, known: Decisions, cells: dict[str, str]) -> list[tuple[str, Word, str]]:
    """A row's decisions, as accept, reject or clear, with word and synset. A new lemma is recorded here."""
    new_lemma, new_sense, check = (cells.get(name, "") for name in ("new_lemma", "new_sense", "check"))
    decision = decision_named(cells["decision"]) if cells["decision"] else ""
    if decision not in ("", *REVIEWS):
        raise InputError(f"{cells['decision']!r} is no decision here. Write accept, reject or clear.")
    if not (decision or new_lemma or new_sense or check):
        if "check" in cells and cells["lemma"] and cells["synset"]:
            raise InputError(f"{cells['lemma']!r} has been added with no decision. Write accept to add it.")
        return []
    # The sheet may have been written under another inventory.
    synset = review.synsets.find(cells["synset"]) or review.synsets.find(
        cells.get("ili", "") if check else ""
    )
    synset = synset or review.synsets[cells["synset"] or new_sense]
    word = review.word(cells["lemma"], cells.get("lang", ""), synset)
    if check and check.lower() != _check(word, cells["synset"]):
        raise InputError(
            f"{word.lemma!r} and {cells['synset']} are not the link that this row was written with. Put corrections "
            "under 'new lemma' and 'new sense', and empty 'check' in a row that adds a word. If letters are "
            "garbled, save the sheet as .xlsx or as UTF-8."
        )
    word = known.corrected(word, synset.id)
    if new_lemma and known.corrected(word._replace(lemma=new_lemma), synset.id) != word:
        review.correct(word.lemma, new_lemma, synset=synset.id, lang=word.lang)
    right = word._replace(lemma=new_lemma or word.lemma)
    if new_sense and (chosen := review.synsets[new_sense]) != synset:
        return [("reject", right, synset.id), ("accept", right._replace(pos=chosen.pos), chosen.id)]
    return [(decision or "accept", right, synset.id)] if decision or new_sense else []
