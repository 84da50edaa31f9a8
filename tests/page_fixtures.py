"""A workspace with two translations, one of them right to left, and the browsers that read its pages."""

import shutil

import pytest
from browsers import AXE, launch, programs
from neo4j_fixtures import unavailable

from graphkit import Workspace

HEBREW = str.maketrans("abcdefghijklmnopqrstuvwxyzéèêàçœ", "אבכדעפגהיךקלמנםףץרסתוטןזחשעעעאסו")
MARKUP = "</script><img src=//example.invalid/x onerror=alert(1)><!-- =1+1 {{script}} {count}"
MORE = [
    (
        "🌊 The bank lends money for a house on the bank of the river.",
        "🌊 La banque prête de l'argent pour une maison sur la rive du fleuve.",
    ),
    ("The children went to the lighthouse.", "Les enfants vont au phare."),
    (f"{MARKUP} The lighthouse is white.", f"{MARKUP} Le phare est blanc."),
    ("The lighthouse is old.", "Le phare est vieux."),
    ("My sister sings.", "Ma sœur chante."),
    ("My sister sleeps.", "Ma sœur dort."),
]


def in_hebrew_letters(french):
    return french.lower().translate(HEBREW)


@pytest.fixture(scope="session")
def bilingual(example, tmp_path_factory):
    """The folder of a finished workspace, in French and in French with Hebrew letters. Do not change it."""
    folder = tmp_path_factory.mktemp("bilingual")
    english, french = (
        file.read_text("utf-8") + "".join(f"{pair[side]}\n" for pair in MORE)
        for side, file in enumerate(example)
    )
    for lang, text in {"en": english, "fr": french, "he": in_hebrew_letters(french)}.items():
        (folder / f"shore.{lang}").write_text(text, "utf-8")
    with Workspace(folder / "workspace") as workspace:
        workspace.run(*sorted(folder.glob("shore.*")), quality="fast", formats="html", title="<b>Rives</b>")
    return workspace.path


@pytest.fixture
def team(bilingual, tmp_path):
    """A copy of that workspace, to change."""
    with Workspace(shutil.copytree(bilingual, tmp_path / "workspace")) as copy:
        yield copy


def start(name, folder, **options):
    if not (all(programs(name)) and AXE.exists()):
        unavailable(f"The page's tests need {name} and its driver on the PATH, and `npm ci`.")
    (downloads := folder / "downloads").mkdir()
    return launch(name, downloads, **options)


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    """Gives a browser by name. Chromium is light, and Firefox dark."""
    browsers = {}

    def get(name):
        if name not in browsers:
            browsers[name] = start(name, tmp_path_factory.mktemp(name), dark=name == "firefox")
        return browsers[name]

    yield get
    for browser in browsers.values():
        browser.driver.quit()


@pytest.fixture(params=["chromium", "firefox"])
def browser(request, running):
    """No page may raise an error, or try to reach what its policy forbids."""
    yield (found := running(request.param))
    try:
        assert found.run("return window.problems") == []
    finally:
        found.tidy()
