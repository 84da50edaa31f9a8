"""The real Neo4j Browser draws the example, by the steps in docs/neo4j.md.

With GRAPHKIT_SCREENSHOTS=docs/images, this test also renews the manual's picture.
"""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from neo4j_fixtures import unavailable

from graphkit.base.stages import CYPHER
from graphkit.graph.queries import cypher

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SOURCE, TARGET, SYNSET = "#F5B04C", "#8FCBF2", "#B5E3CD"
PLACES = {
    "geological": (720, 190),
    "slope": (340, 190),
    r"bank\.n": (340, 440),
    r"shore\.n": (720, 440),
    "bank$": (230, 670),
    "shore$": (830, 670),
    "rive": (530, 670),
}


@pytest.fixture
def page():
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not chromium:
        unavailable("Driving Neo4j Browser needs Chromium on the PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport={"width": 1200, "height": 760}, permissions=["clipboard-write"])
        page.set_default_timeout(60_000)
        # Browser asks outside hosts for fonts and analytics.
        page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
        yield page
        browser.close()


def enter(page, text):
    page.locator("#monaco-main-editor").click()
    page.evaluate("text => navigator.clipboard.writeText(text)", text)  # typed braces would close themselves
    page.keyboard.press("ControlOrMeta+V")
    page.keyboard.press("ControlOrMeta+Enter")


def draw(page, query):
    """The caption and colour of each node in the query's picture."""
    enter(page, ":clear")
    page.get_by_test_id("frame").first.wait_for(state="detached")
    enter(page, query)
    page.locator("g.node text").first.wait_for()
    nodes = page.locator("g.node").all()
    return {
        "".join(n.text_content().split()): n.locator("circle.b-outline").get_attribute("fill") for n in nodes
    }


def screenshot(page, path):
    """Drag the nodes into rows, as a user would, with the hierarchy at the top."""
    page.get_by_title("Fullscreen").last.click()
    page.get_by_label("zoom-to-fit").click()
    page.wait_for_timeout(2000)
    for caption, place in PLACES.items():
        box = page.locator("g.node").filter(has_text=re.compile(f"^\\s*{caption}")).bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(*place, steps=8)
        page.mouse.up()
        page.wait_for_timeout(1500)
    page.mouse.move(150, 700)
    page.wait_for_timeout(1000)
    page.screenshot(path=path)


def test_the_summary_leads_to_a_picture(cli, example, neo4j_server, neo4j_uri, page, tmp_path):
    done = cli("run", *example, "-w", tmp_path / "workspace", "--neo4j", neo4j_uri)
    address, query = re.search(r"Browser at (\S+) and paste:\n(.+)", done.out).groups()
    assert address.startswith(neo4j_server.browser) and neo4j_server.password not in done.out + done.err

    page.goto(address)
    page.get_by_test_id("username").fill("neo4j")
    page.get_by_test_id("password").fill(neo4j_server.password)
    page.get_by_test_id("connect").click()
    page.get_by_text("You are connected").wait_for()
    enter(page, ":style " + (CYPHER / "browser" / "style.grass").read_text(encoding="utf-8"))
    draw(page, query)
    assert all(page.locator(f"g.node circle[fill='{colour}']").count() for colour in (SOURCE, TARGET, SYNSET))

    enter(page, ":param {word: 'rive', lang: 'fr'}")
    page.get_by_text("Successfully set your parameters").wait_for()
    drawn = draw(page, cypher("browser/subsumers"))
    assert drawn["rive"] == SOURCE and drawn["bank"] == drawn["shore"] == TARGET
    assert drawn["bank.n.01"] == drawn["slope.n.01"] == SYNSET
    assert any(caption.startswith("geological") for caption in drawn)
    if folder := os.environ.get("GRAPHKIT_SCREENSHOTS"):
        screenshot(page, Path(folder, "browser-rive.png"))
