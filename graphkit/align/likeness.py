"""Words that look alike, such as names, numbers and cognates, probably translate each other."""

import numpy as np
from numba import njit

from graphkit.align.text import Batch, letters

LEAST = 0.5


def likeness(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """The cells whose words look alike, and how much, up to 1."""
    target, source = batch.target, batch.source
    cells, scores = np.empty(batch.cells[-1], np.int32), np.empty(batch.cells[-1], np.float32)
    spellings = letters(target.keys), letters(source.keys)
    sizes = [np.count_nonzero(spelling, axis=1) for spelling in spellings]
    found = _compare(
        spellings[0],
        sizes[0],
        target.words,
        target.starts,
        spellings[1],
        sizes[1],
        source.words,
        source.starts,
        cells,
        scores,
    )
    return cells[:found].copy(), scores[:found].copy()


@njit(cache=True, nogil=True, error_model="numpy")
def _compare(e_letters, e_sizes, e_words, e_starts, f_letters, f_sizes, f_words, f_starts, cells, scores):
    places = np.zeros(256, np.int64)
    cell = found = 0
    for pair in range(len(e_starts) - 1):
        for i in range(e_starts[pair], e_starts[pair + 1]):
            e = e_words[i]
            m = e_sizes[e]
            for k in range(m):
                places[e_letters[e, k]] |= 1 << k
            for j in range(f_starts[pair], f_starts[pair + 1]):
                f = f_words[j]
                n = f_sizes[f]
                if min(m, n) > LEAST * max(m, n):
                    v = -1
                    for k in range(n):
                        u = v & places[f_letters[f, k]]
                        v = (v + u) | (v - u)
                    v = ~v
                    common = 0
                    while v:
                        v &= v - 1
                        common += 1
                    if common > LEAST * max(m, n) and (common > 2 or common == max(m, n)):
                        cells[found] = cell
                        scores[found] = common / max(m, n)
                        found += 1
                cell += 1
            for k in range(m):
                places[e_letters[e, k]] = 0
    return found
