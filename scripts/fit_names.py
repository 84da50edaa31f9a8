"""Fit the model of names, and print its precision on each corpus from a fit that left that corpus out.

python scripts/fit_names.py SHARED [--keep DIR]

`names.tsv` is model-labelled. Its links were drawn at random from those of five corpora that are names, were seen
twice or more, and had a confidence of a half or more by the link model alone. One is `right` if two of its English
sentences mean that synset. No wordnet could say this, since *Pierre* is a word for the town in every language.
A new feature needs a weight of 0 in `names.json` before the first run.
"""

import json
from pathlib import Path

import numpy as np
import polars as pl
from command_line import folders

from graphkit import Workspace, models
from graphkit.links import names
from graphkit.models.logit import logistic_regression

LABELS = Path(__file__).with_name("names.tsv")


def labelled(data: Path, folder: Path) -> pl.DataFrame:
    parts = []
    for (corpus, lang), labels in pl.read_csv(LABELS, separator="\t").group_by(
        "corpus", "lang", maintain_order=True
    ):
        with Workspace(folder / str(lang)) as workspace:
            workspace.load(*(data / f"{corpus}/{corpus}.{side}.gz" for side in ("en", lang)), quality="fast")
            workspace.tag()
            state = workspace.session.state()
        tags, aligned = state.stage("tags"), state.stage(f"lexicon:{lang}").read("aligned")
        table = names.features(tags.read("names"), tags.read("counts"), aligned, state.inventory)
        commonest = table.sort("often", "source").unique(["target", "synset"], keep="last")
        parts.append(labels.join(commonest, on=["target", "synset"], maintain_order="left"))
    return pl.concat(parts)


def design(table: pl.DataFrame, kind: str) -> np.ndarray:
    return table.select(*names.FEATURES[kind], bias=1.0).to_numpy()


def fit(table: pl.DataFrame, kind: str) -> np.ndarray:
    return logistic_regression(design(table, kind), table["right"].to_numpy(), ridge=0.5)


def main(data: Path, folder: Path) -> None:
    model, links = {}, labelled(data, folder)
    for kind in names.FEATURES:
        table = links.filter(kind=kind)
        held = pl.concat(
            test.with_columns(
                logit=design(test, kind) @ fit(table.filter(pl.col("corpus") != test["corpus"][0]), kind)
            )
            for test in table.partition_by("corpus")
        )
        print(f"{kind}: {held.height} links, {held['right'].mean():.0%} right")
        for least in (0.5, 0.6, 0.7, 0.8):
            kept = held.filter(pl.col("logit") >= np.log(least / (1 - least)))["right"]
            print(
                f"  from {least}: precision {kept.mean():.1%}, recall {kept.sum() / held['right'].sum():.1%}"
            )
        model[kind] = dict(
            zip([*names.FEATURES[kind], "bias"], fit(table, kind).round(3).tolist(), strict=True)
        )
    models.NAMES.write_text(json.dumps(model, indent=1) + "\n")


if __name__ == "__main__":
    with folders(__doc__) as (shared, folder):
        main(shared / "data", folder)
