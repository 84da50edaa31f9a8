"""`graphkit review`: the terminal loop, and spreadsheets out and back."""

import csv
import io

import openpyxl
import polars as pl
import pytest
from conftest import review_in
from export_toy import AWKWARD, BANK, SHORE, links_of

from graphkit import InputError
from graphkit.review import sheet


@pytest.fixture
def typing(cli, workspace, monkeypatch):
    def run(lines, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        result = cli("review", "-w", workspace.path, *arguments)
        assert result.status == 0, result.err
        return result.out

    return run


def decided(workspace):
    return set(workspace.links().filter(pl.col("review") != "")["lemma", "synset", "review"].rows())


def test_the_loop_saves_undoes_and_goes_on_where_it_stopped(workspace, typing):
    queue = review_in(workspace.path).links()
    first, second, third = queue.head(3).to_dicts()
    shown = typing(["a", "r", "u", "?", "", "r"])  # and the input ends, as after Ctrl-D
    assert decided(workspace) == {
        (first["lemma"], first["synset"], "accepted"),
        (third["lemma"], third["synset"], "rejected"),
    }
    assert first["gloss"][:40] in shown and first["examples"][0]["translation"][:40] in shown
    assert f"[1 of {queue.height - 2}] {second['lemma']}" in typing(["q"])


def test_a_frequent_doubtful_link_comes_first(workspace, monkeypatch):
    links = pl.concat(
        [
            links_of(["sure"], confidence=0.99, count=20),
            links_of(["rare"], confidence=0.6, count=1),
            links_of(["doubtful"], confidence=0.6, count=20),
            links_of(["known"], confidence=0.6, count=20, known=True),
        ]
    )
    monkeypatch.setattr("graphkit.review.results.Results.links", lambda results: links)
    assert review_in(workspace.path).links()["lemma"].to_list() == ["doubtful", "rare", "sure"]


def test_the_loop_corrects_adds_and_chooses(workspace, typing):
    wrong = review_in(workspace.path).links("rive")["synset"][0]
    keys = ["l", "berge", "a", "w", "rivage", "shore.n.01", "n", "grève, estran", "beach", "1", "de galets"]
    typing([*keys, "s", "", "s", "no such word", "coast", "1", "q"], "rive")
    new = workspace.links().filter(lemma="grève")["synset"].item()
    assert decided(workspace) == {
        ("berge", wrong, "rejected"),
        ("berge", "09428293-n", "accepted"),
        ("rivage", SHORE, "accepted"),
        *((lemma, new, "accepted") for lemma in ("grève", "estran")),
    }
    assert workspace.links().filter(lemma="rive").is_empty()


def test_an_induced_cluster_becomes_a_new_synset(cli, workspace, typing, example, tmp_path):
    assert "graphkit induce" in cli("review", "-w", workspace.path, "--clusters").err
    # A second translation gives two nouns the very same contexts.
    (other := tmp_path / "other.fr").write_text(
        example[1].read_text("utf-8").replace("médecin", "docteur"), "utf-8"
    )
    workspace.load(example[0], other)
    workspace.tag()
    workspace.induce(min_count=1)
    workspace.close()
    clusters = review_in(workspace.path).clusters()
    at = clusters.select((pl.col("lemmas").list.len() > 1) & (pl.col("pos") == "n")).to_series().arg_max()
    typing([*[""] * at, "n", "", "entity", "1", "une chose", "q"], "--clusters")
    words = workspace.rows(
        "MATCH (w:SourceWord)-[:LINKED_TO]->(:Synset {gloss: 'une chose'})-[:IS_A]->(:Synset {name: 'entity.n.01'}) "
        "RETURN w.lemma AS lemma"
    )
    assert len(words) > 1 and {row["lemma"] for row in words} == set(clusters["lemmas"][at])


def load(path):
    if path.suffix == ".xlsx":
        return [[cell or "" for cell in row] for row in openpyxl.load_workbook(path).active.values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t"))


def edit(path, change):
    """Save the sheet again as a spreadsheet would, after `change` has had its rows."""
    header, *cells = load(path)
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    change(rows)
    cells = [["My review"], header, *([row.get(name, "") for name in header] for row in rows)]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in cells:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=";" if path.suffix == ".csv" else "\t").writerows(cells)


@pytest.mark.parametrize("kind", ["xlsx", "csv", "tsv"])
def test_a_sheet_goes_out_and_comes_back(cli, workspace, tmp_path, kind):
    def change(rows):
        by_link = {(row["lemma"], row["synset"]): row for row in rows}
        by_link["rive", SHORE] |= {"decision": "Yes ", "new lemma": "rivage"}
        by_link["rive", BANK] |= {"new sense": "riverbank.n.01"}
        by_link["médecin", "10020890-n"] |= {"decision": "reject", "note": "two\nlines"}
        rows.append({"lemma": "berge", "synset": "bank.n.01", "decision": "accept"})

    path = tmp_path / f"links.{kind}"
    assert cli("review", "-w", workspace.path, "--write", path).status == 0
    edit(path, change)
    assert "may hold your work" in cli("review", "-w", workspace.path, "--write", path).err
    assert cli("review", "-w", workspace.path, "--read", path, "--json").json["accept"] == 3
    assert decided(workspace) == {
        ("rivage", SHORE, "accepted"),
        ("rive", BANK, "rejected"),
        ("rive", "09415584-n", "accepted"),
        ("médecin", "10020890-n", "rejected"),
        ("berge", BANK, "accepted"),
    }
    assert not any(cli("review", "-w", workspace.path, "--read", path, "--json").json.values())


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_her_words_are_no_formulas_and_come_back_whole(workspace, tmp_path, monkeypatch, kind):
    # Filled in before it is written, since openpyxl would itself save "=1+1" as a formula.
    table = sheet._table
    monkeypatch.setattr(sheet, "_table", lambda *given: table(*given).with_columns(decision=pl.lit("accept")))
    review, path = review_in(workspace.path), tmp_path / f"links.{kind}"
    review.write_sheet(path, links_of(AWKWARD))
    review.write_sheet(again := tmp_path / f"again.{kind}", links_of(AWKWARD))
    assert path.read_bytes() == again.read_bytes()
    if kind == "xlsx":
        assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}
    else:
        assert not any(cell.startswith(tuple("=+@-")) for row in load(path) for cell in row)
    review.read(path)
    assert [word.lemma for word, _ in review.decided.reviews().values()] == AWKWARD


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"decision": "x"}, "'x' is no decision"),
        ({"lemma": "r?ve"}, "not the link that this row was written with"),
        ({"new sense": "bank"}, "has no synset 'bank'"),
        ({"check": "", "lemma": "berge"}, "added with no decision"),
        (
            {"check": "", "lemma": "rive", "decision": "reject"},
            "would reject a link that .*line 3 would accept",
        ),
    ],
)
def test_one_mistake_and_nothing_is_taken(workspace, tmp_path, cells, message):
    def change(rows):
        rows[0]["decision"] = "accept"
        rows[1] |= cells

    review, path = review_in(workspace.path), tmp_path / "links.tsv"
    review.write_sheet(path, links_of(["rive", "rivage"], examples=[], via=[]))
    edit(path, change)
    with pytest.raises(InputError, match=f"links.tsv, line 4: .*{message}"):
        review.read(path)
    assert not (workspace.path / "decisions.tsv").exists()


def test_several_files_are_read_at_once_and_their_dispute_is_settled_first(cli, workspace, tmp_path, typing):
    for name, decision in {"Ana": "accept", "Ben": "reject"}.items():
        (tmp_path / f"{name}.csv").write_text(
            f"lemma,synset,decision,reviewer\nrive,{SHORE},{decision},{name}\n"
        )
    read = cli("review", "-w", workspace.path, "--read", *tmp_path.glob("*.csv"))
    assert "now disputed, and unpublished until `graphkit review --settle`: 1." in read.out
    assert decided(workspace) == {("rive", SHORE, "disputed")}
    assert "Ben: rejected" in typing(["a", "q"], "--settle")
    assert decided(workspace) == {("rive", SHORE, "accepted")}
