"""The encoders: pretrained models from Hugging Face, with the changes that `scripts/fit_encoders.py` trained."""

from pathlib import Path
from typing import NamedTuple

from graphkit import models

WEIGHTS, TOKENIZER = FILES = "model.safetensors", "tokenizer.json"


class Pretrained(NamedTuple):
    content: str  # what it is fetched for
    repository: str
    revision: str
    sha256: tuple[str, str]  # of FILES
    megabytes: int
    licence: str = "Apache-2.0"

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]


class Encoder(NamedTuple):
    """With `changes`, it gives a word a vector that lies near its synset's. Without, its own states."""

    pretrained: Pretrained
    layers: tuple[int, ...]  # whose states are read, side by side. Those above are not run
    changes: Path | None = None


MINILM = Pretrained(
    "the small English encoder",
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    (
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    ),
    91,
)
MPNET = Pretrained(
    "the large English encoder",
    "sentence-transformers/all-mpnet-base-v2",
    "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    (
        "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
        "b8be2c30ba5dd723a6d5ee26d013da103d5408d92ddcb23747622f9e48f1d842",
    ),
    438,
)
LABSE = Pretrained(
    "the multilingual encoder",
    "sentence-transformers/LaBSE",
    "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    (
        "77d8e1f2dbab6eb5d3c261ce9d3dbf1e3c69e02938c95f934f94f42c22dfa31f",
        "d09046654dc5151fc313613f16768b6ecc1e5e3bddbc9c8aca209a5f23fe3cd3",
    ),
    1893,
)
PRETRAINED = {"fast": [], "standard": [MINILM], "best": [MPNET, LABSE]}  # at each quality

ENGLISH = {
    "standard": Encoder(MINILM, (4, 6), models.SMALL_ENCODER),
    "best": Encoder(MPNET, (8, 12), models.LARGE_ENCODER),
}
MULTILINGUAL = Encoder(LABSE, (8,), models.MULTILINGUAL_ENCODER)
