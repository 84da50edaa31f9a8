"""What a translation says about each sense of the English word that it is aligned to.

The evidence comes from the other words of its target set, and only from those in the English word's own cluster:
the ones that share an informative subsumer with it, or lie near one of its senses.
"""

import numpy as np
import polars as pl

from graphkit.base.arrays import expand
from graphkit.base.ids import lemma_of
from graphkit.graph.traversals import most_informative_subsumers
from graphkit.inventory import Inventory
from graphkit.models import vectors
from graphkit.senses.evidence.interface import Candidates, Columns, Evidence, Survey
from graphkit.senses.glosses import SCALE
from graphkit.senses.sense_tables import SenseTables
from graphkit.senses.target_sets import MIN_IC, trimmed

FEATURES = ["subsumer", "synonym", "kin", "near"]
NEAR = 0.35  # the cosine from which a word with no subsumer, such as any adjective, is in the cluster
BATCH = 50_000  # source words at a time


def survey(corpora: Survey) -> Columns:
    """FEATURES for each pair sense, and its subsumer's row in `inventory.synsets`, or -1."""
    inventory, size = corpora.tagging.inventory, corpora.pair_senses
    columns = {name: np.zeros(size, np.float32) for name in FEATURES} | {
        "subsumer_row": np.full(size, -1, np.int32)
    }
    senses = inventory.senses.select("word", "synset", place=pl.col("rank") - 1)
    for batch in corpora.pairs.with_columns(batch=pl.col("source").rle_id() // BATCH).partition_by("batch"):
        assert corpora.store
        sets = trimmed(batch)
        shared = most_informative_subsumers(corpora.store, sets.select(group="source", word="target"), MIN_IC)
        others = _others(sets, shared)
        _add_subsumers(columns, others, shared.join(senses, on=["word", "synset"]), inventory)
        _add_vectors(columns, others, corpora.tagging.senses)
    return columns


def weigh(candidates: Candidates) -> Columns:
    columns, subsumers = candidates.surveyed("translations"), np.full(candidates.senses.height, -1, np.int32)
    candidate, pair_sense = (candidates.translations[name].to_numpy() for name in ("candidate", "pair_sense"))
    np.maximum.at(subsumers, candidate, columns["subsumer_row"][pair_sense])
    return {**candidates.by_pair_sense(columns, FEATURES), "subsumer_row": subsumers}


EVIDENCE = Evidence("translations", FEATURES, weigh, survey, place=2)


def _others(sets: pl.DataFrame, shared: pl.DataFrame) -> pl.DataFrame:
    """Each ambiguous word of each set beside each other word, with that one's `weight` and whether it is `kin`."""
    # The root of a count, and half as much for a word seen once, which may be a misalignment.
    weighted = sets.select("source", other="target", weight=(pl.col("count") - 0.75).sqrt())
    kin = shared.select("word", "other", kin=True).unique()
    return (
        sets.filter(pl.col("size") > 1)
        .select("source", "offset", "start", "size", word="target")
        .join(weighted, on="source", maintain_order="left_right")
        .filter(pl.col("word") != pl.col("other"))
        .join(kin, on=["word", "other"], how="left", maintain_order="left")
        .with_columns(
            pl.col("kin").fill_null(False),
            weight=pl.col("weight") / (pl.col("weight").sum().over("offset") + 1),
        )
    )


def _add(column: np.ndarray, rows: np.ndarray, values: np.ndarray) -> None:
    np.add.at(column, rows, values.astype(np.float32))


def _add_subsumers(
    columns: Columns, others: pl.DataFrame, shared: pl.DataFrame, inventory: Inventory
) -> None:
    tied = (
        shared.join(
            inventory.senses.select("synset", other="word", synonym=True), on=["other", "synset"], how="left"
        )
        .join(inventory.synsets.select(subsumer="id").with_row_index("above"), on="subsumer")
        .join(others, on=["word", "other"])
        .with_columns(row=pl.col("offset") + pl.col("place"), support=pl.col("weight") * pl.col("ic"))
        .sort("row", "support", "other")
    )
    rows = tied["row"].to_numpy()
    _add(columns["subsumer"], rows, tied["support"].to_numpy() / 10)
    _add(columns["synonym"], rows, (tied["weight"] * tied["synonym"].fill_null(False)).to_numpy())
    best = tied.unique("row", keep="last")
    columns["subsumer_row"][best["row"].to_numpy()] = best["above"].to_numpy()


def _add_vectors(columns: Columns, others: pl.DataFrame, tables: SenseTables) -> None:
    words = others["other"].unique(maintain_order=True)
    table = vectors.unit(tables.word_vectors(words.to_frame().select(lemma_of("other")).to_series(), words))
    numbers = vectors.places(others["other"], words)
    sizes, weight, kin = (others[name].to_numpy() for name in ("size", "weight", "kin"))
    rows, senses = (expand(others[name].to_numpy(), sizes) for name in ("offset", "start"))
    cosines = vectors.dots(table, np.repeat(numbers, sizes), tables.glosses, tables.synset[senses]) / SCALE
    near = ~kin & (np.maximum.reduceat(cosines, np.cumsum(sizes) - sizes) > NEAR)
    for name, members in (("kin", kin), ("near", near)):
        _add(columns[name], rows, cosines * np.repeat(weight * members, sizes))
