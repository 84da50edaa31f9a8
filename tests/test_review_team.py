"""Several reviewers: disputes, files read twice, the page's steps, and format 1."""

import csv
import json
import tarfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import polars as pl
import pytest
from conftest import ROOT, results_in
from export_toy import BANK, SHORE, links_of
from test_review import SAVED

from graphkit import InputError
from graphkit.inventory import PRINCETON
from graphkit.inventory.known import KNOWN
from graphkit.review import log, team
from graphkit.review.applying import apply_decisions, with_verdicts

BOAT = "02858304-n"
ILIS = {SHORE: "i86178", BANK: "i85041"}
numbers = count()


def reviews(review):
    return {(word.lemma, synset): said for (_, synset), (word, said) in review.decided.reviews().items()}


def applied(folder, known=()):
    """The links, as the stage makes them."""
    results = results_in(folder)
    known = pl.DataFrame(list(known), KNOWN, orient="row")
    return apply_decisions.function(None, results.decided, results.decisions(), known, ["fr"])["links"]


def step(kind, synset=SHORE, hour=12, **fields):
    link = {"lang": "fr", "lemma": "rive", "pos": "n", "synset": synset, "ili": ILIS.get(synset, "")}
    signed = {"id": f"{next(numbers):012}", "date": f"2020-01-10T{hour:02}:00:00.123Z", "reviewer": "Ana"}
    return signed | {"kind": kind} | link | fields


def page_file(path, steps, encoding="utf-8", inventory=PRINCETON):
    saved = {"graphkit": "steps", "format": 1, "inventory": inventory, "steps": steps}
    path.write_text(json.dumps(saved), encoding)
    return path


def filled(review, path, *answers, words=("rive", "berge")):
    """A sheet of links to *shore*, with these cells filled in."""
    review.write_sheet(path, links_of(words))
    return refilled(path, *answers)


def refilled(path, *answers):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row, cells in zip(rows, answers, strict=False):
        row |= cells
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    return path


def test_reviewers_who_differ_dispute_a_link_until_it_is_settled(by, folder):
    def link():
        found = applied(folder, [("fr:rive:n", SHORE)]).filter(lemma="rive", synset=SHORE)
        return found.select("review", "publish").row(0)

    by("Zoë").reject("rive", SHORE)
    by(" ZOE\u0308 ").accept("rive", SHORE)
    assert link() == ("accepted", True)
    by("Ben").reject("rive", SHORE, note="a bank")
    assert link() == ("disputed", False)
    nothing = pl.DataFrame(schema={**KNOWN, "right": pl.Boolean})
    assert with_verdicts(nothing, by().decided).is_empty()
    by("Cy", settle=True).accept("rive", SHORE)
    assert link() == ("accepted", True)
    assert results_in(folder).opinions()["reviewer", "review", "note"].rows() == [
        ("Ben", "", "a bank"),
        ("Cy", "accepted", ""),
    ]
    found = team.progress(results_in(folder), "fr")
    assert (found["decided"], found["disputed"], found["shared"], found["agreement"]) == (1, 0, 1, 0)
    assert [(row["accepted"], row["rejected"]) for row in found["reviewers"]] == [(0, 1), (1, 0), (1, 0)]
    by("Ben").reject("rive", SHORE)
    assert link() == ("disputed", False)
    by("Ben").clear("rive", SHORE)
    assert link() == ("accepted", True)


def test_an_undo_cancels_only_her_own_row(by):
    ana = by("Ana")
    ana.accept("rive", SHORE)
    by("Ben").reject("rive", SHORE)
    ana.undo()
    assert reviews(ana) == {("rive", SHORE): "rejected"}


@pytest.mark.parametrize("second", [("rive", "bord"), ("berge", "bord"), ("berge", "rive")])
def test_a_lemma_on_which_reviewers_differ_disputes_its_links(by, folder, second):
    by("Ana").correct("rive", "berge", pos="n")
    by("Ben").correct(*second, pos="n")
    links = applied(folder).filter(lemma=second[1])
    assert links.height > 1 and set(links["review", "publish"].rows()) == {("disputed", False)}
    (wording,) = team.disputed_wordings(by().decided)
    assert wording.views == (("Ana", "berge"), ("Ben", second[1]))
    by("Cy", settle=True).accept(second[1], SHORE)
    assert applied(folder).filter("publish", lemma=second[1])["synset"].to_list() == [SHORE]
    by("Cy", settle=True).correct(second[1], "rivage", pos="n")
    assert "disputed" not in applied(folder)["review"]


def test_a_dispute_follows_its_word(by):
    by("Ana").accept("bateau", BOAT)
    old = {"lemma": "bateaux", "reviewer": "Ben"}
    by().take_steps([step("reject", BOAT, **old), step("note", BOAT, text="plural", **old)], PRINCETON)
    assert reviews(by()) == {("bateau", BOAT): "disputed"}
    assert by().results.opinions().row(1)[:4] == ("fr:bateau:n", BOAT, "Ben", "rejected")
    assert by().results.opinions()["note"][1] == "plural"
    by("Cy", settle=True).accept("bateau", BOAT)
    assert reviews(by()) == {("bateau", BOAT): "accepted"}


