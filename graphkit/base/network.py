"""Reach the network as pip does: by its configuration files, index, certificate, proxy and credentials.

pip has no command that fetches a source archive without running it, nor one that prints its settings in their order of
precedence. So this module, and no other, uses its internals, and pyproject.toml names the releases that were tested.
"""

import io
import logging
import math
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from graphkit.base.progress import track

CHUNK = 1 << 16
# What a failure's text may hold, and what the user is then told.
CAUSES = {
    r"CERTIFICATE_VERIFY_FAILED|SSL(Cert)?VerificationError|confirming the ssl certificate": (
        "its certificate is not trusted; name your network's with `python -m pip config set global.cert FILE`"
    ),
    r"Proxy(Connection)?Error|proxy connection error": "the proxy failed",
    r"\b40[13] Client Error|error '40[13] ": "it refused the request; check the user name and password",
    r"\b404 Client Error|error '404 ": "it does not have it",
    r"Server Error|too many 5\d\d error|error '5\d\d ": "the server keeps failing",
    r"ProtocolError": "the connection kept breaking",
    r"Timeout|didn't respond": "it did not answer in time",
    r"Connect(ion)?(Failed)?Error|connection error": "it cannot be reached",
    r"SystemExit|ConfigurationError": "pip's configuration is faulty",
}


class NotListed(Exception):
    """No index lists the file. The text is what pip logged of its search."""


def cause_of(error: BaseException) -> str:
    """In words of our own, since the error's could show a password that is part of an address."""
    text = "".join(f"{type(one).__name__}: {one}\n" for one in _chain(error))
    other = "it does not have it" if isinstance(error, NotListed) else type(error).__name__
    return next((cause for signs, cause in CAUSES.items() if re.search(signs, text)), other)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def pip_settings() -> Any:
    """The options that `pip install` would have: `cert`, `proxy`, `index_url` and the rest."""
    return _install_command()[1]


def fetch_from_index(project: str, name: str, path: Path) -> None:
    """Write the project's file of that `name`."""
    command, options = _install_command()
    with _logged("pip"), command.main_context():  # its warnings quote addresses, passwords and all
        session = command.get_default_session(options)
        session.auth.prompting &= bool(sys.stdin and sys.stdin.isatty())  # a pipe holds text, and no password
        finder = command._build_package_finder(options, session, ignore_requires_python=True)
        with _logged("pip._internal.index.collector") as records:  # it skips an index that fails
            links = [one.link for one in finder.find_all_candidates(project) if one.link.filename == name]
        if not links:
            raise NotListed("\n".join(record.getMessage() for record in records))
        _fetch(session, links[0].url_without_fragment, path, options.resume_retries)


def _install_command() -> tuple[Any, Any]:
    from pip._internal.commands import create_command

    command = create_command("install")
    # A machine that installs only wheels may still read an archive. pip's cache would keep a damaged one.
    with redirect_stderr(io.StringIO()):  # it quotes a faulty line of its configuration
        return command, command.parse_args(["--only-binary", ":none:", "--no-cache-dir"])[0]


@contextmanager
def _logged(name: str) -> Iterator[list[logging.LogRecord]]:
    logger, handler = logging.getLogger(name), BufferingHandler(10_000)
    level, logger.propagate = logger.level, False
    logger.setLevel(logging.DEBUG)
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = True


def _fetch(session: Any, url: str, path: Path, retries: int) -> None:
    """The session retries a request that fails. An answer that breaks off is resumed here, under our own bar."""
    from pip._internal.network.utils import HEADERS, response_chunks
    from pip._vendor.urllib3.exceptions import HTTPError

    with path.open("wb") as file:
        for left in reversed(range(retries + 1)):
            rest = {"Range": f"bytes={file.tell()}-"} if file.tell() else {}
            with session.get(url, headers=HEADERS | rest, stream=True) as response:
                response.raise_for_status()
                if response.status_code != 206:  # the server starts again from the top
                    file.truncate(file.seek(0))
                steps = math.ceil(int(response.headers.get("Content-Length", 0)) / CHUNK) or None
                try:
                    file.writelines(
                        track(response_chunks(response, CHUNK), f"Downloading {path.name}", steps)
                    )
                    return
                except HTTPError:
                    if not left:
                        raise
