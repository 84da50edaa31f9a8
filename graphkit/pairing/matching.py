"""Which documents of two folders belong together, and which languages the folders are in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

from graphkit.corpus.documents import PACKINGS, SUFFIXES, is_document
from graphkit.corpus.naming import split_name
from graphkit.errors import InputError
from graphkit.languages import base_language
from graphkit.languages.tags import coded_language, is_common, named_language

type Key = Callable[[Path], Hashable]


def files_in(path: Path) -> list[Path]:
    """The document itself, or those of a folder and its subfolders."""
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")
    if not path.is_dir():
        return [path]
    visible = (file for file in path.rglob("*") if not _is_hidden(file.relative_to(path)))
    if not (files := sorted(file for file in visible if file.is_file() and is_document(file))):
        raise InputError(f"{path} holds no documents. Give a folder of text, HTML, DOCX, subtitles or USFM.")
    return files


def _is_hidden(place: Path) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in place.parts)


def stem_of(path: Path) -> str:
    name = path.name
    while (suffix := Path(name).suffix).lower() in (*SUFFIXES, *PACKINGS):
        name = name.removesuffix(suffix)
    return name


def language_of(path: Path, files: list[Path]) -> str | None:
    """By its name: `wo/`, `Wolof/`, `report.wo.docx`; or by the mark that the names of all its files bear."""
    stem = stem_of(path.resolve())
    if lang := split_name(stem)[1] or (coded_language(stem) if len(stem) == 2 else None):
        return lang
    marks = {split_name(stem_of(file))[1] for file in files}
    if len(marks) == 1 and (lang := marks.pop()):
        return lang
    return (
        lang if not path.is_dir() and is_common(lang := named_language(path.resolve().parent.name)) else None
    )


def keys_of(root: Path, lang: str, book: Key) -> list[Key]:
    """What a file's partner may share with it, the most exact first. Last comes its `book` of scripture."""

    def plain(file: Path) -> str:
        return unicodedata.normalize(
            "NFC", (file.relative_to(root).parent / stem_of(file)).as_posix()
        ).casefold()

    def unmarked(file: Path) -> tuple[str | int, ...]:
        """*Chapter 01 (fr)* and *chapter_1.wo* are one."""
        parts = re.findall(
            r"\d+|[^\W\d_]+",
            re.sub(
                rf"(?<![a-z]){re.escape(base_language(lang))}(-([a-z]{{2}}|419))?(?![a-z0-9])",
                "",
                plain(file),
            ),
        )
        own = (part for part in parts if named_language(part) != base_language(lang))
        return tuple(int(part) if part.isdecimal() else part for part in own)

    return [lambda file: file.relative_to(root), plain, unmarked, book]


def match(
    files: Sequence[list[Path]], keys: Sequence[list[Key]]
) -> tuple[list[tuple[Path, Path]], list[Path]]:
    """The pairs, and the files that are left. Each side has its `keys`, of which one must fit one file on each side."""
    pairs: list[tuple[Path, Path]] = []
    for level in zip(*keys, strict=True):
        ones, twos = (
            _unique({file: key(file) for file in own}) for own, key in zip(files, level, strict=True)
        )
        pairs += [(file, twos[name]) for name, file in ones.items() if name in twos]
        taken = {file for pair in pairs for file in pair}
        files = [[file for file in own if file not in taken] for own in files]
    return sorted(pairs), [*files[0], *files[1]]


def _unique(names: dict[Path, Hashable]) -> dict[Hashable, Path]:
    counts = Counter(names.values())
    return {name: file for file, name in names.items() if name and counts[name] == 1}
