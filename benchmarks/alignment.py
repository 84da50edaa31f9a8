"""Score and time `graphkit align` on each set of `data/alignments`.

    python benchmarks/alignment.py SHARED [--peer] [--scale PAIRS ...]

`--peer` runs eflomal beside it, and takes the better error rate of its two outputs. `--scale` instead
measures time and memory on corpora made from Hansards, with a vocabulary that keeps growing.
"""

import argparse
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path
from statistics import mean

SETS = {"hansards": "fr", "xlwa-es": "es", "xlwa-it": "it", "xlwa-nl": "nl", "xlwa-bg": "bg"}
GRAPHKIT = Path(sys.executable).with_name("graphkit")


def graphkit_align(files, links):
    """The whole command's seconds and peak megabytes."""
    start = time.perf_counter()
    with links.open("w") as output:
        process = subprocess.Popen(
            [GRAPHKIT, "align", *files, "--tokenized"], stdout=output, stderr=subprocess.PIPE
        )
        notes = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(notes.decode())
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def tool(shared, name, *arguments):
    return subprocess.check_output([sys.executable, shared / "tools" / name, "align", *arguments], text=True)


def files_of(shared, name):
    return [shared / f"data/alignments/{name}.{suffix}.gz" for suffix in ("en", SETS[name], "gold")]


def compare(shared, folder, peer):
    print("set        error  precision  recall  seconds" + "  eflomal: error  seconds  ratio" * peer)
    errors = []
    for name in SETS:
        *files, gold = files_of(shared, name)
        seconds, _ = graphkit_align(files, folder / "links")
        ours = json.loads(tool(shared, "score.py", gold, folder / "links"))
        errors.append([ours["aer"]])
        row = f"{name:9} {ours['aer']:6.1f} {ours['precision']:10.1f} {ours['recall']:7.1f} {seconds:8.1f}"
        if peer:
            slower = float(tool(shared, "peer.py", *files, folder / "peer").split()[-1])
            outputs = folder / "peer.grown", folder / "peer.intersection"
            errors[-1].append(
                min(json.loads(tool(shared, "score.py", gold, path))["aer"] for path in outputs)
            )
            row += f" {errors[-1][1]:15.1f} {slower:8.1f} {slower / seconds:5.1f}x"
        print(row, flush=True)
    print("mean error", *(f"{mean(column):.1f}" for column in zip(*errors, strict=True)))


def grow(path, copy, pairs):
    """Repeat a text, and in each round respell a third of its rare words, so that new words keep coming."""
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        sentences = [line.split() for line in file]
    counts = Counter(word for sentence in sentences for word in sentence)
    rare = [word for word, count in counts.items() if count < 20]
    with copy.open("w", encoding="utf-8") as file:
        for first in range(0, pairs, len(sentences)):
            chosen = random.Random(first).sample(rare, len(rare) // 3)
            new = {word: f"{zlib.crc32(f'{first}{word}'.encode()) % 4096:x}{word}" for word in chosen}
            file.writelines(
                " ".join(map(new.get, words, words)) + "\n" for words in sentences[: pairs - first]
            )


def scale(shared, folder, sizes):
    print("    pairs  seconds  megabytes")
    files = folder / "grown.en", folder / "grown.fr"
    for pairs in sizes:
        for path, copy in zip(files_of(shared, "hansards")[:2], files, strict=True):
            grow(path, copy, pairs)
        seconds, megabytes = graphkit_align(files, folder / "links")
        print(f"{pairs:9,} {seconds:8.1f} {megabytes:10.0f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--peer", action="store_true")
    parser.add_argument("--scale", type=int, nargs="+", metavar="PAIRS")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        graphkit_align(files_of(options.shared, "xlwa-es")[:2], folder / "links")  # Fills Numba's cache.
        if options.scale:
            scale(options.shared, folder, options.scale)
        else:
            compare(options.shared, folder, options.peer)


if __name__ == "__main__":
    main()
