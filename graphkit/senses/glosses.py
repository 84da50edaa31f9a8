"""A vector for each synset, and through those for each word of the inventory."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
import polars as pl

from graphkit.base.arrays import expand
from graphkit.base.ids import word_ids
from graphkit.corpus.morphy import readings
from graphkit.inventory import Inventory
from graphkit.models.vectors import as_bytes, embed, places, unit, weighted_sums
from graphkit.senses.baselines import prior

SCALE = 300  # a unit vector's parts, as bytes
SPELLING = 0.6  # the weight of a word's own vector beside that of its senses


@dataclass(frozen=True)
class Glosses:
    words: pl.DataFrame  # target, and the `start` and `size` of its rows in `inventory.senses`
    synset: np.ndarray  # for each of those rows, its row in `inventory.synsets`
    prior: np.ndarray
    glosses: np.ndarray  # for each synset

    def meanings(self, targets: pl.Series) -> np.ndarray:
        """The mean vector of each word's senses, by their prior; zero for a word that has none."""
        found = (
            targets.to_frame("target")
            .with_row_index("at")
            .join(self.words, on="target", maintain_order="left")
        )
        sizes = found["size"].to_numpy()
        rows, owners = (
            expand(found["start"].to_numpy(), sizes),
            np.repeat(found["at"].to_numpy().astype(np.int64), sizes),
        )
        return weighted_sums(owners, self.synset[rows], self.prior[rows] / SCALE, self.glosses, len(targets))

    def word_vectors(self, forms: pl.Series, targets: pl.Series) -> np.ndarray:
        """Subword vectors know little of a rare word, and its glosses know much. Its length stays the subwords'."""
        own = embed(forms)
        length = np.sqrt(np.einsum("ij,ij->i", own, own))[:, None]
        own *= SPELLING / (length + 1e-6)
        own += self.meanings(targets)
        return np.multiply(unit(own), length, out=own)


@cache
def sense_spans(inventory: Inventory) -> tuple[pl.DataFrame, np.ndarray]:
    """The `words` and the `synset` of Glosses."""
    words = (
        inventory.senses.with_row_index("start")
        .group_by(target="word", maintain_order=True)
        .agg(pl.col("start").first().cast(pl.Int64), size=pl.len().cast(pl.Int64))
    )
    return words, places(inventory.senses["synset"], inventory.synsets["id"])


def ili_numbers(inventory: Inventory) -> np.ndarray:
    """The trained tables go by these, so that they serve any English wordnet. 0 is none."""
    return inventory.synsets["ili"].str.slice(1).cast(pl.Int64, strict=False).fill_null(0).to_numpy()


def with_glosses(inventory: Inventory, glosses: np.ndarray) -> Glosses:
    chances = inventory.senses.select(prior()).to_series().to_numpy().astype(np.float32)
    return Glosses(*sense_spans(inventory), chances, glosses)


def build_glosses(inventory: Inventory) -> Glosses:
    """Read each synset's text twice: as subwords, and then as the meanings that the first reading gave its words."""
    synsets = inventory.synsets
    texts = synsets.select(pl.col("lemmas", "examples").list.join(" "), "gloss").select(
        pl.all().str.to_lowercase()
    )
    own = (
        0.7 * unit(embed(texts["lemmas"]))
        + unit(embed(texts["gloss"]))
        + 0.5 * unit(embed(texts["examples"]))
    )
    first = _with_neighbours(own, inventory)
    draft = with_glosses(inventory, as_bytes(first, SCALE))
    terms = texts.select(
        folded=pl.concat_str(pl.all(), separator=" ").str.extract_all(r"\p{L}{2,}")
    ).with_row_index("row")
    terms = terms.explode("folded").drop_nulls()
    likeliest = (
        readings(terms["folded"], inventory).sort("count", "word", "pos").unique("folded", keep="last")
    )
    terms = (
        terms.join(likeliest, on="folded")
        .select("row", target=word_ids(inventory.lang, "word", "pos"))
        .unique()
        .sort("target", "row")
        .with_columns(
            number=pl.col("target").rle_id(),
            weight=((synsets.height / pl.len().over("target")).log() - 2).clip(0),
        )
    )
    rows, numbers = (terms[name].to_numpy().astype(np.int64) for name in ("row", "number"))
    meanings = draft.meanings(terms["target"].unique(maintain_order=True))
    own = weighted_sums(
        rows, numbers, terms["weight"].to_numpy().astype(np.float32), meanings, synsets.height
    )
    return replace(draft, glosses=as_bytes(unit(first + _with_neighbours(own, inventory)), SCALE))


def _with_neighbours(vectors: np.ndarray, inventory: Inventory) -> np.ndarray:
    """A gloss is a dozen words, so those of the synsets one and two relations away count too."""
    own = unit(vectors)
    near = unit(spread(own, inventory))
    mixed = unit(own + 0.8 * near + 0.8 * unit(spread(near, inventory)))
    return unit(mixed - mixed.mean(axis=0))


@lru_cache(1)
def _edges(inventory: Inventory) -> tuple[np.ndarray, np.ndarray]:
    """Each related pair of synsets, both ways round."""
    size = inventory.synsets.height
    one, two = (places(inventory.relations[end], inventory.synsets["id"]) for end in ("from", "to"))
    pairs = pl.Series(np.r_[one * size + two, two * size + one]).sort().unique(maintain_order=True)
    return np.divmod(pairs.to_numpy(), size)


def degrees(inventory: Inventory) -> np.ndarray:
    return np.bincount(_edges(inventory)[0], minlength=inventory.synsets.height).astype(np.float32)


def spread(vectors: np.ndarray, inventory: Inventory) -> np.ndarray:
    """The sum over each synset's neighbours, in which hubs count for less."""
    (rows, columns), degree = _edges(inventory), degrees(inventory)
    return weighted_sums(rows, columns, degree[rows] ** -0.5 * degree[columns] ** -0.25, vectors, len(degree))
