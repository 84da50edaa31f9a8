"""From paragraphs to rows. In a paragraph, a line feed is where a line was wrapped, and BREAK was typed."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import polars as pl

from graphkit.corpus.documents.breaks import ENDS_SENTENCE, sentence_ends, sentence_starters
from graphkit.corpus.formats.shards import cleaned

BREAK = "\v"
# Characters in a row that cannot be one sentence, if it ends as sentences do and if it does not.
LONG, LONG_UNENDED = 1000, 300
# Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese. Korean has spaces.
UNSPACED = re.compile(
    r"[\u0e00-\u109f\u1780-\u17ff\u2e80-\u312f\u31a0-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]"
)


class Row(NamedTuple):
    text: str
    paragraph: int
    start: float | None = None
    end: float | None = None


def clean(texts: list[str]) -> list[str]:
    return cleaned(pl.Series(texts, dtype=pl.String)).to_list()


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def starts_small(text: str) -> bool:
    """Whether the first letter is a small one. Georgian's are, but it has no others."""
    first = next(filter(str.isalnum, text[:6]), "")
    return first.islower() and not "ა" <= first <= "ჿ"


def joined(lines: Sequence[str]) -> tuple[str, list[int]]:
    """Clean lines as one text, and the offset at which each starts.

    >>> joined(["one", "two"]), joined(["北京", "大学"])
    (('one two', [0, 4]), ('北京大学', [0, 2]))
    """
    parts, starts, length, last = [], [], 0, ""
    for line in lines:
        space = " " if last and line and _spaced(last, line[0]) else ""
        parts.append(space + line)
        starts.append(length + len(space))
        length, last = starts[-1] + len(line), line[-1:] or last
    return "".join(parts), starts


def _spaced(left: str, right: str) -> bool:
    if left.isascii() and right.isascii():
        return True
    unspaced = [bool(UNSPACED.match(one)) for one in (left, right)]
    # Chinese shares its quotation marks and digits with English.
    shared = any(one.isdigit() or unicodedata.category(one)[0] == "P" for one in (left, right))
    return not (all(unspaced) or (any(unspaced) and shared))


def spans(text: str, ends: list[int], line_starts: list[int]) -> Iterator[tuple[int, int]]:
    """The stretches between `ends` that have words, with over-long ones broken up."""
    for start, end in pairwise([0, *ends, len(text)]):
        cuts = []
        if end - start > (LONG if ENDS_SENTENCE.search(text[start:end][-10:]) else LONG_UNENDED):
            lines = line_starts[bisect_right(line_starts, start) : bisect_left(line_starts, end)]
            # Thai is wrapped inside its sentences, and puts spaces between them.
            if " " in text[start:end].strip():
                lines = [at for at in lines if text[at - 1] == " "]
            for first, last in pairwise([start, *lines, end]):
                cuts += [*_at_spaces(text, first, last), last]
        yield from (span for span in pairwise([start, *(cuts or [end])]) if has_words(text[slice(*span)]))


def _at_spaces(text: str, start: int, end: int) -> Iterator[int]:
    """The last resort, for a long line with no sentence marks."""
    if end - start > LONG:
        while end - start > LONG_UNENDED:
            start = text.rfind(" ", start + 1, start + LONG_UNENDED) + 1 or start + LONG_UNENDED
            yield start


def rows(paragraphs: list[str], lang: str, whole: bool) -> list[Row]:
    """A row for each sentence, or with `whole` for each paragraph that has words."""
    parts = [re.findall(f"(?:^|([\n{BREAK}]))([^\n{BREAK}]*)", f" {paragraph}") for paragraph in paragraphs]
    lines = clean([line for some in parts for _, line in some])
    starters = set() if whole else sentence_starters(lines)
    remaining, found = iter(lines), list[Row]()
    for some in parts:
        own = list(islice(remaining, len(some)))
        text, starts = joined(own)
        if not has_words(text):
            continue
        number = found[-1].paragraph + 1 if found else 0
        if whole:
            found.append(Row(text, number))
            continue
        # A typed break parts a heading from its text, but not the lines of one sentence.
        typed = {
            at
            for at, (mark, _) in zip(starts, some, strict=True)
            if mark == BREAK and not starts_small(text[at : at + 6]) and not _open(text[max(at - 2, 0) : at])
        }
        ends = sorted(typed.union(sentence_ends(text, lang, starters)))
        found += [Row(text[start:end].strip(), number) for start, end in spans(text, ends, starts)]
    return found


def _open(end: str) -> bool:
    return end.rstrip().endswith((",", "，", "、", "،"))
