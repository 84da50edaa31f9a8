"""report.html, in a real browser."""

import json
import re
import shutil

import polars as pl
import pytest
from conftest import results_in
from export_toy import AWKWARD, SHORE, links_of
from neo4j_fixtures import unavailable
from playwright.sync_api import sync_playwright
from test_browser import QUIET

from graphkit.export import report


@pytest.fixture(scope="module")
def browser():
    if not (
        chromium := next(
            filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
        )
    ):
        unavailable("Opening the report needs Chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser, finished, tmp_path):
    """Open the example's report, or one of other links. No page may log an error, or ask for anything."""
    page, problems = browser.new_page(offline=True), []
    page.on(
        "request",
        lambda request: request.url.split("#")[0].endswith("/report.html") or problems.append(request),
    )
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))

    def go(links=None):
        path = finished / "out/report.html"
        if links is not None:
            report.write_report(results_in(finished), links, path := tmp_path / "report.html")
        page.goto(path.as_uri())
        return page

    yield go
    page.close()
    assert not problems


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def example(english, translation, source_word):
    return [
        {"english": english, "translation": translation, "english_word": "shore", "source_word": source_word}
    ]


def test_figures_plots_and_search_in_either_language(visit, workspace):
    page, links = visit(), workspace.links()
    figures = [224, links["source"].n_unique(), links.height, links["publish"].sum(), 0]
    assert texts(page, "#figures dd") == [f"{figure:,}" for figure in figures]
    bars = texts(page, "figure:first-child rect.candidate title")
    assert sum(int(bar.split()[0]) for bar in bars) == links.height
    assert page.locator("figure polyline").count() == 2
    (core,) = workspace.status()["core"]
    assert texts(page, "figure:last-child p") == [f"{core['published']} of 4,960 have a published word"]

    page.fill("#search", "RIVE")
    assert (
        texts(page, ".link code")
        == links.filter(lemma="rive").sort(~pl.col("publish"), maintain_order=True)["synset"].to_list()
    )
    assert {"rive", "bank", "shore", "bank.n.01", "shore.n.01"} <= set(texts(page, "#neighbourhood text"))
    assert {"rive", "bank", "shore"} <= set(texts(page, "mark"))

    page.click("#neighbourhood .node.english:has(title:text-is('bank'))")
    assert {"rive", "banque"} <= set(texts(page, ".link h3 .word"))
    page.reload()
    assert texts(page, "#entry h2 bdi") == ["bank"]
    for query, found in (("medecin", ["médecin"]), ("enfants", ["enfant"]), ("zzz", [])):
        page.fill("#search", query)
        assert texts(page, "#entry h2 bdi") == found


def test_text_is_never_markup(visit):
    page = visit(links_of(AWKWARD, evidence=["link: <img src=x>"]))
    for word in AWKWARD:
        page.fill("#search", word)
        assert texts(page, "#entry h2 bdi, .node.source text, mark") == [word, word, "shore", word]
    assert texts(page, ".weights") == ["For the link: <img src=x>"]
    assert page.locator("img, b, r").count() == 0
    assert "geological_formation…" in texts(page, ".node.subsumer text")


def test_right_to_left_text_runs_from_the_right(visit):
    page = visit(
        links_of(["ضفة"], examples=example("NASA is on the shore.", "NASA تقع على ضفة النهر.", "ضفة"))
    )
    page.fill("#search", "ضَفة")
    directions = page.locator(".example p").evaluate_all("all => all.map(p => getComputedStyle(p).direction)")
    assert directions == ["ltr", "rtl"]
    line, mark = (page.locator(f".example p:last-child {part}").bounding_box() for part in ("", "mark"))
    assert mark["x"] > line["x"] + line["width"] / 2


def test_the_whole_word_is_marked_even_deep_in_a_long_sentence(visit):
    page = visit(
        links_of(["art"], examples=example("x " * 900 + "shore" + " y" * 900, "le départ art", "art"))
    )
    assert texts(page, "mark") == ["shore", "art"]
    assert len(texts(page, ".example p")[0]) <= report.SENTENCE + 2
    assert page.locator("mark").last.evaluate("mark => mark.previousSibling.data") == "le départ "


def test_no_links_make_an_empty_page(visit):
    assert texts(visit(links_of([])), "#found") == ["0 words"]


def test_many_links_make_a_bounded_page_with_few_elements(visit, tmp_path):
    number = pl.int_range(pl.len()).cast(pl.String)
    sentence = "shore " + number + " long" * 50
    links = links_of(["w"])[[0] * (report.LINKS + 5_000)].with_columns(
        source="fr:w" + number + ":n",
        lemma="w" + number,
        publish=pl.int_range(pl.len()) >= 10_000,
        examples=pl.concat_list(
            pl.struct(
                english=sentence,
                translation=sentence,
                english_word=pl.lit("shore"),
                source_word=number,
                document=pl.lit(""),
            )
        ),
    )
    page = visit(links)
    page.fill("#search", f"w{links.height - 1}")
    assert texts(page, ".link code") == [SHORE]
    page.fill("#search", "shore")
    assert page.locator("*").count() < 2_000
    assert f"{report.LINKS:,} of {links.height:,} links" in texts(page, "footer")[0]
    data = json.loads(
        re.search('json">(.*?)</script>', (tmp_path / "report.html").read_text("utf-8"), re.S)[1]
    )
    assert (
        0.99 < sum(len(text) for side in data["pairs"].values() for text in side) / report.EXAMPLE_BYTES <= 1
    )
