"""Diab's three ways to score a target set with Resnik's (1999) algorithm.

All take `groups` (group, word), `shared` (word, other, synset, subsumer, ic: the best ancestor that each sense
shares with each other word) and the inventory's `senses`. All give each word's *tag set*: group, word, synset,
confidence and subsumer.
"""

import polars as pl

WORD = ["group", "word"]


def _pairs(groups: pl.DataFrame) -> pl.DataFrame:
    both = groups.select(WORD).join(groups.select("group", other="word"), on="group")
    return both.filter(pl.col("word") != pl.col("other"))


def _supported(groups: pl.DataFrame, shared: pl.DataFrame) -> pl.DataFrame:
    """The senses under each pair's most informative subsumer. Where subsumers tie, all of them count."""
    best = shared.filter(pl.col("ic") > 0, pl.col("ic") == pl.col("ic").max().over("word", "other"))
    # In millionths, so that equal support stays equal however it is summed.
    millionths = (pl.col("ic") * 1e6).round().cast(pl.Int64)
    return _pairs(groups).join(best, on=["word", "other"]).with_columns(millionths)


def _subsumer() -> pl.Expr:
    return pl.col("subsumer").sort_by(-pl.col("ic"), "subsumer", nulls_last=True).first()


def disambiguate_class(groups: pl.DataFrame, shared: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """Resnik's confidence for every sense: the share of its word's pairwise ic that supports it."""
    supported = _supported(groups, shared)
    norm = supported.unique([*WORD, "other"]).group_by(WORD).agg(norm=pl.col("ic").sum())
    support = supported.group_by(*WORD, "synset").agg(_subsumer(), support=pl.col("ic").sum())
    return (
        groups.select(WORD)
        .join(senses.select("word", "synset"), on="word")
        .join(norm, on=WORD, how="left")
        .join(support, on=[*WORD, "synset"], how="left")
        .with_columns(
            confidence=(pl.col("support").fill_null(0) / pl.col("norm")).fill_null(1 / pl.len().over(WORD))
        )
        .select(*WORD, "synset", "confidence", "subsumer")
    )


def classim(groups: pl.DataFrame, shared: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """Score the whole set at once, and keep each word's best senses."""
    scored = disambiguate_class(groups.filter(pl.len().over("group") > 1), shared, senses)
    return scored.filter(pl.col("confidence") == pl.col("confidence").max().over(WORD))


def pairsim_all(groups: pl.DataFrame, shared: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """Score each pair, and keep each word's best senses from every pair."""
    return _pool(groups, _best_of_each_pair(groups, shared, senses))


def pairsim_1(groups: pl.DataFrame, shared: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """Score each pair, and keep the senses that score 1, if both words have one."""
    certain = _best_of_each_pair(groups, shared, senses).filter(pl.col("confidence") == 1)
    partners = certain.select("group", word="other", other="word")
    return _pool(groups, certain.join(partners, on=[*WORD, "other"], how="semi"))


def _best_of_each_pair(groups: pl.DataFrame, shared: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """In a pair, a sense under the subsumer scores 1. With no subsumer, all senses share equally."""
    supported = _supported(groups, shared).with_columns(confidence=1.0)
    unrelated = (
        _pairs(groups)
        .join(supported, on=[*WORD, "other"], how="anti")
        .join(senses.select("word", "synset", confidence=1 / pl.len().over("word")), on="word")
    )
    return pl.concat([supported, unrelated], how="diagonal")


def _pool(groups: pl.DataFrame, scored: pl.DataFrame) -> pl.DataFrame:
    """A kept sense's confidence is its mean over the word's pairs."""
    total = (pl.col("confidence") * 1e6).round().cast(pl.Int64).sum()
    return (
        scored.group_by(*WORD, "synset")
        .agg(_subsumer(), total=total)
        .join(groups.group_by("group").len(), on="group")
        .select(
            *WORD, "synset", (pl.col("total") / 1e6 / (pl.col("len") - 1)).alias("confidence"), "subsumer"
        )
    )
