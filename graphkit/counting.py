"""The reduce step that most stages share."""

from collections.abc import Iterable, Sequence

import polars as pl


class Tally:
    """Sum tables by key as they arrive, holding little more than the result.

    The other columns should be whole numbers: unlike floats, they add up alike in any order.
    """

    def __init__(self, *keys: str) -> None:
        self.keys = keys
        self.parts: list[pl.DataFrame] = []

    def add(self, table: pl.DataFrame) -> None:
        self.parts.append(table)
        if sum(part.height for part in self.parts[1:]) > max(self.parts[0].height // 2, 500_000):
            self.parts = [self._merged()]

    def total(self) -> pl.DataFrame:
        return self._merged().sort(self.keys)

    def _merged(self) -> pl.DataFrame:
        return pl.concat(self.parts).group_by(self.keys).sum()


def tally(tables: Iterable[pl.DataFrame], keys: Sequence[str]) -> pl.DataFrame:
    sums = Tally(*keys)
    for table in tables:
        sums.add(table)
    return sums.total()


def commonest(table: pl.DataFrame, keys: Sequence[str], value: str, count: str = "count") -> pl.DataFrame:
    """For each key, the value with the highest total count; the first in order where they tie."""
    totals = table.group_by(*keys, value).agg(pl.col(count).sum())
    return totals.sort(count, value, descending=[True, False]).unique(keys, keep="first").drop(count)
