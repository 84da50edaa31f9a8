"""One side of a corpus as all-words Senseval XML with a key file, as Raganato et al. (2017) lay them out."""

from pathlib import Path

import polars as pl

from graphkit.base.escaping import joined, xml_text
from graphkit.base.ids import UPOS_OF_POS, lemma_of, pos_of
from graphkit.base.shards import Shard, Side
from graphkit.export.tokens import map_side, tagged_tokens
from graphkit.inventory import Inventory
from graphkit.review.results import Results


def write_data(results: Results, side: Side, path: Path) -> None:
    name = pl.select(xml_text(pl.lit(side.name))).item()
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus lang="{side.lang}" source="{name}">\n<text id="d000">\n'
    with path.open("wb") as file:
        file.write(head.encode())
        file.writelines(map_side(_sentences, results, side, "data.xml"))
        file.write(b"</text>\n</corpus>\n")


def write_keys(results: Results, side: Side, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(map_side(_keys, results, side, "key.txt"))


def _numbered(letter: str, number: pl.Expr) -> pl.Expr:
    return letter + number.cast(pl.String).str.zfill(3)


def _units(shard: Shard, inventory: Inventory) -> pl.DataFrame:
    """A row for each tagged unit, with its `instance` id, and for each other token."""
    tagged = pl.col("synset").is_not_null()
    return (
        tagged_tokens(shard, inventory)
        .group_by("sentence", start=pl.coalesce("first", "token"), maintain_order=True)
        .agg(pl.col("form"), pl.col("lemma", "upos", "word", "synset", "key").first())
        .with_columns(pl.col("form").list.join(" "), id=_numbered("d000.s", pl.col("sentence")))
        .with_columns(
            instance=pl.when(tagged).then("id") + _numbered(".t", tagged.cum_sum().over("sentence") - 1)
        )
    )


def _sentences(shard: Shard, inventory: Inventory) -> bytes:
    lemma = xml_text(pl.coalesce(lemma_of("word"), "lemma", "form").str.replace_all(" ", "_", literal=True))
    pos = pl.coalesce(pos_of("word").replace(UPOS_OF_POS), xml_text(pl.col("upos")), pl.lit("X"))
    rest = pl.format('lemma="{}" pos="{}">{}', lemma, pos, xml_text(pl.col("form")))
    line = pl.coalesce(
        pl.format('<instance id="{}" {}</instance>', "instance", rest), "<wf " + rest + "</wf>"
    )
    sentences = (
        _units(shard, inventory).select("id", line=line).group_by("id", maintain_order=True).agg("line")
    )
    text = pl.format('<sentence id="{}">\n{}\n</sentence>', "id", pl.col("line").list.join("\n"))
    return joined(sentences.select(text).to_series())


def _keys(shard: Shard, inventory: Inventory) -> bytes:
    lines = _units(shard, inventory).select(pl.format("{} {}", "instance", pl.coalesce("key", "synset")))
    return joined(lines.to_series().drop_nulls())
