"""Interruptions lose nothing, and a cluster gives what one machine does."""

import errno
import json
import os
import random
import resource
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import review_in
from test_workspace import outputs, part

from graphkit import Workspace
from graphkit.base import storage

# Every file and stage becomes visible by a rename, so those are the moments that matter.
DIE_AT_RENAME = """
import itertools, os, pathlib, sys
from graphkit.commands import main
moment, number, count, replace = int(sys.argv.pop(1)), int(sys.argv.pop(1)), itertools.count(), pathlib.Path.replace
def dying(path, target):
    if next(count) == moment:
        os.kill(os.getpid(), number)
    return replace(path, target)
pathlib.Path.replace = dying
main()
"""


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_killed_run_carries_on(example, finished, tmp_path):
    folder, seen, moments = tmp_path / "w", {}, random.Random(8)
    for attempt in range(30):
        way = signal.SIGINT if attempt == 1 else signal.SIGKILL
        command = [sys.executable, "-c", DIE_AT_RENAME, str(moments.randrange(9, 22)), str(int(way))]
        done = subprocess.run([*command, "run", *example, "-w", folder], capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        for stage in folder.glob("stages/[a-z]*"):
            assert seen.setdefault(stage, stage.stat().st_mtime_ns) == stage.stat().st_mtime_ns, (
                "a stage was redone"
            )
        for file in folder.glob("out/[a-z]*"):
            assert file.read_bytes() == outputs(finished)[file.name]
        if not done.returncode:
            break
    assert attempt >= 2
    assert outputs(folder) == outputs(finished)


@pytest.mark.parametrize("moment", [0, 4, 12, 20, 28])
def test_a_full_disk_leaves_the_last_state(cli, workspace, example, tmp_path, monkeypatch, moment):
    files, renames, replace = part(example, tmp_path, "few", slice(10)), [], Path.replace
    before, links = outputs(workspace.path), workspace.rows("links", {"word": "rive"})

    def full(path, target):
        renames.append(path)
        if len(renames) > moment:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full)
        result = cli("run", *files, "-w", workspace.path)
    assert result.status == 2
    assert "No space left" in result.err
    assert outputs(workspace.path) == before
    assert workspace.rows("links", {"word": "rive"}) == links
    assert cli("run", *files, "-w", workspace.path).status == 0
    assert not list(workspace.path.rglob(f"{storage.PARTIAL}*"))


def test_a_damaged_graph_is_rebuilt(workspace):
    expected = workspace.lookup("rive")
    workspace.close()
    (workspace.path / "graph/graph.lbug").write_bytes(b"damaged")
    assert workspace.lookup("rive") == expected


def test_a_cluster_gives_the_same_output_though_a_worker_is_killed_in_the_encoder(
    example, finished, tmp_path
):
    from distributed import LocalCluster, SchedulerPlugin

    pids, killed = {}, []

    class Killer(SchedulerPlugin):
        def transition(self, key, start, finish, *rest, **more):
            if finish == "processing" and key.startswith("write_cosines") and not killed:
                killed.append(key)
                os.kill(pids[cluster.scheduler.tasks[key].processing_on.address], signal.SIGKILL)

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(**options) as cluster,
        Workspace(tmp_path / "w", scheduler=cluster.scheduler_address) as workspace,
    ):
        pids |= {nanny.worker_address: nanny.pid for nanny in cluster.workers.values()}
        cluster.scheduler.add_plugin(Killer())
        workspace.load(*example)
        workspace.export()
        assert killed and (tasks := cluster.scheduler.n_tasks) > 10
        with workspace.session.changing(), Workspace(tmp_path / "other") as other:
            other.load(*part(example, tmp_path, "few", slice(10)))
        assert cluster.scheduler.n_tasks == tasks, "the other workspace used this one's cluster"
    assert outputs(workspace.path) == outputs(finished)


def test_both_stores_give_the_same_output(cli, example, finished, neo4j_uri, tmp_path):
    result = cli("run", *example, "-w", tmp_path / "w", "--neo4j", neo4j_uri)
    assert "Neo4j Browser" in result.out, result.err
    assert outputs(tmp_path / "w") == outputs(finished)
    assert cli("show", "rive", "-w", tmp_path / "w").out == cli("show", "rive", "-w", finished).out


def test_decisions_that_do_not_fit_on_the_disk_are_not_half_written(workspace):
    with workspace.review() as review:
        review.accept("berge", "bank.n.01")
    before = (path := workspace.path / "decisions.tsv").read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    review = review_in(workspace.path)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 20, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            review.reject("rive", "bank.n.01")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before


def test_a_workspace_from_someone_else_cannot_choose_the_server(cli, workspace, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "a secret of mine")
    manifest = workspace.path / "workspace.json"
    with socket.create_server(("127.0.0.1", 0)) as theirs:
        uri = f"bolt://127.0.0.1:{theirs.getsockname()[1]}"
        manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"neo4j": uri}))
        for command in (["show", "rive"], ["export"], ["unload", "--all"]):
            assert "you have not given" in cli(*command, "-w", workspace.path).err
        moved = cli("show", "rive", "--neo4j", "embedded", "-w", workspace.path)
        assert moved.status == 0 and uri not in moved.err  # no advice to go there
        theirs.setblocking(False)
        with pytest.raises(BlockingIOError):
            theirs.accept()
