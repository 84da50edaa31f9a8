"""Tags and links on the example corpus."""

import conllu
import polars as pl
import pytest

from graphkit import Workspace
from graphkit.base.choices import METHODS
from graphkit.senses import target_sets

SLOPE, INSTITUTION, SHORE = "09213565-n", "08420278-n", "09433442-n"


def tagged(folder, side):
    return conllu.parse((folder / "out" / f"{side}.conllu").read_text("utf-8"))


def misc(sentence, form):
    return sentence.filter(form=form)[0]["misc"] or {}


def load_pairs(folder, pairs, lang="fr", before=None, **options):
    """Load `pairs`, after the lines of the two files `before`."""
    files = folder / "t.en", folder / f"t.{lang}"
    for n, file in enumerate(files):
        start = before[n].read_text("utf-8") if before else ""
        file.write_text(start + "".join(pair[n] + "\n" for pair in pairs), "utf-8")
    workspace = Workspace(folder / "w")
    workspace.load(*files, **options)
    workspace.tag()
    workspace.export()
    return workspace


def test_translations_and_contexts_tell_senses_apart(finished):
    english, french = tagged(finished, "shore.en"), tagged(finished, "shore.fr")
    assert misc(english[0], "bank")["Synset"] == misc(french[0], "rive")["Synset"] == SLOPE
    assert misc(english[20], "bank")["Synset"] == misc(french[20], "banque")["Synset"] == INSTITUTION
    assert misc(french[0], "rive")["Aligned"] == "5"
    # Nothing in this sentence says which bank it is, but its translation does.
    assert misc(english[4], "bank")["Synset"] == SLOPE


def test_links_carry_their_evidence(workspace):
    link = workspace.links().filter(lemma="rive", synset=SLOPE).row(0, named=True)
    assert (link["via"], link["subsumer"], len(link["examples"])) == (["bank"], "09287968-n", 3)
    assert all("rive" in example["translation"] for example in link["examples"])
    assert any(item.startswith("sense: translations +") for item in link["evidence"])


def test_a_multiword_translation_is_one_lemma(workspace):
    links = workspace.links()
    assert set(links.filter(pl.col("via").list.contains("potato"))["lemma"]) == {"pomme de terre"}
    sentence = next(s for s in tagged(workspace.path, "shore.fr") if "pommes de terre" in s.metadata["text"])
    assert misc(sentence, "pommes")["Span"] == misc(sentence, "terre")["Span"]


def test_only_words_get_links(tmp_path, example):
    pairs = [
        ("Bush saw 25 <b>ships</b> at www.example.org.", "Bush a vu 25 <b>navires</b> à www.example.org.")
    ] * 5
    with load_pairs(tmp_path, pairs, before=example) as workspace:
        lemmas = set(workspace.links()["lemma"].str.to_lowercase())
    assert "navire" in lemmas
    assert not lemmas & {
        "bush",
        "25",
        "b",
        "<b>",
        "www.example.org",
        "le",
        "la",
        "de",
        "un",
        "dans",
        "sur",
        ".",
    }


def test_german_nouns_keep_their_case(tmp_path):
    nouns = {"house": "Haus", "dog": "Hund", "river": "Fluss", "tree": "Baum"}
    pairs = [
        (f"the {a} and the {b}", f"das {nouns[a]} und das {nouns[b]}") for a in nouns for b in nouns if a != b
    ]
    with load_pairs(tmp_path, pairs, "de") as workspace:
        assert set(workspace.links()["lemma"]) == set(nouns.values())
        assert workspace.lookup("HAUS")[0]["word"] == "de:haus:n"


def test_awkward_words_stay_words(tmp_path):
    words = {"house": "null", "dog": "nan", "river": "NA", "tree": "ng'ombe"}
    pairs = [
        (f"the {a} | the {b} = $", f'la {words[a]} | "la" {words[b]} = `${{\\')
        for a in words
        for b in words
        if a != b
    ]
    with load_pairs(tmp_path, pairs, "yo") as workspace:
        for english, word in words.items():
            assert workspace.lookup(word, "yo")[0]["links"][0]["via"] == [english]
    assert len(tagged(workspace.path, "t.yo")) == len(pairs)


@pytest.mark.parametrize(
    "pairs", [[("A river.", "Un fleuve.")], [("Of the.", "De la.")], [("A river.", ""), ("", "Un lac.")]]
)
def test_a_tiny_corpus_runs_with_every_method(tmp_path, pairs):
    with load_pairs(tmp_path, pairs) as workspace:
        for method in METHODS:
            workspace.tag(method)
            workspace.export()
            assert len(tagged(workspace.path, "t.fr")) == len(pairs)


