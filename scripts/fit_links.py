"""Fit the link model on the Spanish wordnet, and print its precision, cross-validated by lemma.

python scripts/fit_links.py SHARED [--keep DIR] [--plot FILE]

A link counts as right if that wordnet has it, and is judged only if the wordnet has some word for its synset.
It is fitted on `news` and, for small corpora, on `elexis`.
"""

import argparse
import json
import tempfile
import zlib
from pathlib import Path

import numpy as np
import polars as pl
from calibration import calibration_error, plot_calibration
from logit import logistic_regression

from graphkit import Workspace, models
from graphkit.base.ids import split_word_id
from graphkit.inventory.known import read_known
from graphkit.links import model as link_model

FOLDS = 5
PUBLISHED_PRECISION = 0.8  # against the gold wordnet, which lacks many right links


def judged_links(files: list[Path], gold: Path, folder: Path) -> pl.DataFrame:
    with Workspace(folder) as workspace:
        workspace.load(*files)
        workspace.tag()
        state = workspace.session.state()
    tagged, aligned = state.stage("tags").read("counts"), state.stage("lexicon:es").read("aligned")
    known = read_known(gold, state.inventory, ["es"])
    table = link_model.features(tagged, aligned, state.inventory).join(known, on="synset", how="semi")
    table = table.join(known.with_columns(right=True), on=["source", "synset"], how="left").sort(
        "source", "synset"
    )
    folds = [zlib.crc32(":".join(split_word_id(source)[:2]).encode()) % FOLDS for source in table["source"]]
    return table.with_columns(pl.col("right").fill_null(False), fold=pl.Series(folds))


def design(table: pl.DataFrame, names: list[str]) -> np.ndarray:
    return table.select(*names, bias=1.0).to_numpy()


def fit(table: pl.DataFrame, names: list[str]) -> np.ndarray:
    return logistic_regression(design(table, names), table["right"].to_numpy(), ridge=2.0)


def cross_validate(training: pl.DataFrame, test: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    parts = []
    for fold in range(FOLDS):
        weights, held = fit(training.filter(pl.col("fold") != fold), names), test.filter(fold=fold)
        parts.append(held.with_columns(confidence=1 / (1 + np.exp(-design(held, names) @ weights))))
    return pl.concat(parts).sort("confidence", descending=True)


def report(label: str, ranked: pl.DataFrame) -> None:
    print(
        f"{label:20}",
        *(f"top {n}: {100 * ranked['right'][:n].mean():.1f}" for n in (1000, 2000, 4000, 8000)),
        sep="  ",
    )


def main(data: Path, folder: Path, plot: Path | None) -> None:
    news, elexis = (
        judged_links(
            [data / f"{name}/{name}.{lang}.gz" for lang in ("en", "es")],
            data / "wordnets/es.tab.gz",
            folder / f"links-{name}",
        )
        for name in ("news", "elexis")
    )
    both, names = pl.concat([news, elexis]), link_model.FEATURES
    ranked = cross_validate(both, news, names)
    report("all", ranked)
    for kind, own in link_model.KINDS.items():
        report(f"without {kind}", cross_validate(both, news, [name for name in names if name not in own]))
    print(f"expected calibration error: {calibration_error(ranked):.3f}")
    if plot:
        plot_calibration({"news, Spanish, cross-validated": ranked}, "Links", plot)

    model = dict(zip([*names, "bias"], fit(both, names).round(3).tolist(), strict=True))
    for kind, own in link_model.KINDS.items():
        model[f"mean {kind}"] = round(sum(model[name] * both[name].mean() for name in own), 3)
        model["bias"] = round(model["bias"] + model[f"mean {kind}"], 3)
    running = ranked.filter(pl.col("right").cum_sum() >= PUBLISHED_PRECISION * pl.int_range(1, pl.len() + 1))
    model["publish"] = round(running["confidence"].min(), 2)
    print(f"publish from {model['publish']}: {running.height} judged links")
    models.LINKS.write_text(json.dumps(model, indent=1) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the workspaces, so that a rerun is quick")
    parser.add_argument("--plot", type=Path, help="where to draw the calibration plot (needs matplotlib)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.shared / "data", arguments.keep or Path(scratch), arguments.plot)
