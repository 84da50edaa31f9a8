"""New text, read as the workspace's corpora were, and the senses that apply to it."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import polars as pl

from graphkit.base.progress import note
from graphkit.corpus.naming import split_name
from graphkit.corpus.reading import Text, read_text
from graphkit.errors import InputError
from graphkit.induction.senses import Induced
from graphkit.languages import fold

SAMPLE = 200  # sentences from which a language is guessed


def guess_language(induced: Induced, text: str, among: Sequence[str]) -> str:
    """The language whose corpus knows most of these words. Where they tie, the first."""

    def known(lang: str) -> int:
        words = pl.Series([fold(text, lang)]).str.extract_all(r"\w+").explode()
        return int(words.is_in(induced.directions_from(lang)[0].senses.vocabulary.implode()).sum())

    if len(among) == 1:
        return among[0]
    lang = max(among, key=known)
    note(f"Reading the text as {lang}. If that is wrong, name its language.")
    return lang


@contextmanager
def opened(
    induced: Induced, source: Path | str | BinaryIO, lang: str | None, encoding: str | None = None
) -> Iterator[Text]:
    """A file, a string's lines or a stream, as shards. The language is `lang`, or in the file's name, or guessed."""
    with tempfile.TemporaryDirectory() as scratch:
        path = source if isinstance(source, Path) else Path(scratch, "text")
        if isinstance(source, Path):
            lang = lang or split_name(source.name, induced.english)[1]
        elif isinstance(source, str):
            path.write_text(source, encoding := "utf-8", "replace")
        else:  # as a file, so that it is unpacked and decoded like one
            if source.isatty():
                note("Type the text, and end it with Ctrl-D.")
            with path.open("wb") as file:
                shutil.copyfileobj(source, file)
        lang = lang and induced.language(lang)
        try:
            text = read_text(path, Path(scratch) / "shards", induced.english, encoding)
        except InputError as error:
            name = "The text" if isinstance(source, str) else "Standard input"
            raise InputError(str(error).replace(str(Path(scratch, "text")), name)) from error
        sample = text.side.shards[0].read("sentences")["text"].head(SAMPLE).str.join(" ").item()
        yield replace(text, lang=lang or guess_language(induced, sample, list(induced.analyses)))
