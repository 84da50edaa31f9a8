"""Tags on a translation in its own right, and on text that has no translation."""

import gzip
import io
import json
import subprocess
import sys

import conllu
import pytest
from test_tagging import INSTITUTION, SHORE, SLOPE, load_pairs, misc, tagged

from graphkit import InputError, Workspace
from graphkit.annotation import streaming
from graphkit.base.shards import SHARD_SENTENCES

FACTORY = "03316406-n"
BANKS = "We fished from the muddy bank of the river.\n\nThe bank raised its interest rates.\n"


def annotated(workspace, *arguments, **options):
    return conllu.parse("".join(workspace.annotate(*arguments, **options)))


def synsets(sentences, form):
    return {(token["misc"] or {}).get("Synset") for one in sentences for token in one.filter(form=form)}


@pytest.fixture
def nowhere(tmp_path):
    return Workspace(tmp_path / "none")


@pytest.mark.parametrize("quality", ["fast", "standard"])
def test_english_needs_no_corpus(nowhere, quality):
    river, blank, rates = annotated(nowhere, BANKS, quality=quality)
    assert (misc(river, "bank")["Synset"], misc(rates, "bank")["Synset"]) == (SLOPE, INSTITUTION)
    assert (len(blank), rates.metadata["sent_id"]) == (1, "3")
    assert not nowhere.path.exists()


def test_it_has_the_sentences_tokens_and_items_of_an_export(finished, example):
    def outline(sentences):
        return [(one.metadata, [(token["id"], token["form"]) for token in one]) for one in sentences]

    def items(sentences):
        return {name for one in sentences for token in one for name in token["misc"] or ()}

    with Workspace(finished) as workspace:
        for file, side in zip(example, ("shore.en", "shore.fr"), strict=True):
            alone, exported = annotated(workspace, file), tagged(finished, side)
            assert outline(alone) == outline(exported)
            assert items(alone) == items(exported) - {"Aligned", "Subsumer"}


def test_another_language_is_tagged_by_its_links(finished):
    text = (
        "L'avocat plaide devant le juge.\nIl mange un avocat et des pommes de terre avec une salade.\nZut !"
    )
    with Workspace(finished) as workspace:
        court, meal, unknown = annotated(workspace, text, "French")
    assert misc(court, "avocat")["Synset"] == "10249950-n"
    assert (misc(meal, "pommes")["Unit"], misc(meal, "terre")["Span"]) == ("pomme_de_terre", "7-9")
    assert "Synset" not in misc(meal, "une") | misc(unknown, "Zut")


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: data.decode().encode("utf-16")])
def test_a_stream_reads_as_a_file_does(nowhere, tmp_path, pack):
    (file := tmp_path / "banks.txt").write_text(BANKS)
    stream = io.BytesIO(pack(BANKS.replace("\n", "\r\n").encode()))
    assert "".join(nowhere.annotate(stream)) == "".join(nowhere.annotate(file))


@pytest.mark.parametrize("as_conllu", [False, True])
def test_a_stream_is_cut_between_sentences_and_numbered_through(nowhere, monkeypatch, as_conllu):
    text = BANKS * 4 + "A shore.\n"
    whole = annotated(nowhere, text)
    monkeypatch.setattr(streaming, "SHARD_SENTENCES", 6)
    parts = list(nowhere.annotate("".join(one.serialize() for one in whole) if as_conllu else text))
    assert len(parts) == 3
    assert [one.metadata for one in conllu.parse("".join(parts))] == [one.metadata for one in whole]


def test_tags_come_before_a_pipe_is_closed(tmp_path):
    command = [sys.executable, "-m", "graphkit", "annotate", "--quality", "fast", "-w", tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"Rivers\n" * SHARD_SENTENCES)
        process.stdin.flush()
        assert any(b"Synset=09411430-n" in process.stdout.readline() for _ in range(5))
        process.kill()


