"""Loading, reloading and unloading; and what bad input leaves behind."""

import gzip
import json
import os
import shutil
import subprocess
import sys

import pytest

from graphkit import InputError, Workspace, WorkspaceError
from graphkit.base import counting
from graphkit.workspace import locking, session


def outputs(folder):
    return {path.name: path.read_bytes() for path in (folder / "out").iterdir()}


def snapshot(folder):
    return (folder / "workspace.json").read_bytes(), sorted(os.listdir(folder / "stages")), outputs(folder)  # noqa: PTH208


def part(example, folder, name, lines):
    folder.mkdir(exist_ok=True)
    files = [folder / f"{name}{file.suffix}" for file in example]
    for file, whole in zip(files, example, strict=True):
        file.write_text("".join(whole.read_text("utf-8").splitlines(keepends=True)[lines]), "utf-8")
    return files


def test_run_ends_with_a_summary(cli, example, tmp_path, finished):
    result = cli("run", *example, "-w", tmp_path / "my [new] workspace")
    assert result.status == 0
    assert all(text in result.out for text in ("shore.fr", "gloss", "fr.links.tsv"))
    assert "evidence for fr is thin" in result.err
    assert outputs(tmp_path / "my [new] workspace") == outputs(finished)


def test_induction_and_a_persons_files_give_the_same_output_on_other_threads(workspace, tmp_path):
    """The other tests give Polars one thread, which would hide a reliance on the order of its rows."""
    (tmp_path / "fr.tab").write_text("09213565-n\tfra:lemma\trive\n")
    (tmp_path / "words.tsv").write_text("girafe\tgiraffe\nrive\tshore\ntalus\tbank\n")
    (tmp_path / "fra").write_text("nef\tbateau\tN;SG\nnef\tbateaux\tN;PL\n")
    (workspace.path / "decisions.tsv").write_text(
        "decision\tlemma\tsynset\nreject\tbateaux\t02858304-n\naccept\tberge\t09213565-n\n"
    )
    other = shutil.copytree(workspace.path, tmp_path / "other")
    script = f"""
from pathlib import Path
from graphkit import Workspace
given = Path({str(tmp_path)!r})
with Workspace(folder) as workspace:
    workspace.tag(known=[given / "fr.tab"], dictionary=given / "words.tsv", lemmas=given / "fra")
    workspace.induce()
    workspace.export("all")
"""
    exec(script, {"folder": workspace.path})
    limits = dict.fromkeys(["GRAPHKIT_THREADS", "POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"], "3")
    subprocess.run(
        [sys.executable, "-c", f"folder = {str(other)!r}{script}"], env=os.environ | limits, check=True
    )
    assert outputs(other) == outputs(workspace.path)


@pytest.mark.parametrize("threads", ["1", "3"])
def test_output_is_the_same_whatever_the_order_and_the_threads(example, tmp_path, finished, threads):
    packed = tmp_path / "shore.fra.txt.gz"
    packed.write_bytes(gzip.compress(example[1].read_text("utf-8").replace("\n", "\r\n").encode("utf-16")))
    limits = dict.fromkeys(["GRAPHKIT_THREADS", "POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"], threads)
    command = [sys.executable, "-m", "graphkit", "run", packed, example[0], "-w", tmp_path / "w"]
    subprocess.run(command, env=os.environ | limits, check=True, capture_output=True)
    assert outputs(tmp_path / "w") == outputs(finished)


def test_help_imports_no_heavy_library():
    code = "import sys, graphkit.commands as c; c.app(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "typer" in loaded
    assert not {"polars", "numpy", "numba", "nltk", "neo4j", "ladybug", "networkx", "pyarrow"} & set(loaded)


