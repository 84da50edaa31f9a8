"""Alignment error rate (Och and Ney 2003) against gold links, of which `i?j` are only possible."""

import re
from itertools import islice
from pathlib import Path

from graphkit.base.decoding import open_text
from graphkit.base.shards import Side
from graphkit.errors import InputError
from graphkit.evaluation import Scores, percent
from graphkit.evaluation.sides import choose_sides

type Links = set[tuple[int, int, int]]  # sentence, English token, source token


def _read(path: Path, limit: int | None = None) -> tuple[Links, Links, int]:
    """The sure links, all links, and the number of lines."""
    sure, possible, count = set(), set(), 0
    with open_text(path) as text:
        for count, line in enumerate(islice(text, limit), 1):
            for link in line.split():
                if not (found := re.fullmatch(r"(\d+)([-?p])(\d+)", link)):
                    raise InputError(f"{path}, line {count}: {link!r} is not a link such as 3-4 or 3?4.")
                possible.add((count - 1, int(found[1]), int(found[3])))
                if found[2] == "-":
                    sure.add((count - 1, int(found[1]), int(found[3])))
    return sure, possible, count


def _scores(found: Links, sure: Links, possible: Links) -> Scores:
    return {
        "aer": round(100 - percent(len(found & sure) + len(found & possible), len(found) + len(sure)), 1),
        "precision": percent(len(found & possible), len(found)),
        "recall": percent(len(found & sure), len(sure)),
    }


def evaluate_file(gold: Path, predicted: Path) -> Scores:
    """Score as many of the first lines as the gold file has."""
    sure, possible, count = _read(gold)
    found, _, lines = _read(predicted, count)
    if lines < count:
        raise InputError(f"{predicted} has {lines:,} lines, fewer than the {count:,} of {gold}.")
    return _scores(found, sure, possible)


def evaluate_side(gold: Path, corpora: list[Side], corpus: str | None, lang: str | None) -> Scores:
    """Score a loaded translation, beside links along the diagonal."""
    (target, side), *others = sides = choose_sides(corpora, corpus, lang)
    if others:
        raise InputError(f"Choose one with --corpus: {', '.join(side.name for _, side in sides)}.")
    sure, possible, count = _read(gold)

    def rows(owner: Side, table: str, columns: list[str]) -> list[tuple]:
        parts = (shard.read(table, ["sentence", *columns]) for shard in owner.shards)
        return [row for part in parts for row in part.filter(part["sentence"] < count).rows()]

    found = {row[:3] for row in rows(side, "alignment", ["target", "source", "linked"]) if row[3]}
    english, source = ({n: at + 1 for n, at in rows(owner, "tokens", ["token"])} for owner in (target, side))
    if beyond := [n for n, i, j in possible if i >= english.get(n, 0) or j >= source.get(n, 0)]:
        raise InputError(
            f"{gold}, line {min(beyond) + 1}: a link lies outside the sentence. Was {side.key} loaded --tokenized?"
        )
    diagonal = {
        (n, int((j + 0.5) * english[n] / source[n]), j)
        for n in english.keys() & source
        for j in range(source[n])
    }
    return _scores(found, sure, possible) | {
        f"diagonal_{name}": v for name, v in _scores(diagonal, sure, possible).items()
    }
