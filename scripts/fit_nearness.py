"""Fit what the multilingual encoder adds to a link at `best`, and score each language from a fit that left it out.

python scripts/fit_nearness.py SHARED [--keep DIR]

The encoders take about 45 minutes over the three corpora.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from graphkit import Workspace, models
from graphkit.base.schemas import LINK
from graphkit.inventory.known import read_known
from graphkit.links import model, nearness
from graphkit.models.logit import logistic_regression

CORPORA = {"el": "greek", "es": "news", "hi": "hindi"}
LIKELY = -2  # the log odds from which a link is learned from


def lessons(data: Path, folder: Path, lang: str) -> pl.DataFrame:
    """The links to synsets that the wordnet has a word for: the trees' `odds`, FEATURES, and `right`."""
    with Workspace(folder / lang) as workspace:
        workspace.load(
            *(data / f"{CORPORA[lang]}/{CORPORA[lang]}.{side}.gz" for side in ("en", lang)), quality="best"
        )
        workspace.tag()
        state = workspace.session.state()
    tags, lexicon = state.stage("tags"), state.stage(f"lexicon:{lang}")
    table = model.features(
        tags.read("counts"), lexicon.read("aligned"), lexicon.read("words"), state.inventory
    )
    odds = model.weighed(table, state.inventory).sum_horizontal()
    gold = read_known(data / f"wordnets/{lang}.tab.gz", state.inventory, [lang])
    return (
        nearness.features(table.select(*LINK, odds=odds), tags)
        .join(gold, on="synset", how="semi")
        .join(gold.with_columns(right=True), on=LINK, how="left")
        .with_columns(pl.col("right").fill_null(False))
        .sort(LINK)
    )


def fit(links: pl.DataFrame) -> np.ndarray:
    """Each wordnet has an intercept for the links that it lacks, which is not used."""
    links = links.filter(pl.col("odds") > LIKELY)
    values = links.select(nearness.FEATURES).hstack(links.select("lang").to_dummies()).to_numpy()
    weights = logistic_regression(values, links["right"].to_numpy(), 0.2, links["odds"].to_numpy())
    return weights[: len(nearness.FEATURES)].round(2)


def precision(links: pl.DataFrame, odds: np.ndarray) -> dict[int, float]:
    ranked = links["right"].to_numpy()[np.argsort(-odds, kind="stable")]
    return {best: round(100 * float(ranked[:best].mean()), 1) for best in (1000, 2000, 4000)}


def main(data: Path, folder: Path) -> None:
    links = pl.concat(lessons(data, folder, lang) for lang in CORPORA)
    for (lang,), own in links.group_by("lang", maintain_order=True):
        odds, weights = own["odds"].to_numpy(), fit(links.filter(pl.col("lang") != lang))
        shifted = odds + own.select(nearness.FEATURES).to_numpy() @ weights
        print(lang, "without", precision(own, odds), "with", precision(own, shifted), flush=True)
    weights = dict(zip(nearness.FEATURES, fit(links).tolist(), strict=True))
    models.NEARNESS.write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the workspaces, so that a rerun is quick")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.shared / "data", arguments.keep or Path(scratch))