BAD = {
    "missing": ({"a.en": "Hi\n"}, ["a.en", "a.fr"], "no file"),
    "unequal": ({"a.en": "One\nTwo\n", "a.fr": "Un\n"}, ["a.en", "a.fr"], "a.fr"),
    "no English": ({"a.de": "Eins\n", "a.fr": "Un\n"}, ["a.de", "a.fr"], "needs one English file"),
    "CoNLL-U": ({"a.en.conllu": "# text = Hi\n1\tHi\n\n", "a.fr": "Un\n"}, ["a.en.conllu", "a.fr"], "line 2"),
    "link": (
        {"a.en": "A b\nC\n", "a.fr": "A b\nC\n", "l": "0-0\n0-5\n"},
        ["a.en", "a.fr", "--alignments", "l"],
        "line 2",
    ),
    "name in use": ({"shore.en": "One\n", "shore.fr": "Un\n"}, ["shore.en", "shore.fr"], "--replace"),
    "name": ({"a.en": "One\n", "a.fr": "Un\n"}, ["a.en", "a.fr", "--name", "../x"], "cannot name"),
    "method": ({"a.en": "One\n", "a.fr": "Un\n"}, ["a.en", "a.fr", "--method", "best"], "pairsim-all"),
    "known": ({"a.en": "One\n", "a.fr": "Un\n"}, ["a.en", "a.fr", "--known", "nothing.tab"], "nothing.tab"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input_gets_one_message_and_changes_nothing(cli, workspace, tmp_path, monkeypatch, case):
    files, arguments, message = BAD[case]
    monkeypatch.chdir(tmp_path)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    before = snapshot(workspace.path)
    result = cli("run", *arguments, "-w", workspace.path)
    assert (result.status, result.err.count("Error:")) == (2, 1)
    assert message in result.err.partition("Error:")[2]
    assert snapshot(workspace.path) == before
    if case != "name in use":
        assert cli("run", *arguments, "-w", "new").status == 2
        assert not (tmp_path / "new").exists()


def test_new_text_reuses_the_aligner_and_unloading_undoes_it(workspace, finished, example, tmp_path):
    aligner = workspace.session.state().stages["aligner:fr"]
    workspace.load(*part(example, tmp_path, "few", slice(10)))
    assert workspace.session.state().stages["aligner:fr"] == aligner
    assert workspace.status()["next"] == "graphkit tag"
    workspace.export()
    assert b"Synset=09213565-n" in outputs(workspace.path)["few.fr.conllu"]
    assert {row["corpus"] for row in workspace.rows("translations", {"word": "rive"})} == {"few", "shore"}
    workspace.unload("few")
    workspace.export()
    assert outputs(workspace.path) == outputs(finished)


def test_unloading_everything_leaves_no_text(workspace):
    workspace.unload()
    assert not outputs(workspace.path)
    assert [path.name.partition("-")[0] for path in (workspace.path / "stages").iterdir()] == ["inventory"]
    with pytest.raises(WorkspaceError, match="no corpus"):
        workspace.lookup("rive")


def test_a_translation_that_is_read_again_keeps_its_encoding(tmp_path):
    english, french, other = (tmp_path / f"t.{lang}" for lang in ("en", "fr", "oc"))
    french.write_text("le rivage\n")
    other.write_bytes("la plaça\n".encode("cp850"))
    with Workspace(tmp_path / "w") as workspace:
        english.write_text("the shore\n")
        workspace.load(english, other, encoding="cp850")
        english.write_text("the beach\n")
        workspace.run(english, french, formats="conllu")
    assert "plaça" in (tmp_path / "w/out/t.oc.conllu").read_text("utf-8")


def test_a_changed_file_is_brought_up_to_date_with_its_other_translations(example, tmp_path):
    english, french = part(example, tmp_path, "t", slice(30))
    with Workspace(tmp_path / "w") as workspace:
        workspace.load(english, french)
        workspace.load(english, shutil.copy(french, tmp_path / "t.oc"))
        part(example, tmp_path, "t", slice(40))
        with pytest.raises(InputError, match=r"t\.oc .* no longer fits"):
            workspace.load(english, french)
        shutil.copy(french, tmp_path / "t.oc")
        workspace.load(english, french)
        assert [(s["side"], s["sentences"]) for s in workspace.status()["sides"]] == [
            ("t.en", 40),
            ("t.fr", 40),
            ("t.oc", 40),
        ]


def test_other_text_needs_another_name_or_replace(example, tmp_path):
    medical, legal = (
        part(example, tmp_path / "a", "train", slice(20)),
        part(example, tmp_path / "b", "train", slice(30)),
    )
    with Workspace(tmp_path / "w") as workspace:
        workspace.load(*medical)
        workspace.load(*legal, name="legal")
        assert [side["side"] for side in workspace.status()["sides"]] == [
            "legal.en",
            "legal.fr",
            "train.en",
            "train.fr",
        ]
        workspace.unload("legal")
        workspace.load(*legal, replace=True)
        assert [side["sentences"] for side in workspace.status()["sides"]] == [30, 30]


def test_each_alignment_file_goes_with_its_translation(tmp_path):
    texts = {"t.en": "river house", "t.yo": "odo ile", "t.ha": "gida kogi", "yo": "0-0 1-1", "ha": "0-1 1-0"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text + "\n")
    with Workspace(tmp_path / "w") as workspace:
        workspace.load(
            *(tmp_path / n for n in ("t.yo", "t.en", "t.ha")), alignments=[tmp_path / "yo", tmp_path / "ha"]
        )
        assert {row["translation"] for row in workspace.rows("translations", {"word": "river"})} == {
            "odo",
            "kogi",
        }


def test_a_second_writer_is_told_who_holds_the_workspace(workspace, monkeypatch):
    monkeypatch.setattr(session, "WAIT", 0)
    with workspace.session.changing(), Workspace(workspace.path) as second:
        with pytest.raises(locking.Busy, match=f"process {os.getpid()}"):
            second.tag()
        assert second.lookup("rive")


def test_no_two_corpora_have_names_that_differ_only_in_case(example, tmp_path):
    with Workspace(tmp_path / "w") as workspace:
        workspace.load(*part(example, tmp_path / "a", "news", slice(10)), quality="fast")
        with pytest.raises(InputError, match="ignore case"):
            workspace.load(*part(example, tmp_path / "b", "News", slice(12)))


def test_a_newer_format_is_refused_by_name(cli, workspace):
    manifest = workspace.path / "workspace.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    assert "workspace format 99" in cli("status", "-w", workspace.path).err


def test_a_users_own_files_in_the_folder_survive(example, tmp_path):
    own = [tmp_path / name for name in ("stages/notes.txt", "out/mine.tsv", "graph/plot.png")]
    for path in own:
        path.parent.mkdir()
        path.write_text("mine")
    with Workspace(tmp_path) as workspace:
        workspace.load(*part(example, tmp_path, "t", slice(20)))
        workspace.export()
        workspace.unload()
    assert [path.read_text() for path in own] == ["mine"] * 3


def test_align_prints_pharaoh_links(cli, example):
    lines = cli("align", *reversed(example)).out.split("\n")
    assert len(lines) == 225
    assert "4-7" in lines[0].split()  # bank, rive


def test_counts_that_are_merged_early_give_the_same_output(example, tmp_path, monkeypatch):
    files = [tmp_path / file.name for file in example]
    for file, whole in zip(files, example, strict=True):  # three shards, mostly of empty lines
        file.write_text(whole.read_text("utf-8").replace("\n", "\n" * 50), "utf-8")
    found = []
    for waiting in (counting.WAITING, 0):
        monkeypatch.setattr(counting, "WAITING", waiting)
        with Workspace(tmp_path / str(waiting)) as workspace:
            workspace.load(*files)
            workspace.induce()
            workspace.export()
        found.append(outputs(workspace.path))
    assert found[0] == found[1]
    assert found[0]["shore.fr.conllu"].count(b"# sent_id") == 224 * 50
