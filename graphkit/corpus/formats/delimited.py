"""CSV and TSV, with a column for each language."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from graphkit.base import limits
from graphkit.corpus.formats.detect import has_suffix
from graphkit.corpus.formats.source import HEAD, Row, Source
from graphkit.corpus.formats.table import SAMPLE, Cells, named_header, table_rows

QUOTED = r'"(?:[^"]++|"")*+"'
WRITTEN_AS_CSV = re.compile(rf'(?:(?:{QUOTED}|[^"\t\r\n]*+)[\t\r\n])*+')


def rows(source: Source) -> Iterator[Row]:
    delimiter = _delimiter(source)
    quoted = delimiter != "\t" or _has_quoting(source.head)
    return table_rows(source, _quoted_cells(source, delimiter) if quoted else _bare_cells(source))


def _delimiter(source: Source) -> str:
    """The one that shows a header of languages; failing that, the one that gives rows of one width."""
    lines = [line.rstrip("\r") for line in islice(source.lines(), SAMPLE) if len(line) < HEAD]
    csv.field_size_limit(limits.LINE)

    def merit(delimiter: str) -> tuple[bool, int]:
        reader = csv.reader((line.replace("\r", " ") for line in lines), delimiter=delimiter)
        sample = [("", cells) for cells in reader]
        widths = [len(cells) for _, cells in sample if len(cells) > 1]
        return named_header(source, sample) is not None, max(map(widths.count, widths), default=0)

    if not has_suffix(source, "csv") and 2 * sum("\t" in line for line in lines) > sum(map(bool, lines)):
        return "\t"
    return max("\t;,|", key=merit)


def _has_quoting(head: str) -> bool:
    """Whether a spreadsheet wrote this TSV. In a corpus's own TSV, a quotation mark is only punctuation."""
    start = WRITTEN_AS_CSV.match(head + "\n")
    rest = head[start.end() :] if start else head
    if rest and (len(head) < HEAD or not re.fullmatch(r'"(?:[^"]++|"")*+', rest)):
        return False  # a quotation mark that no writer of CSV would leave
    fields = [field[1:-1] for field in re.findall(QUOTED, head)]
    if any("\t" in field and "\n" in field for field in fields):
        return False  # two lone marks, which would swallow the rows between them
    all_quoted = re.match(rf"({QUOTED}\t)++{QUOTED}\r?\n(\d*\t)?{QUOTED}", head)
    return bool(all_quoted) or any(re.search(r'["\t\n]', field) for field in fields)


def _bare_cells(source: Source) -> Iterator[Cells]:
    for number, line in enumerate(source.lines(), 1):
        yield f"line {number}", line.split("\t")


def _quoted_cells(source: Source, delimiter: str) -> Iterator[Cells]:
    start, size = 1, 0

    def lines() -> Iterator[str]:
        nonlocal size
        for line in source.lines():
            size += len(line) + 1
            limits.check_line(source, start, size)
            yield line.lstrip("\ufeff").replace("\r", " ").rstrip(" ") + "\n"

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield f"line {start}", cells
            start, size = reader.line_num + 1, 0
    except csv.Error as error:
        repair = 'Put the whole cell in quotation marks, and write each mark inside it twice ("").'
        raise source.error(
            start, f"a cell opens with a quotation mark, but does not end with one. {repair}"
        ) from error
