"""A wordnet of another language as the target. It is the French one that graphkit made from the example."""

import gzip
import re
import tarfile
import zipfile
from pathlib import Path

import polars as pl
import pytest
from test_tagging import INSTITUTION, SLOPE, misc, tagged

from graphkit import InputError, Workspace
from graphkit.corpus.tokens import Analysis, analyse
from graphkit.inventory import load_inventory

DOG, FRUMP = "02084071-n", "10114209-n"
MORE = {
    "chien": [FRUMP, DOG],
    "porte": ["03221720-n"],
    "porter": ["01449974-v"],
    "salle d'attente": ["03691817-n"],
    "carte postale": ["06627006-n"],
    "son": ["04981139-n"],
}


@pytest.fixture(scope="module")
def tab(finished, tmp_path_factory):
    path = tmp_path_factory.mktemp("wordnet") / "fr.tab"
    rows = (f"{synset}\tfra:lemma\t{lemma}\n" for lemma, synsets in MORE.items() for synset in synsets)
    path.write_text((finished / "out/fr.tab").read_text("utf-8") + "".join(rows), "utf-8")
    return path


@pytest.fixture(scope="module")
def through_french(example, finished, tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("french") / "w") as workspace:
        workspace.run(*example, documents=True, wordnet=finished / "out/fr.wn.xml", formats="all")
        yield workspace


def senses_of(inventory):
    return set(inventory.senses["word", "synset"].rows())


def test_senses_are_the_wordnets_and_the_rest_is_princetons(tab):
    french, english = load_inventory(tab), load_inventory()
    assert french.lang == "fr" and french.relations.equals(english.relations)
    assert french.synsets.drop("lemmas").equals(english.synsets.drop("lemmas"))
    dog = french.senses.filter(word="fr:chien:n")
    assert dog["synset"].to_list() == [DOG, FRUMP] and dog["count"][0] > dog["count"][1]


def test_it_may_be_packed_or_misnamed(tab, tmp_path):
    (tmp_path / "fr.txt").write_bytes(
        gzip.compress(tab.read_text("utf-8").replace("\n", "\r\n").encode("utf-16"))
    )
    with tarfile.open(tmp_path / "omw.tar.xz", "w:xz") as archive:
        archive.add(tab, "omw/fr.tab")
        archive.add(__file__, "omw/LICENSE")
    with zipfile.ZipFile(tmp_path / "omw.zip", "w") as archive:
        archive.write(tab, "omw/fr.tab")
        archive.writestr("omw/README", "A wordnet")
    for path in (tmp_path / "fr.txt", tmp_path / "omw.tar.xz", tmp_path / "omw.zip", tab.parent):
        assert senses_of(load_inventory(path)) == senses_of(load_inventory(tab))


@pytest.mark.filterwarnings("ignore:lexicon dependencies")
def test_lmf_and_a_lexicon_in_wn_give_the_same_senses(finished, tmp_path, monkeypatch):
    import wn

    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(lmf := finished / "out/fr.wn.xml", progress_handler=None)
    published = set(Workspace(finished).links().filter("publish")["source", "synset"].rows())
    assert senses_of(load_inventory(lmf)) == senses_of(load_inventory(Path("graphkit-fr"))) == published
    with pytest.raises(InputError, match="It has: graphkit-fr:"):
        load_inventory(Path("omw-fr:1.4"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{DOG}\tfra:lemma\tchien\n{DOG}\tspa:lemma\tperro\n", "has words in es, fr"),
        (f"{DOG}\tlemma\tchien\n", "no language is named"),
        ("02086723-n\tfra:lemma\tchien\n", "another version"),
        ("# A wordnet\tfra\n", "no language"),
        ("chien,dog\n", "an OMW tab row"),
    ],
)
def test_a_file_that_is_no_wordnet_of_one_language_is_refused(tmp_path, content, message):
    (tmp_path / "x.tab").write_text(content)
    with pytest.raises(InputError, match=message):
        load_inventory(tmp_path / "x.tab")


def test_words_come_from_the_profile_and_the_wordnet(tab):
    text = ["Il porte son chien à la porte.", "Les salles d’attente ont des cartes postales."]
    tokens = analyse(
        pl.DataFrame({"text": text}).with_row_index("sentence"), Analysis("fr", load_inventory(tab))
    )
    units = tokens.filter(pl.col("pos").is_not_null(), token=pl.col("start"))
    assert [f"{word}:{pos}" for word, pos in units["word", "pos"].rows()] == [
        *("porter:v", "chien:n", "porte:n", "salle d'attente:n", "carte postale:n")
    ]


def test_the_translation_is_linked_through_it(through_french):
    links = through_french.links()
    bank = dict(links.filter(lemma="bank")["synset", "via"].rows())
    assert bank[INSTITUTION] == ["banque"] and "rive" in bank[SLOPE]
    assert links.filter("publish").height > 100
    assert misc(tagged(through_french.path, "shore.fr")[20], "banque")["Synset"] == INSTITUTION
    assert "geological_formation.n.01" in through_french.subsumer("rive", "colline")[0]["first_path"]
    assert f"Synset={INSTITUTION}" in "".join(through_french.annotate("Les banques prêtent."))


def test_a_link_is_no_surer_than_the_automatic_sense_that_it_rests_on(through_french, finished):
    french = Workspace(finished).links().select("synset", via=pl.concat_list("lemma"), most="confidence")
    both = through_french.links().join(french, on=["via", "synset"])
    assert both.height > 50 and (both["confidence"] <= both["most"] + 0.001).all()


def test_a_dictionary_is_glossed_in_its_language(through_french, tmp_path):
    (path := tmp_path / "words.tsv").write_text("English\tSpanish\nbank\tbanque\n")
    with pytest.raises(InputError, match="needs a column in French"):
        through_french.tag(dictionary=path)


def test_nothing_calls_the_french_english(through_french, cli):
    place = ["-w", through_french.path]
    said = [
        cli(*command, *place)
        for command in (
            ["show", "bank"],
            ["show", "the"],
            ["status"],
            ["query", "target_set", "-p", "word=bank"],
        )
    ]
    assert "banque" in said[-1].out and not re.search(
        "(?i)english", "".join(one.out + one.err for one in said)
    )
    for file in (through_french.path / "out").glob("en.*"):
        assert b"english" not in file.read_bytes(), file
    lmf = (through_french.path / "out/en.wn.xml").read_text("utf-8")
    assert '<Requires ref="omw-en"' in lmf and '<Definition language="en">a financial institution' in lmf


@pytest.mark.parametrize("method", ["pairsim-all", "lesk"])
def test_the_papers_methods_work(through_french, method):
    through_french.tag(method)
    assert {"usine", "plante"} == {
        *through_french.links().filter(lemma="plant", method=method)["via"].explode()
    }


def test_with_no_english_the_refusal_points_to_the_option(example, tmp_path):
    (other := tmp_path / "shore.wo").write_bytes(example[0].read_bytes())
    with pytest.raises(InputError, match="give its wordnet with --wordnet"):
        Workspace(tmp_path / "w").load(example[1], other)
    assert "".join(Workspace(tmp_path / "w").align(example[1], other)).count("\n") == 224


def test_align_finds_languages_inside_archives(example, tmp_path):
    for name, path in zip(("one.zip", "two.zip"), example, strict=True):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.write(path, path.name)
    workspace = Workspace(tmp_path / "w")
    assert [*workspace.align(tmp_path / "one.zip", tmp_path / "two.zip")] == [*workspace.align(*example)]
