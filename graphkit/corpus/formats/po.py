"""gettext catalogues, an entry at a time. polib would hold the whole file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from graphkit.corpus import limits
from graphkit.corpus.formats.markup import without_html
from graphkit.corpus.formats.source import Row, Source
from graphkit.corpus.languages import declared_language, settle

STRING = re.compile(r'(msgctxt|msgid|msgid_plural|msgstr(?:\[\d+\])?)?\s*"((?:[^"\\]++|\\.)*+)"')
ESCAPE = re.compile(r"\\(.)")


@dataclass
class Entry:
    line: int = 0
    fuzzy: bool = False
    parts: dict[str, list[str]] = field(default_factory=dict)

    def __getitem__(self, keyword: str) -> str:
        text = "".join(self.parts.get(keyword, ()))
        return ESCAPE.sub(lambda escape: "\n" if escape[1] in "abfnrtv" else escape[1], text)


def rows(source: Source) -> Iterator[Row]:
    header, langs = "", None
    for entry in _entries(source):
        place = f"line {entry.line}"
        if not entry["msgid"]:
            header = header or entry["msgstr"]
            continue
        pairs = [(entry["msgid"], entry["msgstr"] or entry["msgstr[0]"])]
        if "msgid_plural" in entry.parts:
            pairs.append((entry["msgid_plural"], entry["msgstr[1]"]))
        if entry["msgstr[2]"]:
            source.skip(place, "plural forms after the second")
        if entry.fuzzy:
            source.skip(place, "a translation marked fuzzy")
        for original, translation in pairs:
            if entry.fuzzy or not translation:
                yield place, [(langs[0] if langs else _original(source, header), without_html(original))]
                continue
            langs = langs or _languages(source, header)
            yield place, [(langs[0], without_html(original)), (langs[1], without_html(translation))]


def _field(header: str, name: str) -> str | None:
    found = re.search(rf"^{name}:(.*)", header, re.MULTILINE | re.IGNORECASE)
    return declared_language(found[1].strip()) if found else None


def _original(source: Source, header: str) -> str:
    return _field(header, "X-Source-Language") or source.target


def _languages(source: Source, header: str) -> list[str]:
    folders = (source.path.absolute() / (source.member or "")).parts
    locale = declared_language(folders[-3]) if folders[-2] == "LC_MESSAGES" else None
    found = [_original(source, header), _field(header, "Language") or source.lang or locale]
    return settle(found, source.langs, [f"the {side} text of {source}" for side in ("msgid", "msgstr")])


def _entries(source: Source) -> Iterator[Entry]:
    entry, keyword, size = Entry(), "", 0
    for number, line in enumerate(source.lines(), 1):
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        if keyword.startswith("msgstr") and line.startswith(("#", "msgctxt", "msgid")):
            yield entry
            entry, keyword, size = Entry(), "", 0
        if line.startswith("#,") and "fuzzy" in line:
            entry.fuzzy = True
        elif re.match(r"#~\s*msgid\s", line):
            source.skip(f"line {number}", "an obsolete entry")
            entry.fuzzy = False  # the flag was this entry's
        elif not line.startswith("#"):
            string = STRING.fullmatch(line)
            if not string or not (string[1] or keyword) or string[1] in entry.parts:
                raise source.error(
                    number, 'this breaks the form msgid "..." msgstr "...". Check it and its quotes.'
                )
            keyword, size = string[1] or keyword, size + len(line)
            entry.line = entry.line or number
            entry.parts.setdefault(keyword, []).append(string[2])
            limits.check_line(source, entry.line, size)
    if keyword.startswith("msgstr"):
        yield entry
    elif keyword:
        raise source.error(entry.line, "the file ends before this entry's msgstr. Fetch the file again.")
