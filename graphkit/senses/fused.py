"""The default tagger: a conditional logit that weighs all the evidence for each sense of a token.

A first pass reads each token's context. The second adds the prior, the translations, and the contexts of the
word's other tokens. `scripts/fit_tagger.py` fits the weights.
"""

import json
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from graphkit.graph import Store
from graphkit.parallel import map_shards, meanwhile
from graphkit.senses import context, sense_tables, translation_evidence
from graphkit.senses.shards import TOKEN, Shard
from graphkit.senses.tagging import Method
from graphkit.senses.vectors import expand
from graphkit.storage import atomic, read_table, write_table

WEIGHTS = Path(__file__).parent.parent / "models" / "tagger.json"
KINDS = {
    "prior": [name for name in sense_tables.FEATURES if name != "capital"],
    "context": ["capital", "lower", *context.FEATURES],
    "translations": translation_evidence.TARGET_SET,
    "known": translation_evidence.VERDICTS,
    "pooled": ["same_pair", "same_word"],
}
KEPT = 0.2  # other senses at least this likely are written beside the best
CONSIDERED = 0.03  # and these count toward links


@dataclass(frozen=True)
class Candidates:
    """A shard's units with one row for each of their senses, and the rows that their translations bear on."""

    units: pl.DataFrame
    unit: np.ndarray  # for each row, its unit
    sense: np.ndarray  # and its row in the inventory's senses
    row: np.ndarray  # for each sense of each aligned pair, its row here
    pair_row: np.ndarray  # its row in the pair evidence
    weight: np.ndarray  # and the weight of that translation


@cache
def weights(semcor: bool) -> dict[str, float]:
    return json.loads(WEIGHTS.read_text("utf-8"))["default" if semcor else "without_semcor"]


def prepare(store: Store, shards: list[Shard], verdicts: pl.DataFrame, semcor: bool, folder: Path) -> Method:
    """Gather the evidence into `folder/drafts`, and return the method that finishes each shard."""
    drafts, inventory = folder / "drafts", shards[0].wordnet
    tables = sense_tables.sense_tables(inventory.folder)
    pairs = translation_evidence.pair_table(store, tables)
    write_table(pairs.select("source", "target", "offset"), drafts / "pairs.parquet")
    ask_graph = partial(translation_evidence.pair_evidence, store, pairs, verdicts, inventory, tables)
    # The shards already keep every core busy, so threads inside BLAS would only spin.
    with meanwhile(ask_graph) as answered, threadpool_limits(1, "blas"):
        arrays = _pool_contexts(shards, semcor, int(pairs["size"].sum()), len(tables.synset), drafts)
        arrays["evidence"], arrays["subsumers"] = answered()
    for name, array in arrays.items():
        np.save(drafts / f"{name}.npy", array)
    return partial(choose, semcor)


def _pool_contexts(
    shards: list[Shard], semcor: bool, pair_rows: int, senses: int, drafts: Path
) -> dict[str, np.ndarray]:
    """The number of tokens and the sum of their context scores: for each pair of words, and in each corpus."""
    totals = {"by_pair": np.zeros((2, pair_rows))} | {
        f"by_word.{shard.key}": np.zeros((2, senses)) for shard in shards
    }
    results = map_shards(_read_contexts, [(shard, semcor, drafts) for shard in shards], "Reading contexts")
    for shard, parts in zip(shards, results, strict=True):
        for name, (rows, scores) in zip((f"by_word.{shard.key}", "by_pair"), parts, strict=True):
            np.add.at(totals[name][0], rows, 1.0)
            np.add.at(totals[name][1], rows, scores.astype(float))
    return {name: sums.astype(np.float32) for name, sums in totals.items()}


def _candidates(shard: Shard, drafts: Path) -> Candidates:
    tables = sense_tables.sense_tables(shard.inventory)
    units = shard.units().join(tables.words, on="target", maintain_order="left")
    units = units.with_columns(at=pl.col("size").cum_sum() - pl.col("size"))
    aligned = (
        shard.pairs()
        .select(*TOKEN, "source", "target", "probability")
        .join(units.select(*TOKEN, "at", "size"), on=TOKEN, maintain_order="left")
        .join(read_table(drafts / "pairs.parquet"), on=["source", "target"], maintain_order="left")
        # Translations largely repeat each other, so nine are worth about three.
        .with_columns(weight=pl.col("probability") / pl.len().over("at").sqrt())
    )
    sizes, spans = units["size"].to_numpy(), aligned["size"].to_numpy()
    return Candidates(
        units,
        np.repeat(np.arange(units.height), sizes),
        expand(units["start"].to_numpy(), sizes),
        expand(aligned["at"].to_numpy(), spans),
        expand(aligned["offset"].to_numpy(), spans),
        np.repeat(aligned["weight"].to_numpy().astype(np.float32), spans),
    )


def _draft(shard: Shard, drafts: Path, suffix: str) -> Path:
    return drafts / f"{shard.key}.{shard.number}.{suffix}"


