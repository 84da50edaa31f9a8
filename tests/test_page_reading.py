"""Finding and reading things in the report, in real browsers."""

from dataclasses import replace

import polars as pl
import pytest
from browsers import DESKTOP, PHONE, until
from conftest import results_in
from export_toy import AWKWARD, SHORE, links_of
from page_fixtures import MARKUP, in_hebrew_letters
from selenium.webdriver import Keys

from graphkit import Workspace
from graphkit.page import details, pages
from graphkit.page.assembling import write_report

RIVE = in_hebrew_letters("rive")


@pytest.fixture
def report(bilingual):
    return (bilingual / "out/report.html").as_uri()


def search(browser, query):
    browser.run("document.activeElement.blur()")
    browser.press("/", query)
    browser.shows("h1", query)


def test_search_puts_the_word_itself_first_and_admits_what_is_absent(browser, report):
    browser.open(report)
    for query, lemma in {
        "RIVE": "rive",
        "enfants": "enfant",
        "went": "go",
        "soeur": "sœur",
        "medecin": "médecin",
    }.items():
        search(browser, query)
        assert browser.texts("h1 + .found a")[0] == lemma
    for query in ("08420278-n", "i81364", "depository financial institution.n.01"):
        search(browser, query)
        assert browser.texts("h1 + .found a")[0].startswith("depository financial institution")

    search(browser, "rives")
    assert browser.texts(".found a")[0] == "rive"
    search(browser, "anque")
    browser.press(Keys.ENTER)
    assert browser.texts("h1") == ["anque is not in this page"] and browser.texts(".found a")[0] == "banque"
    for stale, name in {
        "fr/fr%3Aabsent%3An": "absent",
        "fr/synset?id=0-n": "0-n",
        "zu/zu:ulwandle:n": "ulwandle",
    }.items():
        browser.go(stale, f"{name} is not in this page")


def test_the_address_and_the_title_follow_every_move(browser, report):
    driver = browser.open(report + "#he/overview").driver
    search(browser, "banque")
    assert "French noun" in browser.texts(".found li")[0]
    driver.refresh()
    browser.shows("h1", "banque")
    assert browser.run("return search.value") == "banque"
    browser.click(".found a")
    browser.click(".node.target", "bank")
    browser.shows("h1", "English noun")
    assert {"rive", "banque"} <= set(browser.texts(".words a")) and driver.title == "bank · <b>Rives</b>"

    browser.choose("language", "he")
    browser.shows(".words a", RIVE)
    driver.refresh()
    browser.shows(".words a", RIVE)
    assert "rive" not in browser.texts(".words a")
    for heading in ("English noun", "French noun", "Found for banque", "Rives"):
        driver.back()
        browser.shows("h1", heading)
    browser.go("he/fr:rive:n", "rive")
    assert RIVE in browser.texts(".meanings .words a")


def test_a_new_place_starts_at_the_top_and_the_way_back_does_not(browser, report):
    browser.open(report + "#fr/list")
    browser.click(".rows li:last-child a")
    browser.find(".picture")
    assert browser.run("return scrollY") == 0 and browser.focused() == "h1"
    browser.driver.back()
    until(lambda: browser.run("return scrollY") > 1000)
    search(browser, "e")
    assert browser.run("return scrollY") == 0


def test_the_keyboard_alone_reaches_a_word_and_keeps_its_place(browser, report):
    browser.open(report)
    browser.press(Keys.TAB, Keys.TAB, "enfants", Keys.ENTER)
    browser.shows("h1", "French noun")
    assert browser.focused() == "h1"
    search(browser, "banq")
    browser.press(Keys.DOWN, Keys.ENTER)
    browser.shows("h1", "banque")
    browser.go("fr/list", "links")
    browser.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.DOWN)
    until(lambda: "pos=n" in browser.driver.current_url)
    assert browser.focused() == "pos"


def test_counts_and_lists_are_those_of_the_workspace(browser, report, bilingual):
    with Workspace(bilingual) as workspace:
        every = workspace.list_links("fr")
        filters = {"status": "published", "pos": "n", "core": True, "min_confidence": 0.6}
        some = workspace.list_links("fr", sort="count", **filters)
        artifacts = workspace.list_links("fr", lexname="noun.artifact", max_confidence=0.8)
        core = workspace.status()["core"][0]
    browser.open(report)
    published = every.filter(status="automatic").height
    browser.shows(".introduction", f"{published} of the {every.height} links are published")
    browser.shows("footer", "WordNet 3.0 Copyright 2006 by Princeton University.")
    browser.shows(".core", f"With a word ({core['published']})")
    browser.click(".confidence a", "0.70–0.80")
    browser.shows("h1", f"{every.filter(pl.col('confidence').is_between(0.7, 0.8, 'left')).height} links")

    browser.go("fr/list?status=published&pos=n&core=yes&min=0.6&sort=count", f"{some.height} links")
    assert browser.texts(".rows > li > .faint") == [f"seen {count}×" for count in some["count"][:100]]
    browser.go("fr/list?max=0.8", "links")
    browser.shows("option", f"noun.artifact ({artifacts.height})")
    browser.go("fr/list?page=99", f"{every.height} links")
    assert every.height > 200 and len(browser.texts(".rows > li")) == (every.height - 1) % 100 + 1
    browser.go("fr/concepts?state=missing", f"{core['concepts'] - core['published']:,} core concepts")


