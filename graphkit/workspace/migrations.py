"""How a workspace that an earlier release wrote becomes one of today's format.

To change the format, add a function here, and keep a sample of each release in `tests/released/`. Derived stages
need no migration, since new code makes them again. The text, given alignments, the inventory, `known` and `links`
do: they cannot be made again, or are read before that. So would a new format of the graph or of the decisions.
"""

import json
from pathlib import Path
from typing import Any

from graphkit.base.storage import check_format, digest

type Manifest = dict[str, Any]

UNKNOWN = "unknown"  # in place of the digest of a file in out/


def from_format_1(root: Path, saved: Manifest) -> None:
    """Format 1 kept the options of `induce`, and what each aligner learned from, inside their stages.

    It kept no digests of its outputs, so any of them may have been edited.
    """
    saved["outputs"] = {name: {UNKNOWN: {"release": ""}} for name in saved["outputs"]}
    del saved["exported"]
    if clusters := saved["stages"].get("clusters"):
        saved["induction"] = json.loads((root / "stages" / clusters / "summary.json").read_bytes())["options"]
    for corpus in saved["corpora"]:
        for side in (corpus["target"], *corpus["translations"]):
            del side["shards"]
        for side in corpus["translations"]:
            if aligner := saved["stages"].get(f"aligner:{side['lang']}"):
                texts = [(one["text"], one["lang"], one["tokenized"]) for one in (corpus["target"], side)]
                trained = json.loads((root / "stages" / aligner / "trained.json").read_bytes())
                if digest(texts, corpus["target"]["tokens"]) in trained:
                    so_far = saved.setdefault("trained", {}).get(side["lang"], [])
                    saved["trained"][side["lang"]] = sorted({*so_far, digest(texts)})


def from_format_2(root: Path, saved: Manifest) -> None:
    """Format 2 had no encoders."""
    saved["quality"] = "fast"


def from_format_3(root: Path, saved: Manifest) -> None:
    """Format 3 kept all of the inventory on a server."""
    saved["graph"] = "whole"


MIGRATIONS = [from_format_1, from_format_2, from_format_3]
FORMAT = len(MIGRATIONS) + 1


def migrate(root: Path, saved: Manifest) -> Manifest:
    """The manifest in today's format. Nothing is written until a command changes the workspace."""
    check_format("workspace", root, found := saved.pop("format"), FORMAT)
    for migration in MIGRATIONS[found - 1 :]:
        migration(root, saved)
    return saved
