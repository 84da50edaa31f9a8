"""simplemma, with its dictionaries cached in a form that opens at once.

Its own files must be decoded whole, which takes each command five seconds for Swahili.
"""

import threading
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import batched
from zlib import crc32

import numpy as np
import polars as pl
from simplemma import Lemmatizer
from simplemma.strategies import DefaultDictionaryFactory, DefaultStrategy, DictionaryLookupStrategy
from simplemma.strategies.dictionaries.dictionary_factory import (
    SUPPORTED_LANGUAGES,
    DecodedStrMapping,
    DictionaryFactory,
)
from simplemma.utils import normalize_token

from graphkit.base import storage
from graphkit.base.arrays import load_arrays, save_arrays
from graphkit.base.stages import Written, stage
from graphkit.errors import InputError
from graphkit.languages import base_language, profile

END = "\0"  # after each form and each lemma

_loading = threading.Lock()  # so that two threads do not each decode a dictionary


def lemmatiser_code(lang: str) -> str | None:
    """simplemma's name for a language, if it has a dictionary of it."""
    code = profile(lang).lemmatiser or base_language(lang)
    return code if code in SUPPORTED_LANGUAGES else None


def listed_lemma(word: str, code: str) -> str | None:
    """The dictionary's lemma of a word, with or without its capital."""
    return _LISTED.get_lemma(word, code)


def is_listed(word: str, code: str) -> bool:
    return listed_lemma(normalize_token(word), code) is not None


def likely_lemma(word: str, code: str) -> str:
    """By the dictionary, or else by rules.

    >>> likely_lemma("franco-rives", "fr"), is_listed("franco-rives", "fr")
    ('franco-rive', False)
    """
    return _LIKELY.lemmatize(word, code)


class Hashed(DecodedStrMapping):
    """A hash table in two arrays: the `text` of all entries, bucket by bucket, and where each bucket `starts`."""

    def __init__(self, text: np.ndarray, starts: np.ndarray) -> None:
        self.text, self.starts = text.data, starts.data

    def _lookup(self, key: str) -> str | None:
        bucket = crc32(form := key.encode()) % (len(self.starts) - 1)
        cells = self._cells(self.starts[bucket], self.starts[bucket + 1])
        forms = cells[:-1:2]
        return cells[2 * forms.index(form) + 1].decode() if form in forms else None

    def __iter__(self) -> Iterator[str]:
        return map(bytes.decode, self._cells(0, len(self.text))[:-1:2])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _cells(self, start: int, stop: int) -> list[bytes]:
        return self.text[start:stop].tobytes().split(END.encode())


@stage("lemmatiser")
def hash_dictionary(out: storage.Tables, code: str) -> Written:
    entries = pl.concat(_entries(code))
    size = entries.height // 2 + 1
    entries = entries.with_columns(pl.col("bucket") % size).sort("bucket", maintain_order=True)
    lengths = np.bincount(entries["bucket"], entries["text"].str.len_bytes(), size)
    text = np.frombuffer(entries["text"].str.join().item().encode(), np.uint8)
    save_arrays({"text": text, "starts": np.r_[0, lengths.cumsum()].astype(np.uint32)}, out.folder / "arrays")
    return {}


def _entries(code: str) -> Iterator[pl.DataFrame]:
    """A part at a time, since as Python's strings they take ten times the room."""
    lemmas = _decoded(code)
    for forms in batched(lemmas, 100_000, strict=False):
        text = pl.Series(forms) + END + pl.Series([*map(lemmas.get, forms)]) + END
        yield pl.DataFrame({"bucket": [*map(crc32, map(str.encode, forms))], "text": text})


def _decoded(code: str) -> Mapping[str, str]:
    return DefaultDictionaryFactory().get_dictionary(code)


@cache
def _dictionary(code: str) -> Mapping[str, str]:
    try:
        with _loading:
            cached = hash_dictionary.run(storage.cache_folder(), code=code)
    except InputError, OSError:  # reading a workspace needs no cache that can be written
        return _decoded(code)
    return Hashed(**load_arrays(cached.folder / "arrays"))


class Cached(DictionaryFactory):
    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        return _dictionary(lang)


_LISTED = DictionaryLookupStrategy(Cached())
_LIKELY = Lemmatizer(lemmatization_strategy=DefaultStrategy(dictionary_factory=Cached()))
