"""Diab's (2000) tagger: each English token takes the tag set chosen in the target set of its translation."""

import polars as pl

from graphkit.base.schemas import TOKEN
from graphkit.base.shards import Shard
from graphkit.base.storage import Tables
from graphkit.graph import Store
from graphkit.graph.traversals import most_informative_subsumers, target_sets
from graphkit.inventory import Inventory
from graphkit.senses import resnik
from graphkit.senses.lesk import gloss_overlaps
from graphkit.senses.units import read_pairs

RULES = {
    "classim": resnik.classim,
    "pairsim-1": resnik.pairsim_1,
    "pairsim-all": resnik.pairsim_all,
    "lesk": resnik.classim,
}
LARGEST_SET = 30  # pairs grow with the square of a set, so only its commonest words count


def tag_sets(store: Store, inventory: Inventory, method: str, min_ic: float) -> pl.DataFrame:
    """Translations into one language share their source words, so their target sets are merged already."""
    senses = inventory.senses
    parts = "nvar" if method == "lesk" else "nv"  # only these have a hierarchy
    groups = (
        target_sets(store)
        .select("count", group="source", word="target")
        .join(senses.filter(pl.col("pos").is_in(list(parts))), on="word", how="semi")
        .sort("group", -pl.col("count"), "word")
        .filter(pl.int_range(pl.len()).over("group") < LARGEST_SET, pl.len().over("group") > 1)
        .select("group", "word")
    )
    if method == "lesk":
        shared = gloss_overlaps(groups, inventory)
    else:
        shared = most_informative_subsumers(store, groups, min_ic)
    chosen = RULES[method](groups, shared, senses).join(
        senses.select("word", "synset", "rank"), on=["word", "synset"]
    )
    return chosen.rename({"group": "source", "word": "target"})


def choose(drafts: Tables, vote: str | None, shard: Shard) -> pl.DataFrame:
    """Each token's tag set, in WordNet's order, since ties go to the sense that it lists first."""
    tags = read_pairs(shard).join(drafts.read("tag_sets"), on=["source", "target"])
    if vote:
        tags = agreeing(tags, vote, len({side.lang for side in shard.side.translations}))
    tags = tags.sort(*TOKEN, "rank", -pl.col("confidence"), "subsumer", nulls_last=True)
    tags = tags.unique([*TOKEN, "synset"], keep="first", maintain_order=True)
    return tags.with_columns(mass=pl.col("confidence") / pl.len().over(TOKEN), kept=pl.lit(True))


def agreeing(tags: pl.DataFrame, vote: str, languages: int) -> pl.DataFrame:
    """Keep a tag set where all, or most, of the corpus's languages give that whole set."""
    needed = languages if vote == "unanimous" else languages // 2 + 1
    ballots = tags.group_by(*TOKEN, "lang").agg(ballot=pl.col("synset").unique().sort().str.join(" "))
    return tags.join(
        ballots.filter(pl.len().over(*TOKEN, "ballot") >= needed), on=[*TOKEN, "lang"], how="semi"
    )
