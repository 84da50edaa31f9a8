"""The default tagger: a conditional logit that weighs all the evidence for each sense of a token.

A first pass scores each token alone. The second adds what the corpus's other tokens say: those of the same word
and translation, and those that share only the translation. `scripts/fit_tagger.py` fits the weights.
"""

import json
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars as pl

from graphkit.graph import Store
from graphkit.parallel import map_shards
from graphkit.senses import context, sense_tables, translation_evidence
from graphkit.senses.sense_tables import expand
from graphkit.senses.shards import TOKEN, Shard
from graphkit.senses.tagging import Method
from graphkit.storage import atomic, read_table, write_table

WEIGHTS = Path(__file__).parent.parent / "models" / "tagger.json"
OWN = [*sense_tables.FEATURES, "name", *context.FEATURES, *translation_evidence.FEATURES]
POOLED = ["same_pair", "same_word", "same_translation"]
FEATURES = OWN + POOLED
KINDS = {
    "prior": sense_tables.FEATURES,
    "context": ["name", *context.FEATURES],
    "translations": translation_evidence.FEATURES[:-2],
    "known": translation_evidence.FEATURES[-2:],
    "pooled": POOLED,
}
Features = dict[str, np.ndarray]  # a value for each candidate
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
def weights(semcor: bool) -> dict:
    return json.loads(WEIGHTS.read_text("utf-8"))["default" if semcor else "without_semcor"]


def prepare(store: Store, shards: list[Shard], verdicts: pl.DataFrame, semcor: bool, folder: Path) -> Method:
    """Gather the evidence into `folder/drafts`, and return the method that finishes each shard."""
    drafts, inventory = folder / "drafts", shards[0].wordnet
    tables = sense_tables.sense_tables(inventory.folder)
    pairs = translation_evidence.pair_table(store, tables)
    evidence, subsumers = translation_evidence.pair_evidence(store, pairs, verdicts, inventory, tables)
    write_table(pairs.select("source", "target", "offset"), drafts / "pairs.parquet")
    np.save(drafts / "evidence.npy", evidence)
    np.save(drafts / "subsumers.npy", subsumers)

    by_pair = np.zeros((3, len(evidence)))  # tokens, their context scores, and their probabilities
    by_word = {shard.key: np.zeros((2, len(tables.synset))) for shard in shards}
    jobs = [(shard, semcor, drafts) for shard in shards]
    for shard, (senses, topic, rows, sums) in zip(shards, map_shards(_first_pass, jobs, "Weighing contexts"), strict=True):
        for totals, at, values in ((by_word[shard.key], senses, (1.0, topic)), (by_pair, rows, (1.0, *sums))):
            for total, value in zip(totals, values, strict=True):
                np.add.at(total, at, value)
    by_pair[2] = _through_other_words(pairs, by_pair[2], tables)
    np.save(drafts / "by_pair.npy", by_pair.astype(np.float32))
    for key, totals in by_word.items():
        np.save(drafts / f"by_word.{key}.npy", totals.astype(np.float32))
    return partial(choose, semcor)


def _through_other_words(pairs: pl.DataFrame, mass: np.ndarray, tables: sense_tables.SenseTables) -> np.ndarray:
    """The share of the source word's other tokens, aligned to other English words, that have this sense."""
    sizes = pairs["size"].to_numpy()
    source = np.repeat(pairs["source"].rle_id().to_numpy().astype(np.int64), sizes)
    links = np.unique(source << 24 | tables.synset[expand(pairs["start"].to_numpy(), sizes)], return_inverse=True)[1]
    elsewhere = pairs.select(pl.col("count").sum().over("source") - pl.col("count")).to_series().to_numpy()
    return np.sqrt((np.bincount(links, mass)[links] - mass).clip(0) / (np.repeat(elsewhere, sizes) + 1))


def _candidates(shard: Shard, drafts: Path) -> Candidates:
    tables = sense_tables.sense_tables(shard.inventory)
    units = shard.units().join(tables.words, on="target", maintain_order="left").with_row_index("unit")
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


def _contexts_path(shard: Shard, drafts: Path) -> Path:
    return drafts / f"contexts.{shard.key}.{shard.number}.npy"


