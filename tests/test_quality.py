"""What each quality level does to the tags. At `best`, the small encoder stands in for both large ones."""

import json
import re

import pytest
from test_align_encoder import ENCODER, disguised
from test_annotate import BANKS, annotated
from test_inventory import as_lmf
from test_tagging import SHORE, SLOPE, load_pairs, misc

from graphkit import InputError
from graphkit.encoders import ENGLISH, MINILM, fetching
from graphkit.inventory import load_inventory
from graphkit.workspace.quality import trust_in_encoder


def heard(workspace, kind):
    return workspace.links()["evidence"].explode().str.starts_with(kind).any()


@pytest.fixture
def no_encoders(monkeypatch):
    def refuse(model):
        pytest.fail(f"{model.name} was asked for")

    return lambda: monkeypatch.setattr(fetching, "files_of", refuse)


@pytest.fixture
def small_best(monkeypatch):
    monkeypatch.setitem(ENGLISH, "best", small := ENGLISH["standard"])
    monkeypatch.setattr("graphkit.senses.encoding.MULTILINGUAL", small)
    monkeypatch.setattr("graphkit.workspace.annotating.MULTILINGUAL", small)
    monkeypatch.setattr("graphkit.workspace.aligning.LABSE", MINILM)
    monkeypatch.setattr("graphkit.align.mixing.ENCODER", ENCODER)


def test_a_workspace_remembers_its_quality_and_encodes_once(workspace):
    assert (workspace.status()["quality"], heard(workspace, "sense: encoder")) == ("standard", True)
    (encoded,) = workspace.path.glob("stages/encoded-*")
    made = encoded.stat().st_ino
    workspace.tag(semcor=False)
    assert not heard(workspace, "sense: encoder")
    workspace.tag()
    assert encoded.stat().st_ino == made
    workspace.tag(quality="fast")
    workspace.tag()
    assert (workspace.status()["quality"], heard(workspace, "sense: encoder")) == ("fast", False)
    with pytest.raises(InputError, match="Choose from: fast, standard, best"):
        workspace.tag(quality="good")


def test_an_earlier_workspace_stays_fast(workspace):
    saved = json.loads((path := workspace.path / "workspace.json").read_text()) | {"format": 2}
    del saved["quality"]
    path.write_text(json.dumps(saved))
    assert workspace.status()["quality"] == "fast"


def test_what_was_encoded_needs_no_encoder_again(workspace, example, no_encoders):
    no_encoders()
    workspace.load(*example)
    workspace.tag(min_confidence=0.1)
    assert heard(workspace, "sense: encoder")
    assert misc(annotated(workspace, "Il marche sur la rive.", "fr")[0], "rive")["Synset"] in (SLOPE, SHORE)


def test_annotate_keeps_its_encoder_whatever_the_workspaces_method(workspace):
    before = "".join(workspace.annotate(BANKS))
    workspace.tag("first-sense")
    assert "".join(workspace.annotate(BANKS)) == before != "".join(workspace.annotate(BANKS, quality="fast"))


def test_a_wordnet_without_ili_ids_gets_no_encoder(example, tmp_path, cli, no_encoders):
    words = example[0].read_text("utf-8").lower().replace(".", " ").split()
    other = as_lmf(load_inventory(), words, tmp_path / "other.xml")
    other.write_text(re.sub(r'ili="\w*"', 'ili=""', other.read_text("utf-8")), "utf-8")
    no_encoders()
    result = cli("run", *example, "--wordnet", other, "-f", "tsv", "-w", tmp_path / "w")
    assert result.status == 0 and "Tagging without an encoder" in result.err


def test_annotate_at_best_needs_a_measured_language(workspace):
    with pytest.raises(InputError, match="graphkit tag --quality best"):
        workspace.annotate("La rive.", "fr", quality="best")


def retold(example):
    """The example beside itself in other words, which the small encoder knows."""
    lines = example[0].read_text("utf-8").lower().splitlines()
    swaps = "the/this a/one of/from on/upon is/stays river/stream boat/ship house/home small/little children/kids "
    swaps += "shore/coast car/automobile money/cash man/guy big/large road/street doctor/physician city/town"
    other = dict(swap.split("/") for swap in swaps.split())
    return [(line, re.sub(r"\w+", lambda word: other.get(word[0], word[0]), line)) for line in lines]


def test_best_hears_the_translation_as_far_as_the_encoder_knows_it(example, tmp_path, small_best):
    for name, pairs in {"known": retold(example), "unknown": disguised(retold(example))}.items():
        (folder := tmp_path / name).mkdir()
        with load_pairs(folder, pairs, "sco", quality="best") as workspace:
            trust = trust_in_encoder(workspace.session.state())["sco"]
            assert trust > 0.5 if name == "known" else trust == 0
            assert heard(workspace, "sense: multilingual") == (name == "known")
            assert heard(workspace, "link: encoder") == (name == "known")

            text, written = pairs[0][1], (workspace.path / "out/t.sco.conllu").read_bytes()
            best, fast = ("".join(workspace.annotate(text, "sco", quality=one)) for one in ("best", "fast"))
            assert (best != fast) == (name == "known")
            workspace.load(folder / "t.en", folder / "t.sco")
            workspace.export()
            assert (workspace.path / "out/t.sco.conllu").read_bytes() == written
