"""`graphkit explore`: a real server on loopback, and real browsers."""

import json
import socket
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from browsers import PHONE, until
from conftest import results_in, review_in
from selenium.webdriver import Keys

from graphkit import InputError
from graphkit.page.serving import serving
from graphkit.workspace.exploring import explorer

STEP = {"id": "a" * 16, "date": "2027-01-01T00:00:00.000Z", "reviewer": "", "kind": "accept"}
STEP |= {"lang": "fr", "lemma": "berge", "pos": "n", "synset": "09213565-n", "ili": "i85041"}


def said(folder):
    return sorted(results_in(folder).opinions().select("source", "reviewer", "review").rows())


def ask(address, name="", body=None, **headers):
    url = urlsplit(address)
    connection = HTTPConnection(url.netloc)
    headers = {"Content-Type": "application/json"} | headers
    connection.request("POST" if body else "GET", url.path + name, body, headers)
    return connection.getresponse().status


def test_only_its_own_page_is_answered(team):
    steps = json.dumps([STEP])
    with team.explore() as address:
        root, port = address.rsplit("/", 2)[0], urlsplit(address).port
        assert urlsplit(address).hostname == "127.0.0.1"
        assert [ask(address), ask(address, "core"), ask(address, "../decisions.tsv")] == [200, 200, 404]
        refused = [
            *(ask(root + path) for path in ("/", "/core", "/guess/")),
            ask(root + "/guess/", "steps", steps),
            ask(address, Host=f"elsewhere.invalid:{port}"),
            *(ask(address, "steps", steps, Origin=origin) for origin in ("null", "http://elsewhere.invalid")),
        ]
        assert set(refused) == {403}
        for body in ("[", "{}", "[1]", json.dumps([STEP, STEP | {"id": "b" * 16, "kind": "guess"}])):
            assert ask(address, "steps", body) == 400
        assert ask(address, "steps", steps, **{"Content-Type": "text/plain"}) == 400 and said(team.path) == []

        assert ask(address, "steps", steps, Origin=root) == ask(address, "steps", steps) == 200
        assert said(team.path) == [("fr:berge:n", "", "accepted")]
        with pytest.raises(InputError, match=f"Port {port} cannot be used"), team.explore(port=port):
            pass
    assert team.rows("links", {"word": "berge"})[0]["publish"]
    with pytest.raises(ConnectionError):
        socket.create_connection(("127.0.0.1", port))


def test_it_has_everything_and_saves_at_once_from_two_tabs(browser, team):
    review_in(team.path, reviewer="Bola").accept("usine", "factory.n.01", lang="fr")
    with serving(explorer(team.session, "Adé", False), None) as address:
        driver = browser.open(address + "#fr/en:aardvark:n", PHONE).driver
        browser.click(".meanings a")
        browser.shows("h1", "aardvark.n.01")
        browser.press("g")
        browser.click("dialog .main")
        browser.shows(".notice", "No word exists")
        until(lambda: results_in(team.path).writings()["gap"].to_list() == [True])
        assert browser.faults() == []

        browser.go("fr/fr:banque:n", "banque")
        browser.click("a", "occurrences")
        count = team.links().filter(lemma="banque")["count"][0]
        browser.shows("h1", f"{count} occurrences")
        assert count > 3 and len(browser.texts(".example")) == count
        browser.go("fr/fr:usine:n", "usine")
        first = driver.current_window_handle
        driver.switch_to.new_window("tab")
        browser.open(address + "#fr/fr:usine:n").click(".link .reject")
        until(lambda: ("fr:usine:n", "Adé", "rejected") in said(team.path))
        driver.switch_to.window(first)
        browser.shows(".link .badge", "Disputed")
        driver.refresh()
        browser.shows(".link .badge", "Disputed")


def test_a_killed_server_loses_nothing(browser, team):
    command = [sys.executable, "-m", "graphkit", "explore", "--no-browser", "-w", team.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            browser.open(server.stdout.readline().split()[-1] + "#fr/fr:rive:n").click(".link .accept")
            until(lambda: len(said(team.path)) == 1)
        finally:
            server.kill()
    browser.press("w")
    browser.find("dialog[open]")
    browser.press("berge", Keys.ENTER)
    browser.shows("[role=alert]", "does not answer")
    with serving(explorer(team.session, "", False), None) as address:
        browser.open(address)
        until(lambda: said(team.path) == [("fr:berge:n", "", "accepted"), ("fr:rive:n", "", "accepted")])
        assert browser.texts("[role=alert]") == [""]
