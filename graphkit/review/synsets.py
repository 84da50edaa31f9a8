"""Synsets as a person names them: by id, by ILI or by name, among the inventory's and her own."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

import polars as pl

from graphkit.errors import InputError
from graphkit.inventory import Inventory
from graphkit.languages import fold


class Synset(NamedTuple):
    id: str
    ili: str
    name: str
    pos: str
    gloss: str
    ic: float
    hypernym: str = ""  # only a new synset has it
    lexname: str = ""  # a new synset has its hypernym's


@cache
def _rows(inventory: Inventory, column: str) -> dict[str, int]:
    keys = inventory.synsets[column].str.to_lowercase().to_list()
    return dict(zip(keys, range(len(keys)), strict=True))


@lru_cache(1 << 16)
def _synset(inventory: Inventory, row: int) -> Synset:
    cells = inventory.synsets.row(row, named=True)
    return Synset(**{name: cells[name] for name in Synset._fields if name != "hypernym"})


@dataclass
class Synsets:
    inventory: Inventory
    new: dict[str, Synset] = field(default_factory=dict)

    def find(self, reference: str) -> Synset | None:
        key = reference.strip().lower()
        if key in self.new or not key:
            return self.new.get(key)
        # WordNet's own tools call some adjectives satellites.
        for spelling in (key, re.sub(r"(?<=\d-)s$|(?<=\.)s(?=\.\d+$)", "a", key)):
            for column in ("id", "ili", "name"):
                if (row := _rows(self.inventory, column).get(spelling)) is not None:
                    return _synset(self.inventory, row)
        return None

    def __getitem__(self, reference: str) -> Synset:
        if found := self.find(reference):
            return found
        sample = self.inventory.synsets.row(self.inventory.synsets.height // 2, named=True)
        raise InputError(
            f"{self.inventory.base_name} has no synset {reference!r}. Give an id such as {sample['id']}, an ILI, or a "
            f"name such as {sample['name']}. `graphkit show WORD` lists a word's."
        )

    def add(self, name: str, hypernym: Synset, definition: str) -> Synset:
        """A new synset is at least as informative as its hypernym, and nothing says by how much more."""
        self.new[name] = hypernym._replace(id=name, ili="", name=name, gloss=definition, hypernym=hypernym.id)
        return self.new[name]

    def senses(self, lemmas: Iterable[str], pos: str = "") -> list[Synset]:
        """The senses of these English words, each word's commonest first."""
        folded = [fold(lemma, self.inventory.lang) for lemma in lemmas]
        senses = self.inventory.senses.filter(pl.col("lemma").is_in(folded), pl.col("pos").str.contains(pos))
        rows = sorted(senses.select("lemma", "synset").rows(), key=lambda row: folded.index(row[0]))
        return [self[synset] for synset in dict.fromkeys(synset for _, synset in rows)]
