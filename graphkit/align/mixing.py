"""Alignment at `best`: trees weigh the HMM's links with a multilingual encoder's, as far as it is trusted."""

from functools import partial

import numpy as np
import polars as pl

from graphkit import models
from graphkit.align import decoding
from graphkit.align.decoding import Scored, decode_hmm, link_table, model_for, write_alignment
from graphkit.align.features import candidates, names
from graphkit.align.grids import grids
from graphkit.align.hmm import Links
from graphkit.align.text import Batch
from graphkit.align.trust import agreement, trust_from
from graphkit.base.progress import note
from graphkit.base.shards import NAMES, Side
from graphkit.base.stages import Written, stage
from graphkit.base.storage import Tables
from graphkit.corpus.screening import set_aside
from graphkit.encoders import LABSE, Encoder
from graphkit.models import trees

ENCODER = Encoder(LABSE, (4,))  # the one that the trees are fitted to
THRESHOLD = 0.45  # the trees' probability above which two tokens are linked
TRUST = dict.fromkeys(("agreement", "trust"), pl.Float64)  # one row


@stage("mixing", decoding.SCHEMAS | {"trust": TRUST}, [models.ALIGNER], ignores=NAMES)
def align_with_encoder(
    out: Tables, corpus: Side, aligner: Tables, new_text: bool, encoder: Encoder
) -> Written:
    """As `align`, and with its very tables where the encoder earns no trust."""
    model = model_for(out, corpus, aligner, new_text)
    (evidence,) = set_aside([corpus], [out.drafts / "sample"])
    trust = trust_from(agreed := agreement(evidence, model, encoder))
    note(
        f"The multilingual encoder finds {agreed:.0%} of the sure links in a sample of "
        f"{corpus.translations[0].key}, so "
        + (f"alignment trusts it {trust:.0%}." if trust else "words are aligned without it.")
    )
    write_alignment(out, corpus, model, partial(_decode, encoder, trust) if trust else decode_hmm)
    return {"trust": pl.DataFrame([(agreed, trust)], TRUST, orient="row")}


def _decode(encoder: Encoder, trust: float, scored: Scored) -> pl.DataFrame:
    cells = candidates(grids(scored, np.arange(len(scored.batch.sentences)), encoder))
    return mix(scored.batch, cells, pl.read_parquet(models.ALIGNER, glob=False), trust)


def mix(batch: Batch, cells: pl.DataFrame, nodes: pl.DataFrame, trust: float) -> pl.DataFrame:
    """The ALIGNMENT of these candidates. Each number lies `trust` of the way from the HMM's to the trees'."""
    weighed = trust * trees.probability(nodes, cells, names(cells)).to_numpy()
    probability, forward, backward = (
        weighed + (1 - trust) * cells[name].to_numpy() for name in ("hmm", "hmm_forward", "hmm_backward")
    )
    links = Links(cells["target"].to_numpy(), cells["source"].to_numpy(), forward, backward)
    return link_table(batch, links, probability, trust * THRESHOLD + (1 - trust) * decoding.THRESHOLD)
