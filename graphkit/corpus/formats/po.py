"""gettext catalogues, parsed by polib."""

import re
from collections.abc import Iterator

import polib

from graphkit.base import limits
from graphkit.corpus.formats.markup import without_html
from graphkit.corpus.formats.messages import ARE_CREDITS, CREDITS, OTHER_PLURALS, Forms, plural_forms
from graphkit.corpus.formats.mnemonics import without_mnemonics
from graphkit.corpus.formats.source import Row, Source
from graphkit.corpus.naming import settle
from graphkit.languages.tags import declared_language

BROKEN = 'this breaks the form msgid "..." msgstr "...". Check it and its quotes.'
# polib would drop the last letter of a line that lacks its quote, and wants a space after each marker.
WHOLE_LINE = re.compile(r'(#.*|(msg\w+(\[\d+\])?\s*)?"([^"\\]|\\.)*+")?')
UNSPACED = re.compile(r'^(#,|#~(?=\s*(msg|"))|#|msg[\w\[\]]+)\s*')
OBSOLETE_TEXT = re.compile(r'^(#~[^"]*)".*')  # which is never used, so it may be broken
# polib leaves these escapes as they are. The last branch steps over the others, so that \\303 is none.
BYTE_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(a)|.)")
PART = 1 << 18  # characters that polib is given at a time, since it holds all that it reads


def rows(source: Source) -> Iterator[Row]:
    header: dict[str, str] = {}
    langs = None
    for before, catalogue in _parts(source):
        header = header or {name.lower(): value for name, value in catalogue.metadata.items()}
        original = declared_language(header.get("x-source-language", "")) or source.target
        forms = plural_forms(header.get("plural-forms", ""))
        for entry in catalogue:
            line = before + max(entry.linenum, 1)
            place = f"line {line}"
            if entry.obsolete or CREDITS.fullmatch(entry.msgid):
                source.skip(place, "an obsolete entry" if entry.obsolete else ARE_CREDITS)
                continue
            if not entry.msgid:
                continue
            if fuzzy := "fuzzy" in " ".join(entry.flags).split():
                source.skip(place, "a translation marked fuzzy")
            for pair in _pairs(source, place, entry, forms):
                texts = [pair[0], "" if fuzzy else pair[1]]
                text, translation = without_mnemonics(
                    [without_html(_decoded(source, line, text)) for text in texts]
                )
                if texts[1]:
                    langs = langs or _languages(source, original, header.get("language", ""))
                    yield place, [(langs[0], text), (langs[1], translation)]
                else:
                    yield place, [(langs[0] if langs else original, text)]


def _pairs(source: Source, place: str, entry: polib.POEntry, forms: Forms | None) -> list[tuple[str, str]]:
    translations = entry.msgstr_plural
    if not entry.msgid_plural:
        return [(entry.msgid, entry.msgstr or translations.get(0, ""))]
    if not forms and len(translations) > 2:
        source.skip(place, "plural forms with no Plural-Forms rule to tell them apart")
        return [(entry.msgid, ""), (entry.msgid_plural, "")]
    one, many = forms or (0, 1)
    if any(text for form, text in translations.items() if form not in (one, many)):
        source.skip(place, OTHER_PLURALS)
    plural = "" if many is None else translations.get(many, "")
    return [(entry.msgid, entry.msgstr or translations.get(one, "")), (entry.msgid_plural, plural)]


def _byte(escape: re.Match[str]) -> str:
    """An escaped byte, kept as a surrogate until its entry is whole, since a letter may span two lines."""
    if not escape.lastindex:
        return escape[0]
    value = 7 if escape[3] else int(escape[escape.lastindex], 8 if escape[1] else 16) & 0xFF
    return polib.escape(bytes([max(value, ord(" "))]).decode("ascii", "surrogateescape"))


def _decoded(source: Source, line: int, text: str) -> str:
    """Escaped bytes are in the catalogue's own encoding."""
    if not re.search("[\udc80-\udcff]", text):
        return text
    encoding = "utf-8" if source.encoding.lower().startswith("utf") else source.encoding
    try:
        return text.encode(encoding, "surrogateescape").decode(encoding)
    except UnicodeError as error:
        raise source.error(
            line,
            f"this entry's escapes are not {encoding} text. Repair them, or correct the header's charset.",
        ) from error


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
        line = BYTE_ESCAPE.sub(_byte, line)
        lines.append(UNSPACED.sub(r"\1 ", OBSOLETE_TEXT.sub(r'\1"-"', line)))
    if keyword and not keyword.startswith("msgstr"):
        raise source.error(start, "the file ends before this entry's msgstr. Fetch the file again.")
    yield before, _parse(source, before, lines)


def _parse(source: Source, before: int, lines: list[str]) -> polib.POFile:
    try:
        return polib.pofile("\n".join([*lines, "# end"]), encoding="utf-8")
    except OSError as error:
        raise source.error(before + int(re.findall(r"\d+", str(error))[-1]), BROKEN) from error
