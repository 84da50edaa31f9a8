"""Group a word's equivalents into senses (section 2)."""

from collections.abc import Iterator
from functools import cache

import polars as pl

from graphkit.induction.similarity import PRECISION

type Group = tuple[int, ...]  # equivalents, by their rank in the word's entry


def related(similarities: pl.DataFrame) -> pl.DataFrame:
    """The pairs of equivalents whose similarity reaches the mean over their word's pairs.

    A word with two equivalents has one score, which is its own mean, so it must reach the whole lexicon's.
    Equivalents that share no feature are never related.
    """
    score = (pl.col("similarity") * PRECISION).round().cast(pl.Int64)  # so that equals all reach their mean
    reaches_mean = score * pl.len() >= score.sum()
    passes = pl.when(pl.len().over("entry") > 1).then(reaches_mean.over("entry")).otherwise(reaches_mean)
    return similarities.filter(passes & (score > 0))


def find_clusters(lexicon: pl.DataFrame, similarities: pl.DataFrame, disjoint: bool) -> pl.DataFrame:
    """`cluster` beside the LEXICON row of each member.

    Clusters are the maximal cliques of related equivalents, and each equivalent that is related to none.
    They are numbered word by word, the most frequent first.
    """
    ranked = lexicon.with_columns(rank=pl.int_range(pl.len()).over("entry"))
    rank = pl.col("pair", "other").replace_strict(ranked["pair"], ranked["rank"], return_dtype=pl.Int64)
    edges = related(similarities).with_columns(rank).sort("entry", "pair", "other")
    graphs = edges.group_by("entry", maintain_order=True).agg("pair", "other")
    cliques = cache(_cliques)  # most words have one of a few small graphs
    rows = [
        (entry, list(group))
        for entry, ones, others in graphs.iter_rows()
        for group in cliques(tuple(zip(ones, others, strict=True)), disjoint)
    ]
    groups = pl.DataFrame(rows, {"entry": pl.UInt32, "rank": pl.List(pl.Int64)}, orient="row")
    alone = ranked.join(groups.explode("rank"), on=["entry", "rank"], how="anti", maintain_order="left")
    members = (
        pl.concat([groups, alone.select("entry", pl.concat_list("rank"))])
        .with_row_index("cluster")
        .explode("rank")
        .join(ranked, on=["entry", "rank"])
        .sort("entry", -pl.col("count").sum().over("cluster"), "cluster", "rank")
    )
    return members.with_columns(cluster=pl.col("cluster").rle_id().cast(pl.UInt32)).drop("rank")


def _cliques(edges: tuple[tuple[int, int], ...], disjoint: bool) -> list[Group]:
    import networkx as nx

    cliques = sorted(tuple(sorted(clique)) for clique in nx.find_cliques(nx.Graph(edges)))
    return list(_without_overlap(cliques)) if disjoint else cliques


def _without_overlap(cliques: list[Group]) -> Iterator[Group]:
    """Take the largest clique, of the most frequent words where sizes tie; then the largest of what is left."""
    while cliques:
        best = min(cliques, key=lambda clique: (-len(clique), clique))
        yield best
        cliques = [rest for clique in cliques if (rest := tuple(n for n in clique if n not in best))]
