"""Linear maps from the frozen encoders' states, and from what is known of each synset, into one space."""

from collections.abc import Callable

import numpy as np
import polars as pl
import torch
from encoder_batches import Lessons
from torch import Tensor, nn
from torch.nn import functional

from graphkit.encoders.weights import Weights
from graphkit.inventory import Inventory
from graphkit.senses.encoding import WIDTH
from graphkit.senses.glosses import spread
from graphkit.senses.sense_tables import hypernym_rows, sense_tables

SHARPNESS = 20  # turns a cosine into a log-odds
FEATURES = 768  # of a synset
BATCH = 512
EPOCHS = 6
DROPOUT = 0.15
MONOSEMOUS = 0.25  # how much a word of one sense counts
OTHERS = 1.0  # how much it counts to keep a word from the batch's other synsets, beside its own other senses


def unit(vectors: Tensor) -> Tensor:
    return functional.normalize(vectors, dim=-1)


def moments(states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each dimension's mean and spread. A few of a last layer's never vary."""
    sample = states[:: len(states) // 20_000 + 1].astype(np.float32)
    return sample.mean(axis=0), sample.std(axis=0) + 0.02


def standard(states: np.ndarray) -> np.ndarray:
    mean, deviation = moments(states)
    return (states - mean) / deviation


def as_head(weight: np.ndarray, bias: np.ndarray, states: np.ndarray) -> Weights:
    """A map of standardised `states`, as one of the states themselves."""
    mean, deviation = moments(states)
    return {"head.weight": weight / deviation, "head.bias": bias - weight @ (mean / deviation)}


def mapped(head: Weights, states: np.ndarray) -> Tensor:
    parts = np.array_split(states, len(states) // 20_000 + 1)
    return unit(torch.tensor(np.concat([part @ head["head.weight"].T for part in parts]) + head["head.bias"]))


def ridge(states: np.ndarray, vectors: Tensor, penalty: float) -> Weights:
    """The head that brings these states nearest to these vectors."""
    inputs, outputs = standard(states), vectors.numpy()
    gram = inputs.T @ inputs + np.float32(penalty * len(inputs)) * np.eye(inputs.shape[1], dtype=np.float32)
    return as_head(np.linalg.solve(gram, inputs.T @ outputs).T, outputs.mean(axis=0), states)


def describe_synsets(entries: np.ndarray, inventory: Inventory) -> Tensor:
    """The principal components of each synset's entry and gloss vector, its neighbours' and its hypernym's."""
    own = np.hstack([standard(entries), standard(sense_tables(inventory).glosses)])
    near = spread(own, inventory) / (spread(np.ones_like(own[:, :1]), inventory) + 1e-6)
    joined = torch.tensor(np.hstack([own, near, own[hypernym_rows(inventory)]]))
    joined -= joined.mean(0)
    variances, axes = torch.linalg.eigh(joined[::8].T.cov())
    # The faint components are raised halfway to the strong ones, which makes the fit much quicker.
    components = joined @ (axes[:, -FEATURES:] * variances[-FEATURES:] ** -0.25)
    lexnames = inventory.synsets.select(pl.col("lexname")).to_dummies().to_numpy().astype(np.float32)
    return torch.cat([components / components.std(), 3 * torch.tensor(lexnames)], 1)


def descent(
    parameters: list[nn.Parameter], rate: float, steps: int, decay: float = 0.05
) -> Callable[[Tensor], None]:
    """A function that takes one step down a loss. The rate rises for a twentieth of the steps, and then falls."""
    adam = torch.optim.AdamW(parameters, rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(adam, lambda at: min(20 * (at + 1) / steps, 1 - at / steps))

    def step(loss: Tensor) -> None:
        loss.backward()
        adam.step(), schedule.step(), adam.zero_grad()

    return step


def train_heads(
    lessons: Lessons, units: np.ndarray, states: np.ndarray, synsets: Tensor
) -> tuple[Weights, Tensor]:
    """The head for these units' `states`, and the synsets' vectors. A word is drawn to its sense, and from others."""
    random, (mean, deviation) = np.random.default_rng(0), moments(states)
    of_word, of_synset = nn.Linear(states.shape[1], WIDTH), nn.Linear(synsets.shape[1], WIDTH)
    chance = lessons.worth[units] * np.where(lessons.ambiguous[units], 1, MONOSEMOUS)
    epochs = (np.flatnonzero(random.random(len(units)) < chance) for _ in range(EPOCHS))
    order = np.concat([random.permutation(epoch) for epoch in epochs])
    step = descent([*of_word.parameters(), *of_synset.parameters()], 2e-3, steps := len(order) // BATCH)
    for rows in np.array_split(order, steps):
        senses = lessons.candidates(units[rows], 12, random)
        present, places = np.unique(lessons.synsets[senses], return_inverse=True)
        words = of_word(functional.dropout(torch.tensor((states[rows] - mean) / deviation), DROPOUT))
        odds = SHARPNESS * unit(words) @ unit(of_synset(functional.dropout(synsets[present], DROPOUT))).T
        own = odds.gather(1, places := torch.tensor(places)).masked_fill(torch.tensor(senses < 0), -1e4)
        step(OTHERS * functional.cross_entropy(odds, places[:, 0]) - own.log_softmax(1)[:, 0].mean())
    weight, bias = (part.detach().numpy() for part in of_word.parameters())
    return as_head(weight, bias, states), unit(of_synset(synsets)).detach()


def sense_odds(vectors: Tensor, table: Tensor, lessons: Lessons, senses: np.ndarray) -> Tensor:
    """For each unit's row of `senses`, as `Lessons.candidates` gives them."""
    cosines = torch.einsum("uw,usw->us", vectors, table[lessons.synsets[senses]])
    return (SHARPNESS * cosines).masked_fill(torch.tensor(senses < 0), -1e4)
