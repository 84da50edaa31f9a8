"""Dirty corpora: what is set aside, what is refused, and that neither changes the links."""

import json
import random
from itertools import product

import numpy as np
import polars as pl
import pytest

from graphkit import Workspace
from graphkit.base.runs import likeliest_runs
from graphkit.corpus import screening
from graphkit.corpus.slips import find_slips
from graphkit.errors import InputError
from graphkit.workspace import refusing

COLUMNS = ["source", "synset", "count", "publish"]


@pytest.fixture
def text(example):
    return [file.read_text("utf-8").splitlines() for file in example]


@pytest.fixture
def paragraphs(text):
    """Pairs of one to four sentences, whose lengths vary as those of real text do."""
    chance = random.Random(0)
    picks = [chance.sample(range(len(text[0])), chance.randint(1, 4)) for _ in range(600)]
    return [[" ".join(side[n] for n in pick) for pick in picks] for side in text]


@pytest.fixture
def saved(tmp_path):
    def save(english, french, name="text"):
        files = [tmp_path / f"{name}.{lang}" for lang in ("en", "fr")]
        for file, lines in zip(files, (english, french), strict=True):
            file.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return files

    return save


@pytest.fixture
def new(tmp_path):
    with Workspace(tmp_path / "new") as workspace:
        yield workspace


def aside_in(workspace):
    workspace.export("skipped")
    return pl.read_csv(workspace.path / "out/text.fr.aside.tsv", separator="\t")


def aligned(workspace):
    return workspace.query("MATCH (s)-[a:ALIGNED_TO]->(t) RETURN s.id, t.id, a.count ORDER BY s.id, t.id")


def test_repeats_and_copies_are_not_counted(text, saved, cli, tmp_path, workspace):
    english, french = text
    numbered = [[f"{n}. {line.upper()}" for n, line in enumerate(side)] for side in text]
    left = [f"Nobody doesn't know that {line}" for line in english]
    files = saved(english * 2 + numbered[0] + left, french * 2 + numbered[1] + left)
    result = cli("run", *files, "-w", tmp_path / "new")
    assert "448  a repeat of an earlier pair" in result.out and "224  left untranslated" in result.out
    with Workspace(tmp_path / "new") as spoilt:
        assert aligned(spoilt).equals(aligned(workspace))
        assert spoilt.links()["count"].sum() == workspace.links()["count"].sum()
        assert aside_in(spoilt)["sentence"].to_list() == list(range(225, 897))
    sentences = (tmp_path / "new/out/text.fr.conllu").read_text("utf-8").strip().split("\n\n")
    tagged = ["Synset=" in sentence for sentence in sentences]
    assert len(tagged) == 896 and sum(tagged[224:448]) > 200 and not any(tagged[672:])


def test_a_copy_is_one_in_a_language_that_folds_otherwise(saved, new):
    english, other = saved(["I see it.", "The river."], ["I see it.", "Irmak."])
    new.load(english, other.rename(other.with_suffix(".tr")))
    assert new.status()["set_aside"] == {"text.tr": {screening.COPY: 1}}


def test_marked_copies_and_another_language_are_set_aside(text, saved, new):
    english, french = text
    english += ["The fisherman sleeps here.", "The children always want cheese."]
    french += ["[À TRADUIRE] The fisherman sleeps here.", "Los niños siempre quieren queso."]
    new.load(*saved(english, french), quality="fast")
    assert aside_in(new).rows() == [(225, screening.COPY), (226, screening.STRAY)]


def test_a_pair_counts_once_across_corpora(workspace, text, saved):
    before = workspace.links().select(COLUMNS).sort(COLUMNS)
    senses = workspace.induce()
    workspace.load(*saved(*(side[:30] for side in text)))
    workspace.tag()
    assert workspace.status()["set_aside"] == {"text.fr": {screening.REPEAT: 30}}
    assert workspace.links().select(COLUMNS).sort(COLUMNS).equals(before)
    assert workspace.induce().equals(senses)


def test_pairs_that_are_no_translations_are_set_aside(paragraphs, saved, new):
    english, french = paragraphs
    for at in range(0, 600, 12):
        french[at], french[at + 6] = french[at + 6], french[at]
    new.load(*saved(english, french), quality="fast")
    found = aside_in(new).filter(reason=screening.MISFIT)["sentence"] - 1
    assert (found % 6 == 0).all() and len(found) >= 70


def test_unrelated_files_are_refused(paragraphs, saved, new):
    english, french = paragraphs
    with pytest.raises(InputError, match=r"text.fr does not translate .* of 600 pairs do not match"):
        new.load(*saved(english, sorted(french)))


