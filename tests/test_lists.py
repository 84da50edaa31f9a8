"""Lists and look-ups in the terminal: `links`, `examples`, and `show` of a synset."""

import polars as pl
import pytest
from conftest import results_in

from graphkit.occurrences import occurrences

SLOPE, LENDER = "09213565-n", "08420278-n"


def test_each_link_has_as_many_occurrences_as_it_counts(bilingual):
    results = results_in(bilingual)
    found = occurrences(results, links := results.links())
    assert sorted(found.group_by("source", "synset").len().rows()) == sorted(
        links["source", "synset", "count"].rows()
    )
    for side, word in (("english", "english"), ("translation", "source")):
        written = pl.col(side).str.slice(pl.col(f"{word}_start"), pl.col(f"{word}_word").str.len_chars())
        assert found.select((written == pl.col(f"{word}_word")).all()).item()


def test_examples_mark_the_tagged_word_of_two(cli, bilingual):
    lines = cli("examples", "rives", "-w", bilingual).out
    assert "The bank lends money for a house on the [bank] of the river." in lines and "(shore 225)" in lines
    english = cli("examples", "bank", "--lang", "fr", "--json", "-w", bilingual).json
    assert {(row["lang"], row["via"]) for row in english} == {("fr", "bank")}
    assert {"rive", "banque"} <= {row["lemma"] for row in english}
    assert "has no synset" in cli("examples", "rive", "--synset", "0-n", "-w", bilingual).err


def test_occurrences_follow_a_corrected_lemma_and_show_gives_them_all(cli, team):
    count = team.links().filter(lemma="rive", synset=SLOPE)["count"].item()
    with team.review("fr") as review:
        review.correct("rive", "berge", synset=SLOPE)
        review.define(SLOPE, "le bord d'un cours d'eau")
    assert len(cli("examples", "berge", "--synset", "bank.n.01", "--json", "-w", team.path).json) == count > 3
    assert cli("show", "berge", "--all", "-w", team.path).out.count("(shore ") == count
    assert (
        len(cli("show", "berge", "--all", "--json", "-w", team.path).json[0]["links"][0]["examples"]) == count
    )

    (synset,) = cli("show", "i85041", "--lang", "fr", "--json", "-w", team.path).json
    assert (synset["name"], synset["hypernyms"], synset["links"][0]["lemma"]) == (
        "bank.n.01",
        ["slope.n.01"],
        "berge",
    )
    assert "Definition (fr): le bord d'un cours d'eau" in cli("show", SLOPE, "-w", team.path).out


def test_links_are_filtered_sorted_and_counted(cli, bilingual):
    def listed(*options):
        return pl.DataFrame(cli("links", *options, "--json", "-w", bilingual).json)

    links = results_in(bilingual).links()
    assert listed().height == links.height and listed()["confidence"].is_sorted(descending=True)
    verbs = listed("--lang", "fr", "--status", "published", "--pos", "verb", "--sort", "count", "--reverse")
    assert verbs.height == links.filter("publish", lang="fr", pos="v").height and verbs["count"].is_sorted()
    assert set(listed("--lexname", "noun.group", "--core", "--min-confidence", "0.5")["synset"]) >= {LENDER}
    assert (
        not listed("--no-core", "--max-confidence", "0.5")
        .select(pl.col("core") | (pl.col("confidence") >= 0.5))
        .to_series()
        .any()
    )
    assert f"\n{links.height} links\n  by lang: " in cli("links", "--limit", "2", "-w", bilingual).out


def test_shares_divide_the_words_and_a_batch_is_never_overwritten(cli, team, tmp_path):
    shares = [set(team.list_links("fr", share=f"{number}/3")["lemma", "pos"].rows()) for number in (1, 2, 3)]
    assert min(map(len, shares)) > 50 and sum(map(len, shares)) == team.links("fr")["source"].n_unique()
    command = "review", "--write", tmp_path / "one.HTML", "--share", "1/3", "--lang", "fr", "-w", team.path
    assert cli(*command, "--json").json["links"] == team.list_links("fr", share="1/3").height
    assert "exists" in cli(*command).err


@pytest.mark.parametrize(
    "option",
    ["--status=good", "--pos=x", "--lexname=animal", "--share=4/3", "--sort=size", "--max-confidence=80"],
)
def test_a_wrong_filter_is_named(cli, bilingual, option):
    done = cli("links", option, "-w", bilingual)
    assert done.status == 2 and option.partition("=")[2] in done.err
