"""Reviewing in a page that was sent as a file, in real browsers."""

import json
import random
import shutil

import polars as pl
import pytest
from browsers import PHONE, until
from conftest import results_in, review_in
from page_fixtures import MARKUP, start
from selenium.webdriver import Keys

from graphkit.base.choices import GROUPS
from graphkit.page import pages
from graphkit.page.assembling import write_batch

SLOPE, LENDER = "09213565-n", "08420278-n"
NAME = "=Adé<img src=x>/.."
WORDS = ["rive", "banque", "usine", "maison", "fleuve", "enfant"]
ROWS = """return [...document.querySelectorAll(".rows > li")].map((row) =>
  [row.querySelector("a").textContent, row.querySelector(".sense a").hash, row.querySelector(".badge").classList[1]])"""
# The second comes as soon as the next card has. A driver's own clicks are too slow on a busy machine.
DOUBLE_TAP = """
const tap = () => document.querySelector(".bar .accept").dispatchEvent(new MouseEvent("click", { detail: 1 }));
const now = performance.now();
performance.now = () => now;
new MutationObserver((_, watch) => {
  if (!document.querySelector("h1").textContent.startsWith("banque")) return;
  watch.disconnect();
  tap();
  arguments[0]();
}).observe(view, { childList: true });
tap();"""


def batch(workspace, path, words=WORDS, **options):
    """The best link of each word, in that order."""
    review = review_in(workspace, **options)
    links = review.results.links()
    write_batch(review, pl.concat(links.filter(lemma=word).head(1) for word in words), path)
    return path.as_uri()


def answer(browser, text):
    browser.find("dialog[open] input[type=text]")
    browser.press(text, Keys.ENTER)
    until(lambda: not browser.texts("dialog"))


def saved(browser):
    browser.click("nav a", "Save")
    browser.click("button.save")
    return browser.download()


def steps_in(file):
    return [(step["kind"], step.get("lemma")) for step in json.loads(file.read_bytes())["steps"]]


def verdicts(folder):
    reviews = results_in(folder).decisions().reviews()
    return {(word.lemma, synset): review for (_, synset), (word, review) in reviews.items()}


def test_every_action_has_a_key_and_reaches_the_workspace(browser, team, tmp_path):
    browser.open(batch(team.path, tmp_path / "batch.html"))
    browser.press("r")
    answer(browser, NAME)
    browser.shows("h1", "banque")
    browser.press("u")
    browser.shows("h1", "rive")
    for key, text in {"w": "berge, bord", "t": MARKUP, "d": "le bord d'un cours d'eau"}.items():
        browser.press(key)
        answer(browser, text)
    browser.shows(".opinions q", MARKUP)
    assert "berge" in browser.texts("dd a") and not browser.texts("img")
    browser.press("a")
    browser.shows("h1", "banque")
    browser.press("s")
    browser.shows("dialog li:first-child", "sloping land")
    browser.press("1")
    browser.shows("h1", "usine")
    browser.press(Keys.ARROW_RIGHT)
    browser.shows("h1", "maison")
    browser.press("l")
    answer(browser, "  maisonne\u0301e ")
    browser.shows("h1", "maisonnée")
    browser.press("a")
    browser.shows("h1", "fleuve")
    browser.press("r")
    browser.shows(".progress", "4 of 6 decided")
    browser.press("k")
    browser.shows("h1", "That was the last link")
    browser.click("button", "the 2 links that you skipped")
    browser.shows("h1", "usine")

    review, shown = review_in(team.path), team.links("fr")
    first = {word: shown.filter(lemma=word)["synset"][0] for word in WORDS}
    review.read(file := saved(browser))
    assert verdicts(team.path) == {
        ("rive", first["rive"]): "accepted",
        ("berge", first["rive"]): "accepted",
        ("bord", first["rive"]): "accepted",
        ("banque", LENDER): "rejected",
        ("banque", SLOPE): "accepted",
        ("maisonnée", first["maison"]): "accepted",
        ("fleuve", first["fleuve"]): "rejected",
    }
    results = results_in(team.path)
    assert set(results.opinions()["reviewer"]) == {NAME} and MARKUP in results.opinions()["note"]
    assert results.writings().rows() == [("fr", first["rive"], "le bord d'un cours d'eau", False)]
    assert file.read_bytes().isascii() and file.name.endswith("decisions-batch-Adé-img-src-x-.json")
    assert f"\t'{NAME}\t" in review.file.read_text("utf-8")
    before = review.file.read_bytes()
    review_in(team.path).read(file)
    assert review.file.read_bytes() == before


