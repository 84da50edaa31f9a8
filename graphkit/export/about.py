"""What a published wordnet says of itself. The user sets it, and the workspace remembers it by language."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from graphkit.errors import InputError
from graphkit.workspace.state import State


class About(NamedTuple):
    id: str
    title: str
    version: str = "0.1"
    license: str = ""  # only its maker can choose one
    email: str = ""
    url: str = ""
    examples: str = "true"  # whether it quotes the corpus


def about(state: State, lang: str) -> About:
    defaults = {"id": f"graphkit-{lang}", "title": f"Wordnet ({lang})"}
    return About(**defaults | state.about.get(lang, {}))


def remember(state: State, lang: str | None, given: Mapping[str, str | bool | None]) -> None:
    """None leaves a field as it is, and an empty text puts its default back."""
    langs = [state.language(lang)] if lang else state.languages
    fields = {
        name: str(value).lower() if isinstance(value, bool) else " ".join(value.split())
        for name, value in given.items()
        if value is not None
    }
    if fields.get("id") and len(langs) > 1:
        raise InputError(f"Each wordnet needs an id of its own. Name one of {', '.join(langs)} with --lang.")
    if not re.fullmatch(r"([A-Za-z][\w.-]*)?", fields.get("id", ""), re.ASCII):
        raise InputError(f"--id takes ASCII letters, digits and hyphens, as in swa-wn, not {fields['id']!r}.")
    if not re.fullmatch(r"[\w.+-]*", fields.get("version", ""), re.ASCII):
        raise InputError(f"--version looks like 1.0 or 2027-beta, not {fields['version']!r}.")
    for tag in langs if fields else ():
        merged = state.about.get(tag, {}) | fields
        state.about[tag] = {name: value for name, value in merged.items() if value}
