"""One document, of any format, as sentences. A format's library is imported only when that format is met."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from graphkit.base import decoding, limits
from graphkit.corpus.documents import kinds, sentences, unwrapping
from graphkit.corpus.documents.kinds import PACKINGS, SUFFIXES, is_document
from graphkit.corpus.documents.sentences import Row
from graphkit.corpus.formats.shards import cleaned
from graphkit.errors import InputError

__all__ = ["DOCUMENT", "PACKINGS", "SUFFIXES", "Document", "is_document", "read_document"]

DOCUMENT = {"text": pl.String, "paragraph": pl.UInt32, "start": pl.Float64, "end": pl.Float64}


class Document(NamedTuple):
    sentences: pl.DataFrame  # DOCUMENT, in reading order. `start` and `end` are seconds, or verse numbers
    kind: str  # "text", "html", "docx", "subtitles" or "usfm"
    book: str  # USFM's first book code, such as "MAT"
    encoding: str


def read_document(path: Path, lang: str, encoding: str | None = None, split: str = "auto") -> Document:
    """The sentences of a file. With `split="lines"`, a row is a line of plain text, a paragraph or a cue."""
    if split not in ("auto", "lines"):
        raise InputError(f"{split!r} is no way to split a document. Give auto or lines.")
    whole = split == "lines"
    if (package := kinds.word_package(path)) is not None:
        from graphkit.corpus.documents import word

        rows = sentences.rows(word.paragraphs(package, path), lang, whole)
        return Document(_table(rows, path), "docx", "", "utf-8")

    encoding = encoding or decoding.find_encoding(path)
    with decoding.open_text(path, encoding) as file:
        lines = [line for block in decoding.line_blocks(file, path) for line in block]
    text = "\n".join(line.strip("\r\ufeff") for line in lines)
    kind, book = kinds.text_kind(path, text), ""
    if kind == "usfm":
        from graphkit.corpus.documents import usfm

        rows, book = usfm.verses(text)
    elif kind == "subtitles":
        from graphkit.corpus.documents import cues, dialogue

        rows = dialogue.rows(cues.read_cues(text, path), lang, whole)
    elif kind == "html":
        from graphkit.corpus.documents import web

        rows = sentences.rows(web.paragraphs(text), lang, whole)
    elif whole:
        rows = [Row(line, number) for number, line in enumerate(lines)]
    else:
        rows = sentences.rows(unwrapping.paragraphs(text), lang, whole)
    return Document(_table(rows, path), kind, book, encoding)


def _table(rows: list[Row], path: Path) -> pl.DataFrame:
    table = pl.DataFrame(rows, DOCUMENT, orient="row")
    table = table.with_columns(cleaned(table["text"]))
    for index in (table["text"].str.len_chars() > limits.SENTENCE).arg_true():
        raise InputError(
            f"{path}: sentence {index + 1:,} has more than {limits.SENTENCE:,} characters. "
            "Break it up, or leave out --split lines if you gave it."
        )
    return table
