"""The page's wording: one TOML file for each language, of graphkit's own and of a team's."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graphkit.base.decoding import open_text
from graphkit.base.progress import note
from graphkit.base.storage import atomic
from graphkit.errors import InputError
from graphkit.languages.tags import language_tag

SHIPPED = Path(__file__).parent / "translations"
PLURALS = {"zero", "one", "two", "few", "many", "other"}  # Unicode's names for the forms that a number takes

type Label = str | dict[str, str]


def read_labels(folder: Path) -> dict[str, Any]:
    """The `labels` of each language, by dotted name; and which languages are the team's own."""
    labels = {path.stem: dict(_flat(_read(path))) for path in sorted(SHIPPED.glob("*.toml"))}
    english, own = labels["en"], []
    for path in sorted(folder.glob("[!.]*.toml")):
        try:
            lang = language_tag(path.stem)
        except InputError as error:
            raise InputError(f"Name {path} after its language, as in yo.toml.") from error
        labels[lang] = labels.get(lang, {}) | _checked(path, english)
        own.append(lang)
    return {"labels": labels, "ownLabels": own}


def start_translation(folder: Path, lang: str, start: str) -> Path:
    """Copy the labels of the language `start`, or of `lang` if graphkit has it, for a team to translate."""
    path, shipped = folder / f"{language_tag(lang)}.toml", {one.stem: one for one in SHIPPED.glob("*.toml")}
    if path.exists():
        raise InputError(f"{path} exists, and may hold your work. Edit it, or move it away to start again.")
    if not (source := shipped.get(path.stem) or shipped.get(language_tag(start))):
        raise InputError(f"graphkit has no labels in {start}. Start from {', '.join(sorted(shipped))}.")
    with atomic(path) as scratch:
        source.copy(scratch)
    return path


def _read(path: Path) -> dict[str, Any]:
    try:
        with open_text(path) as text:
            return tomllib.loads(text.read())
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path}, line {error.lineno}: {error.msg}. A label is written name = "text", in straight quotation marks.'
        ) from error


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict) and not value.keys() <= PLURALS:
            yield from _flat(value, f"{prefix}{name}.")
        elif value != {}:
            yield prefix + name, value


def _checked(path: Path, english: dict[str, Label]) -> dict[str, Label]:
    labels = dict(_flat(_read(path)))
    if unused := sorted(labels.keys() - english.keys()):
        note(f"{path} has labels that the page does not use: {', '.join(unused)}.")
    labels = {name: label for name, label in labels.items() if name in english and label != ""}
    for name, label in labels.items():
        if not all(isinstance(text, str) for text in _forms(label).values()) or "other" not in _forms(label):
            raise InputError(f'{path}: {name} is a text in quotation marks, or {{ one = "…", other = "…" }}.')
        if strange := sorted(blanks(label) - blanks(english[name])):
            known = " and ".join(sorted(blanks(english[name]))) or "nothing"
            raise InputError(f"{path}: {name} has {strange[0]}, but the page fills in {known} there.")
    return labels


def _forms(label: Label) -> dict[str, str]:
    return label if isinstance(label, dict) else {"other": label}


def blanks(label: Label) -> set[str]:
    """What the page fills in, such as `{count}`."""
    return {blank for text in _forms(label).values() for blank in re.findall(r"\{[^{}]*\}", text)}
