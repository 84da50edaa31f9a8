"""What a workspace holds, and what to do next."""

from typing import TYPE_CHECKING, Any

import polars as pl

from graphkit.base.choices import DECISIONS, WORDLISTS
from graphkit.base.progress import note
from graphkit.base.schemas import empty, flags, strings
from graphkit.errors import InputError, WorkspaceError
from graphkit.inventory.core import core_concepts
from graphkit.languages.tags import language_tag, meant_by
from graphkit.workspace import outbox
from graphkit.workspace.knowing import known_entries
from graphkit.workspace.state import State

if TYPE_CHECKING:
    from graphkit.review.results import Results


def status(state: State) -> dict[str, Any]:
    sides = [
        {"corpus": c.name, "side": s.key, "sentences": s.sentences, "empty": s.empty, "tokens": s.size}
        for c in state.corpora
        for s in c.sides
    ]
    links, moved = [], {}
    if "links" in state.stages:
        table = state.stage("links").read("links", ["lang", "source", "publish", "known", "review"])
        for (lang,), rows in table.group_by("lang", maintain_order=True):
            counts = {
                "publish": rows["publish"].sum(),
                "known": rows["known"].sum(),
                "reviewed": (rows["review"] != "").sum(),
            }
            links.append({"lang": lang, "words": rows["source"].n_unique(), "links": rows.height, **counts})
        if "moves" in state.stage("links"):
            for (lang,), rows in state.stage("links").read("moves").group_by("lang", maintain_order=True):
                moved[lang] = dict(rows.group_by("outcome").len().sort("outcome").rows())
    stale, reviewed = outbox.stale(state), _reviewed(state)
    if not state.corpora:
        step = "graphkit run news.en news.es"
    elif not state.tags_are_current:
        step = "graphkit tag"
    elif state.outdated or stale or not _is_exported(state):
        step = "graphkit export"
    elif any(team["disputed"] for team in reviewed["team"].values()):
        step = "graphkit review --settle"
    else:
        step = "graphkit review"
    return {
        "workspace": str(state.root),
        "store": state.neo4j or "embedded",
        "graph": "part" if state.is_partial else "whole",
        "inventory": state.inventory.name if "inventory" in state.stages else None,
        "method": state.settings.method if state.tags_are_current else None,
        "quality": state.quality,
        "induced": "clusters" in state.stages,
        "outdated": state.outdated,
        "stale": stale,
        "sides": sides,
        "links": links,
        "wordlists": {
            kind: dict(state.stage(kind).read(kind, ["lang"]).group_by("lang").len().sort("lang").rows())
            for kind in WORDLISTS
            if kind in state.stages and state.stages[kind] not in state.damaged
        },
        "core": _coverage(state),
        **reviewed,
        "published_from": _published_from(state),
        "moved": moved,
        "skipped": {corpus.name: corpus.reasons for corpus in state.corpora if corpus.reasons},
        "set_aside": {side.key: side.aside for _, side in state.translations() if side.aside},
        "next": step,
    }


def _reviewed(state: State) -> dict[str, dict[str, Any]]:
    """By language: the `team`'s progress, the audited `precision`, and its `writings`."""
    found: dict[str, dict[str, Any]] = {"team": {}, "precision": {}, "writings": {}}
    if not (results := _results(state)):
        return found
    from graphkit.review import audit, team

    writings, wordings = results.writings(), team.disputed_wordings(results.decisions())
    for lang in state.languages:
        found["team"][lang] = team.progress(results, lang)
        found["precision"][lang] = audit.estimate(results, lang)
        own = writings.filter(lang=lang)
        found["writings"][lang] = {
            "definitions": (own["definition"] != "").sum(),
            "gaps": own["gap"].sum(),
            "core_gaps": _core(state, lang).join(own.filter("gap"), left_on="id", right_on="synset").height,
            "disputed": [
                {"kind": one.kind, "of": one.of, "views": dict(one.views)}
                for one in wordings
                if one.lang in ("", lang)
            ],
        }
    return found


def _results(state: State) -> Results | None:
    """None unless there are decisions, and links that this release can match them to."""
    if "links" not in state.stages or state.outdated or not (state.root / DECISIONS).is_file():
        return None
    from graphkit.workspace.outputs import results_of

    try:
        (results := results_of(state)).decisions()
    except (InputError, WorkspaceError) as error:  # the rest of the status is still of use
        note(str(error))
        return None
    return results


def _published_from(state: State) -> dict[str, float | str]:
    """Where the files in out/ do not have the usual links: each language's cutoff, or `accepted`."""
    is_used = any("cutoffs" in made for versions in state.outputs.values() for made in versions.values())
    return {lang: cutoff if cutoff <= 1 else "accepted" for lang, cutoff in state.cutoffs.items() if is_used}


def missing_core(state: State, lang: str) -> list[str]:
    """The ids of the core concepts that are no gap, and that no known wordnet has in the language.

    A query then asks the graph.
    """
    tag, results = language_tag(lang), _results(state)
    gaps = results.writings().filter("gap").select("lang", "synset").rows() if results else []
    missing = []
    for one in meant_by(tag, state.languages) or [tag]:
        core = _core(state, one)
        missing.append(set(core.filter(~core["covered"])["id"]) - {id for own, id in gaps if own == one})
    return sorted(set.intersection(*missing))


def _coverage(state: State) -> list[dict[str, Any]]:
    tables = {lang: _core(state, lang) for lang in state.languages if "links" in state.stages}
    return [
        {
            "lang": lang,
            "concepts": core.height,
            **core.select("published", "covered").sum().row(0, named=True),
        }
        for lang, core in tables.items()
        if core.height  # an inventory without ILIs has none
    ]


def _core(state: State, lang: str) -> pl.DataFrame:
    columns, stage = strings("lang", "synset") | flags("publish"), state.optional("links")
    links = stage.read("links", list(columns)) if stage else empty(columns)
    return core_concepts(state.inventory, links, known_entries(state), lang)


def _is_exported(state: State) -> bool:
    """Whether out/ has today's links, which have taken in the decisions file as it is now."""
    exported = {made.get("links") for versions in state.outputs.values() for made in versions.values()}
    return state.stages["links"] in exported and state.decisions == state.decisions_on_disk()
