"""Audits and their estimates, publishing at another cutoff, and definitions and gaps in WN-LMF."""

import csv
import io
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import wn
from conftest import results_in, review_in
from export_toy import BANK, SHORE, links_of
from lxml import etree
from test_export_wordnet import DTD
from test_review_team import BOAT, applied, refilled, reviews

from graphkit import InputError
from graphkit.commands import terminal
from graphkit.export.lmf import write_lmf
from graphkit.export.merged import write_merged
from graphkit.inventory.known import Original
from graphkit.review import audit
from graphkit.review.results import Results

SIZES = [9000, 2500, 1200, 900, 700, 600, 600, 500, 400, 100]
SURE = {"known": {"known": True}, "accepted": {"review": "accepted"}}
RIGHT = [0.02, 0.1, 0.2, 0.3, 0.45, 0.55, 0.7, 0.8, 0.9, 0.98]


@pytest.mark.parametrize(("drawn", "answered"), [(200, 200), (200, 40), (15, 15)])
def test_the_interval_covers_the_truth(drawn, answered):
    random, bands = np.random.default_rng(0), np.repeat(range(10), np.array(SIZES) // 5)
    right = random.random(len(bands)) < np.take(RIGHT, bands)
    sizes, points = dict(enumerate(np.bincount(bands))), []
    for _ in range(200):
        sample = audit.stratified(bands, drawn, random)[:answered]
        points.append(
            audit.precision_from(5, sizes, {b: list(right[sample][bands[sample] == b]) for b in sizes})
        )
    truth = right[bands >= 5].mean()
    assert np.mean([point["low"] <= truth <= point["high"] for point in points]) >= 0.93
    assert np.mean([point["precision"] for point in points]) == pytest.approx(truth, abs=0.03)
    assert np.mean([point["high"] - point["low"] for point in points]) < 2.6 / answered**0.5


@pytest.fixture
def links(monkeypatch):
    """Ninety links at 0.55 and ten at 0.95, which a test may replace."""
    now = [
        pl.concat(
            links_of([f"w{at}" for at in span], confidence=c)
            for span, c in ((range(90), 0.55), (range(90, 100), 0.95))
        )
    ]
    monkeypatch.setattr(Results, "links", lambda results: now[0])
    return now


def judge(review, sample):
    with review.together():
        for lemma, confidence, ticket in sample["lemma", "confidence", "audit"].rows():
            (review.accept if confidence > 0.9 else review.reject)(lemma, SHORE, audit=ticket)


def test_only_sampled_links_count_each_by_its_weight_at_the_draw(by, links):
    review = by("Ana")
    review.accept("w0", SHORE)
    assert audit.estimate(review.results, "fr") is None
    first = review.audit(20)
    assert first.equals(review.audit(20)) and not first.equals(by("Ben").audit(20))
    judge(review, first)
    judge(review, second := review.audit(20))
    assert not {*first["lemma"]} & {*second["lemma"]}
    # As if the tagger had learned from the rejections.
    learned = pl.col("lemma").is_in(first.filter(confidence=0.55)["lemma"].head(10).implode())
    links[0] = links[0].with_columns(confidence=pl.when(learned).then(0.01).otherwise("confidence"))
    found = audit.estimate(review.results, "fr")
    assert (found["judged"], found["precision"], found["changed"]) == (40, 0.1111, False)
    assert audit.cutoff_for(review.results, "fr", 0.8)["confidence"] == 0.9
    with pytest.raises(InputError, match="too few to promise 95%"):
        audit.cutoff_for(review.results, "fr", 0.95)
    links[0] = links[0].tail(50)
    assert audit.estimate(review.results, "fr")["changed"]


def test_known_links_and_those_reviewed_by_choice_do_not_flatter_it(by, links):
    lifted = [
        links_of([f"{name}{at}" for at in range(500)], confidence=0.99, **cells)
        for name, cells in SURE.items()
    ]
    links[0] = pl.concat([links[0], *lifted])
    judge(review := by("Ana"), sample := review.audit(500))
    assert sample.height == 100 and audit.estimate(review.results, "fr")["precision"] == 0.1


def test_a_disputed_link_is_half_right_and_a_corrected_one_is_wrong(by, links):
    links[0] = links[0].tail(4)
    judge(ana := by("Ana"), ana.audit(4))
    by("Ben").reject("w96", SHORE)
    by("Ben").correct("w97", "w", pos="n")
    assert audit.estimate(ana.results, "fr")["precision"] == 2.5 / 4
    with pytest.raises(InputError, match=r"best is 62\.5%, from 0\.9"):
        audit.cutoff_for(ana.results, "fr", 0.9)


def test_the_sheet_and_the_terminal_are_blind_and_carry_the_audit(by, folder, links, monkeypatch, capsys):
    review = by()
    review.write_sheet(path := folder / "audit.csv", review.audit(5))
    assert "confidence" not in path.read_text("utf-8") and "0.55" not in path.read_text("utf-8")
    review.read(refilled(path, {"decision": "a"}, {"new lemma": "x"}, {"new sense": BANK}))
    monkeypatch.setattr("sys.stdin", io.StringIO("a\nl\ny\n\na\nr\n"))
    terminal.review_links(review, review.audit(5))
    assert "confidence" not in (shown := capsys.readouterr().out) and "published" not in shown
    assert [one.right for one in audit.judged_links(review.decided, "fr")] == [1, 0, 0, 1, 0, 0]


def test_the_terminal_takes_notes_definitions_and_gaps_and_marks_the_tagged_word(by, monkeypatch, capsys):
    by("Ana").reject("rive", SHORE)
    long = "rive, " * 400 + "\tla rive gauche"
    example = links_of(["rive"])["examples"][0][0] | {"translation": long, "source_start": 2404}
    keys = iter(["t", "hm", "d", "un bord", "o", BOAT, "g", "g"])
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(keys))
    terminal.review_links(review := by("Ben"), links_of(["rive"], examples=[example]))
    shown = " ".join(capsys.readouterr().out.split())
    assert "la \x1b[1;4mrive\x1b[0m gauche" in shown and "Ana: rejected" in shown and "Ben: hm" in shown
    assert review.results.writings().rows() == [("fr", BOAT, "", True), ("fr", SHORE, "un bord", True)]


