"""From cues to sentences, each with the time at which it is spoken."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from graphkit.corpus.documents.breaks import (
    ENDS_SENTENCE,
    STOPS,
    ends_in_abbreviation,
    sentence_ends,
    sentence_starters,
)
from graphkit.corpus.documents.cues import Cue
from graphkit.corpus.documents.sentences import Row, joined, spans, starts_small

# Seconds of silence that end a sentence: where nothing shows that it goes on, and where something does.
PAUSE, LONG_PAUSE = 1.5, 10
TRAILING = re.compile(r" ?(?:\.{2,4}|…{1,2})$")
LEADING = re.compile(r"^(?:\.{2,}|…+) ?")
FULL_STOP = re.compile(rf"(?<!\.)[{STOPS}](?![.\d])")


class Turn(NamedTuple):
    """What one speaker says in one cue."""

    text: str
    start: float
    end: float
    new_speaker: bool


def rows(cues: list[Cue], lang: str, whole: bool) -> list[Row]:
    """A row for each sentence, or with `whole` for each cue. A paragraph is a run of cues that were joined."""
    if whole:
        return [Row(joined(cue.turns)[0], number, cue.start, cue.end) for number, cue in enumerate(cues)]
    starters = sentence_starters(text for cue in cues for text in cue.turns)
    found = []
    for number, run in enumerate(_runs(cues, lang)):
        text, starts = joined([turn.text for turn in run])
        letters = [0, *accumulate(map(str.isalnum, text))]
        edges = [letters[at] for at in [*starts, len(text)]]
        for start, end in spans(text, sentence_ends(text, lang, starters), starts):
            first, last = letters[start], letters[end]
            times = _time(run, edges, first, first), _time(run, edges, last, last - 1)
            found.append(Row(text[start:end].strip(), number, times[0], max(times)))
    return found


def _time(run: list[Turn], edges: list[int], letters: int, inside: int) -> float:
    """When so many letters have been spoken, in the turn that holds the letter numbered `inside`."""
    at = bisect_right(edges, inside) - 1
    share = (letters - edges[at]) / (edges[at + 1] - edges[at])
    return round(run[at].start + share * (run[at].end - run[at].start), 3)


def _turns(cue: Cue) -> Iterator[Turn]:
    letters = [0, *accumulate(sum(map(str.isalnum, text)) for text in cue.turns)]
    times = [cue.start + (cue.end - cue.start) * count / letters[-1] for count in letters]
    for at, text in enumerate(cue.turns):
        # In a cue of two speakers, the first has a dash even when finishing a sentence.
        finishes = not letters[at] and (starts_small(text) or LEADING.match(text))
        if text:
            yield Turn(text, times[at], times[at + 1], at > 0 and not finishes)


def _runs(cues: list[Cue], lang: str) -> list[list[Turn]]:
    # Chinese subtitles keep their question marks and leave out the stops, so only stops count.
    punctuated = 10 * sum(any(map(FULL_STOP.search, cue.turns)) for cue in cues) >= len(cues)
    runs: list[list[Turn]] = []
    for turn in (turn for cue in cues for turn in _turns(cue)):
        bare = turn._replace(text=LEADING.sub("", turn.text))
        if runs and _continues(last := runs[-1][-1], turn, punctuated, lang):
            runs[-1][-1:] = [last._replace(text=TRAILING.sub("", last.text)), bare]
        else:
            runs.append([bare])
    return runs


def _continues(last: Turn, turn: Turn, punctuated: bool, lang: str) -> bool:
    pause, resumed = turn.start - last.end, bool(LEADING.match(turn.text))
    if turn.new_speaker or pause > LONG_PAUSE:
        return False
    if TRAILING.search(last.text):
        return resumed or (punctuated and starts_small(turn.text))
    if not punctuated or (
        ENDS_SENTENCE.search(last.text[-10:]) and not ends_in_abbreviation(last.text, lang)
    ):
        return False
    if resumed or starts_small(turn.text) or last.text[-1] in ",，、،":
        return True
    return pause <= PAUSE and last.text.isupper() == turn.text.isupper()  # a sign on screen is in capitals
