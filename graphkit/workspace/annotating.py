"""Set up the tagging of untranslated text: from WordNet alone for English, and from the links for another language."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from graphkit.annotation.choices import read_language
from graphkit.annotation.streaming import Input, read_parts
from graphkit.annotation.untranslated import Annotator
from graphkit.corpus.naming import split_name
from graphkit.corpus.tokens import Analysis
from graphkit.errors import InputError
from graphkit.inventory import PRINCETON, Inventory, load_inventory
from graphkit.languages import base_language
from graphkit.languages.tags import choose_language, language_tag
from graphkit.workspace.state import State


@dataclass(frozen=True)
class Annotating:
    """The options of `graphkit annotate`."""

    lang: str | None
    encoding: str | None
    tokenized: bool
    multiwords: bool
    min_confidence: float


def annotate(state: State, linked: Callable[[], State], source: Input, options: Annotating) -> Iterator[str]:
    """`linked` gives the state with its links up to date. It is called only if they are needed."""
    if isinstance(source, Path) and not source.exists():
        raise InputError(f"There is no file {source}.")
    state = linked() if state.stages.get("inventory") in state.damaged else state
    inventory = _inventory(state)
    named = split_name(source.name, inventory.lang)[1] if isinstance(source, Path) else None
    lang, language = language_tag(options.lang or named or inventory.lang), None
    if base_language(lang) == base_language(inventory.lang):
        analysis = Analysis(lang := inventory.lang, inventory, options.tokenized, options.multiwords)
    else:
        if not state.corpora:
            raise InputError(
                f"Text in {lang} is tagged by that language's links, and there is no corpus in {state.root}. "
                "Run graphkit on a parallel corpus first, or name another workspace with -w."
            )
        lang, state = choose_language(lang, state.languages), linked()
        inventory, lemmas = state.inventory, any(side.lemmas for _, side in state.translations(lang))
        analysis = Analysis(lang, tokenized=options.tokenized, lemmas=lemmas)
        language = read_language(
            lang, inventory, state.stage("retags"), state.stage(f"lexicon:{lang}"), state.settings.semcor
        )
    annotator = Annotator(inventory, analysis, state.settings.semcor, options.min_confidence, language)
    return map(annotator.conllu, read_parts(source, lang, options.encoding))


def _inventory(state: State) -> Inventory:
    """An earlier release's copy of WordNet is passed over, since English text is no reason to upgrade a workspace."""
    held = state.inventory if "inventory" in state.stages else None
    return held if held and not (state.outdated and held.name == PRINCETON) else load_inventory()