def _first_pass(shard: Shard, semcor: bool, drafts: Path) -> tuple:
    found, tables = _candidates(shard, drafts), sense_tables.sense_tables(shard.inventory)
    scores = np.zeros((len(found.unit), len(context.FEATURES)), np.float32)
    ambiguous = found.units.filter(pl.col("size") > 1)
    if ambiguous.height:
        first = ambiguous["row"].to_numpy().astype(np.int64)
        last = first + (ambiguous["end"] - ambiguous["token"]).to_numpy()
        contexts = context.find_contexts(read_table(shard.tokens, ["sentence", "folded"]), first, last)
        sizes = ambiguous["size"].to_numpy()
        rows, owners = expand(ambiguous["at"].to_numpy(), sizes), np.repeat(np.arange(len(sizes)), sizes)
        scores[rows] = context.context_features(contexts, owners, tables.synset[found.sense[rows]], tables, semcor)
    with atomic(_contexts_path(shard, drafts)) as scratch, scratch.open("wb") as file:
        np.save(file, scores)
    features = _own_features(shard, found, drafts)
    probability = softmax(_weigh(features, weights(semcor)["first"], OWN), found.unit)
    topic = _topic(features)
    return found.sense, topic, found.pair_row, (topic[found.row], probability[found.row])


def _over_translations(values: np.ndarray, found: Candidates) -> np.ndarray:
    return np.bincount(found.row, values * found.weight, len(found.unit)).astype(np.float32)


def _own_features(shard: Shard, found: Candidates, drafts: Path) -> Features:
    tables = sense_tables.sense_tables(shard.inventory)
    features = dict(zip(sense_tables.FEATURES, tables.features[found.sense].T, strict=True))
    features["name"] = features["capital"] * found.units["name"].to_numpy()[found.unit]
    features |= dict(zip(context.FEATURES, np.load(_contexts_path(shard, drafts)).T, strict=True))
    evidence = np.load(drafts / "evidence.npy", mmap_mode="r")[found.pair_row].T
    return features | {name: _over_translations(values, found) for name, values in zip(translation_evidence.FEATURES, evidence, strict=True)}


def _topic(features: Features) -> np.ndarray:
    return features["gloss"] + 0.5 * features["centroid"]


def all_features(shard: Shard, drafts: Path) -> tuple[Candidates, Features]:
    """The pooled features leave the token itself out, and shrink toward nothing where there are few others."""
    found = _candidates(shard, drafts)
    features = _own_features(shard, found, drafts)
    topic = _topic(features)
    tokens, total, elsewhere = np.load(drafts / "by_pair.npy", mmap_mode="r")[:, found.pair_row]
    features["same_pair"] = _over_translations((total - topic[found.row]) / (tokens + 1), found)
    features["same_translation"] = _over_translations(elsewhere, found)
    tokens, total = np.load(drafts / f"by_word.{shard.key}.npy", mmap_mode="r")[:, found.sense]
    features["same_word"] = (total - topic) / (tokens + 1)
    return found, features


def _weigh(features: Features, by: dict[str, float], names: list[str]) -> np.ndarray:
    return sum((np.float32(by[name]) * features[name] for name in names), np.zeros(len(features["rank"]), np.float32))


def softmax(scores: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """Probabilities that sum to 1 over each run of equal `unit`, which counts up from 0."""
    starts = np.flatnonzero(np.diff(unit, prepend=-1))
    raised = np.exp(scores - np.maximum.reduceat(scores, starts)[unit])
    return raised / np.add.reduceat(raised, starts)[unit]


def choose(semcor: bool, shard: Shard, folder: Path) -> pl.DataFrame:
    model, drafts = weights(semcor), folder / "drafts"
    found, features = all_features(shard, drafts)
    unit = found.unit
    kinds = {kind: _weigh(features, model["second"], names) for kind, names in KINDS.items()}
    probability = softmax(np.sum(list(kinds.values()), axis=0), unit)
    best = np.maximum.reduceat(probability, found.units["at"].to_numpy())[unit]
    rows = np.flatnonzero(probability >= np.minimum(best, CONSIDERED))
    rows = rows[np.lexsort((-probability[rows], unit[rows]))]
    subsumers = np.full(len(unit), -1)
    np.maximum.at(subsumers, found.row, np.load(drafts / "subsumers.npy", mmap_mode="r")[found.pair_row])
    ids, sizes = shard.wordnet.synsets["id"], found.units["size"].to_numpy()
    return found.units.select(*TOKEN, "target")[unit[rows]].with_columns(
        synset=ids.gather(sense_tables.sense_tables(shard.inventory).synset[found.sense[rows]]),
        # Sometimes no sense of the word is right, as when it is part of an idiom.
        confidence=probability[rows] * model["ceiling"],
        mass=probability[rows],
        kept=probability[rows] >= KEPT,
        subsumer=ids.gather(pl.Series(subsumers[rows]).replace(-1, None)),
        # What each kind gave this sense, above what it gave the word's senses on average.
        **{kind: score[rows] - (np.bincount(unit, score) / sizes)[unit[rows]] for kind, score in kinds.items()},
    )
