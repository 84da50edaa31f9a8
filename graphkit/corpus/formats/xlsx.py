"""Excel workbooks, with a column for each language."""

import shutil
import tempfile
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from graphkit.base.decoding import open_bytes, zip_members
from graphkit.corpus.formats.markup import units
from graphkit.corpus.formats.source import Row, Source
from graphkit.corpus.formats.table import Cells, has_text, named_header, table_rows, take_sample
from graphkit.errors import InputError

ROWS = 1_048_576  # as many as Excel allows


def rows(source: Source) -> Iterator[Row]:
    source.encoding = "utf-8"
    with tempfile.TemporaryDirectory() as scratch:
        path = source.path
        if (
            source.member or zip_members(path) is None
        ):  # a workbook is a zip, which cannot be read as a stream
            path = Path(scratch, source.file_name)
            with open_bytes(source.path, source.member) as packed, path.open("wb") as file:
                shutil.copyfileobj(packed, file)
        # openpyxl has no limits of its own.
        for member in zip_members(path) or ():
            if member.endswith((".xml", ".rels")):
                deque(units(replace(source, path=path, member=member, given_encoding=None), {"row", "si"}), 0)
        with path.open("rb") as stream, closing(_workbook(source, stream)) as workbook:
            yield from _sheets(source, workbook.worksheets)


def _damaged(source: Source) -> InputError:
    return InputError(
        f"{source} is damaged, has a password, or is no Excel workbook. Save it again as .xlsx."
    )


def _workbook(source: Source, stream: Any) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # they concern styles
            return openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    except Exception as error:  # openpyxl passes on whatever its parts raise
        raise _damaged(source) from error


def _sheets(source: Source, sheets: list[Any]) -> Iterator[Row]:
    """Every sheet whose header names the languages; if none does, the first sheet that has anything."""
    samples = [(sheet, sample) for sheet in sheets if (sample := take_sample(_cells(source, sheet)))]
    named = [sheet for sheet, sample in samples if named_header(source, sample) is not None]
    for sheet, _ in samples:
        if sheet in (named or samples[0][:1]):
            yield from table_rows(source, _cells(source, sheet))
        else:
            source.skip(f"sheet {sheet.title}", "a sheet with no header of languages")


def _cells(source: Source, sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some programs state them wrongly
    try:
        for number, values in enumerate(sheet.iter_rows(max_row=ROWS, values_only=True), 1):
            cells = ["" if value is None else unescape(str(value)) for value in values]
            if has_text(cells):
                yield f"sheet {sheet.title}, row {number}", cells
    except Exception as error:
        raise _damaged(source) from error
