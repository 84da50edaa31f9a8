"""The one path by which text of any format is cleaned and written as shards."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graphkit.base import limits
from graphkit.base.schemas import GIVEN, NOTES, SENTENCES, empty
from graphkit.base.shards import SHARD_SENTENCES, Side
from graphkit.base.storage import Tables

# A terminal's colour codes, soft hyphens, byte-order marks, direction marks and the like.
# Not the joiners, which Persian spelling needs.
INVISIBLE = r"\x1b\[[0-9;]*m|[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff]"
SAFE = r"\x20-\x7e\xa1-\xac\xae-\u02ff\u2010-\u2027"  # Latin letters and punctuation, which need no cleaning
TOO_LONG = f"a sentence of more than {limits.SENTENCE:,} characters"


@dataclass(frozen=True)
class Text:
    """One language's side of a corpus, as shards in `folder`."""

    name: str
    lang: str
    path: Path
    folder: Path
    sentences: int
    empty: int
    conllu: bool
    encoding: str
    digest: str  # of the cleaned content, however it was saved

    @property
    def side(self) -> Side:
        tables = dict.fromkeys(("sentences", "given", "notes"), Tables(self.folder))
        return Side(self.name, self.name, self.lang, self.sentences, tables)


def cleaned(texts: pl.Series, tabs: bool = False) -> pl.Series:
    """Composed accents, single plain spaces, and nothing invisible. With `tabs`, tabs stay."""
    tab = r"\t" if tabs else ""
    space = r"[\s\p{Cc}--[\t]]" if tabs else r"[\s\p{Cc}]"
    # Most text has nothing to clean, and finding that out is much quicker than cleaning.
    dirty = texts.str.contains(rf"[^{SAFE}{tab}]| [ \t]|\t |^[ \t]|[ \t]$").arg_true()
    if dirty.is_empty():
        return texts
    text = pl.first().str.replace_all(INVISIBLE, "").str.replace_all(rf"{space}{{2,}}|[{space}--\x20]", " ")
    text = text.str.replace_all(r" \t ?|\t ", "\t").str.strip_chars().str.normalize("NFC")
    return texts.scatter(dirty, texts.gather(dirty).to_frame().select(text).to_series())


def clean_sentences(texts: list[str], too_long: Callable[[int], None]) -> pl.Series:
    """Clean each text. One that is past the limit is left empty, and its index is reported."""
    sentences = cleaned(pl.Series("text", texts, pl.String))
    for index in (sentences.str.len_chars() > limits.SENTENCE).arg_true():
        too_long(index)
        sentences[index] = ""
    return sentences


class ShardWriter:
    """Takes a text's sentences in order, and holds about a shard of them at a time.

    Empty sentences at the end wait for `finish`, when the length of the whole corpus is known.
    """

    def __init__(self, folder: Path, conllu: bool = False) -> None:
        schemas = {"sentences": SENTENCES}
        if conllu:
            schemas |= {"given": GIVEN, "notes": NOTES}
        self.waiting = {table: empty(schema) for table, schema in schemas.items()}
        self.folder, self.conllu = folder, conllu
        self.hash = hashlib.sha256()
        self.shards = 0
        self.seen = 0  # sentences
        self.filled = 0  # those that have text
        self.end = 0  # just past the last of those

    def add(self, first: int, texts: pl.Series, **annotation: pl.DataFrame) -> None:
        """Add the sentences numbered from `first`. Any that were passed over are empty."""
        filled = pl.DataFrame({"text": texts}).with_row_index("sentence", first).filter(pl.col("text") != "")
        for table, rows in {"sentences": filled, **annotation}.items():
            self.waiting[table] = pl.concat([self.waiting[table], rows])
        self.seen = first + len(texts)
        self.filled += len(filled)
        self.end = filled["sentence"][-1] + 1 if len(filled) else self.end
        while (self.shards + 1) * SHARD_SENTENCES <= self.end:
            self._write(self.end)

    def lengths(self) -> pl.Series:
        """The length of every sentence so far."""
        parts = [
            pl.scan_parquet(Tables(self.folder).path("sentences", n), glob=False) for n in range(self.shards)
        ]
        rows = pl.concat([*parts, self.waiting["sentences"].lazy()])
        known = rows.select("sentence", pl.col("text").str.len_chars()).collect(engine="streaming")
        return pl.zeros(self.seen, pl.UInt32, eager=True).scatter(known["sentence"], known["text"])

    def finish(self, total: int, name: str, lang: str, path: Path, encoding: str) -> Text:
        while self.shards * SHARD_SENTENCES < total:
            self._write(total)
        blank, digest = total - self.filled, self.hash.hexdigest()
        return Text(name, lang, path.absolute(), self.folder, total, blank, self.conllu, encoding, digest)

    def _write(self, total: int) -> None:
        first = self.shards * SHARD_SENTENCES
        end = min(first + SHARD_SENTENCES, total)
        for table, rows in self.waiting.items():
            count = rows["sentence"].search_sorted(end)
            shard, self.waiting[table] = rows[:count], rows[count:]
            if table == "sentences" and count < end - first:
                numbers = pl.select(sentence=pl.int_range(first, end, dtype=pl.UInt32))
                shard = numbers.join(shard, "sentence", "left", maintain_order="left").fill_null("")
            Tables(self.folder).write(table, shard.rechunk(), self.shards)
            content = io.BytesIO()
            shard.write_csv(content, separator="\t", quote_style="never")
            self.hash.update(content.getbuffer())
        self.shards += 1
