"""Refuse a new corpus whose faults are too large to set aside, and name their likely cause."""

import polars as pl

from graphkit.base.progress import note
from graphkit.corpus.screening import COPY, MISFIT, with_misfits
from graphkit.corpus.slips import Slip
from graphkit.errors import InputError
from graphkit.languages.tags import language_name
from graphkit.workspace.state import State, StoredCorpus, StoredSide

ENOUGH = 12  # words, or pairs, to judge by
SLIPPED = 0.05  # the share of a corpus that may be out of step. Such pairs are set aside
MISFITS = 0.5  # and the share that may be no translations. Beyond it, the rest only fit by chance


def check_text(state: State, corpus: StoredCorpus, side: StoredSide) -> None:
    """Before a translation is aligned."""
    view = state.view(corpus, "screened", sides=[side]).translations[0]
    screening, lang = view.tables["screened"], corpus.target.lang
    totals, one_file = screening.read("totals").row(0, named=True), side.path == corpus.target.path
    first, second = (f"the {s.lang} text of {s.path}" if one_file else s.path for s in (corpus.target, side))
    own, other = (totals[f"entries{end}"] / max(totals[f"words{end}"], 1) for end in ("", "_source"))
    # A broad wordnet, which has `telling` words, has half of an English text's as they stand, and a tenth of French.
    if totals["entries_source"] >= ENOUGH and other > max(1.5 * own, 0.35 if totals["telling"] else 0):
        raise InputError(
            f"{first} is not in {language_name(lang)}, but {second} is. They are probably swapped. Exchange their "
            f"{'language codes or headings' if one_file else 'names, or their --lang codes'}, and load them again."
        )
    if totals["telling"] >= ENOUGH and totals["known"] < 0.7 * totals["telling"]:
        raise InputError(
            f"{first} is not in {language_name(lang)}, or much of it is not: the wordnet has only "
            f"{totals['known'] / totals['telling']:.0%} of its words. It is probably the wrong text, or has the "
            f"wrong language code. One side of a corpus must be in {language_name(lang)}."
        )
    reasons = pl.concat(shard.read("screened", ["reason"]) for shard in view.shards)["reason"]
    if len(reasons) >= ENOUGH and reasons.eq_missing(COPY).all():
        raise InputError(f"{second} only repeats {first}. Give the translation.")
    slips = [Slip(*row) for row in screening.read("slips").rows()]
    if slips:
        where = _slipped(slips, first, second, "pair" if one_file else "line")
        if sum(slip.end - slip.first for slip in slips) > SLIPPED * side.sentences:
            raise InputError(
                f"{where}Put the sentences in step, or delete that stretch on both sides, and load them again."
                + " Or give --documents, which pairs them anew." * (not one_file)
            )
        note(f"{where}Those pairs are set aside.")


def _slipped(slips: list[Slip], first: str, second: str, unit: str) -> str:
    start, end, english, source = slips[0]
    later = ", ".join(f"{slip.first + 1:,}" for slip in slips[1:6]) + ", ..." * (len(slips) > 6)
    return (
        f"{second} slips against {first} from about {unit} {start + 1:,} to {end:,}: the translation of {unit} "
        f"{english + 1:,} is at {unit} {source + 1:,}. Text was probably lost, added or moved there. "
        + (f"It slips again at {later}. " if later else "")
    )


def check_alignment(state: State, corpus: StoredCorpus, side: StoredSide) -> None:
    """After it is aligned."""
    view = state.view(corpus, "screened", "misfits", sides=[side]).translations[0]
    reasons = pl.concat(map(with_misfits, view.shards)).unique("fingerprint", keep="first")["reason"]
    misfits = int(reasons.eq_missing(MISFIT).sum())
    if (judged := misfits + reasons.null_count()) >= ENOUGH and misfits > MISFITS * judged:
        raise InputError(
            f"{side.path} does not translate {corpus.target.path}: {misfits:,} of {judged:,} pairs do not match. "
            "They are probably different texts, or one of them was sorted. Give the sentences in the same order."
        )
