"""One writer at a time, and what it clears away afterwards."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from graphkit.base.choices import DECISIONS
from graphkit.base.progress import note
from graphkit.base.stages import NAME
from graphkit.base.storage import PARTIAL, remove
from graphkit.errors import WorkspaceError
from graphkit.workspace.state import State

LOCK, HOLDER = ".lock", ".holder"


class Busy(WorkspaceError):
    """Another process is changing the workspace."""


@contextmanager
def locked(root: Path, wait: float) -> Iterator[None]:
    """The system frees the lock when its process dies, so none is ever stale."""
    lock = FileLock(root / LOCK)
    try:
        lock.acquire(wait)
    except Timeout:
        holder = (root / HOLDER).read_text("utf-8") if (root / HOLDER).exists() else "another process"
        raise Busy(f"{root} is in use by {holder}. Wait for it, or use another workspace.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def announced(root: Path) -> Iterator[None]:
    """Tell other processes who holds the lock."""
    since = datetime.now().strftime("%H:%M:%S")
    try:
        (root / HOLDER).write_text(f"process {os.getpid()} on {socket.gethostname()}, since {since}", "utf-8")
        yield
    finally:
        remove(root / HOLDER)


def stages_on_disk(root: Path) -> set[str]:
    return {path.name for path in root.glob("stages/*") if NAME.fullmatch(path.name)}


def sweep(state: State, keep: set[str]) -> None:
    """Remove half-written files, and the stages that neither the state nor `keep` names."""
    for name in stages_on_disk(state.root) - state.stages_in_use() - keep:
        # Renamed first, so that a half-deleted stage is never taken for a whole one.
        try:
            (state.folder / name).rename(state.folder / f"{PARTIAL}{name}")
        except PermissionError:  # as on Windows, while someone reads it
            note(
                f"{state.folder / name} is no longer needed, but cannot be removed now. The next change tries again."
            )
    for folder in (state.folder, state.root / "out"):
        for path in folder.glob(f"{PARTIAL}*"):
            remove(path)
    for path in state.root.glob(f"{PARTIAL}*"):
        from graphkit.review import log

        with log.locked(state.root / DECISIONS):  # another process may be saving a decision in this one
            remove(path)
