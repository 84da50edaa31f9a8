"""What Windows and macOS need. Their refusals are acted out here, so these tests show the handling, not the systems."""

import os
import re
import subprocess
import sys
from pathlib import Path

import ladybug
import pytest
from conftest import ROOT
from export_toy import SHORE

from graphkit import WorkspaceError
from graphkit.base import storage
from graphkit.workspace.shadow import Shadow


@pytest.fixture
def held(monkeypatch):
    """By name, how many more times a file will refuse to be replaced or deleted, as an open one does on Windows."""
    times = {}

    def refusing(change):
        def changed(*paths, **options):
            if times.get(name := Path(paths[-1]).name):
                times[name] -= 1
                raise PermissionError(13, "Access is denied")
            return change(*paths, **options)

        return changed

    monkeypatch.setattr(storage, "WINDOWS", True)
    monkeypatch.setattr(storage, "PAUSES", (0, 0))
    for name in ("replace", "unlink"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    return times


def test_a_reader_is_waited_for_and_then_named(held, tmp_path):
    def write(text):
        with storage.atomic(tmp_path / "file", durable=True) as scratch:
            scratch.write_text(text)

    held["file"] = 2
    write("first")
    held["file"] = 3
    with pytest.raises(WorkspaceError, match="file is read-only, or is open in another program"):
        write("second")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["first"]


def test_an_open_output_does_not_stop_a_review_and_an_open_graph_stays_whole(workspace, held):
    held["fr.links.tsv"] = 100
    with workspace.review() as review:
        review.reject("rive", SHORE)
    assert workspace.status()["stale"] == ["fr.links.tsv"]
    held.update({"fr.links.tsv": 0, "graph.lbug": 3})
    with pytest.raises(WorkspaceError, match=r"graph\.lbug is read-only, or is open"):
        workspace.query("MATCH (w:SourceWord) DETACH DELETE w", write=True)
    assert workspace.rows("MATCH (w:SourceWord {id: 'fr:rive:n'}) RETURN w.lemma AS lemma") == [
        {"lemma": "rive"}
    ]
    workspace.export("tsv")
    assert workspace.status()["stale"] == []


def test_a_shadow_is_a_copy_where_links_are_refused(tmp_path, monkeypatch):
    def refuse(*arguments):
        raise OSError("A required privilege is not held by the client")

    (tmp_path / "stages/tags-1").mkdir(parents=True)
    for name in ("workspace.json", "stages/tags-1/table"):
        (tmp_path / name).write_text(name)
    monkeypatch.setattr(os, "symlink", refuse)
    shadow = Shadow(tmp_path)
    assert (shadow.root / "stages/tags-1/table").read_text() == "stages/tags-1/table" and shadow.is_current
    (tmp_path / "decisions.tsv").write_text("a decision")
    assert not shadow.is_current
    shadow.close()


def test_a_workspaces_paths_suit_every_file_system(finished):
    paths = [path.relative_to(finished).as_posix() for path in finished.rglob("*")]
    assert len({path.casefold() for path in paths}) == len(paths) > 20
    assert not [path for path in paths if re.search(r'[<>:"|?*\\]|[. ]$', path)]
    assert max(map(len, paths)) < 130  # half of the 260 characters that Windows allows


@pytest.mark.skipif(
    sys.platform != "linux", reason="makes a copy of Ladybug ask Linux for an OpenSSL that it lacks"
)
def test_without_openssl_the_message_says_what_to_install(tmp_path):
    (library,) = Path(ladybug.__file__).parent.copy_into(tmp_path).glob("_lbug.*.so")
    library.write_bytes(library.read_bytes().replace(b"libssl.so.3", b"libssl.so.X"))
    done = subprocess.run(
        [sys.executable, "-m", "graphkit", "subsumer", "bank", "shore", "-w", tmp_path / "w"],
        env=os.environ | {"PYTHONPATH": f"{tmp_path}:{ROOT}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2, done.stderr
    assert "install the package libssl3" in done.stderr and "libssl.so.X: cannot open" in done.stderr
