"""CoNLL-U, with its columns and comments kept. Many sentences are parsed at once, as a table of lines."""

import polars as pl

from graphkit.base import limits
from graphkit.base.schemas import GIVEN, NOTES, gap_after
from graphkit.corpus.formats.shards import TOO_LONG, ShardWriter, cleaned
from graphkit.corpus.formats.source import Source

COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
LINE, SENTENCE = pl.col("line"), pl.col("sentence")


def write(source: Source, writer: ShardWriter) -> None:
    waiting: list[str] = []
    number = 1
    for lines in source.blocks():
        waiting += lines
        end = _last_break(waiting)
        if end:
            _write_sentences(source, writer, waiting[:end], number)
        waiting, number = waiting[end:], number + end
        limits.check_line(source, number, sum(map(len, waiting)) + len(waiting))
    if waiting:
        _write_sentences(source, writer, waiting, number)


def _last_break(lines: list[str]) -> int:
    """The index of the last blank line that follows a word."""
    ends = (
        n
        for n in range(len(lines) - 1, 0, -1)
        if not lines[n].strip() and lines[n - 1].lstrip()[:1].isdigit()
    )
    return next(ends, 0)


def _write_sentences(source: Source, writer: ShardWriter, lines: list[str], number: int) -> None:
    table = _parse(lines, number, writer.seen)
    for stray in table.filter(SENTENCE.is_null())["number"]:
        source.skip(f"line {stray}", "a comment after the last sentence")
    table = table.drop_nulls("sentence")
    _check(source, table)

    sentences = table.group_by("sentence", maintain_order=True).agg(
        pl.col("number").first(),
        stated=pl.col("stated").drop_nulls().first(),
        rebuilt=(pl.col("form") + gap_after()).filter("word").str.join(""),
    )
    sentences = sentences.with_columns(text=cleaned(sentences["stated"].fill_null(sentences["rebuilt"])))
    long = pl.max_horizontal(pl.col("text", "rebuilt").str.len_chars()) > limits.SENTENCE
    for start in sentences.filter(long)["number"]:
        source.skip(f"line {start}", TOO_LONG)
    blank = long | pl.col("rebuilt").is_in(["", "_", "_ "])
    kept = ~SENTENCE.is_in(sentences.filter(blank)["sentence"].implode())
    given = table.filter("word", kept).with_columns(
        *(pl.when(pl.col(column) != "_").then(column) for column in ("lemma", "upos", "misc")),
        syntax=pl.concat_str(COLUMNS[4:9], separator="\t"),
    )
    notes = table.filter(~pl.col("word"), kept | pl.col("comment"))
    writer.add(
        writer.seen,
        sentences.select(pl.when(blank).then(pl.lit("")).otherwise("text")).to_series(),
        given=given.select(*GIVEN),
        notes=notes.select(*NOTES),
    )


def _parse(lines: list[str], number: int, first: int) -> pl.DataFrame:
    """A row for each line that is not blank, with its sentence, its fields, and the words before it."""
    table = cleaned(pl.Series("line", lines), tabs=True).to_frame().with_row_index("number", number).lazy()
    table = table.with_columns(block=(LINE == "").cum_sum(), comment=LINE.str.starts_with("#")).filter(
        LINE != ""
    )
    # Comments that stand alone, and do not name a sentence, belong to the next one.
    is_sentence = (~pl.col("comment") | LINE.str.contains(r"^# ?(sent_id|text) ?=")).any().over("block")
    table = table.with_columns(
        sentence=pl.when(is_sentence).then("block").backward_fill(),
        fields=LINE.str.split_exact("\t", 9).struct.rename_fields(COLUMNS),
        stated=pl.when("comment").then(LINE).str.extract(r"^# ?text ?= ?(.+)"),
    ).unnest("fields")
    table = table.with_columns(
        *(pl.when(pl.col(column) != "").then(column).otherwise(pl.lit("_")) for column in COLUMNS[1:]),
        sentence=pl.when(SENTENCE.is_not_null()).then(SENTENCE.rle_id() + first).cast(pl.UInt32),
        word=pl.col("id").str.contains(r"^[0-9]+$"),
    )
    before = pl.col("word").cum_sum().over("sentence") - pl.col("word").cast(pl.UInt32)
    return table.with_columns(token=before.cast(pl.UInt32)).collect()


def _check(source: Source, table: pl.DataFrame) -> None:
    columns = LINE.str.count_matches("\t", literal=True) + 1
    expected = (pl.col("token") + 1).cast(pl.String)
    problem = (
        pl.when(columns != 10)
        .then(
            pl.format(
                "CoNLL-U needs 10 columns between tabs, but this line has {}. Fill gaps with _.", columns
            )
        )
        .when(pl.col("word") & (pl.col("id") != expected))
        .then(
            pl.format(
                "word {} should come next. Renumber it, or end the last sentence with a blank line.", expected
            )
        )
        .otherwise(pl.lit("the first column must be an ID such as 3, 3-4 or 3.1. Start a comment with #."))
    )
    numbered = (pl.col("id") == expected) | pl.col("id").str.contains(r"^[0-9]+[-.][0-9]+$")
    broken = table.filter(~pl.col("comment"), (columns != 10) | ~numbered)
    if len(broken):
        raise source.error(*broken.select("number", problem).row(0))
