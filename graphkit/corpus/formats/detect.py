"""Which format a file has: by its suffix where that says, else by its first lines."""

import re

from graphkit.corpus.formats.source import Source
from graphkit.errors import InputError

LINE_PARALLEL = ("plain", "conllu")
SUFFIXES = {
    "conllu": r"conllu?",
    "xml": r"tmx|xlf|\w*xliff",
    "po": r"pot?",
    "delimited": r"csv",
    "xlsx": r"xls[xm]",
    "jsonl": r"jsonl?|ndjson",
}
STARTS = {
    "conllu": r"\A(\s*#.*\n)*+\s*1(-\d+)?(\t[^\t\n]*){9}",
    "xml": r"\A\s*<(\?xml|!DOCTYPE|tmx\b|xliff\b)",
    "po": r'\A(\s*#.*\n)*+\s*msg(id|ctxt) +"',
    "jsonl": r'\A\s*\{\s*"[^"\n]*"\s*:',
}
# Files that come with corpora, and are none.
OTHER_THINGS = {
    r"\A# Sentence pair \(\d+\)": "GIZA++ alignments, not a corpus. Give it with --alignments, beside its texts",
    r"\A\s*(<\?xml[^>]*>\s*)?(<!--(?s:.*?)-->\s*)*+<!(ELEMENT|ENTITY)": "a DTD, which has no sentences. Give a corpus",
    r"\A(\S+( \S+%\d:\S+)+\s*\n){3}": "sense keys, not sentences. Give it to `graphkit evaluate senses`",
    r"\A[^\0]{1,100}\0(?s:.){150,260}ustar": "a tar archive. Unpack it, and give the files in it",
}


def has_suffix(source: Source, suffixes: str) -> bool:
    return bool(re.search(rf"\.({suffixes})(\.(gz|bz2|xz|zip))*$", source.file_name, re.IGNORECASE))


def find_format(source: Source, alone: bool) -> str:
    """A key of SUFFIXES, "pipes" or "plain". A file that is `alone` has to hold all its languages itself."""
    for kind, suffixes in SUFFIXES.items():
        if has_suffix(source, suffixes):
            return kind
    for start, thing in OTHER_THINGS.items():
        if re.match(start, source.head):
            raise InputError(f"{source} holds {thing}.")
    for kind, start in STARTS.items():
        if re.match(start, source.head):
            return kind
    if alone or not source.lang:
        lines = [line for line in source.head.split("\n") if line.strip()]
        for kind, separator in (("pipes", "|||"), ("delimited", "\t")):
            if 2 * sum(separator in line for line in lines) > len(lines):
                return kind
        if has_suffix(source, "tsv|tab") and alone:
            return "delimited"
    return "plain"
