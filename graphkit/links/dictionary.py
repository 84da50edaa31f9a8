"""What a builder's dictionary says of links: a logistic regression, fitted by `scripts/fit_dictionary.py`.

A dictionary pairs words and not senses. So it is good evidence for a link that the corpus has tagged, and by
itself it gives a sure link only where its glosses leave few senses to choose from.
"""

import json
from functools import cache

import polars as pl

from graphkit import models
from graphkit.base.ids import lang_of, lemma_of, pos_of
from graphkit.base.schemas import LINK
from graphkit.inventory import Inventory
from graphkit.links.model import PUBLISH
from graphkit.links.table import LONG_SHOT
from graphkit.senses.baselines import prior

METHOD = "dictionary"  # of a link that no token has
GUESS = (
    PUBLISH - 0.05
)  # the most that one gloss with several senses can give, since it does not say which is meant
SUPPORT = ["listed", "listed_doubt", "listed_shared"]  # for the corpus's links
FEATURES = ["first", "shared", "coverage", "glosses", "part", "polysemy", "verb"]


@cache
def weights() -> dict[str, float]:
    return json.loads(models.DICTIONARY.read_text("utf-8"))


def features(pairs: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """source, synset, the glosses `via` which they meet, the likeliest as `target`, and FEATURES.

    `pairs` has source, target, and whether the dictionary `stated` the part of speech.
    """
    senses = inventory.senses.join(pairs.select(word="target"), on="word", how="semi", maintain_order="left")
    uses = (pl.col("count") + 1 / pl.col("rank")).sum()
    senses = senses.select(
        "synset",
        target="word",
        prior=prior(),
        polysemy=pl.len().over("word").log(),
        first=pl.col("rank") == 1,
        part=uses.over("word") / uses.over("lemma"),
    )
    return (
        pairs.with_columns(glosses=pl.len().over("source"))
        .join(senses, on="target")
        .with_columns(part=pl.when("stated").then(1.0).otherwise("part"))
        .sort(-pl.col("prior"), "target")
        .group_by(LINK)
        .agg(
            pl.col("target", "glosses").first(),
            pl.col("first", "part", "prior").max(),
            pl.col("polysemy").min(),
            witnesses=pl.len(),
            via=lemma_of("target"),
        )
        .join(inventory.synsets.select(synset="id", size=pl.col("lemmas").list.len()), on="synset")
        .with_columns(
            pl.col("glosses", "part").log(),
            shared=pl.col("witnesses").log(),
            # In a wordnet with gaps, a synset of one word is mostly an obscure one.
            coverage=pl.col("prior") if inventory.borrows else pl.col("witnesses") / pl.col("size"),
            verb=pos_of("source") == "v",
        )
        .select(*LINK, "target", "via", pl.col(FEATURES).cast(pl.Float64))
    )


def support(links: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    """Add SUPPORT to the corpus's links. It is null unless the dictionary has a pair that the link came through."""
    said = listed.select(*LINK, glossed="via", listed_shared="shared")
    both = pl.col("via").list.set_intersection("glossed").list.len() > 0
    return links.join(said, on=LINK, how="left", maintain_order="left").with_columns(
        listed=pl.when(both).then(1.0),
        # The corpus's doubt may be of the pair, which the dictionary settles, or of the sense, which it does not.
        listed_doubt=pl.when(both).then(1 - pl.col("confidence")),
    )


def with_dictionary(
    links: pl.DataFrame, pairs: pl.DataFrame, aligned: pl.DataFrame, inventory: Inventory
) -> pl.DataFrame:
    """Raise the `confidence` of the links whose pair it lists, and add the links that only it gives."""
    if pairs.is_empty():
        return links
    listed, model = features(pairs, inventory), weights()
    offset = pl.sum_horizontal((model[name] * pl.col(name) for name in SUPPORT), ignore_nulls=False).clip(0)
    bounded = pl.col("confidence").clip(1e-4, 1 - 1e-4)
    raised = support(links, listed).with_columns(
        confidence=pl.coalesce(_chance((bounded / (1 - bounded)).log() + offset), "confidence"),
        evidence=pl.concat_list("evidence", pl.format("link: dictionary +{}", offset.round(1))),
    )

    estimate = _chance(pl.sum_horizontal(model[name] * pl.col(name) for name in FEATURES) + model["bias"])
    why = (
        pl.when(pl.col("shared") > 0)
        .then(pl.lit("dictionary: glosses that share this sense"))
        .when(pl.col("polysemy") == 0)
        .then(pl.lit("dictionary: a gloss with one sense"))
        .otherwise(pl.lit("dictionary: one of a gloss's senses"))
    )
    # Where the corpus has the pair, the tagger has chosen among the senses of its one gloss.
    seen = aligned.select("source", "target", seen=True).unique()
    alone = (
        listed.with_columns(confidence=capped(estimate))
        .filter(
            (pl.col("confidence") >= LONG_SHOT)
            | (pl.col("confidence") == pl.col("confidence").max().over("source"))
        )
        .join(seen, on=["source", "target"], how="left")
        .filter(pl.col("seen").is_null() | (pl.col("shared") > 0))
        .join(links, on=LINK, how="anti")
        .select(*LINK, "target", "via", "confidence", evidence=pl.concat_list(why), count=0)
    )
    return pl.concat([raised.select(links.columns), alone], how="diagonal_relaxed")


def capped(confidence: pl.Expr) -> pl.Expr:
    guessed = (pl.col("shared") == 0) & (pl.col("polysemy") > 0)
    return pl.when(guessed).then(confidence.clip(0, GUESS)).otherwise(confidence)


def with_headwords(words: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Add the dictionary's words to the corpus's SourceWord."""
    own = pairs.sort("written").select("written", id="source", lang=lang_of("source"), pos=pos_of("source"))
    return pl.concat([words, own], how="diagonal").unique("id", keep="first", maintain_order=True)


def _chance(log_odds: pl.Expr) -> pl.Expr:
    return (1 / (1 + (-log_odds).exp())).round(4)
