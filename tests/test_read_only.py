"""Shared machines: a workspace, a home or an installation that this user may only read."""

import json
import os
import shutil
import subprocess
import sys
import tarfile

import pytest
from conftest import ROOT
from test_damage import stage, zeroed
from test_released import restore

from graphkit import InputError
from graphkit.base.storage import cache_folder
from graphkit.inventory import load_inventory

SLOPE = "09213565-n"
# Without this capability, root is bound by permissions as any other owner is.
BOUND = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
COMMANDS = """
import json, sys
from graphkit.commands import main
for sys.argv in json.loads(sys.argv[1]):
    try:
        main()
    except SystemExit as stop:
        print(f"<exit {stop.code}>")
"""


def python(*arguments, cwd, **variables):
    (scratch := cwd / "tmp").mkdir(exist_ok=True)
    variables = {"PYTHONPATH": ROOT, "GRAPHKIT_CACHE": cache_folder(), "TMPDIR": scratch} | variables
    env = {name: str(value) for name, value in (os.environ | variables).items() if value}
    done = subprocess.run(
        [*BOUND, sys.executable, "-c", *arguments], cwd=cwd, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert not list(scratch.glob("graphkit-*"))
    return done


def run(folder, *commands, status=0, **variables):
    """The commands in one process, to spare its start."""
    lines = [["graphkit", *map(str, command), "-w", str(folder)] for command in commands]
    before = contents(folder)
    done = python(COMMANDS, json.dumps(lines), cwd=folder.parent, **variables)
    assert done.stdout.count(f"<exit {status}>") == len(commands), done.stderr
    assert contents(folder) == before
    return done


def contents(folder):
    return {path: path.stat().st_ctime_ns for path in folder.glob("**")}


@pytest.fixture
def frozen(tmp_path):
    def freeze(folder):
        subprocess.run(["chmod", "-R", "a-w", folder], check=True)
        return folder

    yield freeze
    subprocess.run(["chmod", "-R", "u+w", tmp_path], check=True)


def test_reading_needs_no_home_and_no_cache(workspace, frozen, tmp_path):
    (home := tmp_path / "home").mkdir()
    done = run(
        frozen(workspace.path),
        ["show", "rive"],
        ["status", "--json"],
        ["query", "target_set", "-p", "word=usine"],
        ["subsumer", "bank", "shore"],
        ["review", "--write", "sheet.tsv"],
        HOME=frozen(home),
        GRAPHKIT_CACHE=None,
        XDG_CACHE_HOME=None,
    )
    assert all(part in done.stdout for part in ("bank.n.01", str(workspace.path), "factory", "geological"))
    assert "\nrive\t" in (tmp_path / "sheet.tsv").read_text("utf-8")
    assert done.stderr == ""


def test_a_change_is_refused(workspace, frozen, example):
    changes = [
        *(["tag"], ["export"], ["sync"], ["induce"], ["unload", "--all"], ["run", *example]),
        *(["load", *example], ["review"], ["review", "--read", example[0]]),
        *(["query", "--write", "CREATE MACRO one() AS 1"], ["status", "--database", "other"]),
    ]
    assert run(frozen(workspace.path), *changes, status=2).stderr.count("is read-only to you") == len(changes)


def test_the_api_reads_what_must_first_be_made_again(workspace, frozen, tmp_path):
    (workspace.path / "decisions.tsv").write_text(f"decision\tlemma\tsynset\naccept\tberge\t{SLOPE}\n")
    zeroed(stage(workspace, "links"))
    shutil.rmtree(workspace.path / "graph")
    before = contents(frozen(workspace.path))
    script = """
import graphkit
with graphkit.Workspace("workspace") as workspace:
    assert workspace.lookup("berge")[0]["links"][0]["publish"]
    assert workspace.to_networkx().has_node("fr:berge:n")
    assert workspace.status()["workspace"] == str(workspace.path)
"""
    python(script, cwd=tmp_path)
    assert contents(workspace.path) == before


def test_a_sheet_has_the_newest_decisions(workspace, frozen, tmp_path):
    (workspace.path / "decisions.tsv").write_text(f"decision\tlemma\tsynset\naccept\tberge\t{SLOPE}\n")
    run(frozen(workspace.path), ["review", "berge", "--write", "sheet.tsv"])
    assert SLOPE in (tmp_path / "sheet.tsv").read_text("utf-8")


def test_a_mistake_is_reported_in_the_real_file(workspace, frozen):
    (decisions := workspace.path / "decisions.tsv").write_text("decision\tlemma\nperhaps\tberge\n")
    assert str(decisions) in run(frozen(workspace.path), ["review", "--write", "x.tsv"], status=2).stderr


def test_another_releases_workspace_is_read(frozen, tmp_path):
    with tarfile.open(min(ROOT.glob("tests/released/*.tar.xz"))) as archive:
        archive.extractall(tmp_path)
    added = ["query", "MATCH ()-[see:SEE]->() RETURN see.why"]
    done = run(
        frozen(tmp_path / "embedded"), ["show", "rive"], added, ["review", "berge", "--write", "s.tsv"]
    )
    assert "riverside" in done.stdout and "steep" in done.stdout
    assert "riverside" in (tmp_path / "s.tsv").read_text("utf-8")


def test_with_no_home_the_cache_folder_is_all_that_is_asked_for(workspace, frozen, example, tmp_path):
    (home := tmp_path / "home").mkdir()
    for part in ("graphkit", "cypher"):
        shutil.copytree(ROOT / part, tmp_path / "site" / part, ignore=shutil.ignore_patterns("*.nb?"))
    machine = {"HOME": frozen(home), "PYTHONPATH": frozen(tmp_path / "site")}
    machine |= dict.fromkeys(
        ["XDG_CACHE_HOME", "XDG_STATE_HOME", "NUMBA_CACHE_DIR", "HF_HOME", "HF_HUB_CACHE"]
    )
    refused = run(tmp_path / "new", ["run", *example], status=2, GRAPHKIT_CACHE=None, **machine)
    assert "Set GRAPHKIT_CACHE" in refused.stderr
    # Numba may have been loaded first. One kernel is enough, since compiling them all is slow.
    script = (
        "import numba, polars; from graphkit.models import vectors; vectors.embed(polars.Series(['bank']));"
        "from graphkit.encoders import MINILM, fetching; fetching.files_of(MINILM)"
    )
    (cache := tmp_path / "cache").mkdir()
    for vectors in cache_folder().glob("vectors-*"):
        (cache / vectors.name).symlink_to(vectors)
    python(script, cwd=tmp_path, GRAPHKIT_CACHE=cache, **machine)
    assert list(cache.glob("numba/*/*.nbi")) and list(cache.glob("pretrained/*/model.safetensors"))


def test_a_user_with_no_home_at_all_is_told_the_same(workspace, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "GRAPHKIT_CACHE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)  # as in a container that is run with any user id
    assert workspace.lookup("rive")
    with pytest.raises(InputError, match="Set GRAPHKIT_CACHE"):
        load_inventory()


def test_nltk_works_with_no_home_at_all(tmp_path):
    script = """
import graphkit, pwd
pwd.getpwuid = {}.__getitem__
print(graphkit.Workspace().synset("09213565-n"))
"""
    assert "bank.n.01" in python(script, cwd=tmp_path, HOME=None).stdout


def test_a_graph_on_neo4j_is_read_and_left_alone(frozen, tmp_path, neo4j_server):
    with tarfile.open(min(ROOT.glob("tests/released/*.tar.xz"))) as archive:
        archive.extractall(tmp_path)
    folder = frozen(restore(tmp_path, neo4j_server.uri))
    marker = ["query", "MATCH (g:Graphkit) RETURN g", "--json"]
    before = run(folder, marker).stdout
    done = run(folder, ["show", "rive"], ["review", "berge", "--write", "s.tsv"], marker)
    assert "riverside" in done.stdout and done.stdout.endswith(before)
