"""How near the multilingual encoder puts a token's translation, in its own sentence, to each sense's gloss.

It counts as far as the corpus shows that the encoder knows the language.
"""

import numpy as np
import polars as pl

from graphkit.base.arrays import expand
from graphkit.base.parallel import map_shards
from graphkit.base.schemas import TOKEN
from graphkit.base.shards import Shard
from graphkit.senses.encoding import token_cosines
from graphkit.senses.evidence.encoder import cosines
from graphkit.senses.evidence.interface import Candidates, Columns, Evidence, Survey
from graphkit.senses.units import is_aside

# How much nearer a word lies to its English word's sense than to another word's: in a language that is unknown to
# the encoder, and in one that it knows well.
UNKNOWN, KNOWN = 0.1, 0.45


def aligned(candidates: Candidates, source: Shard) -> pl.DataFrame:
    """The translation's pairs, with their English unit's `at`, `start` and `size`."""
    units = candidates.units.select(*TOKEN, "at", "start", "size")
    return source.read("pairs").filter("linked").join(units, on=TOKEN, maintain_order="left")


def survey(corpora: Survey) -> Columns:
    """The trust in each language, from 0 to 1."""
    sums: dict[str, np.ndarray] = {}
    for found in map_shards(_margins, [(Candidates(corpora.tagging, shard),) for shard in corpora.shards]):
        for lang, count, total in found:
            sums[lang] = sums.get(lang, 0) + np.array([count, total])
    margins = {lang: total / (count + 20) for lang, (count, total) in sums.items()}
    return {lang: np.interp([margin], [UNKNOWN, KNOWN], [0, 1]).round(2) for lang, margin in margins.items()}


def _margins(candidates: Candidates) -> list[tuple[str, int, float]]:
    unit, sense = map(pl.Series.to_numpy, candidates.senses)
    best, found = candidates.tagging.senses.synset[sense[np.lexsort([-cosines(candidates), unit])]], []
    for source in candidates.shard.translations:
        # Copies and names need no knowledge of the language.
        pairs = aligned(candidates, source).filter(~pl.col("copy"), ~pl.col("name"), ~is_aside(source))
        synsets, owners = best[pairs["at"].to_numpy()], np.tile(np.arange(pairs.height), 2)
        both = np.r_[synsets, np.random.default_rng(0).permutation(synsets)]
        own, other = np.split(token_cosines(source, pairs, both, candidates.tagging.inventory, owners), 2)
        found.append((source.side.lang, pairs.height, float(np.sum(own - other, dtype=float))))
    return found


def weigh(candidates: Candidates) -> Columns:
    trust, (sums, counts) = candidates.surveyed("multilingual"), np.zeros((2, candidates.senses.height))
    for source in candidates.shard.translations:
        pairs = aligned(candidates, source)
        at, starts, sizes, probability = (
            pairs[name].to_numpy() for name in ("at", "start", "size", "probability")
        )
        rows, owners = expand(at, sizes), np.arange(pairs.height).repeat(sizes)
        synsets = candidates.tagging.senses.synset[expand(starts, sizes)]
        near = token_cosines(source, pairs, synsets, candidates.tagging.inventory, owners)
        sums[rows] += trust[source.side.lang] * probability[owners] * near
        counts[rows] += trust[source.side.lang]
    return {"translation": (sums / np.sqrt(counts.clip(1))).astype(np.float32)}


EVIDENCE = Evidence(
    "multilingual", ["translation"], weigh, survey, after_start=True, qualities=("best",), place=2
)
