"""Score a language's links against its wordnet, beside links from the first sense and a random one."""

from pathlib import Path

import polars as pl

from graphkit.base.ids import POS_NAMES, pos_of, split_word_id
from graphkit.base.progress import note
from graphkit.base.schemas import LINK
from graphkit.evaluation import Scores, interval, percent
from graphkit.inventory.known import read_known
from graphkit.languages.tags import choose_language
from graphkit.review.results import Results
from graphkit.senses.baselines import baseline_senses

TOPS = (1000, 2000, 4000, 8000)


def evaluate_links(results: Results, wordnet: Path, lang: str | None = None) -> Scores:
    """Only links to synsets that the gold wordnet has a word for are judged."""
    gold = read_known(
        wordnet, results.inventory, [choose_language(lang, results.languages)] if lang else results.languages
    )
    lang = split_word_id(gold["source"].sort()[0])[0] if gold.height else results.languages[0]
    links = results.links().select(*LINK, "lang", "confidence", "publish", "known").filter(lang=lang)
    if links["known"].any():
        note("These links were made with --known. If that is the gold wordnet, the scores say nothing.")

    def judge(table: pl.DataFrame) -> pl.DataFrame:
        judged = table.join(gold, on="synset", how="semi", maintain_order="left")
        judged = judged.join(gold.with_columns(right=True), on=LINK, how="left", maintain_order="left")
        return judged.with_columns(pl.col("right").fill_null(False), pos=pos_of("source"))

    systems = {"": links} | {
        f"{m.replace('-', '_')}_": _baseline(results, lang, m) for m in ("first-sense", "random")
    }
    published = judge(links.filter("publish"))
    scores: Scores = {
        "links": links.height,
        "published_judged": published.height,
        "published_precision": percent(published["right"].sum(), published.height),
    }
    for prefix, table in systems.items():
        scores |= {prefix + name: value for name, value in _scores(judge(table)).items()}
    return scores


def _baseline(results: Results, lang: str, method: str) -> pl.DataFrame:
    """One sense for each aligned pair of words, ranked by count."""
    pairs = (
        results.lexicons[results.languages.index(lang)]
        .read("aligned")
        .group_by("source", "target")
        .agg(pl.col("count").sum())
    )
    pairs = pairs.sort("source", "target").with_row_index("sentence").with_columns(token=0)
    links = (
        baseline_senses(pairs, results.inventory, method).group_by(LINK).agg(confidence=pl.col("count").sum())
    )
    return links.sort(-pl.col("confidence"), *LINK)


def _scores(judged: pl.DataFrame) -> Scores:
    right = int(judged["right"].sum())
    low, high = interval(right, judged.height - right)
    # Melamed and Resnik: each word scores the share of its confidence that lies on gold senses.
    credit = judged.group_by("source").agg(
        (pl.col("confidence") * pl.col("right")).sum() / pl.col("confidence").sum()
    )
    scores = {
        "judged": judged.height,
        "precision": percent(right, judged.height),
        "precision_low": low,
        "precision_high": high,
        "partial_credit": percent(credit["confidence"].fill_nan(0).sum(), credit.height),
        **{f"top_{n}": percent(judged["right"][:n].sum(), n) for n in TOPS},
    }
    for pos, name in POS_NAMES.items():
        part = judged.filter(pos=pos)
        scores[f"{name}_precision"] = percent(part["right"].sum(), part.height)
    return scores
