"""How near the English encoder puts a token, in its sentence, to each sense."""

import numpy as np

from graphkit.senses.evidence.interface import Candidates, Columns, Evidence


def cosines(candidates: Candidates) -> np.ndarray:
    return candidates.shard.read("encoded")["cosine"].to_numpy().astype(np.float32)


def weigh(candidates: Candidates) -> Columns:
    return {"encoder": cosines(candidates)}


EVIDENCE = Evidence("encoder", ["encoder"], weigh, qualities=("standard", "best"), place=3)
