"""The word aligner: an HMM in each direction, trained to agree. `docs/alignment.md` gives the method."""

from graphkit.align.decoding import align
from graphkit.align.given import pharaoh, read_alignments
from graphkit.align.text import MAX_TOKENS
from graphkit.align.training import train

__all__ = ["MAX_TOKENS", "align", "pharaoh", "read_alignments", "train"]
