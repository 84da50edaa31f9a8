"""Does the main job scale, survive kills, and survive the loss of a worker?

python benchmarks/robustness.py SHARED [scale] [kills] [cluster]
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import FAST, graphkit, grow, outputs

SIZES = (100_000, 1_000_000)
KILLS = 50


def scale(shared, folder):
    files = folder / "grown.en", folder / "grown.es"
    for pairs in SIZES:
        for file in files:
            grow(shared / f"data/semcor/semcor{file.suffix}.gz", file, pairs)
        seconds, megabytes = graphkit("run", *FAST, *files, "-w", folder / "scale")
        disk = sum(path.stat().st_size for path in (folder / "scale").rglob("*")) / 1e6
        print(
            f"{pairs:,} pairs: {seconds:.1f} s, {megabytes:.0f} MB of memory, {disk:.0f} MB on disk",
            flush=True,
        )
        shutil.rmtree(folder / "scale")


def start(*arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "graphkit", *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def kills(shared, folder):
    """Each run starts afresh, is killed at a seeded moment, and is run again. Every fifth gets Ctrl-C instead."""
    run = ["run", *FAST, *(shared / f"data/greek/greek.{lang}.gz" for lang in ("en", "el")), "-w"]
    seconds = min(graphkit(*run, folder / name)[0] for name in ("warm", "undisturbed"))
    expected, moments, places = outputs(folder / "undisturbed"), random.Random(50), []
    recovered = 0
    while len(places) < KILLS:
        workspace = folder / "killed"
        shutil.rmtree(workspace, ignore_errors=True)
        process = start(*run, workspace)
        time.sleep(moments.uniform(0.05, 1) * seconds)
        process.send_signal(signal.SIGKILL if len(places) % 5 else signal.SIGINT)
        notes = process.communicate()[1].splitlines()
        if process.returncode:
            places.append(notes[-1].split()[0] if notes else "Starting")
            whole = outputs(workspace).items() <= expected.items()
            graphkit(*run, workspace)
            recovered += whole and outputs(workspace) == expected
    print(
        f"{recovered} recoveries from {KILLS} kills, after:",
        {p: places.count(p) for p in sorted(set(places))},
    )


def cluster(shared, folder):
    from distributed import LocalCluster

    run = ["run", *FAST, *(shared / f"data/semcor/semcor.{lang}.gz" for lang in ("en", "es")), "-w"]
    alone, _ = graphkit(*run, folder / "alone")
    for kill in (False, True):
        with LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
        ) as workers:
            began, workspace = time.perf_counter(), folder / f"cluster-{kill}"
            process = start(*run, workspace, "--scheduler", workers.scheduler_address)
            first, killed = set(workers.scheduler.workers), False
            for line in process.stderr:
                if kill and not killed and "Learning to align, pass 2" in line:
                    os.kill(workers.workers[0].pid, signal.SIGKILL)  # Dask starts another in its place
                    killed = True
            same = not process.wait() and outputs(workspace) == outputs(folder / "alone")
            seconds, lost = time.perf_counter() - began, len(first - set(workers.scheduler.workers))
            assert lost == kill, f"the scheduler lost {lost} workers, so this trial shows nothing"
            print(
                f"two workers, {lost} killed while aligning: {seconds:.1f} s beside {alone:.1f} s; same output: {same}"
            )


if __name__ == "__main__":
    parts = {"scale": scale, "kills": kills, "cluster": cluster}
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[2:] or parts:
            parts[part](Path(sys.argv[1]), Path(scratch))
