"""Tag new, untranslated text with induced senses."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import polars as pl

from graphkit.base.choices import RULES, check_choice
from graphkit.base.ids import lemma_of
from graphkit.base.parallel import map_shards
from graphkit.base.progress import note
from graphkit.base.schemas import TEXTS, Schema, numbers, strings
from graphkit.base.shards import Shard
from graphkit.corpus.tokens import Analysis, read_tokens
from graphkit.induction.choosing import choose
from graphkit.induction.contexts import new_context
from graphkit.induction.senses import Direction, Induced
from graphkit.induction.spotting import find_words, spell
from graphkit.induction.texts import opened
from graphkit.inventory import Inventory
from graphkit.lexicon.function_words import mark_content

# A row for each content word and each language of its senses. Lines and tokens count from 1.
# `lang` is that of the equivalents, `basis` is what decided or why nothing did, and `cluster` is an id in the graph.
TAGGED: Schema = {
    **numbers("line", "token") | strings("form", "lemma", "pos", "lang", "translation"),
    **{"score": pl.Float64} | strings("basis", "synset") | {"members": TEXTS} | strings("cluster"),
}


def disambiguate(
    induced: Induced,
    source: Path | str | BinaryIO,
    lang: str | None,
    to: str | None,
    rule: str,
    encoding: str | None,
) -> Iterator[pl.DataFrame]:
    """TAGGED tables, a shard at a time."""
    check_choice("rule", rule, RULES)
    with opened(induced, source, lang, encoding) as text:
        if not induced.matches:
            note("The senses have no synsets yet. `graphkit tag` adds them.")
        directions = [
            (direction, *induced.synsets_of(direction.senses))
            for direction in induced.directions_from(text.lang, to)
        ]
        jobs = [
            (shard, induced.analyses[text.lang], induced.inventory, directions, rule)
            for shard in text.side.shards
        ]
        yield from map_shards(_tag_shard, jobs)


def _tag_shard(
    shard: Shard,
    analysis: Analysis,
    inventory: Inventory,
    directions: list[tuple[Direction, pl.DataFrame, pl.DataFrame]],
    rule: str,
) -> pl.DataFrame:
    tokens = mark_content(read_tokens(shard, analysis), directions[0][0].senses.read("function_words"))
    tables = []
    for direction, of_pairs, of_clusters in directions:
        senses = direction.senses
        words = find_words(tokens, senses)
        instances = words.drop_nulls("entry")
        context = new_context(tokens, instances, senses.vocabulary)
        chosen = choose(rule, senses, inventory, senses.read("members"), instances, {"own": context}).senses
        unanswered = (
            pl.when(pl.col("entry").is_null()).then(pl.lit("unknown word")).otherwise(pl.lit("no evidence"))
        )
        rows = (
            spell(tokens, words, form="form")
            .join(describe_choices(chosen, direction, of_pairs, of_clusters), on="instance", how="left")
            .with_columns(
                line=pl.col("sentence") + 1,
                token=pl.col("first") + 1,
                lang=pl.lit(direction.to),
                basis=pl.coalesce("basis", unanswered),
            )
        )
        tables.append(rows.select(*TAGGED).cast(TAGGED))
    return pl.concat(tables).sort("line", "token", "lang")


def describe_choices(
    chosen: pl.DataFrame, direction: Direction, of_pairs: pl.DataFrame, of_clusters: pl.DataFrame
) -> pl.DataFrame:
    """Put names to `Choice.senses`. The synset is the best equivalent's, or else the cluster's."""
    members = direction.senses.read("members").select("cluster", "pair", translation=lemma_of("equivalent"))
    clusters = members.group_by("cluster", maintain_order=True).agg(members="translation")
    clusters = clusters.with_columns(direction.senses.read("clusters", ["id"]))
    return (
        chosen.join(members, on=["cluster", "pair"])
        .join(clusters, on="cluster")
        .join(of_pairs, on="pair", how="left")
        .join(of_clusters, on="cluster", how="left")
        .with_columns(pl.col("score").round(4), synset=pl.coalesce("synset", "synset_right"), cluster="id")
    )
