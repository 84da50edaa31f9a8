"""The notices that must go with whatever copies from a wordnet."""

import html
import re
from pathlib import Path

from graphkit.base.decoding import open_text
from graphkit.inventory import PRINCETON, Inventory
from graphkit.inventory.locating import holds_xml

TERMS = "terms.txt"  # in an inventory's folder, if its file stated any
LEXICON = re.compile(r"""<Lexicon\s(?:[^>"']|"[^"]*"|'[^']*')*>""")
ATTRIBUTE = re.compile(r"""([\w:]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)


def notice(inventory: Inventory) -> str:
    """Plain text for any file that quotes the inventory: its own terms, and Princeton's if it stands on WordNet.

    >>> from graphkit.inventory import load_inventory
    >>> "WordNet 3.0 Copyright 2006 by Princeton University." in notice(load_inventory())
    True
    """
    if inventory.name == PRINCETON:
        return _princeton()
    kept = inventory.folder / TERMS
    terms = kept.read_text("utf-8") if kept.exists() else "Ask its makers for its licence."
    own = f"The senses are those of {inventory.name}.\n{terms}"
    return f"{own}\n\n{_princeton()}" if (inventory.synsets["ili"] != "").any() else own


def _princeton() -> str:
    text = Path(__file__).with_name("princeton_notice.txt").read_text("utf-8").strip()
    return f"Synsets and their English definitions derive from WordNet 3.0, whose notice follows.\n\n{text}"


def stated_terms(path: Path) -> str:
    """What a WN-LMF or OMW tab file says of itself, if that includes a licence or rights."""
    with open_text(path) as text:
        if holds_xml(path):
            heads = [
                {name: html.unescape(value) for name, _, value in ATTRIBUTE.findall(tag)}
                for tag in LEXICON.findall(text.read())
            ]
        else:
            line = text.readline()
            cells = line[1:].split("\t") if line.startswith("#") else []
            heads = [dict(zip(("label", "language", "url", "license"), cells, strict=False))]
    return "\n\n".join(filter(None, map(_terms, heads)))


def _terms(head: dict[str, str]) -> str:
    # A file that graphkit wrote has Princeton's notice, which need not be given twice.
    head["dc:rights"] = head.get("dc:rights", "").replace(_princeton(), "")
    names = {
        "label": "Title",
        "url": "Address",
        "license": "Licence",
        "citation": "Cite",
        "dc:rights": "Rights",
    }
    stated = {name: value for key, name in names.items() if (value := " ".join(head.get(key, "").split()))}
    if not stated.keys() & {"Licence", "Rights"}:
        return ""
    return "\n".join(f"{name}: {value}" for name, value in stated.items())
