"""TMX translation memories, versions 1.1 to 1.4."""

from collections.abc import Iterator

from graphkit.corpus.formats.markup import inline_text, units
from graphkit.corpus.formats.mnemonics import without_mnemonics
from graphkit.corpus.formats.source import Row, Source
from graphkit.languages.tags import declared_language


def rows(source: Source) -> Iterator[Row]:
    for line, unit, _ in units(source, {"tu"}):
        place, langs, texts = f"line {line}", [], []
        for variant in unit.findall("tuv"):
            if lang := declared_language(variant.get("xml:lang") or variant.get("lang") or ""):
                langs.append(lang)
                texts.append(" ".join(map(inline_text, variant.findall("seg"))))
            else:
                source.skip(place, "a text whose language code is missing or unknown")
        if any(text.strip() for text in texts):
            yield place, list(zip(langs, without_mnemonics(texts), strict=True))
        else:
            source.skip(place, "a unit with no text")
