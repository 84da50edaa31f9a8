"""What callers may give: one file or several, as paths or as strings."""

from collections.abc import Sequence
from pathlib import Path

from graphkit.base.choices import WORDLISTS

type File = Path | str
type Files = File | Sequence[File] | None


def as_wordlists(*given: Files) -> dict[str, list[Path]]:
    return {kind: as_paths(files) for kind, files in zip(WORDLISTS, given, strict=True) if files is not None}


def as_paths(files: Files) -> list[Path]:
    return [Path(file).expanduser() for file in ([files] if isinstance(files, Path | str) else files or ())]


def as_langs(langs: str | Sequence[str] | None) -> Sequence[str]:
    return [langs] if isinstance(langs, str) else langs or ()
