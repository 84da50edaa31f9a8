"""What the default tagger knows of each sense before it sees a corpus. Built once for an inventory, and cached."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from graphkit import storage
from graphkit.inventory import Inventory, open_inventory
from graphkit.progress import note
from graphkit.senses import vectors
from graphkit.senses.baselines import prior

SEMCOR = Path(__file__).parent.parent / "models" / "semcor.npz"  # by scripts/fit_context_model.py
VERSION = 1
FEATURES = ["count", "rank", "typical", "examples", "synonyms", "head", "capital"]
SCALE = 300  # a unit vector's parts, as bytes


@dataclass(frozen=True)
class SenseTables:
    """Rows follow `inventory.senses`, or for the vectors `inventory.synsets`."""

    words: pl.DataFrame  # target, and the `start` and `size` of its rows
    synset: np.ndarray
    prior: np.ndarray
    features: np.ndarray
    glosses: np.ndarray
    centroids: np.ndarray  # of the contexts that SemCor has for the synset and its neighbours
    network: np.ndarray  # the context network's output weights


@cache
def sense_tables(inventory: Path) -> SenseTables:
    inputs = (VERSION, inventory.name, storage.file_digest(SEMCOR))
    folder = storage.stage(storage.cache_folder(), "senses", inputs, lambda f: _write(open_inventory(inventory), f))
    arrays = {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}
    return SenseTables(storage.read_table(folder / "words.parquet"), **arrays)


def expand(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges that these starts and sizes give, end to end."""
    sizes = sizes.astype(np.int64)
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())


def _write(inventory: Inventory, folder: Path) -> None:
    note(f"Making vectors for {inventory.name} (once)...")
    synsets = inventory.synsets.with_row_index("row")
    senses = inventory.senses.join(synsets.drop("pos"), left_on="synset", right_on="id", maintain_order="left")
    words = senses.with_row_index("start").group_by(target="word", maintain_order=True).agg(
        pl.col("start").first().cast(pl.Int64), pl.col("lemma").first(), size=pl.len().cast(pl.Int64)
    )
    synset = senses["row"].to_numpy().astype(np.int64)
    glosses = vectors.gloss_vectors(inventory)
    owners = np.repeat(np.arange(words.height), words["size"])
    features = senses.select(
        count=pl.col("count").log1p(),
        rank=pl.col("rank").log(),
        # A word's own vector is nearest to the senses that it is mostly used in.
        typical=vectors.dots(vectors.unit(vectors.embed(words["lemma"])), owners, glosses, synset),
        examples=pl.col("examples").list.len().log1p(),
        synonyms=pl.col("lemmas").list.len().log(),
        head=pl.col("lemmas").list.first() == pl.col("written"),
        capital=pl.col("written") != pl.col("lemma"),
    )
    arrays = {
        "synset": synset,
        "prior": senses.select(prior()).to_series().to_numpy().astype(np.float32),
        "features": features.select(FEATURES).cast(pl.Float32).to_numpy(order="c"),
        "glosses": vectors.as_bytes(glosses, SCALE),
        **_from_semcor(inventory, glosses),
    }
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    storage.write_table(words.drop("lemma"), folder / "words.parquet")


def ili_numbers(inventory: Inventory) -> np.ndarray:
    """The SemCor tables go by these, so that they serve any English wordnet. 0 is none."""
    return inventory.synsets["ili"].str.slice(1).cast(pl.Int64, strict=False).fill_null(0).to_numpy()


def hypernym_rows(inventory: Inventory) -> np.ndarray:
    """The row of each synset's first hypernym, or its own."""
    ids = inventory.synsets["id"]
    edges = inventory.relations.filter(pl.col("type").str.ends_with("hypernym")).unique("from", keep="first")
    return ids.replace(edges["from"], edges["to"]).replace_strict(ids, np.arange(len(ids))).to_numpy()


def _from_semcor(inventory: Inventory, glosses: np.ndarray) -> dict[str, np.ndarray]:
    model = np.load(SEMCOR)
    ilis = ili_numbers(inventory)

    def by_synset(table: str) -> np.ndarray:
        keys = model[f"{table}_ilis"]
        rows = np.searchsorted(keys, ilis).clip(max=len(keys) - 1)
        return (model[table][rows] * (keys[rows] == ilis)[:, None] / model[f"{table}_scale"]).astype(np.float32)

    centroids, own = by_synset("centroids"), by_synset("own")
    neighbours = vectors.spread(np.ones((len(ilis), 1), np.float32), inventory)
    centroids += 1.2 * vectors.spread(centroids, inventory) / (neighbours + 1)
    centroids /= np.linalg.norm(centroids, axis=1, keepdims=True) + 0.05  # those of few contexts stay short
    lexnames = inventory.synsets["lexname"].replace_strict(model["lexnames"].tolist(), range(1, len(model["lexnames"]) + 1), default=0)
    network = np.einsum("ij,jk->ik", glosses, model["from_gloss"]) + own + 0.5 * own[hypernym_rows(inventory)]
    network += model["from_lexname"][lexnames.to_numpy()]
    return {
        "centroids": vectors.as_bytes(centroids, SCALE),
        "network": vectors.as_bytes(network, model["network_scale"]),
    }