def test_a_phone_decides_with_a_tap_and_can_take_a_saved_step_back(browser, team, tmp_path):
    browser.open(batch(team.path, tmp_path / "batch.html", reviewer="Ayşe"), PHONE)
    places = set()
    for button, following in (("accept", "banque"), ("reject", "usine")):
        places.add(browser.run("return document.querySelector('.bar').getBoundingClientRect().bottom"))
        browser.click(f".bar .{button}")
        browser.shows("h1", following)
    browser.driver.back()
    browser.shows("h1", "banque")
    assert places == {PHONE[1]} and browser.texts(".count") == ["2"]
    review_in(team.path).read(first := saved(browser))
    assert not browser.texts(".count") and sorted(verdicts(team.path).values()) == ["accepted", "rejected"]

    browser.click(".steps button")
    browser.shows(".count", "1")
    review_in(team.path).read(saved(browser), first)
    assert list(verdicts(team.path).values()) == ["accepted"]


def test_a_double_tap_decides_one_card(browser, bilingual, tmp_path):
    browser.open(batch(bilingual, tmp_path / "batch.html", reviewer="Adé"), PHONE)
    browser.driver.execute_async_script(DOUBLE_TAP)
    assert steps_in(saved(browser)) == [("accept", "rive")]


def test_work_outlasts_a_closed_tab_a_second_tab_and_a_second_batch(browser, bilingual, tmp_path):
    one = batch(bilingual, tmp_path / "one.html", reviewer="Adé")
    other = batch(bilingual, tmp_path / "other.html", ["phare", "rive"], reviewer="Bola")
    driver = browser.open(one).driver
    browser.press("a")
    browser.shows("h1", "banque")
    closing = driver.current_window_handle
    driver.switch_to.new_window("tab")
    staying = driver.current_window_handle
    browser.open(one).shows("h1", "banque")
    browser.press("r")
    browser.shows("h1", "usine")
    driver.switch_to.window(closing)
    browser.shows(".progress", "2 of 6")
    browser.press("t")
    answer(browser, "from the first tab")
    driver.close()

    driver.switch_to.window(staying)
    browser.open(other).shows(".progress", "0 of 2")
    browser.press("a")
    assert steps_in(saved(browser)) == [("accept", "phare")]
    browser.open(one).shows("h1", "usine")
    assert steps_in(saved(browser)) == [("accept", "rive"), ("reject", "banque"), ("note", "banque")]


def test_work_in_the_report_outlasts_a_new_report_and_a_retag(browser, team, tmp_path):
    report = (team.path / "out/report.html").as_uri()
    browser.open(report + "#fr/fr:phare:n")
    browser.click(".link .reject")
    answer(browser, "Adé")
    browser.shows(".link .badge", "Rejected")
    assert browser.focused().endswith(" reject")
    (forms := tmp_path / "fra").write_text("fanal\tphare\tN;SG\n", "utf-8")
    team.tag(lemmas=forms)
    team.export("html")
    review_in(team.path).read(saved(browser.open(report)))
    team.export("html")
    browser.open(report + "#fr/fr:fanal:n").shows(".opinions", "Rejected by Adé")
    assert browser.texts(".link .badge")[-1] == "Rejected" and not browser.texts(".count")


def random_steps(links, seed):
    """Two people's work on a few links that share words and synsets."""
    chance, steps = random.Random(seed), []
    for number in range(60):
        link, other = chance.choice(links), chance.choice(links)
        step = {"id": f"{seed:06}{number:06}", "date": f"2020-01-01T00:{number:02}:00.000Z"}
        step |= link | {"reviewer": chance.choice(["Ana", "Ben"])}
        hers = [one["id"] for one in steps if one["reviewer"] == step["reviewer"] and one["kind"] != "undo"]
        kinds = [{"kind": kind} for kind in ("accept", "accept", "reject", "clear")]
        kinds += [{"kind": "add", "lemma": "berge"}, {"kind": "gap", "gap": chance.random() < 0.5}]
        kinds += [
            {"kind": "sense", "to": other["synset"]},
            *({"kind": "undo", "of": one} for one in hers[-1:]),
        ]
        steps.append(step | chance.choice(kinds))
    return steps


