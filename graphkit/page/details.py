"""The tables that the page reads only when it shows a link: the evidence, and the sentences."""

import polars as pl

from graphkit.page.tables import Tables, row_in

SENTENCE = 320  # characters of one example
SIDES = {"english": "english", "translation": "source"}  # each sentence, and how its word's fields begin


def details(links: pl.DataFrame, synsets: pl.Series, budget: int | None) -> Tables:
    """`details` has a row for each link. Each of its examples is two `sentences`, and where their words are.

    The sentences take at most `budget` bytes. Every link gets one example before any gets two.
    """
    rows = (
        links.select("order", "examples", turn=pl.int_ranges(pl.col("examples").list.len()))
        .with_row_index("link")
        .explode("examples", "turn")
        .drop_nulls("turn")
        .unnest("examples")
        .sort("turn", "order")
    )
    for side, word in SIDES.items():
        rows = _excerpts(rows, side, word)
    # A row for each sentence of each example.
    texts = rows.select("link", "document", text=pl.concat_list(*SIDES)).explode("text")
    texts = texts.with_columns(key=pl.struct("text", "document").hash())
    if budget is not None:
        size = pl.col("text").str.len_bytes().cast(pl.Int64) * pl.col("key").is_first_distinct()
        rows = rows.head(texts.select((size.cum_sum() <= budget).sum()).item() // 2)
        texts = texts.head(2 * rows.height)
    sentences = texts.sort("link", maintain_order=True).unique("key", keep="first", maintain_order=True)
    numbers = texts.select(row_in("key", sentences["key"])).to_series()
    places = [f"{word}_{edge}" for word in SIDES.values() for edge in ("start", "end")]
    rows = rows.with_columns(examples=pl.concat_list(numbers[::2], numbers[1::2].alias("source"), *places))
    examples = rows.group_by("link").agg("examples")
    subsumer = pl.when(pl.col("subsumer") != pl.col("synset")).then(row_in("subsumer", synsets))
    found = links.select(pl.col("evidence").list.join("|"), subsumer=subsumer).with_row_index("link")
    return {
        "details": found.join(examples, on="link", how="left", maintain_order="left").drop("link"),
        "sentences": sentences.select("text", "document"),
    }


def _excerpts(rows: pl.DataFrame, side: str, word: str) -> pl.DataFrame:
    """Cut each long sentence down to the part round its word, and give the word's `start` and `end` in that."""
    text, start = pl.col(side), pl.col(f"{word}_start").cast(pl.Int64)
    length, width = (pl.col(name).str.len_chars().cast(pl.Int64) for name in (side, f"{word}_word"))
    rows = rows.with_columns(
        cut=(start.fill_null(0) - SENTENCE // 2).clip(0, (length - SENTENCE).clip(0)),
        long=length > SENTENCE,
    )
    cut, long = pl.col("cut"), rows["long"].arg_true()
    pieces = [
        pl.when(cut > 0).then(pl.lit("…")),
        text.str.slice(cut, SENTENCE),
        pl.when(cut + SENTENCE < length).then(pl.lit("…")),
    ]
    excerpts = rows.filter("long").select(pl.concat_str(pieces, ignore_nulls=True)).to_series()
    start = start - cut + (cut > 0)
    return rows.with_columns(
        rows[side].clone().scatter(long, excerpts),
        start.alias(f"{word}_start"),
        (start + width).alias(f"{word}_end"),
    )
