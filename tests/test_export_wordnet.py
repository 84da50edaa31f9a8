"""The link-level exports, each read back by the tool that users read it with."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import networkx as nx
import pytest
import wn
from conftest import ROOT, results_in
from export_toy import AWKWARD, BANK, FORMATION, SEEDED, SHORE, links_of, word_lists, write_english
from hypothesis import example as always
from hypothesis import given
from lxml import etree
from wn.validate import validate

from graphkit import Workspace
from graphkit.export.lmf import write_lmf
from graphkit.export.merged import write_merged
from graphkit.export.network import write_graphml
from graphkit.export.notices import write_notices
from graphkit.export.omw import write_tab
from graphkit.export.tsv import write_links_tsv
from graphkit.inventory import load_inventory, nltk_wordnet
from graphkit.inventory.fetch import princeton_files
from graphkit.inventory.known import Original
from graphkit.inventory.notices import notice

DTD = Path(__file__).parents[2] / "shared/data/formats/wn-lmf/WN-LMF-1.4.dtd"
ENGLISH = ["shore", "bank", "geological formation", "river"]


@pytest.fixture(scope="module")
def results(finished):
    return results_in(finished)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("written") / "file.xml"


@pytest.fixture
def add_to_wn(tmp_path, monkeypatch):
    """Add a file to a database of `wn` that holds a small omw-en."""
    monkeypatch.setattr(wn.config, "_data_directory", wn.config._data_directory)
    wn.config.data_directory = tmp_path / "wn"
    wn.add(write_english(tmp_path / "en.xml", "omw-en", "1.4", ENGLISH), progress_handler=None)
    return lambda path: wn.add(path, progress_handler=None)


def lexicon_in(path):
    return wn.lmf.load(path, progress_handler=None)["lexicons"][0]


def test_wn_imports_translates_and_finds_hypernyms(workspace, add_to_wn):
    with workspace.review() as review:
        review.accept("rive", SHORE)
        new = review.add_synset("grève", FORMATION, "plage de galets")
    (path,) = workspace.export("lmf")
    checks = validate(lexicon_in(path), progress_handler=None)
    warned = {code: list(check["items"]) for code, check in checks.items() if check["items"]}
    assert warned == {"W301": [f"graphkit-fr-{FORMATION}"]}  # the new synset's hypernym has no French word
    add_to_wn(path)
    with pytest.warns(wn.WnWarning, match="not available: omw-en:2.0$"):
        french = wn.Wordnet("graphkit-fr")
    published = workspace.links().filter("publish")
    assert {(s.word().lemma(), s.synset().id) for s in french.senses()} == {
        (lemma, f"graphkit-fr-{synset}") for lemma, synset in published.select("lemma", "synset").rows()
    }
    shore = french.synset(f"graphkit-fr-{SHORE}")
    assert shore.translate("omw-en")[0].lemmas() == ["shore"]
    assert "rive" in wn.synsets("shore", lexicon="omw-en", pos="n")[0].translate("graphkit-fr")[0].lemmas()
    above = wn.synsets("geological formation", lexicon="omw-en")[0].ili
    assert [synset.ili for synset in shore.hypernyms()] == [above]
    assert [synset.ili for synset in french.synset(f"graphkit-fr-{new}").hypernyms()] == [above]
    (sense,) = (sense for sense in french.senses("rive") if sense.synset() == shore)
    assert sense.confidence() == 1
    assert sense.counts() == published.filter(lemma="rive", synset=SHORE)["count"].to_list()
    assert sense.examples() and all("rive" in text for text in sense.examples())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("version", ["1.4", "2.0"])
def test_the_tutorials_program_finds_relations(version, results, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(wn.config, "_data_directory", wn.config._data_directory)
    wn.config.data_directory = tmp_path / "wn"
    wn.add(write_english(tmp_path / "en.xml", "omw-en", version, ENGLISH), progress_handler=None)
    monkeypatch.chdir(tmp_path)
    (out := tmp_path / "workspace/out").mkdir(parents=True)
    write_lmf(replace(results, about={"fr": {"id": "shore-fr"}}), "fr", links_of(["rive"]), out / "fr.wn.xml")
    (program,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"))
    exec(program, {})
    assert "['geological formation']" in capsys.readouterr().out
    with pytest.warns(wn.WnWarning, match="not available"):  # without `expand`, of the other version
        assert wn.Wordnet("shore-fr").synsets("rive")[0].hypernyms()


def princetons_notice():
    """From the head of WordNet's own files, without its line numbers and breaks."""
    lines = (princeton_files() / "data.adv").read_text("utf-8").splitlines()
    return " ".join(word for line in lines if line.startswith(" ") for word in line.split()[1:])


