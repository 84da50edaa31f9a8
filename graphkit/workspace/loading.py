"""Put corpora into a state, and take them out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from shutil import copy

from graphkit.base import storage
from graphkit.base.choices import DECISIONS, WORDLISTS
from graphkit.base.decoding import note_encoding
from graphkit.base.progress import note
from graphkit.corpus.reading import Reading, Text, read_corpus, read_text
from graphkit.errors import InputError
from graphkit.inventory import load_inventory
from graphkit.languages.tags import language_name
from graphkit.review.log import name_language
from graphkit.workspace import carrying, pipeline, refusing, wordlists
from graphkit.workspace.aligning import use_given_alignment
from graphkit.workspace.state import State, StoredCorpus, StoredSide

THIN = 1000  # sentence pairs
LASTING = (
    "inventory",
    "known",
    "originals",
    "ids",
    "former",
    *WORDLISTS,
)  # the stages that outlast the corpora


@dataclass(frozen=True)
class Loading:
    """The options of `graphkit load`."""

    name: str | None = None
    lang: Sequence[str] = ()
    encoding: str | None = None
    alignments: Sequence[Path] = ()
    tokenized: bool = False
    multiwords: bool = False
    source_unit: str = "lemma"
    replace: bool = False
    documents: bool = False
    wordlists: Mapping[str, Sequence[Path]] = field(default_factory=dict)  # by kind


def load(state: State, files: list[Path], options: Loading) -> StoredCorpus:
    if options.source_unit not in ("lemma", "form"):
        raise InputError(f"The source unit is 'lemma' or 'form', not {options.source_unit!r}.")
    for path in (*files, *options.alignments):
        if not path.exists():
            raise InputError(f"There is no file {path}.")
    scratch = state.folder / f"{storage.PARTIAL}reading"
    storage.remove(scratch)
    reading = _read(state, files, scratch, options)
    given = _match_alignments(reading.translations, files, list(options.alignments))

    def side(text: Text) -> StoredSide:
        kept = _keep_text(state, text, options.tokenized or bool(given), options.source_unit == "lemma")
        return replace(kept, encoding=options.encoding)

    sides, before = [side(text) for text in reading.translations], state.languages
    corpus = _merge(
        state, StoredCorpus(reading.target.name, side(reading.target), sides, options.multiwords), options
    )
    if reading.skipped:
        log = scratch / "skipped.tsv"
        corpus.skipped = storage.filled_once(
            state.folder, "skipped", storage.file_digest(log), partial(copy, log)
        ).name
        corpus.reasons = reading.skipped
    for text in (reading.target, *reading.translations):
        note_encoding(text.path.name, text.encoding)

    wordlists.keep(state, options.wordlists, sorted({one.lang for one in sides}))
    new = [one for one in corpus.translations if not one.tokens]  # what is loaded already is never refused
    pipeline.split_words(state)
    for one in new:
        refusing.check_text(state, corpus, one)
    for one, path in zip(sides, given, strict=False):
        use_given_alignment(state, corpus, one, path)
    pipeline.rebuild(state)
    for one in new:
        refusing.check_alignment(state, corpus, one)
    _name_language(state, before)
    for lang in sorted({one.lang for one in sides}):
        if (pairs := sum(side.pairs for _, side in state.translations(lang))) < THIN:
            note(
                f"The evidence for {lang} is thin: {pairs:,} sentence pairs. Links improve with many thousands."
            )
    return corpus


def _read(state: State, files: list[Path], scratch: Path, options: Loading) -> Reading:
    if options.documents:
        from graphkit.workspace.documents import read_documents

        if options.alignments:
            raise InputError("--alignments go by lines that are paired already, so leave out --documents.")
        return read_documents(state, files, scratch, options.lang, options.encoding)
    for path in filter(Path.is_dir, files):
        raise InputError(f"{path} is a folder. Name the files in it, or give --documents with two folders.")
    return read_corpus(
        files, scratch, langs=options.lang, encoding=options.encoding, target=state.inventory.lang
    )


def unload(state: State, name: str | None) -> None:
    if name not in (None, *(names := [corpus.name for corpus in state.corpora])):
        raise InputError(f"No corpus is named {name!r}. The workspace holds: {', '.join(names) or 'none'}.")
    before = state.languages
    state.corpora = [corpus for corpus in state.corpora if name not in (None, corpus.name)]
    _name_language(state, before)
    _forget(state)
    pipeline.rebuild(state)
    carrying.forget_words(state)


def choose_inventory(state: State, path: Path | None) -> None:
    given = load_inventory(path) if path else None  # first, since a damaged copy is mended from it
    pipeline.adopt(state)
    if "inventory" in state.stages and not given:
        return
    inventory = given or load_inventory()
    held = state.inventory if "inventory" in state.stages else None
    if held == inventory:
        return
    if state.corpora and inventory.lang != state.inventory.lang:
        raise InputError(
            f"{path} is a wordnet of {inventory.lang}, but the workspace's corpora were loaded for "
            f"{state.inventory.lang}. Use another workspace."
        )
    # Another release may have stored the same wordnet under another name.
    if not (held and held.name == inventory.name and held.synsets["id"].equals(inventory.synsets["id"])):
        _forget(state)
    pipeline.use_inventory(state, inventory)


def _forget(state: State) -> None:
    """Drop all that was learned from the corpora."""
    carrying.remember(state)
    state.stages = {role: name for role, name in state.stages.items() if role in LASTING}
    state.induction, state.worded = None, {}


def _name_language(state: State, before: list[str]) -> None:
    """Decisions that name no language are in the only one. That is written down before it stops being so."""
    if len(before) == 1 and state.languages != before:
        name_language(state.root / DECISIONS, before[0])


def _keep_text(state: State, text: Text, tokenized: bool, lemmas: bool) -> StoredSide:
    kept = storage.filled_once(state.folder, "text", text.digest, text.folder.replace).name
    return StoredSide(
        text.name, text.lang, str(text.path), kept, text.sentences, text.empty, tokenized, lemmas
    )


def _match_alignments(texts: list[Text], files: list[Path], alignments: list[Path]) -> list[Path]:
    """The user's alignments come in the order of the user's files; the translations are sorted."""
    if not alignments:
        return []
    if len(alignments) != len(texts):
        raise InputError(
            f"There are {len(texts)} translations and {len(alignments)} alignment files. "
            "Give --alignments once for each translation, in their order."
        )
    places = [path.resolve() for path in files]
    order = sorted(range(len(texts)), key=lambda n: places.index(texts[n].path.resolve()))
    return [alignments[order.index(n)] for n in range(len(texts))]


def _merge(state: State, new: StoredCorpus, options: Loading) -> StoredCorpus:
    """Put `new` among the corpora, with the translations that its English already has."""
    same_english = [corpus.name for corpus in state.corpora if corpus.target.text == new.target.text]
    stem = new.name
    if options.name is not None:
        new.name = options.name
        if not re.fullmatch(r"(?!\.)[\w .+()-]+", new.name):
            raise InputError(
                f"{new.name!r} cannot name a corpus and its files. Use letters, digits, '-' and '_'."
            )
    elif same_english and stem not in same_english and not options.documents:
        new.name = same_english[0]
        note(f"{stem} has the same {language_name(new.target.lang)} as {new.name}, so it joins that corpus.")
    others = [corpus for corpus in state.corpora if corpus.name != new.name]
    alike = [corpus.name for corpus in others if corpus.name.casefold() == new.name.casefold()]
    if alike and len(others) == len(state.corpora):
        raise InputError(
            f"The corpora {alike[0]!r} and {new.name!r} would share their files on macOS and Windows, which ignore "
            "case. Give this one another name with --name."
        )
    taken = {side.key for corpus in others for side in corpus.sides}
    for side in new.sides:
        if side is new.target or (side.name == stem and options.name):
            side.name = new.name
        while side.key in taken:
            side.name = f"{new.name}-{side.name}"

    old = next((corpus for corpus in state.corpora if corpus.name == new.name), None)
    before = {side.key: side for side in (old.sides if old else [])}
    for side in new.sides:
        if side.key in before and before[side.key].text == side.text:  # so the tags may still be current
            side.encoded = before[side.key].encoded
    if old and not options.replace:
        for side in new.sides:
            earlier = before.pop(side.key, None)
            if earlier and earlier.text != side.text and earlier.path != side.path:
                raise InputError(
                    f"The corpus {new.name!r} holds other text, from {earlier.path}. To keep both, give "
                    f"{side.path} a name with --name; to drop the old corpus, add --replace."
                )
        for side in before.values():
            if (side.lang, side.text) not in [(s.lang, s.text) for s in new.translations]:
                new.translations.append(
                    side if old.target.text == new.target.text else _reread(state, side, new)
                )
    new.translations.sort(key=lambda side: side.key)
    new.target.tokenized = any(side.tokenized for side in new.translations)
    state.corpora = sorted([*others, new], key=lambda corpus: corpus.name)
    return new


def _reread(state: State, side: StoredSide, corpus: StoredCorpus) -> StoredSide:
    """The English has changed, so a translation that was not given again must follow from its own file."""
    if Path(side.path).is_file() and not side.given_alignment and side.path != corpus.target.path:
        scratch = state.folder / f"{storage.PARTIAL}reading" / side.key
        text = read_text(Path(side.path), scratch, side.lang, side.encoding)
        if text.sentences == corpus.target.sentences:
            kept = _keep_text(state, text, side.tokenized, side.lemmas)
            return replace(kept, name=side.name, encoding=side.encoding)
    raise InputError(
        f"{corpus.target.path} has changed, and its translation {side.key} (from {side.path}) no longer fits. "
        "Give that file too, or add --replace to drop it."
    )
