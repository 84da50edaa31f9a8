"""`out/` holds nothing stale of graphkit's, and nothing of a person's is lost from it."""

import stat
from pathlib import Path

import pytest
from test_workspace import outputs, part

SLOPE = "09213565-n"


def set_aside(workspace):
    return {path.name: path.read_text("utf-8") for path in workspace.path.glob("set-aside/*/*")}


def test_a_rejection_leaves_no_file_that_publishes_the_link(cli, workspace):
    assert f"{SLOPE}\tfra:lemma\trive" in (workspace.path / "out/fr.tab").read_text("utf-8")
    with workspace.review() as review:
        review.reject("rive", SLOPE)
    assert workspace.status()["next"] == "graphkit export"
    workspace.export("tsv")
    assert set(outputs(workspace.path)) == {"NOTICE.txt", "fr.links.tsv", "shore.en.conllu"}
    assert not set_aside(workspace)
    before = (english := workspace.path / "out/shore.en.conllu").stat().st_ino
    assert english in workspace.export("conllu") and english.stat().st_ino == before, "it was written again"


def test_an_edit_to_the_decisions_is_noticed(cli, workspace):
    assert workspace.status()["next"] == "graphkit review"
    (workspace.path / "decisions.tsv").write_text(f"decision\tlemma\tsynset\nreject\trive\t{SLOPE}\n")
    assert workspace.status()["next"] == "graphkit export"
    assert workspace.status()["stale"] == [
        "fr.links.tsv",
        "fr.tab",
        "fr.wn.xml",
        "report.html",
        "shore.fr.conllu",
    ]
    assert "out/ is out of date" in cli("status", "-w", workspace.path).out
    assert "fr.tab" in cli("export", "-f", "tsv", "-w", workspace.path).err
    assert "fr.tab" not in outputs(workspace.path)
    assert (workspace.status()["next"], workspace.status()["stale"]) == ("graphkit review", [])


def test_replaced_text_leaves_nothing(workspace, example, tmp_path):
    workspace.load(*part(example, tmp_path, "few", slice(10)), name="shore", replace=True)
    assert not outputs(workspace.path)


def test_examples_that_were_withdrawn_do_not_stay(cli, workspace):
    cli("export", "--examples", "-w", workspace.path)
    assert b"<Example" in outputs(workspace.path)["fr.wn.xml"]
    cli("export", "--no-examples", "-f", "tsv", "-w", workspace.path)
    assert "fr.wn.xml" not in outputs(workspace.path)


def test_what_changes_nothing_removes_nothing(workspace, example):
    before = outputs(workspace.path)
    workspace.load(*example)
    workspace.tag()
    workspace.export("tsv")
    assert outputs(workspace.path) == before


def test_export_sets_a_persons_files_aside(cli, workspace):
    out, before = workspace.path / "out", outputs(workspace.path)
    for text in ("mine", "mine again"):
        (out / "fr.tab").write_text(text)
        (out / "fr.graphml").write_text("never graphkit's")
        said = cli("export", "-f", "tab", "-f", "graphml", "-w", workspace.path).err
    assert str(workspace.path / "set-aside/2/fr.tab") in said
    kept = sorted(path.read_text() for path in workspace.path.glob("set-aside/*/*"))
    assert kept == ["mine", "mine again", "never graphkit's", "never graphkit's"]
    assert outputs(workspace.path)["fr.tab"] == before["fr.tab"]


def test_unload_keeps_corrections_and_other_files(workspace):
    (workspace.path / "out/shore.fr.conllu").write_text("corrected")
    (workspace.path / "out/notes.txt").write_text("notes")
    workspace.unload()
    assert (set_aside(workspace), list(outputs(workspace.path))) == (
        {"shore.fr.conllu": "corrected"},
        ["notes.txt"],
    )


@pytest.mark.parametrize("stale", [False, True])
def test_a_private_file_stays_private(workspace, stale):
    (path := workspace.path / "out/fr.tab").chmod(0o600)
    if stale:
        workspace.tag("first-sense")
        assert not path.exists()
    workspace.export()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_manifest_cannot_name_a_file_elsewhere(workspace, tmp_path):
    (letter := tmp_path / "letter").write_text("mine")
    manifest = workspace.path / "workspace.json"
    manifest.write_text(manifest.read_text().replace('"fr.tab"', '"../../letter"'))
    workspace.unload()
    assert letter.read_text() == "mine"


def test_an_export_that_dies_among_its_renames_sets_nothing_aside(workspace, monkeypatch):
    replace = Path.replace

    def dying(path, target):
        if Path(target).name == "fr.links.tsv":
            raise KeyboardInterrupt
        return replace(path, target)

    (workspace.path / "decisions.tsv").write_text(f"decision\tlemma\tsynset\nreject\trive\t{SLOPE}\n")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", dying)
        workspace.export()
    workspace.sync()
    assert "fr.links.tsv" not in outputs(workspace.path) and "fr.tab" in outputs(workspace.path)
    assert not set_aside(workspace)


def test_a_named_format_with_no_file_says_why(cli, workspace):
    said = cli("export", "-f", "clusters", "-f", "skipped", "-w", workspace.path).err
    assert "Run `graphkit induce`" in said and "Nothing was skipped" in said
    assert "to write" not in cli("export", "-w", workspace.path).err


def test_a_command_gives_each_note_once(cli, workspace):
    (workspace.path / "decisions.tsv").write_text(
        f"decision\tlang\tlemma\tsynset\nreject\tes\trío\t{SLOPE}\n"
    )
    for _ in range(2):
        said = cli("review", "--write", workspace.path / f"sheet{_}.tsv", "-w", workspace.path).err
        assert said.count("has decisions for es") == 1
