"""Which stages a workspace has, and what each is given. A stage that is there already costs nothing.

Each function imports its algorithms when it runs, so that a command loads only the libraries that it needs.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from graphkit.base.choices import DECISIONS
from graphkit.base.progress import note
from graphkit.base.stages import release
from graphkit.corpus.tokens import Analysis, tokenise
from graphkit.graph import Store
from graphkit.inventory import PRINCETON, Inventory, content_digest, load_inventory
from graphkit.inventory.known import carried_over, known_links
from graphkit.workspace import carrying, damage, knowing
from graphkit.workspace.quality import encode, tagging_level, trust_in_encoder
from graphkit.workspace.state import State


def use_inventory(state: State, inventory: Inventory) -> None:
    """Copy the inventory in, so that the workspace is whole by itself and a cluster's workers can read it."""
    damage.copy_inventory(state, inventory.folder)
    if "known" in state.stages:
        knowing.keep_entries(state, carried_over(knowing.known_entries(state), state.inventory, inventory))
    state.stages["inventory"] = inventory.folder.name


def adopt(state: State) -> None:
    """Start to make outdated results again. Until that is done, the tags count as out of date."""
    carrying.remember(state)
    if state.damaged:
        damage.forget_damage(state)
    if state.outdated:
        note("Another release of graphkit made these results. Bringing them up to date...")
        state.tagged = []
        today = load_inventory() if state.inventory.name == PRINCETON else None
        if today and today.folder.name != f"inventory-{content_digest(state.inventory.folder)}":
            use_inventory(state, today)
    state.release = release()


def split_words(state: State) -> None:
    """Make each side's tokens, and screen each translation's pairs by them."""
    from graphkit.corpus.screening import screen

    damage.check_corpora(state)
    for corpus in state.corpora:
        view = state.view(corpus, "sentences", "given", "notes")
        sides = replace(view, translations=()), *view.translations
        for stored, side in zip(corpus.sides, sides, strict=True):
            if stored is corpus.target:
                analysis = Analysis(side.lang, state.inventory, stored.tokenized, corpus.multiwords)
            else:
                analysis = Analysis(side.lang, tokenized=stored.tokenized, lemmas=side.lemmas)
            tokens = tokenise.run(state.folder, side=side, analysis=analysis)
            stored.tokens, stored.size = tokens.folder.name, tokens.read("size").item()
        for stored in corpus.translations:
            bitext = state.view(corpus, "tokens", sides=[stored])
            stored.screening = screen.run(state.folder, corpus=bitext, inventory=state.inventory).folder.name


def rebuild(state: State) -> None:
    """Bring tokens, alignments, lexicons and induced senses up to date with the corpora and the code."""
    from graphkit.workspace.aligning import align_language

    adopt(state)
    split_words(state)
    state.stages = {
        role: name for role, name in state.stages.items() if role.partition(":")[2] in ("", *state.languages)
    }
    for lang in state.languages:
        align_language(state, lang)
    _build_lexicons(state)
    if state.induction:
        induce(state)


def _build_lexicons(state: State) -> None:
    from graphkit.lexicon.building import build_lexicon
    from graphkit.workspace import wordlists

    taught = knowing.taught(state)
    for lang in state.languages:
        given = wordlists.given(state, lang)
        corpora = state.views("tokens", "screened", "alignment", "misfits", lang=lang)
        inputs = {"corpora": corpora, "lang": lang, "inventory": state.inventory, "given": given}
        lemmas = pl.concat(
            [taught.filter(lang=lang).drop("lang"), wordlists.headwords(state, lang)], how="diagonal"
        )
        before = state.optional(f"lexicon:{lang}")
        state.build(f"lexicon:{lang}", build_lexicon, taught=lemmas.unique().sort(pl.all()), **inputs)
        carrying.record_lemmas(state, lang, before)
        aside = state.stage(f"lexicon:{lang}").read("set_aside")
        for _, side in state.translations(lang):
            side.aside = dict(aside.filter(side=side.key)["reason", "count"].rows())


