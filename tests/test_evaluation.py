"""Scorers, on gold data whose scores can be counted by hand."""

import pytest

from graphkit import Workspace
from graphkit.evaluation import interval

# Sentences 1 and 21 of the example, whose *bank* is the slope and the institution. *River* gets a wrong key.
KEY = "1\t5\t09213565-n\n21\t2\t08420278-n 02787772-n\n1\t8\t09433442-n\n21\t4\t99999999-n\n"
SENSEVAL = """<corpus><text>
<sentence><wf>The</wf><instance id="b">bank</instance><wf>lends</wf><instance id="d">money</instance>
<wf>to the farmer</wf><wf>.</wf></sentence>
<sentence><wf>We walked</wf><wf>along</wf><wf>the</wf><instance id="a">bank</instance><wf>of</wf><wf>the</wf>
<instance id="c">river</instance></sentence></text></corpus>"""
SENSEVAL_KEY = "a bank%1:17:01::\nb bank%1:14:00::\nc shore%1:17:00::\nd money%1:99:99::\n"
SEMCOR = """<contextfile concordance=brown><context filename=br-a01><p pnum=1><s snum=1>
<wf cmd=ignore>We_walked_along_the</wf><wf cmd=done pos=NN lemma=bank wnsn=1 lexsn=1:17:01::>bank</wf>
<wf cmd=ignore>of_the</wf><wf cmd=done lemma=shore lexsn=1:17:00::>river</wf><punc>.</punc></s><s snum="2">
<wf>The</wf><wf lemma="bank" lexsn="1:06:00::;1:14:00::">bank</wf><wf>lends</wf>
<wf lemma="money" lexsn="1:99:99::">money</wf><wf>to_the_farmer</wf></s></p></context></contextfile>"""


def written(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return [folder / name for name in files]


@pytest.mark.parametrize("files", [{"key": KEY}, {"key": SENSEVAL_KEY, "xml": SENSEVAL}, {"br-a01": SEMCOR}])
def test_senses_in_every_gold_format(cli, finished, tmp_path, files):
    scores = cli("evaluate", "senses", *written(tmp_path, files), "-w", finished, "--json").json
    expected = {
        "instances": 4,
        "unknown_keys": 1,
        "coverage": 100,
        "f1": 50,
        "noun_f1": 50,
        "first_sense_f1": 25,
    }
    assert {name: scores[name] for name in expected} == expected
    assert scores["f1_low"] < 50 < scores["f1_high"]
    assert "random_f1" in scores


def test_senses_of_a_translation(cli, finished, tmp_path):
    key = written(tmp_path, {"key": "1\t8\t09213565-n\n21\t2\t08420278-n\n1\t7\t09213565-n\n"})
    scores = cli("evaluate", "senses", *key, "--lang", "fr", "-w", finished, "--json").json
    assert (scores["coverage"], scores["accuracy"], scores["f1"], scores["first_sense_accuracy"]) == (
        66.7,
        100,
        80,
        50,
    )
    assert "first_sense" in cli("evaluate", "senses", *key, "--lang", "fr", "-w", finished).out


def test_a_baseline_crosses_the_links_that_the_method_does(tmp_path):
    """*Flussufer* is linked to two content words, so no tag crosses to it."""
    corpus = {"a.en": "the river bank\nthe bank\n", "a.de": "das Flussufer\ndas Ufer\n"}
    *texts, links = written(tmp_path, corpus | {"links": "0-0 1-1 2-1\n0-0 1-1\n"})
    with Workspace(tmp_path / "workspace") as workspace:
        workspace.load(*texts, alignments=[links])
        workspace.tag("first-sense")
        key = written(tmp_path, {"key": "1\t2\t09213565-n\n2\t2\t09213565-n\n"})
        scores = workspace.evaluate_senses(*key, lang="de")
    assert scores["coverage"] == scores["first_sense_coverage"] == scores["random_coverage"] == 50
    assert scores["f1"] == scores["first_sense_f1"]


def test_partial_credit_is_shared_among_a_tag_set(workspace, tmp_path):
    workspace.tag("classim")  # the slope, the ridge and the camber lie under *geological formation*
    scores = workspace.evaluate_senses(*written(tmp_path, {"key": "1\t5\t09213565-n 09213434-n\n"}))
    assert (scores["accuracy"], scores["partial_credit"]) == (100, 66.7)


def test_a_key_for_other_tokens_is_refused(cli, finished, tmp_path):
    result = cli("evaluate", "senses", *written(tmp_path, {"key": "1\t50\t09213565-n\n"}), "-w", finished)
    assert result.status == 2
    assert "no token 50 in sentence 1" in result.err


def test_links(cli, finished, tmp_path):
    gold = written(tmp_path, {"fr.tab": "09433442-n\tfra:lemma\trive\n07710616-n\tfra:lemma\tpatate\n"})
    scores = cli("evaluate", "links", *gold, "-w", finished, "--json").json
    assert (
        scores["judged"],
        scores["precision"],
        scores["noun_precision"],
        scores["first_sense_judged"],
    ) == (2, 50, 50, 2)


def test_alignment(cli, finished, tmp_path):
    gold, found = written(tmp_path, {"gold": "0-0 1-1 2?2\n", "found": "0-0 2-2 3-3\n9-9\n"})
    assert cli("evaluate", "alignment", gold, found, "--json").json == {
        "aer": 40,
        "precision": 66.7,
        "recall": 50,
    }
    gold.write_text("4-7 7-9\n")
    scores = cli("evaluate", "alignment", gold, "-w", finished, "--json").json
    assert (scores["recall"], scores["diagonal_recall"]) == (100, 50)


def test_the_bootstrap_agrees_with_the_normal_interval():
    assert interval(7000, 3000) == pytest.approx((69.1, 70.9), abs=0.15)
