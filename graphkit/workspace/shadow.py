"""A stand-in for a read-only workspace: a temporary folder of links to its files.

Reading may first need something made again, such as the graph, or links after an edit to the decisions. That is
done in the shadow by the usual code. No stage or graph is ever changed in place, so only links are replaced.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from graphkit.base.choices import DECISIONS
from graphkit.base.storage import can_write
from graphkit.workspace.locking import LOCK
from graphkit.workspace.state import MANIFEST

LINKED = ("stages/[!.]*", "graph/state.json", "graph/graph.*", "graph/backup.*")


def is_read_only(root: Path) -> bool:
    return root.is_dir() and not all(can_write(root / part) for part in ("", LOCK, "stages", "graph"))


class Shadow:
    def __init__(self, original: Path) -> None:
        self._scratch = TemporaryDirectory(prefix="graphkit-")
        self._original, self._manifest = original, (original / MANIFEST).read_bytes()
        self.root = Path(self._scratch.name)
        (self.root / MANIFEST).write_bytes(self._manifest)
        _link(self.root / DECISIONS, original / DECISIONS)
        for path in (path for pattern in LINKED for path in original.glob(pattern)):
            (link := self.root / path.relative_to(original)).parent.mkdir(exist_ok=True)
            _link(link, path)

    @property
    def is_current(self) -> bool:
        """Someone else may be allowed to change the original."""
        own = self.root / DECISIONS
        same = own.is_symlink() or _content(own) == _content(self._original / DECISIONS)
        return same and (self._original / MANIFEST).read_bytes() == self._manifest

    def close(self) -> None:
        self._scratch.cleanup()


def _link(link: Path, original: Path) -> None:
    try:
        link.symlink_to(original)
    except OSError:  # Windows lets few users make links
        if original.exists():
            original.copy(link)


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
