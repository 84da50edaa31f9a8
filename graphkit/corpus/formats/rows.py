"""From the rows of files that hold several languages to one text for each language."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from graphkit.base import limits
from graphkit.base.shards import SHARD_SENTENCES
from graphkit.corpus.formats.shards import TOO_LONG, ShardWriter, clean_sentences
from graphkit.corpus.formats.source import Row, Source
from graphkit.errors import InputError
from graphkit.languages import base_language


class Columns:
    """A writer for each language, kept in step. A language may first appear in any row."""

    def __init__(self, folder: Path, target: str) -> None:
        self.folder, self.target = folder, target
        self.writers: dict[str, ShardWriter] = {}
        self.sources: dict[str, Source] = {}  # where each language first had text
        self.total = 0
        self.paired: set[str] = set()  # languages that share a row with the target

    def add_rows(self, source: Source, rows: Iterable[Row]) -> None:
        for batch in _batches(rows):
            columns: dict[str, list[str]] = {}
            for index, (place, texts) in enumerate(batch):
                for lang, text in texts:
                    lang = self.target if base_language(lang) == self.target else lang
                    if lang not in columns:
                        self._check_room(source, len(columns))
                        columns[lang] = [""] * len(batch)
                    if not columns[lang][index].strip():
                        columns[lang][index] = text
                    elif text.strip():
                        source.skip(place, "a second text in the same language")
            places = [place for place, _ in batch]
            self.add(
                source, {lang: _clean(source, texts, places) for lang, texts in columns.items()}, len(batch)
            )

    def add(self, source: Source, columns: dict[str, pl.Series], count: int) -> None:
        """Add `count` sentences that are clean already."""
        for lang, texts in columns.items():
            if not (texts != "").any():
                continue
            if lang not in self.writers:
                self._check_room(source, len(self.writers))
                self.writers[lang], self.sources[lang] = ShardWriter(self.folder / f"text-{lang}"), source
            self.writers[lang].add(self.total, texts)
            if lang != self.target and self.target in columns:
                self.paired |= {lang} if ((texts != "") & (columns[self.target] != "")).any() else set()
        self.total += count

    @staticmethod
    def _check_room(source: Source, languages: int) -> None:
        if languages >= limits.LANGUAGES:
            raise InputError(
                f"{source} has more than {limits.LANGUAGES} languages. Export the ones that you need."
            )


def _clean(source: Source, texts: list[str], places: list[str]) -> pl.Series:
    return clean_sentences(texts, lambda index: source.skip(places[index], TOO_LONG))


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        for _, text in row[1]:
            size += len(text)
        if len(batch) == SHARD_SENTENCES or size > limits.LINE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
