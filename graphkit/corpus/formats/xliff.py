"""XLIFF 1 and 2, as Trados, memoQ and others write it. Suggestions from a memory are not translations."""

from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element

from graphkit.corpus.formats.markup import inline_text, units
from graphkit.corpus.formats.source import Row, Source
from graphkit.corpus.naming import settle
from graphkit.languages.tags import declared_language

INHERITED = ("source-language", "target-language", "srcLang", "trgLang", "translate")
UNTRANSLATED = ("new", "needs-translation")  # states in which a target may be a mere copy of its source


def rows(source: Source) -> Iterator[Row]:
    from_name = source.lang if source.lang != source.target else None

    @cache
    def languages(first: str, second: str) -> list[str]:
        found = [declared_language(first), declared_language(second) or from_name]
        return settle(found, source.langs, [f"the {side} text of {source}" for side in ("source", "target")])

    for line, unit, context in units(source, {"trans-unit", "unit"}, INHERITED):
        place = f"line {line}"
        if context.get("translate") == "no":
            source.skip(place, "a unit marked as not for translation")
            continue
        first = context.get("source-language") or context.get("srcLang") or _stated(unit, "source")
        second = context.get("target-language") or context.get("trgLang") or _stated(unit, "target")
        target = unit.find("target")
        may_be_copy = target is not None and target.get("state") in UNTRANSLATED
        for texts in (tuple(map(inline_text, pair)) for pair in _segments(unit)):
            if may_be_copy and texts[0] == texts[1]:
                source.skip(place, "a target that only copies its source")
                texts = (texts[0], "")
            if not "".join(texts).strip():
                source.skip(place, "a unit with no text")
            elif texts[1].strip():
                yield place, list(zip(languages(first, second), texts, strict=True))
            else:  # a file that is still to be translated need not name a second language
                yield place, [(declared_language(first) or languages(first, second)[0], texts[0])]


def _stated(unit: Element, side: str) -> str:
    element = unit.find(side)
    return "" if element is None else element.get("xml:lang", "")


def _segments(unit: Element) -> list[tuple[Element | None, Element | None]]:
    """Source and target, sentence by sentence where the unit is segmented."""
    if unit.tag == "unit":
        return [(segment.find("source"), segment.find("target")) for segment in unit.findall("segment")]
    sources, targets = (
        {mark.get("mid"): mark for mark in unit.iterfind(f"{side}//mrk[@mtype='seg']")}
        for side in ("seg-source", "target")
    )
    if sources and targets and targets.keys() <= sources.keys():
        return [(mark, targets.get(number)) for number, mark in sources.items()]
    return [(unit.find("source"), unit.find("target"))]