def has_notice(text):
    return " ".join(word for word in text.split() if word != "#").count(princetons_notice()) == 1


def test_the_exports_carry_princetons_notice(finished, add_to_wn):
    add_to_wn(finished / "out/fr.wn.xml")
    assert has_notice(wn.Wordnet("graphkit-fr", expand="").lexicons()[0].metadata()["rights"])
    assert all(has_notice((finished / "out" / name).read_text("utf-8")) for name in ("fr.tab", "NOTICE.txt"))


def test_an_inventory_and_a_known_wordnet_give_their_own_terms(results, tmp_path, scratch):
    english = write_english(tmp_path / "en.xml", "my-en", "1", ENGLISH)
    text = english.read_text("utf-8").replace('license=""', 'license="CC BY --> 4.0" citation="A &amp; B"')
    english.write_text(text, "utf-8")
    inventory = load_inventory(english)
    assert "Licence: CC BY --> 4.0\nCite: A & B" in notice(inventory)
    assert has_notice(notice(inventory))

    (tab := tmp_path / "fr.tab").write_text("# WOLF\tfra\t\tCeCILL-C\n", "utf-8")
    (lmf := tmp_path / "fr.xml").write_text(text.replace('language="en"', 'language="fr"'), "utf-8")
    known = [Original(path, ["fr"]) for path in (tab, lmf)]
    results = replace(results, inventory=inventory, originals=lambda: known, decided=None)
    write_notices(results, scratch)
    assert "Title: WOLF\nLicence: CeCILL-C" in scratch.read_text("utf-8")
    for _ in range(2):  # a merged file that is given back gets no second notice
        write_merged(results, known[1], lmf)
    assert has_notice(lmf.read_text("utf-8")) and lexicon_in(lmf)["license"] == "CC BY --> 4.0"


@pytest.mark.skipif(not DTD.exists(), reason="the WN-LMF DTD is not part of the project")
def test_lmf_is_valid_against_the_dtd(workspace):
    with workspace.review() as review:
        review.add_synset("sous-grève", review.add_synset(AWKWARD, SHORE, "a <b> & c"), "plus bas")
    dtd = etree.DTD(DTD)
    assert dtd.validate(etree.parse(workspace.export("lmf")[0])), dtd.error_log


def test_an_empty_wordnet_still_imports(results, scratch, add_to_wn):
    write_lmf(results, "fr", links_of([]), scratch)
    add_to_wn(scratch)
    assert wn.Wordnet("graphkit-fr", expand="").words() == []


def test_title_and_licence_are_hers_and_are_remembered(workspace, cli):
    path = workspace.path / "out/fr.wn.xml"
    assert lexicon_in(path)["license"] == lexicon_in(path)["email"] == ""
    title = 'L\'"eau" <&> {}'
    options = [
        "--title",
        title,
        "--license",
        "CC0",
        "--email",
        "a@example.org",
        "--id",
        "fra-wn",
        "--no-examples",
    ]
    assert cli("export", "-w", workspace.path, *options).status == 0
    workspace.describe_wordnet("fra", version="2.0")
    workspace.export()
    lexicon = lexicon_in(path)
    stated = [lexicon[name] for name in ("label", "license", "email", "id", "version")]
    assert stated == [title, "CC0", "a@example.org", "fra-wn", "2.0"]
    assert "<Example>" not in path.read_text("utf-8")
    assert (workspace.path / "out/fr.tab").read_text("utf-8").startswith(f"# {title}\tfra\t\tCC0\n")
    for option, value in (
        ("--id", "my wordnet"),
        ("--lang", "es"),
        ("--format", "pdf"),
        ("--version", "a:b"),
    ):
        refused = cli("export", "-w", workspace.path, option, value)
        assert refused.status == 2 and value in refused.err


def test_nltk_loads_the_tab_file(workspace):
    wordnet = nltk_wordnet()
    with (workspace.path / "out/fr.tab").open(encoding="utf-8") as file:
        wordnet.custom_lemmas(file, "fra")
    published = workspace.links().filter("publish").select("lemma", "synset").rows()
    assert published
    for lemma, synset in published:
        assert lemma.replace(" ", "_") in wordnet.of2ss(synset).lemma_names("fra")


