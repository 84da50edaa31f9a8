"""What tables of every format share: finding the header, and the language of each column."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from graphkit.base import limits
from graphkit.base.escaping import unguarded
from graphkit.corpus.formats.source import Row, Source
from graphkit.corpus.naming import HEADING_WORDS, IGNORE, heading_language, pair_in_name, settle
from graphkit.errors import InputError
from graphkit.languages import base_language
from graphkit.languages.tags import is_common, language_tag

# A row as the file has it: its place and its cells.
type Cells = tuple[str, list[str]]

SAMPLE = 100  # rows from which the columns are judged
TITLES = 20  # rows that may stand above the header
OTHER_HEADINGS = re.compile(
    r"(id|no|nr|#|n|index|key|number|notes?|comments?|score|from|to|lang(uage)?|\d?)\W*"
)


def has_text(cells: Sequence[str]) -> bool:
    return any(cell.strip() for cell in cells)


def take_sample(rows: Iterator[Cells]) -> list[Cells]:
    sample, size = [], 0
    for row in islice(rows, SAMPLE):
        sample.append(row)
        if (size := size + sum(map(len, row[1])) + len(row[1])) > limits.LINE:
            break
    return sample


def named_header(source: Source, sample: list[Cells]) -> int | None:
    """The first row that names English and another language, or English beside a word such as Translation."""
    for index, (_, cells) in enumerate(sample[:TITLES]):
        named = {
            base_language(lang) for cell in cells[: limits.LANGUAGES] if (lang := heading_language(cell))
        }
        if source.target in named and (len(named) > 1 or any(map(_is_role, cells))):
            return index
    return None


def _is_role(cell: str) -> bool:
    """Whether this is a heading such as `source`, `tgt_text` or `targetString`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell[:60]).lower()
    rest, count = HEADING_WORDS.subn("", words)
    return count > 0 and bool(OTHER_HEADINGS.fullmatch(rest.strip(" _-")))


def _header(source: Source, sample: list[Cells]) -> int | None:
    if (index := named_header(source, sample)) is not None:
        return index
    # Any other header is the first row with two cells: `source, target` or `French, German`.
    index = next(
        (n for n, (_, cells) in enumerate(sample) if sum(bool(cell.strip()) for cell in cells) > 1), 0
    )
    cells = set(sample[index][1][: limits.LANGUAGES])
    named = {lang for cell in cells if is_common(lang := heading_language(cell))}
    return index if sum(map(_is_role, cells)) > 1 or len(named) > 1 or source.target in named else None


def column_languages(source: Source, headings: Sequence[str], sample: list[Cells]) -> dict[int, str]:
    """The language of each column that is read: from its heading, from --lang, or from the file's name."""
    width = len(headings)
    cells = [[row[column] for _, row in sample if column < len(row)] for column in range(width)]
    found = {n: lang for n in range(width) if (lang := _column_language(headings[n], cells[n]))}
    wordy = [n for n in range(width) if n in found or any(map(_is_wordy, cells[n]))]
    given = [lang for text in source.langs for lang in text.split(",")]
    if len(given) == width > len(wordy):
        columns = list(range(width))
    elif len(found) > 1 and (not given or _are_among(given, found)):
        columns = list(found)
    else:
        columns = wordy
    if len(columns) < 2:
        raise InputError(
            f"{source} has text in fewer than two columns, so no pairs. Give each language a column."
        )
    known = [found.get(n) for n in columns]
    pair = pair_in_name(source.file_name, source.target)
    if pair and len(columns) == 2 and None in known and not given:
        given = list(pair)
    what = [f"column {n + 1} ({_example([headings[n], *cells[n]])!r})" for n in columns]
    try:
        langs = dict(zip(columns, settle(known, given, what, columns=True), strict=True))
    except InputError as error:
        raise InputError(f"{source}: {error} (--lang {IGNORE} leaves a column out)") from None
    for n in range(width):
        if langs.get(n, IGNORE) == IGNORE and has_text(cells[n]):
            source.skip(
                f"column {n + 1} {headings[n][:60]}".strip(), "a column that is not named as a language"
            )
    return {n: lang for n, lang in langs.items() if lang != IGNORE}


def _are_among(given: list[str], found: dict[int, str]) -> bool:
    return len(given) == len(found) or all(
        lang != IGNORE and language_tag(lang) in found.values() for lang in given
    )


def _column_language(heading: str, cells: list[str]) -> str | None:
    """`id` is Indonesian, `no` Norwegian and `Date` nothing at all, unless their cells hold phrases."""
    lang = heading_language(heading)
    if is_common(lang) and not OTHER_HEADINGS.fullmatch(heading.strip().lower()):
        return lang
    is_text = any(_is_wordy(cell) and (" " in cell.strip() or not cell.isascii()) for cell in cells)
    return lang if is_text else None


def _is_wordy(cell: str) -> bool:
    """Not a number, a date or an identifier such as `doc_12`."""
    return bool(re.search(r"[^\W\d_]", cell)) and not re.fullmatch(r"(?=.*\d)[!-~]+", cell.strip())


def _example(cells: list[str]) -> str:
    return next((cell.strip()[:30] for cell in cells if cell.strip()), "")


def table_rows(source: Source, rows: Iterator[Cells]) -> Iterator[Row]:
    """The rows of a table that may have a header, and titles above that."""
    rows = _without_blanks(source, rows)
    sample = take_sample(rows)
    if not sample:
        return
    header = _header(source, sample)
    if header is None:
        widths = [len(cells) for _, cells in sample]
        headings = [""] * max(sorted(set(widths), reverse=True), key=widths.count)
    else:
        for place, _ in sample[:header]:
            source.skip(place, "a row above the header")
        headings, sample = sample[header][1], sample[header + 1 :]
    while len(headings) > limits.LANGUAGES and not headings[-1]:  # a spreadsheet's cells with only a style
        headings.pop()
    if len(headings) > limits.LANGUAGES:
        raise InputError(f"{source} has more than {limits.LANGUAGES} columns. Keep the ones that you need.")
    langs = column_languages(source, headings, sample).items()
    guarded = "confidence" in headings  # as `graphkit pair` writes it, safe for a spreadsheet
    for place, cells in chain(sample, rows):
        cells = [*map(unguarded, cells)] if guarded else cells
        if cells == headings:
            source.skip(place, "a repeat of the header")
        elif has_text(cells[len(headings) :]):
            source.skip(place, "a row with more cells than the table has columns")
            yield place, []  # it keeps its place, for the sake of the user's own alignments
        else:
            yield place, [(lang, cells[n]) for n, lang in langs if n < len(cells)]


def _without_blanks(source: Source, rows: Iterator[Cells]) -> Iterator[Cells]:
    for place, cells in rows:
        if not has_text(cells):
            source.skip(place, "a blank row")
        elif len(cells) == 1 and re.fullmatch(r"```\w*\s*", cells[0]):
            source.skip(place, "a Markdown fence")
        else:
            yield place, cells
