"""The main job's questions to the graph. Each is a file in `cypher/`; this module only batches and sorts."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import polars as pl

from graphkit.base.schemas import Schema, strings
from graphkit.graph.queries import cypher
from graphkit.graph.store import Store


def target_sets(store: Store, sources: list[str] | None = None) -> pl.DataFrame:
    """`source`, `target`, `count`: the English words aligned to each source word, over all corpora."""
    schema: Schema = {"source": pl.String, "target": pl.String, "count": pl.Int64}
    if sources is None:
        found = store.frame(cypher("target_sets"), schema=schema)
    elif sources:
        found = store.frame(cypher("target_sets_of"), {"sources": sorted(set(sources))}, schema)
    else:
        found = pl.DataFrame(schema=schema)
    # Summing here lets Neo4j stream the edges, of which there may be more than its heap holds.
    return found.group_by("source", "target").agg(pl.col("count").sum()).sort("source", "target")


def most_informative_subsumers(store: Store, groups: pl.DataFrame, min_ic: float = 0) -> pl.DataFrame:
    """`word`, `other`, `synset`, `subsumer`, `ic`, for each ordered pair of words that share a `group`.

    `subsumer` is the most informative synset at or above both `synset`, a sense of `word`, and any sense
    of `other`. Resnik's subsumer of the pair is the best of the pair's rows.
    """
    schema: Schema = {**strings("word", "other", "synset", "subsumer"), "ic": pl.Float64}
    return _over_groups(store, "most_informative_subsumers", groups, schema, min_ic=float(min_ic))


def neighbours(store: Store, groups: pl.DataFrame) -> pl.DataFrame:
    """`word`, `other`, `synset`, `relation`: senses of `word` that a word of its `group` shares or adjoins.

    `relation` is "synonym"; "hypernym" or "hyponym", for what the sense of `other` is to `synset`; or the
    type of a RELATED edge in either direction.
    """
    schema = strings("word", "other", "synset", "relation")
    return _over_groups(store, "neighbours", groups, schema)


def _over_groups(
    store: Store, name: str, groups: pl.DataFrame, schema: Schema, **parameters: Any
) -> pl.DataFrame:
    def ask(words: pl.DataFrame) -> pl.DataFrame:
        return store.frame(cypher(name), {"words": words.to_dicts(), **parameters}, schema)

    with ThreadPoolExecutor(store.readers) as pool:
        found = [pl.DataFrame(schema=schema), *pool.map(ask, _batches(groups, store.batch_rows))]
    return pl.concat(found).unique().sort(list(schema))


def _batches(groups: pl.DataFrame, size: int) -> Iterator[pl.DataFrame]:
    """Whole, distinct groups of two or more words, as `{word, groups}`, so that a word is read once."""
    sets = groups.group_by("group").agg(pl.col("word").unique().sort()).select("word")
    sets = sets.filter(pl.col("word").list.len() > 1).unique().sort("word")
    words = pl.col("word").list.len().cast(pl.Int64)
    load = words * (words + 5) // 8  # a large group weighs more than its words, for its many pairs
    sets = sets.with_columns(batch=load.cum_sum() // size).with_row_index("groups")
    for batch in sets.partition_by("batch"):
        yield batch.explode("word").group_by("word", maintain_order=True).agg("groups")
