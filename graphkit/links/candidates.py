"""The `candidates` stage: a link for each source word and each sense that one of its tokens was tagged with."""

import polars as pl

from graphkit import models
from graphkit.base.choices import Settings
from graphkit.base.counting import commonest
from graphkit.base.ids import lemma_of
from graphkit.base.schemas import LINK, empty
from graphkit.base.stages import Written, stage
from graphkit.base.storage import Tables
from graphkit.inventory import Inventory
from graphkit.inventory.core import CORE
from graphkit.lexicon.given import PAIRS
from graphkit.links import dictionary, model, names, publishing
from graphkit.links.table import LINKS, LONG_SHOT, in_order
from graphkit.senses.examples import PER_LINK
from graphkit.senses.tagging import EVIDENCE


@stage(
    "candidates",
    {"links": LINKS, "doubtful": LINKS},
    [models.LINKS, models.BORROWED, models.NEARNESS, models.NAMES, models.DICTIONARY, CORE],
)
def find_links(
    out: Tables,
    tags: Tables,
    lexicons: list[Tables],
    known: pl.DataFrame,
    verdicts: pl.DataFrame,
    givens: list[Tables],
    inventory: Inventory,
    settings: Settings,
) -> Written:
    counted = tags.read("counts")
    aligned, facts, words = (
        pl.concat(lexicon.read(name) for lexicon in lexicons) for name in ("aligned", "words", "SourceWord")
    )
    via = (
        counted.filter(pl.col("count") > 0)
        .group_by(*LINK, "target")
        .agg(pl.col("count", EVIDENCE).sum())
        .sort("count", "target", descending=[True, False])
        .group_by(LINK)
        .agg(
            pl.col(EVIDENCE).sum() / pl.col("count").sum() / 1000,
            pl.col("target").first(),
            via=lemma_of("target"),
        )
    )
    scored = via.join(
        model.score(model.features(counted, aligned, facts, inventory), inventory, tags, known, verdicts),
        on=LINK,
    )
    evidence = map(_signed, scored.select(EVIDENCE, "^link: .*$").columns)
    named = names.score(names.features(tags.read("names"), counted, aligned, inventory))
    scored = scored.with_columns(evidence=pl.concat_list(evidence)).join(named, on=LINK, how="left")
    listed = pl.concat([empty(PAIRS), *(given.read("pairs") for given in givens)])
    scored = dictionary.with_dictionary(scored, listed, aligned, inventory)
    if inventory.borrows:  # a link is no surer than the automatic sense that it rests on
        scored = scored.join(inventory.read("doubts"), on=["target", "synset"], how="left")
        scored = scored.with_columns(confidence=pl.min_horizontal("confidence", "ceiling")).drop("ceiling")
    words = dictionary.with_headwords(words, listed)
    links = (
        publishing.decide(scored, aligned, known, listed, inventory)
        .join(words.select("lang", "pos", source="id", lemma="written"), on="source")
        .join(inventory.synsets.select("ili", "gloss", "lexname", synset="id"), on="synset")
        .join(commonest(tags.read("subsumers"), LINK, "subsumer"), on=LINK, how="left")
        .join(tags.read("examples"), on=LINK, how="left")
        .with_columns(
            pl.col("subsumer").fill_null(""),
            # Most links are long shots, and their examples would be half of the graph.
            pl.col("examples")
            .fill_null([])
            .list.head(pl.when(pl.col("confidence") < LONG_SHOT).then(1).otherwise(PER_LINK)),
            method=pl.when(pl.col("count") > 0)
            .then(pl.lit(settings.method))
            .otherwise(pl.lit(dictionary.METHOD)),
        )
    )
    links, sure = in_order(links), pl.col("confidence") >= settings.min_confidence
    return {"links": links.filter(sure), "doubtful": links.filter(~sure)}


def _signed(column: str) -> pl.Expr:
    """`sense: context +1.2`, or null where the column rounds to nothing."""
    value = pl.col(column).cast(pl.Float64).round(1)
    sign = pl.when(value > 0).then(pl.lit(f"{column} +")).when(value < 0).then(pl.lit(f"{column} "))
    return sign + value.cast(pl.String)
