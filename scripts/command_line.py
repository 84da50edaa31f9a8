"""The arguments that the fitting scripts share."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def folders(description: str | None) -> Iterator[tuple[Path, Path]]:
    """The reference data's folder, and one to work in."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the work so far, so that a rerun is quick")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        yield arguments.shared, arguments.keep or Path(scratch)
