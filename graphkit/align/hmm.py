"""Link posteriors under an HMM in each direction."""

import numpy as np
from numba import njit

REACH = 8
JUMPS = 2 * REACH + 1
kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)


@kernel
def forward_backward(scores, null, jumps, classes, counts, posterior, beam):
    """`scores[t, s]` is how well state s explains token t."""
    steps, states = scores.shape
    size = states + 1
    # Row r leaves position r - 1; the last column is the end of the sentence.
    move = np.empty((size, size), np.float32)
    for r in range(size):
        c = classes[r - 1] if r else 0
        total = np.float32(0)
        for s in range(size):
            d = s - r
            if d <= -REACH:
                w = jumps[c, 0] / np.float32(r - REACH + 1)
            elif d >= REACH:
                w = jumps[c, JUMPS - 1] / np.float32(size - r - REACH)
            else:
                w = jumps[c, d + REACH]
            move[r, s] = w
            total += w
        for s in range(size):
            move[r, s] /= total
    alpha = np.zeros((steps + 1, size), np.float32)
    scale = np.empty(steps, np.float32)
    alpha[0, 0] = 1
    for t in range(steps):
        for s in range(states):
            posterior[t, s] = 0
        for r in range(size):
            a = alpha[t, r]
            if a > beam:
                for s in range(states):
                    posterior[t, s] += a * move[r, s]
            else:
                alpha[t, r] = 0
        total = null[t]
        for s in range(states):
            posterior[t, s] *= scores[t, s]
            total += posterior[t, s]
        z = scale[t] = np.float32(1) / total
        alpha[t + 1, 0] = alpha[t, 0] * null[t] * z
        for s in range(states):
            posterior[t, s] *= z
            alpha[t + 1, s + 1] = alpha[t, s + 1] * null[t] * z + posterior[t, s]
    beta = np.empty(size, np.float32)
    ahead = np.empty(size, np.float32)
    used = np.zeros((size, size), np.float32)
    total = np.float32(0)
    for r in range(size):
        total += alpha[steps, r] * move[r, states]
    for r in range(size):
        beta[r] = move[r, states] / total
        used[r, states] = alpha[steps, r] / total
    for t in range(steps - 1, -1, -1):
        for s in range(states):
            posterior[t, s] *= beta[s + 1]
            ahead[s] = beta[s + 1] * scores[t, s] * scale[t]
        for r in range(size):
            a = alpha[t, r]
            total = np.float32(0)
            if a > 0:
                total = beta[r] * null[t] * scale[t]
                for s in range(states):
                    total += move[r, s] * ahead[s]
                    used[r, s] += a * ahead[s]
            beta[r] = total
    for r in range(size):
        c = classes[r - 1] if r else 0
        for s in range(size):
            counts[c, min(max(s - r + REACH, 0), JUMPS - 1)] += used[r, s] * move[r, s]


@kernel
def model_one(scores, null, posterior):
    steps, states = scores.shape
    for t in range(steps):
        total = null[t] * np.float32(states)
        for s in range(states):
            total += scores[t, s]
        for s in range(states):
            posterior[t, s] = scores[t, s] / total


@kernel
def posteriors(
    scores,
    cells,
    e_starts,
    f_starts,
    e_null,
    f_null,
    e_classes,
    f_classes,
    jumps,
    counts,
    ordered,
    least,
    beam,
    tokens,
    chances,
):
    found = 0
    for pair in range(len(cells) - 1):
        e, e_end, f, f_end = e_starts[pair], e_starts[pair + 1], f_starts[pair], f_starts[pair + 1]
        rows, columns = e_end - e, f_end - f
        by_target = scores[cells[pair] : cells[pair + 1]].reshape(rows, columns)
        by_source = np.empty((columns, rows), np.float32)
        for i in range(rows):
            for j in range(columns):
                by_source[j, i] = by_target[i, j]
        forward, backward = np.empty((columns, rows), np.float32), np.empty((rows, columns), np.float32)
        if ordered:
            forward_backward(
                by_source, f_null[f:f_end], jumps[0], e_classes[e:e_end], counts[0], forward, beam
            )
            forward_backward(
                by_target, e_null[e:e_end], jumps[1], f_classes[f:f_end], counts[1], backward, beam
            )
        else:
            model_one(by_source, f_null[f:f_end], forward)
            model_one(by_target, e_null[e:e_end], backward)
        for i in range(rows):
            for j in range(columns):
                if forward[j, i] + backward[i, j] > least:
                    tokens[0, found], tokens[1, found] = e + i, f + j
                    chances[0, found], chances[1, found] = forward[j, i], backward[i, j]
                    found += 1
    return found
