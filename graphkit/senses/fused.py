"""The default tagger."""

from functools import partial
from pathlib import Path
from typing import Any

from graphkit.senses import baselines


def prepare(store: Any, shards: Any, verdicts: Any, semcor: bool, folder: Path) -> Any:
    return partial(baselines.choose, "first-sense")
