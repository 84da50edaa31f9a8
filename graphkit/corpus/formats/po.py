"""gettext catalogues, parsed by polib."""

import re
from collections.abc import Iterator

import polib

from graphkit.base import limits
from graphkit.corpus.formats.markup import without_html
from graphkit.corpus.formats.source import Row, Source
from graphkit.corpus.naming import settle
from graphkit.languages.tags import declared_language

BROKEN = 'this breaks the form msgid "..." msgstr "...". Check it and its quotes.'
# polib would drop the last letter of a line that lacks its quote, and wants a space after each marker.
WHOLE_LINE = re.compile(r'(#.*|(msg\w+(\[\d+\])?\s*)?"([^"\\]|\\.)*+")?')
UNSPACED = re.compile(r'^(#,|#~(?=\s*(msg|"))|#|msg[\w\[\]]+)\s*')
OBSOLETE_TEXT = re.compile(r'^(#~[^"]*)".*')  # which is never used, so it may be broken
PART = 1 << 18  # characters that polib is given at a time, since it holds all that it reads


def rows(source: Source) -> Iterator[Row]:
    header: dict[str, str] = {}
    langs = None
    for before, catalogue in _parts(source):
        header = header or {name.lower(): value for name, value in catalogue.metadata.items()}
        original = declared_language(header.get("x-source-language", "")) or source.target
        for entry in catalogue:
            place, forms = f"line {before + max(entry.linenum, 1)}", entry.msgstr_plural
            if entry.obsolete or not entry.msgid:
                if entry.obsolete:
                    source.skip(place, "an obsolete entry")
                continue
            pairs = [(entry.msgid, entry.msgstr or forms.get(0))]
            if entry.msgid_plural:
                pairs.append((entry.msgid_plural, forms.get(1)))
            if forms.get(2):
                source.skip(place, "plural forms after the second")
            if fuzzy := "fuzzy" in " ".join(entry.flags).split():
                source.skip(place, "a translation marked fuzzy")
            for text, translation in pairs:
                if fuzzy or not translation:
                    yield place, [(langs[0] if langs else original, without_html(text))]
                else:
                    langs = langs or _languages(source, original, header.get("language", ""))
                    yield place, [(langs[0], without_html(text)), (langs[1], without_html(translation))]


def _languages(source: Source, original: str, declared: str) -> list[str]:
    folders = (source.path.absolute() / (source.member or "")).parts
    locale = declared_language(folders[-3]) if folders[-2] == "LC_MESSAGES" else None
    found = [original, declared_language(declared) or source.lang or locale]
    return settle(found, source.langs, [f"the {side} text of {source}" for side in ("msgid", "msgstr")])


def _parts(source: Source) -> Iterator[tuple[int, polib.POFile]]:
    """Runs of whole entries, each with the number of lines before it."""
    lines: list[str] = []
    before, start, size, held, keyword = 0, 1, 0, 0, ""
    for number, line in enumerate(source.lines(), 1):
        line = " ".join(line.lstrip("\ufeff").splitlines()).strip()
        if not WHOLE_LINE.fullmatch(line):
            raise source.error(number, BROKEN)
        if keyword.startswith("msgstr") and line.startswith(("#", "msgctxt", "msgid")):
            start, held, size, keyword = number, held + size, 0, ""
            if held > PART:
                yield before, _parse(source, before, lines)
                before, held, lines = number - 1, 0, []
        keyword, size = line if line.startswith("msg") else keyword, size + len(line)
        limits.check_line(source, start, size)
        lines.append(UNSPACED.sub(r"\1 ", OBSOLETE_TEXT.sub(r'\1"-"', line)))
    if keyword and not keyword.startswith("msgstr"):
        raise source.error(start, "the file ends before this entry's msgstr. Fetch the file again.")
    yield before, _parse(source, before, lines)


def _parse(source: Source, before: int, lines: list[str]) -> polib.POFile:
    try:
        return polib.pofile("\n".join([*lines, "# end"]), encoding="utf-8")
    except OSError as error:
        raise source.error(before + int(re.findall(r"\d+", str(error))[-1]), BROKEN) from error
