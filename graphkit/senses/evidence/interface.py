"""What a source of evidence is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from graphkit.base.arrays import expand, load_arrays
from graphkit.base.choices import QUALITIES
from graphkit.base.schemas import TOKEN
from graphkit.base.shards import Shard
from graphkit.base.storage import Tables
from graphkit.graph.store import Store
from graphkit.inventory import Inventory
from graphkit.senses.sense_tables import SenseTables, sense_tables
from graphkit.senses.units import is_counted, read_pairs, read_units

type Columns = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Evidence:
    """A source of evidence. `weigh` gives a column for each of its `features`, with a value for each candidate.

    A source that must first see all the corpora has a `survey`. Its result is then in `Candidates.surveyed`.
    """

    kind: str
    features: Sequence[str]
    weigh: Callable[[Candidates], Columns]
    survey: Callable[[Survey], Columns] | None = None
    after_start: bool = False  # whether the survey needs what `start` found. The others run beside that
    start: Callable[[Candidates], object] | None = None  # slow work to remember, done while the graph is busy
    qualities: Sequence[str] = QUALITIES  # at which it is heard
    place: int = 99  # where a link lists it


@dataclass(frozen=True)
class Tagging:
    """What all shards of one run share."""

    inventory: Inventory
    semcor: bool  # whether what was fitted on SemCor may be used
    quality: str
    drafts: Tables

    @property
    def senses(self) -> SenseTables:
        return sense_tables(self.inventory)


@dataclass(frozen=True)
class Survey:
    """All the corpora. Each sense of each aligned pair of words is numbered, and is called a *pair sense*."""

    tagging: Tagging
    shards: list[Shard]
    store: Store | None  # text that has no translation needs no graph
    pairs: pl.DataFrame  # source, target, count; `size` pair senses from `offset`, and senses from `start`
    verdicts: pl.DataFrame  # source, synset, right

    @property
    def pair_senses(self) -> int:
        return int(self.pairs["size"].sum())


@dataclass(frozen=True)
class Candidates:
    """A shard's *candidates*: each sense of each of its content words."""

    tagging: Tagging
    shard: Shard

    @cached_property
    def units(self) -> pl.DataFrame:
        """`read_units`. Each has `size` candidates from `at`, which are the inventory's senses from `start`."""
        return self.remembered("units", self._find_units)

    @cached_property
    def senses(self) -> pl.DataFrame:
        """For each candidate, its `unit` and its `sense`: rows of `units` and of `inventory.senses`."""
        start, size = self.units["start"].to_numpy(), self.units["size"].to_numpy()
        return pl.DataFrame({"unit": np.arange(len(size)).repeat(size), "sense": expand(start, size)})

    @cached_property
    def translations(self) -> pl.DataFrame:
        """For each `candidate` and each translation of it, the `pair_sense`, a `weight` and if it is `counted`."""
        at, offset, size, weight, counted = map(
            pl.Series.to_numpy, self.remembered("aligned", self._find_aligned)
        )
        rows = {"candidate": expand(at, size), "pair_sense": expand(offset, size)}
        return pl.DataFrame(rows | {"weight": weight.repeat(size), "counted": counted.repeat(size)})

    def surveyed(self, kind: str) -> Columns:
        return load_arrays(self.tagging.drafts.folder / kind)

    def remembered(self, name: str, compute: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        """A table that several passes or sources need, and that is computed once."""
        if (self.tagging.drafts / self.shard.side.key).path(name, self.shard.number).exists():
            return self.shard.written(self.tagging.drafts, name).rechunk()
        self.shard.write(self.tagging.drafts, name, table := compute())
        return table

    def over_translations(self, values: np.ndarray) -> np.ndarray:
        """For each candidate, the weighted sum of these values, one for each row of `translations`."""
        candidate, weight = (self.translations[name].to_numpy() for name in ("candidate", "weight"))
        return np.bincount(candidate, values * weight, self.senses.height).astype(np.float32)

    def by_pair_sense(self, columns: Columns, names: Sequence[str]) -> Columns:
        """`over_translations`, for columns that have a value for each pair sense."""
        rows = self.translations["pair_sense"].to_numpy()
        return {name: self.over_translations(columns[name][rows]) for name in names}

    def _find_units(self) -> pl.DataFrame:
        units = read_units(self.shard).join(self.tagging.senses.words, on="target", maintain_order="left")
        return units.with_columns(
            at=pl.col("size").cum_sum() - pl.col("size"), counted=is_counted(self.shard)
        )

    def _find_aligned(self) -> pl.DataFrame:
        # Translations largely repeat each other, so nine are worth about three.
        weight = (pl.col("probability") / pl.len().over("at").sqrt()).cast(pl.Float32)
        return (
            read_pairs(self.shard)
            .select(*TOKEN, "source", "target", "probability", "counted")
            .join(self.units.select(*TOKEN, "at", "size"), on=TOKEN, maintain_order="left")
            .join(self.tagging.drafts.read("pairs"), on=["source", "target"], maintain_order="left")
            .select("at", "offset", "size", weight=weight, counted="counted")
        )
