"""What the default tagger knows of each sense before it sees a corpus. Built once for an inventory, and cached."""

import threading
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from graphkit import models
from graphkit.base import storage
from graphkit.base.arrays import load_arrays, save_arrays
from graphkit.base.ids import lemma_of
from graphkit.base.progress import note
from graphkit.base.schemas import counts, strings
from graphkit.base.stages import Written, stage
from graphkit.inventory import Inventory
from graphkit.models import vectors
from graphkit.senses.glosses import SCALE, Glosses, build_glosses, degrees, ili_numbers, spread, with_glosses

FEATURES = ["count", "rank", "typical", "examples", "synonyms", "relations", "head"]

_building = threading.RLock()


@dataclass(frozen=True)
class SenseTables(Glosses):
    features: np.ndarray  # FEATURES, for each of `inventory.senses`
    capital: np.ndarray  # for each of them, whether it is written with one
    centroids: np.ndarray  # for each synset, of the contexts that SemCor has for it and its neighbours
    network: np.ndarray  # for each synset, the context network's output weights


@cache
def sense_tables(inventory: Inventory) -> SenseTables:
    with _building:
        cached = describe_senses.run(storage.cache_folder(), inventory=inventory)
    return SenseTables(cached.read("words"), **load_arrays(cached.folder / "arrays"))


@stage("senses", {"words": strings("target") | counts("start", "size")}, [models.SEMCOR])
def describe_senses(out: storage.Tables, inventory: Inventory) -> Written:
    lent = sense_tables(inventory.base) if inventory.borrows else None
    note(f"Making vectors for {inventory.name} (once)...")
    base = build_glosses(inventory) if lent is None else with_glosses(inventory, lent.glosses)
    spellings = vectors.unit(vectors.embed(base.words.select(lemma_of("target")).to_series()))
    owners = np.repeat(np.arange(base.words.height), base.words["size"])
    senses = inventory.senses.hstack(inventory.synsets.select("lemmas", "examples")[base.synset])
    features = senses.select(
        count=pl.col("count").log1p(),
        rank=pl.col("rank").log(),
        # A word's own vector is nearest to the senses that it is mostly used in.
        typical=vectors.dots(spellings, owners, base.glosses, base.synset) / SCALE,
        examples=pl.col("examples").list.len().log1p(),
        synonyms=pl.col("lemmas").list.len().log(),
        relations=np.log1p(degrees(inventory))[base.synset],
        head=pl.col("lemmas").list.first() == pl.col("written"),
    )
    if lent is None:
        arrays = vars(base) | _from_semcor(inventory, base.glosses / np.float32(SCALE))
    else:
        arrays = vars(base) | {"centroids": lent.centroids, "network": lent.network}
    arrays["features"] = features.select(FEATURES).cast(pl.Float32).to_numpy(order="c")
    arrays["capital"] = (senses["written"] != senses["lemma"]).to_numpy()
    del arrays["words"]
    save_arrays(arrays, out.folder / "arrays")
    return {"words": base.words}


def hypernym_rows(inventory: Inventory) -> np.ndarray:
    """The row of each synset's first hypernym, or its own."""
    ids = inventory.synsets["id"]
    edges = inventory.relations.filter(pl.col("type").str.ends_with("hypernym")).unique("from", keep="first")
    return vectors.places(ids.replace(edges["from"], edges["to"]), ids)


def _from_semcor(inventory: Inventory, glosses: np.ndarray) -> dict[str, np.ndarray]:
    model = np.load(models.SEMCOR)
    ilis = ili_numbers(inventory)

    def by_synset(table: str) -> np.ndarray:
        keys = model[f"{table}_ilis"]
        rows = np.searchsorted(keys, ilis).clip(max=len(keys) - 1)
        values = (model[table] / model[f"{table}_scale"]).astype(np.float32)
        return np.where((keys[rows] == ilis)[:, None], values[rows], np.float32(0))

    centroids, own = by_synset("centroids"), by_synset("own")
    neighbours = spread(np.ones((len(ilis), 1), np.float32), inventory)
    centroids += 1.2 * spread(centroids, inventory) / (neighbours + 1)
    centroids /= np.linalg.norm(centroids, axis=1, keepdims=True) + 0.05  # those of few contexts stay short
    lexnames = inventory.synsets["lexname"].replace_strict(
        model["lexnames"].tolist(), range(1, len(model["lexnames"]) + 1), default=0
    )
    network = np.einsum("ij,jk->ik", glosses, model["from_gloss"]) + own + 0.5 * own[hypernym_rows(inventory)]
    network += model["from_lexname"][lexnames.to_numpy()]
    return {
        "centroids": vectors.as_bytes(centroids, SCALE),
        "network": vectors.as_bytes(network, model["network_scale"]),
    }
