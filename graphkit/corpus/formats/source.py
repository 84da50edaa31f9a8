"""What a reader is given: a file to read, and a log for what it leaves out."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TextIO

from graphkit.base import decoding
from graphkit.corpus.naming import split_name
from graphkit.errors import InputError

HEAD = 1 << 18

# A unit of a file with several languages: its place ("line 7"), and its texts as (language, text).
type Row = tuple[str, list[tuple[str, str]]]


class Skipped:
    """Counts by reason. Each case also goes to a file, which a spreadsheet opens without running anything."""

    def __init__(self, file: TextIO) -> None:
        self.counts: Counter[str] = Counter()
        self.writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        self.writer.writerow(["file", "place", "reason"])

    def add(self, file: str, place: str, reason: str) -> None:
        self.counts[reason] += 1
        self.writer.writerow(re.sub(r"^(?=\s*[-=+@])", "'", cell) for cell in (file, place, reason))


@dataclass
class Source:
    """A file, or a file inside a zip, and the user's options for it."""

    path: Path
    member: str | None
    langs: Sequence[str]
    given_encoding: str | None
    target: str
    skipped: Skipped

    def __str__(self) -> str:
        return decoding.label(self.path, self.member)

    @property
    def file_name(self) -> str:
        return Path(self.member or self.path).name

    @property
    def name(self) -> str:
        return split_name(self.file_name, self.target)[0]

    @property
    def lang(self) -> str | None:
        """The language that the file's name gives."""
        return split_name(self.file_name, self.target)[1]

    @cached_property
    def encoding(self) -> str:
        return self.given_encoding or decoding.find_encoding(self.path, self.member)

    @cached_property
    def head(self) -> str:
        """The start of the text, from which its layout is judged."""
        with self.open() as text:
            return text.read(HEAD)

    def open(self) -> AbstractContextManager[TextIO]:
        return decoding.open_text(self.path, self.encoding, self.member)

    def blocks(self) -> Iterator[list[str]]:
        with self.open() as text:
            yield from decoding.line_blocks(text, self)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self.blocks())

    def skip(self, place: str, reason: str) -> None:
        self.skipped.add(decoding.label(Path(self.path.name), self.member), place, reason)

    def error(self, line: int, message: str) -> InputError:
        return InputError(f"{self}, line {line}: {message}")
