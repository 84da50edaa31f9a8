"""The arrays of `encoder_lessons`, cut into batches for an encoder that is being trained."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from graphkit.base.arrays import expand
from graphkit.encoders.weights import LONGEST

# The kinds of text. A synset's vector is read from its entry. ELEXIS is only scored.
ENTRIES, SEMCOR, EXAMPLES, ELEXIS = range(4)
OFTEN = 4  # tags of one sense


class Spelling(NamedTuple):
    """How one encoder writes each word form. The last two forms open and close a text."""

    sizes: np.ndarray  # for each form
    pieces: np.ndarray  # of all forms, end to end: rows of `vectors`
    vectors: np.ndarray


@dataclass
class Lessons:
    written: pl.Series  # each form
    forms: np.ndarray  # for each token
    lengths: np.ndarray  # for each text, in tokens
    kinds: np.ndarray
    first: np.ndarray  # for each unit, its first token
    sizes: np.ndarray  # in tokens
    words: np.ndarray
    gold: np.ndarray  # a sense, or -1
    polysemy: np.ndarray  # for each word. Senses are numbered word by word
    synsets: np.ndarray  # for each sense

    def __post_init__(self):
        self.starts, self.first_senses = starts_of(self.lengths), starts_of(self.polysemy)
        self.text_of = np.searchsorted(self.starts, self.first, "right") - 1
        self.unit_counts = np.bincount(self.text_of, minlength=len(self.lengths))
        self.unit_starts = starts_of(self.unit_counts)
        self.ambiguous = self.polysemy[self.words] > 1
        # How much each unit's tag counts. A common sense's count for less, since the tagger has its count already.
        taught = (self.gold >= 0) & (self.kinds[self.text_of] != ELEXIS)
        counts = np.bincount(self.gold[taught], minlength=len(self.synsets))[self.gold]
        self.worth = taught * np.sqrt(OFTEN / counts.clip(OFTEN))

    def texts(self, *kinds: int) -> np.ndarray:
        return np.flatnonzero(np.isin(self.kinds, kinds))

    def instructive(self) -> np.ndarray:
        """The tagged texts, those that teach most for their length first."""
        worth = np.bincount(self.text_of, self.worth * self.ambiguous, len(self.lengths)) / (self.lengths + 2)
        return np.argsort(-worth, kind="stable")[: np.count_nonzero(worth)]

    def batch(self, texts: np.ndarray) -> Batch:
        lengths, counts = self.lengths[texts], self.unit_counts[texts]
        units = expand(self.unit_starts[texts], counts)
        first = self.first[units] + np.repeat(starts_of(lengths) - self.starts[texts], counts)
        return Batch(
            self.forms[expand(self.starts[texts], lengths)], lengths, units, first, self.sizes[units]
        )

    def candidates(self, units: np.ndarray, most: int, random: np.random.Generator) -> np.ndarray:
        """A row of senses for each unit, the gold one first, and -1 where it has fewer."""
        words, ranks = self.words[units], np.arange(self.polysemy.max())
        senses = self.first_senses[words, None] + ranks
        senses[ranks >= self.polysemy[words, None]] = -1
        # Where some must be left out, the commoner ones mostly stay.
        order = np.where(senses == self.gold[units, None], -1, (ranks + 1) * random.random(senses.shape))
        return np.take_along_axis(senses, np.where(senses < 0, np.inf, order).argsort(1)[:, :most], 1)


class Batch(NamedTuple):
    forms: np.ndarray
    lengths: np.ndarray
    units: np.ndarray  # in the lessons
    first: np.ndarray  # among this batch's tokens
    sizes: np.ndarray


class Rows(NamedTuple):
    """Texts packed into rows of LONGEST pieces, several to a row, so that little is padding."""

    pieces: np.ndarray
    positions: np.ndarray  # in the piece's own text
    texts: np.ndarray
    bounds: np.ndarray  # for each token, where its pieces start and stop


def starts_of(sizes: np.ndarray) -> np.ndarray:
    return np.cumsum(sizes) - sizes


def pack(batch: Batch, spelling: Spelling) -> Rows:
    """A text that is too long is cut, and the tokens beyond get its last piece."""
    sizes, text = spelling.sizes[batch.forms], np.arange(len(batch.lengths)).repeat(batch.lengths)
    offsets = starts_of(sizes)
    offsets -= offsets[starts_of(batch.lengths)][text] - 1
    fits = offsets + sizes < LONGEST
    lengths = np.bincount(text, sizes * fits).astype(int) + 2
    starts, at = np.empty_like(lengths), 0
    for number in np.argsort(lengths).tolist():
        if at % LONGEST + lengths[number] > LONGEST:
            at += -at % LONGEST
        starts[number], at = at, at + lengths[number]
    pieces, positions, texts = np.zeros((3, at + -at % LONGEST), np.int64)
    places, first = expand(starts, lengths), starts[text] + np.where(fits, offsets, lengths[text] - 1)
    positions[places] = places - starts.repeat(lengths)
    texts[places] = np.arange(len(lengths)).repeat(lengths) + 1
    spelled = expand(starts_of(spelling.sizes)[batch.forms[fits]], sizes[fits])
    pieces[expand(first[fits], sizes[fits])] = spelling.pieces[spelled]
    pieces[starts], pieces[starts + lengths - 1] = spelling.pieces[-2:]
    rows = (array.reshape(-1, LONGEST) for array in (pieces, positions, texts))
    return Rows(*rows, np.stack([first, first + np.where(fits, sizes, 1)]))
