"""Fit the trees that mix the HMM with the encoder, and print each set's scores from a fit that left it out.

python scripts/fit_aligner.py SHARED [--keep DIR]

The trees learn from the gold links of XL-WA. Each pair is also shown with its translation backwards, or they would
learn that a function word belongs to the word after it, which is wrong for Hindi or Japanese. Hansards is only scored.
So are copies of the sets in which some words are disguised, as in a language that the encoder hardly knows.
"""

import gzip
import json
import random
import subprocess
import sys
import tempfile
import zlib
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
import polars as pl
from boosting import boost
from calibration import calibration_error
from command_line import folders

from graphkit import models
from graphkit.align.decoding import Scored, decode_hmm, score
from graphkit.align.features import candidates, names
from graphkit.align.given import pharaoh
from graphkit.align.grids import Grid, Tokens, grids
from graphkit.align.mixing import ENCODER, mix
from graphkit.align.text import read_batches
from graphkit.align.training import read_model, train_aligner
from graphkit.align.trust import agreement, trust_from
from graphkit.base.shards import bitexts
from graphkit.base.storage import Tables
from graphkit.corpus.screening import set_aside
from graphkit.workspace.aligning import read_bitext

FITTED = {"xlwa-es": "es", "xlwa-it": "it", "xlwa-nl": "nl", "xlwa-bg": "bg"}
LANGS = FITTED | {"hansards": "fr"}
DISGUISED = [("xlwa-es", 25), ("xlwa-es", 50), ("xlwa-es", 100), ("xlwa-bg", 50)]  # percent of the words
TREES, LEAVES = 200, 31
CELL = ["sentence", "target", "source"]


class Sample(NamedTuple):
    """The pairs of a set that have gold links."""

    gold: Path
    scored: Scored
    grids: list[Grid]
    agreement: float


def lines(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().removesuffix("\n").split("\n")


def disguise(text: list[str], percent: int) -> list[str]:
    """Swap the letters of some words. Those that begin alike go together, so the HMM learns as much as before."""
    letters = sorted(
        {letter for letter in "".join(text).lower() if len(letter.upper()) == 1 and letter.isalpha()}
    )
    random.Random(0).shuffle(others := letters.copy())
    old, new = "".join(letters), "".join(others)
    swaps = str.maketrans(old + old.upper(), new + new.upper())

    def spelled(word: str) -> str:
        return word.translate(swaps) if zlib.crc32(word.lower()[:3].encode()) % 100 < percent else word

    return [" ".join(map(spelled, line.split())) for line in text]


def read_sample(shared: Path, name: str, folder: Path, disguised: int = 0) -> Sample:
    english, source, gold = (
        shared / f"data/alignments/{name}.{end}.gz" for end in ("en", LANGS[name], "gold")
    )
    (folder := folder / f"{name}-{disguised}").mkdir(parents=True, exist_ok=True)
    if disguised:
        text, source = disguise(lines(source), disguised), folder / source.stem
        source.write_text("\n".join(text) + "\n", "utf-8")
    corpus = read_bitext([english, source], ["en", LANGS[name]], None, True, folder)
    model = train_aligner.run(folder, corpora=[corpus]).folder / "model"
    agreed = agreement(set_aside([corpus], [Tables(folder)])[0], model, ENCODER)
    first = range(len(lines(gold)))
    target, translation = (replace(one, side=replace(one.side, only=first)) for one in bitexts([corpus])[0])
    (batch,), _ = read_batches(target, translation)
    scored = score((target, translation), batch, read_model(model))
    return Sample(gold, scored, list(grids(scored, np.arange(len(batch.sentences)), ENCODER)), agreed)


def mirrored(grid: Grid) -> Grid:
    target, source, *matrices = grid
    return Grid(target, Tokens(*(column[::-1] for column in source)), *(one[:, ::-1] for one in matrices))


def are_right(sample: Sample, cells: pl.DataFrame) -> pl.Series:
    """Whether the gold has each CELL, as a sure link or a possible one."""
    gold = [set(line.replace("?", "-").split()) for line in lines(sample.gold)]
    return pl.Series([f"{i}-{j}" in gold[sentence] for sentence, i, j in cells.select(CELL).iter_rows()])


def lessons(sample: Sample) -> pl.DataFrame:
    table, batch = candidates([*sample.grids, *map(mirrored, sample.grids)]), sample.scored.batch
    pairs = batch.target.pairs[table["target"]]
    places = table["target"] - batch.target.starts[pairs], table["source"] - batch.source.starts[pairs]
    return table.with_columns(right=are_right(sample, pl.DataFrame([batch.sentences[pairs], *places], CELL)))


def fit(tables: list[pl.DataFrame]) -> pl.DataFrame:
    table = pl.concat(tables)
    return boost(table.with_columns(weight=1.0), names(table.drop("right")), TREES, LEAVES)


def scores(shared: Path, sample: Sample, alignment: pl.DataFrame) -> dict[str, float]:
    """By the independent scorer. Then how well the rows are calibrated, and how right the mutual choices are."""
    with tempfile.NamedTemporaryFile("w") as file:
        print(pharaoh(alignment, range(len(lines(sample.gold)))), end="", file=file, flush=True)
        scorer = [sys.executable, f"{shared}/tools/score.py", "align", str(sample.gold), file.name]
        found = json.loads(subprocess.check_output(scorer))
    answers = alignment.with_columns(confidence="probability", right=are_right(sample, alignment))
    mutual = answers.filter("forward", "backward")["right"].to_numpy().mean()
    return found | {"calibration": 100 * calibration_error(answers), "mutual": 100 * mutual}


def report(shared: Path, label: str, sample: Sample, nodes: pl.DataFrame) -> float:
    trust, hmm = trust_from(sample.agreement), decode_hmm(sample.scored)
    cells = candidates(sample.grids)
    ways = {
        "HMM": hmm,
        "best": mix(sample.scored.batch, cells, nodes, trust) if trust else hmm,
        **({"full trust": mix(sample.scored.batch, cells, nodes, 1)} if trust < 1 else {}),
    }
    found = {way: scores(shared, sample, alignment) for way, alignment in ways.items()}
    print(f"{label}: agreement {sample.agreement:.2f}, trust {trust:.2f}")
    for way, figures in found.items():
        print(f"  {way:10}", *(f" {name} {value:4.1f}" for name, value in figures.items()), flush=True)
    return found["best"]["aer"]


def main(shared: Path, folder: Path) -> None:
    samples = {name: read_sample(shared, name, folder) for name in FITTED}
    tables = {name: lessons(sample) for name, sample in samples.items()}
    without = {name: fit([tables[other] for other in FITTED if other != name]) for name in FITTED}
    print(f"Mean error: {mean(report(shared, name, samples[name], without[name]) for name in FITTED):.1f}")
    (nodes := fit(list(tables.values()))).write_parquet(models.ALIGNER, compression_level=19)
    report(shared, "hansards", read_sample(shared, "hansards", folder), nodes)
    for name, percent in DISGUISED:
        report(
            shared, f"{name}, {percent}% disguised", read_sample(shared, name, folder, percent), without[name]
        )


if __name__ == "__main__":
    with folders(__doc__) as (shared, folder):
        main(shared, folder)
