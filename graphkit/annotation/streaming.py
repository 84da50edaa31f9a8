"""Untranslated text, a shard at a time. A pipe's first shard is ready before its last is written."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from graphkit.base.decoding import UNPACKERS, ZIP
from graphkit.base.progress import note
from graphkit.base.shards import SHARD_SENTENCES, Shard
from graphkit.base.storage import remove
from graphkit.corpus.reading import Text, read_more, read_text
from graphkit.errors import InputError

WORD_LINE = re.compile(rb"\d+(\t[^\t]*){9}")  # of CoNLL-U
PACKED = tuple(chain(ZIP, *UNPACKERS))

type Input = Path | str | IO[bytes]  # a file, the text itself, or a stream


class Part(NamedTuple):
    shard: Shard
    before: int  # sentences that came before those that the shard counts


def read_parts(source: Input, lang: str, encoding: str | None) -> Iterator[Part]:
    """A part's files last until the next is asked for."""
    with tempfile.TemporaryDirectory() as scratch:
        shards, spool = Path(scratch, "shards"), Path(scratch, "text")
        if isinstance(source, Path):
            yield from (Part(shard, 0) for shard in read_text(source, shards, lang, encoding).side.shards)
            return
        name, before = "Standard input", 0
        if isinstance(source, str):
            source, name, encoding = BytesIO(source.encode("utf-8", "replace")), "The text", "utf-8"
        elif source.isatty():
            note("Type the text, and end it with Ctrl-D.")
        text: Text | None = None
        for line in _spooled(source, spool):
            try:
                text = (
                    read_more(spool, shards, text, encoding)
                    if text
                    else read_text(spool, shards, lang, encoding)
                )
            except InputError as error:
                where = f"{name} (counting from its line {line:,})" if line > 1 else name
                raise InputError(str(error).replace(str(spool), where)) from error
            yield from (Part(shard, before) for shard in text.side.shards)
            before += text.sentences
            remove(shards)


def _spooled(stream: IO[bytes], path: Path) -> Iterator[int]:
    """Write each shard's worth of sentences to `path` in turn, and give the number of its first line."""
    number = 0
    while line := stream.readline():
        first = number + 1
        with path.open("wb") as file:
            if first == 1 and (line.startswith((*PACKED, b"\xff\xfe", b"\xfe\xff")) or b"\0" in line):
                file.write(line)  # its bytes do not say where its lines end
                shutil.copyfileobj(stream, file)
            else:
                number += _copy_sentences(chain([line], stream), file)
        yield first


def _copy_sentences(lines: Iterator[bytes], file: IO[bytes]) -> int:
    copied = ended = 0
    is_conllu = in_words = False
    for copied, line in enumerate(lines, 1):
        file.write(line)
        ended += in_words and not line.strip()
        in_words = bool(WORD_LINE.match(line)) or (in_words and bool(line.strip()))
        is_conllu |= in_words
        if (ended if is_conllu else copied) == SHARD_SENTENCES:
            break
    return copied
