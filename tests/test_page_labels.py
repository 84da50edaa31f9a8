"""The page's wording, and a team's translation of it."""

import re

import pytest

from graphkit import InputError
from graphkit.links import model, publishing
from graphkit.page.assembling import WEB
from graphkit.page.labels import blanks, read_labels, start_translation
from graphkit.senses.evidence import SOURCES


@pytest.fixture
def shipped(tmp_path):
    return read_labels(tmp_path)["labels"]


def test_each_shipped_language_has_every_label_with_the_same_blanks(shipped):
    english, *others = ({name: blanks(label) for name, label in one.items()} for one in shipped.values())
    assert list(shipped) == ["en", "es", "fr"] and others == [english] * 2


def test_all_that_the_page_says_has_a_label(shipped):
    sections = "|".join({name.split(".")[0] for name in shipped["en"]})
    code = "".join(path.read_text("utf-8") for path in WEB.rglob("*.js"))
    named = set(re.findall(rf'"((?:{sections})\.[\w.]+)"', code))
    kinds = {f"evidence.sense.{source.kind}" for source in SOURCES}
    kinds |= {f"evidence.link.{kind}" for kind in model.KINDS}
    assert len(named) > 80 and (named | kinds) - shipped["en"].keys() == set()

    words = re.findall(r'(\w+): "\w+"', re.search(r"HOLDS = \{(.*?)\}", code, re.S)[1])
    reasons = [value for value in vars(publishing).values() if str(value).startswith("held: ")]
    assert [len({*words} & {*reason.split()}) for reason in reasons] == [1] * len(words)


def test_a_translation_starts_as_a_copy_and_is_never_replaced(tmp_path, shipped):
    assert start_translation(tmp_path, "Wolof", "French") == tmp_path / "wo.toml"
    found = read_labels(tmp_path)
    assert found["labels"]["wo"] == shipped["fr"] and found["ownLabels"] == ["wo"]
    with pytest.raises(InputError, match="may hold your work"):
        start_translation(tmp_path, "wo", "en")
    with pytest.raises(InputError, match="Start from en, es, fr"):
        start_translation(tmp_path, "yo", "de")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[action]\naccept = “Gbà”", "line 2"),
        (
            '[review]\nprogress = "{parí} nínú {total}"',
            r"\{parí\}, but the page fills in \{done\} and \{total\}",
        ),
        ('[list]\nlinks = { one = "ọ̀kan" }', "list.links is a text"),
        ("[action]\naccept = 1", "action.accept is a text"),
    ],
)
def test_a_mistake_in_a_translation_is_named(tmp_path, text, message):
    (tmp_path / "yo.toml").write_text(text, "utf-8-sig")
    with pytest.raises(InputError, match=message):
        read_labels(tmp_path)
