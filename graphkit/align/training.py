"""Expectation maximisation: each pass maps over the shards, and adds up their counts in shard order."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from graphkit.align.counts import (
    NO_LINKS,
    NO_WORDS,
    Counts,
    Tally,
    Total,
    link_tally,
    pack,
    prune_links,
    prune_words,
    tally,
    unpack,
)
from graphkit.align.expectation import expect
from graphkit.align.files import load, save
from graphkit.align.hmm import FAR, LEAST
from graphkit.align.likeness import Alike, look_alikes
from graphkit.align.model import JUMP_CLASSES, Model, estimate
from graphkit.align.text import Batch, Shard, read_batches
from graphkit.parallel import map_shards
from graphkit.storage import PARTIAL

# Passes after the third gain little, so only corpora of a shard or two, where they cost little, get them.
PASSES = 3
SMALL_PASSES = 5

NOTHING = Counts(
    (NO_WORDS, NO_WORDS), (np.zeros(1), np.zeros(1)), NO_LINKS, np.zeros((2, JUMP_CLASSES, FAR + 1))
)


def train(shards: list[Shard], folder: Path) -> None:
    """Learn a model from pairs of English and source token shards, and write it into `folder`."""
    _fit(shards, folder, NOTHING)


def adapt(model: Path, shards: list[Shard], folder: Path) -> None:
    """Write into `folder` a model of new text, which starts each pass with the counts of `model`."""
    _fit(shards, folder, load(Counts, model / "counts"))


def read_model(folder: Path) -> Model:
    return load(Model, folder / "model")


def _fit(shards: list[Shard], folder: Path, known: Counts) -> None:
    with TemporaryDirectory(prefix=PARTIAL, dir=folder) as name:
        scratch = Path(name)
        texts = [scratch / f"text-{number}" for number in range(len(shards))]
        counts = known = _renumbered(known, _vocabularies(shards, texts, known))
        passes = PASSES if len(shards) > 2 else SMALL_PASSES
        for number in range(1, passes + 1):
            model = scratch / f"model-{number}"
            save(estimate(counts), model)
            jobs = [(model, text, number == 1) for text in texts]
            found = map_shards(_count, jobs, f"Learning to align, pass {number} of {passes}")
            counts = _added(known, chain.from_iterable(found))
    save(counts, folder / "counts")
    save(estimate(counts), folder / "model")


def _vocabularies(shards: list[Shard], texts: list[Path], known: Counts) -> tuple[Tally, Tally]:
    english, source = (Total(words, prune_words) for words in known.words)
    for batches in map_shards(_prepare, zip(shards, texts, strict=True), "Counting words"):
        for english_words, source_words in batches:
            english.add(english_words)
            source.add(source_words)
    return english.result(), source.result()


def _prepare(shard: Shard, text: Path) -> list[list[Tally]]:
    """Write what each pass needs of a shard, and count its words."""
    batches, _ = read_batches(shard)
    save([(batch, look_alikes(batch)) for batch in batches], text)
    return [
        [Tally(side.keys, np.bincount(side.words)[:, None]) for side in (batch.target, batch.source)]
        for batch in batches
    ]


def _renumbered(counts: Counts, words: tuple[Tally, Tally]) -> Counts:
    """The same counts, for larger vocabularies."""
    e, f = (np.searchsorted(words[n].keys, counts.words[n].keys) for n in (0, 1))
    english, source = unpack(counts.links.keys)
    linked = np.bincount(e, counts.linked[0]), np.bincount(f, counts.linked[1])
    return Counts(words, linked, tally(pack(e[english], f[source]), counts.links.sums), counts.jumps)


def _count(path: Path, text: Path, start: bool) -> list[tuple[Tally, np.ndarray]]:
    """Both directions learn from the links that they agree on (Liang, Taskar and Klein 2006)."""
    model = load(Model, path)
    found = []
    for batch, alike in load(list[tuple[Batch, Alike]], text):
        links, jumps, numbers = expect(model, batch, alike, start=start)
        agreed = links.agreed()
        kept = agreed > LEAST
        english = numbers[0][batch.target.words[links.target[kept]]]
        source = numbers[1][batch.source.words[links.source[kept]]]
        found.append((link_tally(english, source, agreed[kept]), jumps))
    return found


def _added(known: Counts, batches: Iterable[tuple[Tally, np.ndarray]]) -> Counts:
    links = Total(known.links, prune_links)
    linked, jumps = (known.linked[0].copy(), known.linked[1].copy()), known.jumps.copy()
    for batch_links, batch_jumps in batches:
        links.add(batch_links)
        jumps += batch_jumps
        for side, words in zip(linked, unpack(batch_links.keys), strict=True):
            np.add.at(side, words, batch_links.sums[:, 0].astype(float))
    return Counts(known.words, linked, links.result(), jumps)
