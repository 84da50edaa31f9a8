"""The sense inventory: WordNet 3.0 or the user's wordnet, read once and cached as tables."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphkit.base import storage
from graphkit.base.stages import Written, stage
from graphkit.errors import InputError

if TYPE_CHECKING:
    import polars as pl

PRINCETON = "wordnet-3.0"


@dataclass(frozen=True, eq=False)
class Inventory:
    """A folder of tables, named after their content: those of the graph, and the ones below."""

    folder: Path
    name: str
    lang: str
    borrows: str = ""  # the name of the wordnet whose synsets, hierarchy and glosses it has, if not its own

    # Each workspace has its own copy. Equal copies share their tables, and all that is worked out from them.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Inventory) and other.folder.name == self.folder.name

    def __hash__(self) -> int:
        return hash(self.folder.name)

    def __reduce__(self) -> tuple:
        return open_inventory, (self.folder,)  # a cluster's worker reads the tables itself

    @property
    def base(self) -> Inventory:
        """The inventory that it borrows from, or itself."""
        return load_inventory() if self.borrows else self

    @property
    def base_name(self) -> str:
        """Whose synset ids it has."""
        return self.borrows or self.name

    def read(self, table: str) -> pl.DataFrame:
        return storage.Tables(self.folder).read(table)

    @property
    def synsets(self) -> pl.DataFrame:
        """id, ili, name, pos, gloss, ic, lemmas, examples and lexname, sorted by id."""
        return _kept(self, "synsets")

    @property
    def senses(self) -> pl.DataFrame:
        """word (an id), lemma, pos, written, synset, rank (from 1), count and key, sorted by word and rank."""
        return _kept(self, "senses")

    @property
    def relations(self) -> pl.DataFrame:
        """from, to and type, under WN-LMF's names. Hyponyms are left out, being hypernyms reversed."""
        return _kept(self, "relations")

    @property
    def exceptions(self) -> pl.DataFrame:
        """form, pos and lemma of irregular forms."""
        return _kept(self, "exceptions")


@cache
def _kept(inventory: Inventory, table: str) -> pl.DataFrame:
    return inventory.read(table)


@cache
def open_inventory(folder: Path) -> Inventory:
    """The inventory whose tables are in `folder`."""
    return Inventory(folder, **json.loads((folder / "inventory.json").read_text(encoding="utf-8")))


def load_inventory(path: Path | None = None) -> Inventory:
    """WordNet 3.0, found or fetched on first use; or the wordnet at `path`, or of that name in `wn`.

    >>> load_inventory().senses.filter(word="en:shore:n")["synset"].to_list()
    ['09433442-n', '04204468-n']
    """
    if not path:
        return _cached(None)
    from graphkit.inventory.fetch import princeton_files
    from graphkit.inventory.locating import located

    with located(path) as file:
        if not file:
            princeton_files(path)  # so that another version is refused even when 3.0 is cached
        return _cached(file)


def _cached(file: Path | None) -> Inventory:
    content = file and (file.name, storage.file_digest(file))
    cached = read_wordnet.run(storage.cache_folder(), path=lambda: file, content=content)
    return open_inventory(next(cached.folder.glob("inventory-*")))


def is_lmf(path: Path) -> bool:
    return ".xml" in path.name.lower()


def content_digest(folder: Path) -> str:
    """What an inventory is named after. New code that gives the same tables then leaves every graph as it is."""
    return storage.digest([storage.file_digest(path) for path in sorted(folder.glob("[!.]*"))])


@stage("tables")
def read_wordnet(out: storage.Tables, path: Callable[[], Path | None], content: object) -> Written:
    """A file is known by its `content`, since it may lie in a temporary folder."""
    from graphkit.inventory import borrowing, fetch, lmf, locating, notices, princeton, tables

    if not (file := path()):
        tables.write_inventory(princeton.read_inventory(fetch.princeton_files()), out.drafts)
    elif not locating.holds_xml(file):
        borrowing.write_borrowed(borrowing.from_tab(file, base := load_inventory()), base, out.drafts)
    elif (own := lmf.read_inventory(file, load_inventory)).lang != "en" and (
        borrowed := borrowing.from_lmf(own, base := load_inventory())
    ):
        borrowing.write_borrowed(borrowed, base, out.drafts)
    else:
        tables.write_inventory(own, out.drafts)
    if file and (terms := notices.stated_terms(file)):
        (out.drafts.folder / notices.TERMS).write_bytes(terms.encode())
    out.drafts.folder.rename(out.folder / f"inventory-{content_digest(out.drafts.folder)}")
    return {}


@cache
def nltk_wordnet() -> Any:
    """An NLTK `WordNetCorpusReader` on graphkit's copy of WordNet 3.0."""
    import warnings

    from graphkit.inventory.fetch import import_nltk, princeton_files

    nltk = import_nltk()
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """This is 3.0 already, so NLTK need not look for a second copy to map from."""

    folder = princeton_files()
    nltk.data.path.append(str(folder))  # NLTK reads only under its data path
    with warnings.catch_warnings(action="ignore"):  # that there is no multilingual data
        return Reader(str(folder), None)


def nltk_synset(synset: str) -> Any:
    if synset not in load_inventory().synsets["id"]:
        raise InputError(f"WordNet 3.0 has no synset {synset!r}. An id looks like 09213565-n.")
    return nltk_wordnet().synset_from_pos_and_offset(synset[-1], int(synset[:8]))
