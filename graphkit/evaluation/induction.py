"""Score disambiguation and lexical selection on held-out sentences (Apidianaki 2009, sections 4 and 5.2)."""

import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import polars as pl

from graphkit.errors import InputError
from graphkit.evaluation import Scores, percent
from graphkit.induction.choosing import Choice, check_rule, choose, most_frequent
from graphkit.induction.clustering import find_clusters
from graphkit.induction.contexts import context_features
from graphkit.induction.learning import compare_equivalents
from graphkit.induction.senses import Senses
from graphkit.induction.shards import Shard, spans_on
from graphkit.parallel import map_shards
from graphkit.progress import note
from graphkit.words import POS_NAMES
from graphkit.workspace.inducing import aligned_shards, learn_language
from graphkit.workspace.state import State

HELD_OUT = (0.9, 1.0)
LEAST_EQUIVALENTS = 3


def evaluate_induction(
    state: State, lang: str | None, side: str, pos: str, rule: str, min_count: int
) -> Scores:
    """Senses are learned from the sentences before HELD_OUT, and from no others."""
    check_rule(rule)
    if not pos or not set(pos) <= POS_NAMES.keys():
        raise InputError(f"--pos takes one or more of the letters {', '.join(POS_NAMES)}, not {pos!r}.")
    if not lang and len(state.languages) > 1:
        note(f"Scoring {state.languages[0]}. Choose another language with --lang.")
    lang = state.language(lang or state.languages[0])
    totals: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        learn_language(state, lang, min_count, Path(scratch), (0, HELD_OUT[0]))
        senses = Senses(Path(scratch), side)
        similarities = compare_equivalents(senses)
        clusterings = {
            name: find_clusters(senses.read("lexicon"), similarities, disjoint=bool(name))
            for name in ("", "disjoint_")
        }
        jobs = [
            (shard, senses, pos, rule, clusterings, similarities)
            for shard in aligned_shards(state, lang, HELD_OUT)
        ]
        for counts in map_shards(_score_shard, jobs, "Scoring the held-out sentences"):
            for key, values in counts.items():
                totals[key].update(values)
    found = totals["references",]
    if not found["known"]:
        raise InputError(
            "The last tenth of the corpus has no word with more than two equivalents in the rest, so there is "
            "nothing to score. Load a larger corpus, or widen the test with --pos nvar --min-count 1."
        )
    scores = {
        "instances": found["known"],
        "unknown_references": percent(found["all"] - found["known"], found["all"]),
    }
    for task in ("", "wsd_"):
        scores |= {task + name: value for name, value in _report(totals, task, found["known"]).items()}
    return scores


def held_out(shard: Shard, senses: Senses, pos: str) -> tuple[pl.DataFrame, dict[str, pl.DataFrame], int]:
    """The instances whose `reference` is a known equivalent, their contexts, and the count with the others too."""
    lexicon = senses.read("lexicon").filter(
        pl.len().over("entry") >= LEAST_EQUIVALENTS, pl.col("word").str.tail(1).is_in(list(pos))
    )
    pairs = shard.translated().rename({senses.side: "word", senses.other.side: "equivalent"})
    pairs = pairs.join(lexicon, on="word", how="semi")
    known = pairs.join(lexicon, on=["word", "equivalent"]).with_row_index("instance")
    contexts = {}
    for name, side in (("own", senses), ("translated", senses.other)):
        tokens = shard.tokens(side)
        spans = spans_on(side.side, known, tokens)
        contexts[name] = context_features(tokens, spans, side.vocabulary, blank=name == "translated")
    return known.select("instance", "entry", reference="pair"), contexts, pairs.height


def _score_shard(
    shard: Shard,
    senses: Senses,
    pos: str,
    rule: str,
    clusterings: dict[str, pl.DataFrame],
    similarities: pl.DataFrame,
) -> dict[tuple[str, ...], dict[str, float]]:
    if shard.translated().is_empty():
        return {}
    references, contexts, everything = held_out(shard, senses, pos)
    instances = references.drop("reference")
    counts: dict[tuple[str, ...], dict[str, float]] = {
        ("references",): {"known": references.height, "all": everything}
    }
    for clustering, members in clusterings.items():
        choices = {
            "baseline": most_frequent(members, instances),
            "wsd_": choose(rule, senses, members, instances, {"own": contexts["own"]}),
            "": choose(rule, senses, members, instances, contexts),
        }
        for system, choice in choices.items():
            counts[system, clustering] = count_correct(choice, references, members, similarities)
    return counts


def count_correct(
    choice: Choice, references: pl.DataFrame, members: pl.DataFrame, similarities: pl.DataFrame
) -> dict[str, float]:
    """How many answers there are, the sum of their clusters' sizes, and how many are right by each principle.

    Strict: the equivalent is the reference. Enriched: the reference is in the chosen cluster. Weighted: 1 for the
    reference, and for another member of its cluster, their similarity on the translated side.
    """
    clusters = members.group_by("cluster").agg(pairs="pair")
    strict, enriched = (
        pl.col("pair") == pl.col("reference"),
        pl.col("pairs").list.contains(pl.col("reference")),
    )
    ends = {"low": pl.min_horizontal("pair", "reference"), "high": pl.max_horizontal("pair", "reference")}
    return (
        choice.senses.join(references, on="instance")
        .join(clusters, on="cluster")
        .with_columns(**ends)
        .join(similarities, left_on=list(ends), right_on=["pair", "other"], how="left")
        .select(
            answers=pl.len(),
            size=pl.col("pairs").list.len().sum(),
            strict=strict.sum(),
            enriched=enriched.sum(),
            weighted=pl.when(strict).then(1.0).when(enriched).then("translated").sort().sum(),
        )
        .row(0, named=True)
    )


def _report(totals: dict[tuple[str, ...], Counter[str]], task: str, instances: int) -> dict[str, float]:
    def f_score(system: str, principle: str, clustering: str = "") -> float:
        """The harmonic mean of correct / answers and correct / instances."""
        counts = totals[system, clustering]
        return percent(2 * counts[principle], counts["answers"] + instances)

    def size(system: str, clustering: str = "") -> float:
        return round(totals[system, clustering]["size"] / max(totals[system, clustering]["answers"], 1), 2)

    return {
        "baseline": f_score("baseline", "strict"),
        "strict_f": f_score(task, "strict"),
        "enriched_baseline": f_score("baseline", "enriched"),
        "enriched_f": f_score(task, "enriched"),
        "weighted_baseline": f_score("baseline", "weighted"),
        "weighted_f": f_score(task, "weighted"),
        "coverage": percent(totals[task, ""]["answers"], instances),
        "mean_cluster_size": size(task),
        "baseline_cluster_size": size("baseline"),
        "disjoint_enriched_baseline": f_score("baseline", "enriched", "disjoint_"),
        "disjoint_enriched_f": f_score(task, "enriched", "disjoint_"),
        "disjoint_cluster_size": size(task, "disjoint_"),
    }
