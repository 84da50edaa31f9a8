"""From two documents, or two folders of them, to a table of pairs of sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import polars as pl

from graphkit.base.decoding import note_encoding
from graphkit.base.progress import note
from graphkit.corpus.documents import Document, read_document
from graphkit.corpus.naming import settle
from graphkit.encoders import Encoder
from graphkit.errors import InputError
from graphkit.pairing import matching
from graphkit.pairing.passes import pair_sentences

# `first` and `second` list each side's sentences, counted from 0 in the document. A text is empty if its list is.
PAIRS = ["document", "first", "second", "confidence", "first_text", "second_text"]
SIDES = ("first", "second")
UNKNOWN = "und"  # as a language
SURE = 0.7  # a pair that is less confident is doubtful
RELATED = 0.15  # the share of the shorter document that must be in sure pairs
NO_PARTNER, UNRELATED = "a document with no partner", "a document that does not translate its partner"
UNREADABLE = "a document that cannot be read, or whose partner cannot"


@dataclass
class Pairing:
    langs: list[str]
    pairs: pl.DataFrame = field(default_factory=pl.DataFrame)
    files: dict[str, tuple[Path, Path]] = field(default_factory=dict)  # of each paired document
    left_out: dict[Path, str] = field(default_factory=dict)  # other files, and why


def languages_of(paths: Sequence[Path], given: Sequence[str], needed: bool) -> list[str]:
    """`given` are those of --lang. Any that is not `needed` may stay UNKNOWN."""
    if len(paths) != 2 or paths[0].resolve() == paths[1].resolve():
        raise InputError(
            "Give two documents, or two folders of documents: one for each language, a translation at a time."
        )
    found = [matching.language_of(path, matching.files_in(path)) for path in paths]
    if paths[0].is_dir() != paths[1].is_dir():
        raise InputError(
            f"Of {paths[0]} and {paths[1]}, only one is a folder. Give two documents, or two folders."
        )
    if found[0] == found[1]:  # then the names say something else
        found = [None, None]
    if needed or given:
        return settle(found, given, [*map(str, paths)])
    return [lang or UNKNOWN for lang in found]


def pair_documents(
    paths: Sequence[Path], langs: list[str], encoding: str | None, split: str, encoder: Encoder | None
) -> Pairing:
    pairing = Pairing(langs)
    documents = _read(pairing, paths, encoding, split)
    sides = [
        pl.concat(
            both[side].sentences.with_row_index("number").with_columns(document=number)
            for number, both in enumerate(documents)
        )
        for side in (0, 1)
    ]
    filled = [side.filter(pl.col("text") != "") for side in sides]
    kinds = [one.kind if one.kind == two.kind else "" for one, two in documents]
    beads = pair_sentences(filled, langs, kinds, encoder)
    table = beads.select("document", "confidence", "shape")
    for name, sentences in zip(SIDES, filled, strict=True):
        table = table.hstack(_gathered(beads, sentences, name))
    names = list(pairing.files)
    for document in (unrelated := _unrelated(beads)):
        pairing.left_out |= dict.fromkeys(both := pairing.files.pop(names[document]), UNRELATED)
        note(f"{both[0]} and {both[1]} do not seem to translate each other.")
    table = pl.concat(
        [table.drop("shape"), *map(_blank_lines, sides, SIDES, strict=True)], how="diagonal_relaxed"
    )
    pairing.pairs = (
        _apart(_in_order(table), pl.col("document").is_in(unrelated))
        .with_columns(document=pl.lit(pl.Series(names)).gather("document"))
        .select(PAIRS)
    )
    return pairing


def surer_than(least: float, pairs: pl.DataFrame) -> pl.DataFrame:
    return _apart(pairs, pl.col("confidence") < least)


def _apart(pairs: pl.DataFrame, doubtful: pl.Expr) -> pl.DataFrame:
    """Each doubtful pair becomes two rows, each with one side."""
    doubtful &= (pl.col("first_text") != "") & (pl.col("second_text") != "")
    rows = pairs.with_row_index()

    def without(side: str) -> pl.DataFrame:
        alone = {side: pl.col(side).list.head(0), f"{side}_text": pl.lit("")}
        return rows.filter(doubtful).with_columns(**alone, confidence=(1 - pl.col("confidence")).round(3))

    both = pl.concat([rows.filter(~doubtful), without("second"), without("first")])
    return both.sort("index", maintain_order=True).drop("index")


def _read(
    pairing: Pairing, paths: Sequence[Path], encoding: str | None, split: str
) -> list[tuple[Document, Document]]:
    """Fills in the `files`. In folders, one that cannot be read is named and passed over."""

    @cache
    def read(side: int, file: Path) -> Document | InputError:
        try:
            document = read_document(file, pairing.langs[side], encoding, split)
        except InputError as error:
            return error
        if not (document.sentences["text"] != "").any():
            return InputError(f"{file} has no text. Check that it is the right file.")
        note_encoding(file, document.encoding)
        return document

    def book(side: int, file: Path) -> str:
        return document.book if isinstance(document := read(side, file), Document) else ""

    matched, documents, errors = [(paths[0], paths[1])], [], []
    if paths[0].is_dir():
        keys = [matching.keys_of(paths[n], pairing.langs[n], partial(book, n)) for n in (0, 1)]
        matched, left = matching.match([*map(matching.files_in, paths)], keys)
        listed = "".join(f"\n  {file}" for file in left)
        if not matched:
            raise InputError(
                f"No file of {paths[0]} has a partner in {paths[1]}. Give partners one name:{listed}"
            )
        if left:
            note(f"These files have no partner, and are left out:{listed}")
        pairing.left_out |= dict.fromkeys(left, NO_PARTNER)
    for one, two in matched:
        match read(0, one), read(1, two):
            case Document() as first, Document() as second:
                name = one.relative_to(paths[0]).as_posix() if paths[0].is_dir() else one.name
                pairing.files[re.sub(r"[\x00-\x1f\ud800-\udfff]", "_", name)] = one, two
                documents.append((first, second))
            case both:
                errors += [error for error in both if isinstance(error, InputError)]
                pairing.left_out |= dict.fromkeys((one, two), UNREADABLE)
    if not documents:
        raise errors[0]
    for error in errors:
        note(f"{error} It is left out, with its partner.")
    return documents


def _gathered(beads: pl.DataFrame, sentences: pl.DataFrame, side: str) -> pl.DataFrame:
    """One side's sentence numbers and text, for each bead."""
    owners = beads.select(pl.int_range(pl.len()).repeat_by(f"{side}_size").explode().drop_nulls()).to_series()
    found = sentences.group_by(owners.alias("bead")).agg(
        pl.col("number").alias(side), pl.col("text").str.join(" ")
    )
    rows = pl.select(bead=pl.int_range(beads.height)).join(
        found, on="bead", how="left", maintain_order="left"
    )
    return rows.select(pl.col(side).fill_null([]), pl.col("text").fill_null("").alias(f"{side}_text"))


