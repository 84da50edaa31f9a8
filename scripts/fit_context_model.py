"""Fit graphkit/models/semcor.npz on SemCor's English: each sense's centroid, and a small context network.

python scripts/fit_context_model.py SHARED      (needs: pip install jax optax)

The network reads the seven words round a token in order, and its sentence as a bag. It learns only what the
sense counts and the gloss vectors leave unexplained. Run scripts/fit_tagger.py afterwards.
"""

import sys
from collections import namedtuple
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
import polars as pl
from fit_pos_tagger import read_gold

from graphkit.base.ids import word_ids
from graphkit.corpus.tokens import Analysis, analyse
from graphkit.inventory import load_inventory
from graphkit.models import SEMCOR, vectors
from graphkit.senses.evidence.context import WINDOW, as_vectors
from graphkit.senses.glosses import SCALE, build_glosses, ili_numbers
from graphkit.senses.sense_tables import hypernym_rows

HIDDEN, WORD = 128, 64  # widths
CANDIDATES = 12  # the gold sense and the first others
BATCH, EPOCHS, RATE, DECAY = 512, 6, 0.008, 1.0
DROPOUT, WORD_DROPOUT = 0.5, 0.15
SHRINK = 8  # a centroid of this many contexts goes half-way from the mean
SLOW = 0.15  # tables for single synsets overfit, so they learn at this share of the rate

Contexts = namedtuple("Contexts", "types window sentence passage")


def instances(shared: Path, inventory, base):
    """The contexts of SemCor's tagged tokens, and a row for each sense of each."""
    gold = read_gold(shared / "data/semcor/semcor.en.conllu.gz", shared / "data/semcor/all.key.gz")
    tokens = analyse(gold.drop("synsets"), Analysis("en", inventory))
    tagged = tokens.with_columns(gold["synsets"].str.split(" ")).with_row_index("row").drop_nulls("synsets")
    rows = tagged["row"].to_numpy().astype(np.int64)
    senses = (
        tagged.with_row_index("unit")
        .select("unit", "synsets", word=word_ids("en", "word", "pos"))
        .join(inventory.senses, on="word")
        .join(inventory.synsets.with_row_index("row").select("row", synset="id"), on="synset")
        .with_columns(right=pl.col("synset").is_in(pl.col("synsets")))
        .sort("unit", ~pl.col("right"), "rank")
    )
    text = as_vectors(tokens, "en", base)
    return Contexts(vectors.unit(text.types), *text.contexts(rows, rows)), senses


def centroids(contexts, senses: pl.DataFrame, size: int) -> tuple[np.ndarray, np.ndarray]:
    rows, units = (senses.filter("right")[name].to_numpy().astype(np.int64) for name in ("row", "unit"))
    mean, counts = contexts.passage.mean(axis=0), np.bincount(rows, minlength=size)
    weights = (1 / (counts[rows] + SHRINK)).astype(np.float32)
    return vectors.weighted_sums(rows, units, weights, contexts.passage - mean, size), mean


