"""What a translation means where it stands for other English words, by the encoder's first reading of the corpus."""

import numpy as np
import polars as pl

from graphkit.base.arrays import expand, softmax
from graphkit.models.vectors import dots, weighted_sums
from graphkit.senses.encoding import synset_vectors
from graphkit.senses.evidence import pooled
from graphkit.senses.evidence.encoder import cosines
from graphkit.senses.evidence.interface import Candidates, Columns, Evidence, Survey
from graphkit.senses.glosses import SCALE

FEATURES = ["witnessed", "akin"]  # its share of this very synset, and its nearness to it
SHARPNESS, PRIOR = 15, 0.3  # in a first reading's log-odds, the weights of the cosine and of the log prior
BATCH = 20_000  # pairs of words at a time


def first_reading(candidates: Candidates) -> np.ndarray:
    unit, sense = map(pl.Series.to_numpy, candidates.senses)
    return softmax(
        SHARPNESS * cosines(candidates) + PRIOR * np.log(candidates.tagging.senses.prior[sense]), unit
    )


def survey(corpora: Survey) -> Columns:
    tables, vectors = corpora.tagging.senses, synset_vectors(corpora.tagging.inventory)
    _, mass = pooled.totals(corpora, first_reading)["pairs"]
    columns = {name: np.zeros(len(mass), np.float32) for name in FEATURES}
    batch = pl.int_range(pl.len()).min().over("source") // BATCH  # a source word's pairs stay together
    for pairs in corpora.pairs.with_columns(batch=batch).partition_by("batch"):
        offsets, starts, sizes = (pairs[name].to_numpy() for name in ("offset", "start", "size"))
        rows, synsets = expand(offsets, sizes), tables.synset[expand(starts, sizes)]
        pair, words = (
            np.arange(pairs.height).repeat(sizes),
            pairs["source"].rle_id().to_numpy().astype(np.int64),
        )
        # A common pair would drown the rest.
        weight = (mass[rows] / np.sqrt(np.bincount(pair, mass[rows]) + 1)[pair]).astype(np.float32)
        own = np.bincount(pair, weight)
        others = (np.bincount(words, own)[words] - own)[pair] + 1
        link = np.unique(words[pair] * len(vectors) + synsets, return_inverse=True)[1]
        columns["witnessed"][rows] = np.sqrt((np.bincount(link, weight)[link] - weight).clip(0) / others)
        whole, part = (
            dots(weighted_sums(owner, synsets, weight, vectors, owner[-1] + 1), owner, vectors, synsets)
            for owner in (words[pair], pair)
        )
        columns["akin"][rows] = (whole - part) / SCALE**2 / others
    return columns


def weigh(candidates: Candidates) -> Columns:
    return candidates.by_pair_sense(candidates.surveyed("feedback"), FEATURES)


EVIDENCE = Evidence(
    "feedback", FEATURES, weigh, survey, after_start=True, qualities=("standard", "best"), place=4
)
