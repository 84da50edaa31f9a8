"""Files that are whole or absent, and folders of tables."""

import ctypes
import hashlib
import json
import os
import platform
import shutil
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from graphkit.errors import InputError, WorkspaceError

if TYPE_CHECKING:
    import polars as pl

    from graphkit.base.schemas import Schema

PARTIAL = ".partial-"
SIZES, DIGEST = ".sizes", ".digest"
WINDOWS = os.name == "nt"
PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 2)  # seconds between tries at a file that another program has open

_checked: set[str] = set()  # see `is_whole`


class InUse(WorkspaceError):
    """Another program has the file open."""


def check_format(what: str, where: object, found: int, newest: int) -> None:
    if found > newest:
        raise WorkspaceError(
            f"{where} has {what} format {found}, and this graphkit reads up to format {newest}. Upgrade graphkit."
        )


def cache_folder() -> Path:
    """Where the things that all workspaces share are kept."""
    return Path(os.environ.get("GRAPHKIT_CACHE") or in_home(platformdirs.user_cache_path)).absolute()


def in_home(find: Callable[[str], Path]) -> Path:
    """One of graphkit's folders in the user's home. With no home, a path that nobody can make."""
    try:
        return find("graphkit")
    except RuntimeError:
        return Path(os.devnull, "graphkit")


def can_write(path: Path) -> bool:
    """Whether this user may change it, or make it. On a read-only mount nobody may."""
    nearest = next(filter(Path.exists, (path, *path.absolute().parents)))
    if nearest != path and not nearest.is_dir():
        return False
    return _takes_writing(nearest) if WINDOWS else os.access(nearest, os.W_OK)


def _takes_writing(path: Path) -> bool:
    """By trying, since on Windows `os.access` overlooks permissions, and calls every folder writable."""
    try:
        if path.is_dir():
            (probe := path / f"{PARTIAL}{uuid.uuid4().hex[:12]}").touch()
            probe.unlink(missing_ok=True)
        else:
            path.open("r+b").close()
    except OSError:
        return False
    return True


def check_cache() -> None:
    if not can_write(cache_folder()):
        raise InputError(
            f"The cache folder, for WordNet and other shared data, cannot be written: {cache_folder()}. "
            "Set GRAPHKIT_CACHE to a folder of your own."
        )


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, default=str, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def has_digest(path: Path, sha256: str) -> bool:
    """Like `is_whole`, it reads the file only if that has changed since the last check."""
    if not path.is_file():
        return False
    version = _version([path.stat()]) + sha256[:16]
    if not _was_checked(version):
        if file_digest(path) != sha256:
            return False
        _note_checked(version)
    return True


