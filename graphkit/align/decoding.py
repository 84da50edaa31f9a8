"""From link probabilities to alignment shards."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from graphkit.align.counts import pack
from graphkit.align.expectation import Expectation, expect
from graphkit.align.hmm import Links
from graphkit.align.likeness import Alike, look_alikes
from graphkit.align.model import Model
from graphkit.align.text import MAX_TOKENS, Batch, read_batches
from graphkit.align.training import fit, read_counts, read_model
from graphkit.base.parallel import map_shards
from graphkit.base.progress import note
from graphkit.base.schemas import ALIGNMENT, empty, numbers
from graphkit.base.shards import NAMES, Shard, Side, bitexts
from graphkit.base.stages import Written, stage
from graphkit.base.storage import Tables

THRESHOLD = 0.3  # the probability above which two tokens are linked
MISFITS = numbers("sentence")  # `misfits-N`: the pairs that are no translations
SCHEMAS = {"alignment": ALIGNMENT, "misfits": MISFITS}


class Scored(NamedTuple):
    """A batch, and what the HMM makes of it."""

    shards: tuple[Shard, Shard]
    batch: Batch
    model: Model
    alike: Alike
    expected: Expectation


type Decoder = Callable[[Scored], pl.DataFrame]  # gives an ALIGNMENT


@stage("alignment", SCHEMAS, ignores=NAMES)
def align(out: Tables, corpus: Side, aligner: Tables, new_text: bool) -> Written:
    """Align a corpus's one translation by the HMM alone."""
    write_alignment(out, corpus, model_for(out, corpus, aligner, new_text), decode_hmm)
    return {}


def model_for(out: Tables, corpus: Side, aligner: Tables, new_text: bool) -> Path:
    """If the corpus is `new_text`, a copy of the aligner learns its words first."""
    if new_text:
        fit([corpus], out.drafts, read_counts(aligner.folder / "counts"))
    return (out.drafts if new_text else aligner).folder / "model"


def write_alignment(out: Tables, corpus: Side, model: Path, decode: Decoder) -> None:
    jobs = [(model, shards, decode, out) for shards in bitexts([corpus])]
    if skipped := sum(map_shards(_align_shard, jobs, "Aligning words")):
        note(f"{skipped:,} sentence pairs are over {MAX_TOKENS:,} tokens and were not aligned.")


def _align_shard(folder: Path, shards: tuple[Shard, Shard], decode: Decoder, out: Tables) -> int:
    (batches, skipped), model = read_batches(*shards), read_model(folder)
    alignment, misfits = [empty(ALIGNMENT)], [empty(MISFITS)]
    for batch in batches:
        scored = score(shards, batch, model)
        alignment.append(decode(scored))
        misfits.append(pl.DataFrame([batch.sentences[scored.expected.misfits]], MISFITS))
    out.write("alignment", pl.concat(alignment), shards[0].number)
    out.write("misfits", pl.concat(misfits), shards[0].number)
    return skipped


def score(shards: tuple[Shard, Shard], batch: Batch, model: Model) -> Scored:
    alike = look_alikes(batch)
    return Scored(shards, batch, model, alike, expect(model, batch, alike))


def decode_hmm(scored: Scored) -> pl.DataFrame:
    links = scored.expected.links
    return link_table(scored.batch, links, links.agreed(), THRESHOLD)


def link_table(batch: Batch, links: Links, probability: np.ndarray, threshold: float) -> pl.DataFrame:
    pairs = batch.target.pairs[links.target]
    columns = {
        "sentence": batch.sentences[pairs],
        "target": links.target - batch.target.starts[pairs],
        "source": links.source - batch.source.starts[pairs],
        "probability": probability,
        "linked": probability > threshold,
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
