"""Expectation maximisation: each pass maps over the shards, and adds up their counts in shard order."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np

from graphkit.align.counts import (
    NO_LINKS,
    NO_WORDS,
    Counts,
    link_sums,
    pack,
    prune_links,
    prune_words,
    running_total,
    unpack,
)
from graphkit.align.expectation import expect
from graphkit.align.hmm import FAR, LEAST
from graphkit.align.likeness import Alike, look_alikes
from graphkit.align.model import JUMP_CLASSES, Model, estimate
from graphkit.align.scores import Lexicon, Words
from graphkit.align.text import Batch, Half, read_batches
from graphkit.base.arrays import load_arrays, save_arrays
from graphkit.base.counting import Sums, sum_by_key
from graphkit.base.parallel import map_shards
from graphkit.base.shards import NAMES, Shard, Side, bitexts
from graphkit.base.stages import Written, stage
from graphkit.base.storage import Tables

# Passes after the third gain little, so only corpora of a shard or two, where they cost little, get them.
PASSES = 3
SMALL_PASSES = 5

NOTHING = Counts(
    (NO_WORDS, NO_WORDS), (np.zeros(1), np.zeros(1)), NO_LINKS, np.zeros((2, JUMP_CLASSES, FAR + 1))
)


@stage("aligner", ignores=NAMES)
def train_aligner(out: Tables, corpora: list[Side]) -> Written:
    """Learn a model from the `tokens` of these corpora."""
    fit(bitexts(corpora), out, NOTHING)
    return {}


def read_model(folder: Path) -> Model:
    saved = load_arrays(folder)
    return Model(
        Words(**saved["target"]), Words(**saved["source"]), Lexicon(**saved["lexicon"]), saved["jumps"]
    )


def read_counts(folder: Path) -> Counts:
    saved = load_arrays(folder)
    english, source = (Sums(**side) for side in saved["words"].values())
    return Counts((english, source), tuple(saved["linked"].values()), Sums(**saved["links"]), saved["jumps"])


def fit(shards: list[tuple[Shard, Shard]], out: Tables, known: Counts) -> None:
    """Write a `model` and its `counts`. Each pass starts with the `known` counts."""
    texts = [out.drafts.folder / f"text-{number}" for number in range(len(shards))]
    counts = known = _renumbered(known, _vocabularies(shards, texts, known))
    passes = PASSES if len(shards) > 2 else SMALL_PASSES
    for number in range(1, passes + 1):
        save_arrays(estimate(counts), model := out.drafts.folder / f"model-{number}")
        jobs = [(model, text, number == 1) for text in texts]
        found = map_shards(_count, jobs, f"Learning to align, pass {number} of {passes}")
        counts = _added(known, chain.from_iterable(found))
    save_arrays(counts, out.folder / "counts")
    save_arrays(estimate(counts), out.folder / "model")


def _vocabularies(shards: list[tuple[Shard, Shard]], texts: list[Path], known: Counts) -> tuple[Sums, Sums]:
    english, source = (running_total(words, prune_words) for words in known.words)
    for batches in map_shards(_prepare, zip(shards, texts, strict=True), "Counting words"):
        for english_words, source_words in batches:
            english.add(english_words)
            source.add(source_words)
    return english.total(), source.total()


def _prepare(shards: tuple[Shard, Shard], text: Path) -> list[list[Sums]]:
    """Write what each pass needs of a shard, and count its words."""
    batches, _ = read_batches(*shards)
    save_arrays(
        {f"{n:05}": batch._asdict() | {"alike": look_alikes(batch)} for n, batch in enumerate(batches)}, text
    )
    return [
        [Sums(half.keys, np.bincount(half.words)[:, None]) for half in (b.target, b.source)] for b in batches
    ]


def _renumbered(counts: Counts, words: tuple[Sums, Sums]) -> Counts:
    """The same counts, for larger vocabularies."""
    e, f = (np.searchsorted(words[n].keys, counts.words[n].keys) for n in (0, 1))
    english, source = unpack(counts.links.keys)
    linked = np.bincount(e, counts.linked[0]), np.bincount(f, counts.linked[1])
    return Counts(words, linked, sum_by_key(pack(e[english], f[source]), counts.links.sums), counts.jumps)


def _count(path: Path, text: Path, start: bool) -> list[tuple[Sums, np.ndarray]]:
    """Both directions learn from the links that they agree on (Liang, Taskar and Klein 2006)."""
    model = read_model(path)
    found = []
    for saved in load_arrays(text).values():
        batch = Batch(saved["sentences"], saved["cells"], Half(**saved["target"]), Half(**saved["source"]))
        links, jumps, numbers = expect(model, batch, Alike(**saved["alike"]), start=start)
        agreed = links.agreed()
        kept = agreed > LEAST
        english = numbers[0][batch.target.words[links.target[kept]]]
        source = numbers[1][batch.source.words[links.source[kept]]]
        found.append((link_sums(english, source, agreed[kept]), jumps))
    return found


def _added(known: Counts, batches: Iterable[tuple[Sums, np.ndarray]]) -> Counts:
    links = running_total(known.links, prune_links)
    linked, jumps = (known.linked[0].copy(), known.linked[1].copy()), known.jumps.copy()
    for batch_links, batch_jumps in batches:
        links.add(batch_links)
        jumps += batch_jumps
        for side, words in zip(linked, unpack(batch_links.keys), strict=True):
            np.add.at(side, words, batch_links.sums[:, 0].astype(float))
    return Counts(known.words, linked, links.total(), jumps)
