"""Score disambiguation and lexical selection on held-out sentences (Apidianaki 2009, sections 4 and 5.2)."""

import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import polars as pl

from graphkit.base.choices import RULES, check_choice
from graphkit.base.ids import POS_NAMES, pos_of
from graphkit.base.parallel import map_shards
from graphkit.base.shards import Side, bitexts
from graphkit.base.storage import Tables
from graphkit.errors import InputError
from graphkit.evaluation import Scores, percent
from graphkit.induction.aligned import Bitext, spans_on, tokens_on, translated
from graphkit.induction.choosing import Choice, by_equivalent, by_sense, choose, frequencies
from graphkit.induction.clustering import find_clusters
from graphkit.induction.contexts import new_context
from graphkit.induction.learning import compare_equivalents, learn
from graphkit.induction.senses import Senses
from graphkit.induction.spotting import find_words
from graphkit.inventory import Inventory

HELD_OUT = (0.9, 1.0)
LEAST_EQUIVALENTS = 3


def evaluate_induction(
    corpora: list[Side],
    function_words: pl.DataFrame,
    side: str,
    pos: str,
    rule: str,
    min_count: int,
    inventory: Inventory,
) -> Scores:
    """For one language's corpora. Senses are learned from the sentences before HELD_OUT, and from no others."""
    check_choice("rule", rule, RULES)
    if not pos or not set(pos) <= POS_NAMES.keys():
        raise InputError(f"--pos takes one or more of the letters {', '.join(POS_NAMES)}, not {pos!r}.")
    totals: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        senses = Senses(Tables(Path(scratch)), side)
        learn(part_of(corpora, 0, HELD_OUT[0]), function_words, min_count, senses.tables)
        similarities = compare_equivalents(senses)
        clusterings = {
            name: find_clusters(senses.read("lexicon"), similarities, disjoint=bool(name))
            for name in ("", "disjoint_")
        }
        jobs = [
            (bitext, senses, inventory, pos, rule, clusterings, similarities)
            for bitext in bitexts(part_of(corpora, *HELD_OUT))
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


def part_of(corpora: list[Side], start: float, stop: float) -> list[Side]:
    """(0, 0.9) is the first nine tenths of each corpus's sentences."""

    def cut(side: Side) -> Side:
        only = range(round(side.sentences * start), round(side.sentences * stop))
        return replace(side, only=only, translations=tuple(map(cut, side.translations)))

    return list(map(cut, corpora))


def held_out(
    bitext: Bitext, senses: Senses, pos: str, blind: bool
) -> tuple[pl.DataFrame, dict[str, pl.DataFrame], int]:
    """The instances whose `reference` is a known equivalent, their contexts, and the count with the others too.

    An aligned source word has its part of speech and its extent from its English partner, which is the answer.
    So a `blind` test finds its `entry` as new text would, and a wrong one counts as a wrong answer.
    """
    lexicon, own, other = senses.read("lexicon"), tokens_on(senses, bitext), tokens_on(senses.other, bitext)
    pairs = translated(bitext).rename({senses.side: "word", senses.other.side: "equivalent"})
    if blind and senses.side == "source":
        found = find_words(own, senses).select("sentence", "first", "last", "entry")
        pairs = pairs.drop("last").join(found, on=["sentence", "first"])
    else:
        pairs = pairs.join(lexicon.select("word", "entry").unique(), on="word")
    tested = lexicon.filter(pl.len().over("entry") >= LEAST_EQUIVALENTS, pos_of("word").is_in(list(pos)))
    pairs = pairs.join(tested, on="entry", how="semi")
    known = pairs.join(lexicon.drop("entry"), on=["word", "equivalent"]).with_row_index("instance")
    contexts = {
        name: new_context(
            tokens, spans_on(side.side, known, tokens), side.vocabulary, blank=name == "translated"
        )
        for name, side, tokens in (("own", senses, own), ("translated", senses.other, other))
    }
    return known.select("instance", "sentence", "entry", reference="pair"), contexts, pairs.height


def _score_shard(
    bitext: Bitext,
    senses: Senses,
    inventory: Inventory,
    pos: str,
    rule: str,
    clusterings: dict[str, pl.DataFrame],
    similarities: pl.DataFrame,
) -> dict[tuple[str, ...], dict[str, float]]:
    if translated(bitext).is_empty():
        return {}
    references, contexts, everything = held_out(bitext, senses, pos, blind=True)
    instances = references.select("instance", "entry")
    counts: dict[tuple[str, ...], dict[str, float]] = {
        ("references",): {"known": references.height, "all": everything}
    }
    for clustering, members in clusterings.items():
        choices = {
            "commonest equivalent": by_equivalent(shares := frequencies(members, instances), members),
            "commonest sense": by_sense(shares, members),
            "wsd_": choose(rule, senses, inventory, members, instances, {"own": contexts["own"]}),
            "": choose(rule, senses, inventory, members, instances, contexts),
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
        "baseline": f_score("commonest equivalent", "strict"),
        "strict_f": f_score(task, "strict"),
        "enriched_baseline": f_score("commonest sense", "enriched"),
        "enriched_f": f_score(task, "enriched"),
        "weighted_baseline": f_score("commonest equivalent", "weighted"),
        "weighted_f": f_score(task, "weighted"),
        "coverage": percent(totals[task, ""]["answers"], instances),
        "mean_cluster_size": size(task),
        "baseline_cluster_size": size("commonest sense"),
        "disjoint_enriched_baseline": f_score("commonest sense", "enriched", "disjoint_"),
        "disjoint_enriched_f": f_score(task, "enriched", "disjoint_"),
        "disjoint_cluster_size": size(task, "disjoint_"),
    }
