"""What each release stored opens whole. `released/write.py` wrote the samples, with that release's code."""

import json
import runpy
import tarfile
from contextlib import contextmanager

import pytest
from conftest import ROOT
from neo4j_fixtures import running_server, script, wipe

from graphkit import Workspace, WorkspaceError
from graphkit.graph import open_store
from graphkit.workspace import pipeline
from graphkit.workspace.migrations import FORMAT
from graphkit.workspace.servers import remember
from graphkit.workspace.state import read_state

SAMPLES = sorted((ROOT / "tests/released").glob("*.tar.xz"))
WRITE = runpy.run_path(str(ROOT / "tests/released/write.py"))
EXAMPLE = ROOT / "examples/shore.en", ROOT / "examples/shore.fr"
ADDED = """MATCH (w:SourceWord)-[see:SEE]->(s:Synset)<-[link:LINKED_TO]-(w)
RETURN w.id AS word, see.why AS why, link.note AS note"""


@pytest.fixture(params=SAMPLES, ids=lambda path: path.name.partition(".")[0])
def sample(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def restore(sample, uri):
    """Put the sample's graph on a server, as that release left it, and point its workspace there."""
    content = json.loads((sample / "neo4j.json").read_bytes())
    with open_store(sample, "fixture", uri) as store:
        wipe(store)
        for row in content["constraints"] + content["indexes"]:
            store.query(row["createStatement"].replace(" FOR ", " IF NOT EXISTS FOR "), write=True)
        store.query(
            "UNWIND $nodes AS node CREATE (x:$(node.labels)) SET x = node.properties, x.was = node.key "
            "WITH collect(x) AS made UNWIND $edges AS edge "
            "WITH edge, [x IN made WHERE x.was = edge.start][0] AS a, [x IN made WHERE x.was = edge.end][0] AS b "
            "CREATE (a)-[x:$(edge.type)]->(b) SET x = edge.properties",
            {"nodes": content["nodes"], "edges": content["edges"]},
            write=True,
        )
        store.query("MATCH (x) REMOVE x.was", write=True)
        assert len(store.query("MATCH (x) RETURN 1")) == len(content["nodes"])
    manifest = sample / "neo4j/workspace.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"neo4j": uri}))
    remember(uri)
    return manifest.parent


def check_reading(workspace, more=()):
    """All that its user put in."""
    sides = {side["side"]: side["sentences"] for side in workspace.status()["sides"]}
    assert sides == {"given.en": 1, "given.es": 1, "shore.en": 60, "shore.fr": 60} | dict(more)
    links = set(workspace.links().select("source", "synset", "review").rows())
    assert links >= {
        ("fr:berge:n", "riverside", "accepted"),
        ("fr:rive:n", "shore", "rejected"),
        ("fr:estran:n", "new-950ac8c9-n", "accepted"),
        ("es:barca:n", "boat", ""),
    }
    assert workspace.rows(ADDED) == [{"word": "fr:rive:n", "why": "steep", "note": "checked"}]
    above = "MATCH (s:Synset {id: 'new-950ac8c9-n'})-[:IS_A]->(h) RETURN s.gloss AS gloss, h.id AS id"
    assert workspace.rows(above) == [{"gloss": "partie du littoral", "id": "shore"}]
    assert workspace.rows("MATCH (c:Cluster) RETURN count(c) AS clusters")[0]["clusters"] > 200


def check_whole(folder):
    decisions = (folder / "decisions.tsv").read_bytes()
    with Workspace(folder) as workspace:
        check_reading(workspace)
        (folder / "out/fr.wn.xml").unlink()
        workspace.export()
        check_reading(workspace)
        assert not workspace.status()["outdated"]
        assert "banque" in workspace.disambiguate("The bank lends money.")["translation"]
    wordnet = (folder / "out/fr.wn.xml").read_text("utf-8")
    assert all(part in wordnet for part in ('id="rives"', "Les rives", '"Argent"', "partie du littoral"))
    assert (folder / "decisions.tsv").read_bytes() == decisions
    manifest = json.loads((folder / "workspace.json").read_bytes())
    assert (manifest["format"], manifest["settings"]["min_ic"]) == (FORMAT, 1)
    assert manifest["induction"] == {"min_count": 1, "disjoint": True}


def test_a_workspace_opens_whole(sample):
    check_whole(sample / "embedded")


def test_a_neo4j_graph_opens_whole(sample, neo4j_server):
    with Workspace(folder := restore(sample, neo4j_server.uri)) as workspace:
        links = workspace.query("MATCH ()-[l:LINKED_TO]->() RETURN l.graphkit_caption AS caption")
    assert links["caption"].str.ends_with(" rejected").any() and not links["caption"].has_nulls()
    check_whole(folder)


def test_a_long_term_server_works_and_its_data_opens_on_the_new_one(sample, neo4j_password):
    serve = contextmanager(running_server)
    with serve(sample / "server", neo4j_password, script.LONG_TERM) as server:
        check_whole(folder := restore(sample, server.uri))
        server.stop()
    with serve(sample / "server", neo4j_password) as server:
        with open_store(sample, "fixture", server.uri) as store:
            assert len(store.query(ADDED)) == 1
        with Workspace(folder, neo4j=server.uri) as workspace:
            check_reading(workspace)


def test_reading_leaves_an_old_workspace_as_it_is(cli, sample):
    before = (manifest := sample / "embedded/workspace.json").read_bytes()
    shown = cli("show", "rive", "-w", manifest.parent)
    assert "riverside" in shown.out and "`graphkit export` brings them up to date" in shown.err
    assert cli("status", "--json", "-w", manifest.parent).json["next"] == "graphkit export"
    assert manifest.read_bytes() == before


@pytest.mark.parametrize(
    "command",
    [
        ["tag"],
        ["unload", "given"],
        ["induce", "--min-count", "1"],
        ["load", *EXAMPLE, "--name", "more"],
        ["review", "--write", "sheet.tsv"],
        ["evaluate", "alignment", "gold", "--lang", "fr"],
    ],
    ids=lambda command: command[0],
)
def test_any_command_may_come_first(cli, sample, command, monkeypatch):
    monkeypatch.chdir(sample)
    (sample / "gold").write_text("0-0\n")
    result = cli(*command, "-w", "embedded")
    assert result.status == 0, result.err
    with Workspace("embedded") as workspace:
        assert "Les rives" in workspace.export("lmf")[-1].read_text("utf-8")
        assert len(workspace.rows(ADDED)) == 1
        assert workspace.status()["induced"] == (command[0] != "unload")
        assert workspace.links().filter(lemma="berge")["review"].to_list() == ["accepted"]


def test_only_the_old_outputs_that_may_be_edited_are_kept(cli, sample):
    with (sample / "embedded/out/shore.fr.conllu").open("a") as corrected:
        corrected.write("# checked\n")
    assert cli("tag", "-w", sample / "embedded").status == 0
    kept = {path.name for path in sample.glob("embedded/set-aside/*/*")}
    # That release's clusters cannot be read to compare them. They quote no sentence.
    assert kept - {"es.clusters.tsv", "fr.clusters.tsv", "report.html"} == {"shore.fr.conllu"}
    said = cli("unload", "given", "-w", sample / "embedded").err
    assert said.rstrip().endswith(f"do not need: {sample / 'embedded/set-aside'}")


def test_the_same_wordnet_given_again_keeps_everything(sample):
    with Workspace(sample / "embedded") as workspace:
        workspace.load(*EXAMPLE, name="more", wordnet=WRITE["write_wordnet"](sample / "toy.xml"))
        check_reading(workspace, {"more.en": 224, "more.fr": 224})


def test_the_aligner_keeps_its_training_text(sample):
    state = read_state(sample / "embedded")
    trained = dict(state.trained)
    pipeline.rebuild(state)
    assert trained == state.trained and len(trained["fr"]) == 1


@pytest.mark.parametrize("command", ["export", "sync"])
def test_an_upgrade_that_fails_leaves_the_old_format(cli, sample, command):
    before = (manifest := sample / "embedded/workspace.json").read_bytes()
    with (sample / "embedded/decisions.tsv").open("a") as decisions:
        decisions.write("perhaps\tfr\trive\n")
    assert "is no decision" in cli(command, "-w", manifest.parent).err
    assert manifest.read_bytes() == before


def test_a_later_format_is_refused(sample):
    manifest = sample / "embedded/workspace.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"format": FORMAT + 1}))
    with pytest.raises(WorkspaceError, match=r"[Uu]pgrade"), Workspace(manifest.parent) as workspace:
        workspace.export()
