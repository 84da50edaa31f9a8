"""Decisions: what they do, that they last, and that the file reads as people save it."""

import shutil

import polars as pl
import pytest
from conftest import review_in
from export_toy import AWKWARD, BANK, FORMATION, SEEDED, SHORE, word_lists, write_english
from hypothesis import example as always
from hypothesis import given

from graphkit import InputError, WorkspaceError
from graphkit.inventory.known import KNOWN
from graphkit.review.applying import with_verdicts
from graphkit.review.rows import tidy

RIDGE = "09213434-n"
IN_GRAPH = "MATCH (w:SourceWord)-[l:LINKED_TO]->(s:Synset) WHERE l.review <> '' RETURN w.id, s.id, l.review, l.publish"


def decided(workspace):
    rows = workspace.links().filter(pl.col("review") != "")
    in_graph = {tuple(row.values()) for row in workspace.rows(IN_GRAPH)}
    assert in_graph == set(rows["source", "synset", "review", "publish"].rows())
    return {(lemma, synset): review for lemma, synset, review in rows["lemma", "synset", "review"].rows()}


@pytest.fixture(scope="module")
def light(finished, tmp_path_factory):
    """A workspace with a folder of its own for decisions, for tests that need no graph."""
    root = tmp_path_factory.mktemp("light")
    (root / "stages").symlink_to(finished / "stages")
    shutil.copy(finished / "workspace.json", root)
    return root


@pytest.fixture
def file(light):
    (light / "decisions.tsv").unlink(missing_ok=True)
    return light / "decisions.tsv"


def reviews(folder):
    return {
        (word.lemma, synset): said
        for (_, synset), (word, said) in review_in(folder).decided.reviews().items()
    }


def test_decisions_show_at_once_and_outlast_everything(workspace, example):
    tags = workspace.session.state().stages["tags"]
    with workspace.review() as review:
        review.accept("rive", "bank.n.01")
        review.reject("rive", "i86178")
        review.accept("berge", BANK)
        new = review.add_synset(["grève"], FORMATION, "plage de galets")
    wanted = {("rive", BANK): "accepted", ("rive", SHORE): "rejected", ("berge", BANK): "accepted"}
    wanted["grève", new] = "accepted"
    assert decided(workspace) == wanted
    assert workspace.session.state().stages["tags"] == tags
    tab = workspace.export("tab")[0].read_text("utf-8")
    assert f"{BANK}\tfra:lemma\tberge\n" in tab and f"{SHORE}\tfra:lemma\trive\n" not in tab

    saved = (workspace.path / "decisions.tsv").read_bytes()
    workspace.unload("shore")
    workspace.load(*example)
    workspace.tag("random", min_confidence=1)  # which proposes none of them
    workspace.close()
    shutil.rmtree(workspace.path / "graph")
    assert decided(workspace) == wanted
    above = workspace.rows("MATCH (:Synset {id: $id})-[:IS_A]->(s:Synset) RETURN s.id AS id", {"id": new})
    assert above == [{"id": FORMATION}]
    assert (workspace.path / "decisions.tsv").read_bytes() == saved


def test_decisions_follow_the_ili_into_another_inventory(workspace, example, tmp_path):
    with workspace.review() as review:
        review.reject("rive", SHORE)
        review.accept(
            "grève", review.add_synset("galet", "apple.n.01", "under a synset that will be missing")
        )
        new = review.add_synset("estran", SHORE, "partie du littoral")
    workspace.load(*example, wordnet=write_english(tmp_path / "en.xml", "my", "1", ["shore", "bank"]))
    workspace.tag("first-sense")
    assert decided(workspace) == {("rive", "my-i86178"): "rejected", ("estran", new): "accepted"}
    assert review_in(workspace.path).decided.unplaced == 3


def test_decisions_are_evidence_for_the_next_tagging(workspace):
    def tagged(synset):
        return workspace.links().filter(lemma="rive", synset=synset)["count"].sum()

    before = tagged(BANK), tagged(RIDGE)
    with workspace.review() as review:
        review.reject("rive", BANK)
        review.accept("rive", RIDGE)
    workspace.tag()
    assert tagged(BANK) < before[0] and tagged(RIDGE) > before[1]


