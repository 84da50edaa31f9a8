"""Input past a stated limit is refused, in a process whose memory and processor time are capped."""

import gzip
import json
import os
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import polars as pl
import pytest

from graphkit.base import limits
from graphkit.corpus.reading import read_corpus
from graphkit.errors import InputError

UNIT = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="es"><seg>Sí</seg></tuv></tu>'
CAPPED = """
import json, resource, sys, tempfile
from pathlib import Path
from graphkit.corpus.reading import read_corpus
from graphkit.errors import InputError

resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
messages = {}
for file in Path(sys.argv[1]).iterdir():
    with tempfile.TemporaryDirectory() as folder:
        try:
            read_corpus([file], Path(folder))
        except InputError as error:
            messages[file.name] = str(error)
print(json.dumps(messages))
"""


def tmx(text, doctype=""):
    return f"{doctype}<tmx><body>{UNIT.format(text)}</body></tmx>"


def entities(declarations, text):
    return tmx(text, f"<!DOCTYPE tmx [{declarations}]>")


LONG = limits.LINE + (2 << 20)
LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
PAST_A_LIMIT = {
    "line.tsv": (lambda: "en\tes\na\t" + "x" * LONG, "line 2: more than 10,000,000 characters"),
    "cell.csv": (lambda: 'en,es\na,"' + ("x" * 99 + "\n") * (LONG // 100), "line 2: more than 10,000,000"),
    "entry.po": (lambda: 'msgid ""\n' + f'"{"x" * 999}"\n' * (LONG // 1000), "line 1: more than 10,000,000"),
    "object.jsonl": (lambda: '{"en": "' + "x" * LONG + '"}', "within 10,000,000 characters"),
    "deep.jsonl": (lambda: '{"en": ' * 100_000, "expected a whole object"),
    "deep.tmx": (lambda: tmx("<hi>" * 100_000), "nested more than 200 deep"),
    "unit.tmx": (lambda: tmx("x" * LONG), "one unit holds more than"),
    "wide.tmx": (lambda: tmx("<ph/>" * 1_000_000), "one unit holds more than"),
    "tag.tmx": (lambda: '<tmx a="' + "x" * LONG, "more than 10,000,000 characters"),
    "laughs.tmx": (lambda: entities(LAUGHS, "&e9;"), "names other entities"),
    "large-entity.tmx": (
        lambda: entities(f'<!ENTITY e "{"x" * 50_000}">', "&e;" * 50_000),
        "more than 1,000",
    ),
    "many-uses.tmx": (lambda: entities(f'<!ENTITY e "{"x" * 999}">', "&e;" * 3_000_000), "line 1: "),
    "columns.csv": (lambda: "en,es" + ",x" * 100_000 + "\na,b\n", "more than 500 columns"),
}
BOMBS = ["ascii.tsv.gz", "accents.tsv.gz", "bomb.zip", "bomb.xlsx"]


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces the cap on memory")
    folder = tmp_path_factory.mktemp("limits")
    for name, (content, _) in PAST_A_LIMIT.items():
        (folder / name).write_text(content(), "utf-8")
    for name, letter in zip(BOMBS[:2], "añ", strict=True):
        block = gzip.compress(f"{letter * 500_000}\t{letter}\n".encode())
        (folder / name).write_bytes(gzip.compress(b"en\tes\n") + block * 10_000)  # 5 GB or more
    for name in BOMBS[2:]:
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.xml", b" " * 2 * limits.FREE_BYTES)
    env = os.environ | {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}  # each thread reserves memory
    run = subprocess.run([sys.executable, "-c", CAPPED, folder], capture_output=True, text=True, env=env)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(refusals, name):
    assert name in refusals[name] and PAST_A_LIMIT[name][1] in refusals[name]


@pytest.mark.parametrize("name", BOMBS)
def test_an_archive_that_grows_too_much_is_refused(refusals, name):
    assert f"{name} unpacks to more than 500 times its size" in refusals[name]


def english(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8")
    reading = read_corpus([tmp_path / name], tmp_path / "out")
    return pl.read_parquet(reading.target.folder / "sentences-*")["text"].to_list(), reading.skipped


def test_a_sentence_past_the_limit_is_left_empty_and_reported(tmp_path):
    longest = "x" * limits.SENTENCE
    texts, skipped = english(tmp_path, "a.tsv", f"en\tes\n{longest}\ta\n{longest}x\tb\n")
    assert (texts, skipped) == ([longest, ""], {"a sentence of more than 100,000 characters": 1})


def test_ordinary_entities_are_read(tmp_path):
    assert english(tmp_path, "a.tmx", entities('<!ENTITY firm "Acme">', "&firm; &amp; Co"))[0] == [
        "Acme & Co"
    ]


def test_no_outside_entity_is_opened(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    with pytest.raises(InputError, match="outside file, which is never opened"):
        english(
            tmp_path, "a.tmx", entities(f'<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">', "&e;")
        )


def test_no_dtd_is_fetched(tmp_path):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        doctype = f'<!DOCTYPE tmx SYSTEM "http://127.0.0.1:{server.server_port}/tmx14.dtd">'
        texts, _ = english(tmp_path, "a.tmx", tmx("Yes", doctype))
        server.shutdown()
    assert (texts, requests) == (["Yes"], [])
