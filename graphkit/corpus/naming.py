"""Which language a file or a column is in, by its name."""

import re
from collections.abc import Sequence
from functools import lru_cache

from graphkit.errors import InputError
from graphkit.languages.tags import coded_language, declared_language, is_common, language_tag, named_language

IGNORE = "-"  # as a --lang: leave this column out
FORMAT_SUFFIX = re.compile(
    r"\.(gz|bz2|xz|zst|zip|txt|text|utf-?8|conllu?|tmx|xlf|(mq)?xlz|(sdl|m|mq)?xliff|xml|pot?|tsv|tab|csv|xls[xm]|(nd)?jsonl?)$",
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
def heading_language(heading: str) -> str | None:
    """A column's language: `es`, `spa_Latn`, `Spanish`, `text_es`, `Spanish (Mexico)`, `Español (es)`."""
    if len(heading) > 60:
        return None
    words = HEADING_WORDS.sub("", heading.lower())
    parts = [part.strip(" _-.:*\t") for part in re.split(r"[()\[\]]", words)]
    tags = [named_language(part) for part in parts if not NOT_LANGUAGES.fullmatch(part)]
    return next((declared_language(tag) for tag in tags if tag), None)


def pair_in_name(name: str, target: str) -> tuple[str, str] | None:
    """The two languages of `Foo.en-sw.tsv`. Capitals mark a region instead, as in `en-CA`."""
    for codes in re.findall(r"(?<![a-zA-Z])(?=([a-z]{2,3})[-_]([a-z]{2,3})(?![a-zA-Z]))", name):
        first, second = (None if NOT_LANGUAGES.fullmatch(code) else coded_language(code) for code in codes)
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
    if (treebank := re.fullmatch(r"([a-z]{2,3})_(\w+-ud-\w+)", stem)) and (
        lang := coded_language(treebank[1])
    ):
        return treebank[2], lang  # as Universal Dependencies names them: en_pud-ud-test
    parts = stem.split(".")
    for place in reversed(range(len(parts))):
        part = parts[place]
        if NOT_LANGUAGES.fullmatch(part.lower()) or part in STAGES:
            continue  # train.en.tok
        if pair_in_name(part, target):
            break
        # A rare language counts only as a suffix, and only by its code: `news.wal`, but not `wal.txt`.
        if (lang := coded_language(part) if place else None) or is_common(lang := named_language(part)):
            return ".".join(parts[:place] + parts[place + 1 :]), lang
        ending = re.fullmatch(r"(.+?)[-_ ]([^\W\d_]{2,}(?:[-_][A-Z]{2})?)", part)  # news_fr
        if (
            ending
            and not NOT_LANGUAGES.fullmatch(ending[2].lower())
            and is_common(lang := named_language(ending[2]))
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
