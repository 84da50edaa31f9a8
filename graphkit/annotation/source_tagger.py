"""Tag a language by its links: a conditional logit over each word's links, and the chance that none is right.

Beside English, the projected tag is one more kind of evidence. `scripts/fit_source_tagger.py` fits the weights.
"""

import json
from functools import cache

import polars as pl

from graphkit import models
from graphkit.annotation.choices import Language
from graphkit.annotation.context import OF_CONTEXT, own_context
from graphkit.annotation.words import PLACE, find_words
from graphkit.base.arrays import softmax
from graphkit.base.schemas import LINK, empty
from graphkit.base.shards import Shard
from graphkit.lexicon.pairs import PAIRS
from graphkit.senses.fused import KEPT
from graphkit.senses.tagging import OTHERS, TAGS, by_synset

OF_LINK = ["reading", "share", "link", "known", "accepted", "common", "other_pos"]
OF_ENGLISH = ["paired", "crossed", "projected", "elsewhere"]
OF_NONE = ["none", "none_paired", "none_uses"]  # of the choice that no link is right
FEATURES = [*OF_LINK, "other_case", *OF_ENGLISH, *OF_CONTEXT, *OF_NONE]
LEAST = 0.15  # a tag that no alignment supports is mostly wrong below this


@cache
def weights(beside_english: bool, trust: float) -> dict[str, float]:
    """They lie `trust` of the way from those that were fitted without the encoder to those fitted with it."""
    sets, name = json.loads(models.SOURCE_TAGGER.read_text("utf-8")), "beside" if beside_english else "alone"
    plain, encoded = sets[name], sets[f"{name}_encoded"]
    return encoded | {feature: (1 - trust) * plain[feature] + trust * encoded[feature] for feature in plain}


def tag_words(language: Language, shard: Shard, english: Shard | None = None) -> pl.DataFrame:
    """TAGS for a shard. With its `english`, both have the `tags` that were projected."""
    units, rows = candidates(language, shard, english)
    if not rows.height:
        return empty(TAGS)
    model = weights(english is not None, language.trust)
    score = rows.select(pl.sum_horizontal(pl.col(name) * model[name] for name in FEATURES)).to_series()
    projected = (pl.col("crossed") == 1) & (pl.col("other_pos") == 0)
    senses = (
        rows.with_columns(confidence=softmax(score.to_numpy(), rows["unit"].rle_id().to_numpy()))
        .drop_nulls("synset")
        .filter((pl.col("confidence") >= LEAST) | projected)
        .sort("unit", -pl.col("confidence"), *LINK)
        .filter(pl.col("unit").is_first_distinct() | (pl.col("confidence") >= KEPT))
    )
    return (
        senses.group_by("unit", maintain_order=True)
        .agg(
            pl.col("synset", "confidence", "subsumer", "aligned").first(),
            word=pl.col("source").first(),
            others=OTHERS,
            weights="confidence",
        )
        .join(units.select("unit", *PLACE, "last"), on="unit")
    )