def test_a_card_is_in_plain_words_and_every_node_leads_somewhere(browser, report):
    browser.open(report + "#fr/fr:rive:n")
    said = " ".join(browser.texts("main details"))
    assert "times with this meaning, translating shore" in said and "+" not in said
    assert set(browser.texts("details p + p a")) == {"geological formation.n.01"}
    assert len(browser.texts(".picture path")) >= 6
    places = browser.run(
        "return [...document.querySelectorAll('a.node')].map((a) => [a.hash, a.textContent])"
    )
    assert len(places) >= 5
    for place, name in places:
        browser.go(place, name)
        assert "not in this page" not in browser.texts("h1")[0]


def test_the_tagged_word_is_marked_and_text_is_never_markup(browser, bilingual, tmp_path):
    sentence = "🌊 " + "x " * 900 + "art, art " + MARKUP + " y" * 900
    example = {"english": sentence, "english_word": "art", "english_start": 1807, "document": MARKUP}
    example |= {"translation": "🌊 art art", "source_word": "art", "source_start": 6}
    links = pl.concat([links_of(AWKWARD, evidence=["link: img +2.0"]), links_of(["art"], examples=[example])])
    write_report(results_in(bilingual), links, path := tmp_path / "report.html")
    browser.open(path.as_uri() + "#fr/fr:art:n")
    before = browser.run(
        "return [...document.querySelectorAll('mark')].map((m) => m.previousSibling.data.slice(-7))"
    )
    assert before == ["🌊 art ", "x art, "]
    _, excerpt, document = browser.texts(".example p")
    assert MARKUP in excerpt and len(excerpt) == details.SENTENCE + 2 and document == MARKUP
    for word in AWKWARD:
        browser.run(
            "search.value = arguments[0]; search.dispatchEvent(new Event('input')); search.form.requestSubmit()",
            word,
        )
        until(
            lambda word=word: (
                browser.texts("h1 > bdi, .node.source, .example p:first-child mark") == [word] * 3
            )
        )
        assert not browser.texts("img, #view script, r")
    assert browser.run("return performance.getEntriesByType('resource').length") == 0


def test_the_report_says_what_it_has_no_room_for(browser, bilingual, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "LINKS", 1)
    monkeypatch.setattr(pages, "EXAMPLE_BYTES", 0)
    links = pl.concat([links_of(["rive", "côte"]), links_of(["berge"], publish=False, confidence=0.1)])
    write_report(results_in(bilingual), links, path := tmp_path / "report.html")
    browser.open(path.as_uri()).shows(".introduction", "2 of the 3 links")
    search(browser, "berge")
    browser.press(Keys.ENTER)
    browser.shows(".notice", "1 unlikely link was left out")
    browser.go("fr/fr:côte:n", "côte")
    browser.shows(".link", "Its examples were left out")

    write_report(results_in(bilingual), links.clear(), path)
    browser.open(path.as_uri() + "#fr/review").shows("h1", "nothing to review")


LOOKS = """
const isText = (e) => e.checkVisibility() && e.firstChild?.nodeType === Node.TEXT_NODE;
const texts = [...document.querySelectorAll('body *')].filter(isText);
return [
  document.documentElement.scrollWidth > innerWidth,
  Math.min(...texts.map((e) => parseFloat(getComputedStyle(e).fontSize))) < 12,
  search.getBoundingClientRect().bottom > 100,
]"""
PLACES = {
    "fr/overview": "Rives",
    "he/review?sort=count": "Hebrew",
    "fr/fr:banque:n": "banque",
    "he/en:bank:n": "bank",
    f"fr/synset?id={SHORE}": "shore",
    "fr/list?pos=r": "links",
    "fr/search?q=riv": "riv",
}


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_view_is_accessible_and_legible(browser, report, size):
    browser.open(report, size)
    assert browser.is_dark() == (browser.name == "firefox")
    for place, heading in PLACES.items():
        browser.go(place, heading)
        assert (browser.faults(), browser.run(LOOKS)) == ([], [False] * 3), place
    browser.go("fr/review?sort=count", "French")
    browser.press("s")
    browser.find("dialog li")
    assert browser.faults() == []


def test_a_team_translates_the_page_into_a_script_that_runs_from_the_right(browser, bilingual, tmp_path):
    (tmp_path / "he.toml").write_text('[action]\naccept = "אישור"\n[nav]\nreview = "סקירה"\n', "utf-16")
    results = replace(results_in(bilingual), labels=tmp_path)
    write_report(results, results.links(), path := tmp_path / "report.html")
    browser.open(path.as_uri() + f"#he/he:{RIVE}:n", PHONE)
    assert browser.run("return [document.dir, document.documentElement.lang]") == ["rtl", "he"]
    browser.shows(".link .accept", "אישור")
    browser.shows(".link .reject", "Reject")
    directions = (
        "return [...document.querySelector('.example').children].map((p) => getComputedStyle(p).direction)"
    )
    assert browser.run(directions) == ["rtl", "ltr"] and browser.run(LOOKS) == [False] * 3
    browser.choose("labels", "fr")
    browser.shows(".link .reject", "Rejeter")
    browser.driver.refresh()
    browser.shows(".link .reject", "Rejeter")
    assert browser.run("return document.dir") == "ltr"
