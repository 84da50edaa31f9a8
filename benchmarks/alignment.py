"""Score and time `graphkit align` on each set of `data/alignments`.

    python benchmarks/alignment.py SHARED [--quality best] [--peer] [--simalign DIR] [--sets NAME...] [--pairs N]

`--peer` runs eflomal beside it, and `--simalign` SimAlign. Each gets the better error rate of its two outputs.
SimAlign needs an older `tokenizers` than graphkit, so it has a folder of its own, and graphkit's PyTorch:

    pip install --target DIR transformers scikit-learn
    pip install --target DIR --no-deps simalign

`best` is fitted on the `xlwa` sets, so only `hansards` is a test of it. `scripts/fit_aligner.py` scores the others.
"""

import argparse
import gzip
import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import mean

from common import graphkit, score, tool

SETS = {"hansards": "fr", "xlwa-es": "es", "xlwa-it": "it", "xlwa-nl": "nl", "xlwa-bg": "bg"}

type Run = tuple[float, list[Path]]  # an aligner's seconds, and its files of links


def run_graphkit(files: list[Path], folder: Path, options: argparse.Namespace) -> Run:
    with (folder / "links").open("w") as output:
        seconds, _ = graphkit("align", *files, "--tokenized", "--quality", options.quality, output=output)
    return seconds, [folder / "links"]


def run_eflomal(files: list[Path], folder: Path, options: argparse.Namespace) -> Run:
    seconds = float(tool(options.shared, "peer.py", "align", *files, folder / "peer").split()[-1])
    return seconds, [folder / "peer.grown", folder / "peer.intersection"]


def run_simalign(files: list[Path], folder: Path, options: argparse.Namespace) -> Run:
    start = time.perf_counter()
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        outputs = process.submit(simalign, files, folder, options.simalign).result()
    return time.perf_counter() - start, outputs


def simalign(files: list[Path], folder: Path, installed: Path) -> list[Path]:
    """Its defaults, multilingual BERT's layer 8 by word pieces, but without the slowest of its three matchings."""
    sys.path.insert(0, str(installed))
    import torch
    from simalign import SentenceAligner

    torch.set_num_threads(int(os.environ.get("GRAPHKIT_THREADS") or os.cpu_count() or 1))
    aligner = SentenceAligner("google-bert/bert-base-multilingual-cased", matching_methods="ai")
    texts = [gzip.decompress(path.read_bytes()).decode().removesuffix("\n").split("\n") for path in files]
    found: list[dict] = [
        aligner.get_word_aligns(*pair) if all(pair) else {} for pair in zip(*texts, strict=True)
    ]
    for method in aligner.matching_methods:
        lines = (" ".join(f"{i}-{j}" for i, j in links.get(method, [])) + "\n" for links in found)
        (folder / method).write_text("".join(lines))
    return [folder / method for method in aligner.matching_methods]


def files_of(shared: Path, name: str, folder: Path, pairs: int | None) -> list[Path]:
    """Copies of a set's first pairs, or of all: the English, the translation and the gold links."""
    copies = [folder / f"{name}.{suffix}.gz" for suffix in ("en", SETS[name], "gold")]
    for copy in copies:
        with gzip.open(shared / "data/alignments" / copy.name) as whole:
            copy.write_bytes(gzip.compress(b"".join(islice(whole, pairs))))
    return copies


def cpu_seconds() -> float:
    """Of all the processes that have ended."""
    used = os.times()
    return used.children_user + used.children_system


def compare(aligners: dict[str, Callable[..., Run]], folder: Path, options: argparse.Namespace) -> None:
    print("set       aligner    error  precision  recall  seconds  ratio  CPU seconds  ratio")
    errors: dict[str, list[float]] = {aligner: [] for aligner in aligners}
    for name in options.sets:
        *files, gold = files_of(options.shared, name, folder, options.pairs)
        times = {}
        for aligner, run in aligners.items():
            before, (wall, outputs) = cpu_seconds(), run(files, folder, options)
            times[aligner] = wall, (cpu := cpu_seconds() - before)
            scores = (score(options.shared, "align", gold, path) for path in outputs)
            best = min(scores, key=lambda found: found["aer"])
            errors[aligner].append(best["aer"])
            print(
                f"{name:9} {aligner:9} {best['aer']:6.1f} {best['precision']:10.1f} {best['recall']:7.1f}",
                f"{wall:8.1f} {wall / times['graphkit'][0]:5.1f}x {cpu:12.1f} {cpu / times['graphkit'][1]:5.1f}x",
                flush=True,
            )
    print("mean error:", ", ".join(f"{aligner} {mean(own):.1f}" for aligner, own in errors.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--quality", default="fast")
    parser.add_argument("--peer", action="store_true")
    parser.add_argument("--simalign", type=Path, metavar="DIR")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--pairs", type=int, help="take only the first so many of each set")
    options = parser.parse_args()
    aligners = {"graphkit": run_graphkit}
    aligners |= {"eflomal": run_eflomal} if options.peer else {}
    aligners |= {"SimAlign": run_simalign} if options.simalign else {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        few = files_of(options.shared, "xlwa-es", folder, 60)[:2]
        run_graphkit(few, folder, options)  # Fills Numba's cache, and fetches the encoder.
        if options.simalign:
            run_simalign(files_of(options.shared, "xlwa-es", folder, 2)[:2], folder, options)
        compare(aligners, folder, options)


if __name__ == "__main__":
    main()
