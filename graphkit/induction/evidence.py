"""The default rule: the probability of each equivalent, by a conditional logit over several kinds of evidence.

The paper's rule ignores how frequent an equivalent is, and the words right beside the blank. Those decide most
cases: after *la*, the blank is *orilla* and not *banco*.
"""

from collections.abc import Iterator, Mapping

import polars as pl

from graphkit.induction.contexts import BAGS, KIND, KINDS, keyed
from graphkit.induction.learning import sampled
from graphkit.induction.senses import Senses
from graphkit.tables import lemma_of

Source = tuple[str, str]  # of evidence: the "own" or the "translated" side, and "pair" or one of POOLS
Weights = Mapping[Source, Mapping[str, float]]  # for each kind of feature; and under PRIOR, for PRIORS

PRIOR = ("prior", "pair")
PRIORS = {
    "share": (pl.col("count") / pl.col("count").sum().over("entry")).log(),
    "rarity": 1 / pl.col("count"),  # a pair that was seen twice is often an accident of alignment
}
# A pair has few contexts, so it borrows those of the pairs whose equivalents are the same or look alike.
POOLS = {
    "equivalent": pl.col("equivalent"),
    "last letter": pl.col("equivalent").str.tail(3),  # with the part of speech
    "ending": pl.col("equivalent").str.tail(4),
    "beginning": lemma_of("equivalent").str.head(2) + pl.col("equivalent").str.tail(2),
}
SMOOTHING = 2  # contexts
LIFT = 20  # a word of the sentence starts to count for a pool that has it this many times as often as the corpus
SCALE = 10**6  # gains are summed as whole numbers, which add up alike in any order


def log_odds(
    senses: Senses, instances: pl.DataFrame, contexts: Mapping[str, pl.DataFrame], weights: Weights
) -> pl.DataFrame:
    """instance, pair and `odds`, for every equivalent of each instance (instance, entry).

    `contexts` has the features of the "own" side, and of the "translated" side if there is one.
    """
    prior = pl.sum_horizontal(weight * PRIORS[name] for name, weight in weights[PRIOR].items())
    priors = senses.read("lexicon").select("entry", "pair", gain=whole(prior))
    terms = [instances.join(priors, on="entry").select("instance", "pair", "gain")]
    for source, rows in gains(senses, instances, contexts, weights):
        weight = pl.lit(pl.Series([weights[source].get(kind, 0.0) for kind in KINDS])).gather(KIND)
        terms.append(rows.select("instance", "pair", gain=whole(weight * pl.col("gain"))))
    return pl.concat(terms).group_by("instance", "pair").agg(odds=pl.col("gain").sum() / SCALE)


def probabilities(odds: pl.DataFrame) -> pl.DataFrame:
    """instance, pair and `score`, which sums to 1 for each instance."""
    odds = odds.with_columns(odds=whole(SCALE * (pl.col("odds") - pl.col("odds").max().over("instance")).exp()))
    return odds.select("instance", "pair", score=pl.col("odds") / pl.col("odds").sum().over("instance"))


def gains(
    senses: Senses, instances: pl.DataFrame, contexts: Mapping[str, pl.DataFrame], weights: Weights
) -> Iterator[tuple[Source, pl.DataFrame]]:
    """For each source that has weights: instance, pair, feature, and the `gain` of that pair by that feature."""
    lexicon = senses.read("lexicon").with_columns(uses=sampled())
    rivals = lexicon.filter(pl.col("entry").is_duplicated()).join(instances, on="entry", how="semi")
    ambiguous = instances.join(rivals, on="entry", how="semi").select("instance", "entry")
    for side, context in contexts.items():
        context = context.join(ambiguous, on="instance")
        counts = (senses if side == "own" else senses.other).contexts(feature=context["feature"])
        for source in (source for source in weights if source[0] == side):
            used = KIND.is_in([KINDS.index(kind) for kind in weights[source]])
            found, known = context.filter(used), counts.filter(used)
            if source[1] == "pair":
                yield source, _of_pairs(found, known, rivals)
            else:
                yield source, _pooled(found, known, rivals, lexicon.with_columns(pool=POOLS[source[1]].rank("dense")))


def _of_pairs(context: pl.DataFrame, counts: pl.DataFrame, rivals: pl.DataFrame) -> pl.DataFrame:
    """By Bayes' rule, with the word's own shares as each feature's prior. An unseen feature gains nothing."""
    expected = SMOOTHING * pl.col("uses") / pl.col("uses").sum().over("entry")
    seen = counts.join(rivals.select("entry", "pair", expected=expected), on="pair").select(
        "pair", key=keyed("entry"), gain=(pl.col("count") / pl.col("expected")).log1p()
    )
    return context.select("instance", "feature", key=keyed("entry")).join(seen, on="key")


def _pooled(context: pl.DataFrame, counts: pl.DataFrame, rivals: pl.DataFrame, lexicon: pl.DataFrame) -> pl.DataFrame:
    """By how often the pair's pool has the feature, beside how often the corpus would lead one to expect.

    A neighbour that a pool lacks speaks against it, as *la* does against *banco*. A word of the sentence does not.
    """
    pools = lexicon.select("entry", "pair", "pool", pl.col("uses").sum().over("pool"))
    asked = pools.join(rivals, on="pair", how="semi")
    rates = counts.group_by("feature").agg(rate=pl.col("count").sum() / lexicon["uses"].sum())
    pooled = (
        counts.join(pools.join(asked, on="pool", how="semi").select("pair", "pool"), on="pair")
        .group_by(key=keyed("pool"))
        .agg(pl.col("count").sum())
    )
    count, uses, rate = pl.col("count").fill_null(0), pl.col("uses"), pl.col("rate")
    gain = (
        pl.when(KIND < len(BAGS))
        .then((count / ((uses + SMOOTHING) * rate * LIFT)).log1p())
        .otherwise(((count + 0.5) / (uses * rate + 0.5)).log())
    )
    return (
        context.lazy()
        .join(rates.lazy(), on="feature")
        .join(asked.lazy(), on="entry")
        .join(pooled.lazy(), left_on=keyed("pool"), right_on="key", how="left")
        .select("instance", "pair", "feature", gain=gain)
        .filter(pl.col("gain") != 0)
        .collect(engine="streaming")
    )


def whole(value: pl.Expr) -> pl.Expr:
    return (value * SCALE).round().cast(pl.Int64)