def test_a_sheet_read_twice_changes_nothing_whatever_came_between(by, folder):
    ana = filled(by("Ana"), folder / "a.csv", {"decision": "a", "note": "=1", "new lemma": "rivage"})
    ben = filled(by("Ben"), folder / "b.csv", {"decision": "r"}, {"decision": "r", "definition": "un bord"})
    assert by().read(ana, ben).disputed == 1
    by("Ana").note("rive", SHORE, "later")
    by("Cy", settle=True).reject("rivage", SHORE)
    by("Ben").accept("berge", SHORE)
    before = (folder / "decisions.tsv").read_bytes()
    assert by().read(ana, ben).repeated == 4
    assert (folder / "decisions.tsv").read_bytes() == before

    by().read(refilled(ben, {"note": "more"}))  # he goes on in his sheet, which repeats no verdict
    assert reviews(by()) == {("rivage", SHORE): "rejected", ("berge", SHORE): "accepted"}
    by().read(filled(by("Ben"), folder / "new.csv", {}, {"decision": "r"}))  # a new sheet does
    by(settle=True).read(ana)
    assert reviews(by()) == {("rivage", SHORE): "accepted", ("berge", SHORE): "rejected"}


def test_a_second_unnamed_sheet_says_what_it_replaced_and_names_cure_it(by, folder):
    files = [filled(by(), folder / f"{key}.csv", {"decision": key}) for key in "ar"]
    assert by().read(*files)[:4] == (0, 0, 1, 1)
    by("Ana").read(files[0]), by("Ben").read(files[1])
    assert by().results.opinions()["reviewer", "review"].rows() == [("Ana", "accepted"), ("Ben", "rejected")]
    assert by().read(*files).repeated == 2
    by(settle=True).read(files[0])
    assert reviews(by()) == {("rive", SHORE): "accepted"}


def test_every_kind_of_step(by, folder):
    steps = [
        step("correct", BANK, text="berge", everywhere=False),
        step("sense", BANK, to="run.v.01", to_ili=""),
        rejection := step("reject"),
        step("add", lemma="grève"),
        step("note", text="<b>=1\n2\ud800"),
        step("define", text="un bord"),
        step("gap", BOAT, gap=True),
    ]
    by().read(page_file(folder / "saved (1).txt", steps, "utf-16"))
    steps += [step("undo", of=rejection["id"]), step("correct", BANK, text="bord", everywhere=True)]
    assert by().read(page_file(folder / "later", steps, "utf-8-sig")).repeated == 7
    run = by().synsets["run.v.01"].id
    assert reviews(by()) == {
        ("bord", BANK): "rejected",
        ("berge", run): "accepted",
        ("grève", SHORE): "accepted",
    }
    results = results_in(folder)
    assert results.taken() == [one["id"] for one in steps]
    assert results.opinions().filter(review="")["source", "note"].rows() == [("fr:bord:n", "<b>=1 2")]
    assert results.writings().rows() == [("fr", BOAT, "", True), ("fr", SHORE, "un bord", False)]
    before = results.file.read_bytes()
    by().read(folder / "saved (1).txt", folder / "later"), by("Ben", True).take_steps(steps, PRINCETON)
    assert results.file.read_bytes() == before


def test_an_older_step_overrules_neither_her_newer_one_nor_a_settlement(by, folder):
    by().take_steps([step("accept", hour=13)], PRINCETON)
    by("Cy", settle=True).accept("rive", BANK)
    old = page_file(folder / "old.json", [step("reject"), step("reject", BANK)])
    assert by().read(old).late == 2
    assert set(reviews(by()).values()) == {"accepted"}
    by(settle=True).read(old)
    assert set(reviews(by()).values()) == {"rejected"}


def test_a_fast_clock_does_not_outweigh_her_later_step(by):
    by().take_steps([step("accept", date="2999-01-01T00:00:00Z")], PRINCETON)
    by().take_steps([step("reject", date=log.now())], PRINCETON)
    assert reviews(by()) == {("rive", SHORE): "rejected"}


def test_a_file_that_would_be_misread_is_refused(by, folder):
    text = page_file(path := folder / "steps.json", [step("accept", lemma="côte")]).read_text()
    spoilt = {
        "not UTF-8": text.replace("\\u00f4", "ô").encode("cp1252"),
        "with --settle": text.replace("{", '{"settle": true, ', 1).encode(),
        "inside other text": f"Dear all,\n{json.dumps(json.loads(text), indent=1)}".encode(),
    }
    for message, content in spoilt.items():
        path.write_bytes(content)
        with pytest.raises(InputError, match=message):
            by().read(path)


def test_two_people_in_one_file_are_not_made_one(by, folder):
    file = page_file(folder / "shared.json", [step("accept"), step("reject", reviewer="Ben")])
    with pytest.raises(InputError, match="steps of Ana, Ben"):
        by("Ben").read(file)
    assert by().read(file).disputed == 1


