"""Pairing the sentences of whole documents, alone and as a corpus."""

import csv
import io
import random
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_align_encoder import ENCODER, disguised, paraphrases
from test_tagging import SLOPE

from graphkit import InputError, Workspace
from graphkit.corpus.reading import read_corpus
from graphkit.encoders import MINILM
from graphkit.pairing import anchors, lattice


@pytest.fixture(scope="module")
def lines(example):
    """In an order in which neighbours are not alike."""
    pairs = list(zip(*(path.read_text("utf-8").splitlines() for path in example), strict=True))
    random.Random(0).shuffle(pairs)
    return [list(side) for side in zip(*pairs, strict=True)]


@pytest.fixture
def saved(tmp_path):
    def save(name, sentences, between="\n"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(between.join(sentences) + "\n", "utf-8")
        return path

    return save


def pair(*files, **options):
    return Workspace(files[0].parent / "none").pair(*files, **options)


def beads(table):
    return [(tuple(first), tuple(second)) for first, second in table["first", "second"].rows()]


def test_sentences_pair_one_to_one_to_several_and_to_none(lines, saved, cli, tmp_path):
    english, french = lines
    spoilt = [*french[:50], " ".join(french[50:52]), *french[52:100], "", *french[100:150], *french[151:]]
    found = cli("pair", saved("a.txt", english), saved("b.txt", spoilt), "--split", "lines", "--json").json
    assert {*found[0]} == {"first", "second", "confidence"}
    assert [(row["first"], row["second"]) for row in found] == [
        *(([n], [n]) for n in range(50)),
        ([50, 51], [50]),
        *(([n], [n - 1]) for n in range(52, 100)),
        ([], [99]),
        *(([n], [n]) for n in range(100, 150)),
        ([150], []),
        *(([n], [n - 1]) for n in range(151, 224)),
    ]


def test_a_missing_preface_and_chapter_are_passed_over(lines, saved):
    english, french = lines
    table = pair(saved("a.en", english[40:], " "), saved("a.fr", french[:120] + french[160:], " "))
    sure = table.filter(pl.col("confidence") > 0.7, pl.col("first_text") != "", pl.col("second_text") != "")
    right = set(sure["first_text", "second_text"].rows()) & set(zip(english, french, strict=True))
    assert len(right) >= 135 and sure.height - len(right) <= 2


def test_the_search_grows_in_step_with_length():
    for size in (1_000, 10_000):
        steps = np.arange(0, size, 50)
        for fixed in ([steps[:0], steps[:0]], [steps, steps + size * (steps > size // 2)]):
            band = anchors.band_round(pl.DataFrame(fixed, ["i", "j"]), size, 2 * size)
            assert len(band.cells[0]) < 3 * size * 2.2 * anchors.WIDTH
            assert all(band.low[i] <= j < band.high[i] for i, j in zip(*fixed, strict=True))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(1, 300), st.integers(1, 300), st.integers(0, 2**32 - 1))
def test_every_sentence_is_in_one_bead_whatever_the_anchors(height, width, seed):
    draw = np.random.default_rng(seed)
    fixed = pl.DataFrame(
        {"i": draw.integers(height, size=seed % 40), "j": draw.integers(width, size=seed % 40)}
    )
    band = anchors.band_round(fixed, height, width)
    found = lattice.best_beads(
        band, draw.normal(-4, 4, (len(lattice.SHAPES), len(band.cells[0]))).astype("f4")
    )
    for side, size in (("first", height), ("second", width)):
        assert [0, *found[f"{side}_size"].cum_sum()] == [*found[side], size]
    assert found["confidence"].is_between(0, 1.001).all()


def cue(number, start, text):
    def clock(seconds):
        return f"00:{int(seconds) // 60:02}:{int(seconds) % 60:02},{int(seconds % 1 * 1000):03}"

    return f"{number}\n{clock(start)} --> {clock(start + 1.2)}\n{text}\n"


@pytest.mark.parametrize(("rate", "shift"), [(1, 0), (25 / 23.976, 12)])
def test_subtitles_pair_by_their_times(saved, rate, shift):
    """Their words say nothing, and the second release may run at another speed."""
    times = np.random.default_rng(0).uniform(1.5, 9, 120).cumsum()
    kept = [n for n in range(120) if n % 7 != 3]
    first = saved("film.fr.srt", [cue(n + 1, time, "Oui, merci.") for n, time in enumerate(times)])
    second = saved("film.wo.srt", [cue(n + 1, times[n] * rate + shift, "Waaw, jërëjëf.") for n in kept])
    assert [bead for bead in beads(pair(first, second)) if all(bead)] == [
        ((n,), (at,)) for at, n in enumerate(kept)
    ]


def test_scripture_pairs_by_book_and_verse(saved):
    def book(code, verses, text):
        return [rf"\id {code}", r"\c 1", *(rf"\v {verse} {text}" for verse in verses)]

    for name, code in (("41MATfra.SFM", "MAT"), ("42MRKfra.SFM", "MRK")):
        french = saved(f"fr/{name}", book(code, range(1, 9), "Il dit cela."))
    saved("wo/macë.usfm", book("MAT", [1, "2-3", 4, 6, 7, 8], "Mu wax loolu."))
    table = pair(french.parent, french.parent.parent / "wo")
    assert set(table["document"]) == {"41MATfra.SFM"}
    assert beads(table)[:5] == [((0,), (0,)), ((1, 2), (1,)), ((3,), (2,)), ((4,), ()), ((5,), (3,))]


def test_the_encoder_pairs_what_lengths_cannot(saved, monkeypatch):
    """The small encoder stands in. It knows these paraphrases, and nothing of the disguised ones."""
    monkeypatch.setattr("graphkit.align.mixing.ENCODER", ENCODER)
    monkeypatch.setattr("graphkit.workspace.aligning.LABSE", MINILM)
    topics = "physician/doctor automobile/car infant/baby attorney/lawyer ocean/sea movie/film pupil/student "
    topics += "rabbit/bunny couch/sofa taxi/cab photo/picture shop/store present/gift woods/forest"
    pairs = [[f"So {word:.<9}" for word in topic.split("/")] for topic in topics.split()]
    first, second = (list(side) for side in zip(*pairs, strict=True))
    files = saved("a.txt", first), saved("b.txt", second[:8] + second[9:])
    sure = {
        quality: beads(pair(*files, split="lines", quality=quality).filter(pl.col("confidence") > 0.7))
        for quality in ("fast", "best")
    }
    assert ((9,), (8,)) in sure["best"] and ((7,), (7,)) in sure["best"]
    assert not {((9,), (8,)), ((7,), (7,))} <= set(sure["fast"])
    unknown = zip(*disguised(paraphrases(30)[0]), strict=True)
    files = [*map(saved, ("c.txt", "d.txt"), unknown, strict=True)]
    assert beads(pair(*files, split="lines", quality="best")) == beads(pair(*files, split="lines"))


def test_text_stays_text_in_tsv_and_tmx(lines, saved, cli):
    risky = '=SUM(1) is "<b>" & more.'
    files = [saved(f"a.{lang}", [*side[:30], risky]) for lang, side in zip(("en", "fr"), lines, strict=True)]
    rows = list(csv.reader(io.StringIO(cli("pair", *files).out), delimiter="\t"))
    assert (rows[0], rows[-1][:2], len(rows)) == (["en", "fr", "confidence"], [f"'{risky}"] * 2, 32)
    *_, last = ElementTree.fromstring(cli("pair", *files, "-f", "tmx").out).iter("tu")
    assert [segment.text for segment in last.iter("seg")] == [risky] * 2
    assert 0.7 < float(last.findtext("prop")) <= 1
    assert "--lang" in cli("pair", saved("x.txt", lines[0]), saved("y.txt", lines[1]), "-f", "tmx").err


def test_load_reads_what_pair_prints(lines, saved, cli, tmp_path):
    sides = [[*side[:30], f"- {side[30]}"] for side in lines]
    printed = cli("pair", saved("a.en", sides[0]), saved("a.fr", sides[1]), "--split", "lines").out
    reading = read_corpus([saved("a.tsv", [printed.strip()])], tmp_path / "read")
    texts = reading.target, *reading.translations
    assert [text.side.shards[0].read("sentences")["text"].to_list() for text in texts] == sides


def test_short_unrelated_documents_teach_nothing(lines, saved):
    for lang, side, start in (("en", lines[0], 150), ("id", lines[1], 187)):
        folder = saved(f"{lang}/true.{lang}", side[:150]).parent
        for n in range(start, start + 36, 6):
            saved(
                f"{lang}/{n - start}.{lang}",
                [" ".join(side[n + k : n + 6 : 3]) * (1 + n * k % 3) for k in range(3)],
            )
    table = pair(folder.with_name("en"), folder, split="lines", min_confidence=0.7)
    assert set(table.filter(pl.col("first_text") != "", pl.col("second_text") != "")["document"]) == {
        "true.en"
    }


def test_each_translation_is_a_corpus_of_its_own(lines, saved, tmp_path):
    english, workspace = saved("book.en", lines[0][:40]), Workspace(tmp_path / "w")
    for lang in ("fr", "oc"):
        workspace.load(english, saved(f"book.{lang}", lines[1][:40]), documents=True, quality="fast")
    assert [side["side"] for side in workspace.status()["sides"]] == [
        "book.en",
        "book.fr",
        "book-oc.en",
        "book-oc.oc",
    ]


def test_two_folders_become_a_wordnet(lines, saved, cli, tmp_path):
    english, french = lines
    saved("en/Chapter 01.txt", english[:110], " ")
    saved("fr/chapter_1 (fr).html", [f"<p>{line}</p>" for line in french[:110]])
    saved("en/two.en.txt", english[110:])
    saved("fr/two.fr.txt", french[112:], " ")
    saved("en/alone.txt", english[:5])
    saved("en/other.txt", english[:60])
    saved("fr/other.txt", french[100:160])
    saved("en/scan.txt", english[:5])
    saved("fr/scan.pdf", ["%PDF-1.7"])
    saved("fr/.DS_Store", ["x"])
    folders = tmp_path / "fr", tmp_path / "en"
    result = cli("run", *folders, "--documents", "--name", "book", "--quality", "fast", "-w", tmp_path / "w")
    assert result.status == 0, result.err
    assert "no partner, and are left out" in result.err and "alone.txt" in result.err
    assert "other.txt do not seem to translate each other" in result.err and "pdftotext" in result.err
    links = Workspace(tmp_path / "w").links()
    assert links.filter(lemma="rive", synset=SLOPE)["publish"].item()
    examples = links["examples"].explode().drop_nulls().struct.unnest()
    assert set(examples["english", "translation"].rows()) <= set(zip(english, french, strict=True))
    for text, document in examples["english", "document"].rows():
        assert document == ("Chapter 01.txt" if text in english[:110] else "two.en.txt")
    assert "two.en.txt" in cli("show", "rive", "-w", tmp_path / "w").out + "".join(
        path.read_text("utf-8") for path in (tmp_path / "w/out").glob("*.links.tsv")
    )
    tagged = (tmp_path / "w/out/book.en.conllu").read_text("utf-8")
    assert tagged.count("# newdoc id = ") == 2 and tagged.count("# text = ") == 224


def test_what_cannot_be_paired_is_refused_with_its_cause(lines, saved, tmp_path):
    english, french = saved("a.en", lines[0][:100]), saved("a.fr", lines[1][110:])
    for files, options, message in [
        ((english, french), {}, "give --documents"),
        ((english, french), {"documents": True}, "Nothing in .*a.fr translates"),
        ((english, tmp_path), {"documents": True}, "only one is a folder"),
        ((english,), {"documents": True}, "Give two documents"),
        ((english, saved("b.txt", lines[1])), {"documents": True}, "Cannot tell the language of .*b.txt"),
        ((english, saved("empty.fr", [" "])), {"documents": True}, "empty.fr has no text"),
        (
            (saved("en/x.txt", lines[0]).parent, saved("fr/y.txt", lines[1]).parent),
            {"documents": True},
            "No file",
        ),
        ((tmp_path / "en", tmp_path / "fr"), {}, "give --documents with two folders"),
    ]:
        with pytest.raises(InputError, match=message):
            Workspace(tmp_path / "w").load(*files, **options)
