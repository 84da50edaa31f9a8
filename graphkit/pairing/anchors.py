"""Where to search: near *anchors*, pairs of sentences that share rare terms. So time grows in step with length."""

from bisect import bisect_left

import numpy as np
import polars as pl

from graphkit.base.schemas import counts, empty
from graphkit.pairing.lattice import Band, band_between
from graphkit.pairing.texts import Text

RARE = 12  # sentences of a document that have a term
VOTES = 6  # that an anchor needs: about one name in a document of 400 sentences
MARGIN = 4  # sentences round the anchors
WIDTH = 60  # and round the straight line between two that lie far apart


def by_terms(first: Text, second: Text, rows: tuple[range, range], lexicon: pl.DataFrame) -> pl.DataFrame:
    """i and j, counted within the documents that have these `rows`. `lexicon` has each pair's `strength`."""
    if max(map(len, rows)) <= WIDTH:  # so short that all is searched
        return empty(counts("i", "j"))
    ones, twos = _rare_terms(first, rows[0], "first", "i"), _rare_terms(second, rows[1], "second", "j")
    rarity = np.log(max(map(len, rows))) - pl.max_horizontal("count", "count_right").log()
    votes = (
        ones.join(lexicon.select("first", "second", "strength"), on="first")
        .join(twos, on="second")
        .group_by("i", "j")
        .agg(votes=(1000 * pl.col("strength") * rarity).cast(pl.Int64).sum())
    )
    most = pl.col("votes")
    return votes.filter(
        most >= 1000 * VOTES, most == most.max().over("i"), most == most.max().over("j")
    ).select("i", "j")


def _rare_terms(text: Text, rows: range, term: str, sentence: str) -> pl.DataFrame:
    starts = text.starts[rows.start : rows.stop + 1]
    columns = {
        term: text.terms[starts[0] : starts[-1]],
        sentence: np.arange(len(rows)).repeat(np.diff(starts)),
    }
    return (
        pl.DataFrame(columns).unique().with_columns(count=pl.len().over(term)).filter(pl.col("count") <= RARE)
    )


def band_round(anchors: pl.DataFrame, height: int, width: int) -> Band:
    """For documents of so many sentences. It reaches past each anchor to the next, since any one may be wrong."""
    i, j = _supported(_longest_chain(anchors)).T
    i, j, rows = np.r_[-0.5, i + 0.5, height + 0.5], np.r_[0, j, width], np.arange(height + 1)
    after = np.searchsorted(i, rows)
    low = np.maximum(j[(after - 2).clip(0)] - MARGIN, np.interp(rows - WIDTH, i, j) - WIDTH)
    high = np.minimum(j[(after + 1).clip(max=len(j) - 1)] + MARGIN, np.interp(rows + WIDTH, i, j) + WIDTH)
    return band_between(low.clip(0).astype(np.int64), high.clip(max=width).astype(np.int64) + 1)


def _longest_chain(anchors: pl.DataFrame) -> np.ndarray:
    """The most anchors that rise on both sides, by patience sorting."""
    points = anchors.sort("i", "j", descending=[False, True]).to_numpy().astype(np.int64)
    tops: list[int] = []
    ends: list[int] = []
    before = []
    for at, j in enumerate(points[:, 1].tolist()):
        pile = bisect_left(tops, j)
        before.append(ends[pile - 1] if pile else -1)
        tops[pile : pile + 1], ends[pile : pile + 1] = [j], [at]
    chain = ends[-1:]
    while chain and before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    return points[chain[::-1]]


def _supported(chain: np.ndarray) -> np.ndarray:
    """Those that are about in step with a neighbour. In a passage that one side lacks, the others are chance."""
    steps = np.diff(chain, axis=0)
    even = np.abs(steps[:, 0] - steps[:, 1]) <= 2 + 0.3 * steps.max(axis=1, initial=0)
    return chain[(np.r_[even, False] | np.r_[False, even])[: len(chain)]]
