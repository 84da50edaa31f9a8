"""A sentence pair as matrices, with a row for each English token: the HMM's view of it, and the encoder's."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from graphkit.align.decoding import Scored
from graphkit.base.arrays import expand
from graphkit.encoders import Encoder
from graphkit.encoders.reading import word_vectors

AT_ONCE = 30_000  # tokens that are encoded together. Their vectors take 90 MB


class Tokens(NamedTuple):
    """One side of a pair."""

    numbers: np.ndarray  # in the batch
    rarity: np.ndarray  # this and `null` are those of `Words`
    null: np.ndarray
    cohesion: np.ndarray  # the cosine between each two neighbours, with 0 at both ends of the sentence


class Grid(NamedTuple):
    target: Tokens
    source: Tokens
    forward: np.ndarray  # this and `backward` are those of `Links`
    backward: np.ndarray
    cosines: np.ndarray  # of the two tokens' vectors
    alike: np.ndarray  # whether they look alike


def grids(scored: Scored, pairs: np.ndarray, encoder: Encoder) -> Iterator[Grid]:
    """One for each of these pairs of the batch, in rising order. No other pair is encoded."""
    halves = scored.batch.target, scored.batch.source
    tokens = [shard.read("tokens", ["sentence", "form"]) for shard in scored.shards]
    forms = [side["form"].filter(np.isin(side["sentence"], scored.batch.sentences)) for side in tokens]
    # By pair and side. The two sentences of each pair are encoded one after the other.
    sizes = np.column_stack([np.diff(half.starts)[pairs] for half in halves])
    starts = np.column_stack([half.starts[pairs] for half in halves]) + np.array([0, len(forms[0])])
    parts = sizes.sum(axis=1).cumsum() // AT_ONCE
    for part in np.unique(parts):
        lengths = sizes[chosen := parts == part].ravel()
        text = pl.DataFrame(
            {
                "sentence": np.arange(len(lengths)).repeat(lengths),
                "form": pl.concat(forms).gather(expand(starts[chosen].ravel(), lengths)),
            }
        )
        rows = np.arange(text.height)
        vectors = np.split(word_vectors(encoder, text, rows, rows), lengths.cumsum()[:-1])
        for pair, english, source in zip(pairs[chosen], vectors[::2], vectors[1::2], strict=True):
            yield _grid(scored, pair, english, source)


def _grid(scored: Scored, pair: int, english: np.ndarray, source: np.ndarray) -> Grid:
    batch, links, looks = scored.batch, scored.expected.links, scored.alike.cells
    sides = _tokens(scored, pair, 0, english), _tokens(scored, pair, 1, source)
    cosines = np.einsum("id,jd->ij", english, source)  # BLAS's last digits could depend on the threads
    forward, backward, alike = np.zeros_like(cosines), np.zeros_like(cosines), np.zeros(cosines.shape, bool)
    own = _between(links.target, batch.target.starts[pair : pair + 2])
    cells = links.target[own] - sides[0].numbers[0], links.source[own] - sides[1].numbers[0]
    forward[cells], backward[cells] = links.forward[own], links.backward[own]
    alike.flat[looks[_between(looks, batch.cells[pair : pair + 2])] - batch.cells[pair]] = True
    return Grid(*sides, forward, backward, cosines, alike)


def _between(rising: np.ndarray, bounds: np.ndarray) -> slice:
    return slice(*np.searchsorted(rising, bounds.astype(rising.dtype)))  # or NumPy would convert all of them


def _tokens(scored: Scored, pair: int, side: int, vectors: np.ndarray) -> Tokens:
    half = (scored.batch.target, scored.batch.source)[side]
    vocabulary = (scored.model.target, scored.model.source)[side]
    numbers = np.arange(half.starts[pair], half.starts[pair + 1])
    words = scored.expected.numbers[side][half.words[numbers]]
    cohesion = np.zeros(len(numbers) + 1, np.float32)
    cohesion[1:-1] = np.einsum("id,id->i", vectors[:-1], vectors[1:])
    return Tokens(numbers, vocabulary.rarity[words], vocabulary.null[words], cohesion)
