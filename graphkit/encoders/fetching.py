"""Find a pretrained model's files: as copied from the user's folder, or from Hugging Face. Each is checked by hash."""

import shutil
from functools import partial
from pathlib import Path

from graphkit.base import storage
from graphkit.base.progress import note
from graphkit.encoders import FILES, Pretrained
from graphkit.errors import InputError

DAY = 86_400  # seconds


def files_of(model: Pretrained) -> dict[str, Path]:
    """Fetched now, if they are not on this machine."""
    return on_this_machine(model) or _download(model)


def make_ready(model: Pretrained, folder: Path | None) -> None:
    """Before the threads that will want it. If the user has named a folder, the network is not asked."""
    if folder:
        _take_from(folder, model)
    else:
        files_of(model)


def on_this_machine(model: Pretrained) -> dict[str, Path] | None:
    if not _faults(model, files := _in_folder(_own_copy(model))):
        return files
    from huggingface_hub import try_to_load_from_cache

    found = {name: try_to_load_from_cache(model.repository, name, revision=model.revision) for name in FILES}
    files = {name: Path(path) for name, path in found.items() if isinstance(path, str)}
    return None if _faults(model, files) else files


def _take_from(folder: Path, model: Pretrained) -> None:
    """Copy it into the cache, so that later commands need neither the folder nor a network."""
    if faults := _faults(model, files := _in_folder(folder / model.name)):
        fault = "is damaged, or is not the published file" if files[faults[0]].exists() else "is missing"
        raise InputError(
            f"{files[faults[0]]} {fault}. Fill the folder on a machine that has a network, "
            "with `graphkit models --copy DIR` and the same --quality."
        )
    if not on_this_machine(model):
        storage.check_cache()
        copy_files(files, _own_copy(model))


def copy_files(files: dict[str, Path], folder: Path) -> None:
    for name, path in files.items():
        with storage.atomic(folder / name) as scratch:
            shutil.copyfile(path, scratch)


def _own_copy(model: Pretrained) -> Path:
    return storage.cache_folder() / "pretrained" / model.name


def _in_folder(folder: Path) -> dict[str, Path]:
    return {name: folder / name for name in FILES}


def _faults(model: Pretrained, files: dict[str, Path]) -> list[str]:
    hashes = zip(FILES, model.sha256, strict=True)
    return [
        name for name, sha256 in hashes if name not in files or not storage.has_digest(files[name], sha256)
    ]


def _download(model: Pretrained) -> dict[str, Path]:
    from huggingface_hub import constants, hf_hub_download, logging

    from graphkit.base.network import cause_of

    def download(name: str, sha256: str) -> Path:
        for again in (False, True):  # the first answer may be a damaged file in Hugging Face's own cache
            path = Path(fetch(name, force_download=again))
            if storage.has_digest(path, sha256):
                return path
        raise ValueError("its hash differs")

    fetch = partial(hf_hub_download, model.repository, revision=model.revision)
    if not storage.can_write(Path(constants.HF_HUB_CACHE)):  # as for a user with no home
        storage.check_cache()
        fetch = partial(fetch, local_dir=_own_copy(model))
    note(f"Fetching {model.content} ({model.megabytes:,} MB), once...")
    logging.set_verbosity_error()
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, DAY)  # weeks overflow its sockets
    try:
        _connect_as_pip_does()
        return dict(zip(FILES, map(download, FILES, model.sha256, strict=True), strict=True))
    except (Exception, SystemExit) as error:  # each of its HTTP clients has errors of its own, as has pip
        cause = "the file that came is damaged" if error.args == ("its hash differs",) else cause_of(error)
        raise InputError(
            f"Hugging Face did not give {model.content}, {model.repository} ({cause}). Name a folder with "
            "--models DIR, which `graphkit models --copy DIR` with this --quality fills on a machine that has a "
            "network; or work without an encoder, with --quality fast on `run` or `tag`."
        ) from None


def _connect_as_pip_does() -> None:
    """A network that needs a certificate or a proxy has often told only pip. Its passwords are not used."""
    from urllib.request import proxy_bypass

    import httpx2
    from huggingface_hub import constants, get_session, set_client_factory

    from graphkit.base.network import pip_settings

    pip = pip_settings()
    if not (pip.cert or pip.proxy):
        return
    trust = httpx2.create_ssl_context()  # kept, since pip's certificate may vouch for its index alone
    if pip.cert:
        trust.load_verify_locations(**{"capath" if Path(pip.cert).is_dir() else "cafile": pip.cert})
    proxy = None
    if pip.proxy and not proxy_bypass(httpx2.URL(constants.ENDPOINT).host):
        proxy = pip.proxy if "://" in pip.proxy else f"http://{pip.proxy}"
    hooks = get_session().event_hooks  # they enforce HF_HUB_OFFLINE
    set_client_factory(
        partial(
            httpx2.Client, verify=trust, proxy=proxy, event_hooks=hooks, follow_redirects=True, timeout=None
        )
    )
    constants.HF_HUB_DISABLE_XET = True  # that transfer has a client of its own, which knows neither
