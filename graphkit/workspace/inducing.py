"""Induce a state's senses, and keep them and their synsets in step with the corpora and the links."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from graphkit.errors import InputError, WorkspaceError
from graphkit.induction import OTHER
from graphkit.induction.clustering import find_clusters
from graphkit.induction.describing import describe
from graphkit.induction.learning import compare_equivalents, learn
from graphkit.induction.matches import SUPPORTED, match_clusters, supported_synsets
from graphkit.induction.senses import Senses
from graphkit.induction.shards import Shard
from graphkit.progress import note
from graphkit.storage import read_table, write_table
from graphkit.tables import GRAPH, lemma_of
from graphkit.workspace.state import State

SUMMARY = "summary.json"  # the options, and what each filter removed


def induce(state: State, min_count: int, disjoint: bool) -> list[dict[str, Any]]:
    """Make the `clusters` stage. Returns a row of counts for each direction of each language."""
    options = {"min_count": min_count, "disjoint": disjoint}

    def write(folder: Path) -> None:
        rows, tables = [], []
        for lang in state.languages:
            filters = learn_language(state, lang, min_count, folder / lang)
            note(f"Clustering the translations of {state.inventory.lang} and {lang} words...")
            for side, (own, other) in directions(state, lang).items():
                clusters = _cluster(Senses(folder / lang, side), other, disjoint)
                tables.append(_graph_tables(clusters, other))
                counts = {"words": clusters["word"].n_unique(), "clusters": clusters.height}
                rows.append({"from": own, "to": other, **filters[side], **counts})
        for name in tables[0]:
            write_table(pl.concat(table[name] for table in tables), folder / f"{name}.parquet")
        (folder / SUMMARY).write_text(json.dumps({"options": options, "directions": rows}))

    folder = state.build("clusters", (state.lexicons, options), write)
    match_synsets(state)
    return json.loads((folder / SUMMARY).read_text())["directions"]


def induce_again(state: State) -> None:
    """After the corpora have changed, with the options that were last given."""
    induce(state, **json.loads((state.stage("clusters") / SUMMARY).read_text())["options"])


def directions(state: State, lang: str) -> dict[str, tuple[str, str]]:
    """For each side: the language of its words, and that of their equivalents."""
    return {"target": (state.inventory.lang, lang), "source": (lang, state.inventory.lang)}


def check_induced(state: State) -> None:
    if "clusters" not in state.stages:
        raise WorkspaceError(f"No senses have been induced in {state.root}. Run `graphkit induce` first.")


def induced(state: State, lang: str, side: str) -> Senses:
    check_induced(state)
    return Senses(state.stage("clusters") / lang, side)


def aligned_shards(state: State, lang: str, part: tuple[float, float]) -> list[Shard]:
    """A `part` of each corpus in a language: (0, 0.9) is the first nine tenths of their sentences."""
    return [
        Shard(target, source, pairs, range(*(round(side.sentences * end) for end in part)))
        for corpus, side in state.translations(lang)
        for target, source, pairs in zip(
            state.shards(corpus.target, "tokens"),
            state.shards(side, "tokens"),
            state.shards(side, "pairs"),
            strict=True,
        )
    ]


def learn_language(
    state: State, lang: str, min_count: int, folder: Path, part: tuple[float, float] = (0, 1)
) -> dict[str, dict[str, int]]:
    if min_count < 1:
        raise InputError(f"--min-count is 1 or more, so it cannot be {min_count}.")
    function_words = read_table(state.stage(f"lexicon:{lang}") / "function_words.parquet")
    return learn(aligned_shards(state, lang, part), function_words, min_count, folder, lang)


def _cluster(senses: Senses, lang: str, disjoint: bool) -> pl.DataFrame:
    similarities = compare_equivalents(senses)
    members = find_clusters(senses.read("lexicon"), similarities, disjoint)
    clusters = describe(members, similarities, senses, lang)
    for name, table in {"similarities": similarities, "members": members, "clusters": clusters}.items():
        senses.write(name, table)
    return clusters


def _graph_tables(clusters: pl.DataFrame, lang: str) -> dict[str, pl.DataFrame]:
    members = clusters.select("id", "members", "counts", "apart").explode("members", "counts", "apart")
    names = members.group_by("id", maintain_order=True).agg(
        name=lemma_of("members").str.join(", "), size=pl.len()
    )
    tables = {
        "Cluster": clusters.with_columns(
            names["name"], names["size"], lang=pl.lit(lang), score="similarity", features="shared"
        ),
        "HAS_CLUSTER": clusters.rename({"word": "from", "id": "to"}),
        "CONTAINS": members.rename({"id": "from", "members": "to", "counts": "count", "apart": "features"}),
    }
    return {name: table.select(GRAPH[name].names()).cast(GRAPH[name]) for name, table in tables.items()}


def match_synsets(state: State) -> None:
    """Make the `matches` stage, once there are both clusters and links."""
    if not {"clusters", "links"} <= state.stages.keys():
        return

    def write(folder: Path) -> None:
        links = read_table(
            state.stage("links") / "links.parquet", ["source", "synset", "confidence", "review"]
        )
        edges = []
        for lang in state.languages:
            pairs = read_table(state.stage("clusters") / lang / "pairs.parquet")
            supported = supported_synsets(pairs, links, state.inventory.senses)
            write_table(supported, folder / lang / "supported.parquet")
            for senses in (induced(state, lang, side) for side in OTHER):
                matches = match_clusters(senses.read("members"), supported)
                ids = senses.read("clusters", ["id"])["id"].gather(matches["cluster"])
                edges.append(matches.select(ids.alias("from"), pl.col("synset").alias("to"), "support"))
        write_table(pl.concat(edges), folder / "MATCHES.parquet")

    state.build("matches", (state.stages["clusters"], state.stages["links"]), write)


def matched_synsets(state: State) -> pl.DataFrame:
    """MATCHES, each cluster's best first. It is empty until the corpora are tagged."""
    if "matches" not in state.stages:
        return GRAPH["MATCHES"].to_frame()
    return read_table(state.stage("matches") / "MATCHES.parquet")


def synsets_of(state: State, senses: Senses) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The best `synset` of each `pair` that has one, and of each `cluster`."""
    if "matches" in state.stages:
        supported = read_table(state.stage("matches") / senses.folder.name / "supported.parquet")
    else:
        supported = SUPPORTED.to_frame()
    matches = match_clusters(senses.read("members"), supported)
    return supported.select("pair", "synset").unique("pair", keep="first"), matches.select(
        "cluster", "synset"
    ).unique("cluster", keep="first")
