"""The token-level exports, on a seeded corpus of awkward words, each read back by an independent reader."""

import json
import os
import random
import shutil
import subprocess
import sys

import conllu
import pyarrow.parquet
import pytest
from export_toy import AWKWARD
from lxml import etree

from graphkit import Workspace
from graphkit.inventory import nltk_wordnet

SENTENCES = 5_200  # more than one shard
NOUNS = {"shore": "rive", "doctor": "médecin", "river": "fleuve", "apple": "pomme"}


def random_sentence(chance, number, noun):
    """The noun comes first, so that the links 0-0 are right."""
    words = [noun, *chance.sample(AWKWARD, 2)]
    rows = [
        [n, word, word, "SYM" if n > 1 else "NOUN", "Xp", "Case=Nom", n - 1, "dep", "_", "Own=1"]
        for n, word in enumerate(words, 1)
    ]
    rows.insert(1, ["2-3", "du", *"_" * 8])
    comments = [f"# sent_id = s{number}", f"# note = {chance.choice(AWKWARD)}"]
    return "\n".join([*comments, *("\t".join(map(str, row)) for row in rows)]) + "\n\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("awkward"), random.Random(7)
    pairs = chance.choices(list(NOUNS.items()), k=SENTENCES)
    for lang, nouns in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
        text = "".join(random_sentence(chance, number, noun) for number, noun in enumerate(nouns))
        (folder / f"odd.{lang}.conllu").write_text(text, "utf-8")
    (folder / "links").write_text("0-0\n" * SENTENCES)
    with Workspace(folder) as workspace:
        workspace.load(*folder.glob("*.conllu"), alignments=[folder / "links"])
        workspace.tag("first-sense")
        workspace.export("all")
    return folder


@pytest.fixture(scope="module", params=["en", "fr"])
def side(request, folder):
    """The side's language, its input and its output as `conllu` reads them."""
    texts = (path / f"odd.{request.param}.conllu" for path in (folder, folder / "out"))
    return request.param, *(conllu.parse(path.read_text("utf-8")) for path in texts)


def forms_and_synsets(sentences):
    return [[(t["form"], t["misc"].get("Synset")) for t in s if isinstance(t["id"], int)] for s in sentences]


def test_conllu_keeps_the_input_and_adds_tags(side):
    lang, given, written = side
    english = {word: noun for noun, french in NOUNS.items() for word in (noun, french)}
    firsts = {word: nltk_wordnet().synsets(noun, "n")[0] for word, noun in english.items()}
    assert len(written) == SENTENCES
    assert written[0].metadata["method"] == "first-sense"
    for before, after in zip(given, written, strict=True):
        assert before.metadata.items() <= after.metadata.items()
        assert [{**t, "misc": (t["misc"] or {}).get("Own")} for t in after] == [
            {**t, "misc": (t["misc"] or {}).get("Own")} for t in before
        ]
        misc = after[0]["misc"]
        assert misc["Synset"] == f"{firsts[after[0]['form']].offset():08d}-n"
        assert misc.get("Aligned") == ("1" if lang == "fr" else None)
        assert misc.get("SenseKey", "").startswith(f"{after[0]['form']}%1") == (lang == "en")


def test_senseval_has_the_same_tags(side, folder):
    lang, _, written = side
    keys = dict(map(str.split, (folder / f"out/odd.{lang}.key.txt").read_text("utf-8").splitlines()))
    tree = etree.parse(folder / f"out/odd.{lang}.data.xml")
    assert list(keys) == tree.xpath("//instance/@id")
    assert [[(word.text, keys.get(word.get("id"))) for word in s] for s in tree.iter("sentence")] == [
        [
            (t["form"], t["misc"].get("SenseKey", t["misc"].get("Synset")))
            for t in s
            if isinstance(t["id"], int)
        ]
        for s in written
    ]