def test_a_gap_holds_its_links_and_disputes_an_accepted_one(by, folder):
    by("Ana").gap(SHORE)
    assert not applied(folder, [("fr:rive:n", SHORE)]).filter(synset=SHORE)["publish"].any()
    by("Ben").accept("rive", SHORE)
    assert reviews(by()) == {("rive", SHORE): "disputed"} and by().results.writings().is_empty()
    by("Cy", settle=True).gap(SHORE)
    assert reviews(by()) == {("rive", SHORE): "rejected"} and by().results.writings()["gap"].item()


def test_definitions_that_differ_wait_for_a_settlement(by):
    by("Ana").define(SHORE, "un bord"), by("Ben").define(SHORE, "une côte")
    assert by().results.writings().is_empty()
    by("Cy", settle=True).define(SHORE, "une rive")
    assert by().results.writings()["definition"].to_list() == ["une rive"]


def valid(path):
    tree = etree.parse(path)
    if DTD.exists():
        etree.DTD(DTD).assertValid(tree)
    return {
        one.get("ili"): (one.get("lexicalized"), [text.text for text in one if text.get("language") != "en"])
        for one in tree.iter("Synset")
    }


@pytest.mark.filterwarnings("ignore:lexicon dependencies not available")
def test_definitions_and_gaps_reach_wn_lmf_and_merged_files(by, folder, monkeypatch):
    review, results = by(), results_in(folder)
    shore, bank, boat = (review.synsets[one].ili for one in (SHORE, BANK, BOAT))
    review.define(SHORE, "<un> & bord"), review.define(BANK, "une berge"), review.gap(BOAT)
    write_lmf(results, "fr", links_of(["rive"]), path := folder / "fr.xml")
    wanted = {shore: (None, ["<un> & bord"]), bank: (None, ["une berge"]), boat: ("false", [])}
    assert valid(path) == wanted
    monkeypatch.setattr(wn.config, "_data_directory", wn.config._data_directory)
    wn.config.data_directory = folder / "wn"
    wn.add(path, progress_handler=None)
    assert wn.synsets("rive")[0].definition() == "<un> & bord" and not wn.synsets(ili=boat)[0].lexicalized()

    def merged():
        write_merged(results, Original(path, ["fr"]), path)
        return valid(path)

    monkeypatch.setattr(Results, "links", lambda results: links_of(["rive"]))
    path.write_text(
        '<LexicalResource><Lexicon id="my" label="l" language="fr" email="" license="" version="1">'
        '<LexicalEntry id="e"><Lemma writtenForm="rive" partOfSpeech="n"/><Sense id="s" synset="a"/></LexicalEntry>'
        f'<Synset id="a" ili="{shore}"><Definition>mine</Definition></Synset><Synset id="b" ili="{bank}"/>'
        "</Lexicon></LexicalResource>"
    )
    assert merged() == merged() == wanted | {shore: (None, ["<un> & bord", "mine"])}
    review.define(SHORE, "un bord"), review.define(BANK, ""), review.gap(BOAT, False), review.gap(BANK)
    assert merged() == {shore: (None, ["un bord", "mine"]), bank: ("false", []), boat: (None, [])}


