"""One side of a corpus with its tags, as Parquet and as JSON Lines. Every writer of tokens starts from here."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import polars as pl

from graphkit.base.ids import lemma_of, pos_of
from graphkit.base.parallel import map_shards
from graphkit.base.shards import Shard, Side
from graphkit.inventory import Inventory
from graphkit.review.results import Results

PLACE = pl.col("sentence").cast(pl.UInt64) * 2**32 + pl.col("token")  # one number is quicker than two
SENSE = pl.struct("word", "synset").hash()


def map_side[T](
    function: Callable[[Shard, Inventory], T], results: Results, side: Side, ending: str
) -> Iterator[T]:
    return map_shards(
        function, [(shard, results.inventory) for shard in side.shards], f"Writing {side.key}.{ending}"
    )


def read_tags(shard: Shard, inventory: Inventory) -> pl.DataFrame:
    """TAGS, with `ili` and the sense `key` where there is one."""
    tags = shard.read("tags").with_columns(pl.col("confidence").round(3))
    ilis, keys = _identifiers(inventory)
    if shard.side.lang != inventory.lang:  # only its words have keys
        keys = keys.clear()
    for table, on in ((ilis, pl.col("synset").hash()), (keys, SENSE)):
        tags = tags.join(table, left_on=on, right_on="hash", how="left", maintain_order="left").drop("hash")
    return tags


@cache
def _identifiers(inventory: Inventory) -> tuple[pl.DataFrame, pl.DataFrame]:
    """ILIs and sense keys by hash, because each shard joins them, and numbers join much faster than text."""
    ilis = inventory.synsets.select(pl.col("ili").replace("", None), hash=pl.col("id").hash())
    return ilis, inventory.senses.select(pl.col("key").replace("", None), hash=SENSE)


def by_token(tags: pl.DataFrame) -> pl.DataFrame:
    """A row for each `token` of each tagged unit. Where units overlap, the earlier one has the token."""
    tags = tags.with_columns(token=pl.int_ranges("first", pl.col("last") + 1, dtype=pl.UInt32))
    return tags.explode("token").filter(PLACE.is_first_distinct())


def read_tokens(shard: Shard, columns: list[str]) -> pl.DataFrame:
    """With the lemma that was chosen in context, on each aligned word of a translation that was plain text."""
    if "pairs" not in shard.side.tables or not shard.side.lemmas or shard.has("given"):
        return shard.read("tokens", columns)
    pairs = shard.read("pairs", ["sentence", "first", "last", "source", "linked", "name"])
    chosen = pairs.filter("linked", first=pl.col("last")).select(
        "sentence", "name", token="first", new=lemma_of("source")
    )
    chosen = chosen.filter(~pl.col("new").str.contains(" "))  # a noun that stands for its light verb's phrase
    tokens = shard.read("tokens", [*columns, "word", "folded"])
    new, form = pl.col("new"), pl.col("form")
    # The form lends its capitals to a lemma that it begins with.
    cased = pl.when(
        pl.col("folded").str.starts_with(new),
        (pl.col("token") > 0) | pl.col("name"),
        form.str.len_chars() == pl.col("folded").str.len_chars(),
    )
    return (
        tokens.join(chosen, on=["sentence", "token"], how="left", maintain_order="left")
        .with_columns(
            lemma=pl.when(new.is_null() | (new == pl.col("word")) & pl.col("lemma").is_not_null())
            .then("lemma")
            .otherwise(cased.then(form.str.head(new.str.len_chars())).otherwise(new))
        )
        .select(columns)
    )


def tagged_tokens(shard: Shard, inventory: Inventory) -> pl.DataFrame:
    tokens = read_tokens(shard, ["sentence", "token", "form", "lemma", "upos"])
    return tokens.join(
        by_token(read_tags(shard, inventory)), on=["sentence", "token"], how="left", maintain_order="left"
    )


def _tag_columns() -> list[pl.Expr]:
    """Tokens count from 1, as in CoNLL-U."""
    return [
        pl.col("first", "last") + 1,
        lemma_of("word").alias("unit"),
        pos_of("word").alias("pos"),
        pl.col("synset", "ili", "key", "confidence"),
        pl.col("others").str.split(","),
        pl.col("subsumer"),
        pl.col("aligned") + 1,
    ]


def write_parquet(results: Results, side: Side, path: Path) -> None:
    from pyarrow.parquet import ParquetWriter

    tables = (rows.to_arrow() for rows in map_side(_token_rows, results, side, "parquet"))
    first = next(tables)
    with ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def _token_rows(shard: Shard, inventory: Inventory) -> pl.DataFrame:
    rows = tagged_tokens(shard, inventory).select(
        pl.col("sentence", "token") + 1, "form", "lemma", "upos", *_tag_columns()
    )
    return rows.rechunk()  # pages, and so bytes, would depend on the number of threads


def write_jsonl(results: Results, side: Side, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(map_side(_sentence_lines, results, side, "jsonl"))


def _sentence_lines(shard: Shard, inventory: Inventory) -> bytes:
    tokens = shard.read("tokens", ["sentence", "form"]).group_by("sentence").agg(tokens="form")
    tags = (
        read_tags(shard, inventory)
        .select("sentence", tags=pl.struct(_tag_columns()))
        .group_by("sentence")
        .agg("tags")
    )
    rows = (
        shard.read("sentences")
        .join(tokens, on="sentence", how="left", maintain_order="left")
        .join(tags, on="sentence", how="left", maintain_order="left")
        .with_columns(pl.col("sentence") + 1, pl.col("tokens", "tags").fill_null([]))
    )
    return rows.write_ndjson().encode()
