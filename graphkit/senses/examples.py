"""Choose up to three sentence pairs for each link: surely tagged, and short enough to read."""

import polars as pl

from graphkit.parallel import map_shards
from graphkit.senses.shards import Shard, Translation
from graphkit.storage import read_table
from graphkit.tables import gap_after

LINK = ["source", "synset"]
PER_LINK = 3
EXAMPLE = pl.Struct(dict.fromkeys(["english", "translation", "english_word", "source_word"], pl.String))


def best(places: pl.DataFrame) -> pl.DataFrame:
    ranked = places.sort("cost", "side", "sentence", "token").unique(
        [*LINK, "text"], keep="first", maintain_order=True
    )
    return ranked.filter(pl.int_range(pl.len()).over(LINK) < PER_LINK)


def places(crossed: pl.DataFrame, shard: Shard) -> pl.DataFrame:
    lengths = read_table(shard.sentences).select(
        "sentence", length=pl.col("text").str.len_chars(), text=pl.col("text").hash()
    )
    cost = (pl.col("length").cast(pl.Int32) - 70).abs() - (200 * pl.col("confidence")).cast(pl.Int32)
    return best(
        crossed.join(lengths, on="sentence").select(
            *LINK,
            "side",
            "sentence",
            "token",
            "end",
            "first",
            "last",
            "text",
            cost=cost,
            shard=pl.lit(shard.number),
        )
    )


def fetch(chosen: pl.DataFrame, shards: list[Shard]) -> pl.DataFrame:
    """source, synset and a list of `examples`."""
    parts = chosen.with_row_index("order").partition_by("side", "shard", as_dict=True)
    jobs = [
        (shard, at, parts[side.key, shard.number])
        for shard in shards
        for at, side in enumerate(shard.translations)
        if (side.key, shard.number) in parts
    ]
    empty = pl.DataFrame(schema={"order": pl.UInt32, **dict.fromkeys(LINK, pl.String), "examples": EXAMPLE})
    found = pl.concat([empty, *map_shards(_fetch_shard, jobs)])
    return found.sort("order").group_by(LINK, maintain_order=True).agg("examples")


def _fetch_shard(shard: Shard, translation: int, chosen: pl.DataFrame) -> pl.DataFrame:
    english, english_word = _quote(shard, chosen["sentence"], chosen["token"], chosen["end"])
    text, word = _quote(shard.translations[translation], chosen["sentence"], chosen["first"], chosen["last"])
    example = pl.struct(english=english, translation=text, english_word=english_word, source_word=word)
    return chosen.select("order", *LINK, examples=example)


def _quote(
    side: Shard | Translation, numbers: pl.Series, first: pl.Series, last: pl.Series
) -> tuple[pl.Series, pl.Series]:
    """These sentences, and the tokens from `first` to `last` as each spells them."""
    sentences, tokens = read_table(side.sentences), read_table(side.tokens, ["sentence", "form", "misc"])
    rows = (tokens["sentence"].search_sorted(numbers, "left") + first).to_frame("row")
    spans = (
        rows.with_row_index()
        .with_columns(row=pl.int_ranges("row", pl.col("row") + (last - first + 1)))
        .explode("row")
    )
    words = (
        spans.hstack(tokens[spans["row"]])
        .group_by("index", maintain_order=True)
        .agg(word=pl.col("form") + gap_after())
    )
    return sentences["text"].gather(numbers - sentences["sentence"][0]), words["word"].list.join(
        ""
    ).str.strip_chars_end()
