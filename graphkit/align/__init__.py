"""The word aligner: an HMM in each direction, trained to agree. `docs/alignment.md` gives the method."""

from graphkit.align.aligner import align, train
from graphkit.align.given import pharaoh, read_alignments
from graphkit.align.text import MAX_TOKENS

__all__ = ["MAX_TOKENS", "align", "pharaoh", "read_alignments", "train"]