def _read_contexts(shard: Shard, semcor: bool, drafts: Path) -> list[tuple[np.ndarray, np.ndarray]]:
    """Save the shard's candidates with their context scores, and return the scores to pool by sense and by pair."""
    found, tables = _candidates(shard, drafts), sense_tables.sense_tables(shard.inventory)
    scores = np.zeros((len(context.FEATURES), len(found.unit)), np.float32)
    ambiguous = found.units.filter(pl.col("size") > 1)
    if ambiguous.height:
        text = context.as_vectors(
            read_table(shard.tokens, ["sentence", "folded", "word", "pos"]), shard.wordnet.lang, tables
        )
        rows = expand(ambiguous["at"].to_numpy(), ambiguous["size"].to_numpy())
        scores[:, rows] = context.context_features(text, ambiguous, tables, semcor)
    write_table(found.units, _draft(shard, drafts, "parquet"))
    with atomic(_draft(shard, drafts, "npz")) as scratch, scratch.open("wb") as file:
        np.savez(file, scores=scores, **{name: v for name, v in vars(found).items() if name != "units"})
    return [(found.sense, scores[0]), (found.pair_row, scores[0, found.row])]


def features_of(shard: Shard, drafts: Path) -> tuple[Candidates, dict[str, np.ndarray]]:
    """Each feature of KINDS, with a value for each candidate."""
    with np.load(_draft(shard, drafts, "npz")) as saved:
        arrays = dict(saved)
    features = dict(zip(context.FEATURES, arrays.pop("scores"), strict=True))
    found = Candidates(read_table(_draft(shard, drafts, "parquet")), **arrays)

    def shared(name: str) -> np.ndarray:
        return np.load(drafts / f"{name}.npy", mmap_mode="r")

    def over_translations(values: np.ndarray) -> np.ndarray:
        return np.bincount(found.row, values * found.weight, len(found.unit)).astype(np.float32)

    own = sense_tables.sense_tables(shard.inventory).features[found.sense]
    features |= dict(zip(sense_tables.FEATURES, own.T, strict=True))
    # *China* and *china*. A capital that only starts a sentence is neither.
    for case in ("lower", "capital"):
        features[case] = features["capital"] * found.units[case].to_numpy()[found.unit]
    evidence = map(over_translations, shared("evidence")[found.pair_row].T)
    features |= dict(zip(translation_evidence.FEATURES, evidence, strict=True))
    # The other tokens' mean, which shrinks toward nothing where they are few.
    tokens, total = shared("by_pair")[:, found.pair_row]
    features["same_pair"] = over_translations((total - features["gloss"][found.row]) / (tokens + 1))
    tokens, total = shared(f"by_word.{shard.key}")[:, found.sense]
    features["same_word"] = (total - features["gloss"]) / (tokens + 1)
    return found, features


def softmax(scores: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """Probabilities that sum to 1 over each run of equal `unit`, which counts up from 0."""
    starts = np.flatnonzero(np.diff(unit, prepend=-1))
    raised = np.exp(scores - np.maximum.reduceat(scores, starts)[unit])
    return raised / np.add.reduceat(raised, starts)[unit]


def choose(semcor: bool, shard: Shard, folder: Path) -> pl.DataFrame:
    model, drafts = weights(semcor), folder / "drafts"
    found, features = features_of(shard, drafts)
    unit = found.unit
    kinds = {
        kind: np.sum([model[name] * features[name] for name in names], axis=0)
        for kind, names in KINDS.items()
    }
    scores = np.sum(list(kinds.values()), axis=0)
    probability = mass = softmax(scores, unit)
    if features["rejected"].any():
        # A rejection moves the tag to the next sense, but is no reason to believe in that sense's link.
        mass = softmax(scores - model["rejected"] * features["rejected"], unit)
    best = np.maximum.reduceat(probability, found.units["at"].to_numpy())[unit]
    rows = np.flatnonzero((probability == best) | (mass >= CONSIDERED))
    rows = rows[np.argsort(2.0 * unit[rows] - probability[rows], kind="stable")]
    subsumers = np.full(len(unit), -1, np.int32)
    np.maximum.at(subsumers, found.row, np.load(drafts / "subsumers.npy", mmap_mode="r")[found.pair_row])
    ids, sizes = shard.wordnet.synsets["id"], found.units["size"].to_numpy()
    return found.units.select(*TOKEN, "target")[unit[rows]].with_columns(
        synset=ids.gather(sense_tables.sense_tables(shard.inventory).synset[found.sense[rows]]),
        # Sometimes no sense of the word is right, as when it is part of an idiom.
        confidence=probability[rows] * model["ceiling"],
        mass=mass[rows],
        kept=probability[rows] >= KEPT,
        subsumer=ids.gather(pl.Series(subsumers[rows]).replace(-1, None)),
        # What each kind gave this sense, above what it gave the word's senses on average.
        **{
            kind: score[rows] - (np.bincount(unit, score) / sizes)[unit[rows]]
            for kind, score in kinds.items()
        },
    )
