"""The known wordnets of a workspace: their entries, and the files themselves, for merging links into."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from shutil import copyfileobj

import polars as pl

from graphkit.base import storage
from graphkit.base.choices import DECISIONS
from graphkit.base.decoding import open_text
from graphkit.base.ids import lang_of, lemma_of
from graphkit.base.schemas import LINK, empty, strings
from graphkit.base.storage import Tables
from graphkit.errors import InputError, WorkspaceError
from graphkit.inventory import is_lmf
from graphkit.inventory.known import ENTRIES, Original, known_links, read_entries
from graphkit.review.decisions import read_decisions
from graphkit.review.opinions import differ
from graphkit.workspace.state import State

INDEX = "files.json"


def keep_wordnets(state: State, files: Sequence[Path]) -> None:
    keep_entries(state, pl.concat(read_entries(path, state.inventory, state.languages) for path in files))
    index: dict[str, list[str]] = {}  # each copy's name, and the languages that were loaded when it was read
    for path in files:
        stem = "".join(
            c if c.isalnum() or c in "-_ " else "_" for c in path.name.strip(".").partition(".")[0]
        )
        name = f"{stem[:60]}.merged.{'xml' if is_lmf(path) else 'tab'}"
        taken = name.casefold() in map(str.casefold, index)
        index[f"{len(index) + 1}-{name}" if taken else name] = state.languages

    def fill(folder: Path) -> None:
        (folder / INDEX).write_text(json.dumps(index), "utf-8")
        for name, path in zip(index, files, strict=True):
            with open_text(path) as text, (folder / name).open("w", encoding="utf-8", newline="") as copy:
                copyfileobj(text, copy)

    key = list(index.items()), [*map(storage.file_digest, files)]
    state.stages["originals"] = storage.filled_once(state.folder, "originals", key, fill).name


def keep_entries(state: State, entries: pl.DataFrame) -> None:
    entries = entries.unique().sort(pl.all())
    kept = storage.filled_once(
        state.folder, "known", entries.write_csv(), lambda folder: Tables(folder).write("known", entries)
    )
    state.stages["known"] = kept.name


def known_entries(state: State) -> pl.DataFrame:
    return _whole(state, "known").read("known") if "known" in state.stages else empty(ENTRIES)


def taught(state: State) -> pl.DataFrame:
    """lang, and the words that the known wordnets and the review give: `choosing.TAUGHT`."""
    links, corrected = [], []
    # A fault in either is reported when the corpora are tagged. It must not keep one from being unloaded.
    with suppress(WorkspaceError):
        links += known_links(known_entries(state), state.languages).rows()
    with suppress(InputError):
        decisions = read_decisions(state.root / DECISIONS, state.inventory, state.languages)
        disputed = {word for (word, _), history in decisions.spelling_histories().items() if differ(history)}
        lemmas = [
            (old, synset, word.id)
            for (old, synset), word in decisions.lemmas.items()
            if decisions.corrected(word, synset).id not in disputed
        ]
        links += [(word, synset) for _, synset, word in lemmas]
        corrected = [(word, old) for old, synset, word in lemmas if not synset]
        if (
            decisions.lemmas
        ):  # the words that she accepted as they were show where a correction does not apply
            links += [link for link, (_, review) in decisions.reviews().items() if review == "accepted"]
    senses = pl.DataFrame(links, strings(*LINK), orient="row").join(state.inventory.senses, on="synset")
    words = pl.DataFrame(corrected, strings("source", "old"), orient="row")
    return (
        pl.concat([senses.select("source", target="word"), words], how="diagonal")
        .select(lang=lang_of("source"), target="target", lemma=lemma_of("source"), old="old")
        .unique()
        .sort(pl.all())
    )


def originals(state: State) -> list[Original]:
    if "originals" not in state.stages:
        return []
    folder = _whole(state, "originals").folder
    index = json.loads((folder / INDEX).read_bytes())
    # A workspace from someone else could name any file.
    return [Original(folder / Path(name).name, languages) for name, languages in index.items()]


def _whole(state: State, role: str) -> Tables:
    if not storage.is_whole(state.stage(role).folder):
        raise WorkspaceError(
            "The known wordnet is damaged. Run `graphkit tag --known FILE`, or `--known none`."
        )
    return state.stage(role)
