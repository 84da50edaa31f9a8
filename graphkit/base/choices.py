"""The values that options take. They stand here so that `--help` can name them without loading an algorithm."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from graphkit.errors import InputError

TARGET_SET_METHODS = ("classim", "pairsim-1", "pairsim-all", "lesk")
METHODS = ("fused", *TARGET_SET_METHODS, "first-sense", "random")
QUALITIES = ("fast", "standard", "best")
DEFAULT_QUALITY = "standard"
VOTES = ("unanimous", "majority")
RULES = ("evidence", "paper")  # by which induced senses are chosen
MIN_COUNT = 2  # by default, one link does not make a translation of a common word
STATUSES = ("disputed", "accepted", "rejected", "known", "automatic", "held", "candidate")  # a link has one
GROUPS = {"published": ("accepted", "known", "automatic"), "undecided": ("automatic", "held", "candidate")}
ORDERS = ("useful", "confidence", "count", "lemma", "status", "pos", "lexname", "core")
DECISIONS = "decisions.tsv"
UNNAMED = "(unnamed)"  # how the reviewer with no name is shown
LABELS = "labels"
WORDLISTS = ("lemmas", "dictionary", "profile")  # the kinds of file that a builder may already have
DEFAULT_FORMATS = ("conllu", "tsv", "clusters", "lmf", "tab", "html", "skipped")
FORMATS = (*DEFAULT_FORMATS, "senseval", "jsonl", "parquet", "graphml", "merged")


def chosen_formats(names: str | Sequence[str] | None) -> Sequence[str]:
    names = [names] if isinstance(names, str) else names or DEFAULT_FORMATS
    for name in names:
        check_choice("format", name, (*FORMATS, "all"))
    return FORMATS if "all" in names else list(dict.fromkeys(names))


def check_choice(kind: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"There is no {kind} {value!r}. Choose from: {', '.join(choices)}.")


@dataclass(frozen=True)
class Settings:
    """The options of `graphkit tag`."""

    method: str = "fused"
    vote: str | None = None
    min_confidence: float = 0.0
    min_ic: float = 0.0
    semcor: bool = True

    @property
    def encoders(self) -> bool:
        """Whether the tagger may use them. They learned from SemCor, and only one method needs them."""
        return self.method == "fused" and self.semcor

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        if self.vote not in (None, *VOTES):
            raise InputError(f"The vote is {' or '.join(VOTES)}, not {self.vote!r}.")
        if self.vote and self.method not in TARGET_SET_METHODS:
            raise InputError(f"Only {', '.join(TARGET_SET_METHODS)} can vote. Choose one with --method.")
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"--min-confidence lies between 0 and 1, so it cannot be {self.min_confidence}.")


def parse_value(text: str) -> Any:
    """The value that `text` spells in JSON, or else the text. *null* and *NaN* stay words."""
    try:
        value = json.loads(text, parse_constant=str)
    except ValueError:
        return text
    return text if value is None else value
