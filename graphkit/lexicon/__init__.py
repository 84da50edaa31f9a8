"""From aligned tokens to aligned words: one language's source words and their ALIGNED_TO edges.

Three passes over the shards find the language's function words, then its multiword lemmas and the lemmas that
need repair, and then write each shard's PAIRS.
"""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graphkit.counting import Tally, commonest, tally
from graphkit.lexicon import lemmas, pairs, phrases
from graphkit.parallel import map_shards
from graphkit.storage import read_table, remove, shard_path, write_table
from graphkit.tables import GRAPH, word_nodes

COUNTS = ["count", "forward", "backward", "sure", "whole", "names", "copies"]


@dataclass(frozen=True)
class Shard:
    corpus: str
    side: str
    number: int
    target: Path
    source: Path
    alignment: Path
    lemmas: bool


def build_lexicon(shards: list[Shard], lang: str, inventory: Path, folder: Path) -> None:
    """Write `SIDE/pairs-N`, the graph's tables, `aligned` (the edges with all COUNTS) and `function_words`."""
    usage = tally(map_shards(_count_usage, [(shard,) for shard in shards]), ["folded", "word"])
    write_table(pairs.function_words(usage), folder / "function_words.parquet")

    forms, sequences = Tally(*lemmas.KEYS), Tally(*phrases.KEYS)
    for seen, spans in map_shards(
        _find_pairs, [(s, inventory, folder) for s in shards], f"Pairing {lang} words"
    ):
        forms.add(seen)
        sequences.add(spans)
    seen = forms.total()
    write_table(lemmas.repair_lemmas(seen, usage), folder / "repairs.parquet")
    write_table(phrases.accept_phrases(sequences.total(), seen, usage), folder / "phrases.parquet")

    edges, spellings = Tally("source", "target", "corpus"), Tally("source", "written")
    for counted, spelled in map_shards(_name_pairs, [(shard, lang, folder) for shard in shards]):
        edges.add(counted)
        spellings.add(spelled)
    aligned = edges.total().filter(pl.col("count") > 0)
    written = commonest(spellings.total(), ["source"], "written").rename({"source": "id"})
    empty = {name: pl.lit([], GRAPH["ALIGNED_TO"][name]) for name in ("senses", "sense_counts")}
    tables = {
        "aligned": aligned,
        "SourceWord": word_nodes(aligned["source"]).join(written, on="id", maintain_order="left"),
        "TargetWord": word_nodes(aligned["target"]),
        "ALIGNED_TO": aligned.rename({"source": "from", "target": "to"}).with_columns(**empty),
    }
    for name, table in tables.items():
        write_table(table.select(GRAPH[name].names()) if name in GRAPH else table, folder / f"{name}.parquet")
    remove(folder / "drafts")


def _count_usage(shard: Shard) -> pl.DataFrame:
    target = read_table(shard.target, ["sentence", "token", "word", "pos"])
    source = read_table(shard.source, ["sentence", "token", "folded", "word"])
    return pairs.count_usage(target, source, read_table(shard.alignment))


def _draft(shard: Shard, table: str, folder: Path) -> Path:
    return shard_path(folder / "drafts" / shard.side, table, shard.number)


def _find_pairs(shard: Shard, inventory: Path, folder: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    target, source, alignment = map(read_table, (shard.target, shard.source, shard.alignment))
    source = pairs.mark_content(source, read_table(folder / "function_words.parquet"))
    found = pairs.content_pairs(target, source, alignment, inventory)
    found = found.with_columns(guessed=pl.col("guessed") & shard.lemmas)
    spans = phrases.find_phrases(found if shard.lemmas else found.clear(), source)
    write_table(found, _draft(shard, "pairs", folder))
    write_table(spans, _draft(shard, "phrases", folder))
    return lemmas.count_forms(found), phrases.count_phrases(spans)


def _name_pairs(shard: Shard, lang: str, folder: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    found = read_table(_draft(shard, "pairs", folder))
    found = lemmas.apply_repairs(found, read_table(folder / "repairs.parquet"))
    spans = read_table(_draft(shard, "phrases", folder))
    found = phrases.apply_phrases(found, spans, read_table(folder / "phrases.parquet"))
    found = found.with_columns(
        source=pl.format("{}:{}:{}", pl.lit(lang), "word", pl.col("target").str.tail(1))
    )
    write_table(
        found.select(pairs.PAIRS.names()).cast(pairs.PAIRS).sort("sentence", "token", "first"),
        shard_path(folder / shard.side, "pairs", shard.number),
    )
    linked = pl.col("linked")
    counts = [linked, pl.col("forward"), pl.col("backward"), linked * (pl.col("probability") * 1000).round()]
    counts += [linked & pl.col(flag) for flag in ("whole", "name", "copy")]
    edges = found.select("source", "target", **dict(zip(COUNTS, counts, strict=True)))
    edges = edges.cast(dict.fromkeys(COUNTS, pl.Int64)).group_by("source", "target").sum()
    # A capital at the start of a sentence says nothing about how the word is written.
    written = pl.when(pl.col("first") > 0).then("written").otherwise("word")
    spelled = (
        found.filter(linked)
        .group_by("source", written=written)
        .agg(count=(1 + 99 * (pl.col("first") > 0).cast(pl.Int64)).sum())
    )
    return edges.with_columns(corpus=pl.lit(shard.corpus)), spelled
