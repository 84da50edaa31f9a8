"""The tutorial and the review page do what they say."""

import io
import re
import shlex
from pathlib import Path

import pytest
import wn
from export_toy import write_english

ROOT = Path(__file__).parents[1]


def run_python(page):
    exec(re.search("```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1], {})


@pytest.mark.filterwarnings("ignore:lexicon dependencies not available")
def test_the_tutorial_ends_in_a_wordnet(cli, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(wn.config, "_data_directory", wn.config._data_directory)
    wn.config.data_directory = tmp_path / "wn"
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    # Its last path needs a download. test_borrowed.py takes that path with a wordnet of its own.
    steps, _ = (ROOT / "docs/tutorial.md").read_text("utf-8").split("## From two folders")
    for command in re.findall("^    graphkit (.*)", steps, re.MULTILINE):
        monkeypatch.setattr("sys.stdin", io.StringIO("l\nvague\na\na\n" if "vaguer" in command else "q\n"))
        result = cli(*shlex.split(command))
        assert result.status == 0, (command, result.err)
    wn.add(write_english(tmp_path / "en.xml", "omw-en", "2.0", ["bank", "slope"]))  # in place of its download
    run_python("tutorial.md")
    assert "i85041 sloping land" in capsys.readouterr().out
    assert wn.words("vague", lexicon="shore-fr")[0].lemma() == "vague"


def test_the_python_example_decides(workspace, monkeypatch):
    monkeypatch.chdir(workspace.path.parent)
    run_python("review.md")
    assert {"berge", "estran"} == set(workspace.links().filter(review="accepted")["lemma"])
