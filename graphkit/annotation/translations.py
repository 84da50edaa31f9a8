"""The `retags` stage: each translation's tags, once its links are made and reviewed."""

import polars as pl

from graphkit import models
from graphkit.annotation.choices import (
    CHOICES,
    READINGS,
    Language,
    choices_of,
    corrections,
    read_language,
    readings_of,
    rejected_links,
)
from graphkit.annotation.source_tagger import tag_words
from graphkit.base.choices import Settings
from graphkit.base.parallel import map_shards
from graphkit.base.schemas import LINK
from graphkit.base.shards import Shard, Side, bitexts
from graphkit.base.stages import Written, stage
from graphkit.base.storage import Tables
from graphkit.corpus.screening import REPEAT
from graphkit.inventory import Inventory
from graphkit.review import applying
from graphkit.senses.tagging import OTHERS, TAGS, by_synset, write_tags

SCHEMAS = {
    "tags": TAGS,
    "doubtful": TAGS,
    "choices": CHOICES,
    "readings": READINGS,
    "corrections": applying.SCHEMAS["corrections"],
}


@stage("retags", SCHEMAS, [models.SOURCE_TAGGER, models.SEMCOR, models.SYNSETS, *models.ENCODERS])
def tag_translations(
    out: Tables,
    corpora: list[Side],
    lexicons: dict[str, Tables],
    candidates: Tables,
    links: Tables,
    known: pl.DataFrame,
    trust: dict[str, float],
    inventory: Inventory,
    settings: Settings,
) -> Written:
    """The corpora have the projected `tags`. The papers' methods keep those, but for what was rejected."""
    out.write("choices", choices := choices_of(links, candidates.read("doubtful"), known, inventory))
    out.write("readings", readings_of([*lexicons.values()], links, choices))
    out.write("corrections", corrections(links))
    if settings.method == "fused":
        languages = {
            lang: read_language(lang, inventory, out, lexicon, settings.semcor, trust.get(lang, 0))
            for lang, lexicon in lexicons.items()
        }
        jobs = [
            (languages[shard.side.lang], shard, english, settings.min_confidence, out)
            for english, shard in bitexts(corpora)
        ]
        list(map_shards(_tag_shard, jobs, "Tagging the translations"))
    else:
        rejected = rejected_links(links)
        list(map_shards(_drop_rejected, [(shard, rejected, out) for _, shard in bitexts(corpora)]))
    return {}


def _tag_shard(language: Language, shard: Shard, english: Shard, min_confidence: float, out: Tables) -> None:
    # A pair that is set aside may not be in the language at all.
    unsound = shard.read("aside").filter(pl.col("reason") != REPEAT)
    tags = tag_words(language, shard, english).join(unsound, on="sentence", how="anti")
    write_tags(out, shard, tags, min_confidence)


def _drop_rejected(shard: Shard, rejected: pl.DataFrame, out: Tables) -> None:
    """The next sense of a tag set takes the place of a rejected one."""
    tags = shard.read("tags")
    touched = pl.col("word").is_in(rejected["source"].implode())
    left = (
        by_synset(tags.filter(touched))
        .join(rejected, left_on=["word", "synset"], right_on=LINK, how="anti", maintain_order="left")
        .group_by("sentence", "first", maintain_order=True)
        .agg(pl.exclude("others", "weights").first(), "weights", OTHERS)
    )
    write_tags(out, shard, pl.concat([tags.filter(~touched), left.select(*TAGS)]), 0)
