"""Feature weights, and how alike two equivalents' contexts are (section 2)."""

import polars as pl

from graphkit.induction.contexts import IN_SENTENCE, keyed

UNIT = 1000  # weights are whole thousandths, which add up alike in any order
PRECISION = 10**9  # and other scores are summed as whole billionths


def exact_sum(scores: pl.Expr) -> pl.Expr:
    return (scores * PRECISION).round().cast(pl.Int64).sum() / PRECISION


def weigh(counts: pl.DataFrame, pairs: int) -> pl.DataFrame:
    """Add `weight` to (pair, feature, count), after Grefenstette.

    It is ln(1 + count) * ln(1 + pairs / the pairs that have this feature), so it grows with the count, and
    falls as the feature spreads over more translations. Features that are not the paper's weigh 0.
    """
    weight = pl.col("count").cast(pl.Float64).log1p() * (pairs / pl.len().over("feature")).log1p()
    return counts.with_columns(weight=((UNIT * weight).round() * IN_SENTENCE).cast(pl.UInt32))


def weighted_jaccard(lexicon: pl.DataFrame, weights: pl.DataFrame) -> pl.DataFrame:
    """entry, pair, other and `similarity`, for every two equivalents of a word, with pair < other.

    The similarity is the sum of each feature's lesser weight over the sum of its greater weight.
    `weights` has pair, feature and weight.
    """
    weight, ordered = pl.col("weight").cast(pl.Int64), pl.col("pair") < pl.col("other")
    totals = weights.group_by("pair").agg(total=weight.sum())
    totals = lexicon.select("entry", "pair").join(totals, on="pair", how="left").fill_null(0)
    shared = weights.join(totals, on="pair").select("pair", "weight", key=keyed("entry"))
    shared = shared.filter(pl.col("key").is_duplicated())
    lesser = (
        shared.join(shared.rename({"pair": "other"}), on="key")
        .filter(ordered)
        .group_by("pair", "other")
        .agg(lesser=pl.min_horizontal(weight, "weight_right").sum())
    )
    greater = pl.col("total") + pl.col("total_right") - pl.col("lesser")
    return (
        totals.join(totals.rename({"pair": "other"}), on="entry")
        .filter(ordered)
        .join(lesser, on=["pair", "other"], how="left")
        .select("entry", "pair", "other", similarity=(pl.col("lesser") / greater).fill_null(0.0))
        .sort("entry", "pair", "other")
    )
