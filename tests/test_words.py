"""A link's word is one that a dictionary would list: whole, in one spelling, and in its citation form."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from conftest import unlike
from token_cases import run_case

from graphkit import Workspace
from graphkit.base.storage import Tables
from graphkit.errors import InputError
from graphkit.lexicon import phrase_candidates
from graphkit.lexicon.citation import cited, cited_as_known
from graphkit.lexicon.given import Given
from graphkit.lexicon.spellings import FULL_CARE, respell
from graphkit.lexicon.survey import survey
from graphkit.links import adapting, publishing


def tagged(folder, lang, text, **options):
    """Each line is a count, the English, its translation and their alignment."""
    rows = [line.strip().split(" | ") for line in text.strip().splitlines()]
    rows = [row[1:] for row in rows for _ in range(int(row[0]))]
    paths = [folder / f"text.{suffix}" for suffix in ("en", lang, "links")]
    for column, path in enumerate(paths):
        lines = (row[column] + f" {unlike(at)}" * (column < 2) for at, row in enumerate(rows))
        path.write_text("\n".join(lines) + "\n", "utf-8")
    with Workspace(folder / "workspace") as workspace:
        workspace.load(*paths[:2], alignments=paths[2], tokenized=True)
        workspace.tag(**options)
    return workspace


def words_for(workspace, english):
    return set(workspace.links().filter(pl.col("via").list.contains(english))["lemma"])


@pytest.fixture(scope="module")
def yoruba(tmp_path_factory):
    return tagged(
        tmp_path_factory.mktemp("yoruba"),
        "yo",
        """
        6 | the government is good | ìjọba náà dára púpọ̀ | 1-0 0-1 3-2
        9 | the government is good | ijoba naa dara pupo | 1-0 0-1 3-2
        1 | the government is good | ìjo̩bá náà dára púpọ̀ | 1-0 0-1 3-2
        1 | the administration is good | ijoba naa dara pupo | 1-0 0-1 3-2
        6 | the house is big | ilé náà tóbi púpọ̀ | 1-0 0-1 3-2
        2 | the house is big | ile naa tobi pupo | 1-0 0-1 3-2
        6 | the land is big | ilẹ̀ náà tóbi púpọ̀ | 1-0 0-1 3-2
        2 | the land is big | ile naa tobi pupo | 1-0 0-1 3-2
        20 | to Nigeria | sí Nàìjíríà | 0-0 1-1
        40 | in Nigeria | ní ilẹ̀ Nàìjíríà | 0-0 1-2
        6 | the court is big | ilé ẹjọ́ náà tóbi | 1-1 0-2 3-3
        2 | the court is big | ilé-ẹjọ́ náà tóbi | 1-0 0-1 3-2
        5 | the case is big | ẹjọ́ náà tóbi | 1-0 0-1 3-2
        2 | the zorblat is big | sóbílà náà tóbi | 1-0 0-1 3-2
        """,
    )


def test_spellings_pool_in_the_most_careful_one(yoruba):
    assert words_for(yoruba, "government") == words_for(yoruba, "administration") == {"ìjọba"}
    assert yoruba.links().filter(lemma="ìjọba")["count"].sum() == 17


def test_words_that_differ_only_by_their_marks_stay_apart(yoruba):
    assert (words_for(yoruba, "house"), words_for(yoruba, "land")) == ({"ilé"}, {"ilẹ̀"})


def test_a_word_that_is_mostly_grammar_is_linked_where_it_is_not(yoruba):
    assert "ilẹ̀" in yoruba.session.state().stage("lexicon:yo").read("function_words")["folded"]
    assert yoruba.links().filter(lemma="ilẹ̀")["count"].sum() == 8
    assert words_for(yoruba, "nigeria") == {"Nàìjíríà"}


def test_a_multiword_is_whole_however_it_is_joined(yoruba):
    assert (words_for(yoruba, "court"), words_for(yoruba, "case")) == ({"ilé ẹjọ́"}, {"ẹjọ́"})


def test_show_says_why_a_word_has_no_link(cli, yoruba):
    assert "as a function word" in cli("show", "náà", "-w", yoruba.path).err
    assert "No link: " in (said := cli("show", "sóbílà", "-w", yoruba.path).out) and "lacks" in said
    with pytest.raises(InputError, match="neither"):
        yoruba.lookup("kòsí")
    assert "unlinked" not in yoruba.lookup("ilé", "yo")[0]


def test_respelling_never_goes_both_ways():
    rows = [
        (target, word, care * FULL_CARE, True) for target in "ab" for word, care in (("फोन", 4), ("फ़ोन", 3))
    ]
    moved = respell(pl.DataFrame(rows, ["target", "word", "care", "listed"], orient="row"))
    assert set(moved["word", "spelling"].rows()) == {("फोन", "फ़ोन")}


@pytest.fixture(scope="module")
def turkish(tmp_path_factory):
    places = "Ankara Berlin Paris Moskova Roma Madrid Viyana Londra Atina Sofya Kahire".split()  # noqa: SIM905
    english = "Ankara Berlin Paris Moscow Rome Madrid Vienna London Athens Sofia Cairo".split()  # noqa: SIM905
    visits = [
        f"1 | {before} {name} | {place}{suffix} | {len(before.split())}-0"
        for place, name in zip(places, english, strict=True)
        for before, suffix in (("it is", ""), ("in", "'da"), ("from", "'dan"))
    ]
    return tagged(
        tmp_path_factory.mktemp("turkish"),
        "tr",
        "\n".join(visits)
        + """
        3 | from Israel | o İsrail'dan | 1-1
        4 | we know | biz biliyoruz | 0-0 1-1
        4 | they read | onlar okudu | 1-1
        4 | they visit | onlar ziyaret | 1-1
        2 | they obtain | onlar elde | 0-0 1-1
        4 | a book | bir kitap | 0-0 1-1
        2 | a speech | bir konuşma | 0-0 1-1
        6 | they speak | onlar konuştu | 0-0 1-1
        3 | the neighbors | o komşular | 1-1
        3 | of the standards | o standartların | 2-1
        6 | he died | o öldü | 1-1
        4 | they die | onlar ölür | 1-1
        4 | he killed | o öldürdü | 1-1
        3 | to kill | o öldürmek | 1-1
        2 | he kills | o öldürür | 1-1
        """,
    )


@pytest.mark.parametrize(
    ("english", "word"),
    [
        ("know", "bilmek"),
        ("read", "okumak"),
        ("visit", "ziyaret"),  # a noun gets no verb's ending
        ("die", "ölmek"),
        ("kill", "öldürmek"),
        ("speech", "konuşma"),
        ("neighbor", "komşu"),
        ("standard", "standart"),
        ("moscow", "Moskova"),
        ("israel", "İsrail"),
    ],
)
def test_turkish_words_are_in_their_citation_forms(turkish, english, word):
    assert words_for(turkish, english) == {word}


def test_a_word_of_another_part_of_speech_is_not_published(turkish):
    links = turkish.links().filter(pl.col("evidence").list.contains(publishing.CATEGORY))
    assert set(links["source"]) >= {"tr:ziyaret:v"} and not links["publish"].any()
    assert "elmek" not in words_for(turkish, "obtain") and "bilmek" not in links["lemma"]


def test_a_lemma_is_chosen_in_context(tmp_path):
    french = tagged(
        tmp_path,
        "fr",
        """
        8 | a hot summer | un été chaud | 0-0 2-1 1-2
        8 | a red book | un livre rouge | 0-0 2-1 1-2
        8 | it has been red | il a été rouge | 2-2 3-3
        8 | to be red | pour être rouge | 1-1 2-2
        """,
    )
    assert (words_for(french, "summer"), words_for(french, "be")) == ({"été"}, {"être"})
    french.export("conllu")
    lines = (french.path / "out/text.fr.conllu").read_text("utf-8")
    assert (lines.count("\tété\tété\t"), lines.count("\tété\têtre\t")) == (8, 8)


NOUNS = {
    "book": "kitob",
    "school": "maktab",
    "tree": "daraxt",
    "bird": "qush",
    "flower": "gul",
    "door": "eshik",
}
NOUNS |= {"river": "daryo", "city": "shahar", "apple": "olma", "horse": "tulpor"}


@pytest.mark.parametrize("affixed", ["{}{}", "{1}{0}"])
def test_lemmas_are_learned_where_there_is_no_lemmatiser(tmp_path, affixed):
    shapes = [
        (3, "it is a {}", ""),
        (2, "it is the {}s", "lar"),
        (2, "it is in {}", "da"),
        (1, "it is from {}", "dan"),
    ]
    text = "\n".join(
        f"{count} | {english.format(noun).replace('ys', 'ies')} | bu {affixed.format(word, affix)} | 3-1"
        for noun, word in NOUNS.items()
        for count, english, affix in shapes
    )
    assert set(tagged(tmp_path, "uz", text).links()["lemma"]) == set(NOUNS.values())


def test_a_citation_form_is_learned_from_known_links():
    stems = "bar qal tap jaz al kel ber jet ket kes sat tek".split()  # noqa: SIM905
    words = pl.DataFrame(
        {"target": [f"en:{stem}:v" for stem in stems] + ["en:x:n"], "lemma": [*stems, "tas"]}
    )
    known = words[:10].with_columns(lemma=pl.col("lemma") + pl.Series(["maq"] * 5 + ["mek"] * 5))
    found = cited_as_known(words, known, "kaa", pl.Series(["tas"]))
    assert found["lemma"].to_list() == [*known["lemma"], "satmaq", "tekmek", "tas"]
    assert cited(words, "kaa", pl.Series(["tas"])).equals(words)
    # A few examples coin nothing. They do change a word into one that the corpus has.
    few = cited_as_known(words, known[:3], "kaa", pl.Series(["satmaq"]))
    assert few["lemma"].to_list()[3:] == [*stems[3:10], "satmaq", "tek", "tas"]


ADJECTIVES = {
    "red": "红",
    "tall": "高",
    "cold": "冷",
    "big": "大",
    "small": "小",
    "long": "长",
    "short": "短",
}
ADJECTIVES |= {"old": "老", "good": "好", "bad": "坏", "new": "新"}


@pytest.fixture
def chinese(tmp_path):
    text = "\n".join(f"3 | it is {english} | 是 {word} | 1-0 2-1" for english, word in ADJECTIVES.items())
    return tagged(tmp_path, "zh", text)


def test_a_known_wordnet_teaches_its_convention(chinese, tmp_path):
    links = chinese.links().filter(pl.col("lemma") != "新", pos="a")
    rows = (f"{synset}\tcmn:lemma\t{lemma}+的\n" for synset, lemma in links["synset", "lemma"].rows())
    (known := tmp_path / "zh.tab").write_text("".join(rows), "utf-8")
    chinese.tag(known=[known])
    assert words_for(chinese, "new") == {"新的"}
    chinese.tag(known=[])
    assert words_for(chinese, "new") == {"新"}


@pytest.mark.parametrize(("corrections", "word"), [(3, "新"), (10, "新的")])
def test_so_do_enough_corrections(chinese, corrections, word):
    with chinese.review() as review:
        for lemma in list(ADJECTIVES.values())[:corrections]:
            review.correct(lemma, f"{lemma}的", pos="a")
    chinese.tag()
    assert (words_for(chinese, "red"), words_for(chinese, "new")) == ({"红的"}, {word})


def test_verdicts_reorder_links_and_do_not_lift_them_all():
    size, random = 600, np.random.default_rng(0)
    table = pl.DataFrame({name: random.integers(0, 2, size).astype(float) for name in adapting.FEATURES})
    table = table.with_columns(source=pl.format("tr:w{}:n", pl.int_range(size)), synset=pl.lit("s"), odds=0.0)
    nothing = table.select("source", "synset").clear()
    verdicts = table[:300].select("source", "synset", right=pl.col("verb") == 0)
    shifts = adapting.adaptation(table, nothing, verdicts)
    assert shifts.filter(table["verb"] == 1).max() < -1 < 1 < shifts.filter(table["verb"] == 0).min()
    assert adapting.adaptation(table, nothing, verdicts.with_columns(right=True)).abs().max() < 0.1


def test_syllables_make_one_word(tmp_path):
    case = run_case("bo-tsheg", tmp_path)
    for name, word in {"house.n.01": "ཁང་པ", "school.n.01": "སློབ་གྲྭ", "teacher.n.01": "དགེ་རྒན"}.items():
        assert case.linked(name)["lemma"].to_list() == [word]
    assert not {"པ", "གྲྭ", "རྒན"} & set(case.links["lemma"])


def test_a_separable_verb_is_whole(tmp_path):
    links = run_case("de-separable", tmp_path).links.filter(pos="v")
    found = set(links.select("lemma", pl.col("via").str.split(",")).explode("via").rows())
    assert {("aufhören", "stop"), ("anfangen", "begin"), ("hören", "hear"), ("fangen", "catch")} <= found
    assert not {("hören", "stop"), ("fangen", "begin")} & found


def test_a_phrase_is_kept_where_the_aligner_links_all_of_it(workspace, tmp_path):
    """At `best`, *potato* chooses *pomme*, and *terre* is linked to it too without ever being its choice."""
    state = workspace.session.state()
    (corpus,) = state.views("tokens", "screened", "alignment", "misfits", lang="fr")
    (french,) = corpus.shards[0].translations
    words = french.read("tokens").select("sentence", "word", source="token")
    links = french.read("alignment").join(words, on=["sentence", "source"], maintain_order="left")
    potato = links.filter("forward", word="pomme").with_columns(linked=True, backward=True)
    terre = potato.with_columns(pl.col("source") + 2, backward=False)
    others = links.filter(~pl.col("word").is_in(["pomme", "terre"]))
    Tables(tmp_path).write("alignment", pl.concat([others, potato, terre]).drop("word"), 0)
    side = replace(french.side, tables={**french.side.tables, "alignment": Tables(tmp_path)})
    seen = survey(
        Tables(tmp_path / "out"), [replace(corpus, translations=(side,))], "fr", state.inventory, Given()
    )
    assert "pomme de terre" in phrase_candidates.candidates(seen.spans, seen.uses, seen.usage, [])["lemma"]
