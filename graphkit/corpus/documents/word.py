"""The paragraphs of a Word document, as it would print with all changes accepted and no notes."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn

from graphkit.corpus.documents.sentences import BREAK
from graphkit.errors import InputError

W = qn("w:p").removesuffix("p")
VALUE = qn("w:val")
CHARACTERS = {"tab": " ", "ptab": " ", "br": BREAK, "cr": BREAK, "noBreakHyphen": "-"}
# `Fallback` repeats a text box for old programs, and `rt` is the reading above a Chinese character.
UNREAD = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt", "Fallback"}
# Word stores its own styles under their English names in every language.
UNREAD_STYLE = re.compile(r"(?i)toc (\d|heading)|table of figures|(footnote|endnote|annotation) reference")
LISTINGS = re.compile(r"\s*(TOC|INDEX|NOTEREF)\b")
END = "\f"  # of a paragraph


@dataclass
class _Field:
    """A field is its code, a separator, and then the text that it shows."""

    code: str = ""
    showing: bool = False


@dataclass
class _Reading:
    unread_styles: set[str]
    fields: list[_Field] = field(default_factory=list)  # those that are open, which may span paragraphs
    boxes: list[Any] = field(default_factory=list)  # text boxes, which wait for the end of their paragraph


def paragraphs(package: bytes, path: Path) -> list[str]:
    try:
        document = docx.Document(io.BytesIO(package))
        body, styles = document.element.body, document.styles.element.findall(f"{W}style")
    except Exception as error:  # python-docx passes on whatever its parts raise
        raise InputError(
            f"{path} is damaged, or is no ordinary Word document. Open it, and save it again as .docx."
        ) from error
    unread = {
        style.get(f"{W}styleId")
        for style in styles
        if UNREAD_STYLE.fullmatch(_value(style, "name") or "") or _is_hidden(style)
    }
    return [] if body is None else "".join(_pieces(body, _Reading(unread))).split(END)


def _value(element: Any, path: str) -> str | None:
    """The value of a property, which is "" if it has none and None if it is absent."""
    found = element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(VALUE, "")


def _is_hidden(element: Any) -> bool:
    return _value(element, "rPr/vanish") not in (None, "0", "false", "off")


def _pieces(parent: Any, reading: _Reading) -> Iterator[str]:
    """The parser has refused any nesting too deep for this recursion."""
    for element in parent.iterchildren("{*}*"):
        tag = element.tag.rpartition("}")[2]
        if tag in UNREAD or (tag == "sdt" and _is_generated(element)):
            continue
        if tag == "t" or tag in CHARACTERS:
            if element.tag.startswith(W) and all(map(_shows, reading.fields)):
                yield CHARACTERS.get(tag) or (element.text or "").replace("\n", " ")
        elif tag in ("fldChar", "instrText"):
            _follow_field(element, reading.fields)
        elif tag == "txbxContent":
            reading.boxes.append(element)
        elif tag == "p":
            yield from _paragraph(element, reading)
        else:
            # Even what is not shown is walked, since a field may end in it.
            pieces = list(_pieces(element, reading))
            if not (tag == "r" and _is_unread_run(element, reading)) and not (
                tag == "fldSimple" and LISTINGS.match(element.get(f"{W}instr", ""))
            ):
                yield from pieces


def _paragraph(element: Any, reading: _Reading) -> Iterator[str]:
    pieces = list(_pieces(element, reading))
    if _value(element, "pPr/pStyle") not in reading.unread_styles:
        yield from pieces
    if _value(element, "pPr/rPr/del") is None:  # a deleted paragraph mark joins two paragraphs
        yield END
    boxes, reading.boxes = reading.boxes, []
    for box in boxes:
        yield from _pieces(box, reading)


def _is_unread_run(run: Any, reading: _Reading) -> bool:
    if not len(run) or run[0].tag != f"{W}rPr":  # most runs, quickly
        return False
    return _is_hidden(run) or _value(run, "rPr/rStyle") in reading.unread_styles


def _is_generated(control: Any) -> bool:
    """A table of contents, or a form's "Click here to enter text"."""
    gallery = _value(control, "sdtPr/docPartObj/docPartGallery")
    return gallery == "Table of Contents" or _value(control, "sdtPr/showingPlcHdr") in ("", "1", "true")


def _shows(one: _Field) -> bool:
    return one.showing and not LISTINGS.match(one.code)


def _follow_field(element: Any, fields: list[_Field]) -> None:
    match element.get(f"{W}fldCharType"):
        case "begin":
            fields.append(_Field())
        case "separate" if fields:
            fields[-1].showing = True
        case "end" if fields:
            fields.pop()
        case None if fields:
            fields[-1].code = (fields[-1].code + (element.text or ""))[:100]
