"""The reduce step that most stages share."""

from collections.abc import Callable, Iterable, Sequence

import polars as pl

WAITING = 500_000  # rows that may wait before they are merged


class Reducer:
    """Merge tables as they arrive, holding little more than the result."""

    def __init__(self, merge: Callable[[pl.DataFrame], pl.DataFrame]) -> None:
        self.merge = merge
        self.parts: list[pl.DataFrame] = []

    def add(self, table: pl.DataFrame) -> None:
        self.parts.append(table)
        if sum(part.height for part in self.parts[1:]) > max(self.parts[0].height // 2, WAITING):
            self.parts = [self.merge(pl.concat(self.parts)).select(table.columns)]

    def total(self) -> pl.DataFrame:
        """The result. The reducer lets go of it."""
        parts, self.parts = self.parts, []
        return self.merge(pl.concat(parts))


class Tally(Reducer):
    """Sums by key. The other columns should be whole numbers: unlike floats, they add up alike in any order."""

    def __init__(self, *keys: str) -> None:
        super().__init__(lambda table: table.group_by(keys).sum())
        self.keys = keys

    def total(self) -> pl.DataFrame:
        return super().total().sort(self.keys)


def tally(tables: Iterable[pl.DataFrame], keys: Sequence[str]) -> pl.DataFrame:
    sums = Tally(*keys)
    for table in tables:
        sums.add(table)
    return sums.total()


def commonest(table: pl.DataFrame, keys: Sequence[str], value: str, count: str = "count") -> pl.DataFrame:
    """For each key, the value with the highest total count; the first in order where they tie."""
    totals = table.group_by(*keys, value).agg(pl.col(count).sum())
    return totals.sort(count, value, descending=[True, False]).unique(keys, keep="first").drop(count)
