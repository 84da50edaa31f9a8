"""`scripts/start.py`."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

posix = pytest.mark.skipif(os.name == "nt", reason="needs a shell")


def failing_program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("#!/bin/sh\nexit 1\n")
    path.chmod(0o755)


@pytest.fixture
def start():
    return runpy.run_path(str(ROOT / "scripts/start.py"))


@posix
def test_another_python_finds_the_right_one_and_remakes_a_stale_environment(start, tmp_path, monkeypatch):
    name = f"python{start['VERSION']}"
    for path in (tmp_path / "shims" / name, tmp_path / "other", tmp_path / "env/bin/python"):
        failing_program(path)
    (tmp_path / "env/pyvenv.cfg").write_text("version = 3.15.1\n")
    (tmp_path / "real").mkdir()
    (tmp_path / "real" / name).symlink_to(Path(sys.executable).resolve())
    monkeypatch.setattr(sys, "_base_executable", str(tmp_path / "other"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'shims'}:{tmp_path / 'real'}")
    python = start["install"](tmp_path / "env", "--no-index", "pip")
    assert subprocess.check_output([python, "-V"], text=True).startswith(f"Python {start['VERSION']}.")


def test_a_folder_that_is_no_environment_is_never_cleared(start, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(SystemExit, match="no virtual environment"):
        start["install"](tmp_path, ".")
    assert (tmp_path / "thesis.txt").read_text() == "mine"


def test_without_the_right_python_two_lines_say_how_to_get_it(tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / ".python-version").write_text("3.99\n")
    script = shutil.copy(ROOT / "scripts/start.py", tmp_path / "scripts")
    done = subprocess.run([sys.executable, script, "example"], capture_output=True, text=True)
    first, second = done.stderr.splitlines()
    assert done.returncode == 1 and "needs Python 3.99" in first and "python.org" in second
