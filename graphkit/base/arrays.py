"""NumPy helpers that several algorithms share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from graphkit.base.storage import atomic


def save_arrays(arrays: Any, folder: Path) -> None:
    """Write a mapping or a tuple of arrays as a folder of `.npy` files. What is nested gets a subfolder."""
    with atomic(folder) as scratch:
        _save(arrays, scratch)


def _save(value: Any, path: Path) -> None:
    if isinstance(value, np.ndarray):
        return np.save(f"{path}.npy", np.ascontiguousarray(value))
    path.mkdir()
    named = value._asdict() if hasattr(value, "_asdict") else value
    for name, part in named.items() if isinstance(named, Mapping) else enumerate(named):
        _save(part, path / str(name))


def load_arrays(folder: Path) -> dict[str, Any]:
    """By memory map, so that a job pays only for what it touches.

    The maps are copy-on-write, since Numba would compile its kernels again for read-only arrays.
    """
    return {
        path.name.removesuffix(".npy"): load_arrays(path) if path.is_dir() else np.asarray(np.load(path, "c"))
        for path in sorted(folder.iterdir())
    }


def expand(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges that these starts and sizes give, end to end.

    >>> expand(np.array([10, 50]), np.array([3, 2])).tolist()
    [10, 11, 12, 50, 51]
    """
    sizes = sizes.astype(np.int64)
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())


def softmax(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Probabilities that sum to 1 over each run of equal `groups`, which count up from 0.

    >>> softmax(np.log([1.0, 3.0, 7.0]), np.array([0, 0, 1])).round(2).tolist()
    [0.25, 0.75, 1.0]
    """
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    raised = np.exp(scores - np.maximum.reduceat(scores, starts)[groups])
    return raised / np.add.reduceat(raised, starts)[groups]
