"""The inventory's part of the embedded graph, which every workspace copies."""

from contextlib import closing
from pathlib import Path

import ladybug

from graphkit import storage
from graphkit.graph.ladybug_file import FILE, signature_of
from graphkit.graph.ladybug_writer import LadybugWriter
from graphkit.graph.rows import wanted_rows
from graphkit.graph.schema import FORMAT, INVENTORY_TABLES, TABLES
from graphkit.progress import track


def template(inventory: Path) -> Path:
    """A graph of the inventory alone, built once for all workspaces."""

    def build(folder: Path) -> None:
        with closing(LadybugWriter(folder / FILE)) as writer:
            writer.create_tables()
            for table in track(
                INVENTORY_TABLES, "Building the inventory's graph, once", len(INVENTORY_TABLES)
            ):
                writer.insert(TABLES[table], wanted_rows(TABLES[table], inventory, {}, whole=True))
            writer.query("CHECKPOINT")
        (folder / "signature").write_text(str(signature_of(folder / FILE)), encoding="utf-8")

    inputs = (FORMAT, ladybug.__version__, inventory.name)
    folder = storage.stage(storage.cache_folder(), "graph", inputs, build)
    if (folder / "signature").read_text(encoding="utf-8") != str(signature_of(folder / FILE)):  # damaged
        storage.remove(folder)
        storage.stage(storage.cache_folder(), "graph", inputs, build)
    return folder / FILE
