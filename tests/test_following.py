"""Decisions on lemmas that have since changed follow their words, or are listed."""

import csv
import json
from collections import Counter

import polars as pl
import pytest
from conftest import review_in
from export_toy import BANK

from graphkit.base.schemas import empty
from graphkit.base.storage import Tables
from graphkit.inventory import load_inventory
from graphkit.lookup import describe
from graphkit.review import former
from graphkit.review.decisions import read_decisions
from graphkit.review.following import follow
from graphkit.review.words import FORMS, Words

BOAT, POTATO = "02858304-n", "07710616-n"
KNOW, LEARN, DIE, KILL = "00594621-v", "00597915-v", "00358431-v", "01323958-v"
GOVERNMENT, COURT, CASE, NEIGHBOUR = "08050678-n", "08329453-n", "01182654-n", "10352299-n"
# word: its English word, its tokens, and its forms
CORPUS = {
    "tr:bilmek:v": ("know", 40, {"bil": 38, "bilmez": 2}),
    "tr:ölmek:v": ("die", 30, {"öl": 30}),
    "tr:öldürmek:v": ("kill", 20, {"öl": 20}),
    "tr:komşu:n": ("neighbor", 10, {"komşular": 3, "komşuları": 1}),
    "yo:ìjọba:n": ("government", 50, {"ijoba": 9, "ìjoba": 4}),
    "yo:ilé ẹjọ́:n": ("court", 20, {"ẹjọ́": 20}),
    "yo:ẹjọ́:n": ("case", 12, {}),
}


@pytest.fixture
def followed(tmp_path):
    """From rows of decision, lang, lemma, synset and new lemma: each link's verdict, and each move."""
    lexicon = Tables(tmp_path)
    pairs = [(word, f"en:{english}{word[-2:]}", count) for word, (english, count, _) in CORPUS.items()]
    lexicon.write("aligned", pl.DataFrame(pairs, ["source", "target", "count"], orient="row"))
    forms = [(word, *form) for word, (*_, forms) in CORPUS.items() for form in forms.items()]
    lexicon.write("forms", pl.DataFrame(forms, FORMS, orient="row"))
    lexicon.write("SourceWord", pl.DataFrame({"id": list(CORPUS), "written": [w[3:-2] for w in CORPUS]}))

    def run(*rows, own=()):
        file = tmp_path / "decisions.tsv"
        file.write_text("\n".join(["decision,lang,lemma,synset,new_lemma,pos", *rows]), "utf-8")
        inventory = load_inventory()
        found = follow(read_decisions(file, inventory, ["tr", "yo"]), Words([lexicon], [], inventory), own)
        verdicts = {(word.lemma, synset): said for (_, synset), (word, said) in found.reviews().items()}
        return verdicts, [(move.lemma, move.outcome, move.now) for move in found.moves]

    return run


def test_a_sense_follows_to_the_word_that_has_it(followed):
    verdicts, moves = followed(f"accept,tr,öl,{DIE}", f"reject,tr,öl,{KILL}", f"accept,yo,ijoba,{GOVERNMENT}")
    assert verdicts == {
        ("ölmek", DIE): "accepted",
        ("öldürmek", KILL): "rejected",
        ("ìjọba", GOVERNMENT): "accepted",
    }
    assert [move[1] for move in moves] == ["followed"] * 3


def test_a_sense_that_she_added_goes_with_the_words_other_decisions(followed):
    assert followed(f"accept,tr,bil,{LEARN}") == ({("bil", LEARN): "accepted"}, [("bil", "kept", "bilmek")])
    verdicts, _ = followed(f"reject,tr,bil,{KNOW}", f"accept,tr,bil,{LEARN}")
    assert verdicts == {("bilmek", KNOW): "rejected", ("bilmek", LEARN): "accepted"}
    verdicts, moves = followed(f"accept,tr,öl,{DIE}", f"accept,tr,öl,{LEARN}")
    assert ("öl", LEARN) in verdicts and ("öl", "kept", "ölmek, öldürmek") in moves


@pytest.mark.parametrize(("decision", "outcome"), [("reject", "unmatched"), ("accept", "kept")])
def test_half_a_multiword_carries_nothing(followed, decision, outcome):
    verdicts, moves = followed(f"{decision},yo,ẹjọ́,{COURT}", f"accept,yo,ẹjọ́,{CASE}")
    assert verdicts == {("ẹjọ́", COURT): f"{decision}ed", ("ẹjọ́", CASE): "accepted"}
    assert moves == [("ẹjọ́", outcome, "ilé ẹjọ́")]


@pytest.mark.parametrize(
    ("rows", "verdicts", "outcomes"),
    [
        ("accept ijoba, reject ìjoba", {"ìjọba": "accepted"}, "followed overruled"),
        ("accept ìjọba, reject ijoba", {"ìjọba": "accepted"}, "overruled"),
        ("accept ijoba, reject ìjọba", {"ìjọba": "rejected"}, "overruled"),
        ("accept ijoba, clear ìjọba", {}, "overruled"),
        ("clear ìjọba, accept ijoba", {"ìjọba": "accepted"}, "followed"),
        ("accept ijoba, clear ijoba", {}, ""),
        ("reject ìjọba, accept ijoba", {"ìjọba": "rejected", "ijoba": "accepted"}, "kept"),
    ],
)
def test_decisions_that_meet(followed, rows, verdicts, outcomes):
    found, moves = followed(*(f"{row.replace(' ', ',yo,')},{GOVERNMENT}" for row in rows.split(", ")))
    assert {lemma: said for (lemma, _), said in found.items()} == verdicts
    assert [move[1] for move in moves] == outcomes.split()


