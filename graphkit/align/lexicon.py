"""How strongly two words attract each other: link counts, smoothed through ever shorter prefixes."""

from typing import NamedTuple

import numpy as np

from graphkit.align.hmm import kernel
from graphkit.align.knobs import k
from graphkit.align.text import Batch, letters


class Links(NamedTuple):
    pairs: np.ndarray
    counts: np.ndarray
    squares: np.ndarray


def pack(e, f):
    return e.astype(np.int64) << 32 | f


def unpack(pairs):
    return pairs >> 32, pairs & 0xFFFFFFFF


def total(pairs, counts, squares) -> Links:
    order = np.argsort(pairs)
    pairs = pairs[order]
    firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
    return Links(
        pairs[firsts], np.add.reduceat(counts[order], firsts), np.add.reduceat(squares[order], firsts)
    )


def prefix_classes(keys, size):
    prefixes = keys.astype(f"S{size}") if size else np.zeros(len(keys))
    return np.concatenate([[0], np.cumsum(prefixes[1:] != prefixes[:-1])]).astype(np.int32)


def hierarchy(keys):
    return np.stack([prefix_classes(keys, size) for size in k("levels", [20, 6, 4, 3]) + [0]])


def estimate(links, classes, frequencies):
    model = {}
    n = [f + k("nadd", 0.0) for f in frequencies]
    N = np.sqrt(n[0].sum() * n[1].sum())
    ends = unpack(links.pairs)
    share = []
    for side in (0, 1):
        linked = np.bincount(ends[side], links.counts, len(n[side]))
        rate = (np.maximum(frequencies[side] - linked, 0) + k("nullprior", 0.2) * k("nulln", 2)) / (
            frequencies[side] + k("nulln", 2)
        )
        model[f"null{side}"] = (k("null", 0.5) * rate ** k("nullpow", 1)).astype(np.float32)
        share.append(np.sqrt(N) / n[side])
    extra = [np.full(len(x), k("extra", 0.5)) for x in n]
    levels = len(classes[0])
    weights = [[], []]
    for level in range(levels):
        e, f = unpack(links.pairs)
        own = (
            np.minimum(links.counts, k("disc", 1.0) * links.squares / links.counts)
            if level < levels - 1
            else links.counts * 0
        )
        kept = links.counts - own
        if level == levels - 1:
            kept = kept * k("floor", 1.0)
        mask = kept > 1e-3
        model[f"rows{level}"] = np.searchsorted(e[mask], np.arange(classes[0][level, -1] + 2))
        model[f"columns{level}"] = f[mask].astype(np.int32)
        model[f"values{level}"] = kept[mask].astype(np.float32)
        for side in (0, 1):
            weights[side].append(share[side].astype(np.float32))
        if level == levels - 1:
            break
        parents = []
        for side, ids in enumerate((e, f)):
            mine, coarser = classes[side][level], classes[side][level + 1]
            parent = np.empty(mine[-1] + 1, np.int32)
            parent[mine] = coarser
            spare = np.bincount(ids, own, len(parent)) + k("extra", 0.5)
            share[side] = share[side] * (spare / np.bincount(parent, spare)[parent])[mine]
            parents.append(parent[ids])
        links = total(pack(*parents), own, own * own)
    for side in (0, 1):
        model[f"weights{side}"] = np.stack(weights[side])
    return model


@kernel
def add_level(
    scores,
    rows,
    columns,
    values,
    order,
    e_classes,
    e_weights,
    e_pairs,
    e_starts,
    f_classes,
    f_weights,
    f_starts,
    cells,
    row,
):
    current = -1
    for token in order:
        e = e_classes[token]
        if e != current:
            if current >= 0:
                for at in range(rows[current], rows[current + 1]):
                    row[columns[at]] = 0
            for at in range(rows[e], rows[e + 1]):
                row[columns[at]] = values[at]
            current = e
        pair = e_pairs[token]
        first, width = np.uint64(f_starts[pair]), f_starts[pair + 1] - f_starts[pair]
        cell = np.uint64(cells[pair] + (token - e_starts[pair]) * width)
        weight = e_weights[token]
        for j in range(np.uint64(width)):
            scores[cell + j] += weight * f_weights[first + j] * row[np.uint32(f_classes[first + j])]


@kernel
def associate(scores, order, e_classes, e_pairs, e_starts, f_classes, f_starts, cells, f_counts, power, gain):
    row = np.zeros(len(f_counts), np.float32)
    first = 0
    while first < len(order):
        end = first
        while end < len(order) and e_classes[order[end]] == e_classes[order[first]]:
            end += 1
        for sweep in range(3):
            for token in order[first:end]:
                pair = e_pairs[token]
                width = f_starts[pair + 1] - f_starts[pair]
                cell = cells[pair] + (token - e_starts[pair]) * width
                place = (token - e_starts[pair] + 0.5) / (e_starts[pair + 1] - e_starts[pair])
                for j in range(width):
                    f = f_classes[f_starts[pair] + j]
                    near = 1 / (1 + power * abs(place - (j + 0.5) / width))
                    if sweep == 0:
                        row[f] += near * near
                    elif sweep == 1:
                        c = row[f] - near * near
                        scores[cell + j] = near * near * (0.3 + gain * c * c / ((end - first) * f_counts[f]))
                    else:
                        row[f] = 0
        first = end
