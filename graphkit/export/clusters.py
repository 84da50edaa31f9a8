"""The induced senses of a language pair, in both directions, as a table."""

from pathlib import Path

import polars as pl

from graphkit.base.escaping import for_spreadsheet
from graphkit.base.ids import lemma_of, pos_of
from graphkit.review.results import Results


def write_clusters_tsv(results: Results, lang: str, path: Path) -> None:
    induced = results.induced
    assert induced
    synsets = (
        induced.matched().group_by(id="from").agg(synsets="to", support=pl.col("support").cast(pl.String))
    )
    tables = []
    for direction in induced.both_ways(lang):
        clusters = direction.senses.read("clusters")
        members = clusters.select("id", "members", "counts", "apart").explode("members", "counts", "apart")
        apart = pl.format("{}: {}", "members", pl.col("apart").list.join(", "))
        lists = (
            members.with_columns(members=lemma_of("members"))
            .with_columns(
                pl.col("counts").cast(pl.String), apart=pl.when(pl.col("apart").list.len() > 0).then(apart)
            )
            .group_by("id", maintain_order=True)
            .agg(pl.col("members", "counts").str.join(", "), pl.col("apart").str.join("; "))
        )
        tables.append(
            clusters.join(synsets, on="id", how="left", maintain_order="left").select(
                lemma=lemma_of("word"),
                pos=pos_of("word"),
                lang=pl.lit(direction.lang),
                sense=pl.int_range(1, pl.len() + 1).over("word"),
                members_lang=pl.lit(direction.to),
                members=lists["members"],
                counts=lists["counts"],
                similarity="similarity",
                translated_similarity="translated",
                shared_features=pl.col("shared").list.join(", "),
                differentiating_features=lists["apart"],
                synsets=pl.col("synsets").list.join(", "),
                support=pl.col("support").list.join(", "),
                cluster="id",
            )
        )
    for_spreadsheet(pl.concat(tables)).write_csv(path, separator="\t")
