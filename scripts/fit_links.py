"""Fit the models of lemmas, multiwords and links on ten wordnets, and score each from a fit that left it out.

python scripts/fit_links.py SHARED [--keep DIR] [--plot FILE]

It needs the `fit` extra, and about a quarter of an hour. A link is right if the wordnet has it, and is judged only
if the wordnet has some word for its synset. Each left-out fit runs in a copy of graphkit, in `DIR/left-out`.
"""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path

import numpy as np
import polars as pl
import word_lessons
from boosting import balanced, boost
from calibration import calibration_error, plot_calibration

from graphkit import Workspace, models
from graphkit.base.ids import lemma_of, pos_of, word_ids
from graphkit.base.schemas import LINK
from graphkit.base.stages import CYPHER, PACKAGE
from graphkit.base.storage import Tables
from graphkit.inventory.known import read_known
from graphkit.languages import fold
from graphkit.lexicon.given import Given
from graphkit.lexicon.survey import survey
from graphkit.links import model
from graphkit.models.trees import NODES, log_odds

CORPORA = {"es": "news", "fr": "news", "de": "news", "ru": "russian", "tr": "turkish", "el": "greek"}
CORPORA |= {"zh": "chinese", "hi": "hindi", "sw": "swahili", "ja": "semcor"}
# Most users have less. So some corpora are also fitted on their first pairs, or under a code that has no lemmatiser.
VARIANTS = ["es-small", "de-small", "tr-bare", "ru-bare"]
SMALL, BARE = 1_500, "qaa"
KNOWN = 600  # links, whose worth is measured in Turkish and Chinese
EXPORT = ["export", "-f", "tsv", "-f", "conllu"]
REPORTED = [
    "top_1000",
    "top_2000",
    "top_4000",
    "verbs_500",
    "published_precision",
    "core_right",
    "everyday",
    "published",
]
RISING = ["tagged", "count", "given_source", "given_target"]
RISING += ["of_english", "alignment_probability", "one_to_one"]
RISING += ["mutual", "posterior", "won", "of_source"]
RISING += ["of_synset", "witnesses", "runner_up_support", "category"]
RISING += ["share_of_best_word", "share_of_best_sense", "headword", "sure", "source_rank", "target_rank"]
FALLING = ["place", "part", "grammatical"]


def fit(lessons: pl.DataFrame) -> pl.DataFrame:
    lessons = balanced(lessons, "setting").with_columns(
        offset=pl.col("lang").replace_strict(offsets(lessons))
    )
    return boost(lessons, model.FEATURES, 200, 24, RISING, FALLING)


def offsets(lessons: pl.DataFrame) -> dict[str, float]:
    """Wordnets differ in how many right links they lack, so each has an offset, which the trees do not learn."""
    lessons, offset = balanced(lessons, "setting"), pl.col("offset")
    # The offsets are found without the features from which trees could tell the language, and learn them anyway.
    first = boost(
        lessons, [*model.KINDS["sense"], *model.KINDS["agreement"], "tagged", "given_source"], 40, 16, RISING
    )
    lessons = lessons.with_columns(odds=_odds(first, lessons), offset=0.0)
    for _ in range(6):  # Newton's method, on the links that might be published
        chance = 1 / (1 + (-pl.col("odds") - offset).exp())
        likely = (pl.col("odds") > -1) & (pl.col("setting") == pl.col("lang"))
        step = (pl.col("right") - chance).filter(likely).sum() / (chance * (1 - chance)).filter(likely).sum()
        lessons = lessons.with_columns(offset + step.over("lang"))
    # So a confidence is the chance that a wordnet of middling completeness has the link.
    return dict(lessons.select("lang", (offset - offset.unique().mean()).round(3)).unique().rows())


def _odds(trees: pl.DataFrame, table: pl.DataFrame) -> pl.Series:
    return log_odds(trees, table, model.KINDS).sum_horizontal()


