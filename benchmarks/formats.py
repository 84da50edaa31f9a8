"""Count the pairs in every sample of `data/formats`, with graphkit and with independent readers.

    python benchmarks/formats.py SHARED

The other readers are lxml with XPath for TMX and XLIFF, and polib for PO. A pair is English beside another
language, with words on both sides. Exits with 1 if any count differs.
"""

import gzip
import re
import sys
import tempfile
import zipfile
from pathlib import Path

import polars as pl
import polib
from lxml import etree

from graphkit.corpus.reading import read_corpus
from graphkit.errors import InputError

CODES = "ancestor::bpt or ancestor::ept or ancestor::ph or ancestor::it or ancestor::ut"
WORDS = f".//text()[not({CODES} or ancestor::mrk[@mtype='x-sdl-deleted'])]"


def parse(path):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            data = archive.read(archive.namelist()[0])
    else:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname
    return root


def has_words(element):
    return element is not None and bool(re.sub(r"</?\w+>", "", "".join(element.xpath(WORDS))).strip())


def tmx_pairs(root):
    count = 0
    for unit in root.iter("tu"):
        codes = [
            tuv.xpath("string(@xml:lang|@lang)").lower()
            for tuv in unit.iter("tuv")
            if has_words(tuv.find("seg"))
        ]
        others = {code for code in codes if code.split("-")[0] != "en"}
        count += len(others) if len(others) < len(set(codes)) else 0
    return count


def xliff_pairs(root):
    pairs = [
        (part.find("source"), part.find("target"))
        for part in root.xpath("//segment | //trans-unit[not(seg-source)]")
    ]
    for mark in root.xpath("//trans-unit/seg-source//mrk[@mtype='seg']"):
        partners = mark.xpath("ancestor::trans-unit/target//mrk[@mid=$mid]", mid=mark.get("mid"))
        pairs += [(mark, partner) for partner in partners]
    return sum(has_words(source) and has_words(target) for source, target in pairs)


def independent_pairs(path):
    """None for the folders that hold no parallel text."""
    match path.parent.name:
        case "po":
            return len(polib.pofile(str(path)).translated_entries())
        case "tmx":
            return tmx_pairs(parse(path))
        case "xliff" | "xliff2":
            return xliff_pairs(parse(path))


def graphkit_pairs(path):
    """The number of pairs, and what was skipped or why there are none."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            reading = read_corpus([path], Path(folder))
        except InputError as error:
            return 0, str(error).removeprefix(f"{path} ")
        texts = [reading.target, *reading.translations]
        english, *others = (pl.read_parquet(text.folder / "sentences-*")["text"] != "" for text in texts)
        skipped = "; ".join(f"skipped {count}: {reason}" for reason, count in reading.skipped.items())
        return sum((english & other).sum() for other in others), skipped


def main(shared):
    files = sorted((shared / "data" / "formats").glob("*/*"))
    agreed = total = 0
    print("| File | graphkit | Other reader | Note |\n|---|--:|--:|---|")
    for path in files:
        (ours, note), theirs = graphkit_pairs(path), independent_pairs(path)
        agreed, total = agreed + (ours == (theirs or 0)), total + ours
        print(f"| {path.parent.name}/{path.name} | {ours} | {'' if theirs is None else theirs} | {note} |")
    print(f"\n{agreed} of {len(files)} files agree; {total:,} pairs in all.")
    return 0 if files and agreed == len(files) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
