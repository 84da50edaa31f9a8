"""Pair all the documents several times over, each time with what the surest beads of the last have taught."""

from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from graphkit.base.parallel import map_here
from graphkit.base.progress import track
from graphkit.encoders import Encoder
from graphkit.models.trees import logistic
from graphkit.pairing import anchors, layout, lexicon, meaning, places, words
from graphkit.pairing.lattice import BEADS, PLACE, best_beads
from graphkit.pairing.texts import Text, as_texts

TRANSLATED = 1  # the log odds that two documents translate each other, before they are read
SURE = 0.8  # a bead that the aligner learns from
LEARNING = 2  # passes
SETTLED = 0.9  # learning ends once this share of the sure beads were sure in the pass before


@dataclass(frozen=True)
class Knowledge:
    """All that one pass goes by."""

    texts: tuple[Text, Text]
    habits: layout.Habits
    lexicon: pl.DataFrame
    sure: pl.DataFrame
    meanings: meaning.Meanings | None = None


def pair_sentences(
    sides: list[pl.DataFrame], langs: list[str], kinds: list[str], encoder: Encoder | None = None
) -> pl.DataFrame:
    """BEADS and their `document`, for the `sentences` of two Texts.

    `kinds` has each document's kind, where both of its sides are of one.
    """
    first, second, vocabulary = as_texts(sides, langs)
    alike = lexicon.alike(first, second, vocabulary)
    known = Knowledge((first, second), layout.assumed(first, second), alike, pl.DataFrame(schema=BEADS))
    beads = _pass(known, kinds, "Pairing by lengths and names")
    for number in range(LEARNING + 1):
        paired = beads.filter(pl.col("shape") >= 0)
        sure, before = paired.filter(_confidence() >= SURE), known.sure
        if number > 1 and sure.join(before, on=PLACE, how="semi").height >= SETTLED * sure.height:
            break
        known = replace(known, habits=layout.learned(first, second, paired, known.habits), sure=sure)
        if number:
            known = replace(
                known, lexicon=lexicon.joined(alike, lexicon.learned(first, second, vocabulary, sure))
            )
        beads = _pass(known, kinds, "Pairing by words" if number else "")
    if encoder:
        meanings = meaning.read_meanings(first, second, beads.filter(pl.col("shape") >= 0), encoder)
        beads = _pass(replace(known, meanings=meanings), kinds, "Pairing with the encoder")
    return beads.with_columns(_confidence().round(3))


def _confidence() -> pl.Expr:
    """A bead's own takes it for granted that its documents translate each other."""
    related = pl.when(pl.col("shape") >= 0).then(logistic(pl.col("whole") + TRANSLATED)).otherwise(1)
    return pl.col("confidence") * related


def _pass(known: Knowledge, kinds: list[str], description: str) -> pl.DataFrame:
    entries = words.weighed(known.lexicon, *known.texts)
    strong = entries.filter(pl.col("strength") >= 0.3)
    pair = partial(_pair_document, known, strong, words.directions(entries, *known.texts), kinds)
    return pl.concat(track(map_here(pair, range(len(kinds))), description, len(kinds)))


def _pair_document(
    known: Knowledge,
    strong: pl.DataFrame,
    both: tuple[words.Direction, words.Direction],
    kinds: list[str],
    document: int,
) -> pl.DataFrame:
    (first, second), kind = known.texts, kinds[document]
    rows = first.rows_of(document), second.rows_of(document)
    one, two = first.sentences[rows[0]], second.sentences[rows[1]]
    fixed = anchors.by_terms(first, second, rows, strong)
    if kind in places.SCALES:
        sure = known.sure.filter(pl.col("first").is_between(rows[0].start, rows[0].stop, "left"))
        placed = places.in_step(
            one, two, kind, sure["first", "second"].to_numpy() - [rows[0].start, rows[1].start]
        )
        fixed = pl.concat([fixed, places.by_places(placed, two, kind)])
    band = anchors.band_round(fixed, one.height, two.height)
    scores = layout.layout_scores(band, one, two, known.habits)
    words.add_words(scores, band, known.texts, rows, both)
    if kind in places.SCALES:
        places.add_places(scores, band, placed, two, kind)
    if known.meanings:
        meaning.add_meanings(scores, band, rows, known.meanings)
    return best_beads(band, scores).with_columns(
        pl.col("first") + rows[0].start, pl.col("second") + rows[1].start, document=document
    )
