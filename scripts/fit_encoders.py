"""Train the synsets' vectors and the encoders' changes, and print each encoder's accuracy on ELEXIS.

python scripts/fit_encoders.py SHARED [--keep DIR]

It needs the extra `best`, and about an hour on two cores. Run scripts/fit_tagger.py afterwards.

The large English encoder stays as it is, under a head that is trained with the synsets' vectors. It then teaches the
small and the multilingual one, on English alone, so that one table of synsets serves all three.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import torch
from command_line import folders
from encoder_batches import ELEXIS, ENTRIES, Batch, Lessons, starts_of
from encoder_heads import describe_synsets, mapped, ridge, sense_odds, train_heads
from encoder_lessons import read_lessons
from encoder_student import distil

from graphkit import models
from graphkit.encoders import ENGLISH, MULTILINGUAL, Encoder
from graphkit.encoders.reading import word_states, word_vectors
from graphkit.encoders.weights import write_trained
from graphkit.inventory import load_inventory
from graphkit.senses.glosses import ili_numbers

SMALL, LARGE = ENGLISH.values()
TEXTS = 60_000  # the rest repeat the commonest senses
SAMPLE = 8  # a head by ridge regression needs only one text in so many


def spans(lessons: Lessons, batch: Batch) -> tuple[pl.DataFrame, np.ndarray, np.ndarray]:
    sentences = np.arange(len(batch.lengths)).repeat(batch.lengths)
    tokens = pl.DataFrame({"sentence": sentences, "form": lessons.written.gather(batch.forms)})
    return tokens, batch.first, batch.first + batch.sizes - 1


def frozen_states(lessons: Lessons, encoder: Encoder, batch: Batch) -> np.ndarray:
    parts = word_states(encoder._replace(changes=None), *spans(lessons, batch))
    return np.concat([part.astype(np.float16) for part in parts])


def entry_states(lessons: Lessons) -> np.ndarray:
    """The small encoder's states of each entry's first word, and its last state of the whole entry."""
    batch = lessons.batch(lessons.texts(ENTRIES))
    sizes = np.c_[np.ones_like(batch.lengths), batch.lengths].ravel()
    states = frozen_states(
        lessons, SMALL, batch._replace(first=starts_of(batch.lengths).repeat(2), sizes=sizes)
    )
    return np.c_[states[::2], np.hsplit(states[1::2], len(SMALL.layers))[-1]]


def accuracy(lessons: Lessons, encoder: Encoder, table: torch.Tensor) -> float:
    """On ELEXIS, by the encoder alone, as users run it."""
    batch = lessons.batch(lessons.texts(ELEXIS))
    vectors, tagged = word_vectors(encoder, *spans(lessons, batch)), lessons.gold[batch.units] >= 0
    senses = lessons.candidates(batch.units[tagged], lessons.polysemy.max(), np.random.default_rng(0))
    odds = sense_odds(torch.tensor(vectors[tagged]), table, lessons, senses)
    return 100 * (odds.argmax(1) == 0).float().mean().item()


def main(shared: Path, folder: Path) -> None:
    def kept(name: str, make: Callable[[], np.ndarray]) -> np.ndarray:
        if not (path := folder / f"{name}.npy").exists():
            np.save(path, make())
        return np.load(path)

    def save(encoder: Encoder, changes: dict[str, np.ndarray], steps: int = 127) -> None:
        write_trained(encoder.changes, changes, steps)
        print(f"{encoder.pretrained.name}: {accuracy(lessons, encoder, table):.1f}", flush=True)

    torch.manual_seed(0)
    folder.mkdir(parents=True, exist_ok=True)
    lessons = read_lessons(shared, inventory := load_inventory())
    texts = lessons.instructive()[:TEXTS]
    batch = lessons.batch(texts)
    states = kept("large", lambda: frozen_states(lessons, LARGE, batch))
    synsets = describe_synsets(kept("entries", lambda: entry_states(lessons)), inventory)
    head, table = train_heads(lessons, batch.units, states, synsets)
    write_trained(models.SYNSETS, {"vectors": table.numpy()[np.argsort(ili_numbers(inventory))]}, steps=15)
    save(LARGE, head)

    taught, sample = mapped(head, states), lessons.batch(texts[::SAMPLE])
    of_sample = taught[np.isin(batch.units, sample.units)]
    head = ridge(kept("small", lambda: frozen_states(lessons, SMALL, sample)), of_sample, 0.01)
    save(SMALL, distil(lessons, texts, SMALL._replace(changes=None), head, taught, table), steps=15)
    states = kept("multilingual", lambda: frozen_states(lessons, MULTILINGUAL, sample))
    save(MULTILINGUAL, ridge(states, of_sample, 0.1))


if __name__ == "__main__":
    with folders(__doc__) as (shared, folder):
        main(shared, folder)
