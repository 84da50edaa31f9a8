"""The default tagger: a conditional logit that weighs all the evidence for each sense of a token."""

import json
from collections.abc import Callable
from functools import cache

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from graphkit import models
from graphkit.base.arrays import save_arrays, softmax
from graphkit.base.parallel import map_shards, meanwhile
from graphkit.base.schemas import TOKEN, counts, empty, strings
from graphkit.base.shards import Shard
from graphkit.graph.store import Store
from graphkit.graph.traversals import target_sets
from graphkit.inventory import Inventory
from graphkit.inventory.usage import offensive_synsets, personal_names
from graphkit.senses.evidence import SOURCES
from graphkit.senses.evidence.interface import Candidates, Columns, Evidence, Survey, Tagging

KEPT = 0.2  # other senses at least this likely are written beside the best
CONSIDERED = 0.03  # and these count toward links


@cache
def _weight_sets() -> dict[str, dict[str, float]]:
    return json.loads(models.TAGGER.read_text("utf-8"))


def weights(tagging: Tagging) -> dict[str, float]:
    if tagging.inventory.borrows:
        return _weight_sets()["borrowed"]
    return _weight_sets()[tagging.quality if tagging.semcor else "without_semcor"]


def sources(tagging: Tagging) -> list[Evidence]:
    return [source for source in SOURCES if tagging.quality in source.qualities]


def survey(
    tagging: Tagging, graph: Callable[[], Store] | None, shards: list[Shard], verdicts: pl.DataFrame
) -> None:
    """Let each source of evidence see all the corpora."""

    def ask(corpora: Survey, after_start: bool) -> Survey:
        for source in sources(tagging):
            if source.survey and source.after_start == after_start:
                save_arrays(source.survey(corpora), tagging.drafts.folder / source.kind)
        return corpora

    def ask_graph() -> Survey:
        store = graph() if graph else None
        pairs = target_sets(store) if store else empty(strings("source", "target") | counts("count"))
        pairs = pairs.join(words, on="target", maintain_order="left")
        pairs = pairs.with_columns(offset=pl.col("size").cum_sum() - pl.col("size"))
        tagging.drafts.write("pairs", pairs.select("source", "target", "offset"))
        return ask(Survey(tagging, shards, store, pairs, verdicts), after_start=False)

    words = tagging.senses.words
    # The shards already keep every core busy, so threads inside BLAS would only spin.
    with meanwhile(ask_graph) as answered, threadpool_limits(1, "blas"):
        list(map_shards(_start, [(Candidates(tagging, shard),) for shard in shards], "Reading contexts"))
        ask(answered(), after_start=True)


def _start(candidates: Candidates) -> None:
    for source in sources(candidates.tagging):
        if source.start:
            source.start(candidates)


def features_of(candidates: Candidates) -> Columns:
    found = (source.weigh(candidates) for source in sources(candidates.tagging))
    return {name: column for columns in found for name, column in columns.items()}


def choose(tagging: Tagging, shard: Shard) -> pl.DataFrame:
    """A `tagging.Method`, after `survey`."""
    model, candidates = weights(tagging), Candidates(tagging, shard)
    heard = sources(tagging)
    features, units = features_of(candidates), candidates.units
    unit, sense = (column.to_numpy() for column in candidates.senses)
    gave = {s.kind: np.sum([model[name] * features[name] for name in s.features], axis=0) for s in heard}
    scores = np.sum(list(gave.values()), axis=0)
    probability = mass = softmax(scores, unit)
    if features["rejected"].any():
        # A rejection moves the tag to the next sense, but is no reason to believe in that sense's link.
        mass = softmax(scores - model["rejected"] * features["rejected"], unit)
    best = np.maximum.reduceat(probability, units["at"].to_numpy())[unit]
    rows = np.flatnonzero((probability == best) | (mass >= CONSIDERED))
    rows = rows[np.argsort(2.0 * unit[rows] - probability[rows], kind="stable")]

    def above_average(score: np.ndarray) -> np.ndarray:
        return score[rows] - (np.bincount(unit, score) / units["size"].to_numpy())[unit[rows]]

    ids, listed = tagging.inventory.synsets["id"], sorted(heard, key=lambda source: source.place)
    senses = units.select(*TOKEN, "target", "capital")[unit[rows]].with_columns(
        synset=ids.gather(tagging.senses.synset[sense[rows]]),
        # Sometimes no sense of the word is right, as when it is part of an idiom.
        confidence=probability[rows] * model["ceiling"],
        mass=mass[rows],
        suits=features["gloss"][rows],
        kept=probability[rows] >= KEPT,
        subsumer=ids.gather(pl.Series(features["subsumer_row"][rows]).replace(-1, None)),
        **{f"sense: {source.kind}": above_average(gave[source.kind]) for source in listed},
    )
    return _without_slurred_names(senses, tagging.inventory).drop("capital")


def _without_slurred_names(senses: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """*Tom* and *Jerry* are people, whom WordNet lacks. They get no tag, where it would be a slur."""
    offensive = inventory.senses.filter(pl.col("synset").is_in(offensive_synsets(inventory).implode()))
    names = offensive.join(personal_names(inventory), on="lemma")
    slur = pl.all_horizontal(
        "capital",
        pl.col("target").is_in(names["word"].implode()),
        pl.col("synset").is_in(names["synset"].implode()),
    )
    slurred = senses.filter(slur, pl.struct(TOKEN).is_first_distinct())
    return senses.filter(~slur).join(slurred, on=TOKEN, how="anti", maintain_order="left")
