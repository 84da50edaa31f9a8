"""Fit the tagger and the links for a wordnet that borrows WordNet's synsets, and score them on `news` and ELEXIS.

python scripts/fit_borrowed.py SHARED DIR [tagger] [links]

DIR is the folder that `fit_links.py --keep DIR` filled, whose models of each language were fitted without it.

No French text here has gold senses. So the tagger learns from the tags that the English tagger projects onto the French
of `news`, and is scored on ELEXIS's gold senses, projected onto its Spanish. It sees no wordnet but the French one.
"""

import json
import sys
from pathlib import Path

import fit_tagger
import polars as pl
from boosting import balanced, boost
from calibration import calibration_error
from fit_links import EXPORT, RISING, Fitting, offsets

from graphkit import Workspace, models
from graphkit.base.schemas import TOKEN
from graphkit.links import model
from graphkit.models.trees import NODES, log_odds, logistic
from graphkit.senses.evidence import SOURCES

LANGUAGES = ["de", "es", "fr"]
SURE = 0.5  # a projected tag that the tagger learns from


def projected(workspace: Workspace, key: pl.DataFrame | None) -> pl.DataFrame:
    """The `gold` senses at each `char_start` of the translation: its English's sure tags, or those of the `key`."""
    (corpus,) = workspace.session.state().views("tokens", "pairs", "tags")
    parts = []
    for shard in corpus.shards:
        tags = shard.read("tags").filter(pl.col("confidence") >= SURE)
        gold = tags.select("sentence", token="first", gold=pl.concat_list("synset")) if key is None else key
        (source,) = shard.translations
        pairs = source.read("pairs").filter("linked", "alone", pl.col("probability") > 0.8, ~pl.col("name"))
        places = source.read("tokens").select("sentence", "char_start", first="token")
        parts.append(pairs.join(gold, on=TOKEN).join(places, on=["sentence", "first"]))
    return pl.concat(parts).select("sentence", "char_start", "gold")


def lessons(data: Path, folder: Path, corpus: str, lang: str, other: str) -> pl.DataFrame:
    """`fit_tagger.candidates` for the text in `lang`, through its wordnet, beside the `other` translation."""
    text, key = data / f"{corpus}/{corpus}.{lang}.gz", None
    with Workspace(folder / f"{corpus}-{lang}-projected") as workspace:
        if corpus == "elexis":
            key = fit_tagger.read_key(data / "elexis/all.key.gz")
        english = data / f"{corpus}/{corpus}.en{'.conllu' * (corpus == 'elexis')}.gz"
        workspace.load(english, text, quality="standard" if key is None else "fast")
        workspace.tag()
        gold = projected(workspace, key)
    with Workspace(folder / f"{corpus}-{other}-through-{lang}") as workspace:
        wordnet = data / f"wordnets/{lang}.tab.gz"
        workspace.load(text, data / f"{corpus}/{corpus}.{other}.gz", wordnet=wordnet, quality="fast")
        (view,) = workspace.session.state().views("tokens")
        tokens = pl.concat(shard.read("tokens", [*TOKEN, "char_start"]) for shard in view.shards)
        key = gold.join(tokens, on=["sentence", "char_start"]).select(*TOKEN, "gold").unique(TOKEN)
        return fit_tagger.candidates(workspace, key, semcor=True, corpus=corpus)


def fit_weights(data: Path, folder: Path) -> None:
    french, spanish = lessons(data, folder, "news", "fr", "de"), lessons(data, folder, "elexis", "es", "pt")
    sets = json.loads(models.TAGGER.read_text("utf-8"))
    heard = (source for source in SOURCES if "fast" in source.qualities and source.kind != "known")
    weights = fit_tagger.fit([french], [name for source in heard for name in source.features])
    ceiling = round(
        min(1, (best := fit_tagger.answers(french, weights))["right"].mean() / best["p"].mean()), 3
    )
    english = {name: sets["fast"][name] for name in weights}
    for label, own in {"first sense": {"rank": -1.0}, "English weights": english, "fitted": weights}.items():
        found = fit_tagger.answers(spanish, own).with_columns(confidence=pl.col("p") * ceiling)
        print(
            f"Spanish, {label}: {100 * found['right'].mean():.1f}, calibration error {calibration_error(found):.3f}"
        )
    print(
        f"The wordnet has the sense of {100 * spanish.group_by(TOKEN).agg(pl.col('right').any())['right'].mean():.1f}"
    )
    sets["borrowed"] = sets["fast"] | weights | {"ceiling": ceiling}
    models.TAGGER.write_text(json.dumps(sets, indent=1) + "\n")


def fit(table: pl.DataFrame) -> pl.DataFrame:
    """Trees that correct the `odds` which the trees for English give."""
    table = balanced(table, "setting")
    table = table.with_columns(offset=pl.col("odds") + pl.col("completeness"))
    return boost(table, [name for names in model.CORRECTED.values() for name in names], 60, 8, RISING)


def fit_trees(fitting: Fitting) -> None:
    nothing = {models.BORROWED: pl.DataFrame([(True, None, 0.0, 0, 0.0)], NODES, orient="row")}
    completeness, tables = offsets(pl.read_parquet(fitting.folder / "lessons.parquet")), []
    for lang, target in [(one, two) for one in LANGUAGES for two in LANGUAGES if one != two]:
        own, name = fitting.left_out(lang), f"{lang}-through-{target}"
        files = (fitting.shared / f"data/news/news.{side}.gz" for side in (target, lang))
        options = "--wordnet", fitting.shared / f"data/wordnets/{target}.tab.gz", "--quality", "fast"
        fitting.run(name, own | nothing, "run", *files, *options, *EXPORT[1:])
        print(name, "uncorrected", fitting.score(lang, name=name), flush=True)
        table = fitting.link_lessons(name)
        odds = log_odds(own[models.LINKS], table, model.KINDS).sum_horizontal()
        tables.append(table.with_columns(odds=odds, completeness=completeness[lang], target=pl.lit(target)))
    (links := pl.concat(tables)).write_parquet(fitting.folder / "borrowed.parquet")
    for (name, lang), own in links.group_by("setting", "lang", maintain_order=True):
        trees = fit(links.filter(pl.col("lang") != lang, pl.col("target") != lang))
        fitting.run(name, fitting.left_out(lang) | {models.BORROWED: trees}, *EXPORT)
        own = own.with_columns(pl.col("odds") + log_odds(trees, own, model.CORRECTED).sum_horizontal())
        error = calibration_error(own.with_columns(confidence=logistic(pl.col("odds"))))
        print(name, fitting.score(lang, name=name), f"calibration error {error:.3f}", flush=True)
    fit(links).write_parquet(models.BORROWED)


if __name__ == "__main__":
    shared, folder = (Path(argument).resolve() for argument in sys.argv[1:3])
    if "tagger" in (parts := sys.argv[3:] or ["tagger", "links"]):
        fit_weights(shared / "data", folder)
    if "links" in parts:
        fit_trees(Fitting(shared, folder))
