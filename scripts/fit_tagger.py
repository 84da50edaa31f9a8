"""Fit the default tagger's weights on ELEXIS, and print cross-validated scores and what each kind of evidence adds.

python scripts/fit_tagger.py SHARED [QUALITY ...] [--keep DIR] [--plot FILE]

Each quality has one set of weights, which must serve no translation, one or nine. So it is fitted on all nine together,
on single languages, on Spanish with `news` as background (below `best`), and on the English alone.
Folds are by sentence, and are the same in every condition.
"""

import argparse
import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from calibration import calibration_error, plot_calibration

from graphkit import Workspace, models
from graphkit.base.arrays import softmax
from graphkit.base.choices import DEFAULT_QUALITY, QUALITIES
from graphkit.base.schemas import TOKEN, empty
from graphkit.base.storage import Tables
from graphkit.inventory.known import KNOWN, read_known
from graphkit.models.logit import conditional_logit
from graphkit.senses import fused
from graphkit.senses.evidence import SOURCES
from graphkit.senses.evidence.interface import Candidates, Tagging
from graphkit.workspace.quality import encode

LANGUAGES = ["bg", "da", "es", "et", "hu", "it", "nl", "pt", "sl"]
CONDITIONS = {"nine": LANGUAGES, "es+news": ["es"], "es": ["es"], "bg": ["bg"], "hu": ["hu"], "nl": ["nl"]}
FOLDS = 5
SEMCOR = ["centroid", "network"]  # the features that were fitted on it
KINDS = {source.kind: list(source.features) for source in SOURCES}
REVIEW = {"rejected": -6.0}  # no data has rejections; this is odds of 1 to 400


def load(data: Path, folder: Path, condition: str, quality: str) -> Workspace:
    workspace = Workspace(folder / f"{condition}-{quality}")
    if condition.endswith("news"):
        workspace.load(data / "news/news.en.gz", data / "news/news.es.gz", quality=quality)
    translations = (data / f"elexis/elexis.{lang}.gz" for lang in CONDITIONS[condition])
    workspace.load(data / "elexis/elexis.en.conllu.gz", *translations, quality=quality)
    with workspace.session.changing() as state:
        encode(state, quality)
    return workspace


def candidates(
    workspace: Workspace,
    key: pl.DataFrame,
    semcor: bool,
    known: Path | None = None,
    alone: bool = False,
    corpus: str = "elexis",
) -> pl.DataFrame:
    """The features of each sense of each gold token, with `right`."""
    state = workspace.session.state()
    corpora = state.views("tokens", "pairs", "aside", "encoded")
    corpora = [replace(corpus, translations=()) for corpus in corpora] if alone else corpora
    shards, graph = [shard for corpus in corpora for shard in corpus.shards], workspace.session.settle_graph
    links = read_known(known, state.inventory, ["es"]) if known else empty(KNOWN)
    parts = []
    with tempfile.TemporaryDirectory() as scratch:
        tagging = Tagging(state.inventory, semcor, state.quality, Tables(Path(scratch)))
        fused.survey(tagging, None if alone else graph, shards, links.with_columns(right=True))
        for found in (Candidates(tagging, shard) for shard in shards if shard.side.corpus == corpus):
            synsets = state.inventory.senses["synset"].gather(found.senses["sense"])
            places = found.units.select(TOKEN)[found.senses["unit"]]
            parts.append(places.with_columns(synset=synsets, **fused.features_of(found)))
    table = pl.concat(parts).join(key, on=TOKEN, maintain_order="left")
    return table.with_columns(right=pl.col("synset").is_in(pl.col("gold"))).drop("gold")


def read_key(path: Path) -> pl.DataFrame:
    key = pl.read_csv(path, separator="\t", has_header=False, new_columns=["sentence", "token", "gold"])
    return key.with_columns(pl.col("sentence", "token").cast(pl.UInt32) - 1, pl.col("gold").str.split(" "))


def units(table: pl.DataFrame) -> np.ndarray:
    return table.select(pl.struct("sentence", "token").rle_id()).to_series().to_numpy().astype(np.int64)


def fit(
    tables: list[pl.DataFrame], names: list[str], fixed: dict[str, float] | None = None
) -> dict[str, float]:
    """The `fixed` weights stay as they are."""
    place = ["sentence", "token"]
    table = pl.concat(t.filter(pl.col("right").any().over(place), pl.len().over(place) > 1) for t in tables)
    values, right = table.select(names).to_numpy().astype(float), table["right"].to_numpy()
    weights = conditional_logit(values, right, units(table), 0.05, scores(table, fixed or {}), steps=7)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def scores(table: pl.DataFrame, weights: dict[str, float]) -> np.ndarray:
    return sum((table[name].to_numpy() * weight for name, weight in weights.items()), np.zeros(table.height))