@contextmanager
def atomic(path: Path, durable: bool = False) -> Iterator[Path]:
    """Give a scratch path to write, a file or a folder, that becomes `path` if the block ends well.

    A `durable` one is whole, in its old form or its new, even after a power cut.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{PARTIAL}{uuid.uuid4().hex[:12]}")
    try:
        yield scratch
        if durable:
            for part in (*scratch.rglob("*"), scratch):
                flush(part)
        # Another process may have finished the same stage in the shared cache.
        if not (path.is_dir() and scratch.is_dir()):
            replace_file(scratch, path)
        if durable:
            flush(path.parent)
    finally:
        remove(scratch)


def replace_file(source: Path, target: Path) -> None:
    once_closed(target, lambda: source.replace(target))


def once_closed(path: Path, change: Callable[[], object]) -> None:
    """Windows lets nobody replace, move or delete what a program has open. A reader or a virus scanner soon lets go."""
    for pause in (*PAUSES, None):
        try:
            change()
            return
        except PermissionError as error:
            if not WINDOWS:
                raise
            if pause is None:
                raise InUse(
                    f"{path} is read-only, or is open in another program, such as a spreadsheet or "
                    "`graphkit explore`. Close it, and try again."
                ) from error
            time.sleep(pause)


def flush(path: Path) -> None:
    if path.is_dir() and WINDOWS:  # there a folder cannot be opened, and a file must be open for writing
        return
    descriptor = os.open(path, os.O_RDWR if WINDOWS else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def remove(path: Path) -> None:
    if path.is_dir(follow_symlinks=False):
        shutil.rmtree(path, ignore_errors=True)
    else:
        once_closed(path, lambda: path.unlink(missing_ok=True))


def filled_once(parent: Path, kind: str, key: object, fill: Callable[[Path], object]) -> Path:
    """The folder named after `key`, which `fill` writes now only if it is not there yet, or is damaged.

    It is forced to disk, appears by one rename and never changes. So nothing leaves it half-written.
    """
    folder = parent / f"{kind}-{digest(key)}"
    if not is_whole(folder):
        if parent == cache_folder():
            check_cache()
        refill(folder, fill)
    return folder


def is_cached(kind: str, key: object) -> bool:
    return is_whole(cache_folder() / f"{kind}-{digest(key)}")


def refill(folder: Path, fill: Callable[[Path], object]) -> None:
    with atomic(folder, durable=True) as scratch:
        scratch.mkdir()
        fill(scratch)
        files = sorted(path for path in scratch.rglob("*") if path.is_file())
        sizes = {path.relative_to(scratch).as_posix(): path.stat().st_size for path in files}
        (scratch / SIZES).write_text(json.dumps(sizes), "utf-8")
        (scratch / DIGEST).write_bytes(_content(scratch, sizes))
        _note_checked(_version((scratch / name).stat() for name in sizes))
        if folder.is_dir() and not is_whole(folder):
            remove(folder)
    _return_memory()


def is_whole(folder: Path) -> bool:
    """Whether it has the files that it was filled with.

    Their bytes are read only if the system has seen them change since the last check, as it does in a copy.
    """
    try:
        if not (folder / SIZES).exists():  # release 0.1.0 recorded none, and only its workspaces still count
            return folder.is_dir() and any(folder.iterdir()) and folder.parent != cache_folder()
        sizes = json.loads((folder / SIZES).read_bytes())
        stats = [(folder / name).stat() for name in sizes]
        if [stat.st_size for stat in stats] != list(sizes.values()):
            return False
        version = _version(stats)
        if _was_checked(version):
            return True
        if (folder / DIGEST).exists() and (folder / DIGEST).read_bytes() != _content(folder, sizes):
            return False
    except FileNotFoundError, ValueError:
        return False
    _note_checked(version)
    return True


def _content(folder: Path, names: Iterable[str]) -> bytes:
    return digest([file_digest(folder / name) for name in names]).encode()


def _version(stats: Iterable[os.stat_result]) -> str:
    """Any write changes it, since no program can set a file's `st_ctime` back. Windows has only `st_mtime` for that."""
    return digest([(stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats])


def _was_checked(version: str) -> bool:
    return version in _checked or (cache_folder() / "checked" / version).exists()


def _note_checked(version: str) -> None:
    """In the cache, since the workspace may be read-only."""
    _checked.add(version)
    with suppress(OSError):
        (folder := cache_folder() / "checked").mkdir(parents=True, exist_ok=True)
        (folder / version).touch()


def _return_memory() -> None:
    """glibc keeps what each thread has freed, so without this every stage would add to the peak of the next."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@dataclass(frozen=True)
class Tables:
    """Named tables in a folder. With `schemas`, only those can be written, and they get just their columns."""

    folder: Path
    schemas: Mapping[str, Schema] | None = None

    def __truediv__(self, part: str) -> Tables:
        return replace(self, folder=self.folder / part)

    def __contains__(self, name: str) -> bool:
        return self.path(name).exists()

    def path(self, name: str, shard: int | None = None) -> Path:
        return self.folder / (f"{name}.parquet" if shard is None else f"{name}-{shard:05d}.parquet")

    def read(self, name: str, columns: list[str] | None = None, shard: int | None = None) -> pl.DataFrame:
        import polars as pl

        return pl.read_parquet(self.path(name, shard), columns=columns, glob=False)  # `[` may be in the path

    def write(self, name: str, table: pl.DataFrame, shard: int | None = None) -> None:
        import polars as pl

        if self.schemas is not None:
            table = table.select(pl.col(column).cast(kind) for column, kind in self.schemas[name].items())
        with atomic(self.path(name, shard)) as scratch:
            table.write_parquet(scratch, compression="lz4", statistics=False)

    @property
    def drafts(self) -> Tables:
        """For what one pass of a stage leaves for the next. It is removed when the stage is done."""
        return Tables(self.folder / "drafts")
