"""Which words of a target set count as evidence."""

import polars as pl

LARGEST_SET = 8
LEAST_SHARE = 0.02  # of its source word's uses; rarer English words are mostly misalignments
MIN_IC = 4.0  # subsumers below this, such as *artifact* and *act*, join words that have nothing to do with each other


def trimmed(sets: pl.DataFrame) -> pl.DataFrame:
    """The commonest words of each target set. This bounds the pairwise step, however many a word is aligned to."""
    ranked = sets.sort("source", -pl.col("count"), "target")
    common = pl.col("count") >= LEAST_SHARE * pl.col("count").sum().over("source")
    return ranked.filter(common, pl.int_range(pl.len()).over("source") < LARGEST_SET)
