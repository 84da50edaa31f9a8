"""What the default tagger knows of each sense before it sees a corpus. Built once for an inventory, and cached."""

import threading
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars as pl

from graphkit import storage
from graphkit.inventory import Inventory, open_inventory
from graphkit.progress import note
from graphkit.senses import vectors
from graphkit.senses.glosses import SCALE, Glosses, build_glosses, degrees, spread
from graphkit.tables import lemma_of

SEMCOR = Path(__file__).parent.parent / "models" / "semcor.npz"  # by scripts/fit_context_model.py
VERSION = 2
FEATURES = ["count", "rank", "typical", "examples", "synonyms", "relations", "head", "capital"]

_building = threading.Lock()


@dataclass(frozen=True)
class SenseTables(Glosses):
    features: np.ndarray  # FEATURES, for each of `inventory.senses`
    centroids: np.ndarray  # for each synset, of the contexts that SemCor has for it and its neighbours
    network: np.ndarray  # for each synset, the context network's output weights


@cache
def sense_tables(inventory: Path) -> SenseTables:
    inputs = (VERSION, inventory.name, storage.file_digest(SEMCOR))
    with _building:
        folder = storage.stage(
            storage.cache_folder(), "senses", inputs, partial(_write, open_inventory(inventory))
        )
    arrays = {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}
    return SenseTables(storage.read_table(folder / "words.parquet"), **arrays)


def _write(inventory: Inventory, folder: Path) -> None:
    note(f"Making vectors for {inventory.name} (once)...")
    base = build_glosses(inventory)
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
        capital=pl.col("written") != pl.col("lemma"),
    )
    arrays = vars(base) | _from_semcor(inventory, base.glosses / np.float32(SCALE))
    arrays["features"] = features.select(FEATURES).cast(pl.Float32).to_numpy(order="c")
    del arrays["words"]
    storage.write_table(base.words, folder / "words.parquet")
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


def ili_numbers(inventory: Inventory) -> np.ndarray:
    """The SemCor tables go by these, so that they serve any English wordnet. 0 is none."""
    return inventory.synsets["ili"].str.slice(1).cast(pl.Int64, strict=False).fill_null(0).to_numpy()


def hypernym_rows(inventory: Inventory) -> np.ndarray:
    """The row of each synset's first hypernym, or its own."""
    ids = inventory.synsets["id"]
    edges = inventory.relations.filter(pl.col("type").str.ends_with("hypernym")).unique("from", keep="first")
    return vectors.places(ids.replace(edges["from"], edges["to"]), ids)


def _from_semcor(inventory: Inventory, glosses: np.ndarray) -> dict[str, np.ndarray]:
    model = np.load(SEMCOR)
    ilis = ili_numbers(inventory)

    def by_synset(table: str) -> np.ndarray:
        keys = model[f"{table}_ilis"]
        rows = np.searchsorted(keys, ilis).clip(max=len(keys) - 1)
        return (model[table][rows] * (keys[rows] == ilis)[:, None] / model[f"{table}_scale"]).astype(
            np.float32
        )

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
