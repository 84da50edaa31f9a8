"""Read a table that a person has edited, however her editor or spreadsheet saved it, and add rows to one."""

import codecs
import csv
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from shutil import copymode

import polars as pl

from graphkit.base.decoding import find_encoding, open_text, zip_members
from graphkit.base.escaping import for_spreadsheet, unguarded
from graphkit.base.progress import note
from graphkit.base.storage import atomic
from graphkit.errors import InputError

NEEDED = ("decision", "lemma", "synset")  # the headings by which the header row is known
LINE_END = "\r*\n|\r"
TITLES = 50  # rows that may stand above it
UNSEEN = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")  # terminal codes too

type Row = tuple[str, dict[str, str]]  # its place ("decisions.tsv, line 7"), and its cells by heading
type Cells = tuple[str, list[str]]


@contextmanager
def at(place: str) -> Iterator[None]:
    """Say where a mistake is."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def read_rows(path: Path) -> Iterator[Row]:
    """The rows under the header, without empty ones and repeats of the header."""
    header: list[str] = []
    clean = cache(lambda cell: unguarded(tidy(cell)))  # most cells repeat
    for place, raw in _workbook_cells(path) if is_workbook(path) else _text_cells(path):
        cells = [*map(clean, raw)]
        if _is_header(cells):
            header = _headings(cells)
            if twice := [name for name in header if name and header.count(name) > 1]:
                raise InputError(f"{place}: two columns are headed {twice[0]!r}. Rename or remove one.")
        elif header and any(cells):
            yield place, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
    if not header:
        raise _no_header(path)


def tidy(text: str) -> str:
    """On one line, with single spaces and composed accents, and without what cannot be seen."""
    if not text.isascii():  # JSON and a command's arguments can hold half of a surrogate pair
        text = text.encode(errors="ignore").decode()
    return " ".join(unicodedata.normalize("NFC", UNSEEN.sub("", text)).split())


def _headings(cells: Iterable[str]) -> list[str]:
    return [re.sub("[ -]", "_", tidy(cell).lower()) for cell in cells]


def _is_header(cells: Iterable[str]) -> bool:
    return {cell.lower() for cell in cells}.issuperset(NEEDED)


def _no_header(path: Path) -> InputError:
    return InputError(
        f"{path} has no header row with the columns {', '.join(NEEDED)}. Keep the header that graphkit wrote, "
        "and save the file as .xlsx, .csv or .tsv."
    )


def _lines(path: Path) -> list[str]:
    with open_text(path) as text:
        return [line.lstrip("\ufeff") for line in re.split(LINE_END, text.read())]


def _layout(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line from 0, the delimiter, and the headings."""
    for number, line in enumerate(islice(lines, TITLES)):
        for delimiter in "\t,;|":
            if header := _header_in(line, delimiter):
                return number, delimiter, header
    raise _no_header(path)


def _header_in(line: str, delimiter: str) -> list[str]:
    cells = [tidy(cell).strip('"') for cell in line.split(delimiter)]
    return _headings(cells) if _is_header(cells) else []


def _text_cells(path: Path) -> Iterator[Cells]:
    lines = _lines(path)
    skipped, delimiter, _ = _layout(path, lines)
    for start, cells in csv_rows(path, (line.rstrip(" ") for line in lines[skipped:]), delimiter, skipped):
        yield f"{path}, line {start}", cells


def csv_rows(
    path: Path, lines: Iterable[str], delimiter: str, skipped: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line number, and its cells. The file has `skipped` lines before these."""
    body = (f"{line}\n" for line in lines)
    reader, start = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True), skipped + 1
    try:
        for cells in reader:
            yield start, cells
            start = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {start}: a cell opens with a quotation mark, but does not end with one. Put the whole "
            'cell in quotation marks, and write each mark inside it twice ("").'
        ) from error


def is_workbook(path: Path) -> bool:
    return "xl/workbook.xml" in (zip_members(path) or ())


def _workbook_cells(path: Path) -> Iterator[Cells]:
    return workbook_rows(path, lambda cells: _is_header(map(tidy, cells)))


def workbook_rows(path: Path, is_start: Callable[[list[str]], bool] = any) -> Iterator[Cells]:
    """The cells of every sheet, from the row that `is_start` on."""
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # they concern styles
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                started = False
                for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                    cells = ["" if value is None else str(value) for value in values]
                    if started := started or is_start(cells):
                        yield f"{path}, sheet {sheet.title}, row {number}", cells
    except Exception as error:  # openpyxl passes on whatever its parts raise
        raise InputError(f"{path} is damaged, or is no Excel workbook. Save it again as .xlsx.") from error


def line_end(text: str) -> str:
    return next((end for end in ("\r\n", "\n", "\r") if end in text), "\n")


def with_headings(path: Path, text: str, names: Sequence[str], hers: Sequence[str] = ()) -> str:
    """The file's text, with those of `names` that its header lacks. A column named in `hers` makes way."""
    parts = re.split(f"({LINE_END})", text)
    number, delimiter, header = _layout(path, parts[::2])
    cells = parts[2 * number].split(delimiter)
    for column, name in enumerate(header):
        if name in hers:
            cells[column] = header[column] = f"my_{name}"
            note(f"graphkit now needs the heading {name!r} in {path.name}. Your own column is my_{name}.")
    # She may have typed something beside a row, in a column with no heading.
    rows = csv_rows(path, (line.rstrip(" ") for line in parts[2 * number :: 2]), delimiter, number)
    cells += [""] * (max(len(row) for _, row in rows) - len(cells))
    parts[2 * number] = delimiter.join([*cells, *(name for name in names if name not in header)])
    return "".join(parts)


def append_rows(
    path: Path, rows: Sequence[dict[str, str]], migrate: Callable[[Path, str], str] | None = None
) -> None:
    """Add rows in the file's own encoding, delimiter and order of columns. All are on disk on return, or none.

    `migrate` changes the text that is there first.
    """
    held, encoding = path.read_bytes(), find_encoding(path)
    utf16 = "utf-16-be" if held.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    encoding = {"utf-8-sig": "utf-8", "utf-16": utf16}.get(encoding.lower(), encoding)
    text = held.decode(encoding)
    if migrate:
        mark = "\ufeff" * text.startswith("\ufeff")
        held = (text := mark + migrate(path, text.removeprefix(mark))).encode(encoding)
    _, delimiter, header = _layout(path, re.split(LINE_END, text, maxsplit=TITLES))
    if missing := sorted({name for row in rows for name, cell in row.items() if cell} - set(header)):
        raise InputError(
            f"{path} has lost its column {missing[0]!r}. Add that heading to its header row again."
        )
    end, cells = line_end(text), [[row.get(name, "") for name in header] for row in rows]
    # Where she has joined two files, the second one's header would hold for the new rows.
    headers = (_header_in(line, delimiter) for line in reversed(text.lower().split(end)) if NEEDED[0] in line)
    table = pl.DataFrame(
        cells if next(filter(None, headers), header) == header else [header, *cells], orient="row"
    )
    added = for_spreadsheet(table).write_csv(include_header=False, separator=delimiter, line_terminator=end)
    try:
        data = (added if text.endswith(end[-1]) else end + added).encode(encoding)
    except UnicodeEncodeError as error:
        raise InputError(
            f"{path} was saved as {encoding}, which has no {error.object[error.start]!r}. Save it as UTF-8."
        ) from error
    # Appending in place would leave half a row on a full disk. A link to the file stays a link.
    with atomic(path.resolve(), durable=True) as scratch:
        scratch.touch(0o600)
        scratch.write_bytes(held + data)
        copymode(path, scratch)
