"""Names, words left in English and offensive senses are not published unasked."""

import shutil

import polars as pl
import pytest

from graphkit import Workspace
from graphkit.inventory import load_inventory
from graphkit.inventory.usage import offensive_synsets
from graphkit.languages import profile
from graphkit.links import model, publishing

SUBJECTS = {"Tom": "Tom", "Lucy": "Lucy", "Pierre": "Pierre", "The APC": "L'APC", "Jerry": "Jerry"}
PAIRS = """\
Germany is a large country in Europe.|L'Allemagne est un grand pays en Europe.
The river flows from Germany into Austria.|Le fleuve coule d'Allemagne en Autriche.
He works in Germany, near Berlin.|Il travaille en Allemagne, près de Berlin.
The government of Germany bought the factory.|Le gouvernement d'Allemagne a acheté l'usine.
Paris is the capital of France.|Paris est la capitale de la France.
She lives in Paris, the largest city in France.|Elle habite à Paris, la plus grande ville de France.
The bank has an office in Paris.|La banque a un bureau à Paris.
The boat sails to Dakar, the capital of Senegal.|Le bateau va à Dakar, la capitale du Sénégal.
The corona virus is in the town.|Le virus Corona est dans la ville.
The doctor fears the corona virus.|Le médecin craint le virus Corona.
The AK Party has the city.|Le parti AK a la ville.
They want the AK Party here.|Ils veulent le parti AK ici.
The judge is from the ICC.|Le juge vient de l'ICC.
The ICC has a new judge.|L'ICC a un nouveau juge.
The judge comes on Groundhog Day.|Le juge vient pour Groundhog Day.
We eat well on Groundhog Day.|Nous mangeons bien pour Groundhog Day.
The ambulance is near the river.|L'ambulance est près du fleuve.
They call it a "spoonbill" here.|On l'appelle un "spoonbill" ici.
The birds are "spoonbills" too.|Les oiseaux sont des "spoonbill" aussi.
The boat belongs to the gringo.|Le bateau appartient au gringo.
A gringo bought the house.|Un gringo a acheté la maison.
The gringo sold the car.|Le gringo a vendu la voiture.
We saw a gringo near the river.|Nous avons vu un gringo près du fleuve.
"""
GRINGO = "10147121-n"


@pytest.fixture(scope="module")
def folder(example, tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    pairs = [*zip(*(file.read_text("utf-8").splitlines() for file in example), strict=True)]
    pairs += [line.split("|") for line in PAIRS.splitlines()]
    for english, french in SUBJECTS.items():
        pairs += [
            (f"{english} bought a house.", f"{french} a acheté une maison."),
            (f"{english} sold the boat.", f"{french} a vendu le bateau."),
            (f"Yesterday {english} found the money.", f"Hier {french} a trouvé l'argent."),
            (f"The judge spoke, and {english} left.", f"Le juge a parlé, et {french} est parti."),
        ]
    for lang, side in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
        (folder / f"text.{lang}").write_text("\n".join(side) + "\n", "utf-8")
    with Workspace(folder / "workspace") as workspace:
        workspace.run(folder / "text.en", folder / "text.fr")
    return workspace.path


@pytest.fixture
def named(folder, tmp_path):
    with Workspace(shutil.copytree(folder, tmp_path / "workspace")) as workspace:
        yield workspace


def link(workspace, lemma):
    return workspace.links().filter(pl.col("lemma").str.to_lowercase() == lemma).row(0, named=True)


def published(workspace):
    return set(workspace.links().filter("publish")["lemma"].str.to_lowercase())


@pytest.mark.parametrize("method", ["fused", "first-sense"])
def test_a_name_is_published_only_as_what_its_context_supports(named, method):
    named.tag(method)
    assert not published(named) & {"tom", "lucy", "pierre", "apc", "jerry", "corona", "ak", "icc"}
    assert {"allemagne", "paris"} <= published(named)


def test_a_name_seen_once_is_not_published_unless_the_dictionary_has_it(named, tmp_path):
    once = named.links().filter(pl.col("evidence").list.contains(publishing.ONCE))
    assert {"Dakar", "Autriche"} <= set(once["lemma"])
    assert once["confidence"].max() > model.PUBLISH and not once["publish"].any()
    (file := tmp_path / "names.tsv").write_text("French\tEnglish\nDakar\tDakar\n", "utf-8")
    named.tag(dictionary=file)
    assert publishing.ONCE not in link(named, "dakar")["evidence"]
    assert publishing.ONCE in link(named, "autriche")["evidence"]


def test_two_translations_of_a_name_are_one_occurrence(named, folder, tmp_path):
    english, french = (folder.parent / f"text.{lang}" for lang in ("en", "fr"))
    (other := tmp_path / "other.fr").write_text(
        french.read_text("utf-8").replace("Le bateau va", "Le navire va"), "utf-8"
    )
    named.run(english, french, other)
    dakar = link(named, "dakar")
    assert (dakar["count"], dakar["publish"], dakar["evidence"][-1]) == (2, False, publishing.ONCE)


def test_a_first_name_is_not_tagged_as_a_slur(named):
    tagged = (named.path / "out/text.en.conllu").read_text("utf-8")
    assert "\tTom\t" in tagged and "09638245-n" not in tagged


def test_a_loanword_is_published_and_a_quoted_word_is_not(named):
    assert "ambulance" in published(named)
    spoonbill = link(named, "spoonbill")
    assert not spoonbill["publish"] and "held: a word left in English" in spoonbill["evidence"]


def test_a_copied_name_of_no_individual_is_left_in_english(named):
    assert "held: a word left in English" in link(named, "groundhog day")["evidence"]


def test_an_offensive_sense_waits_for_a_person(named, tmp_path):
    assert link(named, "gringo")["confidence"] > model.PUBLISH and "gringo" not in published(named)
    (known := tmp_path / "fr.tab").write_text(f"{GRINGO}\tfra:lemma\tgringo\n", "utf-8")
    named.tag(known=[known])
    with named.review() as review:
        assert review.links()["lemma"][0] == "gringo"
        review.correct("gringo", "Gringo", pos="n")
    named.export()
    assert link(named, "gringo")["known"] and GRINGO not in (named.path / "out/fr.tab").read_text("utf-8")
    with named.review() as review:
        review.accept("Gringo", GRINGO)
    named.export()
    assert GRINGO in (named.path / "out/fr.tab").read_text("utf-8")


def test_what_is_held_is_shown_with_its_reason(folder, cli, tmp_path):
    assert "held for review: a name seen once" in cli("show", "Dakar", "-w", folder).out
    cli("review", "--write", tmp_path / "sheet.tsv", "-w", folder)
    assert pl.read_csv(tmp_path / "sheet.tsv", separator="\t")["held"][0] == "an offensive sense"


def test_senses_are_offensive_by_their_marks_or_their_glosses():
    inventory = load_inventory()
    found = set(inventory.synsets.filter(pl.col("id").is_in(offensive_synsets(inventory).implode()))["name"])
    assert {
        "tom.n.01",
        "papist.n.01",
        "gringo.n.01",
        "arse.n.02",
        "colored_person.n.01",
        "shit.n.04",
    } <= found
    assert "squaw.n.01" in found and set(profile("en").offensive) <= found
    assert not found & {"attack.n.01", "ethnic_slur.n.01", "euphemism.n.01", "tie.n.07", "vulgarian.n.01"}
