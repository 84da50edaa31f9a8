"""The reduce step that most stages share."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

WAITING = 500_000  # rows of tables that may wait before they are merged


class Reducer[T]:
    """Merge parts as they arrive, holding little more than the result.

    It merges only when the waiting parts weigh half as much as the result, so a shard costs its own size.
    """

    def __init__(self, merge: Callable[[list[T]], T], waiting: int | None = None) -> None:
        self.merge, self.waiting = merge, WAITING if waiting is None else waiting
        self.parts: list[Any] = []

    def add(self, part: T) -> None:
        self.parts.append(part)
        if sum(part.height for part in self.parts[1:]) > max(self.parts[0].height // 2, self.waiting):
            self.parts = [self.total()]

    def total(self) -> T:
        """The result. The reducer lets go of it."""
        parts, self.parts = self.parts, []
        return self.merge(parts)


def tally(*keys: str) -> Reducer[pl.DataFrame]:
    """Sums by key. The other columns should be whole numbers: unlike floats, they add up alike in any order."""
    return Reducer(lambda parts: pl.concat(parts, how="diagonal").group_by(keys).sum().sort(keys))


class Sums(NamedTuple):
    """A tally in arrays. The largest tables use these, since sorted runs merge several times quicker."""

    keys: np.ndarray  # sorted and distinct
    sums: np.ndarray  # a row for each key, whose first column is its count

    @property
    def height(self) -> int:
        return len(self.keys)


def sum_by_key(keys: np.ndarray, values: np.ndarray) -> Sums:
    """Add up the rows of `values` that have the same key."""
    order = np.argsort(keys, kind="stable")  # quick on runs that are sorted already
    keys = keys[order]
    first = np.ones(len(keys), bool)
    first[1:] = keys[1:] != keys[:-1]
    groups = np.cumsum(first) - 1
    sums = [np.bincount(groups, column[order]).astype(values.dtype) for column in values.T]
    return Sums(keys[first], np.column_stack(sums))


def merge_sums(parts: list[Sums]) -> Sums:
    return sum_by_key(*map(np.concatenate, zip(*parts, strict=True)))


def commonest(table: pl.DataFrame, keys: Sequence[str], value: str) -> pl.DataFrame:
    """For each key, the value with the highest total `count`; the first in order where they tie."""
    totals = table.group_by(*keys, value).agg(pl.col("count").sum())
    return totals.sort("count", value, descending=[True, False]).unique(keys, keep="first").drop("count")
