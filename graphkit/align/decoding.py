"""From link probabilities to alignment shards."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from graphkit.align.counts import pack
from graphkit.align.expectation import expect
from graphkit.align.likeness import look_alikes
from graphkit.align.model import Model
from graphkit.align.text import Batch, Shard, read_batches
from graphkit.align.training import adapt, read_model
from graphkit.parallel import map_shards
from graphkit.storage import PARTIAL, write_table
from graphkit.tables import ALIGNMENT

THRESHOLD = 0.3  # the probability above which two tokens are linked


def align(model: Path, shards: list[Shard], outputs: list[Path], *, new_text: bool = False) -> int:
    """Write each shard's alignment, and return the number of pairs skipped for having over `MAX_TOKENS`.

    With `new_text`, the shards were not in training, and a copy of the model learns their words first.
    """
    if new_text and shards:
        outputs[0].parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=PARTIAL, dir=outputs[0].parent) as adapted:
            adapt(model, shards, Path(adapted))
            return align(Path(adapted), shards, outputs)
    jobs = [(model, shard, output) for shard, output in zip(shards, outputs, strict=True)]
    return sum(map_shards(_align_shard, jobs, "Aligning words"))


def _align_shard(folder: Path, shard: Shard, output: Path) -> int:
    batches, skipped = read_batches(shard)
    model = read_model(folder)
    write_table(pl.concat([ALIGNMENT.to_frame(), *(_decode(model, batch) for batch in batches)]), output)
    return skipped


def _decode(model: Model, batch: Batch) -> pl.DataFrame:
    links = expect(model, batch, look_alikes(batch)).links
    pairs = batch.target.pairs[links.target]
    probability = links.agreed()
    columns = {
        "sentence": batch.sentences[pairs],
        "target": links.target - batch.target.starts[pairs],
        "source": links.source - batch.source.starts[pairs],
        "probability": probability,
        "linked": probability > THRESHOLD,
        "forward": _best_choices(links.source, links.forward),
        "backward": _best_choices(links.target, links.backward),
    }
    return pl.DataFrame(columns, ALIGNMENT).filter(pl.any_horizontal("linked", "forward", "backward"))


def _best_choices(tokens: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Mark each token's likeliest link, unless it is likelier to have none."""
    unlinked = 1 - np.bincount(tokens, probabilities)
    ranks = pack(probabilities * 2**24, np.arange(len(tokens)))  # The position breaks ties.
    best = np.zeros(len(unlinked), np.int64)
    np.maximum.at(best, tokens, ranks)
    return (ranks == best[tokens]) & (probabilities > unlinked[tokens])
