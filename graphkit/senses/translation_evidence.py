"""What a translation says about each sense of the English word that it is aligned to."""

import numpy as np
import polars as pl

from graphkit.graph import Store
from graphkit.graph.traversals import target_sets
from graphkit.inventory import Inventory
from graphkit.senses import meanings, vectors
from graphkit.senses.sense_tables import FEATURES as SENSE_FEATURES
from graphkit.senses.sense_tables import SCALE, SenseTables, expand
from graphkit.tables import lemma_of

FEATURES = ["subsumer", "synonym", "echo", "neighbour", "similar", "spelling", "usual", "usual_typical", "known", "rejected"]
BATCH = 20_000  # source words at a time


def pair_table(store: Store, tables: SenseTables) -> pl.DataFrame:
    """source, target, count, and the pair's rows: `size` senses from `offset` here, and from `start` in `tables`."""
    pairs = target_sets(store).join(tables.words, on="target", maintain_order="left")
    return pairs.with_columns(
        offset=pl.col("size").cum_sum() - pl.col("size"),
        language=pl.col("source").str.splitn(":", 2).struct[0],
    ).with_columns(usual=pl.col("count") / (pl.col("count").sum().over("target", "language") + 1)).drop("language")


def pair_evidence(
    store: Store, pairs: pl.DataFrame, verdicts: pl.DataFrame, inventory: Inventory, tables: SenseTables
) -> tuple[np.ndarray, np.ndarray]:
    """FEATURES for each row of `pairs`' senses, and the row in `inventory.synsets` of its subsumer, or -1."""
    rows = int(pairs["size"].sum())
    features, subsumers = np.zeros((rows, len(FEATURES)), np.float32), np.full(rows, -1, np.int32)
    senses = inventory.senses.select("word", "synset", place=pl.col("rank") - 1, prior=tables.prior)
    for batch in pairs.with_columns(batch=pl.col("source").rle_id() // BATCH).partition_by("batch"):
        sets = meanings.trimmed(batch)
        # The root of a count, and half as much for a word seen once, which may be a misalignment.
        weight = (pl.col("count") - 0.75).sqrt()
        others = (
            sets.filter(pl.col("size") > 1)
            .select("source", "offset", word="target")
            .join(sets.select("source", other="target", weight=weight), on="source", maintain_order="left_right")
            .filter(pl.col("word") != pl.col("other"))
            .with_columns(pl.col("weight") / (pl.col("weight").sum().over("offset") + 1))
        )
        _add_ties(features, subsumers, others, meanings.ties(store, sets), senses, inventory)
        _add_vectors(features, batch, others, tables)
    judged = verdicts.join(pairs, on="source").join(senses, left_on=["target", "synset"], right_on=["word", "synset"])
    for name, right in (("known", True), ("rejected", False)):
        chosen = judged.filter(right=right)
        features[(chosen["offset"] + chosen["place"]).to_numpy(), FEATURES.index(name)] = 1
    return features, subsumers


def _add_ties(
    features: np.ndarray,
    subsumers: np.ndarray,
    others: pl.DataFrame,
    ties: pl.DataFrame,
    senses: pl.DataFrame,
    inventory: Inventory,
) -> None:
    tied = (
        ties.join(senses.drop("prior"), on=["word", "synset"])
        .join(senses.select("synset", "prior", other="word"), on=["other", "synset"], how="left")
        .join(inventory.synsets.select(subsumer="id").with_row_index("above"), on="subsumer", how="left")
        .join(others, on=["word", "other"])
        .with_columns(row=pl.col("offset") + pl.col("place"))
        .sort("row", pl.col("weight") * pl.col("ic"), "other")
    )
    values = {
        "subsumer": pl.col("ic") / 10,
        "synonym": pl.col("synonym"),
        "echo": pl.col("prior").fill_null(0),  # how much of the other word's use is in this very sense
        "neighbour": pl.col("neighbour"),
    }
    for name, value in values.items():
        weighted = tied.select((pl.col("weight") * value).cast(pl.Float32)).to_series()
        np.add.at(features[:, FEATURES.index(name)], tied["row"].to_numpy(), weighted.to_numpy())
    best = tied.drop_nulls("above").unique("row", keep="last")
    subsumers[best["row"].to_numpy()] = best["above"].to_numpy()


def _add_vectors(features: np.ndarray, pairs: pl.DataFrame, others: pl.DataFrame, tables: SenseTables) -> None:
    pairs = pairs.filter(pl.col("size") > 1).with_row_index("pair")
    sizes = pairs["size"].to_numpy()
    rows, senses = (expand(pairs[name].to_numpy(), sizes) for name in ("offset", "start"))
    owners, synsets = np.repeat(np.arange(pairs.height), sizes), tables.synset[senses]

    def embedded(ids: pl.Series) -> tuple[np.ndarray, np.ndarray]:
        words = ids.unique(maintain_order=True)
        table = vectors.unit(vectors.embed(words.to_frame("id").select(lemma_of("id")).to_series()))
        return table, ids.replace_strict(words, np.arange(len(words)), return_dtype=pl.Int64).to_numpy(writable=True)

    others = others.join(pairs.select("offset", "pair"), on="offset", maintain_order="left")
    table, numbers = embedded(others["other"])
    weights = others["weight"].to_numpy().astype(np.float32)
    company = vectors.weighted_sums(others["pair"].to_numpy().astype(np.int64), numbers, weights, table, pairs.height)
    table, numbers = embedded(pairs["source"])
    usual = np.repeat(pairs["usual"].to_numpy(), sizes)
    columns = {
        "similar": vectors.dots(company, owners, tables.glosses, synsets) / SCALE,
        "spelling": vectors.dots(table, numbers[owners], tables.glosses, synsets) / SCALE,  # *río* is near *river*
        # A word's usual translation speaks for its usual sense.
        "usual": usual * np.log(tables.prior[senses]),
        "usual_typical": usual * tables.features[senses, SENSE_FEATURES.index("typical")],
    }
    for name, values in columns.items():
        features[rows, FEATURES.index(name)] = values
