"""The real Neo4j Browser draws the example, by the steps in docs/neo4j.md.

With GRAPHKIT_SCREENSHOTS=docs/images, this test also renews the manual's picture.
"""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from browsers import QUIET, programs
from neo4j_fixtures import unavailable

from graphkit.graph import open_store
from graphkit.graph.neo4j_writer import SET_CAPTION
from graphkit.graph.queries import cypher

SOURCE, TARGET, SYNSET = "#F5B04C", "#8FCBF2", "#B5E3CD"
# The rejected synset lies between a good sense and the subsumer. No query returns SEE, so once that is drawn,
# Browser has added all the edges that it finds between the nodes.
JUDGED = """MATCH (rive:SourceWord {id: 'fr:rive:n'})-[:LINKED_TO]->(bank:Synset {name: 'bank.n.01'})
MATCH (bank)-[:IS_A]->(slope)
CREATE (rive)-[x:LINKED_TO {review: 'rejected', publish: false, confidence: 0.0625}]->(slope)
CREATE (bank)-[:SEE]->(rive)"""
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
    chromium, _ = programs("chromium")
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
    """The frame with the query's picture."""
    pictures = page.get_by_test_id("frame").filter(has=page.locator("g.node text"))
    earlier = pictures.count()
    enter(page, query)
    pictures.nth(earlier).wait_for()
    return pictures.first


def nodes(frame):
    """The colour of each node, by its caption."""
    read = "all => all.map(n => [n.textContent, n.querySelector('circle.b-outline').getAttribute('fill')])"
    return {"".join(text.split()): fill for text, fill in frame.locator("g.node").evaluate_all(read)}


def captions(frame):
    """The edges' captions as they are drawn, where a long one is cut short."""
    return "\n".join(" ".join(text.split()) for text in frame.locator("g.relationship").all_text_contents())


def screenshot(page, frame, path):
    """Drag the nodes into rows, as a user would, with the hierarchy at the top."""
    frame.get_by_title("Fullscreen").click()
    frame.get_by_label("zoom-to-fit").click()
    page.wait_for_timeout(2000)
    for caption, place in PLACES.items():
        box = frame.locator("g.node").filter(has_text=re.compile(f"^\\s*{caption}")).bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(*place, steps=8)
        page.mouse.up()
        page.wait_for_timeout(1500)
    page.mouse.move(150, 700)
    page.wait_for_timeout(1000)
    page.screenshot(path=path)
    frame.get_by_title("Close fullscreen").click()


def test_the_summary_leads_to_a_picture(cli, example, neo4j_server, neo4j_uri, page, tmp_path):
    done = cli("run", *example, "-w", tmp_path / "workspace", "--neo4j", neo4j_uri)
    address, query = re.search(r"Browser at (\S+) and paste:\n(.+)", done.out).groups()
    [style] = re.findall(r"^:style .+", done.out, re.MULTILINE)
    assert address.startswith(neo4j_server.browser) and neo4j_server.password not in done.out + done.err

    page.goto(address)
    page.get_by_test_id("username").fill("neo4j")
    page.get_by_test_id("password").fill(neo4j_server.password)
    page.get_by_test_id("connect").click()
    page.get_by_text("You are connected").wait_for()
    enter(page, style)
    frame = draw(page, query)
    assert set(nodes(frame).values()) == {SOURCE, TARGET, SYNSET}
    assert re.search(r"^0\.\d+ pub", captions(frame), re.MULTILINE)

    enter(page, ":param {word: 'rive', lang: 'fr'}")
    page.get_by_text("Successfully set your parameters").wait_for()
    subsumers = cypher("browser/subsumers")
    if folder := os.environ.get("GRAPHKIT_SCREENSHOTS"):
        screenshot(page, draw(page, subsumers), Path(folder, "browser-rive.png"))

    with open_store(tmp_path, "reviewer", neo4j_uri) as store:
        store.query(JUDGED + SET_CAPTION, write=True)
    frame = draw(page, subsumers)
    frame.locator("g.relationship", has_text="SEE").wait_for(state="attached")
    drawn = nodes(frame)
    assert drawn["rive"] == SOURCE and drawn["bank"] == drawn["shore"] == TARGET
    assert drawn["bank.n.01"] == drawn["shore.n.01"] == SYNSET and "slope.n.01" not in drawn
    assert any(caption.startswith("geological") for caption in drawn)
    assert re.findall(r"^0\.\d+ (\w{3})", captions(frame), re.MULTILINE) == ["pub", "pub"]

    frame = draw(page, subsumers.replace("WITH false", "WITH true"))
    frame.locator("g.relationship", has_text="0.06 rej").wait_for(state="attached")
    assert nodes(frame)["slope.n.01"] == SYNSET
