"""The real small encoder: how it reads, and how it is fetched."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_inventory import as_lmf

from graphkit import InputError, Workspace
from graphkit.encoders import ENGLISH, MINILM, WEIGHTS, Encoder, fetching, pieces, reading
from graphkit.inventory import load_inventory

SMALL = ENGLISH["standard"]
SENTENCES = [
    "She sat on the bank .",
    "The plant makes [SEP] cars and \N{SNOWMAN} .",
    "Interest rates rose " * 90,
]


def vectors_of(sentences, encoder=SMALL):
    tokens = (
        pl.DataFrame({"form": [one.split() for one in sentences]}).with_row_index("sentence").explode("form")
    )
    return reading.word_vectors(encoder, tokens, np.arange(tokens.height), np.arange(tokens.height))


def test_the_graph_agrees_with_the_published_one(monkeypatch):
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT", fetching.DAY)
    published = InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"))
    ids = np.array([[101, 2016, 2938, 2006, 1996, 2924, 1012, 102]])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    theirs = published.run(None, inputs)[0][0, 1:-1]
    cosines = (vectors_of(SENTENCES[:1], Encoder(MINILM, (6,))) * theirs).sum(axis=1) / np.linalg.norm(
        theirs, axis=1
    )
    assert cosines.min() > 0.96


def test_a_sentence_reads_alike_in_any_company_and_on_any_threads(monkeypatch):
    monkeypatch.setenv("GRAPHKIT_THREADS", "1")
    apart = np.concat([vectors_of([one]) for one in SENTENCES])
    monkeypatch.setenv("GRAPHKIT_THREADS", "3")
    monkeypatch.setattr(reading, "BATCH", 2)
    assert np.array_equal(vectors_of(SENTENCES), apart)
    assert np.allclose(np.linalg.norm(apart, axis=1), 1, atol=1e-4)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(1, pieces.MOST), min_size=1, max_size=60), min_size=1, max_size=4))
def test_each_word_lies_whole_in_a_window_of_its_own_sentence(sentences):
    sizes, numbers = np.concat(sentences), np.arange(len(sentences)).repeat([*map(len, sentences)])
    windows = pieces.cut(numbers, sizes, rows := np.arange(len(sizes)), rows)
    starts, stops, owners = (
        windows.starts[windows.window],
        windows.stops[windows.window],
        numbers.repeat(sizes),
    )
    assert (starts + windows.offsets == sizes.cumsum() - sizes).all()
    assert (windows.sizes == sizes).all()
    assert (owners[starts] == numbers).all() and (owners[stops - 1] == numbers).all()
    assert (stops - starts == np.bincount(numbers, sizes)[numbers].clip(max=pieces.ROOM)).all()


class Hub(BaseHTTPRequestHandler):
    """Serves every file cut short, or refuses."""

    def do_HEAD(self):
        self.send_response(403 if self.server.refuses else 200)
        for name, value in {"X-Repo-Commit": MINILM.revision, "ETag": '"abc"', "Content-Length": "4"}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"half")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def new_machine(tmp_path):
    """Runs `graphkit models` with empty caches, and a server of our own in place of every source."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        names = {
            "HF_ENDPOINT": address,
            "PIP_INDEX_URL": address,
            "NO_PROXY": "127.0.0.1",
            "HF_HUB_ETAG_TIMEOUT": "1500000000",
        }
        names |= {"HF_HUB_CACHE": str(tmp_path / "hub"), "GRAPHKIT_CACHE": str(tmp_path / "cache")}

        def run(*arguments, refuses=True):
            hub.refuses, command = refuses, [sys.executable, "-m", "graphkit", *arguments]
            return subprocess.run(
                command, env=os.environ | names, capture_output=True, text=True, input="A bank."
            )

        yield run
        hub.shutdown()


@pytest.mark.parametrize("refuses", [True, False])
def test_with_no_sound_download_the_message_names_both_ways_on(new_machine, example, tmp_path, refuses):
    result = new_machine("run", *example, "-w", tmp_path / "w", refuses=refuses)
    assert result.returncode == 2
    assert "--models DIR" in result.stderr and "--quality fast" in result.stderr
    assert ("damaged" in result.stderr) != refuses
    assert not (tmp_path / "w").exists()


def test_a_folder_carries_everything_to_a_machine_with_no_network(new_machine, cli, example, tmp_path):
    listed = cli("models", "--copy", stick := tmp_path / "stick", "--json").json
    assert {one["name"] for one in listed} == {path.name for path in stick.iterdir()}
    assert [one["licence"] for one in listed] == ["WordNet 3.0 licence", "MIT", "Apache-2.0"]

    broken = shutil.copytree(stick, tmp_path / "broken")
    with (broken / MINILM.name / WEIGHTS).open("r+b") as file:
        file.seek(1_000_000)
        file.write(b"damage")
    with pytest.raises(InputError, match=r"model\.safetensors is damaged"):
        Workspace(tmp_path / "w", models=broken).annotate("A bank.")
    with pytest.raises(InputError, match=r"all-mpnet-base-v2.* is missing"):
        Workspace(tmp_path / "w", models=stick).annotate("A bank.", quality="best")

    # The new machine makes a wordnet's vectors and graph, which is quick for a part of WordNet.
    words = example[0].read_text("utf-8").lower().replace(".", " ").split()
    part = as_lmf(load_inventory(), words, tmp_path / "other.xml")
    with Workspace(tmp_path / "loaded") as workspace:
        workspace.load(*example, wordnet=part)
    # Here it is `export` that first needs the encoder.
    assert new_machine("export", "-w", workspace.path, "--models", stick).returncode == 0
    shutil.rmtree(stick)
    fetched = [one["fetched"] for one in json.loads(new_machine("models", "--json").stdout)]
    assert fetched == [True, True, True, False, False]
