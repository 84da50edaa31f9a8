"""Whether a known wordnet or a reviewer has the translation in this synset, or rejects it."""

import numpy as np
import polars as pl

from graphkit.senses.evidence.interface import Candidates, Columns, Evidence, Survey

VERDICTS = {"known": True, "rejected": False}


def survey(corpora: Survey) -> Columns:
    senses = corpora.tagging.inventory.senses.select("synset", "rank", target="word")
    judged = corpora.verdicts.join(corpora.pairs, on="source").join(senses, on=["target", "synset"])
    columns = {name: np.zeros(corpora.pair_senses, np.float32) for name in VERDICTS}
    for name, right in VERDICTS.items():
        columns[name][judged.filter(right=right).select(pl.col("offset") + pl.col("rank") - 1).to_numpy()] = 1
    return columns


def weigh(candidates: Candidates) -> Columns:
    return candidates.by_pair_sense(candidates.surveyed("known"), list(VERDICTS))


EVIDENCE = Evidence("known", list(VERDICTS), weigh, survey, place=5)
