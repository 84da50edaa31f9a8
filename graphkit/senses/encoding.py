"""The `encoded` stages: what the encoders make of each side. They are slow, so they are kept apart from the tags."""

from collections.abc import Callable
from functools import cache

import numpy as np
import polars as pl

from graphkit import models
from graphkit.base import storage
from graphkit.base.arrays import expand, load_arrays, save_arrays
from graphkit.base.parallel import map_shards
from graphkit.base.schemas import TOKEN
from graphkit.base.shards import NAMES, Shard, Side
from graphkit.base.stages import Written, stage
from graphkit.encoders import ENGLISH, MULTILINGUAL, Pretrained
from graphkit.encoders.reading import word_states
from graphkit.encoders.weights import read_trained
from graphkit.inventory import Inventory
from graphkit.models.vectors import as_bytes, dots, unit, weighted_sums
from graphkit.senses.glosses import SCALE, ili_numbers, sense_spans, spread
from graphkit.senses.units import read_units

WIDTH = 256  # of a synset's vector, and a word's
COSINES = {"cosine": pl.Float16}  # `encoded-N` in English: for each sense of each content word, in order
VECTORS = {"vector": pl.Array(pl.Int8, WIDTH)}  # `encoded-N` on a translation: for each token

type Ready = Callable[[Pretrained], None]  # a stage that is there already needs no download


@stage("encoded", {"encoded": COSINES}, [models.SYNSETS, models.SMALL_ENCODER, models.LARGE_ENCODER], NAMES)
def encode_english(
    out: storage.Tables, side: Side, inventory: Inventory, quality: str, ready: Ready
) -> Written:
    ready(ENGLISH[quality].pretrained)
    synset_vectors(inventory)
    jobs = [(shard, inventory, quality, out) for shard in side.shards]
    list(map_shards(write_cosines, jobs, f"Reading {side.key} with the encoder"))
    return {}


@stage("encoded", {"encoded": VECTORS}, [models.MULTILINGUAL_ENCODER], NAMES)
def encode_translation(out: storage.Tables, side: Side, ready: Ready) -> Written:
    ready(MULTILINGUAL.pretrained)
    jobs = [(shard, out) for shard in side.shards]
    list(map_shards(write_vectors, jobs, f"Reading {side.key} with the encoder"))
    return {}


def write_cosines(shard: Shard, inventory: Inventory, quality: str, out: storage.Tables) -> None:
    words, synsets = sense_spans(inventory)
    units = read_units(shard).join(words, on="target", maintain_order="left")
    spans = units.select("row", "last", "start", "size")
    first, last, starts, sizes = (column.cast(pl.Int64).to_numpy() for column in spans)
    cosines, done = [], 0
    for states in word_states(ENGLISH[quality], shard.read("tokens", ["sentence", "form"]), first, last):
        own = slice(done, done := done + len(states))
        owners, senses = np.arange(len(states)).repeat(sizes[own]), expand(starts[own], sizes[own])
        cosines.append(dots(unit(states), owners, synset_vectors(inventory), synsets[senses]) / SCALE)
    out.write("encoded", pl.DataFrame({"cosine": np.concat(cosines)}), shard.number)


def write_vectors(shard: Shard, out: storage.Tables) -> None:
    tokens = shard.read("tokens", [*TOKEN, "form"])
    rows = np.arange(tokens.height)
    vectors = np.concat(
        [as_bytes(unit(part), SCALE) for part in word_states(MULTILINGUAL, tokens, rows, rows)]
    )
    out.write("encoded", pl.DataFrame({"vector": vectors}, VECTORS), shard.number)


def token_cosines(
    shard: Shard, words: pl.DataFrame, synsets: np.ndarray, inventory: Inventory, owners: np.ndarray
) -> np.ndarray:
    """Between a translation's `words` (sentence, first, last) in context, and these rows of `inventory.synsets`.

    `owners` gives each synset's word.
    """
    sentence, first, last = (
        words[name].to_numpy().astype(np.int64) for name in ("sentence", "first", "last")
    )
    starts = np.searchsorted(shard.read("tokens", ["sentence"])["sentence"].to_numpy(), sentence) + first
    rows, numbers = expand(starts, sizes := last - first + 1), np.arange(words.height)
    tokens = shard.read("encoded")["vector"].to_numpy(writable=True)
    vectors = unit(
        weighted_sums(numbers.repeat(sizes), rows, np.ones(len(rows), np.float32), tokens, words.height)
    )
    return dots(vectors, owners, synset_vectors(inventory), synsets) / SCALE


@cache
def synset_vectors(inventory: Inventory) -> np.ndarray:
    """For each of `inventory.synsets`, where the encoders put the words that mean it. As bytes, by SCALE."""
    return load_arrays(place_synsets.run(storage.cache_folder(), inventory=inventory).folder / "arrays")[
        "all"
    ]


@stage("synsets", models=[models.SYNSETS])
def place_synsets(out: storage.Tables, inventory: Inventory) -> Written:
    """The trained vectors go by ILI number. A synset that WordNet 3.0 lacks lies among its neighbours."""
    trained, numbers = read_trained(models.SYNSETS)["vectors"], ili_numbers(inventory)
    known = (numbers > 0) & (numbers <= len(trained))
    vectors = unit(trained)[numbers * known - 1] * known[:, None]
    for _ in range(3 * (not known.all())):
        vectors = np.where(known[:, None], vectors, unit(spread(vectors, inventory)))
    save_arrays({"all": as_bytes(vectors, SCALE)}, out.folder / "arrays")
    return {}
