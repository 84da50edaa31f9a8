"""Plain text, one sentence to a line, and the check that parallel files keep step."""

import polars as pl

from graphkit.corpus.formats.shards import TOO_LONG, ShardWriter, clean_sentences
from graphkit.corpus.formats.source import Source
from graphkit.errors import InputError

NEAR_END = 20  # lines; too few for their lengths to prove a drift


def write(source: Source, writer: ShardWriter) -> None:
    for lines in source.blocks():
        texts = clean_sentences(lines, lambda index: source.skip(f"line {writer.seen + index + 1}", TOO_LONG))
        writer.add(writer.seen, texts)


def drift(one: pl.Series, other: pl.Series) -> int:
    """How many sentences keep step, judging by their lengths.

    Up to that point a sentence is nearer in length to its own partner than to the one that it would have if
    the files were paired from their ends.
    """
    short, long = sorted(((lengths.cast(pl.Float32) + 1).log() for lengths in (one, other)), key=len)
    if short.is_empty():
        return 0
    own, shifted = short - long.head(len(short)), short - long.tail(len(short))
    typical = pl.concat([own, shifted]).median()
    # The 0.8 keeps the sum rising where a second slip has put both pairings out of step.
    cost = ((own - typical).abs() - 0.8 * (shifted - typical).abs()).cast(pl.Float64).cum_sum()
    return pl.concat([pl.Series([0.0]), cost]).arg_min() or 0


def common_length(sides: list[tuple[Source, ShardWriter]]) -> int:
    """The number of sentences that all the files have. Only blank lines at the very end may differ."""
    shortest, short = min(sides, key=lambda side: side[1].seen)
    for source, writer in sides:
        if writer.seen == short.seen:
            continue
        in_step = drift(writer.lengths(), short.lengths())
        unit = "sentence" if writer.conllu or short.conllu else "line"
        if writer.end > short.seen or in_step < short.seen - NEAR_END:
            raise InputError(
                f"{source} has {writer.seen:,} {unit}s, but {shortest} has {short.seen:,}. "
                f"Their lengths start to drift near {unit} {in_step + 1:,}. Look there for a {unit} that is "
                "split or missing; a sentence with no translation needs an empty line."
                + " If these are whole documents, give --documents, which pairs their sentences."
                * (unit == "line")
            )
        for number in range(short.seen, writer.seen):
            source.skip(f"{unit} {number + 1}", "a blank line past the end of the other files")
    return short.seen
