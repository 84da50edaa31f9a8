"""One side of a corpus as all-words Senseval XML with a key file, as Raganato et al. (2017) lay them out."""

from pathlib import Path

import polars as pl

from graphkit.export.escaping import joined, xml_text
from graphkit.export.tokens import Shard, shards_of, tagged_tokens
from graphkit.parallel import map_shards
from graphkit.tables import lemma_of
from graphkit.workspace.state import Side, State

UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


def write_data(state: State, side: Side, path: Path) -> None:
    name = pl.select(xml_text(pl.lit(side.name))).item()
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus lang="{side.lang}" source="{name}">\n<text id="d000">\n'
    jobs = [(shard,) for shard in shards_of(state, side)]
    with path.open("wb") as file:
        file.write(head.encode())
        file.writelines(map_shards(_sentences, jobs, f"Writing {side.key}.data.xml"))
        file.write(b"</text>\n</corpus>\n")


def write_keys(state: State, side: Side, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(map_shards(_keys, [(shard,) for shard in shards_of(state, side)]))


def _numbered(letter: str, number: pl.Expr) -> pl.Expr:
    return letter + number.cast(pl.String).str.zfill(3)


def _units(shard: Shard) -> pl.DataFrame:
    """A row for each tagged unit, with its `instance` id, and for each other token."""
    tagged = pl.col("synset").is_not_null()
    return (
        tagged_tokens(shard)
        .group_by("sentence", start=pl.coalesce("first", "token"), maintain_order=True)
        .agg(pl.col("form"), pl.col("lemma", "upos", "word", "synset", "key").first())
        .with_columns(pl.col("form").list.join(" "), id=_numbered("d000.s", pl.col("sentence")))
        .with_columns(
            instance=pl.when(tagged).then("id") + _numbered(".t", tagged.cum_sum().over("sentence") - 1)
        )
    )


def _sentences(shard: Shard) -> bytes:
    lemma = xml_text(pl.coalesce(lemma_of("word"), "lemma", "form").str.replace_all(" ", "_", literal=True))
    pos = pl.coalesce(pl.col("word").str.tail(1).replace(UPOS), xml_text(pl.col("upos")), pl.lit("X"))
    rest = pl.format('lemma="{}" pos="{}">{}', lemma, pos, xml_text(pl.col("form")))
    line = pl.coalesce(
        pl.format('<instance id="{}" {}</instance>', "instance", rest), "<wf " + rest + "</wf>"
    )
    sentences = _units(shard).select("id", line=line).group_by("id", maintain_order=True).agg("line")
    text = pl.format('<sentence id="{}">\n{}\n</sentence>', "id", pl.col("line").list.join("\n"))
    return joined(sentences.select(text).to_series())


def _keys(shard: Shard) -> bytes:
    lines = _units(shard).select(pl.format("{} {}", "instance", pl.coalesce("key", "synset")))
    return joined(lines.to_series().drop_nulls())
