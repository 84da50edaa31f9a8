"""JSON Lines: `{"translation": {"en": ..., "fr": ...}}` as Hugging Face writes it, or unnested."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from graphkit.base import limits
from graphkit.base.decoding import BLOCK
from graphkit.corpus.formats.source import Row, Source
from graphkit.corpus.formats.table import SAMPLE, column_languages
from graphkit.corpus.naming import heading_language
from graphkit.languages.tags import is_common

# What may stand between objects: an array's punctuation, comments and Markdown fences.
BETWEEN = re.compile(r"(?:[\s,\[\]\ufeff]++|(?:#|//|```).*+)*+")
LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")  # half of an emoji, which JSON can spell and Unicode cannot


def rows(source: Source) -> Iterator[Row]:
    sample = [texts for _, texts in islice(_records(source, quiet=True), SAMPLE)]
    if not sample:
        return
    keys = list(dict.fromkeys(key for texts in sample for key in texts))[: limits.LANGUAGES]
    columns = column_languages(source, keys, [("", [texts.get(key, "") for key in keys]) for texts in sample])
    langs = {key: columns.get(n) for n, key in enumerate(keys)}
    for place, texts in _records(source):
        for key in sorted(texts.keys() - langs.keys()):
            langs[key] = lang if is_common(lang := heading_language(key)) else None
            if not langs[key]:
                source.skip(f"{place}, key {key[:60]}", "a column that is not named as a language")
        yield place, [(lang, text) for key, text in texts.items() if (lang := langs[key])]


def _objects(source: Source) -> Iterator[tuple[int, dict]]:
    """Each object and its line. They may also be indented, or stand in one array."""
    decoder = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
    with source.open() as stream:
        text, at, line = "", 0, 1
        while True:
            start = BETWEEN.match(text, at).end()  # type: ignore[union-attr]
            try:
                record, end = decoder.raw_decode(text, start)
            except ValueError, RecursionError:
                if len(text) - at <= limits.LINE and (block := stream.read(BLOCK)):
                    text, at = text[at:] + block, 0
                    continue
                if start == len(text) <= at + limits.LINE:
                    return
                record = None
            line += text.count("\n", at, start)
            if not isinstance(record, dict):
                form = '{"translation": {"en": "...", "fr": "..."}}'
                raise source.error(
                    line, f"expected a whole object like {form}, within {limits.LINE:,} characters."
                )
            yield line, record
            line, at = line + text.count("\n", start, end), end


def _records(source: Source, quiet: bool = False) -> Iterator[tuple[str, dict[str, str]]]:
    for number, record in _objects(source):
        texts = record["translation"] if isinstance(record.get("translation"), dict) else record
        found = {}
        for key, text in _unzipped(texts):
            if isinstance(text, str) and key not in found:
                found[LONE_SURROGATE.sub("", key)] = LONE_SURROGATE.sub("", text)
            elif text is not None and not quiet and is_common(heading_language(key)):
                source.skip(f"line {number}", "a value that is not a single text")
        yield f"line {number}", found


def _unzipped(texts: dict) -> Iterator[tuple[str, object]]:
    """Data sets whose languages vary by row give a list of languages and a list of texts."""
    langs, translations = texts.get("language"), texts.get("translation")
    if isinstance(langs, list) and isinstance(translations, list) and len(langs) == len(translations):
        return zip(map(str, langs), translations, strict=True)
    return iter(texts.items())
