"""The manual stays true."""

import doctest
import re
import runpy
import shlex
import shutil
from importlib import import_module

import numpy as np
import polars as pl
import pytest
from conftest import ROOT
from typer.main import get_command

from graphkit.commands import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_api_examples_run(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried > 10) == (0, True)


def examples():
    for path in sorted((ROOT / "graphkit").rglob("*.py")):
        if ">>>" in path.read_text("utf-8"):
            name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
            yield from (
                found for found in doctest.DocTestFinder().find(import_module(name)) if found.examples
            )


@pytest.mark.parametrize("docstring", list(examples()), ids=lambda found: found.name)
def test_a_docstring_runs(docstring, request, tmp_path, monkeypatch):
    def saved(name, text):
        (tmp_path / name).write_text(text + "\n", "utf-8")
        return name

    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    docstring.globs |= {"np": np, "pl": pl, "saved": saved}
    if "workspace" in docstring.docstring:
        docstring.globs["workspace"] = request.getfixturevalue("workspace")
    assert doctest.DocTestRunner().run(docstring).failed == 0


def test_the_command_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts/command_reference.py"))
    assert script["PAGE"].read_text("utf-8") == script["reference"](), "run scripts/command_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_options_exist(page):
    text = page.read_text("utf-8")
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for line in re.findall(r"(?m)^ {4}graphkit ([^\"'\n]*)", text):
        command, words = get_command(app), shlex.split(line.rstrip("\\"))
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        options = {
            name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)
        }
        assert {word for word in words if re.match(r"--?\w", word)} <= options, line