def answers(table: pl.DataFrame, weights: dict[str, float]) -> pl.DataFrame:
    """Each gold token's best sense: `p` and `right`."""
    table = table.select(*TOKEN, "right", p=softmax(scores(table, weights), units(table)))
    return table.sort("p", descending=True, maintain_order=True).unique(TOKEN, keep="first")


def cross_validate(tables: dict[str, pl.DataFrame], names: list[str]) -> dict[str, pl.DataFrame]:
    """`answers`, by weights that never saw the sentence."""
    found: dict[str, list[pl.DataFrame]] = {condition: [] for condition in tables}
    for fold in range(FOLDS):
        held = pl.col("sentence") % FOLDS == fold
        weights = fit([table.filter(~held) for table in tables.values()], names)
        for condition, table in tables.items():
            found[condition].append(answers(table.filter(held), weights))
    return {condition: pl.concat(parts) for condition, parts in found.items()}


def report(label: str, found: dict[str, pl.DataFrame], total: int) -> None:
    f1 = (
        f"{condition} {200 * table['right'].sum() / (table.height + total):.1f}"
        for condition, table in found.items()
    )
    print(f"{label:34}", *f1, sep="  ", flush=True)


def fit_variant(data: Path, folder: Path, variant: str, plot: Path | None) -> dict[str, float]:
    """`variant` is a quality, or `without_semcor`."""
    key, semcor = read_key(data / "elexis/all.key.gz"), variant in QUALITIES
    quality = variant if semcor else "fast"
    spanish = "es" if quality == "best" else "es+news"  # the large encoders take half an hour over `news`
    conditions = ["nine", spanish, "bg", "hu", "nl"]
    workspaces = {condition: load(data, folder, condition, quality) for condition in conditions}
    tables = {condition: candidates(workspace, key, semcor) for condition, workspace in workspaces.items()}
    tables["alone"] = candidates(workspaces["hu"], key, semcor, alone=True)
    kinds = {source.kind: source.features for source in SOURCES if quality in source.qualities}
    features = [name for names in kinds.values() for name in names]
    names = [name for name in features if name not in KINDS["known"] + SEMCOR * (not semcor)]
    weights = dict.fromkeys(features, 0.0) | fit(list(tables.values()), names)
    informed = candidates(workspaces[spanish], key, semcor, data / "wordnets/es.tab.gz")
    weights |= fit([informed], ["known"], weights) | REVIEW
    found = cross_validate(tables, names)
    pooled = pl.concat(found.values())
    ceiling = round(min(1, pooled["right"].mean() / pooled["p"].mean()), 3)
    report(variant, found, key.height)

    nine = found["nine"].select("right", confidence=pl.col("p") * ceiling)
    print(f"  expected calibration error, nine translations: {calibration_error(nine):.3f}")
    if plot and variant == DEFAULT_QUALITY:
        plot_calibration({"ELEXIS, nine translations, cross-validated": nine}, "Tags", plot)
    # The best that can be done with no translation: weights that are fitted for that case alone.
    report("  fitted on English alone", cross_validate({"alone": tables["alone"]}, names), key.height)
    for kind in sorted(kinds.keys() - {"known"}):
        others = [name for name in names if name not in KINDS[kind]]
        report(f"  without {kind}", cross_validate({"nine": tables["nine"]}, others), key.height)
    report("  with the Spanish wordnet", cross_validate({spanish: informed}, [*names, "known"]), key.height)
    return weights | {"ceiling": ceiling}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("variants", nargs="*", default=["without_semcor", *QUALITIES], metavar="QUALITY")
    parser.add_argument("--keep", type=Path, help="a folder for the workspaces, so that a rerun is quick")
    parser.add_argument("--plot", type=Path, help="where to draw the calibration plot (needs matplotlib)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for variant in arguments.variants:
            fitted = fit_variant(
                arguments.shared / "data", arguments.keep or Path(scratch), variant, arguments.plot
            )
            model = json.loads(models.TAGGER.read_text("utf-8")) | {variant: fitted}
            models.TAGGER.write_text(json.dumps(model, indent=1) + "\n")
