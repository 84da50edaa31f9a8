"""The encoders: pretrained models from Hugging Face."""

from typing import NamedTuple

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
    """The lowest layers of a pretrained model."""

    pretrained: Pretrained
    layers: int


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
PRETRAINED = {"fast": [], "best": [LABSE]}  # at each quality
