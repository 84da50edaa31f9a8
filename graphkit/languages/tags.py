"""Language tags, from what users type and what files declare."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

import langcodes

from graphkit.errors import InputError
from graphkit.languages import base_language

# What widely translated languages call themselves. They also count without their accents.
OWN_NAMES = """
ar:العربية bn:বাংলা ca:català cs:čeština da:dansk de:deutsch el:ελληνικά es:español
es:castellano fa:فارسی fi:suomi fr:français he:עברית hi:हिन्दी hu:magyar it:italiano
ja:日本語 ko:한국어 nl:nederlands no:norsk pl:polski pt:português ro:română ru:русский
sv:svenska tr:türkçe uk:українська yo:yorùbá zh:中文
"""


@lru_cache(4096)
def coded_language(code: str) -> str | None:
    code = code.strip().replace("@latin", "-Latn").replace("@cyrillic", "-Cyrl")
    if not re.fullmatch(r"[a-zA-Z]{2,3}([-_][a-zA-Z0-9]{1,8}){0,5}", code) or not langcodes.tag_is_valid(
        code
    ):
        return None
    tag = langcodes.standardize_tag(code, macro=True)
    if base_language(tag) in ("und", "mul", "zxx"):
        return None
    # langcodes would rename Tagalog as Filipino.
    return tag if code.lower().startswith("fil") else re.sub(r"^fil\b", "tl", tag)


@cache
def _english_names() -> dict[str, str]:
    from langcodes.registry_parser import parse_registry

    languages = [entry for entry in parse_registry() if entry["Type"] == "language"]
    languages.sort(key=lambda entry: -len(entry["Subtag"]))  # so that the shortest code wins
    names = {
        name.split(" (")[0].lower(): entry["Subtag"] for entry in languages for name in entry["Description"]
    }
    return names | {"greek": "el", "farsi": "fa", "mandarin": "zh"}


@cache
def _own_names() -> dict[str, str]:
    from anyascii import anyascii

    names = {name: code for code, name in (entry.split(":") for entry in OWN_NAMES.split())}
    return names | {anyascii(name): code for name, code in names.items() if name < "z"}


def named_language(name: str) -> str | None:
    """By its code, its English name or its own.

    >>> [*map(named_language, ["spa", "Spanish", "Español", "espanol", "Madrid"])]
    ['es', 'es', 'es', 'es', None]
    """
    if own := _own_names().get(unicodedata.normalize("NFC", name.strip().lower())):
        return own
    return coded_language(name) or (
        coded_language(_english_names().get(name.strip().lower(), "")) if len(name) > 3 else None
    )


def language_name(lang: str) -> str:
    """`English` for `en`."""
    return next((name.title() for name, code in _english_names().items() if code == lang), lang)


def language_tag(name: str) -> str:
    """The shortest BCP 47 tag: `es` for `spa` or `Spanish`, `pt-BR` for `pt_br`."""
    if tag := named_language(name):
        return tag
    raise InputError(f"{name!r} is no language code. Give an ISO 639 code, such as es, swa or pt-BR.")


@lru_cache(4096)
def declared_language(name: str) -> str | None:
    """The language that a file declares. Translation tools add a region unasked, so `fr-FR` is `fr`."""
    tag = named_language(name) or coded_language(re.split(r"[-_.@]", name)[0])
    if not tag or "-" not in tag:
        return tag
    base = base_language(tag)
    with_main_region = f"{base}-{langcodes.Language.get(base).maximize().territory}"
    return (
        base if tag == with_main_region and base != "pt" else tag
    )  # plain `pt` is not understood as Brazilian


def covers(general: str, lang: str) -> bool:
    """Whether what is said of the language `general` holds for `lang`.

    >>> covers("fr", "fr-CA"), covers("fr-CA", "fr"), covers("zh-Hans", "zh"), covers("zh-Hant", "zh")
    (True, False, True, False)
    """
    if general in (lang, base_language(lang)):
        return True
    wide, narrow = (langcodes.Language.get(declared_language(tag) or tag) for tag in (general, lang))
    same_writing = (wide.language, wide.maximize().script) == (narrow.language, narrow.maximize().script)
    return same_writing and wide.territory in (None, narrow.territory)


def meant_by(tag: str, among: Sequence[str]) -> list[str]:
    """The language itself if it is among these, or else those that it covers."""
    return [tag] if tag in among else [lang for lang in among if covers(tag, lang)]


def languages_named(name: str, loaded: Sequence[str]) -> list[str]:
    if found := meant_by(language_tag(name), loaded):
        return found
    raise InputError(f"Nothing is loaded in {name}. The workspace has: {', '.join(loaded)}.")


def is_common(tag: str | None) -> bool:
    """Whether the language has a code of two letters, which an ordinary word seldom matches by chance."""
    return tag is not None and len(base_language(tag)) == 2


def choose_language(name: str | None, among: Sequence[str]) -> str:
    """The one of a workspace's languages that the user means.

    >>> choose_language("Portuguese", ["es", "pt-BR"])
    'pt-BR'
    """
    wanted = name and language_tag(name)
    close = [lang for lang in among if wanted in (None, lang, base_language(lang))]
    if wanted in close or len(close) == 1:
        return wanted if wanted in close else close[0]
    cause = f"Nothing is loaded in {name}" if name and not close else "There are several languages"
    raise InputError(f"{cause}. Choose one with --lang: {', '.join(among)}.")
