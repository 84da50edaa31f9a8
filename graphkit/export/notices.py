"""The notices of the wordnets that an export draws on: in a file of their own, and inside a merged wordnet."""

import re
from pathlib import Path

from graphkit.base.escaping import NOT_XML
from graphkit.export.lmf import rights
from graphkit.inventory import Inventory
from graphkit.inventory.notices import notice, stated_terms
from graphkit.review.results import Results

FILE = "NOTICE.txt"


def write_notices(results: Results, path: Path) -> None:
    """Written with every export, since most formats have no place for a notice."""
    known = [
        f"Links that are marked known, and any {one.path.name}, draw on the wordnet that was given with --known.\n"
        + (stated_terms(one.path) or "Its file states no licence.")
        for one in results.originals()
    ]
    if not known and results.known().height:
        known = [
            "Links that are marked known draw on another wordnet. For its terms, give it with --known again."
        ]
    parts = "Pass this notice on with any file from this folder.", *known, notice(results.inventory)
    path.write_bytes("\n\n".join(parts).encode() + b"\n")


def with_notice(data: bytes, inventory: Inventory, newline: bytes) -> bytes:
    """A WN-LMF file with the inventory's notice, once. It is a comment, since the lexicon's attributes are her own."""
    text = re.sub(rf"(?<=-)(?=-)|{NOT_XML}", " ", notice(inventory)).replace("<", "&lt;")
    comment = f"<!--\n{text}\n-->\n".encode().replace(b"\n", newline)
    if comment in data or rights(inventory).encode() in data:
        return data
    end = data.rindex(b"</LexicalResource")
    return data[:end] + comment + data[end:]