def candidates(language: Language, shard: Shard, english: Shard | None) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The shard's words; and by `unit`, the FEATURES of each of its links and of none, which has no synset."""
    pairs = shard.read("pairs").filter("linked") if english else empty(PAIRS)
    projected = _tag_sets(_all_tags(shard) if english else empty(TAGS))
    units = find_words(shard, pairs, language.readings, language.function_words)
    # A name whose English tag did not cross means nothing in the inventory.
    stray = pairs.filter("name").join(projected, on=PLACE, how="anti")
    units = units.join(stray, on=PLACE, how="anti", maintain_order="left")

    keys = ["folded", "word", "pos", "source"]
    kinds = units.select(keys).unique(maintain_order=True).with_row_index("kind")
    units = units.join(kinds, on=keys, nulls_equal=True, maintain_order="left")
    options = _options(kinds, language)
    crossed = (
        projected.join(units.select("unit", "kind", *PLACE), on=PLACE)
        .join(options.select("kind", "synset", "option"), on=["kind", "synset"])
        .select("unit", "option", "aligned", "subsumer", "crossed", "projected")
    )
    rows = (
        units.select("unit", "kind")
        .join(options.filter("open").select("kind", "option"), on="kind")
        .drop("kind")
        .join(crossed, on=["unit", "option"], how="full", coalesce=True)
        .sort("unit", "option")
    )
    if not rows.height:
        return units, rows
    own = units.select("sentence", "capital", "lower", "first", "last")[
        units["unit"].search_sorted(rows["unit"])
    ]
    rows = pl.concat([rows, own, options.drop("option")[rows["option"]]], how="horizontal")
    rows = rows.with_columns(
        other_case=pl.when("upper").then("lower").otherwise("capital"),
        elsewhere=_elsewhere(rows, english) if english else 0,
        **own_context(rows, language, shard),
    )
    none = rows.group_by("unit").agg(
        none=True, none_paired=pl.col("paired").any(), none_uses=pl.col("uses").max()
    )
    rows = pl.concat([rows, none], how="diagonal").sort("unit", maintain_order=True)
    return units, rows.select(
        "unit", *LINK, "aligned", "subsumer", pl.col(FEATURES).cast(pl.Float32).fill_null(0)
    )


def _all_tags(shard: Shard) -> pl.DataFrame:
    """`--min-confidence` only filters the result, so what it left out is still evidence."""
    return pl.concat([shard.read("tags"), shard.read("doubtful")])


def _tag_sets(tags: pl.DataFrame) -> pl.DataFrame:
    """A row for each synset of each tag, with the chance that it is right."""
    rows = by_synset(tags.with_columns(top=pl.col("weights").list.first()))
    chance = pl.col("confidence") * pl.col("weights") / pl.col("top").clip(1e-6)
    return rows.with_columns(crossed="best", projected=chance.clip(0, 1))


def _options(kinds: pl.DataFrame, language: Language) -> pl.DataFrame:
    """The links of each word that each kind of unit may be: by its pair, its form, or its lemma."""
    paired = kinds.drop_nulls("source").select("kind", "source")
    paired = pl.concat(
        [paired, paired.join(language.corrections, on="source").select("kind", source="corrected")]
    )
    # A lemma gathers every form's tokens, so it says less of this form than the form's own count does.
    written = (
        kinds.select("kind", form=key)
        .join(language.readings, on="form")
        .select("kind", "source", count=weight * (pl.col("count") + 0.3))
        for key, weight in (("folded", 1), ("word", 0.1))
    )
    count = pl.col("count")
    return (
        pl.concat([*written, paired.with_columns(paired=True)], how="diagonal")
        .group_by("kind", "source")
        .agg((count.max().fill_null(0.03) * 1000).round().cast(pl.Int64), pl.col("paired").any())
        .with_columns(reading=(count / count.sum().over("kind")).log())
        .filter(pl.col("paired") | (pl.col("reading") > -4))
        .join(language.choices, on="source")
        .join(kinds.select("kind", given="pos"), on="kind")
        .with_columns(other_pos=pl.col("given") != pl.col("pos"))
        # Two spellings of one word may share a synset, and would halve its chance.
        .sort("kind", "synset", "accepted", "open", "paired", pl.col("reading") + pl.col("share"), "source")
        .unique(["kind", "synset"], keep="last", maintain_order=True)
        .select("kind", *LINK, "pos", "row", "open", "upper", "uses", "paired", *OF_LINK)
        .with_row_index("option")
    )


def _elsewhere(rows: pl.DataFrame, english: Shard) -> pl.Series:
    """The chance that some word of the English sentence has this synset, aligned or not."""
    keys = ["sentence", "synset"]
    chances = _tag_sets(_all_tags(english)).group_by(keys).agg(pl.col("projected").max())
    return rows.select(keys).join(chances, on=keys, how="left", maintain_order="left")["projected"]
