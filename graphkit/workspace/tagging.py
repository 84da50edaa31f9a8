"""Tag a state's corpora, and derive its links. Finished stages are reused."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import polars as pl

from graphkit import storage
from graphkit.graph import Store
from graphkit.inventory.known import KNOWN, read_known
from graphkit.review import applying, decisions
from graphkit.senses import baselines, diab, links
from graphkit.senses.shards import Shard, Translation
from graphkit.senses.tagging import Method, tag_shards
from graphkit.workspace.state import State


def use_known(state: State, files: Sequence[Path]) -> None:
    """Keep the entries of the user's wordnets, in place of any given before."""
    state.stages.pop("known", None)
    if files:
        entries = (
            pl.concat(read_known(path, state.inventory, state.languages) for path in files)
            .unique()
            .sort(pl.all())
        )
        inputs = (sorted(map(storage.file_digest, files)), state.inventory.folder.name, state.languages)
        state.build("known", inputs, lambda folder: storage.write_table(entries, folder / "known.parquet"))


def known_links(state: State) -> pl.DataFrame:
    if "known" not in state.stages:
        return KNOWN.to_frame()
    return storage.read_table(state.stage("known") / "known.parquet")


def corpus_shards(state: State) -> list[Shard]:
    shards = []
    for corpus in state.corpora:
        english = [state.shards(corpus.target, table) for table in ("tokens", "sentences")]
        sides = [
            (side, [state.shards(side, t) for t in ("pairs", "tokens", "sentences")])
            for side in corpus.translations
        ]
        for n, (tokens, sentences) in enumerate(zip(*english, strict=True)):
            translations = [
                Translation(side.key, side.lang, *(paths[n] for paths in files)) for side, files in sides
            ]
            shards.append(
                Shard(
                    corpus.name, corpus.target.key, n, state.inventory.folder, tokens, sentences, translations
                )
            )
    return shards


def tag(state: State, graph: Callable[[], Store]) -> None:
    """`graph` gives a store that holds the state's words and alignments. It is called only if they are needed."""
    settings, inventory, shards = state.settings, state.inventory, corpus_shards(state)
    lexicons = [state.folder / name for name in state.lexicons]
    known = known_links(state)
    # Whether each link is right or wrong, by the user's wordnet and her review.
    verdicts = applying.with_verdicts(known.with_columns(right=pl.lit(True)), decisions.read_decisions(state))

    def write_tags(folder: Path) -> None:
        method: Method
        if settings.method == "fused":
            from graphkit.senses import fused

            method = fused.prepare(graph(), shards, verdicts, settings.semcor, folder)
        elif settings.method in diab.RULES:
            diab.write_tag_sets(graph(), inventory, settings.method, settings.min_ic, folder / "drafts")
            method = partial(diab.choose, settings.vote)
        else:
            method = partial(baselines.choose, settings.method)
        tag_shards(shards, method, settings.min_confidence, folder)
        storage.remove(folder / "drafts")
        storage.write_table(links.tagged_alignments(folder, lexicons), folder / "ALIGNED_TO.parquet")

    def write_candidates(folder: Path) -> None:
        found = links.find_links(state.stage("tags"), lexicons, known, inventory, settings.method)
        storage.write_table(
            found.filter(pl.col("confidence") >= settings.min_confidence), folder / "links.parquet"
        )

    state.build("tags", (state.lexicons, asdict(settings), storage.digest(verdicts.write_csv())), write_tags)
    state.build("candidates", (state.stages["tags"], state.stages.get("known")), write_candidates)
    state.tagged = state.lexicons
    finish_links(state)


def finish_links(state: State) -> None:
    """Make the `links` stage from the candidates and the user's decisions."""
    decided = decisions.read_decisions(state)

    def write(folder: Path) -> None:
        candidates = storage.read_table(state.stage("candidates") / "links.parquet")
        applying.write_decided(candidates, decided, state.languages, folder)

    state.build("links", (state.stages["candidates"], decided.digest()), write)
    if "clusters" in state.stages:
        from graphkit.workspace.inducing import match_synsets

        match_synsets(state)
