"""Fixtures that many tests share: the example corpus, and the command line."""

import gc
import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

# The libraries' defaults suit large corpora, and waste much of the time on tiny ones. These are read on import.
os.environ.update(
    LEAN := {
        "POLARS_MAX_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "POLARS_THP": "1",  # huge pages, so fewer page faults
        "_RJEM_MALLOC_CONF": "dirty_decay_ms:20000",  # Polars keeps freed memory for the next test
        # Both again, for the other libraries, in the processes that this one starts.
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33554432"
        ":glibc.malloc.trim_threshold=268435456",
        "GRAPHKIT_GRAPH_MB": "1024",
    }
)

from graphkit import Workspace, show_progress
from graphkit.commands import main
from graphkit.review.reviewing import Review
from graphkit.workspace.outputs import results_of
from graphkit.workspace.state import read_state

pytest_plugins = ["neo4j_fixtures", "page_fixtures"]

ROOT = Path(__file__).parent.parent
# These files come last, so that neither process waits long for the other.
QUICK = {"test_documents", "test_english", "test_spelling", "test_start", "test_tokens", "test_traces"}
QUICK |= {f"test_read_{part}" for part in ("encodings", "formats", "limits", "text", "translators")}


def users_environment():
    """For a process that must have the libraries' defaults."""
    return {name: value for name, value in os.environ.items() if name not in LEAN}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests that share the server come first, and in one process. So do the page's, and each other file's."""
    items.sort(key=lambda item: (turn_on_server(item), item.path.stem in QUICK))
    for item in items:
        shared = "neo4j" if uses_server(item) else "page" if "bilingual" in item.fixturenames else None
        item.add_marker(pytest.mark.xdist_group(shared or item.path.stem))


def uses_server(item):
    cases = item.callspec.params.values() if hasattr(item, "callspec") else []
    return "neo4j_server" in item.fixturenames or any(isinstance(c, str) and c == "neo4j" for c in cases)


def turn_on_server(item):
    """Any order works. In this one, a restart loses little compiled Java, and WordNet is loaded once."""
    if not uses_server(item):
        return 3
    if item.get_closest_marker("restarts_server"):
        return 0
    return 2 if "neo4j_uri" in item.fixturenames else 1


def pytest_configure():
    gc.set_threshold(500_000)  # as the command line does


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """The tests' servers stay out of the user's list of addresses."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run `graphkit ARGS...` in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["graphkit", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        show_progress(False)
        return Result(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def example():
    """The example corpus's English and French files."""
    return ROOT / "examples/shore.en", ROOT / "examples/shore.fr"


@pytest.fixture(scope="session")
def finished(example, tmp_path_factory):
    """The folder of a workspace in which the example is tagged and exported. Read it; do not change it."""
    with Workspace(tmp_path_factory.mktemp("finished") / "workspace") as workspace:
        workspace.load(*example)
        workspace.tag()
        workspace.export()
    return workspace.path


def unlike(number):
    """A token that makes a pair differ from its repeats, and is no word."""
    return f"{number}".translate(str.maketrans("0123456789", "bcdfghjklm")) + "_0"


def results_in(folder):
    return results_of(read_state(folder))


def review_in(folder, **options):
    """A review that saves its decisions, but does not go on to the links and the graph."""
    return Review(folder / "decisions.tsv", results_in(folder), **options)


@pytest.fixture
def folder(finished, tmp_path):
    """A workspace with its own decisions, and no graph."""
    (tmp_path / "stages").symlink_to(finished / "stages")
    shutil.copy(finished / "workspace.json", tmp_path)
    return tmp_path


@pytest.fixture
def by(folder):
    """Start a review there, as this reviewer."""
    results = results_in(folder)
    return lambda name="", settle=False: Review(results.file, results, reviewer=name, settle=settle)


@pytest.fixture
def workspace(finished, tmp_path):
    """A copy of that workspace, to change."""
    with Workspace(shutil.copytree(finished, tmp_path / "workspace")) as copy:
        yield copy
