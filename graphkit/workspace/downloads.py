"""All that a quality level downloads: to list, to fetch ahead of time, and to carry to another machine."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from graphkit.base import storage
from graphkit.base.download import Archive, check, fetched
from graphkit.encoders import PRETRAINED, Pretrained, fetching
from graphkit.errors import InputError
from graphkit.inventory import fetch
from graphkit.models import vectors

# Each archive, what unpacks it into the cache, and the folder that it becomes there.
ARCHIVES = [
    (fetch.ARCHIVE, fetch.princeton_files, fetch.CACHED),
    (vectors.ARCHIVE, vectors.vector_files, vectors.CACHED),
]


def listed(qualities: Sequence[str]) -> list[dict[str, Any]]:
    """name, content, quality, megabytes, licence, source, and whether it is `fetched`."""

    def row(one: Archive | Pretrained, quality: str, source: str, here: object) -> dict[str, Any]:
        facts = {"name": one.name, "content": one.content, "quality": quality, "megabytes": one.megabytes}
        return facts | {"fetched": bool(here), "licence": one.licence, "source": source}

    return [
        *(row(one, "all", one.page, _is_here(one, cached)) for one, _, cached in ARCHIVES),
        *(
            row(one, quality, f"https://huggingface.co/{one.repository}", fetching.on_this_machine(one))
            for quality in qualities
            for one in PRETRAINED[quality]
        ),
    ]


def take_archives(folder: Path) -> None:
    """Those in the user's folder that this machine still needs."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. `graphkit models --copy DIR` makes one.")
    for archive, _, cached in ARCHIVES:
        if (path := folder / archive.name).exists() and not _is_here(archive, cached):
            check(archive, path)
            storage.check_cache()
            _copy(path, storage.cache_folder())


def ready_encoders(quality: str, folder: Path | None) -> None:
    for model in PRETRAINED[quality]:
        fetching.make_ready(model, folder)


def fetch_all(quality: str, folder: Path | None) -> None:
    for _, unpack, _ in ARCHIVES:
        unpack()
    ready_encoders(quality, folder)


def copy_all(quality: str, folder: Path | None, to: Path) -> None:
    if to.exists() and not to.is_dir():
        raise InputError(f"{to} is a file. Name a folder for the models.")
    ready_encoders(quality, folder)
    for model in PRETRAINED[quality]:
        fetching.copy_files(fetching.files_of(model), to / model.name)
    for archive, *_ in ARCHIVES:
        if not storage.has_digest(to / archive.name, archive.sha256):
            with fetched(archive, folder) as path:
                _copy(path, to)


def _is_here(archive: Archive, cached: tuple[str, str]) -> bool:
    return storage.is_cached(*cached) or storage.has_digest(
        storage.cache_folder() / archive.name, archive.sha256
    )


def _copy(path: Path, folder: Path) -> None:
    fetching.copy_files({path.name: path}, folder)
