"""The default rule: the probability of each equivalent, by a conditional logit over several kinds of evidence.

The paper's rule ignores how frequent an equivalent is, and the words right beside the blank. Those decide most
cases: after *la*, the blank is *orilla* and not *banco*.
"""

from collections.abc import Mapping

import polars as pl

from graphkit.induction.contexts import KIND, KINDS, keyed
from graphkit.induction.learning import sampled
from graphkit.induction.senses import Senses

# For each source of evidence, a weight for each kind of feature. A source is a side and one of POOLS.
Weights = Mapping[tuple[str, str], Mapping[str, float]]
PRIOR = ("prior", "pair")

# Whose contexts are counted together.
POOLS = {
    "pair": pl.col("pair"),  # this equivalent's, where it translates this word
    "equivalent": pl.col("equivalent"),  # wherever it stands
    "ending": pl.col("equivalent").str.tail(4),  # all with its last two letters and part of speech
}
SMOOTHING = 2  # contexts
# A feature counts for a pool once it is about this many times as frequent there as everywhere.
LIFT = {kind: 20.0 if kind in ("sentence", "near") else 0.5 for kind in KINDS}
SCALE = 10**6  # gains are summed as whole numbers, which add up alike in any order


def log_odds(
    senses: Senses, instances: pl.DataFrame, contexts: Mapping[str, pl.DataFrame], weights: Weights
) -> pl.DataFrame:
    """instance, pair and `odds`, for every equivalent of each instance (instance, entry).

    `contexts` has the features of the "own" side, and of the "translated" side if `weights` uses it.
    """
    lexicon = senses.read("lexicon").with_columns(uses=sampled())
    share = pl.col("count") / pl.col("count").sum().over("entry")
    asked = lexicon.filter(pl.col("entry").is_in(instances["entry"].implode())).with_columns(share=share)
    prior = asked.select("entry", "pair", gain=_whole(weights[PRIOR]["share"] * pl.col("share").log()))
    gains = [instances.join(prior, on="entry").select("instance", "pair", "gain")]
    rivals = asked.filter(pl.col("share") < 1)
    ambiguous = instances.join(rivals, on="entry", how="semi").select("instance", "entry")
    for side, context in contexts.items():
        context = context.join(ambiguous, on="instance")
        counts = (senses if side == "own" else senses.other).contexts(feature=context["feature"])
        for pool in POOLS:
            if kinds := weights.get((side, pool)):
                used = KIND.is_in([KINDS.index(kind) for kind in kinds])
                found, known = context.filter(used), counts.filter(used)
                rows = (
                    _of_pairs(found, known, rivals)
                    if pool == "pair"
                    else _pooled(found, known, rivals, lexicon, pool)
                )
                gains.append(rows.select("instance", "pair", gain=_whole(pl.col("gain") * _by_kind(kinds))))
    return pl.concat(gains).group_by("instance", "pair").agg(odds=pl.col("gain").sum() / SCALE)


def probabilities(odds: pl.DataFrame) -> pl.DataFrame:
    """instance, pair and `score`, which sums to 1 for each instance."""
    relative = _whole(SCALE * (pl.col("odds") - pl.col("odds").max().over("instance")).exp())
    odds = odds.with_columns(odds=relative)
    return odds.select("instance", "pair", score=pl.col("odds") / pl.col("odds").sum().over("instance"))


def _of_pairs(context: pl.DataFrame, counts: pl.DataFrame, rivals: pl.DataFrame) -> pl.DataFrame:
    """The `gain` from each feature that was seen with a pair: Bayes' rule, smoothed by the word's own shares."""
    expected = SMOOTHING * pl.col("uses") / pl.col("uses").sum().over("entry")
    gains = counts.join(rivals.select("entry", "pair", expected=expected), on="pair").select(
        "pair", key=keyed("entry"), gain=(pl.col("count") / pl.col("expected")).log1p()
    )
    return context.select("instance", "feature", key=keyed("entry")).join(gains, on="key")


def _pooled(
    context: pl.DataFrame, counts: pl.DataFrame, rivals: pl.DataFrame, lexicon: pl.DataFrame, pool: str
) -> pl.DataFrame:
    """The `gain` from each feature that was seen in a pair's pool, by how much commoner it is there."""
    pools = lexicon.select("entry", "pair", "uses", pool=POOLS[pool].rank("dense"))
    pools = pools.with_columns(pl.col("uses").sum().over("pool"))
    overall = counts.group_by("feature").agg(overall=pl.col("count").sum() / lexicon["uses"].sum())
    lift = pl.col("count") / (pl.col("uses") + SMOOTHING) / pl.col("overall") / _by_kind(LIFT)
    asked = pools.join(rivals, on="pair", how="semi").select("entry", "pair", "pool")
    gains = (
        counts.join(pools.join(asked, on="pool", how="semi").drop("entry"), on="pair")
        .group_by(key=keyed("pool"))
        .agg(pl.col("count").sum(), pl.col("uses", "feature").first())
        .join(overall, on="feature")
        .select("key", gain=lift.log1p())
    )
    candidates = context.join(asked, on="entry").select("instance", "pair", "feature", key=keyed("pool"))
    return candidates.join(gains, on="key")


def _by_kind(values: Mapping[str, float]) -> pl.Expr:
    return pl.lit(pl.Series([values.get(kind, 0.0) for kind in KINDS], dtype=pl.Float64)).gather(KIND)


def _whole(value: pl.Expr) -> pl.Expr:
    return (value * SCALE).round().cast(pl.Int64)
