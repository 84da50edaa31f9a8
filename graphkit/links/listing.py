"""Choose and order links, for a list or for review."""

import re
import zlib
from collections.abc import Sequence
from typing import Any

import polars as pl

from graphkit.base.choices import GROUPS, ORDERS, STATUSES, check_choice
from graphkit.base.ids import POS_NAMES, lemma_of
from graphkit.errors import InputError
from graphkit.inventory import Inventory
from graphkit.inventory.core import is_core
from graphkit.lexicon.spellings import unmarked
from graphkit.links.publishing import held_because, is_offensive
from graphkit.links.table import LONG_SHOT

type Names = str | Sequence[str] | None


def status() -> pl.Expr:
    """One of STATUSES."""
    return (
        pl.when(pl.col("review") != "")
        .then("review")
        .when("publish", "known")
        .then(pl.lit("known"))
        .when("publish")
        .then(pl.lit("automatic"))
        .when(held_because() != "")
        .then(pl.lit("held"))
        .otherwise(pl.lit("candidate"))
    )


def chosen(
    inventory: Inventory,
    status: Names = None,
    pos: Names = None,
    lexname: Names = None,
    core: bool | None = None,
    min_confidence: float | None = None,
    max_confidence: float | None = None,
    share: str | None = None,
) -> pl.Expr:
    """Whether a link passes every filter. It passes one with several values if it has any of them."""
    tests = [pl.lit(True)]
    if status:
        tests.append(_has_status(_listed(status)))
    if pos:
        tests.append(pl.col("pos").is_in([*map(_part_of_speech, _listed(pos))]))
    if lexname:
        tests.append(pl.col("lexname").is_in(_lexnames(_listed(lexname), inventory)))
    if core is not None:
        tests.append(is_core() == core)
    for bound in (min_confidence, max_confidence):
        if bound is not None and not 0 <= bound <= 1:
            raise InputError(f"A confidence lies between 0 and 1, so it cannot be {bound}.")
    if min_confidence:
        tests.append(pl.col("confidence") >= min_confidence)
    if max_confidence is not None and max_confidence < 1:
        tests.append(pl.col("confidence") < max_confidence)
    if share:
        tests.append(_is_in_share(share))
    return pl.all_horizontal(tests)


def listed(
    links: pl.DataFrame, inventory: Inventory, order: str, reverse: bool, **filters: Any
) -> pl.DataFrame:
    found = ordered(links.filter(chosen(inventory, **filters)), order, reverse)
    about = "lang", "lemma", "pos", "synset", "ili", "confidence", "count"
    return found.select(*about, status().alias("status"), is_core().alias("core"), "lexname", "via", "gloss")


def ordered(links: pl.DataFrame, order: str, reverse: bool = False) -> pl.DataFrame:
    """By one of ORDERS. Links that tie keep their order."""
    check_choice("order", order, ORDERS)
    keys = {
        "useful": [-key.cast(pl.Float64) for key in _usefulness()],
        "confidence": [-pl.col("confidence")],
        "count": [-pl.col("count")],
        "lemma": [unmarked(lemma_of("source")), pl.col("source")],
        "status": [status().cast(pl.Enum(STATUSES))],
        "pos": [pl.col("pos").cast(pl.Enum([*POS_NAMES]))],
        "lexname": [pl.col("lexname")],
        "core": [~is_core()],
    }
    return links.sort(keys[order], descending=reverse, maintain_order=True)


def _usefulness() -> list[pl.Expr]:
    """A decision is useful where it is likely to change what is published, and the link is frequent.

    Offensive senses come before all others, since only a person can publish one.
    """
    waiting = is_offensive() & (pl.col("confidence") >= LONG_SHOT) & (pl.col("review") == "")
    mistaken = pl.when("publish").then(1 - pl.col("confidence")).otherwise("confidence")
    return [waiting, mistaken * pl.col("count").log1p()]


def _listed(names: str | Sequence[str]) -> list[str]:
    typed = names if isinstance(names, str) else ",".join(names)
    return [name.strip().lower() for name in typed.split(",")]


def _has_status(names: list[str]) -> pl.Expr:
    for name in names:
        check_choice("status", name, (*STATUSES, *GROUPS))
    return status().is_in([one for name in names for one in GROUPS.get(name, [name])])


def _part_of_speech(name: str) -> str:
    letters = {full: letter for letter, full in POS_NAMES.items()}
    check_choice("part of speech", letters.get(name, name), (*POS_NAMES,))
    return letters.get(name, name)


def _lexnames(names: list[str], inventory: Inventory) -> list[str]:
    spelled = {name.lower(): name for name in inventory.synsets["lexname"].unique().sort() if name}
    if not spelled:
        raise InputError(f"{inventory.name} gives its synsets no lexnames.")
    for name in names:
        check_choice("lexname", name, (*spelled,))
    return [spelled[name] for name in names]


def _is_in_share(share: str) -> pl.Expr:
    """By the word alone, so that one person has all its links, and decisions move nobody's share."""
    found = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", share)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise InputError(f"A share looks like 3/10, for the third of ten people, and {share!r} is not that.")

    def is_hers(words: pl.Series) -> pl.Series:
        shares = [zlib.crc32(word.encode()) % int(found[2]) + 1 for word in words]
        return pl.Series(shares, dtype=pl.Int64) == int(found[1])

    return pl.col("source").map_batches(is_hers, pl.Boolean)
