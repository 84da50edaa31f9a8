"""Downloads work where pip does. The index, the hub and the proxy are real servers, with a certificate of their own."""

import hashlib
import os
import select
import socket
import ssl
import threading
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from graphkit import InputError, show_progress
from graphkit.base.download import Archive, fetched
from graphkit.encoders import FILES, MINILM, fetching

CONTENT = bytes(range(256)) * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()
TOY = Archive("the toy", "toy", "1", SHA256, 1, "MIT")
LOGIN = "Basic " + b64encode(b"me:secret").decode()


class Quiet(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


class Files(Quiet):
    """An index with one file, and a hub that has it under every name. Each of `faults` spoils one download."""

    def do_GET(self):
        server, start = self.server, int(self.headers.get("Range", "bytes=0-")[6:-1])
        is_page = self.path.endswith("/")
        fault = server.faults.pop(0) if server.faults and not is_page and self.command == "GET" else None
        start = 0 if fault == "from the top" else start
        body = b'<a href="/toy-1.tar.gz">toy-1.tar.gz</a>' if is_page else server.content[start:]
        refused = server.login and self.headers["Authorization"] != server.login
        status = 401 if refused else fault if isinstance(fault, int) else 206 if start else 200
        server.starts += [] if is_page else [start]
        self.send_response(status)
        headers = {"Content-Type": "text/html", "Content-Length": str(len(body))}
        for name, value in (headers | {"X-Repo-Commit": MINILM.revision, "ETag": '"abc"'}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    do_HEAD = do_GET


class Proxy(Quiet):
    """Tunnels to the test's own server, whatever port is asked for."""

    def do_CONNECT(self):
        with socket.create_connection(self.server.target) as far:
            self.send_response(200)
            self.end_headers()
            other = {far: self.connection, self.connection: far}
            while data := (end := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                other[end].sendall(data)


@contextmanager
def serving(handler, context=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.handle_error = lambda *arguments: None  # a client that distrusts it hangs up
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """`configure` writes pip's file, and nothing else names the server or its certificate."""
    for name in list(os.environ):
        if name.startswith("PIP_") or name.upper().endswith(("_PROXY", "_CA_BUNDLE")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(file := tmp_path / "pip.conf"))
    monkeypatch.setenv("GRAPHKIT_CACHE", str(tmp_path / "cache"))
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(cert := tmp_path / "own.pem")
    with serving(Files, context) as server:
        server.content, server.faults, server.starts, server.login = CONTENT, [], [], None
        server.url = f"https://127.0.0.1:{server.server_port}"

        def configure(**settings):
            usual = {"index_url": server.url, "cert": cert, "retries": 0}
            usual |= dict.fromkeys(["extra_index_url", "find_links", "proxy"], "")  # over the machine's own
            file.write_text("[global]\n" + "".join(f"{k} = {v}\n" for k, v in (usual | settings).items()))

        server.configure = configure
        configure()
        yield server


@pytest.fixture
def proxied(server):
    """An address that only the proxy in pip's file leads from."""
    with serving(Proxy) as proxy, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy.target, url = server.server_address, f"https://127.0.0.1:{closed.getsockname()[1]}"
        server.configure(index_url=url, proxy=f"http://127.0.0.1:{proxy.server_port}")
        yield url


def downloaded():
    with fetched(TOY) as path:
        return path.read_bytes()


def test_pips_file_gives_the_index_its_certificate_and_its_password(server, capsys):
    server.login = LOGIN
    server.configure(index_url=server.url.replace("//", "//me:secret@"), only_binary=":all:")
    show_progress()
    try:
        assert downloaded() == CONTENT
    finally:
        show_progress(False)
    assert capsys.readouterr().err == "Fetching the toy (1 MB), once...\nDownloading toy-1.tar.gz...\n"


def test_pips_proxy_is_used(proxied):
    assert downloaded() == CONTENT


@pytest.mark.filterwarnings("ignore:Unverified HTTPS")  # as pip does, but pytest undoes that
def test_a_trusted_host_and_a_folder_of_links_work(server, tmp_path):
    server.configure(cert="", trusted_host="127.0.0.1")
    assert downloaded() == CONTENT
    (tmp_path / TOY.name).write_bytes(CONTENT)
    server.configure(no_index=True, find_links=tmp_path)
    assert downloaded() == CONTENT and server.starts == [0]


def test_a_download_is_retried_and_resumed(server):
    server.configure(retries=1)
    server.faults = [503, "cut", "cut", "from the top"]
    assert downloaded() == CONTENT
    assert server.starts == [0, 0, len(CONTENT) // 2, 0]


@pytest.mark.parametrize(
    ("settings", "state", "message"),
    [
        ({"cert": ""}, {}, "certificate is not trusted"),
        ({}, {"login": "another"}, "check the user name"),
        ({"resume_retries": 1}, {"faults": ["cut"] * 2}, "kept breaking"),
        ({}, {"faults": [503]}, "keeps failing"),
        ({}, {"content": b"other"}, "hash differs"),
        ({"retries": "many"}, {}, "configuration is faulty"),
        ({"index_url": "htps://me:secret@127.0.0.1/simple"}, {}, "does not have it"),
    ],
)
def test_a_failure_names_its_cause_and_no_password(server, settings, state, message, tmp_path, capfd, caplog):
    server.configure(**{"index_url": server.url.replace("//", "//me:secret@")} | settings)
    vars(server).update(state)
    with pytest.raises(InputError, match=message) as error:
        downloaded()
    assert "secret" not in f"{error.value} {capfd.readouterr()} {caplog.text}"
    assert not list(tmp_path.glob("cache/*"))


def test_the_advice_for_a_machine_with_no_network_works(server, tmp_path):
    server.configure(no_index=True)
    with pytest.raises(InputError, match=r"get toy-1\.tar\.gz .* put it in .*cache"):
        downloaded()
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / TOY.name).write_bytes(CONTENT)
    assert downloaded() == CONTENT


@pytest.fixture
def encoder_from(server, tmp_path, monkeypatch):
    from huggingface_hub import close_session, constants
    from huggingface_hub.utils import _http

    def fetch(url):
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/{revision}/{filename}"
        )
        files = fetching.files_of(MINILM._replace(sha256=(SHA256,) * len(FILES)))
        return {path.read_bytes() for path in files.values()}

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(_http, "_GLOBAL_CLIENT_FACTORY", _http.default_client_factory)
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # between its retries
    close_session()
    yield fetch
    close_session()


def test_an_encoder_comes_by_pips_certificate_and_proxy_and_is_retried(server, proxied, encoder_from):
    server.faults = ["cut"]
    assert encoder_from(proxied) == {CONTENT} and not server.faults


def test_an_encoder_from_an_untrusted_server_is_refused(server, encoder_from):
    server.configure(cert="")
    with pytest.raises(InputError, match="certificate is not trusted") as error:
        encoder_from(server.url.replace("//", "//me:secret@"))
    assert "secret" not in str(error.value)