def test_a_corrected_lemma_merges_and_another_sense_takes_the_examples(workspace):
    before = workspace.links()
    counts = dict(before.filter(lemma="rive")["synset", "count"].rows())
    with workspace.review() as review:
        review.correct("rive", "Berge", synset=BANK)
        review.correct("médecin", "rive", pos="noun")
        review.correct("forêt", "bois", pos="n")
        review.correct("bois", "forêt", pos="n")
        review.reject("rive", SHORE)
        review.accept("rive", "shore.n.02")
    links = workspace.links()
    assert links.filter(lemma="Berge")["source", "synset", "count"].rows() == [
        ("fr:berge:n", BANK, counts[BANK])
    ]
    assert links.filter(lemma="médecin").is_empty() and links.filter(lemma="bois", pos="n").is_empty()
    assert links["count"].sum() == before["count"].sum()
    assert not links.select("source", "synset").is_duplicated().any()
    chosen = links.filter(lemma="rive", review="accepted").row(0, named=True)
    assert chosen["examples"] == links.filter(lemma="rive", synset=SHORE)["examples"].to_list()[0]
    assert workspace.to_networkx().has_edge("fr:berge:n", "en:bank:n")


def test_the_tagger_hears_of_a_corrected_word_under_its_old_lemma(light, file):
    review = review_in(light)
    review.correct("rives", "rive", pos="n")
    review.reject("rive", SHORE)
    known = pl.DataFrame([("fr:rive:n", SHORE)], KNOWN, orient="row").with_columns(right=True)
    verdicts = with_verdicts(known, review.decided)
    assert verdicts.rows() == [("fr:rive:n", SHORE, False), ("fr:rives:n", SHORE, False)]


def test_undo_only_appends_and_brings_back_the_earlier_decision(light, file):
    review = review_in(light)
    review.accept("rive", SHORE)
    review.reject("rive", SHORE)
    review.add_synset(["a", "b"], SHORE, "c")
    before = file.read_bytes()
    review.undo(), review.undo()
    assert reviews(light) == {("rive", SHORE): "accepted"}
    assert file.read_bytes().startswith(before)
    review.clear("rive", SHORE)
    assert reviews(light) == {}


SAVED = {
    "crlf and no last newline": lambda text: text.replace("\n", "\r\n").rstrip("\r\n").encode(),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows": lambda text: text.encode("cp1252"),
    "semicolons": lambda text: text.replace("\t", ";").encode(),
    "trimmed": lambda text: "\n\n".join(line.rstrip() for line in text.split("\n")).encode(),
    "decomposed": lambda text: text.replace("é", "e\u0301").encode(),
    "columns reversed": lambda text: "".join(
        "\t".join(line.split("\t")[::-1]) + "\n" for line in text.splitlines()
    ).encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_the_file_is_read_and_continued_as_she_saved_it(light, file, save):
    review_in(light).accept("côté", SHORE, note="c'est à vérifier, déjà vu près du lac")
    file.write_bytes(held := save(file.read_text("utf-8")))
    review_in(light).reject("jetée", BANK, note='a; "b"')
    assert file.read_bytes().startswith(held)
    assert reviews(light) == {("côté", SHORE): "accepted", ("jetée", BANK): "rejected"}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("maybe\tfr\trive\tn\tshore.n.01", "'maybe' is no decision"),
        ("accept fr rive n shore.n.01", "is no decision"),
        ("accept\tfr\trive\tn\t09433443-n", "has no synset '09433443-n'"),
        (f"accept\tfr\trive\tn\t{BANK}\ti86178", "different synsets"),
        ("accept\tfr\trive\tv\tshore.n.01", "given as verb"),
        ("accept\tfr\t\tn\tshore.n.01", "lemma is missing"),
        ("accept\tfr\trive\tn", "synset of 'rive' is missing"),
        ('accept\tfr\t"rive\tn\tshore.n.01', "quotation mark"),
        ("new\tfr\t\tn\tshore.n.01", "needs its hypernym"),
    ],
)
def test_a_mistake_is_named_with_its_line(light, file, row, message):
    review_in(light).accept("rive", SHORE)
    file.write_text(f"{file.read_text('utf-8')}{row}\n", "utf-8")
    with pytest.raises(InputError, match=f"decisions.tsv, line 4: .*{message}"):
        review_in(light)


def test_a_row_typed_by_hand_reaches_the_next_export(workspace):
    (workspace.path / "decisions.tsv").write_text("Decision,Lemma,Synset\nYes, rivage , shore.n.01\n")
    assert f"{SHORE}\tfra:lemma\trivage\n" in workspace.export("tab")[0].read_text("utf-8")


def test_a_newer_format_is_refused(light, file):
    review_in(light).accept("rive", SHORE)
    file.write_text(file.read_text("utf-8").replace("format 2", "format 3"), "utf-8")
    with pytest.raises(WorkspaceError, match="Upgrade"):
        review_in(light)


@SEEDED
@always(words=AWKWARD)
@given(words=word_lists)
def test_any_word_survives_the_file(light, words):
    (light / "decisions.tsv").unlink(missing_ok=True)
    words = [word for word in map(tidy, words) if word]
    review = review_in(light)
    with review.together():
        for word in words:
            review.accept(word, SHORE, note=word)
    assert reviews(light) == {(word, SHORE): "accepted" for word in words}