@pytest.mark.parametrize("method", ["classim", "pairsim-1", "pairsim-all", "lesk"])
def test_target_set_methods(workspace, method):
    workspace.tag(method)
    workspace.export("conllu")
    english, french = tagged(workspace.path, "shore.en"), tagged(workspace.path, "shore.fr")
    assert misc(english[0], "bank")["Synset"] == misc(french[0], "rive")["Synset"] == SLOPE
    assert "Synset" not in misc(english[20], "bank")  # *banque* has a set of one word
    if method != "lesk":
        assert misc(english[0], "bank")["Subsumer"] == misc(french[0], "rive")["Subsumer"] == "09287968-n"


def test_translations_into_one_language_merge_their_target_sets(tmp_path):
    texts = {
        "t.en": "bank\nshore\n",
        "t.fr": "rive\nbord\n",
        "other.fr": "berge\nrive\n",
        "links": "0-0\n0-0\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    with Workspace(tmp_path / "w") as workspace:
        found = []
        for name in ("t.fr", "other.fr"):
            workspace.load(tmp_path / "t.en", tmp_path / name, alignments=[tmp_path / "links"])
            workspace.tag("pairsim-all")
            found.append(set(workspace.links()["lemma", "synset"].rows()))
    assert found == [set(), {("rive", SLOPE), ("rive", SHORE), ("berge", SLOPE), ("bord", SHORE)}]


def test_baselines(workspace):
    ranks = workspace.session.state().inventory.senses.filter(word="en:bank:n")["synset"].to_list()
    for method, check in (
        ("first-sense", lambda found: found == {ranks[0]}),
        ("random", lambda found: len(found) > 4),
    ):
        workspace.tag(method)
        assert check(set(workspace.links().filter(pl.col("via").list.contains("bank"), pos="n")["synset"]))


def test_min_confidence_trades_coverage(workspace):
    before = workspace.links().height
    workspace.tag(min_confidence=0.6)
    workspace.export("conllu")
    tokens = [
        token["misc"]
        for sentence in tagged(workspace.path, "shore.en")
        for token in sentence
        if token["misc"]
    ]
    assert min(float(item["Conf"]) for item in tokens if "Conf" in item) >= 0.6
    assert 0 < workspace.links().height < before
    assert workspace.links()["confidence"].min() >= 0.6


def test_a_known_wordnet_is_evidence_and_is_remembered(workspace, tmp_path):
    def confidence():
        workspace.export("conllu")
        return float(misc(tagged(workspace.path, "shore.en")[4], "bank")["Conf"])

    before = confidence()
    (tmp_path / "fr.tab").write_text(f"{SLOPE}\tfra:lemma\trive\n")
    workspace.tag(known=[tmp_path / "fr.tab"])
    assert confidence() > before
    workspace.tag()
    assert workspace.links().filter("known")["lemma", "synset"].rows() == [("rive", SLOPE)]
    workspace.tag(known=[])
    assert not workspace.links()["known"].any()


def test_show_tells_ambiguous_words_from_vague_ones(cli, finished):
    rive, avocat = (
        cli("show", word, "--lang", "fr", "--json", "-w", finished).json[0] for word in ("Rives", "avocat")
    )
    assert (rive["polysemy"], avocat["polysemy"]) == ("vague", "ambiguous")
    assert sorted(map(sorted, avocat["meanings"])) == [["attorney", "lawyer"], ["avocado"]]
    text = cli("show", "rive", "-w", finished).out
    assert all(
        part in text for part in ("Target set: shore 10, bank", "geological_formation", "translations +")
    )
    assert "translated as fr:banque" in cli("show", "bank", "-w", finished).out
    assert cli("show", "blorp", "-w", finished).status == 2


def test_a_huge_target_set_is_trimmed():
    sets = pl.DataFrame(
        {"source": "s", "target": [f"w{n}" for n in range(5000)], "count": [5000] * 20 + [1] * 4980}
    )
    assert target_sets.trimmed(sets).height == target_sets.LARGEST_SET


def test_names_in_another_script_are_not_linked_by_coincidence(tmp_path):
    names = {"Mike": "マイク", "George": "ジョージ", "Paris": "パリ", "S": "S"}
    pairs = [(f"We saw {name} .", f"、 、 {written} 。") for name, written in names.items()] * 3
    (tmp_path / "links").write_text("2-2\n" * len(pairs))
    with load_pairs(tmp_path, pairs, "ja", alignments=[tmp_path / "links"]) as workspace:
        assert workspace.links()["lemma"].to_list() == ["パリ"]


def test_a_rejection_does_not_promote_the_next_sense(workspace):
    with workspace.review() as review:
        review.reject("rive", SHORE)
    workspace.tag()
    promoted = workspace.links().filter(pl.col("via").list.contains("shore"), lemma="rive", review="")
    assert promoted.height
    assert not promoted["publish"].any()


@pytest.mark.parametrize("case", [str, str.lower])
def test_a_corpus_in_lower_case_keeps_its_names(tmp_path, case):
    pairs = [
        (case("The government of China signed the treaty."), "Le gouvernement de la Chine a signé le traité.")
    ]
    with load_pairs(tmp_path, pairs) as workspace:
        assert tagged(workspace.path, "t.en")[0][3]["misc"]["Synset"] == "08723006-n"