def test_what_cannot_be_annotated_says_why(nowhere, finished, tmp_path):
    with pytest.raises(InputError, match="fr is tagged by that language's links"):
        nowhere.annotate("La rive.", "fr")
    with pytest.raises(InputError, match="There is no file"):
        nowhere.annotate(tmp_path / "absent.en")
    with pytest.raises(InputError, match="Standard input"):
        list(nowhere.annotate(io.BytesIO("Café, thé et crème brûlée.\n".encode() * 9 + b"caf\xe9\n")))
    with Workspace(finished) as workspace, pytest.raises(InputError, match="Nothing is loaded in de"):
        workspace.annotate("Das Ufer.", "de")
    assert list(nowhere.annotate("")) == []


def test_a_word_that_no_alignment_reaches_is_tagged(tmp_path, example):
    pair = (
        "The boat reached the harbor at night.",
        "Le bateau a atteint le port pendant la nuit, près de l'usine.",
    )
    with load_pairs(tmp_path, [pair], before=example) as workspace:
        found = misc(tagged(workspace.path, "t.fr")[-1], "usine")
    assert (found["Synset"], found.get("Aligned")) == (FACTORY, None)


@pytest.mark.parametrize("method", ["fused", "pairsim-all"])
def test_a_rejected_link_is_never_a_tag(workspace, method):
    workspace.tag(method)
    workspace.export("conllu")
    assert {SLOPE, SHORE} <= synsets(tagged(workspace.path, "shore.fr"), "rive")
    with workspace.review() as review:
        review.reject("rive", SHORE)
    assert not (workspace.path / "out/shore.fr.conllu").exists()
    workspace.export("conllu")
    sentences = tagged(workspace.path, "shore.fr") + annotated(workspace, "La rive du lac.", "fr")
    assert SLOPE in synsets(sentences, "rive")
    assert not any(SHORE in str(token["misc"]) for one in sentences for token in one.filter(form="rive"))


def test_reviewed_and_known_links_lead(workspace, tmp_path):
    (tmp_path / "fr.tab").write_text("02439033-n\tfra:lemma\tgirafe\n")
    workspace.tag(known=[tmp_path / "fr.tab"])
    with workspace.review() as review:
        review.accept("usine", "plant.n.01")
        review.accept("zèbre", "zebra.n.01")
    (sentence,) = annotated(workspace, "Les girafes et les zèbres regardent une usine.", "fr")
    found = [misc(sentence, form)["Synset"] for form in ("girafes", "zèbres", "usine")]
    assert found == ["02439033-n", "02391049-n", "03956922-n"]


@pytest.mark.parametrize(("rest", "sentences"), [("\n", 3), ("shore\tbank\n", 3), ("", 2)])
def test_a_later_part_of_a_stream_is_not_judged_as_a_file(nowhere, monkeypatch, rest, sentences):
    monkeypatch.setattr(streaming, "SHARD_SENTENCES", 2)
    assert len(annotated(nowhere, "A river.\nA lake.\n" + rest)) == sentences


def test_english_leaves_an_outdated_workspace_alone(workspace):
    manifest = workspace.path / "workspace.json"
    manifest.write_text(before := json.dumps(json.loads(manifest.read_text()) | {"release": "another"}))
    assert synsets(annotated(workspace, BANKS), "river") == {"09411430-n"}
    assert manifest.read_text() == before


def test_a_stream_outlasts_a_review_and_the_next_one_heeds_it(workspace, monkeypatch, tmp_path):
    (tmp_path / "fr.tab").write_text(f"{FACTORY}\tfra:lemma\tusine\n")
    workspace.tag(known=[tmp_path / "fr.tab"])
    monkeypatch.setattr(streaming, "SHARD_SENTENCES", 1)
    parts = workspace.annotate("Une usine.\nUne usine.\n", "fr")
    assert FACTORY in next(parts)
    with workspace.review() as review:
        review.correct("usine", "usines", pos="n")
        review.reject("usines", FACTORY)
    assert FACTORY in next(parts)
    assert FACTORY not in "".join(workspace.annotate("Une usine.", "fr"))


def test_min_confidence_only_filters_a_translations_tags(workspace):
    def tags():
        workspace.export("conllu")
        found = [token["misc"] or {} for one in tagged(workspace.path, "shore.fr") for token in one]
        return [one for one in found if float(one.get("Conf", 0)) > 0.6]

    before = tags()
    workspace.tag(min_confidence=0.6)
    assert len(before) > 400
    assert tags() == before
