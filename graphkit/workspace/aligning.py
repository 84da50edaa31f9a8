"""Decide what a language's aligner is trained on, and align each translation with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from graphkit.align.decoding import align
from graphkit.align.given import pharaoh, read_alignments
from graphkit.align.training import train_aligner
from graphkit.base import storage
from graphkit.base.parallel import cluster
from graphkit.base.shards import Side
from graphkit.base.storage import Tables
from graphkit.corpus.naming import settle, split_name
from graphkit.corpus.reading import read_corpus
from graphkit.corpus.screening import screen
from graphkit.corpus.tokens import Analysis, tokenise
from graphkit.encoders import LABSE
from graphkit.encoders.fetching import make_ready
from graphkit.errors import InputError
from graphkit.languages import base_language
from graphkit.workspace.state import State, StoredCorpus, StoredSide

REUSE = 0.2  # new text of up to this share of the training text is aligned by the kept model


def align_language(state: State, lang: str) -> None:
    role, trained = f"aligner:{lang}", state.trained.get(lang, [])
    sides = [
        (_bitext(corpus, side), corpus, side)
        for corpus, side in state.translations(lang)
        if not side.given_alignment
    ]
    if not sides:
        state.stages.pop(role, None)
        return
    ready_aligner(state.quality, state.models)
    sizes = {bitext: side.size for bitext, _, side in sides}
    learned = sum(sizes.get(bitext, 0) for bitext in trained)
    if not trained or not set(trained) <= sizes.keys() or sum(sizes.values()) > (1 + REUSE) * learned:
        # Sorted by content, so that the order of loading leaves no trace.
        trained = state.trained[lang] = sorted(sizes)
    views = {bitext: state.view(corpus, "tokens", "screened", sides=[side]) for bitext, corpus, side in sides}
    state.build(role, train_aligner, corpora=[views[bitext] for bitext in trained])
    for bitext, _, side in sides:
        aligned = _align(state.folder, views[bitext], state.stage(role), bitext not in trained, state.quality)
        side.alignment = aligned.folder.name


def ready_aligner(quality: str, folder: Path | None) -> None:
    if quality == "best":
        make_ready(LABSE, folder)


def _align(folder: Path, corpus: Side, aligner: Tables, new_text: bool, quality: str) -> Tables:
    if quality != "best":
        return align.run(folder, corpus=corpus, aligner=aligner, new_text=new_text)
    from graphkit.align.mixing import ENCODER, align_with_encoder

    return align_with_encoder.run(folder, corpus=corpus, aligner=aligner, new_text=new_text, encoder=ENCODER)


def use_given_alignment(state: State, corpus: StoredCorpus, side: StoredSide, path: Path) -> None:
    def keep(folder: Path) -> None:
        read_alignments(path, state.view(corpus, "tokens", sides=[side]), Tables(folder))

    key = storage.file_digest(path), _bitext(corpus, side)
    side.alignment, side.given_alignment = (
        storage.filled_once(state.folder, "alignment", key, keep).name,
        True,
    )


def _bitext(corpus: StoredCorpus, side: StoredSide) -> str:
    """A name for two texts and the way that they are split."""
    return storage.digest([(one.text, one.lang, one.tokenized) for one in (corpus.target, side)])


def align_files(
    files: Sequence[Path],
    langs: Sequence[str],
    encoding: str | None,
    tokenized: bool,
    quality: str,
    root: Path,
    scheduler: str | None,
) -> Iterator[str]:
    """Pharaoh lines for a text and one translation, many at a time."""
    if scheduler:  # its workers share the workspace's folder, but not this machine's temporary files
        root.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=root if scheduler else None) as name:
        folder = Path(name)
        with cluster(scheduler):
            corpus = read_bitext(files, langs, encoding, tokenized, folder)
            aligned = _align(folder, corpus, train_aligner.run(folder, corpora=[corpus]), False, quality)
        for shard in corpus.shards:
            yield pharaoh(aligned.read("alignment", shard=shard.number), shard.sentences)


def read_bitext(
    files: Sequence[Path], langs: Sequence[str], encoding: str | None, tokenized: bool, folder: Path
) -> Side:
    """Two files outside any workspace, with the `tokens` and `screened` tables that the aligner needs."""
    reading = read_corpus(files, folder, langs=langs, encoding=encoding, target=_first_side(files, langs))
    if len(reading.translations) != 1:
        raise InputError(f"There are {len(reading.translations)} translations. Align one at a time.")

    def split(side: Side) -> Side:
        analysis = Analysis(side.lang, tokenized=tokenized, lemmas=False)
        return replace(side, tables={"tokens": tokenise.run(folder, side=side, analysis=analysis)})

    english, source = split(reading.target.side), split(reading.translations[0].side)
    screened = screen.run(folder, corpus=replace(english, translations=(source,)), inventory=None)
    return replace(english, translations=(replace(source, tables={**source.tables, "screened": screened}),))


def _first_side(files: Sequence[Path], langs: Sequence[str]) -> str:
    """Aligning needs no wordnet. English comes first, or else the first file."""
    try:
        found = settle([split_name(file.name)[1] for file in files], langs, [*map(str, files)])
    except InputError:  # the languages may be inside the files, where the reader will look
        return "en"
    return "en" if len(files) != 2 or "en" in map(base_language, found) else base_language(found[0])
