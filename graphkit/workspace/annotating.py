"""Set up the tagging of untranslated text: from WordNet alone for English, and from the links for another language."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from graphkit.annotation.choices import Language, read_language
from graphkit.annotation.streaming import Input, read_parts
from graphkit.annotation.untranslated import Annotator
from graphkit.base.choices import Settings
from graphkit.corpus.naming import split_name
from graphkit.corpus.tokens import Analysis
from graphkit.encoders import ENGLISH, MULTILINGUAL
from graphkit.encoders.fetching import make_ready
from graphkit.errors import InputError
from graphkit.inventory import PRINCETON, Inventory, load_inventory
from graphkit.languages import base_language
from graphkit.languages.tags import choose_language, language_tag
from graphkit.workspace.quality import tagging_level, trust_in_encoder
from graphkit.workspace.state import State


@dataclass(frozen=True)
class Annotating:
    """The options of `graphkit annotate`."""

    lang: str | None
    encoding: str | None
    tokenized: bool
    multiwords: bool
    min_confidence: float
    quality: str


def annotate(state: State, linked: Callable[[], State], source: Input, options: Annotating) -> Iterator[str]:
    """`linked` gives the state with its links up to date. It is called only if they are needed."""
    if isinstance(source, Path) and not source.exists():
        raise InputError(f"There is no file {source}.")
    state = linked() if state.stages.get("inventory") in state.damaged else state
    inventory = _inventory(state)
    named = split_name(source.name, inventory.lang)[1] if isinstance(source, Path) else None
    lang, language, level = language_tag(options.lang or named or inventory.lang), None, "fast"
    if base_language(lang) == base_language(inventory.lang):
        analysis = Analysis(lang := inventory.lang, inventory, options.tokenized, options.multiwords)
        level = tagging_level(options.quality, Settings(semcor=state.settings.semcor), inventory)
        if level in ENGLISH:
            make_ready(ENGLISH[level].pretrained, state.models)
    else:
        if not state.corpora:
            raise InputError(
                f"Text in {lang} is tagged by that language's links, and there is no corpus in {state.root}. "
                "Run graphkit on a parallel corpus first, or name another workspace with -w."
            )
        lang, state = choose_language(lang, state.languages), linked()
        inventory, lemmas = state.inventory, any(side.lemmas for _, side in state.translations(lang))
        analysis = Analysis(lang, tokenized=options.tokenized, lemmas=lemmas)
        language = _language(state, lang, options.quality)
    annotator = Annotator(inventory, analysis, state.settings.semcor, level, options.min_confidence, language)
    return map(annotator.conllu, read_parts(source, lang, options.encoding))


def _language(state: State, lang: str, quality: str) -> Language:
    if quality == "best" != state.quality:
        raise InputError(
            f"At best, the corpus must first show how well the encoder knows {lang}. "
            "Run `graphkit tag --quality best` in this workspace."
        )
    if trust := trust_in_encoder(state).get(lang, 0) * (quality == "best"):
        make_ready(MULTILINGUAL.pretrained, state.models)
    tables = state.stage("retags"), state.stage(f"lexicon:{lang}")
    return read_language(lang, state.inventory, *tables, state.settings.semcor, trust)


def _inventory(state: State) -> Inventory:
    """An earlier release's copy of WordNet is passed over, since English text is no reason to upgrade a workspace."""
    held = state.inventory if "inventory" in state.stages else None
    return held if held and not (state.outdated and held.name == PRINCETON) else load_inventory()