def test_corrections(followed):
    accept = f"accept,tr,bil,{KNOW}"
    assert followed("correct,tr,bil,,bilmek,v", accept) == ({("bilmek", KNOW): "accepted"}, [])
    assert followed("correct,tr,bil,,bilme,v", accept) == (
        {("bilme", KNOW): "accepted"},
        [("bil", "followed", "bilmek")],
    )
    assert followed(accept, "correct,tr,bilmek,,bilmemek,v")[0] == {("bilmemek", KNOW): "accepted"}
    assert followed("correct,tr,komşuları,,komşular,n", f"accept,tr,komşu,{NEIGHBOUR}") == (
        {("komşu", NEIGHBOUR): "accepted"},
        [("komşuları", "unmatched", "komşu")],
    )


def test_her_own_word_stays(followed):
    verdicts = {("komşular", NEIGHBOUR): "accepted"}
    assert followed(f"accept,tr,komşular,{NEIGHBOUR}", own=["tr:komşular:n"]) == (verdicts, [])


def decided(workspace):
    return set(workspace.links().filter(pl.col("review") != "").select("lemma", "synset", "review").rows())


def test_they_reach_the_links_and_the_list_and_the_file_stays(cli, workspace):
    text = f"decision\tlemma\tsynset\nreject\tbateaux\t{BOAT}\nreject\t=gone\t{BANK}\n"
    (file := workspace.path / "decisions.tsv").write_text(text)
    assert "a new lemma: 1. Not followed: 1" in cli("export", "-w", workspace.path).err
    assert decided(workspace) == {("bateau", BOAT, "rejected"), ("=gone", BANK, "rejected")}
    with (workspace.path / "out/fr.moved.tsv").open(encoding="utf-8") as listed:
        rows = [(row["lemma"], row["outcome"], row["now"]) for row in csv.DictReader(listed, delimiter="\t")]
    assert rows == [("'=gone", "unmatched", ""), ("bateaux", "followed", "bateau")]
    assert "1 followed, 1 unmatched" in cli("status", "-w", workspace.path).out
    assert file.read_text() == text


def test_a_word_added_in_review_is_no_old_lemma(workspace, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text(f"lemma,synset,decision,check\nbateaux,{BANK},accept,\n")
    with workspace.review() as review:
        review.accept("bateaux", BOAT)
        review.read(sheet)
        review.read(sheet)
        assert len(review.steps) == 2
    assert decided(workspace) == {("bateaux", BOAT, "accepted"), ("bateaux", BANK, "accepted")}


def test_nor_is_one_that_was_added_under_an_earlier_release(workspace):
    with workspace.review() as review:
        review.accept("bateaux", BOAT)
    (workspace.path / "decisions.tsv").write_text(f"decision\tlemma\tsynset\naccept\tbateaux\t{BOAT}\n")
    manifest = workspace.path / "workspace.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"release": "earlier"}))
    workspace.export("tsv")
    assert decided(workspace) == {("bateaux", BOAT, "accepted")}


def test_show_finds_a_word_by_a_form_that_no_lemmatiser_knows(workspace, tmp_path):
    Tables(tmp_path).write("forms", pl.DataFrame([("fr:rive:n", "ryves", 1)], FORMS, orient="row"))
    Tables(tmp_path).write("aligned", pl.DataFrame({"source": ["fr:rive:n"]}))
    store, inventory = workspace.session.settle_graph(), load_inventory()
    found = describe(store, inventory, {"fr": Tables(tmp_path)}, "Ryves", None)
    assert [entry["word"] for entry in found] == ["fr:rive:n"]


def test_decisions_follow_back_when_the_lists_that_taught_their_lemmas_go(workspace, tmp_path):
    (forms := tmp_path / "fra").write_text("nef\tbateau\tN;SG\nnef\tbateaux\tN;PL\n", "utf-8")
    (profile := tmp_path / "fr.toml").write_text('phrases = ["pomme de terre"]', "utf-8")
    workspace.tag(lemmas=forms, profile=profile)
    review = review_in(workspace.path)
    review.reject("nef", BOAT), review.accept("pomme de terre", POTATO)
    workspace.tag(lemmas=[], profile=[])
    expected = {("bateau", BOAT, "rejected"), ("pomme de terre", POTATO, "accepted")}
    assert decided(workspace) == expected
    workspace.unload()
    assert set(workspace.session.state().stage("former").read("former")["old"]) <= {
        "fr:nef:n",
        "fr:pomme de terre:n",
    }


def test_former_lemmas_are_traced_by_their_tokens():
    def pairs(*words):
        rows = [(at, 0, "en:x:n", 0, word.count(" "), word, True) for at, word in enumerate(words)]
        return pl.DataFrame(rows, former.COLUMNS, orient="row")

    def step(record, old, new):
        return former.extended(record, former.changes([(pairs(*old), pairs(*new))]), Counter(new))

    first, second, third = ["a b", "c", "d", "d"], ["a", "d", "d", "d"], ["e", "c", "d", "d"]
    record = step(empty(former.FORMER), first, second)
    assert record.rows() == [("a b", "a", 1, True, True), ("c", "d", 1, False, False)]
    later = step(record, second, third).filter("most")["old", "source", "part"].rows()
    assert later == [("a", "e", False), ("a b", "a", True), ("a b", "e", True), ("d", "c", False)]
