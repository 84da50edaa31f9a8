"""Fit what a dictionary says of links, on five of FreeDict's, and score each language by a fit on the others.

python scripts/fit_dictionary.py SHARED DICTD [--keep DIR]

DICTD holds Debian's dict-freedict-spa-eng, and the same for fra, ell, swh and tur, as /usr/share/dictd does.
A link is judged only if the gold wordnet has some word for its synset.
Run this again after `fit_links.py`, since the offsets are added to that model's confidences.
"""

import argparse
import gzip
import json
import re
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from graphkit import Workspace, models
from graphkit.base.schemas import LINK
from graphkit.base.storage import Tables
from graphkit.inventory import load_inventory
from graphkit.inventory.known import read_known
from graphkit.links import dictionary
from graphkit.links.model import PUBLISH
from graphkit.models.logit import conditional_logit
from graphkit.wordlists.dictionary import read_dictionary
from graphkit.wordlists.folding import fold_given
from graphkit.wordlists.naming import Setting

CODES = {"es": "spa", "fr": "fra", "el": "ell", "sw": "swh", "tr": "tur"}
IN_NEWS = ("es", "fr")  # on whose corpus links the offsets are fitted
HEAD = re.compile(r"(\S.*?) /[^/]*/(?: <(\w+).*)?")  # a headword, its pronunciation, and its part of speech


def write_columns(dictd: Path, path: Path) -> Path:
    rows, head = ["word\tgloss\tpos"], None
    for line in gzip.decompress(dictd.read_bytes()).decode().splitlines():
        if found := HEAD.fullmatch(line):
            head = found
        elif head and re.match(r"[A-Za-z\d]", line):
            rows.append(f"{head[1]}\t{line}\t{head[2] or ''}")
    path.write_text("\n".join(rows), "utf-8")
    return path


def glossed(dictd: Path, lang: str, folder: Path) -> pl.DataFrame:
    inventory, kept = load_inventory(), Tables(Path(tempfile.mkdtemp(dir=folder)))
    file = write_columns(dictd, folder / f"freedict.{lang}.tsv")
    kept.write("dictionary", read_dictionary(file, Setting(inventory, [lang], [lang])))
    given = fold_given.run(kept.folder, kept={"dictionary": kept}, lang=lang, inventory=inventory)
    return dictionary.features(given.read("pairs"), inventory)


def judged(links: pl.DataFrame, data: Path, lang: str) -> pl.DataFrame:
    known = read_known(data / f"wordnets/{lang}.tab.gz", load_inventory(), [lang])
    links = links.join(known, on="synset", how="semi").join(
        known.with_columns(right=True), on=LINK, how="left"
    )
    # Gold wordnets lack most multiwords, which is no reason to doubt those of a dictionary.
    links = links.filter(~pl.col("source").str.contains(" "))
    return links.with_columns(pl.col("right").fill_null(False)).sort(LINK)


def corpus_links(data: Path, lang: str, folder: Path) -> pl.DataFrame:
    with Workspace(folder / f"dictionary-{lang}") as workspace:
        workspace.load(data / "news/news.en.gz", data / f"news/news.{lang}.gz", quality="fast")
        workspace.tag()
        chance = pl.col("confidence").clip(1e-4, 1 - 1e-4)
        return workspace.links().select(*LINK, "confidence", "via", odds=(chance / (1 - chance)).log())


def fit(table: pl.DataFrame, names: list[str]) -> dict[str, float]:
    """A logistic regression on top of the column `odds`."""

    def beside_zeros(values: np.ndarray) -> np.ndarray:
        return np.stack([values, np.zeros_like(values)], axis=1).reshape(-1, *values.shape[1:])

    right = table["right"].to_numpy()
    values, offset = beside_zeros(table.select(names).to_numpy()), beside_zeros(table["odds"].to_numpy())
    chosen = np.column_stack([right, ~right]).ravel()
    found = conditional_logit(values, chosen, np.arange(len(values)) // 2, 2.0, offset)
    return dict(zip(names, found.round(3).tolist(), strict=True))


def predicted(table: pl.DataFrame, model: dict[str, float]) -> pl.DataFrame:
    odds = pl.sum_horizontal(weight * pl.col(name) for name, weight in model.items()) + pl.col("odds")
    chance = 1 / (1 + (-odds).exp())
    return table.with_columns(estimate=dictionary.capped(chance) if "bias" in model else chance)


def report(label: str, table: pl.DataFrame, groups: dict[str, pl.Expr]) -> None:
    for name, chosen in groups.items():
        rows = table.filter(chosen)
        means = rows.select(pl.col("^(confidence|estimate|right)$").mean() * 100).row(0, named=True)
        figures = (f"{column} {mean or 0:.1f}" for column, mean in means.items())
        print(f"{label:14}{name:28}{rows.height:7,} links", *figures, sep="  ")


def main(data: Path, dictd: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    listed = {lang: glossed(dictd / f"freedict-{CODES[lang]}-eng.dict.dz", lang, folder) for lang in CODES}
    alone = {
        lang: judged(table, data, lang).with_columns(bias=1.0, odds=0.0) for lang, table in listed.items()
    }
    supported = {
        lang: judged(
            dictionary.support(corpus_links(data, lang, folder), listed[lang]), data, lang
        ).drop_nulls("listed")
        for lang in IN_NEWS
    }
    one, estimate = pl.col("shared") == 0, pl.col("estimate")
    kinds = {
        "shared by glosses": ~one,
        "a gloss with one sense": one & (pl.col("polysemy") == 0),
        "first of several senses": one & (pl.col("polysemy") > 0) & (pl.col("first") > 0),
        "a later sense": one & (pl.col("first") == 0),
    }
    bands = {
        f"from {low} to {high}": estimate.is_between(low, high)
        for low, high in ((0.15, PUBLISH), (PUBLISH, 1))
    }
    model = {}
    for label, tables, names, groups in (
        ("alone", alone, [*dictionary.FEATURES, "bias"], kinds | bands),
        ("in news", supported, dictionary.SUPPORT, {"all": estimate > 0} | bands),
    ):
        for lang, table in tables.items():
            others = pl.concat(tables[other] for other in tables if other != lang)
            report(f"{lang}, {label}", predicted(table, fit(others, names)), groups)
        model |= fit(pl.concat(tables.values()), names)
    models.DICTIONARY.write_text(json.dumps(model, indent=1) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("dictd", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the workspaces, so that a rerun is quick")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.shared / "data", arguments.dictd, arguments.keep or Path(scratch))
