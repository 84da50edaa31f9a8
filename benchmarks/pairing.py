"""Score and time the pairing of sentences.

python benchmarks/pairing.py SHARED [accuracy] [links] [speed] [best]

With `best`, the accuracy is also measured with the encoder.
"""

import gzip
import random
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
from common import FAST, graphkit, score
from nltk.translate.gale_church import align_blocks

from graphkit import Workspace

SIZE, DROPPED, JOINED = 200, 0.03, 0.05


def lines_of(shared, corpus, lang):
    return (
        gzip.decompress((shared / f"data/{corpus}/{corpus}.{lang}.gz").read_bytes()).decode().split("\n")[:-1]
    )


def spoil(lines, draw):
    """What is left, as each line's text and the numbers of the lines that it was made from."""
    left, joins = [], False
    for number, line in enumerate(lines):
        if draw.random() >= DROPPED and line.strip():
            text, numbers = left.pop() if joins else ("", [])
            left.append((f"{text} {line}".strip(), [*numbers, number]))
            joins = draw.random() < JOINED
    return left


def grouped(links):
    """Beads, from pairs of sentence numbers in order."""
    beads = []
    for i, j in links:
        if not (beads and (i in beads[-1][0] or j in beads[-1][1])):
            beads.append((set(), set()))
        beads[-1][0].add(i)
        beads[-1][1].add(j)
    return {(tuple(sorted(first)), tuple(sorted(second))) for first, second in beads}


def gold(sides):
    ones, twos = ({n: at for at, (_, numbers) in enumerate(side) for n in numbers} for side in sides)
    return grouped((ones[n], twos[n]) for n in sorted(ones.keys() & twos.keys()))


def documents(shared, folder, corpus, lang, size=SIZE, between="\n"):
    """Write two folders, and return each document's spoilt sides by its name."""
    draw, found, texts = random.Random(0), {}, [lines_of(shared, corpus, side) for side in ("en", lang)]
    for start in range(0, len(texts[0]), size):
        found[name := f"{start:05}.txt"] = sides = [spoil(text[start : start + size], draw) for text in texts]
        for code, side in zip(("en", lang), sides, strict=True):
            (folder / code).mkdir(parents=True, exist_ok=True)
            (folder / code / name).write_text(between.join(text for text, _ in side) + "\n", "utf-8")
    return found


def beads_of(table):
    return {(tuple(one), tuple(two)) for one, two in table["first", "second"].rows() if one and two}


def gale_church(sides):
    return grouped(align_blocks(*([len(text) for text, _ in side] for side in sides)))


def f1(found, spoilt):
    """Strict: a bead counts only if both of its sides are exactly right."""
    both = [(beads, gold(spoilt[name])) for name, beads in found.items()]
    return round(
        200 * sum(len(one & two) for one, two in both) / sum(len(one) + len(two) for one, two in both), 1
    )


def accuracy(shared, folder):
    workspace = Workspace(folder / "none")
    for corpus, lang in (("news", "de"), ("swahili", "sw")):
        spoilt, some = documents(shared, own := folder / corpus, corpus, lang), {}
        table = workspace.pair(own / "en", own / lang, split="lines")
        print(corpus, "as two folders", f1({n: beads_of(table.filter(document=n)) for n in spoilt}, spoilt))
        sure = table.filter(pl.col("confidence") >= 0.7)
        kept = [
            bead in gold(spoilt[n]) for n in list(spoilt)[::8] for bead in beads_of(sure.filter(document=n))
        ]
        print(f"  right, of those that are sure: {100 * sum(kept) / len(kept):.1f}")
        for name in list(spoilt)[::8]:
            for quality in ("fast", *["best"] * ("best" in sys.argv)):
                alone = workspace.pair(own / "en" / name, own / lang / name, split="lines", quality=quality)
                some.setdefault(quality, {})[name] = beads_of(alone)
            some.setdefault("Gale and Church", {})[name] = gale_church(spoilt[name])
        print(
            "  every eighth document alone",
            {label: f1(found, spoilt) for label, found in some.items()},
            flush=True,
        )


def links(shared, folder):
    documents(shared, folder / "text", "news", "de", between=" ")
    inputs = {
        "paired": [shared / f"data/news/news.{lang}.gz" for lang in ("en", "de")],
        "running text": [folder / "text/en", folder / "text/de", "--documents"],
    }
    for label, given in inputs.items():
        seconds, _ = graphkit("run", *given, *FAST, "-f", "tsv", "-w", folder / label)
        scores = score(
            shared, "links", shared / "data/wordnets/de.tab.gz", folder / label / "out/de.links.tsv"
        )
        print(label, scores["top_2000"], f"{seconds:.0f} s", flush=True)


def speed(shared, folder):
    """NLTK takes time and memory by the square of the length, so it gets only short documents."""
    corpora = [("swahili", "sw"), ("turkish", "tr")]
    texts = [
        [line for corpus, lang in corpora for line in lines_of(shared, corpus, lang if n else "en")]
        for n in (0, 1)
    ]
    for size in (200, 500, 5_000, 50_000):
        sides, files = [spoil(text[:size], random.Random(n)) for n, text in enumerate(texts)], []
        for name, side in zip(("a.txt", "b.txt"), sides, strict=True):
            files.append(folder / name)
            files[-1].write_text("".join(f"{text}\n" for text, _ in side), "utf-8")
        seconds, megabytes = graphkit("pair", *files, "--split", "lines")
        print(f"{size:,} sentences: {seconds:.1f} s, {megabytes:.0f} MB", end="")
        if size <= 500:
            start = time.perf_counter()
            gale_church(sides)
            print(f"; Gale and Church {time.perf_counter() - start:.1f} s", end="")
        print(flush=True)


if __name__ == "__main__":
    parts = {"accuracy": accuracy, "links": links, "speed": speed}
    with tempfile.TemporaryDirectory() as scratch:
        for part in [name for name in sys.argv[2:] if name in parts] or parts:
            parts[part](Path(sys.argv[1]), Path(scratch))
