"""Choose up to three sentence pairs for each link: surely tagged, and short enough to read."""

import polars as pl

from graphkit.base.parallel import map_shards
from graphkit.base.schemas import LINK, TOKEN, empty, numbers, strings
from graphkit.base.shards import Shard, Side, bitexts

PER_LINK = 3
# Each word stands at its `start`, in characters. That is null if a CoNLL-U file's own text lacks the word.
EXAMPLE = pl.Struct(
    strings("english", "translation", "english_word", "source_word", "document")
    | numbers("english_start", "source_start")
)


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
    return chosen.select("order", *LINK, examples=quoted(target, source, chosen))


def quoted(target: Shard, source: Shard, crossed: pl.DataFrame) -> pl.Series:
    """An EXAMPLE for each English unit, from `token` to `end`, and its source word, from `first` to `last`."""
    sentences, starts = crossed["sentence"], target.side.documents
    english, english_word, english_start = _quote(target, sentences, crossed["token"], crossed["end"])
    text, word, start = _quote(source, sentences, crossed["first"], crossed["last"])
    documents = pl.Series([None, *starts["document"]], dtype=pl.String)
    document = documents[starts["sentence"].search_sorted(sentences, "right")]
    columns = english, text, english_word, word, document, english_start, start
    return pl.DataFrame(dict(zip(EXAMPLE.to_schema(), columns, strict=True))).to_struct()


def _quote(shard: Shard, sentences: pl.Series, first: pl.Series, last: pl.Series) -> tuple[pl.Series, ...]:
    """These sentences, their text from the token `first` to the token `last`, and where that starts."""
    tokens = shard.read("tokens", ["sentence", "form", "char_start", "char_end"])
    rows = tokens["sentence"].search_sorted(sentences, "left")
    texts = shard.read("sentences")["text"].gather(sentences - shard.sentences.start)
    start, end = tokens["char_start"][rows + first], tokens["char_end"][rows + last]
    marked, found = texts.str.slice(pl.lit(start), pl.lit(end - start)), pl.when(end > start)
    form = tokens["form"][rows + first]
    return texts, *pl.select(word=found.then(marked).otherwise(form), start=found.then(start))
