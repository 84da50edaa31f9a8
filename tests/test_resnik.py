"""Diab's methods on a target set small enough to work out by hand.

a and b share a subsumer of ic 6 through a1 and b1. a and c share one of ic 2 through a2 and both of c's senses.
b and c share nothing. d has one sense, and shares nothing with any.
"""

import polars as pl
import pytest

from graphkit.senses import diab, resnik

SENSES = pl.DataFrame({"word": list("aabbccd"), "synset": ["a1", "a2", "b1", "b2", "c1", "c2", "d1"]})
SHARED = pl.DataFrame(
    [
        ("a", "b", "a1", "x", 6.0),
        ("a", "b", "a2", "z", 1.0),
        ("b", "a", "b1", "x", 6.0),
        ("b", "a", "b2", "z", 1.0),
        ("a", "c", "a2", "y", 2.0),
        ("c", "a", "c1", "y", 2.0),
        ("c", "a", "c2", "y", 2.0),
    ],
    ["word", "other", "synset", "subsumer", "ic"],
    orient="row",
)


def scored(rule, words):
    return dict(
        rule(pl.DataFrame({"group": "s", "word": list(words)}), SHARED, SENSES)["synset", "confidence"].rows()
    )


def test_resniks_confidences():
    expected = {"a1": 6 / 8, "a2": 2 / 8, "b1": 1, "b2": 0, "c1": 1, "c2": 1}
    assert scored(resnik.disambiguate_class, "abc") == expected
    assert scored(resnik.disambiguate_class, "bc") == dict.fromkeys(["b1", "b2", "c1", "c2"], 0.5)


@pytest.mark.parametrize(
    ("rule", "words", "kept"),
    [
        (resnik.classim, "abc", "a1 b1 c1 c2"),
        (resnik.pairsim_1, "abc", "a1 a2 b1 c1 c2"),
        (resnik.pairsim_all, "abc", "a1 a2 b1 b2 c1 c2"),
        (resnik.pairsim_1, "bd", ""),  # d scores 1, but b does not
        (resnik.pairsim_all, "bd", "b1 b2 d1"),
        (resnik.classim, "a", ""),
        (resnik.pairsim_all, "a", ""),
    ],
)
def test_tag_sets(rule, words, kept):
    assert sorted(scored(rule, words)) == kept.split()


@pytest.mark.parametrize(("vote", "tokens"), [("unanimous", {0}), ("majority", {0, 1})])
def test_languages_vote_on_whole_tag_sets(vote, tokens):
    ballots = [
        {"de": "12", "es": "12", "fr": "21"},
        {"de": "1", "es": "1", "fr": "12"},
        {"de": "1", "es": "12"},
    ]
    rows = [
        (0, token, lang, sense) for token, sets in enumerate(ballots) for lang in sets for sense in sets[lang]
    ]
    agreed = diab.agreeing(pl.DataFrame(rows, ["sentence", "token", "lang", "synset"], orient="row"), vote, 3)
    assert set(agreed["token"]) == tokens
    assert agreed.filter(token=1, synset="2").is_empty()


def test_subsumer_command(cli, finished, tmp_path):
    for folder in (finished, tmp_path / "none"):
        assert cli("subsumer", "Bank", "shores", "-w", folder).out.startswith("geological formation")
    assert not (tmp_path / "none").exists()
    assert "no noun or verb 'blorp'" in cli("subsumer", "bank", "blorp", "-w", finished).err


def test_group_command(cli, finished):
    rows = cli("group", "bank", "shore", "--json", "-w", finished).json
    confidence = {row["synset"]: row["confidence"] for row in rows}
    assert (confidence["09213565-n"], confidence["08420278-n"], confidence["09433442-n"]) == (1, 0, 1)
