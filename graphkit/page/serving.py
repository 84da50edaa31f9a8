"""`graphkit explore`: serve the page on loopback, to the browser that has its address and to no other site."""

import json
import os
import secrets
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

import polars as pl

from graphkit.errors import GraphkitError, InputError
from graphkit.page.assembling import as_html
from graphkit.page.pages import Page
from graphkit.review.steps import Step

HOST = "127.0.0.1"
PORTS = range(20_000, 32_000)  # below those that the system hands out
LARGEST = 50_000_000  # bytes of steps in one request
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class Explorer:
    """What the server answers with. `record` puts steps on disk; `occurrences` takes a word id and a synset."""

    workspace: str  # its id
    page: Page
    record: Callable[[list[Step]], object]
    occurrences: Callable[[str, str], pl.DataFrame]
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(18))
    steps: dict[str, Step] = field(default_factory=dict)  # those made since the page's data was
    lock: threading.Lock = field(default_factory=threading.Lock)


@contextmanager
def serving(explorer: Explorer, port: int | None) -> Iterator[str]:
    """Gives the page's address."""
    with _listening(partial(Handler, explorer), port, explorer.workspace) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}/{explorer.secret}/"
        finally:
            server.shutdown()
            with explorer.lock:  # a decision may be on its way to disk
                explorer.secret = secrets.token_urlsafe()


class Server(ThreadingHTTPServer):
    allow_reuse_address = os.name == "posix"  # on Windows it would let two programs share the port


def _listening(handler: Callable[..., Handler], port: int | None, workspace: str) -> Server:
    if port is None:
        # The same port each time, since that is where a browser keeps what it could not send to a killed server.
        with suppress(OSError):
            return Server((HOST, PORTS[zlib.crc32(workspace.encode()) % len(PORTS)]), handler)
    try:
        return Server((HOST, port or 0), handler)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Port {port} cannot be used ({error}). Choose another, or leave --port out."
        ) from error


class Handler(BaseHTTPRequestHandler):
    timeout = 30

    def __init__(self, explorer: Explorer, *connection: Any) -> None:
        self.explorer = explorer
        super().__init__(*connection)

    def do_GET(self) -> None:
        self._answer(self._get)

    def do_POST(self) -> None:
        self._answer(self._post)

    def log_message(self, format: str, *values: Any) -> None:
        """Nothing is logged, since each path has the secret in it."""

    def _answer(self, handle: Callable[[str], tuple[str, bytes] | None]) -> None:
        secret, _, name = urlsplit(self.path).path.removeprefix("/").partition("/")
        if not (
            self._is_from_the_page()
            and secrets.compare_digest(secret.encode(), self.explorer.secret.encode())
        ):
            return self._refuse(HTTPStatus.FORBIDDEN, "Open the address that `graphkit explore` printed.")
        try:
            found = handle(name)
        except InputError as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except (GraphkitError, OSError) as error:
            return self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
        return (
            self._send(HTTPStatus.OK, *found)
            if found
            else self._refuse(HTTPStatus.NOT_FOUND, "No such page.")
        )

    def _is_from_the_page(self) -> bool:
        """Another site gives itself away by its origin, or by its own name for this address."""
        port = self.connection.getsockname()[1]
        host = self.headers.get("Host")
        origin = self.headers.get("Origin", f"http://{host}")
        return host in (f"{HOST}:{port}", f"localhost:{port}") and origin == f"http://{host}"

    def _get(self, name: str) -> tuple[str, bytes] | None:
        explorer, query = self.explorer, parse_qs(urlsplit(self.path).query)
        if not name:
            return "text/html; charset=utf-8", as_html(explorer.page)
        if name == "steps":
            return "application/json", json.dumps([*explorer.steps.values()]).encode()
        if name == "occurrences" and query.keys() >= {"word", "synset"}:
            with explorer.lock:
                found = explorer.occurrences(query["word"][0], query["synset"][0])
            return "application/json", found.write_json().encode()
        return (
            ("application/octet-stream", explorer.page.part(name)) if name in explorer.page.parts() else None
        )

    def _post(self, name: str) -> tuple[str, bytes] | None:
        if name != "steps":
            return None
        length = self.headers.get("Content-Length", "")
        if (
            not length.isdecimal()
            or int(length) > LARGEST
            or self.headers.get_content_type() != "application/json"
        ):
            raise InputError(f"The steps are sent as JSON, of at most {LARGEST:,} bytes.")
        try:
            steps = json.loads(self.rfile.read(int(length)))
        except (ValueError, RecursionError) as error:
            raise InputError("The steps are not JSON.") from error
        with self.explorer.lock:
            self.explorer.record(steps)
            self.explorer.steps |= {step["id"]: step for step in steps}
        return "application/json", b"{}"

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "text/plain; charset=utf-8", reason.encode(errors="replace"))

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        with suppress(ConnectionError):  # the tab may have closed
            self.send_response(status)
            for name, value in (HEADERS | {"Content-Type": kind, "Content-Length": str(len(body))}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
