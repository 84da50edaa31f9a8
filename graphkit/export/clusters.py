"""The induced senses of a language pair, in both directions, as a table."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

from graphkit.export.escaping import for_spreadsheet
from graphkit.tables import lemma_of
from graphkit.workspace.state import State


def cluster_files(state: State) -> Iterator[tuple[str, Callable[[Path], object]]]:
    for lang in state.languages if "clusters" in state.stages else ():
        yield f"{lang}.clusters.tsv", partial(write_clusters_tsv, state, lang)


def write_clusters_tsv(state: State, lang: str, path: Path) -> None:
    from graphkit.workspace.inducing import directions, induced, matched_synsets

    synsets = (
        matched_synsets(state)
        .group_by(id="from")
        .agg(synsets="to", support=pl.col("support").cast(pl.String))
    )
    tables = []
    for side, (own, other) in directions(state, lang).items():
        clusters = induced(state, lang, side).read("clusters")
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
                pos=pl.col("word").str.tail(1),
                lang=pl.lit(own),
                sense=pl.int_range(1, pl.len() + 1).over("word"),
                members_lang=pl.lit(other),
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