class Fitting:
    """The workspaces, and a copy of graphkit whose models can be swapped."""

    def __init__(self, shared: Path, folder: Path) -> None:
        self.shared, self.folder, self.copy = shared, folder, folder / "left-out/graphkit"
        shutil.rmtree(self.copy, ignore_errors=True)
        shutil.copytree(PACKAGE, self.copy)
        shutil.copytree(CYPHER, self.copy / "cypher", dirs_exist_ok=True)

    def run(self, name: str, trees: dict[Path, pl.DataFrame], *command: object) -> None:
        for path, table in trees.items():
            table.write_parquet(self.copy / "models" / path.name)
        arguments = [sys.executable, "-m", "graphkit", *map(str, command), "-w", str(self.folder / name)]
        paths = os.environ | {"PYTHONPATH": str(self.copy.parent)}
        subprocess.run(arguments, cwd=self.copy.parent, env=paths, check=True, stdout=subprocess.DEVNULL)

    def left_out(self, lang: str) -> dict[Path, pl.DataFrame]:
        """The trees that `main` fitted without the language."""
        paths = models.LEMMAS, models.PHRASES, models.LINKS
        return {path: pl.read_parquet(self.folder / f"without-{lang}.{path.name}") for path in paths}

    def files(self, name: str) -> list[Path]:
        lang, _, variant = name.partition("-")
        paths = [self.shared / f"data/{CORPORA[lang]}/{CORPORA[lang]}.{side}.gz" for side in ("en", lang)]
        if not variant:
            return paths
        copies = [self.folder / f"{name}.{side}" for side in ("en", BARE if variant == "bare" else lang)]
        for path, copy in zip(paths, copies, strict=True):
            lines = gzip.decompress(path.read_bytes()).splitlines(keepends=True)
            copy.write_bytes(b"".join(lines[: SMALL if variant == "small" else None]))
        return copies

    def state(self, name: str):
        with Workspace(self.folder / name) as workspace:
            return workspace.session.state()

    def gold(self, lang: str) -> pl.DataFrame:
        return read_known(self.shared / f"data/wordnets/{lang}.tab.gz", self.state(lang).inventory, [lang])

    def word_lessons(self, lang: str) -> tuple[pl.DataFrame, pl.DataFrame]:
        state = self.state(lang)
        with tempfile.TemporaryDirectory() as scratch:
            corpora = state.views("tokens", "screened", "alignment", "misfits", lang=lang)
            seen = survey(Tables(Path(scratch)), corpora, lang, state.inventory, Given())
        words = self.gold(lang).join(state.inventory.senses, on="synset")
        words = words.select(target="word", lemma=lemma_of("source")).unique()
        return word_lessons.lemma_lessons(seen, words, lang), word_lessons.phrase_lessons(seen, words, lang)

    def link_lessons(self, name: str) -> pl.DataFrame:
        state, gold = self.state(name), self.gold(lang := name.partition("-")[0])
        (code,) = state.languages
        gold = gold.with_columns(source=word_ids(code, lemma_of("source"), pos_of("source")))
        tagged, lexicon = state.stage("tags").read("counts"), state.stage(f"lexicon:{code}")
        table = model.features(tagged, lexicon.read("aligned"), lexicon.read("words"), state.inventory)
        return (
            table.join(gold, on="synset", how="semi")
            .join(gold.with_columns(right=True), on=LINK, how="left")
            .with_columns(pl.col("right").fill_null(False), lang=pl.lit(lang), setting=pl.lit(name))
            .sort(LINK)
        )

    def score(self, lang: str, given: Collection[tuple[str, str]] = (), name: str = "") -> dict[str, float]:
        """By the independent scorer, on all but the `given` links."""
        out, scorer = self.folder / (name or lang) / "out", [sys.executable, self.shared / "tools/score.py"]
        links = pl.read_csv(out / f"{lang}.links.tsv", separator="\t", infer_schema=False)
        pairs = zip(links["lemma"], links["synset"], strict=True)
        others = links.filter([(fold(lemma, lang), synset) not in given for lemma, synset in pairs])
        others.write_csv(found := self.folder / "scored.tsv", separator="\t")
        golds = {
            "links": self.shared / f"data/wordnets/{lang}.tab.gz",
            "everyday": next(path for path in out.glob("*.conllu") if f".{lang}." not in path.name),
        }
        scores = (json.loads(subprocess.check_output([*scorer, *gold, found])) for gold in golds.items())
        return {name: value for part in scores for name, value in part.items() if name in REPORTED}

    def with_known(self, lang: str) -> None:
        """Score the other links before and after some are known, drawn from synsets that the corpus reaches."""
        reached = self.state(lang).stage("links").read("links")
        gold = self.gold(lang).join(reached, on="synset", how="semi").sort(LINK).sample(KNOWN, seed=0)
        gold = gold.select("synset", kind=pl.lit(f"{lang}:lemma"), lemma=lemma_of("source"))
        gold.write_csv(file := self.folder / "known.tab", separator="\t", include_header=False)
        given = set(gold["lemma", "synset"].rows())
        print(f"  without {KNOWN} links", self.score(lang, given))
        for known in (file, "none"):
            self.run(lang, {}, "tag", "--known", known)
            self.run(lang, {}, *EXPORT)
            if known == file:
                print("  with them known", self.score(lang, given), flush=True)