def test_a_step_that_has_no_place_does_not_hold_up_her_file(by, folder):
    lost = step("accept", "new-1234abcd-n")
    steps = [lost, step("accept", lang="de"), step("reject"), step("undo", of=lost["id"])]
    by().read(page_file(folder / "steps.json", steps))
    with pytest.raises(InputError, match="steps are in de, and the workspace has fr"):
        by().take_steps([step("accept", lang="de")], PRINCETON)
    assert by().results.decisions().unloaded == {"de"} and by().results.taken()[-1] == steps[-1]["id"]


def test_steps_from_another_inventory_go_by_ili_or_are_kept(by, folder):
    steps = [step("accept", "my-1", ili="i86178"), step("sense", "my-2", ili="", to="my-3", to_ili="i0")]
    by().read(page_file(folder / "old.json", steps, inventory="my-1.0"))
    assert reviews(by()) == {("rive", SHORE): "accepted"} and by().decided.unplaced == 2


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (None, "no kind"),
        (step("vote"), "no kind"),
        (step("accept", lemma=7), "'lemma' is missing, or is not text"),
        (step("gap", gap="yes"), "true or false"),
        (step("accept", date="today"), "date is damaged"),
        (step("accept", id="=1"), "id or its date"),
        (step("accept", "00000001-n"), "has no synset"),
        (step("correct", text=" ", everywhere=True), "right spelling"),
        (step("note", text="long" * 50_000), "longer than"),
    ],
)
def test_one_bad_step_and_nothing_is_recorded(by, bad, message):
    review = by()
    with pytest.raises(InputError, match=f"step 2: .*{message}"):
        review.take_steps([step("accept"), bad], PRINCETON)
    assert not review.file.exists() and not reviews(review)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"graphkit": "steps", "format": 1, "ste', "cut short"),
        ("[1]", "not the decisions"),
        ('{"graphkit": "steps", "format": 2}', "Upgrade"),
        ('{"graphkit": "steps", "format": 1}', "list of steps"),
        ("<!DOCTYPE html>", "is a web page"),
    ],
)
def test_a_foreign_file_is_refused(by, folder, text, message):
    (path := folder / "file.json").write_text(text)
    with pytest.raises(InputError, match=message):
        by().read(page_file(folder / "good.json", [step("accept")]), path)
    assert not by().file.exists()


def test_reviews_side_by_side_lose_and_repeat_nothing(by):
    shared = [step("accept")]

    def work(review):
        for number in range(5):
            review.take_steps([*shared, step("add", lemma=f"{id(review)}-{number}")], PRINCETON)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, [by(), by(), by()]))
    assert len(log.read_log(by().file)) == len(reviews(by())) == 16


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_format_1_opens_whole_and_gains_the_columns(by, folder, save):
    text = (
        "# graphkit decisions format 1. Yours to edit.\n"
        "decision\tlang\tlemma\tpos\tsynset\tili\tinventory\tnew_lemma\tnew_synset\tdefinition\tnote\treviewer\n"
        f"accept\tfr\tcôté\tn\t{SHORE}\t\t\t\t\t\tc'est à vérifier, déjà vu près du lac\tAna\n"
        f"reject\tfr\tcôté\tn\t{SHORE}\t\t\t\t\t\t\tBen\n"
    )
    (file := folder / "decisions.tsv").write_bytes(held := save(text))
    assert reviews(by()) == {("côté", SHORE): "rejected"} and file.read_bytes() == held
    by("#2 Zoé").accept("jetée", SHORE)
    assert by().results.opinions()["reviewer", "review"].rows() == [("", "rejected"), ("#2 Zoé", "accepted")]
    assert [cells["my_reviewer"] for _, cells in log.read_rows(file)] == ["Ana", "Ben", ""]
    assert log._stated_format(file) == 2 and file.read_bytes()[:20] == held[:20]


def test_the_released_file_keeps_its_lines_and_a_cell_with_no_heading(by, folder):
    with tarfile.open(ROOT / "tests/released/0905159.tar.xz") as archive:
        member = next(one for one in archive if one.name.endswith("embedded/decisions.tsv"))
        text = archive.extractfile(member).read().decode()
    lines = text.replace("toy-1", PRINCETON).replace("riverside", BANK).replace("shore", SHORE).splitlines()
    lines[2:] = ["# mine", *(f"{line}\tcheck this" for line in lines[2:])]
    (file := folder / "decisions.tsv").write_text("\n".join(lines), "utf-8")
    before = reviews(by())
    by("Ana").accept("jetée", SHORE)
    assert before and reviews(by()) == before | {("jetée", SHORE): "accepted"}
    assert set(by().results.opinions()["reviewer"]) == {"", "Ana"}
    assert file.read_text("utf-8").splitlines()[2:-1] == lines[2:]


def test_a_new_row_keeps_its_reviewer_under_an_older_file_that_was_pasted_in(by, folder):
    by("Ana").accept("rive", SHORE)
    with (folder / "decisions.tsv").open("a") as file:
        file.write(f"Lemma\tSynset\tDecision\nberge\t{SHORE}\taccept\n")
    by("Ben").reject("rive", SHORE)
    assert reviews(by()) == {("rive", SHORE): "disputed", ("berge", SHORE): "accepted"}
