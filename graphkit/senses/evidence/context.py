"""How well each sense suits the words round a token."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from graphkit import models
from graphkit.base.arrays import expand
from graphkit.base.ids import word_ids
from graphkit.base.kernel import kernel
from graphkit.models import vectors
from graphkit.senses.evidence.interface import Candidates, Columns, Evidence
from graphkit.senses.glosses import SCALE, Glosses
from graphkit.senses.sense_tables import SenseTables

SCORES = ["gloss", "centroid", "network"]
REACH = 30  # tokens on each side, within the sentence
WINDOW = 3  # tokens on each side that the network reads in order
NEARBY = 8  # sentences on each side
COHERENT = 0.12  # how much more alike neighbouring sentences are than distant ones, in running text
BLOCK = 512  # units at a time, whose vectors fit in the processor's cache
WHOLE = np.float32(100)  # the network's inputs are rounded at this scale


@dataclass(frozen=True)
class Passages:
    """A shard's tokens as vectors."""

    types: np.ndarray  # a vector for each word type, and last a zero for "no word"
    numbers: np.ndarray  # each token's type
    sentences: np.ndarray  # and its sentence
    nearby: np.ndarray  # for each sentence, those round it
    coherence: float  # how far they can be trusted: 1 in running text, 0 in a shuffled corpus

    def contexts(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For the units with these rows: the types round each, the rest of its sentence, and its passage."""
        rows = np.column_stack(
            [first[:, None] + np.arange(-WINDOW, 1), last[:, None] + np.arange(1, WINDOW + 1)]
        )
        real = rows.clip(0, len(self.numbers) - 1)
        inside = (rows == real) & (self.sentences[real] == self.sentences[first, None])
        sentence = _around(self.types, self.numbers, self.sentences, first, last)
        # On SemCor, a sentence alone is worth as much as 0.72 of it and 0.5 of its neighbours together.
        passage = (
            0.5 * self.coherence * self.nearby[self.sentences[first]] + (1 - 0.28 * self.coherence) * sentence
        )
        return np.where(inside, self.numbers[real], len(self.types) - 1), sentence, passage


def as_vectors(tokens: pl.DataFrame, lang: str, glosses: Glosses) -> Passages:
    keys = tokens.select("folded", "word", pl.col("pos").fill_null(""))
    forms = keys.unique(maintain_order=True)
    numbers = (
        keys.join(forms.with_row_index(), on=keys.columns, maintain_order="left")["index"]
        .to_numpy()
        .astype(np.int64)
    )
    forms = forms.vstack(forms.clear(1).fill_null(""))
    types = glosses.word_vectors(forms["folded"], forms.select(word_ids(lang, "word", "pos")).to_series())
    return as_passages(types, numbers, tokens["sentence"])


def as_passages(types: np.ndarray, numbers: np.ndarray, sentence: pl.Series) -> Passages:
    sentences = sentence.rle_id().to_numpy().astype(np.int64)
    wholes = vectors.weighted_sums(
        sentences, numbers, np.ones(len(numbers), np.float32), types, sentences[-1] + 1
    )
    return Passages(types, numbers, sentences, *_nearby(vectors.unit(wholes)))


def _nearby(sentences: np.ndarray) -> tuple[np.ndarray, float]:
    size, steps = len(sentences), np.r_[-NEARBY:0, 1 : NEARBY + 1]
    rows, columns = np.repeat(np.arange(size), len(steps)), (np.arange(size)[:, None] + steps).ravel()
    weights = np.tile(np.abs(steps) ** -0.5, size) * (columns >= 0) * (columns < size)
    sums = vectors.weighted_sums(rows, columns % size, weights.astype(np.float32), sentences, size)
    near, far = (np.einsum("ij,ij->i", sentences, np.roll(sentences, by, 0)).mean() for by in (1, size // 2))
    return vectors.unit(sums), float(np.clip((near - far) / COHERENT, 0, 1))


@kernel
def _around(
    types: np.ndarray, numbers: np.ndarray, sentences: np.ndarray, first: np.ndarray, last: np.ndarray
) -> np.ndarray:
    """A unit vector for the other words of each unit's sentence, the nearest weighing most."""
    sums = np.zeros((len(first), types.shape[1]), np.float32)
    for k in range(len(first)):
        total = sums[k]
        for row in range(max(0, first[k] - REACH), min(len(numbers), last[k] + REACH + 1)):
            distance = max(first[k] - row, row - last[k])
            if distance > 0 and sentences[row] == sentences[first[k]]:
                weight, vector = np.float32(1 / np.sqrt(distance)), types[numbers[row]]
                for d in range(len(total)):
                    total[d] += weight * vector[d]
        square = np.float32(1e-12)
        for d in range(len(total)):
            square += total[d] * total[d]
        for d in range(len(total)):
            total[d] /= np.sqrt(square)
    return sums


@cache
def _network() -> dict[str, np.ndarray]:
    names = ("project", "hidden", "project_scale", "hidden_scale", "bias", "mean", "network_scale")
    with np.load(models.SEMCOR) as model:
        return {name: model[name].astype(np.float32) for name in names}


def _score(text: Passages, units: pl.DataFrame, tables: SenseTables, semcor: bool) -> np.ndarray:
    """A row for each of SCORES, and a column for each sense of each unit.

    The network has one layer. Its factors are small whole numbers, so any BLAS gives the same exact sums.
    """
    model, parts = _network(), []
    words = np.rint(np.rint(vectors.unit(text.types) * WHOLE) @ model["project"] / model["project_scale"])
    spans = units.select("row", "last", "start", "size")
    for block in np.split(spans.cast(pl.Int64).to_numpy(order="fortran"), range(BLOCK, units.height, BLOCK)):
        first, last, starts, sizes = block.T.copy()
        owners, synsets = (
            np.repeat(np.arange(len(sizes)), sizes),
            tables.synset[expand(starts, sizes)],
        )
        window, sentence, passage = text.contexts(first, last)
        scores = np.zeros((len(SCORES), len(owners)), np.float32)
        scores[0] = vectors.dots(passage, owners, tables.glosses, synsets) / SCALE
        if semcor:
            scores[1] = vectors.dots(passage - model["mean"], owners, tables.centroids, synsets) / SCALE
            inputs = np.hstack([words[window].reshape(len(window), -1), np.rint(sentence * WHOLE)])
            hidden = np.maximum(inputs @ model["hidden"] / (WHOLE * model["hidden_scale"]) + model["bias"], 0)
            scores[2] = vectors.dots(hidden, owners, tables.network, synsets) / model["network_scale"]
        parts.append(scores)
    return np.hstack(parts)


def context_scores(candidates: Candidates) -> pl.DataFrame:
    """SCORES, for each candidate. A word with one sense needs none, unless it may be a name."""

    def compute() -> pl.DataFrame:
        scores, tagging = np.zeros((len(SCORES), candidates.senses.height), np.float32), candidates.tagging
        proper = pl.Series(tagging.senses.capital[candidates.units["start"].to_numpy()])
        if (ambiguous := candidates.units.filter((pl.col("size") > 1) | pl.col("capital") | proper)).height:
            tokens = candidates.shard.read("tokens", ["sentence", "folded", "word", "pos"])
            text = as_vectors(tokens, tagging.inventory.lang, tagging.senses)
            rows = expand(ambiguous["at"].to_numpy(), ambiguous["size"].to_numpy())
            scores[:, rows] = _score(text, ambiguous, tagging.senses, tagging.semcor)
        return pl.DataFrame(dict(zip(SCORES, scores, strict=True)))

    return candidates.remembered("context", compute)


def weigh(candidates: Candidates) -> Columns:
    unit, sense = (column.to_numpy() for column in candidates.senses)
    capital = candidates.tagging.senses.capital[sense].astype(np.float32)
    # *China* and *china*. A capital that only starts a sentence is neither.
    cases = {case: capital * candidates.units[case].to_numpy()[unit] for case in ("capital", "lower")}
    return cases | {column.name: column.to_numpy() for column in context_scores(candidates)}


EVIDENCE = Evidence("context", ["capital", "lower", *SCORES], weigh, start=context_scores, place=3)