def use_known(state: State, files: Sequence[Path]) -> None:
    """Keep the user's wordnets, in place of any given before."""
    state.stages.pop("known", None)
    state.stages.pop("originals", None)
    if files:
        from graphkit.wordlists.kinds import check_kind

        for path in files:
            check_kind(path, "known")
        if state.outdated:
            rebuild(state)
        knowing.keep_wordnets(state, files)


def use_wordlists(state: State, files: Mapping[str, Sequence[Path]]) -> None:
    from graphkit.workspace import wordlists

    adopt(state)
    wordlists.keep(state, files, state.languages)
    rebuild(state)


def _known(state: State) -> pl.DataFrame:
    return known_links(knowing.known_entries(state), state.languages, respelled=True).sort(pl.all())


def tag(state: State, graph: Callable[[], Store]) -> None:
    """`graph` gives a store that holds the state's words and alignments. It is called only if they are needed."""
    from graphkit.links.candidates import find_links
    from graphkit.review.applying import with_verdicts
    from graphkit.senses.tagging import tag_corpora

    if state.outdated:
        rebuild(state)
    known, before = _known(state), state.lexicons
    _build_lexicons(state)  # a known wordnet or a correction may have taught new lemmas
    if state.induction and state.lexicons != before:
        induce(state)
    decisions = carrying.decisions_of(state)
    verdicts = with_verdicts(known.with_columns(right=pl.lit(True)), decisions)
    lexicons = [state.stage(f"lexicon:{lang}") for lang in state.languages]
    shared = {"lexicons": lexicons, "inventory": state.inventory, "settings": state.settings}
    encode(state, level := tagging_level(state.quality, state.settings, state.inventory))
    corpora = state.views("sentences", "tokens", "pairs", "aside", *["encoded"] * (level != "fast"))
    state.build("tags", tag_corpora, corpora=corpora, quality=level, verdicts=verdicts, graph=graph, **shared)
    givens = state.in_languages("given")
    state.build(
        "candidates",
        find_links,
        tags=state.stage("tags"),
        known=known,
        verdicts=verdicts,
        givens=givens,
        **shared,
    )
    state.tagged = state.lexicons
    update_links(state, graph)


def update_links(state: State, graph: Callable[[], Store]) -> None:
    """Apply the user's decisions to the candidates, tagging first if the corpora or the code have changed."""
    from graphkit.review.applying import apply_decisions

    if state.outdated or not state.tags_are_current:
        return tag(state, graph)
    state.decisions = state.decisions_on_disk()
    decisions = carrying.decisions_of(state)
    if unused := decisions.unloaded:
        note(
            f"{DECISIONS} has decisions for {', '.join(sorted(unused))}, which are not used for another language."
        )
    known = _known(state)
    inputs = {"candidates": state.stage("candidates"), "decisions": decisions, "known": known}
    state.build("links", apply_decisions, languages=state.languages, **inputs)
    _tag_translations(state, known)
    _match(state)


def _tag_translations(state: State, known: pl.DataFrame) -> None:
    from graphkit.annotation.translations import tag_translations

    state.stages.pop("retags", None)  # so that the views have the projected tags
    trust = trust_in_encoder(state)
    state.build(
        "retags",
        tag_translations,
        corpora=state.views("tokens", "pairs", "aside", "tags", "doubtful", *["encoded"] * bool(trust)),
        lexicons={lang: state.stage(f"lexicon:{lang}") for lang in state.languages},
        candidates=state.stage("candidates"),
        links=state.stage("links"),
        known=known,
        trust=trust,
        inventory=state.inventory,
        settings=state.settings,
    )


def induce(state: State) -> None:
    from graphkit.induction import inducing

    corpora = {lang: state.evidence(lang) for lang in state.languages}
    function_words = {lang: state.stage(f"lexicon:{lang}").read("function_words") for lang in state.languages}
    state.build(
        "clusters", inducing.induce, corpora=corpora, function_words=function_words, **state.induction or {}
    )
    _match(state)


def _match(state: State) -> None:
    if {"clusters", "links"} <= state.stages.keys():
        from graphkit.induction.inducing import match_synsets

        stages = {role: state.stage(role) for role in ("clusters", "links")}
        state.build("matches", match_synsets, languages=state.languages, inventory=state.inventory, **stages)
