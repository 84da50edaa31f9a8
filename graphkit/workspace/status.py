"""What a workspace holds, and what to do next."""

from typing import Any

import polars as pl

from graphkit.base.choices import WORDLISTS
from graphkit.base.schemas import empty, flags, strings
from graphkit.inventory.core import core_concepts
from graphkit.languages.tags import language_tag, meant_by
from graphkit.workspace import outbox
from graphkit.workspace.knowing import known_entries
from graphkit.workspace.state import State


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
    stale = outbox.stale(state)
    if not state.corpora:
        step = "graphkit run news.en news.es"
    elif not state.tags_are_current:
        step = "graphkit tag"
    elif state.outdated or stale or not _is_exported(state):
        step = "graphkit export"
    else:
        step = "graphkit review"
    return {
        "workspace": str(state.root),
        "store": state.neo4j or "embedded",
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
        "moved": moved,
        "skipped": {corpus.name: corpus.reasons for corpus in state.corpora if corpus.reasons},
        "set_aside": {side.key: side.aside for _, side in state.translations() if side.aside},
        "next": step,
    }


def missing_core(state: State, lang: str) -> list[str]:
    """The ids of the core concepts that no known wordnet has in the language. A query then asks the graph."""
    tag = language_tag(lang)
    tables = [_core(state, one) for one in meant_by(tag, state.languages) or [tag]]
    return sorted(set.intersection(*(set(core.filter(~core["covered"])["id"]) for core in tables)))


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
