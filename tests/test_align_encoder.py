"""Alignment at `best`. The small English encoder stands in for LaBSE, and the translations are English too."""

import random
from string import ascii_lowercase

import polars as pl
import pytest
from test_align import contents, links, overlap

from graphkit import Workspace
from graphkit.align import grids, mixing, trust
from graphkit.align.decoding import align
from graphkit.align.text import MAX_TOKENS
from graphkit.align.training import train_aligner
from graphkit.base.parallel import cluster
from graphkit.base.schemas import ALIGNMENT
from graphkit.encoders import MINILM, Encoder
from graphkit.workspace.aligning import read_bitext

ENCODER = Encoder(MINILM, (4,))
# Each place in a sentence has words with a synonym that does not look like them.
COMMON = [
    "big/large small/little quick/fast sad/unhappy rich/wealthy",
    "doctor/physician child/kid lawyer/attorney student/pupil woman/lady",
    "bought/purchased saw/noticed repaired/fixed chose/selected found/discovered",
    "car/automobile sofa/couch house/home gift/present boat/ship",
    "quietly/silently often/frequently maybe/perhaps nearly/almost",
]
ONCE = "film/movie", "rug/carpet", "taxi/cab", "shop/store", "stone/rock", "street/road"
SWAPS = str.maketrans(ascii_lowercase, "".join(random.Random(0).sample(ascii_lowercase, 26)))


def paraphrases(count):
    """Pairs of lines and their links. Only the encoder can tell the words of the last pair apart."""
    chance, pairs, gold = random.Random(0), [], set()
    for number in range(count + 1):
        words = [chance.choice(place.split()) for place in COMMON] if number < count else ONCE
        order = chance.choice([(0, 1, 2, 3, 4), (4, 0, 1, 2, 3)]) if number < count else (3, 5, 1, 0, 4, 2)
        english, source = zip(*(word.split("/") for word in words), strict=True)
        pairs.append((" ".join(english), " ".join(source[at] for at in order)))
        gold |= {(number, i, j) for j, i in enumerate(order)}
    return pairs, gold


def disguised(pairs, percent=100):
    def spelled(word):
        return word.translate(SWAPS) if random.Random(word).random() * 100 < percent else word

    return [(english, " ".join(map(spelled, source.split()))) for english, source in pairs]


def write(folder, pairs):
    folder.mkdir(exist_ok=True)
    files = folder / "text.en", folder / "text.sco"
    for side, path in enumerate(files):
        path.write_text("".join(pair[side] + "\n" for pair in pairs))
    return files


def run(folder, pairs, aligner=None):
    """The stages without the encoder and with it, and the aligner. With an `aligner`, the pairs are new text."""
    corpus = read_bitext(write(folder, pairs), ["en", "sco"], None, True, folder)
    inputs = {"corpus": corpus, "new_text": bool(aligner)}
    inputs["aligner"] = aligner = aligner or train_aligner.run(folder, corpora=[corpus])
    return (
        align.run(folder, **inputs),
        mixing.align_with_encoder.run(folder, encoder=ENCODER, **inputs),
        aligner,
    )


def table(stage, name="alignment"):
    return pl.read_parquet(stage.folder / f"{name}-*.parquet")


def trust_of(stage):
    return stage.read("trust")["trust"].item()


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(trust, "SAMPLE", 20)


@pytest.fixture
def notes(monkeypatch):
    said = []
    for module in ("mixing", "decoding"):
        monkeypatch.setattr(f"graphkit.align.{module}.note", said.append)
    return said


def test_the_encoder_links_words_that_are_seen_once(tmp_path, notes):
    pairs, gold = paraphrases(60)
    plain, mixed, _ = run(tmp_path, pairs)
    last = {link for link in gold if link[0] == 60}
    assert trust_of(mixed) > 0.8
    assert len(notes) == 1 and "alignment trusts it" in notes[0]
    assert overlap(links(table(plain).filter(sentence=60)), last) < 0.5
    assert overlap(links(table(mixed).filter(sentence=60)), last) > 0.8
    assert overlap(links(found := table(mixed)), gold) > 0.95
    assert found.schema == ALIGNMENT
    assert found.equals(found.sort("sentence", "target", "source"))
    assert found["probability"].is_between(0, 1).all()
    assert found.filter("forward").select("sentence", "source").is_unique().all()
    assert found.filter("backward").select("sentence", "target").is_unique().all()
    assert overlap(links(found.filter("forward", "backward")), gold) > 0.95


