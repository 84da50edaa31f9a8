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
    header = json.dumps(_describe(value, arrays)).encode()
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
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    return _build(kind, json.loads(header), memoryview(data)[len(header) :])


def _describe(value: Any, arrays: list[tuple[int, np.ndarray]]) -> Any:
    """The header's entry for `value`. Its arrays are added to `arrays`, with their offsets."""
    if not isinstance(value, np.ndarray):
        return [_describe(part, arrays) for part in value]
    offset = _rounded(arrays[-1][0] + arrays[-1][1].nbytes) if arrays else 0
    arrays.append((offset, np.ascontiguousarray(value)))
    return {"offset": offset, "shape": value.shape, "dtype": value.dtype.str}


def _build(kind: Any, entry: Any, data: memoryview) -> Any:
    if kind is np.ndarray:
        return np.ndarray(buffer=data, **entry)
    if get_origin(kind) is list:
        return [_build(get_args(kind)[0], part, data) for part in entry]
    kinds = get_args(kind) or kind.__annotations__.values()
    parts = [_build(*part, data) for part in zip(kinds, entry, strict=True)]
    return tuple(parts) if get_origin(kind) is tuple else kind(*parts)


def _rounded(size: int) -> int:
    return -(-size // BLOCK) * BLOCK
