"""An embedded graph in a temporary folder, for a question that the workspace's own graph cannot answer."""

from pathlib import Path
from tempfile import TemporaryDirectory

from graphkit.graph import open_store


class ScratchGraph:
    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="graphkit-")
        self.store = open_store(Path(self._folder.name), "")

    def close(self) -> None:
        self.store.close()
        self._folder.cleanup()