@pytest.mark.parametrize("settle", [False, True])
def test_the_page_and_the_workspace_make_the_same_of_any_steps(running, team, tmp_path, settle):
    browser, review = running("chromium"), review_in(team.path, settle=settle)
    links = team.links("fr").filter(pl.col("lemma").is_in(WORDS), pos="n").head(10)
    for seed in range(4):
        write_batch(review, links, page := tmp_path / f"{seed}.html")
        steps = random_steps(links["lang", "lemma", "pos", "synset"].to_dicts(), seed)
        content = {"graphkit": "steps", "format": 1, "inventory": "wordnet-3.0", "steps": steps}
        content["page"] = pages.batch(review.results, links, "", "", settle).summary["id"]
        (file := tmp_path / f"{seed}.json").write_text(json.dumps(content))
        browser.open(page.as_uri() + "#fr/work").find("input[type=file]").send_keys(str(file))
        browser.shows(".notice[role=status]", "60 steps")
        browser.go("fr/list", "links")
        shown = {(lemma, synset[-10:]): status for lemma, synset, status in browser.run(ROWS)}
        review.read(file)
        decided = {link: status for link, status in shown.items() if status not in GROUPS["undecided"]}
        assert decided == verdicts(team.path), seed
        gaps = set(results_in(team.path).writings().filter("gap")["synset"])
        assert {shown[link] for link in shown.keys() - decided.keys() if link[1] in gaps} <= {"held"}
        review.file.unlink()
        browser.tidy()


def test_a_settling_batch_takes_over_nobodys_steps(browser, bilingual, tmp_path):
    browser.open(batch(bilingual, path := tmp_path / "batch.html", reviewer="Ana")).press("a")
    browser.shows(".count", "1")
    for options, count in (({"settle": True}, []), ({}, ["1"])):
        path.unlink()
        assert (
            browser.open(batch(bilingual, path, ["usine"], reviewer="Lead", **options)).texts(".count")
            == count
        )


def test_an_audit_is_blind_and_counts(browser, team, tmp_path):
    review = review_in(team.path, lang="fr", reviewer="Adé")
    write_batch(review, review.audit(3), path := tmp_path / "audit.html")
    browser.open(path.as_uri())
    for done in range(3):
        browser.shows(".progress", f"{done} of 3")
        assert browser.texts(".state") == [""] and not browser.texts("main details")
        browser.press("arg"[done])
    browser.shows("dialog", "no word at all")
    browser.press(Keys.ENTER)
    browser.click("button.save")
    review.read(browser.download())
    assert team.status()["precision"]["fr"]["judged"] == 3


@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_a_browser_that_cannot_store_says_so_first_and_goes_on_from_a_file(name, bilingual, tmp_path):
    """These two also give each browser its other colours."""
    browser = start(name, tmp_path, dark=name == "chromium", storage=False)
    try:
        browser.open(address := batch(bilingual, tmp_path / "batch.html", reviewer="Adé"), PHONE)
        assert "cannot keep your work" in browser.texts("[role=alert]")[0] and browser.faults() == []
        assert browser.is_dark() == (name == "chromium")
        browser.press("a")
        browser.shows("h1", "banque")
        browser.click("[role=alert] button")
        file = browser.download()

        browser.open(address + "#fr/work")
        browser.find("input[type=file]").send_keys(str(shutil.copy(__file__, tmp_path)))
        browser.shows(".notice[role=status]", "not a file that this page saved")
        browser.find("input[type=file]").send_keys(str(file))
        browser.shows(".steps", "Accepted rive")
        browser.go("fr/review", "banque")
        browser.open((bilingual / "out/report.html").as_uri() + "#fr/fr:rive:n")
        assert browser.faults() == [] and browser.run("return problems") == []
    finally:
        browser.driver.quit()
