"""What the formats of translation tools share: XML read within limits, and text freed of its markup."""

import html
import re
from collections.abc import Callable, Collection, Iterator
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from graphkit.base import limits
from graphkit.corpus.formats.source import Source

# XML forbids control characters, raw or by number, but tools copy them from documents all the same.
FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
FORBIDDEN_BY_NUMBER = re.compile(r"&#(x0{0,4}1?[0-9a-fA-F]|0{0,4}([12]?\d|3[01]));")
# Elements that hold the original document's own codes, in TMX and XLIFF.
CODES = {"bpt", "ept", "bx", "ex", "sc", "ec"}
PLACEHOLDERS = {"ph", "it", "ut", "x", "cp"}
GAP = "\ufffc"  # stands where a placeholder was
HTML_TAG = re.compile(
    r"""</?([a-zA-Z][\w:-]*+)(\s++[\w:-]++\s*+=\s*+("[^"<]*+"|'[^'<]*+'|[^\s<>]++))*+\s*+/?>"""
)
HTML_INLINE = {"a", "abbr", "b", "code", "em", "font", "i", "q", "small", "span", "strong", "sub", "sup", "u"}


def without_html(text: str) -> str:
    """Software messages carry HTML as if it were text."""
    if "<" in text:
        text = HTML_TAG.sub(lambda tag: "" if tag[1].lower() in HTML_INLINE else GAP, text)
    if GAP in text:  # a line break or a picture parts two words, but not a word from its full stop
        text = re.sub(f"{GAP}++(\\w?)", lambda gap: gap[1] and f" {gap[1]}", text)
    if "&" in text:
        text = re.sub(
            r"&(#?\w{1,12};)", lambda name: html.unescape(name[0]) if _is_entity(name[1]) else name[0], text
        )
    return text


def _is_entity(name: str) -> bool:
    return name in html5 or name.startswith("#")


def inline_text(element: Element | None) -> str:
    """The words of a segment, without its codes and without what a reviser deleted."""
    return "" if element is None else without_html("".join(_pieces(element)))


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag in PLACEHOLDERS:
            yield GAP
        elif child.tag not in CODES and child.get("mtype") not in ("x-sdl-deleted", "x-mq-tc-del"):
            yield from _pieces(child)
        yield child.tail or ""


# A unit's line, the unit, and the attributes that the elements around it pass down.
type Unit = tuple[int, Element, dict[str, str]]


class _Parser:
    """Builds each wanted element as a small tree, and keeps nothing else. Expat opens no file or URL."""

    def __init__(self, source: Source, wanted: Collection[str], inherited: Collection[str]) -> None:
        self.source, self.wanted, self.inherited = source, wanted, inherited
        self.units: list[Unit] = []
        self.context: list[dict[str, str]] = [{}]
        self.builder: TreeBuilder | None = None
        self.line = self.depth = self.size = 0  # of the unit being built
        self.expat = expat.ParserCreate()
        self.expat.buffer_text = True
        # Expat would put off reading a long tag, and hide its place meanwhile. The limit bounds the rereading.
        self.expat.SetReparseDeferralEnabled(False)
        self.expat.UseForeignDTD(
            True
        )  # so that `&nbsp;` comes to `undeclared`, instead of stopping the parser
        self.expat.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_NEVER)
        self.expat.StartElementHandler, self.expat.EndElementHandler = self.start, self.end
        self.expat.CharacterDataHandler = self.text
        self.expat.EntityDeclHandler, self.expat.SkippedEntityHandler = self.declared, self.undeclared

    def refuse(self, message: str) -> None:
        raise self.source.error(self.expat.CurrentLineNumber, message)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        context = self.context[-1]
        if not self.builder:
            context = context | {key: attributes[key] for key in self.inherited if key in attributes}
        self.context.append(context)
        if len(self.context) > limits.XML_DEPTH + 1:
            self.refuse(f"elements are nested more than {limits.XML_DEPTH} deep. Look for tags left open.")
        tag = tag.rpartition(":")[2]
        if not self.builder and tag in self.wanted:
            self.builder, self.size = TreeBuilder(), 0
            self.line, self.depth = self.expat.CurrentLineNumber, len(self.context)
        if self.builder:
            self.grow(100 + sum(map(len, attributes.values())))  # about what an element costs in memory
            self.builder.start(tag, attributes)

    def end(self, tag: str) -> None:
        if self.builder:
            element = self.builder.end(tag.rpartition(":")[2])
            if len(self.context) == self.depth:
                self.units.append((self.line, element, self.context[-1]))
                self.builder = None
        self.context.pop()

    def text(self, text: str) -> None:
        if self.builder:
            self.grow(len(text))
            self.builder.data(text)

    def grow(self, size: int) -> None:
        self.size += size
        if self.size > limits.LINE:
            self.refuse(f"one unit holds more than {limits.LINE:,} characters. Segment it into sentences.")

    def declared(self, name: str, _parameter: bool, value: str | None, *_where: object) -> None:
        if value is None:
            self.refuse(
                f"the entity {name} names an outside file, which is never opened. Put its text in place."
            )
        elif len(value) > limits.XML_ENTITY or re.search(r"&(?!#|(amp|lt|gt|quot|apos);)", value):
            self.refuse(
                f"the entity {name} names other entities, or has more than {limits.XML_ENTITY:,} characters. "
                "Put its text in place."
            )

    def undeclared(self, name: str, _parameter: bool) -> None:
        if f"{name};" not in html5:
            self.refuse(f"the entity &{name}; is not declared. Put its text in place.")
        self.text(html5[f"{name};"])


def units(source: Source, wanted: Collection[str], inherited: Collection[str] = ()) -> Iterator[Unit]:
    """Each element with a `wanted` name, as the file streams by. Names lose their namespace prefixes."""
    parser = _Parser(source, wanted, inherited)
    stalled = 0
    try:
        with source.open() as text:
            for block in _blocks(text.read):
                before = parser.expat.CurrentByteIndex
                parser.expat.Parse(block, False)
                stalled = stalled + len(block) if parser.expat.CurrentByteIndex == before else 0
                limits.check_line(source, parser.expat.CurrentLineNumber, stalled)
                yield from parser.units
                parser.units.clear()
        parser.expat.Parse("", True)
    except expat.ExpatError as error:
        cause = f"the XML is broken at column {error.offset + 1} ({expat.ErrorString(error.code)})"
        raise source.error(error.lineno, f"{cause}. Repair it there, or export the file again.") from error
    yield from parser.units


def _blocks(read: Callable[[int], str]) -> Iterator[str]:
    """Text that the parser will take, never cut inside a character reference."""
    size = 1 << 18
    block = read(size).lstrip("\ufeff \t\r\n")
    while block:
        if "&" in block[-10:]:
            block += read(10)
        yield FORBIDDEN_BY_NUMBER.sub(" ", FORBIDDEN.sub(" ", block))
        block = read(size)
