"""A workspace's results: as the upper algorithms read them, and as files in `out/`."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from graphkit.base.choices import DECISIONS, DEFAULT_FORMATS, FORMATS, LABELS
from graphkit.base.progress import note
from graphkit.base.storage import PARTIAL, atomic, file_digest, remove
from graphkit.corpus.tokens import Analysis
from graphkit.errors import InputError, WorkspaceError
from graphkit.induction.senses import Induced
from graphkit.languages.tags import choose_language
from graphkit.links.publishing import ACCEPTED_ONLY
from graphkit.review.results import Results
from graphkit.workspace.carrying import record_ids, words_of
from graphkit.workspace.knowing import known_entries, originals
from graphkit.workspace.migrations import UNKNOWN
from graphkit.workspace.outbox import OUT, admit, is_current
from graphkit.workspace.state import State


def results_of(state: State) -> Results:
    return Results(
        state.inventory,
        state.settings.method,
        state.languages,
        state.views("sentences", "given", "notes", "tokens", "pairs", "aside", "tags", "doubtful"),
        [state.stage(f"lexicon:{lang}") for lang in state.languages],
        state.optional("links"),
        induced_in(state) if "clusters" in state.stages else None,
        state.about,
        {c.name: state.folder / c.skipped / "skipped.tsv" for c in state.corpora if c.skipped},
        words_of(state),
        state.own_words,
        partial(known_entries, state),
        partial(originals, state),
        state.optional("ids"),
        state.root / DECISIONS,
        state.root / LABELS,
    )


def induced_in(state: State) -> Induced:
    if "clusters" not in state.stages:
        raise WorkspaceError(f"No senses have been induced in {state.root}. Run `graphkit induce` first.")
    english = state.inventory.lang
    analyses = {
        english: Analysis(english, state.inventory, multiwords=any(c.multiwords for c in state.corpora))
    }
    for lang in state.languages:
        analyses[lang] = Analysis(lang, lemmas=any(side.lemmas for _, side in state.translations(lang)))
    return Induced(english, state.stage("clusters"), state.optional("matches"), analyses)


def describe(state: State, lang: str | None, given: dict[str, str | bool | None]) -> None:
    from graphkit.export.about import changed

    langs = [choose_language(lang, state.languages)] if lang else state.languages
    if given["id"] and len(langs) > 1:
        raise InputError(f"Each wordnet needs an id of its own. Name one of {', '.join(langs)} with --lang.")
    state.about |= {tag: changed(state.about.get(tag, {}), given) for tag in langs}


def prepare(
    state: State, formats: Sequence[str], precision: float | None, accepted_only: bool, lang: str | None
) -> None:
    """Change the state as an export needs, before that is saved."""
    from graphkit.export.formats import PUBLISHING

    if "merged" in formats and "originals" not in state.stages and not {*FORMATS} <= {*formats}:
        again = " again, since the workspace has only its entries" * ("known" in state.stages)
        raise InputError(
            f"There is no wordnet to merge into. Give yours with `graphkit tag --known FILE`{again}."
        )
    if PUBLISHING & {*formats}:
        langs = [choose_language(lang, state.languages)] if lang else state.languages
        cutoffs = dict.fromkeys(langs, ACCEPTED_ONLY) if accepted_only else {}
        state.cutoffs = cutoffs if precision is None else _cutoffs_for(results_of(state), langs, precision)
    elif accepted_only or precision is not None:
        raise InputError(
            "These formats hold no links, so --precision and --accepted-only cannot change them."
        )
    if {"lmf", "tab"} & {*formats} or ("merged" in formats and "originals" in state.stages):
        record_ids(state, _as_exported(state).links())


def check_publishing(precision: float | None, accepted_only: bool) -> None:
    if precision is not None and accepted_only:
        raise InputError("Give --precision or --accepted-only, not both.")
    if precision is not None and not 0 < precision <= 1:
        raise InputError(f"--precision is a share between 0 and 1, such as 0.9, not {precision:g}.")


def _cutoffs_for(results: Results, langs: Sequence[str], precision: float) -> dict[str, float]:
    from graphkit.links.model import PUBLISH
    from graphkit.review.audit import cutoff_for

    points = {lang: cutoff_for(results, lang, precision) for lang in langs}
    for lang, point in points.items():
        note(
            f"Publishing {point['links']:,} {lang} links from confidence {point['confidence']}, where {PUBLISH} is "
            f"usual. Their precision is about {point['precision']:.0%} "
            f"(95% interval {point['low']:.0%} to {point['high']:.0%})."
            + " They have changed much since the audit, so audit again."
            * point["changed"]
        )
    return {lang: point["confidence"] for lang, point in points.items()}


def _as_exported(state: State) -> Results:
    return replace(results_of(state), cutoffs=state.cutoffs)


def export(state: State, formats: Sequence[str], ready: Callable[[], object] = lambda: None) -> list[Path]:
    """The files take their names together, once all are written and `ready` has returned."""
    from graphkit.export import notices
    from graphkit.export.formats import files

    written: dict[str, tuple[Path, Sequence[str]]] = {}
    names = []
    with ExitStack() as pending:
        for name, write, made_from in files(_as_exported(state), formats):
            names.append(name)
            # The tagged texts are most of the bytes. The others are quick, and may have notes to give again.
            if {*made_from} <= {"tags", "retags"} and is_current(state, name):
                continue
            write(scratch := pending.enter_context(atomic(state.root / OUT / name, durable=True)))
            written[name] = scratch, made_from
        ready()
        admit(state, written)
    if not {*DEFAULT_FORMATS} <= {*formats}:  # the user named these, and expects a file of each
        if "clusters" in formats and "clusters" not in state.stages:
            note("There are no clusters to write. Run `graphkit induce` first.")
        if "skipped" in formats and not any(
            name.endswith((".skipped.tsv", ".aside.tsv", ".moved.tsv")) for name in names
        ):
            note("Nothing was skipped or set aside, so there is no list to write.")
    return [state.root / OUT / name for name in names if name != notices.FILE]  # it is of no format


def recognise(state: State) -> None:
    """Record which of release 0.1.0's files nobody has edited: those that its stages still give, byte for byte."""
    from graphkit.export.formats import files
    from graphkit.export.lmf import without_notice
    from graphkit.export.omw import without_sections

    scratch = state.root / f"{PARTIAL}output"
    # Today's writers may fail in any way on old or damaged stages. Such a file is then taken for a person's.
    with suppress(Exception):
        for name, write, _ in files(results_of(state), FORMATS):
            if UNKNOWN in state.outputs.get(name, ()) and (state.root / OUT / name).is_file():
                with suppress(Exception):
                    write(scratch)
                    if name.endswith(".tab"):
                        scratch.write_bytes(without_sections(scratch.read_bytes()))
                    elif name.endswith(".wn.xml"):
                        scratch.write_bytes(without_notice(scratch.read_bytes()))
                    state.outputs[name] = {file_digest(scratch): state.outputs[name][UNKNOWN]}
    remove(scratch)
