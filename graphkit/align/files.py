"""Nested tuples of arrays in one file, read by memory map so that a job pays only for what it touches.

The first line is JSON that says where each array lies after it. Unlike a pickle, it cannot hold code.
"""

import json
import mmap
from pathlib import Path
from typing import Any, get_args, get_origin

import numpy as np

from graphkit.storage import atomic

BLOCK = 64  # Arrays start at multiples of this.


def save(value: Any, path: Path) -> None:
    arrays: list[tuple[int, np.ndarray]] = []

    def describe(part: Any) -> Any:
        if not isinstance(part, np.ndarray):
            return [describe(item) for item in part]
        offset = _rounded(arrays[-1][0] + arrays[-1][1].nbytes) if arrays else 0
        arrays.append((offset, np.ascontiguousarray(part)))
        return {"offset": offset, "shape": part.shape, "dtype": part.dtype.str}

    header = json.dumps(describe(value)).encode()
    start = _rounded(len(header) + 1)
    with atomic(path) as scratch, scratch.open("wb") as file:
        file.write(header.ljust(start - 1) + b"\n")
        for offset, array in arrays:
            file.write(bytes(start + offset - file.tell()))
            file.write(array.data)


def load(kind: Any, path: Path) -> Any:
    """Read what `save` wrote. `kind` is made of arrays, named tuples, `tuple[A, B]` and `list[A]`."""
    with path.open("rb") as file:
        header = file.readline()
        # Copy-on-write, since Numba would compile its kernels again for read-only arrays.
        data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))[len(header) :]

    def build(kind: Any, part: Any) -> Any:
        if kind is np.ndarray:
            return np.ndarray(buffer=data, **part)
        if get_origin(kind) is list:
            return [build(get_args(kind)[0], item) for item in part]
        if get_origin(kind) is tuple:
            return tuple(map(build, get_args(kind), part))
        return kind(*map(build, kind.__annotations__.values(), part))

    return build(kind, json.loads(header))


def _rounded(size: int) -> int:
    return -(-size // BLOCK) * BLOCK
