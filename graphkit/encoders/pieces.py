"""Tokens as an encoder's word pieces, and sentences as windows that it can read at once."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from graphkit.base.arrays import expand
from graphkit.encoders.weights import LONGEST
from graphkit.models.vectors import places

MOST = 16  # pieces of one token. More are those of an address or a run of noise
ROOM = LONGEST - 2  # between the pieces that open and close a text
MARGIN = 24  # pieces that a word in a long sentence is sure to have on each side
QUOTES = {"``": '"', "''": '"'}  # the Penn Treebank's


class Spelled(NamedTuple):
    sizes: np.ndarray  # for each token
    pieces: (
        np.ndarray
    )  # of all tokens, end to end, and then the two that open and close a text. Places in `used`
    used: np.ndarray  # the encoder's own numbers


class Windows(NamedTuple):
    starts: np.ndarray  # for each window, among the pieces
    stops: np.ndarray
    window: np.ndarray  # for each word that is asked for
    offsets: np.ndarray  # of its pieces in that window
    sizes: np.ndarray

    def part(self, start: int, stop: int) -> Windows:
        words = slice(*np.searchsorted(self.window, [start, stop]))
        own = self.window[words] - start, self.offsets[words], self.sizes[words]
        return Windows(self.starts[start:stop], self.stops[start:stop], *own)


def spell(tokenizer: Any, forms: pl.Series) -> Spelled:
    """A form such as `[SEP]` is text like any other."""
    types, options = forms.unique(maintain_order=True), {"padding": None, "truncation": None}
    texts, unknown = types.replace(QUOTES).to_list(), [tokenizer.token_to_id("[UNK]")]
    encoded = tokenizer.encode_batch(texts, add_special_tokens=False, encode_special_tokens=True, **options)
    ids = [encoding.ids[:MOST] or unknown for encoding in encoded]
    sizes, numbers = np.array([*map(len, ids)]), places(forms, types)
    used, pieces = np.unique(np.concat([*ids, tokenizer.encode("", **options).ids]), return_inverse=True)
    rows = expand((sizes.cumsum() - sizes)[numbers], sizes[numbers])
    return Spelled(sizes[numbers], pieces[np.r_[rows, -2, -1]], used)


def cut(sentences: np.ndarray, sizes: np.ndarray, first: np.ndarray, last: np.ndarray) -> Windows:
    """A window is a whole sentence, or a part of a long one that overlaps the next.

    `sentences` and `sizes` have a value for each token, and `first` and `last` for each word that is asked for.
    """
    stops = sizes.cumsum()
    starts, step = stops - sizes, ROOM - 2 * MARGIN
    opens = starts[np.searchsorted(sentences, sentences[first])]
    closes = stops[np.searchsorted(sentences, sentences[first], "right") - 1]
    begins = opens + (starts[first] - opens - MARGIN).clip(0) // step * step
    begins, words, window = np.unique(
        np.minimum(begins, np.maximum(opens, closes - ROOM)), return_index=True, return_inverse=True
    )
    ends = np.minimum(begins + ROOM, closes[words])
    lengths = np.minimum(stops[last], ends[window]) - starts[first]
    return Windows(begins, ends, window, starts[first] - begins[window], lengths)
