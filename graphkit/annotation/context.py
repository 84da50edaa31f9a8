"""How well each link of a word suits the words round it, in a language that has no vectors of its own.

Each of those words stands for the glosses of its own links.
"""

import numpy as np
import polars as pl

from graphkit.annotation.choices import Language
from graphkit.base.arrays import softmax
from graphkit.base.shards import Shard
from graphkit.models import vectors
from graphkit.senses.encoding import token_cosines
from graphkit.senses.evidence.context import BLOCK, as_passages
from graphkit.senses.glosses import SCALE
from graphkit.senses.sense_tables import sense_tables

OF_CONTEXT = ["gloss", "centroid", "encoder"]
COMMON = 20  # the count in WordNet at which a sense says half as much of the topic
NOT_NOUN = 0.4  # how much other words say, beside a noun
FEW = 200  # words. The mean of so few is their topic as much as their language's


def own_context(rows: pl.DataFrame, language: Language, shard: Shard) -> dict[str, np.ndarray]:
    """OF_CONTEXT for each link of each `unit`. Each is beyond the word's mean, so it only tells its links apart."""
    tables, words = sense_tables(language.inventory), rows.filter(pl.col("unit").is_first_distinct())
    unit, synsets = (
        column.to_numpy().astype(np.int64) for column in (rows["unit"].rle_id(), rows["row"].fill_null(0))
    )
    listed = rows["row"].is_not_null().to_numpy()
    chance = softmax((rows["reading"] + rows["share"]).to_numpy(), unit)

    telling = np.where(rows["pos"] == "n", 1, NOT_NOUN) / (1 + np.expm1(rows["common"].to_numpy()) / COMMON)
    weights = (chance * telling * listed / SCALE).astype(np.float32)
    meanings = vectors.weighted_sums(unit, synsets, weights, tables.glosses, words.height)
    lengths = np.linalg.norm(meanings, axis=1, keepdims=True)
    meanings -= lengths * (meanings.sum(axis=0) / (lengths.sum() + FEW))
    text = as_passages(meanings, np.arange(words.height), words["sentence"])

    columns = {name: np.zeros(rows.height, np.float32) for name in OF_CONTEXT}
    compared = {"gloss": tables.glosses} | ({"centroid": tables.centroids} if language.semcor else {})
    for start in range(0, words.height, BLOCK):
        block = np.arange(start, min(start + BLOCK, words.height))
        *_, passages = text.contexts(block, block)
        links = slice(*np.searchsorted(unit, [start, start + BLOCK]))
        for name, table in compared.items():
            columns[name][links] = vectors.dots(passages, unit[links] - start, table, synsets[links]) / SCALE
    if language.trust:
        columns["encoder"][:] = language.trust * token_cosines(
            shard, words, synsets, language.inventory, unit
        )
    return {name: (one - np.bincount(unit, one * chance)[unit]) * listed for name, one in columns.items()}