def test_an_export_at_another_cutoff_leaves_no_file_that_disagrees(cli, workspace):
    def published():
        with (workspace.path / "out/fr.links.tsv").open(encoding="utf-8") as file:
            return sum(row["publish"] == "true" for row in csv.DictReader(file, delimiter="\t"))

    with pytest.raises(InputError, match="review --audit"):
        workspace.export("tsv", precision=0.9)
    review = review_in(workspace.path, reviewer="Ana")
    with review.together():
        for link in review.audit(500).iter_rows(named=True):
            say = review.accept if link["confidence"] >= 0.7 else review.reject
            say(link["lemma"], link["synset"], audit=link["audit"])
    review_in(workspace.path, reviewer="Ben").accept(*workspace.links()["lemma", "synset"].row(-1))
    workspace.export(["tab", "tsv"])
    assert cli("export", "-w", workspace.path, "-f", "tsv", "--accepted-only").status == 0
    assert published() == (workspace.links()["review"] == "accepted").sum()
    assert not (workspace.path / "out/fr.tab").exists()
    shown = cli("status", "-w", workspace.path).out
    assert "1 disputed" in shown and "95% interval" in shown and "only the accepted links" in shown
    assert "from confidence 0.7" in cli("export", "-w", workspace.path, "-f", "tsv", "--precision", 1).err


def test_a_cutoff_moves_only_links_that_nobody_has_judged_or_held(finished, monkeypatch):
    cases = {
        "sure": {"confidence": 0.9},
        "doubtful": {"confidence": 0.3, "publish": False},
        "accepted": {"confidence": 0.1, "review": "accepted"},
        "disputed": {"confidence": 0.9, "review": "disputed", "publish": False},
        "held": {"confidence": 0.9, "evidence": ["held: a name seen once"], "publish": False},
    }
    table = pl.concat(links_of([lemma], **cells) for lemma, cells in cases.items())
    monkeypatch.setattr(Results, "_read", lambda *_: table)
    for cutoff, wanted in {0.3: "sure doubtful accepted", 0.5: "sure accepted", 2.0: "accepted"}.items():
        links = replace(results_in(finished), cutoffs={"fr": cutoff}).links()
        assert links.filter("publish")["lemma"].to_list() == wanted.split()
