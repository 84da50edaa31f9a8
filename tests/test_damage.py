"""Whatever is derived is made again when it is damaged. For the rest, the advice works."""

import shutil

import pytest
from test_workspace import outputs


def stage(workspace, kind):
    return sorted(workspace.path.glob(f"stages/{kind}-*"))[0]


def cut_short(folder):
    file = max((path for path in folder.rglob("*") if path.is_file()), key=lambda path: path.stat().st_size)
    file.write_bytes(file.read_bytes()[:10])


@pytest.mark.parametrize(
    ("kind", "damage", "command"),
    [
        ("links", cut_short, ["status"]),
        ("inventory", shutil.rmtree, ["show", "rive"]),
        ("inventory", cut_short, ["subsumer", "bank", "shore"]),
        ("tokens", cut_short, ["export"]),
        ("aligner", shutil.rmtree, ["tag"]),
        ("lexicon", shutil.rmtree, ["query", "links", "-p", "word=rive"]),
        ("tags", cut_short, ["sync"]),
    ],
)
def test_a_derived_stage_is_made_again(cli, workspace, finished, kind, damage, command):
    damage(stage(workspace, kind))
    result = cli(*command, "-w", workspace.path)
    assert (result.status, result.err.count("damaged or missing")) == (0, 1), result.err
    shutil.rmtree(workspace.path / "out")
    assert "damaged" not in cli("export", "-w", workspace.path).err
    assert outputs(workspace.path) == outputs(finished)


def test_damaged_text_is_loaded_again(cli, workspace, finished, example):
    cut_short(stage(workspace, "text"))
    assert "Load its files again" in cli("export", "-w", workspace.path).err
    assert cli("run", *example, "-w", workspace.path).status == 0
    assert outputs(workspace.path) == outputs(finished)


def test_damaged_text_can_be_unloaded(cli, workspace):
    shutil.rmtree(stage(workspace, "text"))
    assert "`graphkit unload shore`" in cli("status", "-w", workspace.path).err
    assert cli("unload", "shore", "--json", "-w", workspace.path).json["sides"] == []


def test_a_damaged_known_wordnet_is_given_again(cli, workspace, tmp_path):
    (known := tmp_path / "fr.tab").write_text("09213565-n\tfra:lemma\trive\n")
    workspace.tag(known=[known])
    cut_short(stage(workspace, "known"))
    assert "tag --known FILE" in cli("export", "-w", workspace.path).err
    assert cli("tag", "--known", known, "--json", "-w", workspace.path).json["links"][0]["known"] == 1
