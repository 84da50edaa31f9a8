"""Where each token stands in its sentence's text."""

from collections.abc import Iterator

import polars as pl

from graphkit.base.schemas import TOKEN, gap_after, numbers

SLACK = 4  # characters of the text that may belong to no token


def with_offsets(tokens: pl.DataFrame) -> pl.DataFrame:
    """Add `char_start` and `char_end`, for tokens that spell their sentence, as graphkit's own do."""
    length = pl.col("form").str.len_chars()
    step = length + ~pl.col("misc").str.contains("SpaceAfter=No", literal=True).fill_null(False)
    before = step.cum_sum() - step
    start = before - pl.when(token=0).then(before).forward_fill()
    return tokens.with_columns(char_start=start).with_columns(char_end=pl.col("char_start") + length)


def given_offsets(tokens: pl.DataFrame, sentences: pl.DataFrame, notes: pl.DataFrame) -> pl.DataFrame:
    """`with_offsets`, for CoNLL-U, whose text may differ from its words: *de* and *el* both stand at *del*."""
    spelled = tokens.group_by("sentence").agg(spelled=(pl.col("form") + gap_after()).str.join(""))
    odd = sentences.join(spelled, on="sentence").filter(
        pl.col("text") != pl.col("spelled").str.strip_chars_end()
    )
    ranges = notes.select(
        *TOKEN, range=pl.col("line").str.extract_groups(r"^\d+-(?<last>\d{1,9})\t(?<surface>[^\t]*)")
    )
    words = (
        tokens.join(odd, on="sentence", maintain_order="left")
        .join(ranges.unnest("range").drop_nulls().unique(TOKEN), on=TOKEN, how="left", maintain_order="left")
        .select(
            *TOKEN, "text", pl.coalesce("surface", "form"), pl.coalesce(pl.col("last").cast(int) - 1, "token")
        )
    )
    found = pl.DataFrame(list(_search(words)), numbers(*TOKEN, "char_start", "char_end"), orient="row")
    return with_offsets(tokens).update(found, on=TOKEN, include_nulls=True)


def _search(words: pl.DataFrame) -> Iterator[tuple[int | None, ...]]:
    for sentence, token, text, surface, last in words.iter_rows():
        if token == 0:
            at, reach, placed_until = 0, SLACK, -1
        if token > placed_until:
            # The text may spell a word otherwise, as `"` for two backticks, so the next lies that much further on.
            start, placed_until = text.find(surface, at, at + reach + len(surface)), last
            at, reach = (at, reach + len(surface) + SLACK) if start < 0 else (start + len(surface), SLACK)
        yield (sentence, token, None, None) if start < 0 else (sentence, token, start, at)
