"""Fit the weights by which a translation is tagged from its links, and print cross-validated scores.

python scripts/fit_source_tagger.py SHARED [--keep DIR]

No translation here has gold tags to fit on, so ELEXIS's Spanish gets them from the Spanish wordnet, with no alignment.
A word means those of its synsets there that the English sentence has as gold tags; or if none, any of them. That
second kind counts for less, since the word may well have a sense that the wordnet lacks. The scores are on the first.

Each set of weights is fitted with the multilingual encoder and without it. The weight of a known link is fitted last,
since most runs lack that evidence, with a random half of that wordnet as known.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from calibration import calibration_error
from command_line import folders
from fit_tagger import FOLDS, load, read_key

from graphkit import Workspace, models
from graphkit.annotation.choices import Language, read_language
from graphkit.annotation.source_tagger import FEATURES, LEAST, candidates
from graphkit.base.arrays import softmax
from graphkit.base.ids import lemma_of
from graphkit.base.schemas import LINK, TOKEN
from graphkit.encoders.fetching import files_of
from graphkit.inventory.known import read_known
from graphkit.lexicon.function_words import mark_content
from graphkit.models.logit import conditional_logit
from graphkit.senses.encoding import encode_translation

# The data has no decisions, no parts of speech and no names. An accepted link gets this beyond a known one's weight.
FIXED = {"accepted": 2.0, "other_pos": -5.0, "other_case": -1.0}
FITTED = [name for name in FEATURES if name not in [*FIXED, "encoder"]]
UNSHARED = 1 / 3


def language_of(workspace: Workspace) -> Language:
    workspace.tag()
    state = workspace.session.state()
    return read_language(
        "es", state.inventory, state.stage("retags"), state.stage("lexicon:es"), True, trust=1
    )


def tables(data: Path, folder: Path) -> dict[str, pl.DataFrame]:
    """Beside its English; and alone, by the links of `news`."""
    beside = language_of(workspace := load(data, folder, "es+news", "standard"))
    news = Workspace(folder / "news")
    news.load(data / "news/news.en.gz", data / "news/news.es.gz", quality="fast")
    alone = language_of(news)
    del (state := workspace.session.state()).stages["retags"]
    (side,) = state.views("tokens")[0].translations
    encoded = encode_translation.run(folder, side=side, ready=files_of)
    (english,) = state.views("tokens", "pairs", "tags", "doubtful")[0].shards
    (spanish,) = english.translations
    spanish = replace(spanish, side=replace(spanish.side, tables={**spanish.side.tables, "encoded": encoded}))
    wordnet = read_known(data / "wordnets/es.tab.gz", state.inventory, ["es"]).select(LINK)
    key = (
        read_key(data / "elexis/all.key.gz")
        .explode("gold")
        .select("sentence", synset="gold", shared=True)
        .unique()
    )
    tokens = mark_content(spanish.read("tokens"), beside.function_words).filter("content")
    gold = (
        tokens.join(wordnet.select("synset", word=lemma_of("source")), on="word")
        .join(key, on=["sentence", "synset"], how="left")
        .filter(pl.col("shared") | ~pl.col("shared").any().over(TOKEN))
        .group_by("sentence", first="token")
        .agg(gold="synset", shared=pl.col("shared").any())
    )
    found = {}
    for name, (units, rows) in {
        "beside": candidates(beside, spanish, english),
        "alone": candidates(alone, spanish, None),
    }.items():
        judged = (
            units.filter(first=pl.col("last"))
            .select("unit", "sentence", "first")
            .join(gold, on=["sentence", "first"])
        )
        right = pl.col("synset").is_in(pl.col("gold")).fill_null(False)
        half = wordnet.sort(LINK).sample(fraction=0.5, seed=0).with_columns(listed=1.0)
        found[name] = (
            rows.join(judged, on="unit", maintain_order="left")
            .join(half, on=LINK, how="left", maintain_order="left")
            .with_columns(
                right=pl.when(right.any().over("unit")).then(right).otherwise(pl.col("synset").is_null())
            )
            .with_columns(pl.col("listed").fill_null(0), instances=gold["shared"].sum())
        )
    return found


def groups(table: pl.DataFrame) -> np.ndarray:
    return table["unit"].rle_id().to_numpy().astype(np.int64)


def fit(table: pl.DataFrame, names: list[str], offset: np.ndarray | float = 0.0) -> np.ndarray:
    values = table.select(names).to_numpy().astype(float)
    importance = np.where(table["shared"], 1, UNSHARED)
    return conditional_logit(values, table["right"].to_numpy(), groups(table), 1.0, offset, importance)


def cross_validate(table: pl.DataFrame, names: list[str]) -> str:
    answers = []
    for fold in range(FOLDS):
        test = table.filter(held := pl.col("sentence") % FOLDS == fold, shared=True)
        confidence = softmax(test.select(names).to_numpy() @ fit(table.filter(~held), names), groups(test))
        test = test.with_columns(confidence=confidence).drop_nulls("synset").sort("confidence")
        answers.append(
            test.unique("unit", keep="last").filter((pl.col("confidence") >= LEAST) | (pl.col("crossed") > 0))
        )
    best = pl.concat(answers)
    f1 = 200 * best["right"].sum() / (best.height + table["instances"][0])
    return f"F1 {f1:.1f}, calibration error {calibration_error(best):.3f}"


def main(shared: Path, folder: Path) -> None:
    model = {}
    for name, table in tables(shared / "data", folder).items():
        for label, names in {name: FITTED, f"{name}_encoded": [*FITTED, "encoder"]}.items():
            weights = dict(zip(names, fitted := fit(table, names), strict=True))
            (weights["known"],) = fit(table, ["listed"], table.select(names).to_numpy() @ fitted)
            model[label] = {feature: round(float(weight), 3) for feature, weight in (weights | FIXED).items()}
        print(name, cross_validate(table, FITTED))
        print("  with the encoder", cross_validate(table, [*FITTED, "encoder"]))
        for without in (["gloss", "centroid"], ["elsewhere"], ["link", "common"]):
            print("  without", *without, cross_validate(table, [one for one in FITTED if one not in without]))
    models.SOURCE_TAGGER.write_text(json.dumps(model, indent=1) + "\n")


if __name__ == "__main__":
    with folders(__doc__) as (shared, folder):
        main(shared, folder)
