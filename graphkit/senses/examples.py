"""Choose up to three sentence pairs for each link: surely tagged, and short enough to read."""

import polars as pl

from graphkit.base.parallel import map_shards
from graphkit.base.schemas import LINK, TOKEN, empty, strings
from graphkit.base.shards import Shard, Side, bitexts

PER_LINK = 3
EXAMPLE = pl.Struct(strings("english", "translation", "english_word", "source_word", "document"))


def spelled_out(example: pl.Expr, between: str, longest: int | None = None) -> pl.Expr:
    """Its two sentences, each cut to the `longest`, and its document if it has one."""
    sides = [example.struct[side].str.slice(0, longest) for side in ("english", "translation")]
    whole = pl.concat_str(*sides, example.struct.field("^document$"), separator=between, ignore_nulls=True)
    return pl.when(example.is_not_null()).then(whole)


def best(places: pl.DataFrame) -> pl.DataFrame:
    ranked = places.sort("cost", "side", "sentence", "token").unique(
        [*LINK, "text"], keep="first", maintain_order=True
    )
    return ranked.filter(pl.int_range(pl.len()).over(LINK) < PER_LINK)


def places(crossed: pl.DataFrame, shard: Shard) -> pl.DataFrame:
    lengths = shard.read("sentences").select(
        "sentence", length=pl.col("text").str.len_chars(), text=pl.col("text").hash()
    )
    cost = (pl.col("length").cast(pl.Int32) - 70).abs() - (200 * pl.col("confidence")).cast(pl.Int32)
    found = crossed.join(lengths, on="sentence")
    return best(
        found.select(*LINK, *TOKEN, "side", "end", "first", "last", "text", cost=cost, shard=shard.number)
    )


def fetch(chosen: pl.DataFrame, corpora: list[Side]) -> pl.DataFrame:
    """source, synset and a list of `examples`."""
    parts = chosen.with_row_index("order").partition_by("side", "shard", as_dict=True)
    jobs = [
        (*pair, parts[place])
        for pair in bitexts(corpora)
        if (place := (pair[1].side.key, pair[1].number)) in parts
    ]
    nothing = empty({"order": pl.UInt32, **strings(*LINK), "examples": EXAMPLE})
    found = pl.concat([nothing, *map_shards(_fetch_shard, jobs)])
    return found.sort("order").group_by(LINK, maintain_order=True).agg("examples")


def _fetch_shard(target: Shard, source: Shard, chosen: pl.DataFrame) -> pl.DataFrame:
    english, english_word = _quote(target, chosen["sentence"], chosen["token"], chosen["end"])
    text, word = _quote(source, chosen["sentence"], chosen["first"], chosen["last"])
    starts = target.side.documents
    document = pl.Series([None, *starts["document"]], dtype=pl.String)[
        starts["sentence"].search_sorted(chosen["sentence"], "right")
    ]
    example = pl.struct(
        english=english, translation=text, english_word=english_word, source_word=word, document=document
    )
    return chosen.select("order", *LINK, examples=example)


def _quote(
    shard: Shard, sentences: pl.Series, first: pl.Series, last: pl.Series
) -> tuple[pl.Series, pl.Series]:
    """These sentences, and their text from the token `first` to the token `last`."""
    tokens = shard.read("tokens", ["sentence", "form", "char_start", "char_end"])
    rows = tokens["sentence"].search_sorted(sentences, "left")
    texts = shard.read("sentences")["text"].gather(sentences - shard.sentences.start)
    start, end = tokens["char_start"][rows + first], tokens["char_end"][rows + last]
    marked = texts.str.slice(pl.lit(start), pl.lit(end - start))
    form = tokens["form"][rows + first]
    return texts, pl.select(pl.when(end > start).then(marked).otherwise(form)).to_series()
