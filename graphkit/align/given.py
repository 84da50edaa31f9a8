"""Alignments as text: a user's own Pharaoh or GIZA++ file in, Pharaoh lines out."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import polars as pl

from graphkit.base.decoding import open_text
from graphkit.base.schemas import ALIGNMENT
from graphkit.base.shards import Shard, Side, bitexts
from graphkit.base.storage import Tables
from graphkit.errors import InputError

A3_POSITIONS = re.compile(r" \(\{((?: +[0-9]{1,9})*) *\}\)")


def pharaoh(alignment: pl.DataFrame, sentences: range) -> str:
    """One line of `English-source` links for each of these sentences."""
    links = (
        alignment.filter("linked")
        .group_by("sentence")
        .agg(line=pl.format("{}-{}", "target", "source"))
        .with_columns(pl.col("line").list.join(" "))
    )
    lines = _numbered(sentences).join(links, on="sentence", how="left", maintain_order="left")["line"]
    return (lines.fill_null("") + "\n").str.join().item()


def _numbered(sentences: range) -> pl.DataFrame:
    return pl.select(sentence=pl.int_range(sentences.start, sentences.stop, dtype=pl.UInt32))


def read_alignments(path: Path, corpus: Side, out: Tables) -> None:
    """Check the links in `path` against the tokens of a corpus's one translation, and write them as its alignment."""
    with open_text(path) as file:
        head = file.readline()
        lines = enumerate(chain([head] if head else [], file), 1)
        giza = head.startswith("#")
        height = 3 if giza else 1
        for target, source in bitexts([corpus]):
            block = list(islice(lines, wanted := height * len(target.sentences)))
            if len(block) < wanted:
                raise _miscounted(
                    path, height * target.sentences.start + len(block), height, corpus.sentences
                )
            forms = _forms(target, source)
            links = list(_giza_links(path, block, forms)) if giza else [line for _, line in block]
            table = forms.with_columns(
                line=pl.col("sentence") * height + height, link=pl.Series(links, dtype=pl.String)
            )
            out.write("alignment", _checked(path, table), target.number)
        if last := max((number for number, line in lines if line.strip()), default=0):
            raise _miscounted(path, last, height, corpus.sentences)


def _miscounted(path: Path, lines: int, height: int, sentences: int) -> InputError:
    return InputError(
        f"{path} ends at line {lines}, but the corpus's {sentences} sentences need {height * sentences} lines. "
        "Give the alignments of this very corpus, with an entry for every pair, even an empty one."
    )


def _forms(target: Shard, source: Shard) -> pl.DataFrame:
    """Every sentence's tokens, as lists named `english` and `translation`."""
    table = _numbered(target.sentences)
    for name, shard in (("english", target), ("translation", source)):
        forms = shard.read("tokens", ["sentence", "form"]).group_by("sentence").agg(**{name: "form"})
        table = table.join(forms, on="sentence", how="left", maintain_order="left")
    return table.with_columns(pl.col("english", "translation").fill_null([]))


def _checked(path: Path, table: pl.DataFrame) -> pl.DataFrame:
    links = (
        table.select(
            "sentence",
            "line",
            pl.col("english", "translation").list.len(),
            pl.col("link").str.extract_all(r"\S+"),
        )
        .filter(pl.col("link").list.len() > 0)
        .explode("link")
        .with_columns(
            target=pl.col("link").str.extract(r"^([0-9]{1,9})-[0-9]{1,9}$").cast(pl.UInt32),
            source=pl.col("link").str.extract(r"-([0-9]{1,9})$").cast(pl.UInt32),
        )
    )
    fits = (pl.col("target") < pl.col("english")) & (pl.col("source") < pl.col("translation"))
    for bad in links.filter(~fits.fill_null(False)).head(1).iter_rows(named=True):
        place = f"{path}, line {bad['line']}"
        if bad["target"] is None:
            raise InputError(f"{place}: {bad['link'][:40]!r} is not a link. Write links as in '0-0 1-2'.")
        raise InputError(
            f"{place}: the link {bad['link']} is out of range, as the pair has {bad['english']} original and "
            f"{bad['translation']} translated tokens. Links count from 0, the original first, on the same tokens."
        )
    order = ["sentence", "target", "source"]
    links = links.select(order).unique().sort(order)
    return links.with_columns(probability=1.0, linked=True, forward=True, backward=True).cast(ALIGNMENT)


def _giza_links(path: Path, block: list[tuple[int, str]], forms: pl.DataFrame) -> Iterator[str]:
    """Pharaoh lines for A3 entries: a comment, one sentence, and the other with positions in the first."""
    for at, (sentence, english, translation) in enumerate(forms.iter_rows()):
        (_, comment), (_, plain), (number, marked) = block[3 * at : 3 * at + 3]
        place = f"{path}, line {number}"
        *entries, rest = A3_POSITIONS.split(marked)
        if not comment.startswith("#") or not entries or rest.strip():
            raise InputError(
                f"{place}: this does not end a GIZA++ A3 entry. Each has three lines: a # comment, a sentence, "
                "and 'NULL ({ }) word ({ 1 }) ...'."
            )
        sides = [word.strip() for word in entries[2::2]], plain.split()
        links = [(i, int(j) - 1) for i, positions in enumerate(entries[3::2]) for j in positions.split()]
        if any(not 0 <= j < len(sides[1]) for _, j in links):
            raise InputError(
                f"{place}: a position is out of range. Positions count the {len(sides[1])} tokens of the line "
                "above, from 1."
            )
        straight, swapped = _fit(sides, (english, translation)), _fit(sides, (translation, english))
        if links and not (straight or swapped):
            raise InputError(
                f"{place}: these are not the tokens of the corpus's sentence {sentence + 1}. Give the text that "
                "GIZA++ aligned, in the same order and split in the same way."
            )
        yield " ".join(f"{j}-{i}" if swapped > straight else f"{i}-{j}" for i, j in links)


def _fit(found: tuple[list[str], ...], expected: tuple[list[str], ...]) -> int:
    """How many tokens are the same, case aside, or 0 if the lengths differ. Tools often escape a few tokens."""
    if list(map(len, found)) != list(map(len, expected)):
        return 0
    return sum(a.lower() == b.lower() for a, b in zip(chain(*found), chain(*expected), strict=True))
