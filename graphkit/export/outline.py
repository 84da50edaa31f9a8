"""Where the parts of a WN-LMF file lie, in bytes, so that more can be put in and the rest left as it is."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.parsers import expat

OPENING_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*>""")
ATTRIBUTE = re.compile(rb"""(\s+([\w:.-]+)\s*=\s*)("[^"]*"|'[^']*')""")

type Edit = tuple[int, int, bytes]  # what replaces the bytes from one place to another


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    start: int
    end: int = 0
    children: list[Element] = field(default_factory=list)  # with comments, which have no tag

    @property
    def id(self) -> str:
        return self.attributes.get("id", "")

    def named(self, tag: str) -> list[Element]:
        return [child for child in self.children if child.tag == tag]

    def descendants(self) -> Iterator[Element]:
        waiting = list(self.children)
        while waiting:
            yield (element := waiting.pop())
            waiting += element.children

    def text(self, data: bytes) -> str:
        return html.unescape(OPENING_TAG.sub(b"", data[self.start : self.end]).decode()).strip()


class Synset(NamedTuple):
    id: str
    ili: str
    start: int  # of its opening tag
    members: list[str] | None
    lexicalized: bool


@dataclass
class Entry:
    id: str
    lemma: str = ""
    pos: str = ""
    synsets: list[str] = field(default_factory=list)
    senses_end: int = 0


@dataclass
class Lexicon:
    id: str
    language: str
    entries: list[Entry] = field(default_factory=list)
    synsets: list[Synset] = field(default_factory=list)
    entries_end: int = 0
    synsets_end: int = 0


def outline(data: bytes) -> tuple[list[Lexicon], set[str]]:
    """The lexicons of a UTF-8 file that has been read as a known wordnet, and every id in it."""
    parser = expat.ParserCreate("utf-8")
    lexicons: list[Lexicon] = []
    ids: set[str] = set()
    path = ["", ""]

    def close(tag: str, parent: str) -> None:
        """The DTD has senses, entries and synsets end where the next kind of element starts."""
        at = parser.CurrentByteIndex
        if parent == "LexicalEntry":
            entry = lexicons[-1].entries[-1]
            entry.senses_end = entry.senses_end or at
        elif parent == "Lexicon":
            lexicon = lexicons[-1]
            lexicon.entries_end = lexicon.entries_end or at
            lexicon.synsets_end = lexicon.synsets_end or (at if tag != "Synset" else 0)

    def start(tag: str, attributes: dict[str, str]) -> None:
        ids.add(name := attributes.get("id", ""))
        path.append(tag)
        if tag == "Lexicon":
            lexicons.append(Lexicon(name, attributes["language"]))
        if "Lexicon" not in path:  # a LexiconExtension has entries too
            return
        if tag in ("Synset", "SyntacticBehaviour"):
            close(tag, path[-2])
        lexicon = lexicons[-1]
        if tag == "LexicalEntry":
            lexicon.entries.append(Entry(name))
        elif tag == "Lemma" and path[-2] == "LexicalEntry":
            entry = lexicon.entries[-1]
            entry.lemma, entry.pos = attributes["writtenForm"], attributes["partOfSpeech"].replace("s", "a")
        elif tag == "Sense" and path[-2] == "LexicalEntry":
            lexicon.entries[-1].synsets.append(attributes["synset"])
        elif tag == "Synset":
            members = attributes["members"].split() if "members" in attributes else None
            ili, lexicalized = attributes.get("ili", ""), attributes.get("lexicalized") != "false"
            lexicon.synsets.append(Synset(name, ili, parser.CurrentByteIndex, members, lexicalized))

    def end(tag: str) -> None:
        if "Lexicon" in path:
            close("", tag)
        path.pop()

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(data, True)
    return lexicons, ids


def lexicon_elements(data: bytes) -> list[Element]:
    """The lexicons of `outline`, with every element in them."""
    parser, path = expat.ParserCreate("utf-8"), [Element("", {}, 0)]
    lexicons = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        path[-1].children.append(element := Element(tag, attributes, parser.CurrentByteIndex))
        path.append(element)
        if tag == "Lexicon":
            lexicons.append(element)

    def end(tag: str) -> None:
        element = path.pop()
        opening = OPENING_TAG.match(data, element.start)
        is_empty = opening and opening[0].endswith(b"/>")
        element.end = opening.end() if opening and is_empty else data.find(b">", parser.CurrentByteIndex) + 1

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CommentHandler = lambda _: path[-1].children.append(Element("", {}, 0))
    parser.Parse(data, True)
    return lexicons


def with_attributes(data: bytes, start: int, changes: Mapping[str, str | None]) -> Edit:
    """The opening tag at this place, with these values. None takes an attribute out."""
    tag = OPENING_TAG.match(data, start)
    assert tag
    waiting = dict(changes)

    def changed(found: re.Match[bytes]) -> bytes:
        if (name := found[2].decode()) not in waiting:
            return found[0]
        value, quote = waiting.pop(name), found[3][:1]
        return b"" if value is None else found[1] + quote + html.escape(value).encode() + quote

    text = ATTRIBUTE.sub(changed, tag[0])
    more = "".join(f' {name}="{html.escape(value)}"' for name, value in waiting.items() if value is not None)
    opening = text.rstrip(b"/> \t\r\n")
    return *tag.span(), opening + more.encode() + text[len(opening) :]


def edited(data: bytes, edits: Iterable[Edit]) -> bytes:
    pieces, done = [], 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [data[done:start], text]
        done = end
    return b"".join([*pieces, data[done:]])


def removal(element: Element, data: bytes) -> Edit:
    """Take it out, with its line if it has that to itself."""
    start = element.start
    while data[start - 1] in b" \t":
        start -= 1
    rest = re.compile(rb"[ \t]*\r?\n").match(data, element.end)
    return (
        (start, rest.end(), b"") if rest and data[start - 1] in b"\n" else (element.start, element.end, b"")
    )
