"""At `best`: a link is likelier if the multilingual encoder puts its tokens near its synset.

What counts most is how it compares with the word's other senses, and with the synset's other words.
"""

import json

import polars as pl

from graphkit import models
from graphkit.base.ids import lang_of
from graphkit.base.schemas import LINK
from graphkit.base.storage import Tables
from graphkit.models.trees import logistic

FEATURES = ["cosine", "among_senses", "among_words"]


def features(links: pl.DataFrame, tags: Tables) -> pl.DataFrame:
    """`links`, which have their `odds`, with FEATURES as far as their language is trusted.

    They are centred on the likely links, so that those are ranked anew and do not all move up or down.
    """
    cosine, likely = pl.col("cosine"), logistic(pl.col("odds")) ** 2
    near = tags.read("nearness").select(*LINK, lang=lang_of("source"), cosine=cosine / pl.col("count") / 1000)
    near = near.join(tags.read("trust"), on="lang").with_columns(
        among_senses=cosine - cosine.max().over("source"),
        among_words=cosine - cosine.max().over("synset", "lang"),
    )
    values = pl.col(FEATURES)
    # Whole numbers, whose sums are the same in any order.
    weight = (1000 * likely).cast(pl.Int64) + 1
    centre = ((1000 * values).cast(pl.Int64) * weight).sum() / weight.sum() / 1000
    return links.join(near, on=LINK, how="left", maintain_order="left").with_columns(
        ((values - centre.over("lang")) * pl.col("trust")).fill_null(0)
    )


def shift(links: pl.DataFrame, tags: Tables) -> pl.Series:
    """What to add to each link's `odds`."""
    weights = json.loads(models.NEARNESS.read_text("utf-8"))
    return (
        features(links, tags)
        .select(pl.sum_horizontal(pl.col(name) * weights[name] for name in FEATURES))
        .to_series()
    )
