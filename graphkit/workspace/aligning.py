"""Decide what a language's aligner is trained on, and align each translation with it."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from graphkit import storage
from graphkit.corpus.reading import read_corpus
from graphkit.corpus.tokens import Analysis, write_tokens
from graphkit.errors import InputError
from graphkit.parallel import each_shard
from graphkit.progress import note
from graphkit.tables import SHARD_SENTENCES
from graphkit.workspace.state import Corpus, Side, State

REUSE = 0.2  # new text of up to this share of the training text is aligned by the kept model


def align_language(state: State, lang: str) -> None:
    sides = [(corpus, side) for corpus, side in state.translations(lang) if not side.given_alignment]
    role = f"aligner:{lang}"
    if not sides:
        state.stages.pop(role, None)
        return
    sizes = {_bitext(corpus, side): side.size for corpus, side in sides}
    trained = json.loads((state.stage(role) / "trained.json").read_text()) if role in state.stages else []
    kept = sum(sizes.get(bitext, 0) for bitext in trained)
    if not set(trained) <= sizes.keys() or sum(sizes.values()) > (1 + REUSE) * kept or not trained:
        trained = sorted(sizes)
        # Sorted by content, so that names and the order of loading leave no trace.
        texts = {
            _bitext(corpus, side): _shards(state, corpus, side) for corpus, side in state.translations(lang)
        }
        state.build(role, trained, partial(_train, trained, [shard for b in trained for shard in texts[b]]))
    for corpus, side in sides:
        build = partial(
            _align, state.stage(role), _shards(state, corpus, side), _bitext(corpus, side) not in trained
        )
        side.alignment = storage.stage(
            state.folder, "alignment", (state.stages[role], _bitext(corpus, side)), build
        ).name


def use_given_alignment(state: State, corpus: Corpus, side: Side, path: Path) -> None:
    from graphkit.align import read_alignments

    def build(folder: Path) -> None:
        shards = _shards(state, corpus, side)
        read_alignments(path, shards, _outputs(shards, folder), side.sentences)

    inputs = (storage.file_digest(path), _bitext(corpus, side))
    side.alignment, side.given_alignment = storage.stage(state.folder, "alignment", inputs, build).name, True


def _bitext(corpus: Corpus, side: Side) -> str:
    """What the aligner sees: the texts and how they are split."""
    return storage.digest(
        [(one.text, one.lang, one.tokenized) for one in (corpus.target, side)], corpus.target.tokens
    )


def _shards(state: State, corpus: Corpus, side: Side) -> list[tuple[Path, Path]]:
    return list(zip(state.shards(corpus.target, "tokens"), state.shards(side, "tokens"), strict=True))


def _outputs(shards: list[tuple[Path, Path]], folder: Path) -> list[Path]:
    return [storage.shard_path(folder, "alignment", number) for number in range(len(shards))]


def _train(trained: list[str], shards: list[tuple[Path, Path]], folder: Path) -> None:
    from graphkit.align import train

    train(shards, folder)
    (folder / "trained.json").write_text(json.dumps(trained))


def _align(model: Path, shards: list[tuple[Path, Path]], new_text: bool, folder: Path) -> None:
    from graphkit.align import MAX_TOKENS, align

    if skipped := align(model, shards, _outputs(shards, folder), new_text=new_text):
        note(f"{skipped:,} sentence pairs are over {MAX_TOKENS:,} tokens and were not aligned.")


def align_files(
    files: Sequence[Path],
    langs: Sequence[str],
    encoding: str | None,
    tokenized: bool,
    scratch: Path | None = None,
) -> Iterator[str]:
    """Pharaoh lines for one English file and one translation, with no workspace."""
    from graphkit.align import pharaoh

    if scratch:
        scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        folder = Path(name)
        reading = read_corpus(files, folder, langs=langs, encoding=encoding)
        if len(reading.translations) != 1:
            raise InputError(f"There are {len(reading.translations)} translations. Align one at a time.")
        texts, total = (reading.target, *reading.translations), reading.target.sentences
        starts = range(0, total, SHARD_SENTENCES)
        numbers = range(len(starts))
        jobs = [
            (text.folder, n, Analysis(text.lang, None, tokenized, lemmas=False), text.folder)
            for text in texts
            for n in numbers
        ]
        each_shard(write_tokens, jobs)
        shards = [
            (
                storage.shard_path(texts[0].folder, "tokens", n),
                storage.shard_path(texts[1].folder, "tokens", n),
            )
            for n in numbers
        ]
        (folder / "model").mkdir()
        _train([], shards, folder / "model")
        _align(folder / "model", shards, False, folder)
        for path, first in zip(_outputs(shards, folder), starts, strict=True):
            yield pharaoh(path, first, min(SHARD_SENTENCES, total - first))
