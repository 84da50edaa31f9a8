"""How well each sense suits the words round a token."""

from dataclasses import dataclass
from functools import cache

import numba
import numpy as np
import polars as pl

from graphkit.senses import vectors
from graphkit.senses.glosses import SCALE, Glosses
from graphkit.senses.sense_tables import SEMCOR, SenseTables

FEATURES = ["gloss", "centroid", "network"]
REACH = 30  # tokens on each side, within the sentence
WINDOW = 3  # tokens on each side that the network reads in order
NEARBY = 8  # sentences on each side
COHERENT = 0.12  # how much more alike neighbouring sentences are than distant ones, in running text


@dataclass(frozen=True)
class Contexts:
    """For some of a shard's units."""

    types: np.ndarray  # a unit vector for each word type, and last a zero for "no word"
    window: np.ndarray  # the types round each unit
    sentence: np.ndarray  # the other words of its sentence, the nearest weighing most
    passage: np.ndarray  # the same with the sentences nearby, as far as the corpus is running text


def find_contexts(
    tokens: pl.DataFrame, first: np.ndarray, last: np.ndarray, lang: str, glosses: Glosses
) -> Contexts:
    """`first` and `last` are each unit's rows in `tokens`."""
    keys = tokens.select("folded", "word", pl.col("pos").fill_null(""))
    forms = keys.unique(maintain_order=True)
    numbered = keys.join(forms.with_row_index("type"), on=keys.columns, maintain_order="left")
    numbers = numbered["type"].to_numpy().astype(np.int64)
    table = glosses.word_vectors(forms["folded"], f"{lang}:" + forms["word"] + ":" + forms["pos"])
    sentences = tokens["sentence"].rle_id().to_numpy().astype(np.int64)
    rows = np.column_stack([first[:, None] + np.arange(-WINDOW, 1), last[:, None] + np.arange(1, WINDOW + 1)])
    inside = np.pad(sentences, WINDOW, constant_values=-1)[rows + WINDOW] == sentences[first, None]
    window = np.where(inside, numbers[rows.clip(0, max(len(numbers) - 1, 0))], len(forms))
    wholes = vectors.weighted_sums(
        sentences, numbers, np.ones(len(numbers), np.float32), table, sentences[-1] + 1
    )
    nearby, coherence = _nearby(vectors.unit(wholes))
    sentence = _around(table, numbers, sentences, first, last)
    # On SemCor, a sentence alone is worth as much as 0.72 of it and 0.5 of its neighbours together.
    passage = (0.5 * coherence * nearby)[sentences[first]]
    passage += (1 - 0.28 * coherence) * sentence
    return Contexts(np.pad(vectors.unit(table), ((0, 1), (0, 0))), window, sentence, passage)


def _nearby(sentences: np.ndarray) -> tuple[np.ndarray, float]:
    """Each sentence's neighbours, and how far they can be trusted: a shuffled corpus has none."""
    sums = np.zeros_like(sentences)
    for distance in range(1, NEARBY + 1):
        sums[distance:] += sentences[:-distance] * distance**-0.5
        sums[:-distance] += sentences[distance:] * distance**-0.5
    if len(sentences) < 4:
        return sums, 0.0
    near, far = (
        np.einsum("ij,ij->i", sentences, np.roll(sentences, by, 0)).mean() for by in (1, len(sentences) // 2)
    )
    return vectors.unit(sums), float(np.clip((near - far) / COHERENT, 0, 1))


@numba.njit(cache=True, nogil=True, fastmath=True)
def _around(
    table: np.ndarray, numbers: np.ndarray, sentences: np.ndarray, first: np.ndarray, last: np.ndarray
) -> np.ndarray:
    sums = np.zeros((len(first), table.shape[1]), np.float32)
    for k in range(len(first)):
        total = sums[k]
        for row in range(max(0, first[k] - REACH), min(len(numbers), last[k] + REACH + 1)):
            distance = max(first[k] - row, row - last[k])
            if distance > 0 and sentences[row] == sentences[first[k]]:
                weight, vector = np.float32(1 / np.sqrt(distance)), table[numbers[row]]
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
    model = np.load(SEMCOR)
    names = ("project", "hidden", "project_scale", "hidden_scale", "bias", "mean", "network_scale")
    return {name: model[name].astype(np.float32) for name in names}


def context_features(
    contexts: Contexts, units: np.ndarray, synsets: np.ndarray, tables: SenseTables, semcor: bool
) -> np.ndarray:
    """FEATURES for each candidate: a unit's number and a synset's row."""
    features = np.zeros((len(units), len(FEATURES)), np.float32)
    features[:, 0] = vectors.dots(contexts.passage, units, tables.glosses, synsets) / SCALE
    if semcor:
        model = _network()
        centred = contexts.passage - model["mean"]
        features[:, 1] = vectors.dots(centred, units, tables.centroids, synsets) / SCALE
        features[:, 2] = (
            vectors.dots(_hidden(contexts), units, tables.network, synsets) / model["network_scale"]
        )
    return features


def _hidden(contexts: Contexts) -> np.ndarray:
    """The network's one layer. All factors are small whole numbers, so any BLAS gives the same exact sums."""
    model, scale = _network(), np.float32(SCALE / 3)
    words = np.rint(np.rint(contexts.types * scale) @ model["project"] / model["project_scale"])
    width = words.shape[1] * contexts.window.shape[1]
    sums = words[contexts.window].reshape(-1, width) @ model["hidden"][:width]
    sums += np.rint(contexts.sentence * scale) @ model["hidden"][width:]
    sums /= scale * model["hidden_scale"]
    sums += model["bias"]
    return np.maximum(sums, 0, out=sums)
