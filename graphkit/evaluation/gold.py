"""Read gold sense tags: graphkit's keys, Senseval XML with its key file, and SemCor's tag files."""

import html
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import polars as pl

from graphkit.base.decoding import open_bytes, open_text
from graphkit.base.schemas import TEXTS, TOKEN, numbers
from graphkit.corpus.reading import read_text
from graphkit.errors import InputError

# `answers` are synset ids or sense keys, and null on a token that is not tagged. `form` is null in a bare key.
GOLD = {**numbers(*TOKEN), "form": pl.String, "answers": TEXTS}
type Sentence = list[tuple[str, list[str] | None]]


def read_gold(files: list[Path]) -> pl.DataFrame:
    """A key alone; a key with the CoNLL-U or Senseval XML that it counts in; or SemCor's files or folder."""
    for path in files:
        if not path.exists():
            raise InputError(f"There is no file {path}.")
    paths = [p for path in files for p in (sorted(path.rglob("br-*")) if path.is_dir() else [path])]
    kinds: dict[str, list[Path]] = {}
    for path in paths:
        kinds.setdefault(_kind(path), []).append(path)
    match (
        {kind: found[0] for kind, found in kinds.items() if len(found) == 1 or kind == "semcor"},
        len(kinds),
    ):
        case {"semcor": _}, 1:
            return _numbered(sentence for path in paths for sentence in _semcor(path))
        case {"senseval": text, "key": key}, 2:
            return _numbered(_senseval(text, key))
        case {"conllu": text, "key": key}, 2:
            with tempfile.TemporaryDirectory() as scratch:
                shards = read_text(text, Path(scratch), "en").side.shards
                tokens = pl.concat(shard.read("given", [*TOKEN, "form"]) for shard in shards)
            return tokens.join(_key(key).drop("form"), on=["sentence", "token"], how="full", coalesce=True)
        case {"key": key}, 1:
            return _key(key)
    raise InputError(
        "Give one key file; a key with its Senseval XML or CoNLL-U; or SemCor's tag files or their folder."
    )


def _kind(path: Path) -> str:
    with open_text(path) as text:
        head = text.read(5000)
    if "<context" in head:
        return "semcor"
    if head.lstrip().startswith("<"):
        return "senseval"
    return "conllu" if re.search(r"(?m)^1(\t.*){9}", head) else "key"


def _numbered(sentences: Iterator[Sentence]) -> pl.DataFrame:
    rows = [(n, at, *token) for n, sentence in enumerate(sentences) for at, token in enumerate(sentence)]
    return pl.DataFrame(rows, GOLD, orient="row")


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    with open_text(path) as text:
        yield from ((number, line.split()) for number, line in enumerate(text, 1) if line.strip())


def _key(path: Path) -> pl.DataFrame:
    rows = []
    for number, cells in _rows(path):
        if len(cells) < 3 or not all(re.fullmatch(r"[1-9]\d{0,8}", cell) for cell in cells[:2]):
            raise InputError(
                f"{path}, line {number}: a key row is a sentence number, a token ID and synsets, such as "
                "`1  3  09213565-n`. A Senseval key needs its XML file beside it."
            )
        rows.append((int(cells[0]) - 1, int(cells[1]) - 1, None, cells[2:]))
    return pl.DataFrame(rows, GOLD, orient="row")


def _senseval(path: Path, key: Path) -> Iterator[Sentence]:
    answers = {cells[0]: cells[1:] for _, cells in _rows(key)}
    try:
        with open_bytes(path) as stream:
            for _, element in ElementTree.iterparse(stream):
                if element.tag == "sentence":
                    yield [(word.text or "", answers.pop(word.get("id", ""), None)) for word in element]
                    element.clear()
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is not well-formed XML: {error}.") from error
    if answers:
        raise InputError(f"{key} has {len(answers):,} instances that {path} lacks, such as {min(answers)}.")


def _semcor(path: Path) -> Iterator[Sentence]:
    """Princeton's files are SGML with bare attributes, and NLTK's are XML. One pattern reads both."""
    with open_text(path) as text:
        content = text.read()
    for sentence in re.findall(r"(?s)<s\b.*?</s>", content):
        words: Sentence = []
        for attributes, form in re.findall(r"<(?:wf|punc)\b([^>]*)>([^<]*)", sentence):
            said = {
                name: html.unescape(value) for name, value in re.findall(r'(\w+)="?([^\s"]+)', attributes)
            }
            # A name is tagged only as a person, place or group, which is no sense of its word.
            tagged = "lexsn" in said and "lemma" in said and "pn" not in said
            keys = [f"{said['lemma']}%{sense}" for sense in said["lexsn"].split(";")] if tagged else None
            words.append((html.unescape(form), keys))
        yield words