def test_one_bad_pair_counts_once_toward_a_refusal(paragraphs, saved, new):
    english, french = paragraphs
    one, other = max(english, key=len), sorted(french, key=len)[-9]
    new.load(*saved(english + [one] * 2000, french + [other] * 2000))
    new.load(*saved([*english, one], [*french, other], "again"))
    assert new.status()["set_aside"]["text.fr"][screening.MISFIT] >= 1999


def test_a_few_swapped_pairs_are_set_aside(paragraphs, saved, new):
    english, french = paragraphs
    new.load(*saved(english[:550] + french[550:], french[:550] + english[550:]), quality="fast")
    found = aside_in(new).filter(reason=screening.FOREIGN)["sentence"]
    assert found.min() > 550 and len(found) >= 35


def test_a_slip_is_refused_with_its_line(paragraphs, saved, new):
    english, french = paragraphs
    with pytest.raises(InputError, match=r"text.fr slips against .* from about line 15[012] to 600"):
        new.load(*saved(english, [*french[:150], *french[151:], french[150]]))
    assert not new.path.exists()


def test_a_stored_corpus_that_slipped_still_opens(paragraphs, saved, new, monkeypatch):
    """0.1.0 took such corpora in. Their slipped pairs are set aside."""
    english, french = paragraphs
    with monkeypatch.context() as lenient:
        lenient.setattr(refusing, "check_text", lambda *_: None)
        new.load(*saved(english, [*french[:150], *french[151:], french[150]]))
        new.load(*saved(french, english, "swapped"))
    manifest = new.path / "workspace.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"release": "earlier"}))
    first, second = saved(english, french)
    new.load(first, second.rename(second.with_suffix(".oc")), quality="fast")
    assert aside_in(new).filter(reason=screening.SLIPPED).height in range(448, 453)


@pytest.mark.parametrize(
    ("sides", "cause"),
    [
        (lambda en, fr: (fr, en), "text.en is not in English, but .*text.fr is. They are probably swapped"),
        (lambda en, fr: (fr, fr[::-1]), "text.en is not in English.*wrong language code"),
        (lambda en, fr: (["Ọ̀pọ̀ ilé àwọn ará wọn bàjẹ́ nígbà òjò"] * 5, fr[:5]), "text.en is not in English"),
        (
            lambda en, fr: (["Die Kinder spielen gerne draussen, wenn es warm ist"] * 224, fr),
            "wrong language code",
        ),
        (lambda en, fr: (en, en), "text.fr only repeats"),
    ],
)
def test_a_side_in_another_language_is_refused(workspace, text, saved, sides, cause):
    manifest = json.loads((workspace.path / "workspace.json").read_text())
    with pytest.raises(InputError, match=cause):
        workspace.load(*saved(*sides(*text)))
    assert json.loads((workspace.path / "workspace.json").read_text()) == manifest


def test_swapped_columns_are_refused(text, new, tmp_path):
    rows = [("fr", "en"), *zip(*text, strict=True)]
    (table := tmp_path / "text.tsv").write_text("".join(f"{one}\t{two}\n" for one, two in rows), "utf-8")
    with pytest.raises(InputError, match="Exchange their language codes or headings"):
        new.load(table)


def lengths(size, seed):
    chance = np.random.default_rng(seed)
    english = chance.normal(4.5, 0.6, size)
    return english, english + 0.3 + chance.normal(0, 0.15, size)


@pytest.mark.parametrize(("start", "moved"), [*product([0, 700], [-300, -2, -1, 1, 40])])
def test_slips_are_found_by_lengths(start, moved):
    english, source = lengths(3000, start)
    source[start:] = np.roll(source[start:], moved)
    (slip,) = find_slips(english, source)
    assert abs(slip.first - start) <= 5 and slip.end > 2990
    assert slip.source - slip.english in (moved, moved + len(source[start:]))


@pytest.mark.parametrize("seed", range(5))
def test_unrelated_or_uniform_lengths_are_no_slip(seed):
    english, source = lengths(3000, seed)
    assert find_slips(english, source) == []
    np.random.default_rng(seed).shuffle(source[1000:])
    assert find_slips(english, source) == []
    # Short English beside long lines fits the short lines elsewhere better, but fits none in particular.
    english[2000:] -= 2
    source[1000:2000] -= 2
    assert find_slips(english, source) == []
    assert find_slips(np.full(500, 2.0), source[:500] / 2) == []


def test_the_likeliest_runs_are_the_best_of_all():
    chance = np.random.default_rng(0)
    every = np.array([*product([False, True], repeat=8)])
    for evidence in chance.normal(0, 2, (50, 8)):
        gains = every @ evidence - 1.5 * (np.diff(every.astype(int), prepend=0) == 1).sum(axis=1)
        assert likeliest_runs(evidence, 1.5).tolist() == every[gains.argmax()].tolist()
