"""One side of a corpus with its tags, as Parquet and as JSON Lines. Every writer of tokens starts from here."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polars as pl

from graphkit.inventory import open_inventory
from graphkit.parallel import map_shards
from graphkit.storage import read_table
from graphkit.tables import lemma_of
from graphkit.workspace.state import Side, State

PLACE = pl.col("sentence").cast(pl.UInt64) * 2**32 + pl.col("token")  # one number is quicker than two
SENSE = pl.struct("word", "synset").hash()


class Shard(NamedTuple):
    number: int
    inventory: Path
    sentences: Path
    notes: Path
    tokens: Path
    tags: Path


def shards_of(state: State, side: Side) -> Iterator[Shard]:
    files = (state.shards(side, table) for table in ("sentences", "notes", "tokens", "tags"))
    return (Shard(n, state.inventory.folder, *paths) for n, paths in enumerate(zip(*files, strict=True)))


def read_tags(shard: Shard) -> pl.DataFrame:
    """TAGS, with `ili` and the sense `key` where there is one."""
    tags = read_table(shard.tags).with_columns(pl.col("confidence").round(3))
    ilis, keys = _identifiers(shard.inventory)
    if not tags["aligned"].has_nulls():  # a translation, whose words have no keys
        keys = keys.clear()
    for table, on in ((ilis, pl.col("synset").hash()), (keys, SENSE)):
        tags = tags.join(table, left_on=on, right_on="hash", how="left", maintain_order="left").drop("hash")
    return tags


@cache
def _identifiers(folder: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """ILIs and sense keys by hash, because each shard joins them, and numbers join much faster than text."""
    inventory = open_inventory(folder)
    ilis = inventory.synsets.select(pl.col("ili").replace("", None), hash=pl.col("id").hash())
    return ilis, inventory.senses.select("key", hash=SENSE)


def by_token(tags: pl.DataFrame) -> pl.DataFrame:
    """A row for each `token` of each tagged unit. Where units overlap, the earlier one has the token."""
    tags = tags.with_columns(token=pl.int_ranges("first", pl.col("last") + 1, dtype=pl.UInt32))
    return tags.explode("token").filter(PLACE.is_first_distinct())


def tagged_tokens(shard: Shard) -> pl.DataFrame:
    tokens = read_table(shard.tokens, ["sentence", "token", "form", "lemma", "upos"])
    return tokens.join(
        by_token(read_tags(shard)), on=["sentence", "token"], how="left", maintain_order="left"
    )


def _tag_columns() -> list[pl.Expr]:
    """Tokens count from 1, as in CoNLL-U."""
    return [
        pl.col("first", "last") + 1,
        lemma_of("word").alias("unit"),
        pl.col("word").str.tail(1).alias("pos"),
        pl.col("synset", "ili", "key", "confidence"),
        pl.col("others").str.split(","),
        pl.col("subsumer"),
        pl.col("aligned") + 1,
    ]


def write_parquet(state: State, side: Side, path: Path) -> None:
    from pyarrow.parquet import ParquetWriter

    jobs = [(shard,) for shard in shards_of(state, side)]
    tables = (rows.to_arrow() for rows in map_shards(_token_rows, jobs, f"Writing {side.key}.parquet"))
    first = next(tables)
    with ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def _token_rows(shard: Shard) -> pl.DataFrame:
    rows = tagged_tokens(shard).select(
        pl.col("sentence", "token") + 1, "form", "lemma", "upos", *_tag_columns()
    )
    return rows.rechunk()  # pages, and so bytes, would depend on the number of threads


def write_jsonl(state: State, side: Side, path: Path) -> None:
    jobs = [(shard,) for shard in shards_of(state, side)]
    with path.open("wb") as file:
        file.writelines(map_shards(_sentence_lines, jobs, f"Writing {side.key}.jsonl"))


def _sentence_lines(shard: Shard) -> bytes:
    tokens = read_table(shard.tokens, ["sentence", "form"]).group_by("sentence").agg(tokens="form")
    tags = (
        read_tags(shard).select("sentence", tags=pl.struct(_tag_columns())).group_by("sentence").agg("tags")
    )
    rows = (
        read_table(shard.sentences)
        .join(tokens, on="sentence", how="left", maintain_order="left")
        .join(tags, on="sentence", how="left", maintain_order="left")
        .with_columns(pl.col("sentence") + 1, pl.col("tokens", "tags").fill_null([]))
    )
    return rows.write_ndjson().encode()
