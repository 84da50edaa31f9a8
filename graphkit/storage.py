"""Files that are whole or absent, and stages that are built once.

A stage is a folder named after a digest of everything that went into it. It appears by one rename, and never
changes afterwards. So an interrupted command leaves nothing half-written, and its rerun skips what is done.
"""

import ctypes
import hashlib
import json
import os
import platform
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

if TYPE_CHECKING:
    import polars as pl

PARTIAL = ".partial-"


def cache_folder() -> Path:
    """Where the things that all workspaces share are kept."""
    return Path(os.environ.get("GRAPHKIT_CACHE") or platformdirs.user_cache_dir("graphkit")).absolute()


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, default=str, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a scratch path to write, a file or a folder, that becomes `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{PARTIAL}{uuid.uuid4().hex[:12]}")
    try:
        yield scratch
        # Another process may have finished the same stage in the shared cache.
        if not (path.is_dir() and scratch.is_dir()):
            scratch.replace(path)
    finally:
        remove(scratch)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def stage(parent: Path, kind: str, inputs: object, build: Callable[[Path], object]) -> Path:
    """The folder that `build` fills for these inputs, built now only if it is not there yet."""
    folder = parent / f"{kind}-{digest(inputs)}"
    if not folder.is_dir():
        with atomic(folder) as scratch:
            scratch.mkdir()
            build(scratch)
        _return_memory()
    return folder


def _return_memory() -> None:
    """glibc keeps what each thread has freed, so without this every stage would add to the peak of the next."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def shard_path(folder: Path, table: str, number: int) -> Path:
    return folder / f"{table}-{number:05d}.parquet"


def write_table(table: pl.DataFrame, path: Path) -> None:
    with atomic(path) as scratch:
        table.write_parquet(scratch, compression="lz4", statistics=False)


def read_table(path: Path, columns: list[str] | None = None) -> pl.DataFrame:
    import polars as pl

    return pl.read_parquet(path, columns=columns, glob=False)  # a user's folder may have `[` in its name
