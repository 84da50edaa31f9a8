"""What a quality level comes to in a workspace: which encoders read which sides, and how far they are trusted."""

from dataclasses import replace
from functools import partial

from graphkit.base.choices import Settings
from graphkit.base.progress import note
from graphkit.encoders import ENGLISH
from graphkit.encoders.fetching import make_ready
from graphkit.inventory import Inventory
from graphkit.languages import base_language
from graphkit.workspace.state import State


def use_quality(state: State, quality: str) -> bool:
    """Whether that is a change."""
    if changed := quality != state.quality:
        state.quality, state.tagged = quality, []
        for side in (side for corpus in state.corpora for side in corpus.sides):
            side.encoded = ""
    return changed


def tagging_level(quality: str, settings: Settings, inventory: Inventory) -> str:
    """The quality at which senses are tagged. The encoders know English synsets by ILI."""
    if quality == "fast" or not settings.encoders:
        return "fast"
    if (
        base_language(inventory.lang) == "en"
        and inventory.synsets["ili"].str.contains(r"^i\d").sum() * 2 > inventory.synsets.height
    ):
        return quality
    note(f"Tagging without an encoder, since {inventory.name} is not an English wordnet with ILI ids.")
    return "fast"


def encode(state: State, level: str) -> None:
    """Let the encoders read each side that the tagger will ask them about."""
    from graphkit.senses.encoding import encode_english, encode_translation

    ready = partial(make_ready, folder=state.models)
    for corpus in state.corpora if level in ENGLISH else []:
        english = state.view(corpus, "tokens")
        inputs = {"side": replace(english, translations=()), "inventory": state.inventory, "quality": level}
        corpus.target.encoded = encode_english.run(state.folder, ready=ready, **inputs).folder.name
        if level == "best":
            for stored, side in zip(corpus.translations, english.translations, strict=True):
                stored.encoded = encode_translation.run(state.folder, side=side, ready=ready).folder.name


def trust_in_encoder(state: State) -> dict[str, float]:
    """How far the corpora show that the multilingual encoder knows each language. Only `best` measures it."""
    return dict(state.stage("tags").read("trust").rows()) if "trust" in state.stage("tags") else {}
