"""A vector for each word in its sentence."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from graphkit.base import storage
from graphkit.base.arrays import expand, load_arrays, save_arrays
from graphkit.base.parallel import map_here
from graphkit.base.progress import note
from graphkit.base.stages import Written, stage
from graphkit.encoders import MINILM, TOKENIZER, WEIGHTS, Encoder, fetching, on_onnx
from graphkit.encoders.pieces import Spelled, Windows, cut, spell
from graphkit.encoders.weights import Weights, read_pieces, read_pretrained, read_trained, with_changes
from graphkit.models.vectors import unit, weighted_sums

BATCH = 128  # windows in one job

_loading = threading.Lock()


class Loaded(NamedTuple):
    tokenizer: Any
    file: Path
    outside: Weights  # what is applied before and after the layers
    read: Callable[[list[np.ndarray]], list[np.ndarray]]


def word_vectors(encoder: Encoder, tokens: pl.DataFrame, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """A unit vector for each run of `tokens` from the row `first`, in rising order, to the row `last`.

    `tokens` has the `sentence` and `form` of whole sentences. One that has no such run is not read.

    >>> from graphkit.encoders import ENGLISH
    >>> forms = "the muddy river bank a sandy lake shore the central savings bank".split()
    >>> words, ends = pl.DataFrame({"sentence": np.arange(12) // 4, "form": forms}), np.r_[3, 7, 11]
    >>> river, shore, savings = word_vectors(ENGLISH["standard"], words, ends, ends)
    >>> bool(river @ shore > river @ savings)
    True
    """
    return np.concat([unit(part) for part in word_states(encoder, tokens, first, last)])


def word_states(
    encoder: Encoder, tokens: pl.DataFrame, first: np.ndarray, last: np.ndarray
) -> Iterator[np.ndarray]:
    """The same before they are scaled, a few thousand at a time: the mean over each run's pieces."""
    with _loading:
        loaded = _load(encoder)
    if not len(first):
        raw = np.tile(loaded.outside["positions"][0], len(encoder.layers))
        return iter([np.zeros((0, len(loaded.outside.get("head.bias", raw))), np.float32)])
    spelled = spell(loaded.tokenizer, tokens["form"])
    windows = cut(tokens["sentence"].rle_id().to_numpy(), spelled.sizes, first, last)
    table = read_pieces(loaded.file, spelled.used)
    batches = [windows.part(at, at + BATCH) for at in range(0, len(windows.starts), BATCH)]
    return map_here(partial(_read, loaded, spelled, table), batches)


def _read(loaded: Loaded, spelled: Spelled, table: np.ndarray, windows: Windows) -> np.ndarray:
    opening, closing = spelled.pieces[-2:]
    texts = [
        np.r_[opening, spelled.pieces[start:stop], closing]
        for start, stop in zip(windows.starts, windows.stops, strict=True)
    ]
    states = np.concat(
        loaded.read([table[text] + loaded.outside["positions"][: len(text)] for text in texts])
    )
    lengths = windows.stops - windows.starts + 2
    rows = expand((lengths.cumsum() - lengths + 1)[windows.window] + windows.offsets, windows.sizes)
    owners = np.arange(len(windows.sizes)).repeat(windows.sizes)
    return weighted_sums(
        owners, rows, (1 / windows.sizes[owners]).astype(np.float32), states, len(windows.sizes)
    )


@cache
def _load(encoder: Encoder) -> Loaded:
    from tokenizers import Tokenizer

    files = fetching.files_of(encoder.pretrained)
    if encoder.pretrained != MINILM and (gpu := _gpu()):
        from graphkit.encoders import on_torch

        note(f"Running {encoder.pretrained.content} on the GPU ({gpu}).")
        read = on_torch.reader(outside := weights_of(encoder), encoder.layers, gpu)
    else:
        own = replace(convert, models=[encoder.changes] if encoder.changes else [])
        folder = own.run(storage.cache_folder(), encoder=encoder).folder
        outside = load_arrays(folder / "outside")
        read = on_onnx.reader(folder / "encoder.onnx", outside.get("distances"))
    return Loaded(Tokenizer.from_file(str(files[TOKENIZER])).compile(), files[WEIGHTS], outside, read)


def _gpu() -> Any:
    """PyTorch comes with the extra `best`."""
    if not find_spec("torch"):
        return None
    import torch

    return torch.accelerator.current_accelerator(check_available=True)


def weights_of(encoder: Encoder) -> Weights:
    weights = read_pretrained(fetching.files_of(encoder.pretrained)[WEIGHTS], max(encoder.layers))
    return with_changes(weights, read_trained(encoder.changes)) if encoder.changes else weights


@stage("encoder")
def convert(out: storage.Tables, encoder: Encoder) -> Written:
    on_onnx.write_graph(weights := weights_of(encoder), encoder.layers, out.folder / "encoder.onnx")
    save_arrays(
        {name: part for name, part in weights.items() if not name[0].isdigit()}, out.folder / "outside"
    )
    return {}