def train(contexts, senses: pl.DataFrame, glosses, parents, lexnames) -> dict[str, np.ndarray]:
    # The count leaves the token itself out, as it will for new text.
    others = pl.col("right").sum().over("word", "synset") - pl.col("right")
    senses = senses.with_columns(prior=(others + 0.5).log(), place=pl.int_range(pl.len()).over("unit"))
    senses = senses.filter(pl.len().over("unit") > 1, pl.col("place") < CANDIDATES)
    at = senses["unit"].rle_id().to_numpy(), senses["place"].to_numpy()
    first = senses.filter(place=0)

    def padded(values: np.ndarray) -> np.ndarray:
        table = np.zeros((first.height, CANDIDATES), values.dtype)
        table[at] = values
        return table

    rows, right, prior = (padded(senses[name].to_numpy()) for name in ("row", "right", "prior"))
    real, units = padded(np.ones(senses.height, bool)), first["unit"].to_numpy()
    seen = np.bincount(rows[right], minlength=len(glosses)) >= 2
    own = np.cumsum(seen) * seen  # row 0 stands for "none"
    random = np.random.default_rng(0)
    shapes = {
        "project": (0.7, 256, WORD),
        "window": (0.05, (2 * WINDOW + 1) * WORD, HIDDEN),
        "sentence": (0.7, 256, HIDDEN),
        "from_gloss": (0.02, 256, HIDDEN),
        "own": (0, own.max() + 1, HIDDEN),
        "from_lexname": (0, lexnames.max() + 1, HIDDEN),
        "bias": (0, HIDDEN),
    }
    weights = {
        name: jnp.asarray(spread * random.normal(size=shape)) for name, (spread, *shape) in shapes.items()
    }
    weights["mix"] = jnp.array([0.8, 0.8])

    def loss(w, key, tables, window, sentence, rows, right, real, prior):
        types, glosses, own, parents, lexnames = tables
        words = types[window] @ w["project"]
        words *= jax.random.bernoulli(key, 1 - WORD_DROPOUT, (*window.shape, 1))
        hidden = jax.nn.relu(words.reshape(BATCH, -1) @ w["window"] + sentence @ w["sentence"] + w["bias"])
        hidden *= jax.random.bernoulli(jax.random.fold_in(key, 1), 1 - DROPOUT, hidden.shape) / (1 - DROPOUT)
        mine, parent = (w["own"][own[r]] * (own[r] > 0)[..., None] for r in (rows, parents[rows]))
        scores = jnp.einsum(
            "bd,bkd->bk", hidden @ w["from_gloss"].T + 8 * w["mix"][0] * sentence, glosses[rows]
        )
        scores += SLOW * jnp.einsum(
            "bh,bkh->bk", hidden, mine + 0.5 * parent + w["from_lexname"][lexnames[rows]]
        )
        likelihood = jax.nn.log_softmax(jnp.where(real, scores + w["mix"][1] * prior, -1e9))
        return -jax.nn.logsumexp(jnp.where(right, likelihood, -1e9), axis=1).mean()

    steps = EPOCHS * first.height // BATCH
    decayed = {name: name not in ("mix", "bias") for name in weights}
    optimiser = optax.adamw(optax.linear_schedule(RATE, 0, steps), weight_decay=DECAY, mask=decayed)

    @jax.jit
    def step(weights, state, *batch):
        updates, state = optimiser.update(jax.grad(loss)(weights, *batch), state, weights)
        return optax.apply_updates(weights, updates), state

    # *Be* and *have* would be a tenth of every batch.
    share = first.select((100 / pl.len().over("word")).sqrt().clip(0, 1)).to_series().to_numpy()
    tables, state = (
        tuple(map(jnp.asarray, (contexts.types, glosses, own, parents, lexnames))),
        optimiser.init(weights),
    )
    for number, batch in enumerate(random.choice(first.height, (steps, BATCH), p=share / share.sum())):
        inputs = contexts.window[units[batch]], contexts.sentence[units[batch]]
        labels = rows[batch], right[batch], real[batch], prior[batch]
        weights, state = step(weights, state, jax.random.key(number), tables, *inputs, *labels)
    fitted = {name: np.asarray(value) for name, value in weights.items()}
    return fitted | {
        "own": SLOW * fitted["own"][own] * seen[:, None],
        "from_lexname": SLOW * fitted["from_lexname"],
    }


def main(shared: Path) -> None:
    inventory = load_inventory()
    base = build_glosses(inventory)
    contexts, senses = instances(shared, inventory, base)
    glosses, ilis = base.glosses / np.float32(SCALE), ili_numbers(inventory)
    lexnames, numbers = np.unique(inventory.synsets["lexname"].to_list(), return_inverse=True)
    fitted = train(contexts, senses, glosses, hypernym_rows(inventory), numbers + 1)
    fitted["centroids"], mean = centroids(contexts, senses, len(ilis))
    fitted["project"] = fitted["project"] * (1 - WORD_DROPOUT)
    fitted["hidden"] = np.vstack([fitted["window"], fitted["sentence"]])
    model = {name: fitted[name] for name in ("bias", "from_gloss", "from_lexname")}
    model |= {"mean": mean, "lexnames": lexnames}
    model["network_scale"] = 127 / np.quantile(np.abs(glosses @ fitted["from_gloss"] + fitted["own"]), 0.9999)
    for name in ("project", "hidden", "own", "centroids"):
        model[f"{name}_scale"] = 127 / np.abs(fitted[name]).max()
        model[name] = vectors.as_bytes(fitted[name], model[f"{name}_scale"])
    for name in ("own", "centroids"):
        order = np.argsort(ilis)
        kept = order[model[name][order].any(axis=1)]
        model[name], model[f"{name}_ilis"] = model[name][kept], ilis[kept].astype(np.int32)
    np.savez_compressed(SEMCOR, **model)
    print(f"{SEMCOR.name}: {SEMCOR.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
