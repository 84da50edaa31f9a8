"""The paragraphs of plain text, however it is laid out: wrapped, indented, a line to each, or in pages."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from graphkit.corpus.documents.breaks import ENDS_SENTENCE, MARKS
from graphkit.corpus.documents.hyphens import BROKEN, rejoined
from graphkit.corpus.documents.sentences import UNSPACED, clean, has_words, starts_small

WIDEST = 200  # columns, at which text may still have been wrapped
NARROWEST = 20
FULL = 0.75  # of the width. In a PDF's proportional type, full lines differ this much in their letters
PAGE_NUMBER = re.compile(
    r"(?i)[-–—\[( ]*(?:(?:page|página|pagina|seite|стр\.|p\.) )?\d{1,4}(?: ?(?:/|of|de|sur|von) ?\d{1,4})?[-–—\]) ]*"
)
BULLET = re.compile(r"[•◦▪▫‣⁃●○■□►➢\uf0b7\uf0a7]\s*|(?:[-*+·]|#{1,6})\s+")
NUMBERED = re.compile(r"\(?(?:\d{1,3}(?:\.\d{1,3})*[.)]|[a-z]\)|[ivx]+\))\s")


class Line(NamedTuple):
    text: str
    indent: int
    width: int
    ended: bool  # with a sentence's last mark
    spaced: bool  # from the line above, by a blank one


class Layout(NamedTuple):
    width: int  # of a full line
    wrapped: bool
    double_spaced: bool
    punctuated: bool


def paragraphs(text: str) -> list[str]:
    """Each paragraph, heading and list item, with line feeds where it was wrapped."""
    lines = list(_lines(text))
    if not lines:
        return []
    layout, found = _layout(lines), [[lines[0]]]
    for line in lines[1:]:
        if _continues(found[-1], line, layout):
            found[-1].append(line)
        else:
            found.append([line])
    texts = ("\n".join(line.text for line in paragraph) for paragraph in found)
    return rejoined([text[bullet.end() :] if (bullet := BULLET.match(text)) else text for text in texts])


def _lines(text: str) -> Iterator[Line]:
    # Cleaning would remove a soft hyphen, so at a line's end it becomes the sign that OCR puts for one.
    spaced, lines = False, list(_without_pages(re.sub(r"(?m)\xad[ \t]*$", "¬", text)))
    for line, words in zip(lines, clean(lines), strict=True):
        # A row of dashes or stars parts paragraphs, but a closing quotation mark may be wrapped alone.
        if not words or (len(words) > 2 and not has_words(words) and not ENDS_SENTENCE.search(words[-10:])):
            spaced = True
            continue
        indent = len(line[: len(line) - len(line.lstrip())].expandtabs())
        yield Line(words, indent, indent + _width(words), bool(ENDS_SENTENCE.search(words[-10:])), spaced)
        spaced = False


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + list(map(unicodedata.east_asian_width, text)).count("W")


def _without_pages(text: str) -> Iterator[str]:
    """Lines without page numbers and running heads, nor the blank lines around them, which end no paragraph."""
    pages = [_trimmed(re.split("[\n\r\x85\u2028\u2029\v]", page), set()) for page in text.split("\f")]
    if len(pages) == 1:
        pages = [text.splitlines()]
    edges = Counter(line for page in pages if page for line in {page[0].strip(), page[-1].strip()})
    heads = {line for line, count in edges.items() if count >= max(3, len(pages) / 3)}
    for page in pages:
        lines = _trimmed(page, heads) if heads else page
        for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
            if above.strip() or below.strip() or not PAGE_NUMBER.fullmatch(line.strip()):
                yield line


def _trimmed(page: list[str], heads: set[str]) -> list[str]:
    def is_text(at: int) -> bool:
        line = page[at].strip()
        return bool(line) and line not in heads and not PAGE_NUMBER.fullmatch(line)

    first = next(filter(is_text, range(len(page))), len(page))
    return page[first : next(filter(is_text, reversed(range(len(page)))), 0) + 1]


def _layout(lines: list[Line]) -> Layout:
    """Text is wrapped if many lines have about the same length, and stop in the middle of a sentence."""
    # Paragraphs and headings of one line say nothing of the width, unless there is nothing else.
    inner = [line for line, below in pairwise(lines) if not below.spaced]
    double_spaced = 10 * len(inner) < len(lines)
    inner = lines if double_spaced else inner
    width = sorted(line.width for line in inner)[len(inner) * 9 // 10]
    full = [line for line in inner if line.width >= FULL * width]
    unended = sum(not line.ended for line in full)
    marked = sum(bool(re.search(f"[{MARKS}]", line.text)) for line in lines)
    punctuated = 8 * marked >= len(lines)
    if punctuated:
        wrapped = 2 * unended >= len(full) and 4 * len(full) >= len(inner)
    else:  # a sentence to a line would look the same, but for the lengths
        wrapped = len(inner) >= 3 and sum(line.width >= 0.85 * width for line in inner) >= 0.7 * len(inner)
    if double_spaced:
        wrapped = wrapped and punctuated and unended >= 5 and 2 * unended >= len(lines)
    return Layout(width, wrapped and NARROWEST <= width <= WIDEST, double_spaced, punctuated)


def _continues(paragraph: list[Line], line: Line, layout: Layout) -> bool:
    above = paragraph[-1]
    first_word = 1 if UNSPACED.match(line.text) else len(line.text.split(maxsplit=1)[0])
    full = layout.wrapped and above.width + 1 + first_word > FULL * layout.width
    unfinished = layout.punctuated and not above.ended and starts_small(line.text)
    in_item = _is_item(paragraph[0])
    # A dash or a number may also come to the start of a line by the wrapping: *am* / *3. Mai*.
    if _is_item(line) and (in_item or not full or above.ended or above.text[-1] in ":;" or line.spaced):
        return False
    if line.spaced and not (layout.wrapped and layout.double_spaced):
        return full and unfinished  # a page ended here
    if line.indent > above.indent and not in_item and (above.ended or not full):
        return False
    if above.ended:  # the paragraph ends if the next word would surely have had room
        return full and above.width + 1 + first_word > 0.9 * layout.width
    return full or unfinished or bool(BROKEN.search(f"{above.text[-2:]}\n{line.text[:1]}"))


def _is_item(line: Line) -> bool:
    return bool(BULLET.match(line.text) or NUMBERED.match(line.text))
