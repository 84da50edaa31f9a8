"""Language tags, from what users type and from what files, columns and their names say."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

import langcodes

from graphkit.errors import InputError
from graphkit.words import base_language

IGNORE = "-"  # as a --lang: leave this column out
FORMAT_SUFFIX = re.compile(
    r"\.(gz|bz2|xz|zst|zip|txt|text|utf-?8|conllu?|tmx|xlf|(sdl|m|mq)?xliff|xml|pot?|tsv|tab|csv|xls[xm]|(nd)?jsonl?)$",
    re.IGNORECASE,
)
# ISO 639 has a language for nearly any three letters. In names and headings, these mean something else.
NOT_LANGUAGES = re.compile(
    "all|aln|bak|big|bin|bpe|dat|dev|doc|eval|hyp|ids|idx|inp|key|log|low|mix|new|num|old|org|out|pdf|pos|raw|ref|"
    "row|rtf|seg|set|sgm|spm|src|srt|sub|tag|tar|tgt|tmp|tok|trg|trn|tst|url|val|label"
)
STAGES = ("clean", "detok", "devtest", "norm", "test", "train", "true", "valid")
HEADING_WORDS = re.compile(
    r"(?<![a-z])(source|target|src|tgt|trg|text|sentence|segment|string|translation|original|reference)s?(?![a-z])"
)


@lru_cache(4096)
def _tag(code: str) -> str | None:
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


def _language(name: str) -> str | None:
    return _tag(name) or (_tag(_english_names().get(name.strip().lower(), "")) if len(name) > 3 else None)


def language_tag(name: str) -> str:
    """The shortest BCP 47 tag: `es` for `spa` or `Spanish`, `pt-BR` for `pt_br`."""
    if tag := _language(name):
        return tag
    raise InputError(f"{name!r} is no language code. Give an ISO 639 code, such as es, swa or pt-BR.")


@lru_cache(4096)
def declared_language(name: str) -> str | None:
    """The language that a file declares. Translation tools add a region unasked, so `fr-FR` is `fr`."""
    tag = _language(name) or _tag(re.split(r"[-_.@]", name)[0])
    if not tag or "-" not in tag:
        return tag
    base = base_language(tag)
    usual = f"{base}-{langcodes.Language.get(base).maximize().territory}"
    return base if tag == usual and base != "pt" else tag  # plain `pt` is not understood as Brazilian


def is_common(tag: str | None) -> bool:
    """Whether the language has a code of two letters, which an ordinary word seldom matches by chance."""
    return tag is not None and len(base_language(tag)) == 2


@lru_cache(4096)
def heading_language(heading: str) -> str | None:
    """A column's language: `es`, `spa_Latn`, `Spanish`, `text_es`, `Spanish (Mexico)`, `Español (es)`."""
    if len(heading) > 60:
        return None
    words = HEADING_WORDS.sub("", heading.lower())
    parts = [part.strip(" _-.:*\t") for part in re.split(r"[()\[\]]", words)]
    tags = [_language(part) for part in parts if not NOT_LANGUAGES.fullmatch(part)]
    return next((declared_language(tag) for tag in tags if tag), None)


def pair_in_name(name: str, target: str) -> tuple[str, str] | None:
    """The two languages of `Foo.en-sw.tsv`. Capitals mark a region instead, as in `en-CA`."""
    for codes in re.findall(r"(?<![a-zA-Z])(?=([a-z]{2,3})[-_]([a-z]{2,3})(?![a-zA-Z]))", name):
        first, second = (None if NOT_LANGUAGES.fullmatch(code) else _tag(code) for code in codes)
        if first and second and (first == target) != (second == target):
            return first, second
    return None


def split_name(file_name: str, target: str = "en") -> tuple[str, str | None]:
    """A file's name without language and format, and its language: `news`, `es` for `news.spa.txt.gz`."""
    stem = file_name
    while FORMAT_SUFFIX.search(stem):
        stem = FORMAT_SUFFIX.sub("", stem)
    name, lang = _split_language(stem, target)
    return re.sub(r'[\x00-\x1f\x7f\ud800-\udfff<>:"/\\|?*]', "_", name).strip(". ")[:100] or "corpus", lang


def _split_language(stem: str, target: str) -> tuple[str, str | None]:
    if (treebank := re.fullmatch(r"([a-z]{2,3})_(\w+-ud-\w+)", stem)) and (lang := _tag(treebank[1])):
        return treebank[2], lang  # as Universal Dependencies names them: en_pud-ud-test
    parts = stem.split(".")
    for place in reversed(range(len(parts))):
        part = parts[place]
        if NOT_LANGUAGES.fullmatch(part.lower()) or part in STAGES:
            continue  # train.en.tok
        if pair_in_name(part, target):
            break
        # A rare language counts only as a suffix, and only by its code: `news.wal`, but not `wal.txt`.
        if (lang := _tag(part) if place else None) or is_common(lang := _language(part)):
            return ".".join(parts[:place] + parts[place + 1 :]), lang
        ending = re.fullmatch(r"(.+?)[-_ ]([a-zA-Z]{2,}(?:[-_][A-Z]{2})?)", part)  # news_fr
        if (
            ending
            and not NOT_LANGUAGES.fullmatch(ending[2].lower())
            and is_common(lang := _language(ending[2]))
        ):
            return ".".join([*parts[:place], ending[1], *parts[place + 1 :]]), lang
        break
    return stem, None


def settle(
    found: Sequence[str | None], langs: Sequence[str], what: Sequence[str], columns: bool = False
) -> list[str]:
    """A language for each file or column in `what`: the one `found`, else the next of --lang.

    With one --lang for each, they overrule what was found, unless they merely list it in another order.
    Only `columns` may be given as IGNORE.
    """
    typed = [lang for text in langs for lang in text.split(",")]
    given = [lang if columns and lang == IGNORE else language_tag(lang) for lang in typed]
    unknown = [place for place, lang in zip(what, found, strict=True) if lang is None]
    rest = list(given)
    if len(given) != len(unknown):
        for lang in found:
            if lang in rest:
                rest.remove(lang)
    if len(rest) == len(unknown):
        return [lang or rest.pop(0) for lang in found]
    if len(given) == len(found):
        return given
    problem = f"Cannot tell the language of {', '.join(unknown)}" if unknown else "--lang does not fit"
    example = " ".join(f"--lang {lang or 'CODE'}" for lang in found)
    raise InputError(
        f"{problem}. Give one code, such as en or sw, for each of {', '.join(what)}, in that order: {example}"
    )