def test_an_unknown_language_gets_the_hmm_after_a_small_sample(tmp_path, monkeypatch, notes):
    encoded, read = [], grids.word_vectors

    def counted(encoder, tokens, *words):
        encoded.append(tokens["sentence"].n_unique())
        return read(encoder, tokens, *words)

    monkeypatch.setattr(grids, "word_vectors", counted)
    # Names are the same in any language, and so must earn no trust.
    pairs = [
        (f"{english} london 1990", f"{source} london 1990")
        for english, source in disguised(paraphrases(60)[0])
    ]
    plain, mixed, _ = run(tmp_path, pairs)
    assert trust_of(mixed) == 0
    assert table(mixed).equals(table(plain))
    assert sum(encoded) == 2 * trust.SAMPLE
    assert notes[0].endswith("words are aligned without it.")


def test_a_half_known_language_is_half_trusted(tmp_path):
    pairs, gold = paraphrases(60)
    plain, mixed, _ = run(tmp_path, disguised(pairs, 50))
    assert 0.1 < trust_of(mixed) < 0.8
    assert overlap(links(table(mixed)), gold) >= overlap(links(table(plain)), gold)


def test_one_word_pairs_prove_nothing(tmp_path):
    words = [tuple(word.split("/")) for place in COMMON for word in place.split()]
    assert trust_of(run(tmp_path, disguised(words))[1]) == 0


@pytest.mark.parametrize("pairs", [[("a", ""), ("", "b")], [("save the file", "save the file")]])
def test_nothing_to_try_the_encoder_on(tmp_path, pairs):
    plain, mixed, _ = run(tmp_path, pairs)
    assert trust_of(mixed) == 0
    assert table(mixed).equals(table(plain))


def test_odd_pairs_keep_their_place(tmp_path, notes):
    pairs, gold = paraphrases(60)
    long = tuple(
        " ".join(pair[side] for pair in pairs[:40]) for side in (0, 1)
    )  # more than is encoded at once
    odd = [("", "car"), ("car " * (MAX_TOKENS + 1), "automobile"), pairs[0], ("car", "automobile"), long]
    plain, mixed, _ = run(tmp_path, [*odd, *pairs])
    found = links(table(mixed))
    assert notes[-1] == "1 sentence pairs are over 2,000 tokens and were not aligned."
    assert {link[0] for link in found} == set(range(2, 66))
    assert overlap({(n - 5, i, j) for n, i, j in found if n >= 5}, gold) > 0.95
    in_long = {(4, 5 * n + i, 5 * n + j) for n, i, j in gold if n < 40}
    assert overlap({link for link in found if link[0] == 4}, in_long) > 0.75
    assert table(mixed, "misfits").equals(table(plain, "misfits"))


def test_new_text_is_mixed_too(tmp_path):
    pairs, gold = paraphrases(60)
    *_, aligner = run(tmp_path / "old", pairs[:50])
    _, mixed, _ = run(tmp_path / "new", pairs[50:], aligner)
    assert overlap(links(table(mixed)), {(n - 50, i, j) for n, i, j in gold if n >= 50}) > 0.95


def test_threads_parts_and_a_cluster_change_no_byte(tmp_path, monkeypatch):
    from distributed import LocalCluster

    def written(name, threads):
        monkeypatch.setenv("GRAPHKIT_THREADS", threads)
        return contents(run(tmp_path / name, paraphrases(30)[0])[1].folder)

    for module in ("base.shards", "corpus.formats.shards"):
        monkeypatch.setattr(f"graphkit.{module}.SHARD_SENTENCES", 15)
    alone = written("alone", "1")
    monkeypatch.setattr(grids, "AT_ONCE", 70)
    assert written("threads", "3") == alone
    options = {"n_workers": 1, "processes": False, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(protocol="tcp", **options) as workers, cluster(workers.scheduler_address):
        assert written("cluster", "1") == alone


def test_best_aligns_again_and_is_remembered(tmp_path, monkeypatch, cli):
    monkeypatch.setattr(mixing, "ENCODER", ENCODER)
    monkeypatch.setattr("graphkit.workspace.aligning.LABSE", MINILM)
    files = write(tmp_path, paraphrases(60)[0])

    def stage_at(quality):
        with Workspace(tmp_path / "workspace") as workspace:
            workspace.load(*files, tokenized=True, quality=quality)
            return workspace.session.state().corpora[0].translations[0].alignment

    assert stage_at("fast") != stage_at("best") == stage_at(None)
    result = cli("align", *files, "--tokenized", "--quality", "best", "-w", tmp_path / "workspace")
    assert result.out.splitlines()[-1] == "0-3 1-2 2-5 3-0 4-4 5-1"
    assert "alignment trusts it" in result.err
