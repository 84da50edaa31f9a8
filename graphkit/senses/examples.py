"""Choose up to three sentence pairs for each link: surely tagged, and short enough to read."""

import polars as pl

from graphkit.parallel import map_shards
from graphkit.senses.shards import Shard
from graphkit.storage import read_table

LINK = ["source", "synset"]
PER_LINK = 3
EXAMPLE = pl.Struct(dict.fromkeys(["english", "translation", "english_word", "source_word"], pl.String))


def _best(places: pl.DataFrame) -> pl.DataFrame:
    ranked = places.sort("cost", "side", "sentence", "token").unique(
        [*LINK, "text"], keep="first", maintain_order=True
    )
    return ranked.filter(pl.int_range(pl.len()).over(LINK) < PER_LINK)


class Best:
    """The best places so far."""

    def __init__(self) -> None:
        self.parts: list[pl.DataFrame] = []

    def add(self, places: pl.DataFrame) -> None:
        self.parts.append(places)
        if sum(part.height for part in self.parts[1:]) > max(self.parts[0].height // 2, 500_000):
            self.parts = [self.total()]

    def total(self) -> pl.DataFrame:
        return _best(pl.concat(self.parts))


def places(crossed: pl.DataFrame, shard: Shard) -> pl.DataFrame:
    lengths = read_table(shard.sentences).select(
        "sentence", length=pl.col("text").str.len_chars(), text=pl.col("text").hash()
    )
    cost = (pl.col("length").cast(pl.Int32) - 70).abs() - (200 * pl.col("confidence")).cast(pl.Int32)
    return _best(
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
    columns = {}
    ends = [(shard, "token", "end", "english", "english_word")]
    for side, first, last, text, word in [
        *ends,
        (shard.translations[translation], "first", "last", "translation", "source_word"),
    ]:
        sentences = read_table(side.sentences)
        columns[text] = sentences["text"].gather(chosen["sentence"] - sentences["sentence"][0])
        tokens = read_table(side.tokens, ["sentence", "form", "misc"])
        row = tokens["sentence"].search_sorted(chosen["sentence"], "left") + chosen[first]
        length = chosen[last] - chosen[first] + 1
        gap = pl.when(pl.col("misc").str.contains("SpaceAfter=No")).then(pl.lit("")).otherwise(pl.lit(" "))
        pieces = (
            pl.when(length > at).then(
                pl.lit(tokens[(row + at).clip(0, tokens.height - 1)].select(pl.col("form") + gap).to_series())
            )
            for at in range(length.sort()[-1])
        )
        columns[word] = pl.select(pl.concat_str(pieces, ignore_nulls=True).str.strip_chars_end()).to_series()
    return chosen.select(
        "order", *LINK, examples=pl.struct(**{field.name: columns[field.name] for field in EXAMPLE.fields})
    )
