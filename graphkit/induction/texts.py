"""New text, read as the workspace's corpora were, and the senses that apply to it."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from graphkit.corpus.languages import language_tag, split_name
from graphkit.corpus.reading import Text, read_text
from graphkit.corpus.tokens import Analysis, analyse
from graphkit.errors import InputError
from graphkit.induction.senses import Senses
from graphkit.lexicon.pairs import mark_content
from graphkit.progress import note
from graphkit.storage import read_table, shard_path
from graphkit.words import base_language, fold
from graphkit.workspace.inducing import check_induced, induced
from graphkit.workspace.state import State

SAMPLE = 200  # sentences from which a language is guessed


@dataclass(frozen=True)
class Direction:
    """From words of `lang` to their equivalents in `to`."""

    lang: str
    to: str
    senses: Senses

    @property
    def reverse(self) -> Direction:
        return Direction(self.to, self.lang, self.senses.other)


def directions_from(state: State, lang: str, to: str | None = None) -> list[Direction]:
    """English has senses in each language of the workspace, and the others have theirs in English."""
    english = state.inventory.lang
    if lang == english:
        found = [Direction(lang, other, induced(state, other, "target")) for other in state.languages]
    else:
        found = [Direction(lang, english, induced(state, lang, "source"))]
    if to and not (found := [one for one in found if one.to == known_language(state, to)]):
        raise InputError(
            f"No senses lead from {lang} to {to}. One of the two, and only one, must be {english}."
        )
    return found


def known_language(state: State, name: str) -> str:
    """English, or the translation's language that the user means."""
    english = state.inventory.lang
    if base_language(language_tag(name)) == english:
        return english
    try:
        return state.language(name)
    except InputError as error:
        choices = ", ".join([english, *state.languages])
        raise InputError(f"{name} is not one of the workspace's languages: {choices}.") from error


def guess_language(state: State, text: str, among: Sequence[str]) -> str:
    """The language whose corpus knows most of these words. Where they tie, the first."""

    def known(lang: str) -> int:
        words = pl.Series([fold(text, lang)]).str.extract_all(r"\w+").explode()
        return int(words.is_in(directions_from(state, lang)[0].senses.vocabulary.implode()).sum())

    if len(among) == 1:
        return among[0]
    lang = max(among, key=known)
    note(f"Reading the text as {lang}. If that is wrong, name its language.")
    return lang


@contextmanager
def opened(state: State, source: Path | str, lang: str | None, encoding: str | None = None) -> Iterator[Text]:
    """A file, or a string's lines, as shards. The language is `lang`, or in the file's name, or guessed."""
    english = state.inventory.lang
    check_induced(state)
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(source, str):
            if not source.strip():
                raise InputError("The text is empty. Give at least one sentence.")
            path, encoding = Path(scratch) / "text", "utf-8"
            path.write_text(source, encoding, "replace")
        else:
            path, lang = source, lang or split_name(source.name, english)[1]
        lang = lang and known_language(state, lang)
        text = read_text(path, Path(scratch) / "shards", english, encoding)
        sample = read_table(shard_path(text.folder, "sentences", 0))["text"].head(SAMPLE).str.join(" ").item()
        yield replace(text, lang=lang or guess_language(state, sample, [english, *state.languages]))


def analysis_of(state: State, lang: str) -> Analysis:
    if lang == state.inventory.lang:
        return Analysis(
            lang, state.inventory.folder, multiwords=any(corpus.multiwords for corpus in state.corpora)
        )
    return Analysis(lang, lemmas=any(side.lemmas for _, side in state.translations(lang)))


def shard_files(text: Text) -> list[Path]:
    return sorted(text.folder.glob("given-*" if text.conllu else "sentences-*"))


def tokens_of(sentences: pl.DataFrame, analysis: Analysis, senses: Senses) -> pl.DataFrame:
    """TOKENS with `content` marked, from SENTENCES or GIVEN."""
    return mark_content(analyse(sentences, analysis), senses.read("function_words"))
