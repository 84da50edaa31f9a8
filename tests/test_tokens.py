import tomllib

import polars as pl
import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkit import Workspace
from graphkit.base.schemas import GIVEN, SENTENCES
from graphkit.corpus.formats.shards import cleaned
from graphkit.corpus.splitting import split_tokens
from graphkit.corpus.tokens import Analysis, analyse
from graphkit.inventory import load_inventory
from graphkit.languages import Profile, fold, profile


def tokens(text, lang="en", **options):
    inventory = load_inventory() if lang == "en" else None
    return analyse(pl.DataFrame([(0, text)], SENTENCES, orient="row"), Analysis(lang, inventory, **options))


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "Mr. Li didn't pay $1,200.50 in the U.S.", "Mr. Li did n't pay $ 1,200.50 in the U.S."),
        (
            "en",
            "A well-known zebra-loving man's <b>dog</b>",
            "A well-known zebra - loving man 's <b> dog </b>",
        ),
        (
            "fr",
            "Aujourd'hui l’eau coule-t-elle jusqu'à nous?",
            "Aujourd'hui l’ eau coule -t-elle jusqu' à nous ?",
        ),
        ("sw", "Ng'ombe: www.example.org.", "Ng'ombe : www.example.org ."),
        ("ja", "私は銀行に行く。", "私 は 銀行 に 行く 。"),
        ("zh", "我们喜欢银行", "我们 喜欢 银行"),
        ("th", "ฉันไปธนาคาร", "ฉัน ไป ธนาคาร"),
    ],
)
def test_splitting(lang, text, expected):
    assert tokens(text, lang, lemmas=False)["form"].to_list() == expected.split()


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("ab l'’-.,1é銀行ก<>@ ", max_size=30), st.sampled_from(["en", "fr", "ja"]))
def test_tokens_spell_their_sentence(text, lang):
    table = pl.DataFrame({"sentence": [0], "text": cleaned(pl.Series([text]))}, SENTENCES)
    found = split_tokens(table, lang, False, lambda forms: forms.str.len_chars() > 4)
    spelled = "".join(form + ("" if misc else " ") for form, misc in found["form", "misc"].rows())
    assert spelled.strip() == table["text"].item()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.text("ab l'’-.,1é銀行😀 ", max_size=20), min_size=1),
    st.sampled_from(["fr", "ja"]),
    st.booleans(),
)
def test_offsets_find_each_token(texts, lang, tokenized):
    texts = cleaned(pl.Series(texts))
    table = pl.DataFrame({"sentence": range(len(texts)), "text": texts}, SENTENCES)
    found = analyse(table, Analysis(lang, tokenized=tokenized, lemmas=False))
    cut = [
        texts[sentence][start:end]
        for sentence, start, end in found["sentence", "char_start", "char_end"].rows()
    ]
    assert cut == found["form"].to_list()


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("Vino del río.", "1 Vino|2-3 del|2 de|3 el|4 río|5 .", ["Vino", "del", "del", "río", "."]),
        ('Dijo "sí" ya', "1 Dijo|2 ``|3 sí|4 ´´|5 ya", ["Dijo", None, "sí", None, "ya"]),
    ],
)
def test_offsets_in_conllu_follow_its_text(tmp_path, text, words, expected):
    rows = "".join(word.replace(" ", "\t") + "\t_" * 8 + "\n" for word in words.split("|"))
    (tmp_path / "a.es.conllu").write_text(f"# text = {text}\n{rows}\n", "utf-8")
    (tmp_path / "a.en").write_text("It came.\n")
    with Workspace(tmp_path / "workspace") as workspace:
        workspace.load(tmp_path / "a.en", tmp_path / "a.es.conllu")
        found = workspace.session.state().views("tokens")[0].translations[0].shards[0].read("tokens")
    assert [end and text[start:end] for start, end in found["char_start", "char_end"].rows()] == expected


def test_every_profile_is_whole():
    for lang in tomllib.loads((ROOT / "graphkit/languages/profiles.toml").read_text("utf-8")):
        assert profile(lang) != Profile()
    assert profile("fr-CA") == profile("fr")


def test_parts_of_speech_and_lemmas_follow_the_context():
    found = tokens("She leaves the leaves and saw the geese fly.").drop_nulls("pos")
    assert found["word", "pos"].rows()[:4] == [("leave", "v"), ("leaf", "n"), ("see", "v"), ("goose", "n")]


def test_auxiliaries_have_lemmas_but_no_senses():
    assert tokens("They had been sleeping.")["lemma", "pos"].rows()[1:4] == [
        ("have", None),
        ("be", None),
        ("sleep", "v"),
    ]


def test_multiword_entries_are_one_unit():
    found = tokens("The primary elections took place today.")
    assert (
        found["word", "start", "end"].rows()[1:5]
        == [("primary election", 1, 2)] * 2 + [("take place", 3, 4)] * 2
    )


def given_tokens(*words, multiwords=False):
    rows = [(0, at, form, lemma, upos, None, None) for at, (form, lemma, upos) in enumerate(words)]
    return analyse(
        pl.DataFrame(rows, GIVEN, orient="row"),
        Analysis("en", load_inventory(), multiwords=multiwords),
    )


def test_given_tokens_are_the_units_unless_asked():
    words = ("took", "take", "VERB"), ("place", "place", "NOUN")
    assert given_tokens(*words)["word"].to_list() == ["take", "place"]
    assert given_tokens(*words, multiwords=True)["word"].to_list() == ["take place"] * 2


def test_a_wrong_part_of_speech_tries_another():
    found = given_tokens(("rivers", "river", "VERB"), ("blorps", "blorp", "NOUN"))
    assert found["word", "pos", "upos"].rows() == [("river", "n", "VERB"), ("blorp", "n", "NOUN")]


def test_a_translation_has_lemmas_or_forms():
    assert tokens("les rives", "fr")["word"][1] == "rive"
    assert tokens("les Rives", "fr", lemmas=False)["word"][1] == "rives"
    assert tokens("Àwọn Ilé", "yo")["word"].to_list() == ["àwọn", "ilé"]


@pytest.mark.parametrize(
    ("lang", "spellings"),
    [
        ("fr", "RIVE Rive rive"),
        ("el", "ΛΌΓΟΣ λόγοσ λόγος"),
        ("tr", "IŞIK Işık ışık"),
        ("tr", "İyi İYİ iyi"),
        ("fr", "e\u0301te\u0301 été"),
    ],
)
def test_one_folding_rule(lang, spellings):
    assert {fold(word, lang) for word in spellings.split()} == {spellings.split()[-1]}
