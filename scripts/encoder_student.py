"""Tune the small encoder to the tags, and to the large encoder's vector for every word."""

import numpy as np
import torch
from encoder_batches import Batch, Lessons, Spelling, pack, starts_of
from encoder_heads import descent, sense_odds, unit
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from graphkit.base.arrays import expand
from graphkit.encoders import TOKENIZER, WEIGHTS, Encoder, on_torch
from graphkit.encoders.fetching import files_of
from graphkit.encoders.pieces import spell
from graphkit.encoders.reading import weights_of
from graphkit.encoders.weights import Weights, read_pieces

FROZEN = ("norm.", "positions", "0.", "1.")  # the lowest layers know little of senses
BATCH = 64  # texts
RATE = 4e-4


def spelling_of(encoder: Encoder, lessons: Lessons) -> Spelling:
    files = files_of(encoder.pretrained)
    sizes, pieces, used = spell(Tokenizer.from_file(str(files[TOKENIZER])).compile(), lessons.written)
    return Spelling(np.r_[sizes, 1, 1], pieces, read_pieces(files[WEIGHTS], used))


def read(batch: Batch, spelling: Spelling, weights: dict[str, Tensor], layers: tuple[int, ...]) -> Tensor:
    rows = pack(batch, spelling)
    pieces = torch.tensor(spelling.vectors[rows.pieces]) + weights["positions"][rows.positions]
    apart = torch.tensor(rows.texts[:, None, :, None] != rows.texts[:, None, None, :])
    states = on_torch.encode(pieces, weights, layers, -1e4 * apart).flatten(0, 1)
    start = rows.bounds[0, batch.first]
    sizes = (rows.bounds[1, batch.first + batch.sizes - 1] - start).clip(1)
    return unit(
        functional.embedding_bag(torch.tensor(expand(start, sizes)), states, torch.tensor(starts_of(sizes)))
    )


def distil(
    lessons: Lessons, texts: np.ndarray, encoder: Encoder, head: Weights, taught: Tensor, table: Tensor
) -> Weights:
    """The changes to the `encoder` after one pass over `texts`. `taught` has the teacher's vector for their units."""
    random, spelling, pretrained = (
        np.random.default_rng(0),
        spelling_of(encoder, lessons),
        weights_of(encoder),
    )
    # A ridge's weights are far smaller than a layer's, and the first steps would wipe them out.
    start = pretrained | {name: part * 0.04 / head["head.weight"].std() for name, part in head.items()}
    weights = {name: torch.tensor(array) for name, array in start.items()}
    tuned = {name: nn.Parameter(part) for name, part in weights.items() if not name.startswith(FROZEN)}
    row_of = np.zeros(len(lessons.first), int)
    row_of[lessons.batch(texts).units] = np.arange(len(taught))
    step = descent(list(tuned.values()), RATE, steps := len(texts) // BATCH, decay=0)
    for chosen in np.array_split(random.permutation(texts), steps):
        batch = lessons.batch(chosen)
        vectors, wanted = read(batch, spelling, weights | tuned, encoder.layers), taught[row_of[batch.units]]
        senses = lessons.candidates(batch.units, 12, random)
        odds, teachers = (sense_odds(one, table, lessons, senses) for one in (vectors, wanted))
        tagged = torch.tensor(lessons.worth[batch.units], dtype=torch.float32) * odds.log_softmax(1)[:, 0]
        agreement = functional.cross_entropy(odds, teachers.softmax(1))
        step(agreement - tagged.mean() + (vectors - wanted).square().sum(1).mean())
    return {name: part.detach().numpy() - pretrained.get(name, 0) for name, part in tuned.items()}
