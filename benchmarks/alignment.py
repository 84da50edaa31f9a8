"""Score and time `graphkit align` on each set of `data/alignments`.

    python benchmarks/alignment.py SHARED [--peer]

`--peer` runs eflomal beside it, and takes the better error rate of its two outputs.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from common import graphkit, score, tool

SETS = {"hansards": "fr", "xlwa-es": "es", "xlwa-it": "it", "xlwa-nl": "nl", "xlwa-bg": "bg"}


def graphkit_align(files, links):
    with links.open("w") as output:
        return graphkit("align", *files, "--tokenized", output=output)[0]


def files_of(shared, name):
    return [shared / f"data/alignments/{name}.{suffix}.gz" for suffix in ("en", SETS[name], "gold")]


def compare(shared, folder, peer):
    print("set        error  precision  recall  seconds" + "  eflomal: error  seconds  ratio" * peer)
    errors = []
    for name in SETS:
        *files, gold = files_of(shared, name)
        seconds = graphkit_align(files, folder / "links")
        ours = score(shared, "align", gold, folder / "links")
        errors.append([ours["aer"]])
        row = f"{name:9} {ours['aer']:6.1f} {ours['precision']:10.1f} {ours['recall']:7.1f} {seconds:8.1f}"
        if peer:
            slower = float(tool(shared, "peer.py", "align", *files, folder / "peer").split()[-1])
            outputs = folder / "peer.grown", folder / "peer.intersection"
            errors[-1].append(min(score(shared, "align", gold, path)["aer"] for path in outputs))
            row += f" {errors[-1][1]:15.1f} {slower:8.1f} {slower / seconds:5.1f}x"
        print(row, flush=True)
    print("mean error", *(f"{mean(column):.1f}" for column in zip(*errors, strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--peer", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        graphkit_align(files_of(options.shared, "xlwa-es")[:2], folder / "links")  # Fills Numba's cache.
        compare(options.shared, folder, options.peer)


if __name__ == "__main__":
    main()
