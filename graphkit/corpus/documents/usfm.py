"""The verses of scripture in USFM.

The markers and what each is for come from usfmtc, the USFM committee's own library. Its tree is not used, since
there a footnote that was left open takes in the verses after it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from usfmtc.reference import allbooks
from usfmtc.usfmparser import Attribs, AttribText, Grammar, Lexer, OptBreak, Tag, USFMParser

from graphkit.corpus.documents.sentences import Row, clean, has_words, joined

CATEGORIES = Grammar.marker_categories
# What stands between these and their closing markers is no part of the verse.
ASIDES = {"f", "fe", "ef", "efe", "x", "ex", "fig", "rq", "va", "vp", "ca", "cat", "fm", "xt", "ndx", "pro"}
HEADINGS = {"header", "introduction", "otherpara", "sectionpara", "title"}
HEADING_MARKERS = {"d", "qd", "rem", "cp", "periph"}  # a psalm's title has no verse number
NUMBERS = re.compile(r"\s*(\d{1,3})(?:[a-z]\b)?(?:\u200f?[-–,](\d{1,3})(?:[a-z]\b)?)*\.?\s?")


@dataclass
class _Verse:
    start: int
    end: int
    paragraph: int
    pieces: list[str] = field(default_factory=list)


@dataclass
class _Reading:
    verses: list[_Verse] = field(default_factory=list)
    books: list[str] = field(default_factory=list)
    chapter: int = 1  # books of one chapter may not mark it
    paragraph: int = 0
    in_verse: bool = False
    in_heading: bool = False
    in_sidebar: bool = False
    aside: str = ""  # the marker that opened it


def verses(text: str) -> tuple[list[Row], str]:
    """A row for each verse that has words, and the code of the first book.

    >>> verses("\\\\id MAT\\n\\\\c 5\\n\\\\v 1-2 He sat down.")
    ([Row(text='He sat down.', paragraph=0, start=40005001, end=40005003)], 'MAT')
    """
    reading = _Reading()
    for marker, after in _markers(text):
        after = _follow(reading, marker, after)
        if reading.in_verse and not (reading.in_heading or reading.in_sidebar or reading.aside):
            reading.verses[-1].pieces.append(after)
    texts = ["".join(verse.pieces).split("\n") for verse in reading.verses]
    remaining, rows, last = iter(clean([line for lines in texts for line in lines])), list[Row](), -1
    for verse, lines in zip(reading.verses, texts, strict=True):
        if has_words(words := joined([next(remaining) for _ in lines])[0]):
            number = rows[-1].paragraph + (verse.paragraph != last) if rows else 0
            rows.append(Row(words, number, verse.start, verse.end))
            last = verse.paragraph
    return rows, reading.books[0] if reading.books else ""


def _markers(text: str) -> Iterator[tuple[str, str]]:
    """Each marker, with the text up to the next. A closing marker keeps its star."""
    parser, marker, pieces = USFMParser("", version=[3, 0]), "", list[str]()
    # The lexer copies the rest of its text at every marker, so it gets a line or a verse at a time.
    for line in re.split(r"\n|(?=\\v )", re.sub(r"\\([cv])(?=\d)", r"\\\1 ", text)):
        tokens = [*Lexer(line.replace("\r", " ").rstrip("\\") + "\n", parser), None]
        for token, following in pairwise(tokens):
            if isinstance(token, Tag):
                yield marker, "".join(pieces)
                marker, pieces = str(token).lstrip("+"), []
            elif isinstance(token, AttribText):
                if not (isinstance(following, Tag) and following.isend):  # Hindi's danda is often typed so
                    pieces.append(f"|{token}")
            elif not isinstance(token, Attribs):
                pieces.append(" " if isinstance(token, OptBreak) else str(token).replace("~", " "))
        parser.errors.clear()
    yield marker, "".join(pieces)


def _follow(reading: _Reading, marker: str, after: str) -> str:
    """Note what a marker changes, and return the text that follows its number."""
    category = CATEGORIES.get(marker) or CATEGORIES.get(
        marker.rstrip("0123456789")
    )  # `\s5` is in no standard
    if marker.endswith("*"):
        reading.aside = "" if marker[:-1] == reading.aside else reading.aside
        return after
    if marker in ("id", "c", "v"):
        return _number(reading, marker, after)
    if marker in ("esb", "esbe"):
        reading.in_sidebar, reading.in_heading = marker == "esb", False
    elif marker in ASIDES:
        reading.aside = reading.aside or marker
    elif marker in HEADING_MARKERS or (category in HEADINGS and marker != "pb"):
        reading.in_heading, reading.aside = True, ""
    elif category in ("versepara", "list") or marker == "tr":
        reading.in_heading, reading.aside = False, ""
        reading.paragraph += 1
        return f"\n{after}"
    elif category in ("footnotechar", "crossreferencechar"):  # its note was never opened, or closed too soon
        reading.aside = reading.aside or marker[0]
    elif category == "cell":
        return f"\n{after}"
    return after[1:] if after[:1].isspace() else after  # this space only ends the marker


def _number(reading: _Reading, marker: str, after: str) -> str:
    reading.in_heading, reading.in_sidebar, reading.aside = False, False, ""
    if marker == "id":
        reading.books.append(after.strip()[:3].upper())
        reading.chapter, reading.in_verse = 1, False
    elif numbers := NUMBERS.match(after):
        first = int(numbers[1])
        if marker == "c":
            reading.chapter, reading.in_verse = first, False
            reading.paragraph += 1
            return ""
        chapter = (
            _book_number(reading.books[-1] if reading.books else "") * 1_000_000 + reading.chapter * 1000
        )
        start, end = chapter + first, chapter + max(first, int(numbers[2] or 0)) + 1
        if reading.in_verse and reading.verses[-1].start <= start < reading.verses[-1].end:  # 3a, then 3b
            reading.verses[-1].end = max(end, reading.verses[-1].end)
        else:
            reading.verses.append(_Verse(start, end, reading.paragraph))
        reading.in_verse = True
        return f"\n{after[numbers.end() :]}"
    return after


def _book_number(code: str) -> int:
    """1 for Genesis, 40 for Matthew, and 0 for a code that is unknown."""
    return allbooks.index(code) + 1 if code in allbooks else 0
