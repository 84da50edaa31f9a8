"""What a published wordnet says of itself. The user sets it, and the workspace remembers it by language."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from graphkit.errors import InputError
from graphkit.review.results import Results


class About(NamedTuple):
    id: str
    title: str
    version: str = "0.1"
    license: str = ""  # only its maker can choose one
    email: str = ""
    url: str = ""
    examples: str = "true"  # whether it quotes the corpus


def about(results: Results, lang: str) -> About:
    defaults = {"id": f"graphkit-{lang}", "title": f"Wordnet ({lang})"}
    return About(**defaults | dict(results.about.get(lang, {})))


def changed(known: Mapping[str, str], given: Mapping[str, str | bool | None]) -> dict[str, str]:
    """None leaves a field as it is, and an empty text puts its default back."""
    fields = {
        name: str(value).lower() if isinstance(value, bool) else " ".join(value.split())
        for name, value in given.items()
        if value is not None
    }
    if not re.fullmatch(r"([A-Za-z][\w.-]*)?", fields.get("id", ""), re.ASCII):
        raise InputError(f"--id takes ASCII letters, digits and hyphens, as in swa-wn, not {fields['id']!r}.")
    if not re.fullmatch(r"[\w.+-]*", fields.get("version", ""), re.ASCII):
        raise InputError(f"--version looks like 1.0 or 2027-beta, not {fields['version']!r}.")
    return {name: value for name, value in {**known, **fields}.items() if value}