def test_with_another_inventory_ids_are_its_own_and_the_tab_file_goes_by_ili(example, tmp_path):
    with Workspace(tmp_path / "workspace") as workspace:
        workspace.load(*example, wordnet=write_english(tmp_path / "en.xml", "my-en", "2027", ENGLISH))
        workspace.tag("first-sense")
        with workspace.review() as review:
            review.accept("rivage", "my-en-i86178")
            review.add_synset("grève", "my-en-i86178", "plage de galets")
        lmf, tab = workspace.export(["lmf", "tab"])
    assert f"{SHORE}\tfra:lemma\trivage\n" in tab.read_text("utf-8")
    assert not re.search("my-en-i|grève", tab.read_text("utf-8"))
    assert [(one["id"], one["version"]) for one in lexicon_in(lmf)["requires"]] == [("my-en", "2027")]
    assert ("graphkit-fr-my-en-i86178", "i86178") in [(s["id"], s["ili"]) for s in lexicon_in(lmf)["synsets"]]


def test_graphml_is_the_networkx_graph(workspace):
    graph, read = workspace.to_networkx(), nx.read_graphml(workspace.export("graphml")[0])
    assert set(read.edges) == set(graph.edges())
    assert dict(read.nodes(data=True)) == dict(graph.nodes(data=True))
    assert read.edges["fr:rive:n", "en:bank:n"]["type"] == "ALIGNED_TO"
    assert read.edges["en:bank:n", BANK]["type"] == "HAS_SENSE"
    linked = {
        (one, two): edge["confidence"] for one, two, edge in read.edges(data=True) if "confidence" in edge
    }
    assert linked == {row[:2]: row[2] for row in workspace.links()["source", "synset", "confidence"].rows()}


@SEEDED
@always(words=AWKWARD)
@given(words=word_lists)
def test_any_word_survives_lmf(results, scratch, words):
    write_lmf(results, "fr", links_of(words), scratch)
    entries = lexicon_in(scratch)["entries"]
    found = {entry["lemma"]["writtenForm"]: entry["senses"][0]["examples"][0]["text"] for entry in entries}
    assert found == {word: f"la {word} ." for word in words}
    ids = etree.parse(scratch).xpath("//@id")
    assert len({etree.QName(name).localname for name in ids}) == len(ids)  # QName refuses what is no XML name


@SEEDED
@always(words=AWKWARD)
@given(words=word_lists)
def test_any_word_survives_the_tab_file(results, scratch, words):
    write_tab(results, "fr", links_of(words), scratch)
    rows = [
        line.split("\t") for line in scratch.read_text("utf-8").split("\n")[:-1] if not line.startswith("#")
    ]
    assert sorted(rows) == sorted([SHORE, "fra:lemma", word] for word in words)


@SEEDED
@always(words=AWKWARD)
@given(words=word_lists)
def test_any_word_survives_csv_and_is_no_formula(scratch, words):
    write_links_tsv(links_of(words, gloss='a\t"b"\r\nc'), scratch)
    with scratch.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter="\t")
    assert " ".join(header[:11]) == "lemma pos synset ili confidence count known review publish via gloss"
    assert [re.sub("^'(?='*[=+@-])", "", row[0]) for row in rows] == words
    assert {tuple(row[4:11]) for row in rows} == {("0.75", "2", "false", "", "true", "shore", 'a\t"b"\r\nc')}
    assert not any(cell.startswith(tuple("=+@-")) for row in rows for cell in row)


@SEEDED
@always(words=AWKWARD)
@given(words=word_lists)
def test_any_word_survives_graphml(results, scratch, words):
    write_graphml(results, links_of(words), scratch)
    graph = nx.read_graphml(scratch)
    assert sorted(
        graph.nodes[word]["written"] for word in graph.predecessors(SHORE) if word[0] == "f"
    ) == sorted(words)


def test_a_huge_example_and_control_characters_break_no_reader(results, scratch):
    text = "x\x01" * 70_000
    links = links_of(
        ["x"], examples=[dict.fromkeys(["english", "translation", "english_word", "source_word"], text)]
    )
    write_lmf(results, "fr", links, scratch)
    assert etree.parse(scratch).findtext(".//Example") == text.replace("\x01", "\ufffd")
    write_links_tsv(links, scratch)
    with scratch.open(encoding="utf-8", newline="") as file:
        assert len(list(csv.reader(file, delimiter="\t"))) == 2
