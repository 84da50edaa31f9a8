"""Score a target set by the words that its glosses share (Lesk 1986), as section 3.3 of Diab's paper does."""

from functools import lru_cache

import polars as pl

from graphkit.corpus.morphy import readings
from graphkit.inventory import Inventory

COMMON = 0.02  # a word in more than this share of the glosses says nothing


def gloss_overlaps(groups: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """As `most_informative_subsumers`, but `ic` is the best overlap with a sense of `other`, in summed idf."""
    bags = (
        groups.select("group", "word")
        .join(inventory.senses.select("word", "synset"), on="word")
        .join(_terms(inventory.base), on="synset")
    )
    parts = [
        part.join(part.select("group", "term", other="word", sense="synset"), on=["group", "term"])
        .filter(pl.col("word") != pl.col("other"))
        .group_by("group", "word", "other", "synset", "sense")
        .agg(pl.col("idf").sum())
        .group_by("word", "other", "synset")
        .agg(ic=pl.col("idf").max() / 1000)
        # A few hundred sets at a time, since the join is quadratic in each.
        for part in bags.with_columns(batch=pl.col("group").rank("dense") // 500).partition_by("batch")
        or [bags]
    ]
    return pl.concat(parts).unique(["word", "other", "synset"]).with_columns(subsumer=pl.lit(None, pl.String))


@lru_cache(1)
def _terms(base: Inventory) -> pl.DataFrame:
    """synset, term and idf: the telling words of each gloss."""
    text = pl.concat_str(pl.col("lemmas").list.join(" "), "gloss", separator=" ").str.to_lowercase()
    terms = (
        base.synsets.select(synset="id", folded=text.str.extract_all(r"\w{2,}"))
        .explode("folded")
        .drop_nulls()
    )
    stems = readings(terms["folded"], base).sort("count", "word").unique("folded", keep="last")
    terms = terms.join(stems, on="folded", how="left")
    terms = terms.select("synset", term=pl.coalesce("word", "folded")).unique()
    share = pl.len().over("term") / base.synsets.height
    return terms.with_columns(idf=(-1000 * share.log()).cast(pl.Int64)).filter(
        (share <= COMMON) | (pl.len().over("term") <= 5)
    )