def without(lessons: pl.DataFrame, lang: str) -> pl.DataFrame:
    return lessons.filter(pl.col("lang") != lang)


def main(fitting: Fitting, plot: Path | None) -> None:
    # Until there are trees for today's features, one leaf stands in for them.
    leaf = pl.DataFrame([(True, None, 0.0, 0, 0.0)], NODES, orient="row")
    stand_ins = dict.fromkeys([models.LEMMAS, models.PHRASES, models.LINKS], leaf)
    names = [*CORPORA, *VARIANTS]
    for name in names:
        fitting.run(name, stand_ins, "load", *fitting.files(name), "--replace", "--quality", "fast")
    lemmas, phrases = (
        pl.concat(tables, how="vertical_relaxed")
        for tables in zip(*map(fitting.word_lessons, CORPORA), strict=True)
    )

    def word_models(lang: str) -> dict[Path, pl.DataFrame]:
        return {
            models.LEMMAS: word_lessons.fit_lemmas(without(lemmas, lang)),
            models.PHRASES: word_lessons.fit_phrases(without(phrases, lang)),
        }

    left_out = {lang: word_models(lang) for lang in CORPORA}
    for name in names:
        fitting.run(name, left_out[name.partition("-")[0]], "tag")
    links = pl.concat(map(fitting.link_lessons, names))
    links.write_parquet(fitting.folder / "lessons.parquet")
    ranked = {}
    for lang in CORPORA:
        trees, own = fit(without(links, lang)), links.filter(setting=lang)
        ranked[lang] = own.with_columns(confidence=1 / (1 + np.exp(-_odds(trees, own))))
        for path, table in (left_out[lang] | {models.LINKS: trees}).items():
            table.write_parquet(fitting.folder / f"without-{lang}.{path.name}")
        fitting.run(lang, fitting.left_out(lang), *EXPORT)
        print(
            lang, fitting.score(lang), f"calibration error {calibration_error(ranked[lang]):.3f}", flush=True
        )
        if lang in ("tr", "zh"):
            fitting.with_known(lang)
        if (bare := links.filter(setting=f"{lang}-bare")).height:
            best = bare.sort(_odds(trees, bare), descending=True).head(2000)
            print(f"  with no lemmatiser, the trees' best 2,000: {100 * best['right'].mean():.1f}")
    if plot:
        plot_calibration(ranked, "Links", plot)
    for path, trees in (word_models("none") | {models.LINKS: fit(links)}).items():
        trees.write_parquet(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the workspaces, so that a rerun is quicker")
    parser.add_argument("--plot", type=Path, help="where to draw the calibration plot (needs matplotlib)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Fitting(arguments.shared.resolve(), (arguments.keep or Path(scratch)).resolve()), arguments.plot)