def test_json_lines_have_the_same_tags(side, folder):
    lang, _, written = side
    with (folder / f"out/odd.{lang}.jsonl").open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    assert [row["sentence"] for row in rows] == list(range(1, SENTENCES + 1))
    tags = [{tag["first"]: tag["synset"] for tag in row["tags"]} for row in rows]
    found = [
        [(form, at.get(n)) for n, form in enumerate(r["tokens"], 1)] for r, at in zip(rows, tags, strict=True)
    ]
    assert found == forms_and_synsets(written)


def test_parquet_has_the_same_tags(side, folder):
    lang, _, written = side
    rows = pyarrow.parquet.read_table(folder / f"out/odd.{lang}.parquet").to_pylist()
    assert [(row["sentence"], row["token"], row["form"], row["synset"]) for row in rows] == [
        (number, n, *token)
        for number, tokens in enumerate(forms_and_synsets(written), 1)
        for n, token in enumerate(tokens, 1)
    ]


def test_links_are_the_same_in_json_lines_and_parquet(folder):
    lines = (folder / "out/fr.links.jsonl").read_text("utf-8").split("\n")[:-1]
    rows = pyarrow.parquet.read_table(folder / "out/fr.links.parquet").to_pylist()
    assert list(map(json.loads, lines)) == rows
    assert {row["via"][0]: row["lemma"] for row in rows} == NOUNS


def test_a_multiword_is_one_unit_and_an_empty_sentence_keeps_its_place(tmp_path):
    (tmp_path / "a.en").write_text("The meeting took place.\nThe shore.\nThe river.\n")
    (tmp_path / "a.fr").write_text("La réunion a eu lieu.\n\nLe fleuve.\n", "utf-8")
    with Workspace(tmp_path) as workspace:
        workspace.load(tmp_path / "a.en", tmp_path / "a.fr")
        workspace.tag("first-sense")
        workspace.export("all")
    english, french = (
        conllu.parse((tmp_path / f"out/a.{lang}.conllu").read_text("utf-8")) for lang in ("en", "fr")
    )
    assert [token["misc"]["Span"] for token in english[0][2:4]] == ["3-4", "3-4"]
    assert [token["form"] for token in french[1]] == ["_"]
    assert (
        etree.parse(tmp_path / "out/a.en.data.xml").findtext(".//instance[@lemma='take_place']")
        == "took place"
    )
    assert etree.parse(tmp_path / "out/a.fr.data.xml").xpath("//sentence/@id") == ["d000.s000", "d000.s002"]
    second = json.loads((tmp_path / "out/a.fr.jsonl").read_text("utf-8").splitlines()[1])
    assert second == {"sentence": 2, "text": "", "tokens": [], "tags": []}


def test_its_own_output_loaded_again_is_written_the_same(finished, tmp_path):
    files = sorted((finished / "out").glob("*.conllu"))
    for round in ("first", "second"):
        with Workspace(tmp_path / round) as workspace:
            workspace.load(*files)
            workspace.tag("first-sense")
            files = workspace.export("conllu")
    for path in files:
        text = path.read_text("utf-8")
        assert text == (tmp_path / "first/out" / path.name).read_text("utf-8")
        assert text.count("# method") == 1 and max(line.count("Synset=") for line in text.split("\n")) == 1


def test_the_usual_files_are_written_by_default(finished):
    names = ["fr.links.tsv", "fr.tab", "fr.wn.xml", "report.html", "shore.en.conllu", "shore.fr.conllu"]
    assert sorted(path.name for path in (finished / "out").iterdir()) == ["NOTICE.txt", *names]


def test_another_process_with_other_threads_writes_the_same_bytes(workspace):
    first = {path.name: path.read_bytes() for path in workspace.export("all")}
    workspace.close()
    shutil.rmtree(workspace.path / "out")
    command = [sys.executable, "-c", "from graphkit.commands import main; main()", "export", "-f", "all"]
    threads = {"GRAPHKIT_THREADS": "3", "POLARS_MAX_THREADS": "3", "GRAPHKIT_WORKSPACE": str(workspace.path)}
    subprocess.run(command, env=os.environ | threads, check=True, capture_output=True)
    assert [
        name for name, held in first.items() if (workspace.path / "out" / name).read_bytes() != held
    ] == []
