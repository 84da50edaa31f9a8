"""The sense inventory: WordNet 3.0 or a WN-LMF wordnet, read once and cached as tables."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphkit import storage
from graphkit.errors import InputError

if TYPE_CHECKING:
    import polars as pl

VERSION = 1  # of the cached tables


@dataclass(frozen=True)
class Inventory:
    """A folder of tables: those of the graph, and the ones below."""

    folder: Path
    name: str
    lang: str

    def _read(self, table: str) -> pl.DataFrame:
        return storage.read_table(self.folder / f"{table}.parquet")

    @cached_property
    def synsets(self) -> pl.DataFrame:
        """id, ili, name, pos, gloss, ic, lemmas, examples and lexname, sorted by id."""
        return self._read("synsets")

    @cached_property
    def senses(self) -> pl.DataFrame:
        """word (an id), lemma, pos, written, synset, rank (from 1), count and key, sorted by word and rank."""
        return self._read("senses")

    @cached_property
    def relations(self) -> pl.DataFrame:
        """from, to and type, under WN-LMF's names. Hyponyms are left out, being hypernyms reversed."""
        return self._read("relations")

    @cached_property
    def exceptions(self) -> pl.DataFrame:
        """form, pos and lemma of irregular forms."""
        return self._read("exceptions")


@cache
def open_inventory(folder: Path) -> Inventory:
    """The inventory whose tables are in `folder`. Shard jobs share one copy through this cache."""
    return Inventory(folder, **json.loads((folder / "inventory.json").read_text(encoding="utf-8")))


def load_inventory(path: Path | None = None) -> Inventory:
    """WordNet 3.0, found or fetched on first use; or the wordnet at `path`, Princeton's files or WN-LMF."""
    if path and not path.exists():
        raise InputError(f"There is no wordnet at {path}.")
    if path and ".xml" in path.name.lower():
        inputs: object = storage.file_digest(path)

        def build(folder: Path) -> None:
            from graphkit.inventory import lmf, tables

            tables.write_inventory(lmf.read_inventory(path, load_inventory), folder)
    else:
        inputs = "WordNet 3.0"
        if path:
            _princeton_files(path)  # so that another version is refused even when 3.0 is cached

        def build(folder: Path) -> None:
            from graphkit.inventory import princeton, tables

            tables.write_inventory(princeton.read_inventory(_princeton_files(path)), folder)

    return open_inventory(storage.stage(storage.cache_folder(), "inventory", (VERSION, inputs), build))


def _princeton_files(path: Path | None) -> Path:
    from graphkit.inventory.fetch import princeton_files

    return princeton_files(path)


@cache
def nltk_wordnet() -> Any:
    """An NLTK `WordNetCorpusReader` on graphkit's copy of WordNet 3.0."""
    import warnings

    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """This is 3.0 already, so NLTK need not look for a second copy to map from."""

    folder = _princeton_files(None)
    nltk.data.path.append(str(folder))  # NLTK reads only under its data path
    with warnings.catch_warnings(action="ignore"):  # that there is no multilingual data
        return Reader(str(folder), None)


def nltk_synset(synset: str) -> Any:
    if synset not in load_inventory().synsets["id"]:
        raise InputError(f"WordNet 3.0 has no synset {synset!r}. An id looks like 09213565-n.")
    return nltk_wordnet().synset_from_pos_and_offset(synset[-1], int(synset[:8]))
