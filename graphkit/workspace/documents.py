"""Whole documents: paired for their own sake, or as the corpus that `load` reads."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from graphkit.base import limits
from graphkit.base.progress import note
from graphkit.base.storage import Tables, digest
from graphkit.corpus.formats.shards import ShardWriter, Text
from graphkit.corpus.naming import split_name
from graphkit.corpus.reading import Reading, as_languages, skip_log
from graphkit.errors import InputError
from graphkit.pairing.documents import SIDES, SURE, Pairing, languages_of, pair_documents, surer_than
from graphkit.pairing.matching import stem_of
from graphkit.workspace.aligning import ready_aligner
from graphkit.workspace.state import State

DOUBTFUL = "a doubtful pair of sentences, kept apart"


def pair(
    paths: Sequence[Path],
    langs: list[str],
    encoding: str | None,
    split: str,
    quality: str,
    models: Path | None,
) -> Pairing:
    if quality != "best":
        return pair_documents(paths, langs, encoding, split, None)
    from graphkit.align.mixing import ENCODER

    ready_aligner(quality, models)
    return pair_documents(paths, langs, encoding, split, ENCODER)


def read_documents(
    state: State, paths: Sequence[Path], folder: Path, given: Sequence[str], encoding: str | None
) -> Reading:
    """As `read_corpus`. A sentence that has no sure partner stands beside an empty one."""
    target = state.inventory.lang
    langs = as_languages(languages_of(paths, given, needed=True), [*map(str, paths)], target)
    if langs[0] != target:
        paths, langs = paths[::-1], langs[::-1]
    pairing = pair(paths, langs, encoding, "auto", state.quality, state.models)
    if not pairing.files:
        raise InputError(
            f"Nothing in {paths[1]} translates {paths[0]}. Check that they are the right documents."
        )
    pairs = pairing.pairs.filter(pl.col("document").is_in(list(pairing.files)))
    both = (pl.col("first_text") != "") & (pl.col("second_text") != "")
    doubtful = both & (pl.col("confidence") < SURE)
    with skip_log(folder) as skipped:
        for file, reason in pairing.left_out.items():
            skipped.add(str(file), "", reason)
        for document, numbers in pairs.filter(doubtful)["document", "first"].rows():
            skipped.add(document, f"sentence {numbers[0] + 1}", DOUBTFUL)
    rows = surer_than(SURE, pairs)
    sure = rows.filter(both).height
    alone = sum(rows.filter(~both)[side].list.len().sum() for side in SIDES)
    note(
        f"{sure:,} sure pairs of sentences in {len(pairing.files):,} document{'s' * (len(pairing.files) > 1)}; "
        f"{alone:,} sentences have no sure partner."
    )
    name = _name(state, paths[0], langs[1])
    first, second = (_write(rows, *side, name, folder) for side in zip(SIDES, langs, paths, strict=True))
    return Reading(first, [second], dict(sorted(skipped.counts.items())))


def _name(state: State, path: Path, lang: str) -> str:
    """Each translation cuts the same documents into other pairs, and so makes a corpus of its own."""
    place = path.resolve()
    name, named = split_name(stem_of(place))
    if (named and name == "corpus") or len(name) == 2:  # as in bible/fr
        name = split_name(place.parent.name)[0]
    others = [side.lang for corpus, side in state.translations() if corpus.name == name]
    return f"{name}-{lang}" if others and lang not in others else name


def _write(rows: pl.DataFrame, side: str, lang: str, path: Path, name: str, folder: Path) -> Text:
    writer, texts = ShardWriter(folder / side), rows[f"{side}_text"]
    writer.add(0, texts.str.head(limits.SENTENCE))
    text = writer.finish(rows.height, name, lang, path, "")
    starts = (
        rows.select("document")
        .with_row_index("sentence")
        .unique("document", keep="first", maintain_order=True)
    )
    Tables(text.folder).write("documents", starts)
    return replace(text, digest=digest(text.digest, starts.rows()))
