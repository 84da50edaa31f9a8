"""Spoil two corpora in the ways that real ones are spoilt, and score what is published from each.

python benchmarks/dirty.py SHARED [fr] [tr]
"""

import gzip
import random
import sys
import tempfile
from pathlib import Path

from common import score

from graphkit import Workspace
from graphkit.errors import InputError


def lines(shared, name, lang):
    return gzip.decompress((shared / f"data/{name}/{name}.{lang}.gz").read_bytes()).decode().split("\n")[:-1]


def spoilt(english, source, other):
    """Each version's two sides. `other` has more pairs, from other texts: half as many."""
    more, translated = other
    shuffled = random.Random(0).sample(translated, len(translated))
    mixed = list(zip(english, source, strict=True))
    for at, pair in zip(range(len(mixed), 0, -2), zip(more, shuffled, strict=True), strict=False):
        mixed.insert(at, pair)
    at, third = len(english) // 4, len(more) // 3
    return {
        "clean": (english, source),
        "four times over": (english * 4, source * 4),
        "with untranslated lines": (english + more, source + more),
        "with unrelated pairs at the end": (english + more, source + shuffled),
        "with unrelated pairs throughout": tuple(zip(*mixed, strict=True)),
        "with a few pairs swapped": (english + translated[:third], source + more[:third]),
        "with a line moved to the end": (english, source[:at] + source[at + 1 :] + [source[at]]),
        "with 500 lines moved to the end": (
            english,
            source[:at] + source[at + 500 :] + source[at : at + 500],
        ),
        "with a line moved by 60": (
            english,
            source[:at] + source[at + 1 : at + 61] + [source[at]] + source[at + 61 :],
        ),
        "swapped": (source, english),
        "with no English": (source, translated * 2),
        "sorted": (english, sorted(source)),
    }


def main(shared, folder, langs):
    for lang in langs:
        if lang == "fr":
            english, source = (lines(shared, "news", side) for side in ("en", "fr"))
            versions = spoilt(english[:6000], source[:6000], (english[6000:9000], source[6000:9000]))
        else:  # all of its Turkish is in use, so the unrelated lines are made by joining halves of others
            english, source = (lines(shared, "turkish", side) for side in ("en", "tr"))
            joined = [
                f"{a[: len(a) // 2]} {b[len(b) // 2 :]}"
                for a, b in zip(source[::2], source[::-2], strict=True)
            ]
            versions = spoilt(english, source, (lines(shared, "news", "en")[: len(joined)], joined))
        for number, (label, sides) in enumerate(versions.items()):
            files = [folder / f"text.{side}" for side in ("en", lang)]
            for file, side in zip(files, sides, strict=True):
                file.write_text("".join(f"{line}\n" for line in side), "utf-8")
            with Workspace(folder / f"{lang}-{number}") as workspace:
                try:
                    (links,) = workspace.run(*files, formats="tsv", quality="fast")
                except InputError as error:
                    print(f"{lang} {label}: refused. {error}", flush=True)
                    continue
                published, aside = workspace.links()["publish"].sum(), workspace.status()["set_aside"]
            precision = score(shared, "links", shared / f"data/wordnets/{lang}.tab.gz", links)[
                "published_precision"
            ]
            print(f"{lang} {label}: {published:,} published, at {precision}; set aside {aside}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch), sys.argv[2:] or ["fr", "tr"])
