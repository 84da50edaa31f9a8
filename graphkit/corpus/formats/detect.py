"""Which format a file has: by its suffix where that says, else by its first lines."""

import re

from graphkit.corpus.formats.source import Source
from graphkit.errors import InputError

LINE_PARALLEL = ("plain", "conllu")
SUFFIXES = {
    "conllu": r"conllu?",
    "tmx": r"tmx",
    "xliff": r"xlf|\w*xliff",
    "po": r"pot?",
    "delimited": r"csv",
    "xlsx": r"xls[xm]",
    "jsonl": r"jsonl?|ndjson",
}
PROLOG = r"(?s)\A(\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(\[.*?\]\s*)?>)*+"
STARTS = {
    "conllu": r"\A(\s*#.*\n)*+\s*1(-\d+)?(\t[^\t\n]*){9}",
    "tmx": PROLOG + r"<(\w+:)?tmx\b",
    "xliff": PROLOG + r"<(\w+:)?xliff\b",
    "po": r'\A(\s*#.*\n)*+\s*msg(id|ctxt) +"',
    "jsonl": r'\A[\s\[]*\{\s*"[^"\n]*"\s*:',
}
# Files that come with corpora, and are none.
OTHER_THINGS = {
    r"\A#.*\n.*\nNULL \(\{": "GIZA++ alignments. Give it with --alignments, beside the texts themselves",
    r"\A(\S+( \S+%\d:\S+)+\s*\n){3}": "sense keys, and no sentences. Give a parallel corpus",
    r"\A[^\0]{1,100}\0(?s:.){150,260}ustar": "a tar archive. Unpack it, and give the files in it",
    PROLOG + "<!(ELEMENT|ENTITY)": "a DTD, and no sentences. Give a parallel corpus",
    PROLOG + "<LexicalResource": "a WN-LMF wordnet, and no sentence pairs. Give a parallel corpus",
    PROLOG + r"<corpus\s+lang=": "Senseval XML in one language, so no pairs. Give a parallel corpus",
    r"\A\s*<\?xml": "XML that is neither TMX nor XLIFF. Export it as one of those, or as plain text",
}


def has_suffix(source: Source, suffixes: str) -> bool:
    return bool(re.search(rf"\.({suffixes})(\.(gz|bz2|xz|zst|zip))*$", source.file_name, re.IGNORECASE))


def find_format(source: Source, alone: bool) -> str:
    """A key of SUFFIXES, "pipes" or "plain". A file that is `alone` has to hold all its languages itself."""
    if not has_suffix(source, SUFFIXES["xlsx"]) and not source.head:
        raise InputError(f"{source} is empty. Check that it is the right file.")
    for kind, suffixes in SUFFIXES.items():
        if has_suffix(source, suffixes):
            return kind
    if source.lang and not alone and not has_suffix(source, "xml"):
        return (
            "conllu" if re.match(STARTS["conllu"], source.head) else "plain"
        )  # whatever its sentences look like
    for kind, start in STARTS.items():
        if re.match(start, source.head):
            return kind
    for start, thing in OTHER_THINGS.items():
        if re.match(start, source.head):
            raise InputError(f"{source} holds {thing}.")
    lines = [line for line in source.head.split("\n") if line.strip()]
    for kind, separator in (("pipes", "|||"), ("delimited", "\t")):
        if 2 * sum(separator in line for line in lines) > len(lines):
            return kind
    return "delimited" if alone and has_suffix(source, "tsv|tab") else "plain"
