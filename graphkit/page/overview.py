"""What the page says of each language, beyond what it can count for itself."""

from typing import Any

import polars as pl

from graphkit.base.parallel import map_shards
from graphkit.base.shards import Shard, Side
from graphkit.base.storage import Tables
from graphkit.inventory.core import core_concepts
from graphkit.lexicon.function_words import mark_content
from graphkit.review import audit, team
from graphkit.review.results import Results

THRESHOLDS = (0.0, 0.5, 0.7, 0.9)


def overview(results: Results, left_out: pl.DataFrame) -> dict[str, dict[str, Any]]:
    english = {corpus.key: _tagged(corpus, None) for corpus in results.corpora}
    links, known, found = results.links(), results.known(), {}
    for lang, lexicon in zip(results.languages, results.lexicons, strict=True):
        pairs = [(c, side) for c in results.corpora for side in c.translations if side.lang == lang]
        own, target = [_tagged(side, lexicon) for _, side in pairs], [english[c.key] for c, _ in pairs]
        core = core_concepts(results.inventory, links, known, lang)
        bands = left_out.filter(lang=lang).select(audit.band_of_link()).to_series()
        found[lang] = {
            "corpora": [corpus.corpus for corpus, _ in pairs],
            "sentences": sum(side.sentences - side.empty for _, side in pairs),
            "leftOut": [(bands == band).sum() for band in range(audit.BANDS)],
            "coverage": [
                {"confidence": least, "own": share, "target": other}
                for least, share, other in zip(THRESHOLDS, _shares(own), _shares(target), strict=True)
            ],
            "knownCore": core.filter("covered", ~pl.col("published"))["id"].to_list(),
            "team": team.progress(results, lang),
            "estimate": _estimate(results, lang),
        }
    return found


def _estimate(results: Results, lang: str) -> dict[str, Any] | None:
    """Of what this export publishes, which may be from a confidence of its own."""
    if not (found := audit.estimate(results, lang)):
        return None
    return found | next((one for one in found["curve"] if one["confidence"] == results.cutoffs.get(lang)), {})


def _shares(sides: list[pl.Series]) -> list[float]:
    words, *tags = sum(sides[1:], sides[0])
    return [round(min(1, count / max(1, words)), 3) for count in tags]


def _tagged(side: Side, lexicon: Tables | None) -> pl.Series:
    """A side's content words, and then its tags that reach each of THRESHOLDS."""
    nothing = pl.zeros(1 + len(THRESHOLDS), pl.Int64, eager=True)
    return sum(map_shards(_count_shard, [(shard, lexicon) for shard in side.shards]), nothing)


def _count_shard(shard: Shard, lexicon: Tables | None) -> pl.Series:
    if lexicon:
        tokens = shard.read("tokens", ["folded", "upos", "pos"])
        words = mark_content(tokens, lexicon.read("function_words"))["content"].sum()
    else:
        tokens = shard.read("tokens", ["token", "start", "pos"])
        words = tokens.filter(pl.col("pos").is_not_null(), token=pl.col("start")).height
    confidences = shard.read("tags", ["confidence"]).to_series()
    return pl.Series([words, *((confidences >= least).sum() for least in THRESHOLDS)])
