"""What a translation says about each sense of the English word that it is aligned to.

The evidence comes from the other words of its target set, and only from those in the English word's own cluster:
the ones that share an informative subsumer with it, or lie near one of its senses.
"""

import numpy as np
import polars as pl

from graphkit.graph import Store
from graphkit.graph.traversals import most_informative_subsumers, target_sets
from graphkit.inventory import Inventory
from graphkit.senses import meanings, vectors
from graphkit.senses.glosses import SCALE
from graphkit.senses.sense_tables import SenseTables
from graphkit.tables import lemma_of

TARGET_SET = ["subsumer", "synonym", "kin", "near"]
VERDICTS = ["known", "rejected"]
FEATURES = TARGET_SET + VERDICTS
NEAR = 0.35  # the cosine from which a word with no subsumer, such as any adjective, is in the cluster
BATCH = 50_000  # source words at a time


def pair_table(store: Store, tables: SenseTables) -> pl.DataFrame:
    """source, target, count, and the pair's rows: `size` senses from `offset` here, and from `start` in `tables`."""
    pairs = target_sets(store).join(tables.words, on="target", maintain_order="left")
    return pairs.with_columns(offset=pl.col("size").cum_sum() - pl.col("size"))


def pair_evidence(
    store: Store, pairs: pl.DataFrame, verdicts: pl.DataFrame, inventory: Inventory, tables: SenseTables
) -> tuple[np.ndarray, np.ndarray]:
    """FEATURES for each row of `pairs`' senses, and the row in `inventory.synsets` of its subsumer, or -1."""
    rows = int(pairs["size"].sum())
    features, subsumers = np.zeros((rows, len(FEATURES)), np.float32), np.full(rows, -1, np.int32)
    senses = inventory.senses.select("word", "synset", place=pl.col("rank") - 1)
    for batch in pairs.with_columns(batch=pl.col("source").rle_id() // BATCH).partition_by("batch"):
        sets = meanings.trimmed(batch)
        shared = most_informative_subsumers(
            store, sets.select(group="source", word="target"), meanings.MIN_IC
        )
        others = _others(sets, shared)
        _add_subsumers(features, subsumers, others, shared.join(senses, on=["word", "synset"]), inventory)
        _add_vectors(features, others, tables)
    judged = verdicts.join(pairs, on="source").join(
        senses, left_on=["target", "synset"], right_on=["word", "synset"]
    )
    for name, right in zip(VERDICTS, (True, False), strict=True):
        chosen = judged.filter(right=right)
        features[(chosen["offset"] + chosen["place"]).to_numpy(), FEATURES.index(name)] = 1
    return features, subsumers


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


def _add(features: np.ndarray, name: str, rows: np.ndarray, values: np.ndarray) -> None:
    np.add.at(features[:, FEATURES.index(name)], rows, values.astype(np.float32))


def _add_subsumers(
    features: np.ndarray,
    subsumers: np.ndarray,
    others: pl.DataFrame,
    shared: pl.DataFrame,
    inventory: Inventory,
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
    _add(features, "subsumer", rows, tied["support"].to_numpy() / 10)
    _add(features, "synonym", rows, (tied["weight"] * tied["synonym"].fill_null(False)).to_numpy())
    best = tied.unique("row", keep="last")
    subsumers[best["row"].to_numpy()] = best["above"].to_numpy()


def _add_vectors(features: np.ndarray, others: pl.DataFrame, tables: SenseTables) -> None:
    words = others["other"].unique(maintain_order=True)
    table = vectors.unit(tables.word_vectors(words.to_frame().select(lemma_of("other")).to_series(), words))
    numbers = vectors.places(others["other"], words)
    sizes, weight, kin = (others[name].to_numpy() for name in ("size", "weight", "kin"))
    rows, senses = (vectors.expand(others[name].to_numpy(), sizes) for name in ("offset", "start"))
    cosines = vectors.dots(table, np.repeat(numbers, sizes), tables.glosses, tables.synset[senses]) / SCALE
    near = ~kin & (np.maximum.reduceat(cosines, np.cumsum(sizes) - sizes) > NEAR)
    for name, members in (("kin", kin), ("near", near)):
        _add(features, name, rows, cosines * np.repeat(weight * members, sizes))