def _unrelated(beads: pl.DataFrame) -> list[int]:
    sure = (pl.col("shape") >= 0) & (pl.col("confidence") >= SURE)
    shares = (pl.col(f"{side}_size").filter(sure).sum() / pl.col(f"{side}_size").sum() for side in SIDES)
    found = beads.group_by("document", maintain_order=True).agg(share=pl.max_horizontal(shares))
    return found.filter(pl.col("share") < RELATED)["document"].to_list()


def _blank_lines(sentences: pl.DataFrame, side: str) -> pl.DataFrame:
    """Where lines are sentences, an empty one has a number too."""
    return sentences.filter(text="").select("document", pl.concat_list("number").alias(side), confidence=1.0)


def _in_order(table: pl.DataFrame) -> pl.DataFrame:
    """The blank lines, which come last and have no text, go to their places among the beads."""
    table = table.with_row_index("order").with_columns(pl.col("order").cast(pl.Float64))
    blank = pl.col("first_text").is_null()
    for side in SIDES:
        number = pl.col(side).list.first()
        before = (
            pl.when(~blank).then("order").forward_fill().over("document", order_by=number).fill_null(-1) + 0.5
        )
        table = table.with_columns(order=pl.when(blank, number.is_not_null()).then(before).otherwise("order"))
    return table.sort("document", "order", maintain_order=True).with_columns(
        pl.col(SIDES).fill_null([]), pl.col("^.*_text$").fill_null("")
    )
