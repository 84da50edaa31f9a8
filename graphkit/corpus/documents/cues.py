"""The cues of SRT and WebVTT files, with only what is spoken."""

import html
import re
import warnings
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pysubs2

from graphkit.corpus.documents.sentences import clean, has_words, joined
from graphkit.errors import InputError

TURN = "\ue000"  # stands where another speaker begins
WORD_TIME = re.compile(r"<[\d:.]{8,}>")
CUE_NUMBER = re.compile(r"(?m)^[ \t]*\d+[ \t]*\n(?=.*\d *--?>)")
TAG = re.compile(r"<rt\b[^<]*+(?:</rt>)?|</?[a-zA-Z][^<>]*+>|\{(?:\\|[a-zA-Z]:)[^{}]*+\}")
VOICE = re.compile(r"<v[ .]([^<>]*+)>")
# Words in round brackets are an aside if they are in the middle of a line, and not in capitals.
SOUND = re.compile(
    rf"""\[[^\[\]]*+\] | 【[^【】]*+】 | （[^（）]*+）(?=\s*$) | \((?-i:[A-ZÀ-ÞА-ЯΑ-Ω\s,'-]++)\)
    | (?:^|(?<=[-–—.!?:{TURN}])) [ ]* (?:\([^()]*+\)|（[^（）]*+）) | ^\*[^*]++\*$""",
    re.VERBOSE | re.MULTILINE,
)
MUSIC = re.compile(r"[♩♪♫♬🎵🎶]+|^#+(?= )|(?<= )#+$|^[#¶]+$")
DASH = re.compile(rf"^[\s{TURN}]*+(?:[-‐–—]++(?!\d)|>>+)|(?<=[.!?…。！？]) +(?:[-‐–—](?![-\d])|>>+)")
LABEL = re.compile(rf"[\s{TURN}]*+([^\W\d][\w.'’ #-]{{0,24}}?) *(?::(?=\s|$)|：)\s*")


class Cue(NamedTuple):
    start: float
    end: float
    turns: list[str]  # the first goes on from the cue before, and is empty if a new speaker opens this one


def read_cues(text: str, path: Path) -> list[Cue]:
    """The cues in which something is said, in order of time."""
    events = sorted(_events(text, path), key=lambda event: event.start)
    texts, voice = [], ""
    for event in events:
        pieces = VOICE.split(event.text.replace("\\N", "\n").replace("\\h", " "))
        for at in range(1, len(pieces), 2):
            pieces[at], voice = TURN if pieces[at] != voice else "", pieces[at]
        texts.append(SOUND.sub(" ", html.unescape(TAG.sub("", "".join(pieces)))).split("\n"))
    remaining = iter(clean([line for lines in texts for line in lines]))
    texts = [[DASH.sub(TURN, next(remaining)) for _ in lines] for lines in texts]
    if WORD_TIME.search(text):
        texts = _without_repeats(texts)
    labels = Counter(found[1] for lines in texts for line in lines if (found := _label(line)))
    cues = [
        Cue(event.start / 1000, max(event.start, event.end) / 1000, _turns(lines, labels))
        for event, lines in zip(events, texts, strict=True)
    ]
    return [cue for cue in cues if any(cue.turns)]


def _events(text: str, path: Path) -> pysubs2.SSAFile:
    # pysubs2 takes all that lies between two lines of times for speech, and any two times for such a line.
    text = CUE_NUMBER.sub("", WORD_TIME.sub("", text))
    if text.lstrip().startswith("WEBVTT"):
        # YouTube opens a cue with a line of one space. Elsewhere such a line is meant as a blank one.
        text = re.sub(r"(?m)^[ \t]+$", "", re.sub(r"(?m)^(.*-->.*)\n[ \t]+$(?!\n.*\n.*-->)", r"\1", text))
        blocks = (re.search(r"(?m)^.*-->(?s:.*)", block) for block in text.split("\n\n"))
        text = "\n\n".join(found[0] for found in blocks if found)
    has_hours = re.search(r"\d:\d+:\d+[.,]\d+ *--?>", text)
    dialect = "srt" if has_hours and not re.search(r"(?m)^\d+:\d+\.\d+ *-->", text) else "vtt"
    with warnings.catch_warnings(action="ignore"):  # of a time that someone speaks
        events = pysubs2.SSAFile.from_string(text, dialect, keep_html_tags=True)
    if not events and has_words(text):
        raise InputError(
            f"{path} has no times such as 00:01:02,500 --> 00:01:04,000. Save it as SRT or WebVTT, "
            "or name it .txt if it is plain text."
        )
    return events


def _without_repeats(texts: list[list[str]]) -> list[list[str]]:
    """YouTube's automatic captions roll: each cue opens with the line that closed the one before."""
    last, found = "", []
    for lines in texts:
        said = [line for line in lines if line]
        found.append(said[1:] if said[:1] == [last] else said)
        last = said[-1] if said else last
    return found


def _label(line: str) -> re.Match[str] | None:
    found = LABEL.match(line)
    is_name = found and all(not word[0].islower() for word in found[1].split())
    return found if found and is_name and not line[found.end() :][:1].islower() else None


def _turns(lines: list[str], labels: Counter[str]) -> list[str]:
    spoken = []
    for line in lines:
        # *JOHN:* is a label. *John:* may be *Look:*, unless it keeps coming back.
        found = LABEL.match(line)
        if found and (found[1].isupper() or labels[found[1]] >= 3):
            line = TURN + line[found.end() :]
        sung = MUSIC.match(line.lstrip(f"{TURN} "))
        spoken.append(" ".join(((TURN if sung else "") + MUSIC.sub(" ", line)).split()))
    turns = [" ".join(turn.split()).lstrip(": ") for turn in joined(spoken)[0].split(TURN)]
    return [turns[0] if has_words(turns[0]) else "", *filter(has_words, turns[1:])]
