"""Train and apply the aligner."""

import pickle
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from graphkit.align import hmm, lexicon
from graphkit.align.knobs import k
from graphkit.align.likeness import likeness
from graphkit.align.text import KEY, Shard, letters, read_batches
from graphkit.parallel import map_shards
from graphkit.storage import write_table
from graphkit.tables import ALIGNMENT

CLASSES = 512


def _prepare(shard, path):
    batches, _ = read_batches(shard)
    path.write_bytes(pickle.dumps([(b, likeness(b)) for b in batches]))
    return [[(side.keys, np.bincount(side.words)) for side in b[2:]] for b in batches]


def jump_classes(keys, n):
    spelled = letters(keys).astype(np.int64)
    size = np.count_nonzero(spelled, axis=1)
    at = np.arange(len(keys))
    classes = 256 + (spelled[at, size - 1] * 31 + spelled[at, size - 2] * k("suffix", 1)) % 256
    top = np.argsort(-n, kind="stable")[: k("top", 100)]
    classes[top] = 1 + np.arange(len(top))
    return classes.astype(np.int32)


def infer(model, batch, alike, step, least):
    t, s = batch.target, batch.source
    e, f = (np.searchsorted(model[f"keys{n}"], side.keys)[side.words] for n, side in enumerate((t, s)))
    scores = np.zeros(batch.cells[-1], np.float32)
    order = np.argsort(e)
    pairs = np.repeat(np.arange(len(batch.sentences)), np.diff(t.starts))
    if step == 0:
        level = k("bootlevel", 2)
        fc = model["classes1"][level][f]
        lexicon.associate(
            scores,
            order,
            model["classes0"][level][e],
            pairs,
            t.starts,
            fc,
            s.starts,
            batch.cells,
            np.bincount(fc),
            k("near", 3.0),
            k("gain", 300.0),
        )
        null = np.full(len(e), k("null0", 0.2), np.float32), np.full(len(f), k("null0", 0.2), np.float32)
    else:
        row = np.zeros(len(model["keys1"]), np.float32)
        for level in range(len(model["classes0"])):
            row[:] = 0
            lexicon.add_level(
                scores,
                model[f"rows{level}"],
                model[f"columns{level}"],
                model[f"values{level}"],
                order,
                model["classes0"][level][e],
                model["weights0"][level][e],
                pairs,
                t.starts,
                model["classes1"][level][f],
                model["weights1"][level][f],
                s.starts,
                batch.cells,
                row,
            )
        null = model["null0"][e], model["null1"][f]
    scores[alike[0]] += k("alike", 300) * ((alike[1] - 0.5) * 2) ** k("alikepow", 2)
    counts = np.zeros((2, CLASSES, hmm.JUMPS))
    room = int((len(e) + len(f)) / least * 1.01) + 1
    tokens, chances = np.empty((2, room), np.int32), np.empty((2, room), np.float32)
    found = hmm.posteriors(
        scores,
        batch.cells,
        t.starts,
        s.starts,
        *null,
        model["shapes0"][e],
        model["shapes1"][f],
        model["jumps"],
        counts,
        step >= k("ones", 2),
        least,
        np.float32(k("beam", 1e-4)),
        tokens,
        chances,
    )
    return e, f, tokens[:, :found], chances[:, :found], counts


def _load(folder):
    return pickle.loads((folder / "model").read_bytes())


def _expect(folder, path, step):
    model = _load(folder)
    out = []
    for batch, alike in pickle.loads(path.read_bytes()):
        e, f, tokens, chances, counts = infer(model, batch, alike, step, k("least", 0.1))
        q = (chances[0] * chances[1]).astype(np.float64) ** k("agree", 0.5)
        keep = q > k("minq", 0.02)
        q = np.round(q[keep] * 4096) / 4096
        out.append((lexicon.total(lexicon.pack(e[tokens[0][keep]], f[tokens[1][keep]]), q, q * q), counts))
    return out


def train(shards: list[Shard], folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        paths = [Path(scratch, str(n)) for n in range(len(shards))]
        seen = [b for found in map_shards(_prepare, zip(shards, paths)) for b in found]
        if not seen:
            return
        model, frequencies = {}, []
        for side in (0, 1):
            keys, numbers = np.unique(np.concatenate([b[side][0] for b in seen]), return_inverse=True)
            frequencies.append(np.bincount(numbers, np.concatenate([b[side][1] for b in seen])))
            model[f"keys{side}"], model[f"classes{side}"] = keys, lexicon.hierarchy(keys)
            model[f"shapes{side}"] = jump_classes(keys, frequencies[-1])
        start = 1 / (1 + np.abs(np.arange(hmm.JUMPS) - hmm.REACH)) ** k("jump0", 1.5)
        start[[0, -1]] *= 5
        model["jumps"] = np.tile(start, (2, CLASSES, 1)).astype(np.float32)
        for step in range(k("steps", 6)):
            (folder / "model").write_bytes(pickle.dumps(model))
            results = [r for found in map_shards(_expect, [(folder, p, step) for p in paths]) for r in found]
            links = lexicon.total(*(np.concatenate(c) for c in zip(*(r[0] for r in results))))
            model |= lexicon.estimate(links, [model["classes0"], model["classes1"]], frequencies)
            if step >= k("ones", 2):
                counts = sum(r[1] for r in results)
                pooled = counts.sum(1, keepdims=True) + start
                jumps = counts + k("jumpn", 50) * pooled / pooled.sum(2, keepdims=True)
                jumps /= jumps.sum(2, keepdims=True)
                model["jumps"] = (jumps + k("jumpflat", 0.0) * start / start.sum()).astype(np.float32)
        (folder / "model").write_bytes(pickle.dumps(model))


def _best(tokens, chance, size):
    best = np.zeros(size, np.float32)
    np.maximum.at(best, tokens, chance)
    return (chance == best[tokens]) & (chance > 1 - np.bincount(tokens, chance, size)[tokens])


def _align(folder, shard, output):
    batches, skipped = read_batches(shard)
    tables = [ALIGNMENT.to_frame()]
    for batch in batches:
        model = _load(folder)
        e, f, (i, j), (forward, backward), _ = infer(model, batch, likeness(batch), 99, 0.1)
        pair = np.searchsorted(batch.target.starts, i, "right") - 1
        p = (forward + backward) / 2
        linked = np.sqrt(forward * backward) > k("cut", 0.35)
        table = pl.DataFrame(
            {
                "sentence": batch.sentences[pair],
                "target": i - batch.target.starts[pair],
                "source": j - batch.source.starts[pair],
                "probability": np.minimum(p, 1),
                "linked": linked,
                "forward": _best(j, forward, len(f)),
                "backward": _best(i, backward, len(e)),
            }
        )
        tables.append(table.cast(ALIGNMENT).filter(pl.any_horizontal("linked", "forward", "backward")))
    write_table(pl.concat(tables), output)
    return skipped


def align(model: Path, shards: list[Shard], outputs: list[Path], *, new_text: bool = False) -> int:
    if new_text:
        with tempfile.TemporaryDirectory() as scratch:
            train(shards, Path(scratch))
            return align(Path(scratch), shards, outputs)
    return sum(map_shards(_align, [(model, *job) for job in zip(shards, outputs, strict=True)]))
