"""A hosted server is small, and wants TLS."""

import runpy
import socket
import ssl
import threading

import neo4j
import pytest
from conftest import ROOT
from graph_toy import aligned, inventory_rows, link, without, word, workspace_rows
from neo4j_fixtures import unavailable
from test_neo4j import before_each_write

from graphkit import Workspace
from graphkit.errors import InputError, StoreError
from graphkit.graph import open_store

NEEDED = {"en:bank:n", "en:shore:n", "RIVERSIDE", "SHORE", "LENDER", "BRANCH"}
NEEDED |= {"SLOPE", "FORMATION", "FIRM", "ENTITY"}
VERBS = {
    "SourceWord": [word("fr:freiner:v")],
    "ALIGNED_TO": [aligned("fr:freiner:v", "en:restrain:v", RESTRAIN=1)],
    "LINKED_TO": [link("fr:freiner:v", "RESTRAIN", 0.9)],
}
SIZE = "MATCH (x) RETURN count(x)"
AURA = (
    "You have exceeded the logical size limit of 200000 nodes in your database (attempt to add 2000 nodes "
    "would reach 200726 nodes). Please consider upgrading to the next tier."
)


def of_inventory(toy):
    return {id for (id,) in toy.read("MATCH (x) WHERE x.graphkit < 0 RETURN x.id")}


def limit_nodes(monkeypatch, most):
    """Fail a transaction that would pass the limit. The error is the server's own, and quotes Aura's words."""
    real = neo4j.Session.execute_write

    def limited(tx, work):
        done = work(tx)
        if tx.run(SIZE).single()[0] > most:
            tx.run("CALL db.awaitIndex($name)", name=AURA).consume()
        return done

    monkeypatch.setattr(neo4j.Session, "execute_write", lambda self, work: real(self, limited, work))


def test_the_part_follows_the_tables_and_gives_way_to_the_whole(neo4j_toy, embedded_toy, monkeypatch):
    neo4j_toy.sync(partial=True)
    assert of_inventory(neo4j_toy) == NEEDED
    part = neo4j_toy.dump()
    neo4j_toy.sync(VERBS, partial=True)
    assert of_inventory(neo4j_toy) == {"en:restrain:v", "RESTRAIN", "INHIBIT"}
    neo4j_toy.sync({}, partial=True)
    assert neo4j_toy.dump() == []
    neo4j_toy.sync(partial=True)
    neo4j_toy.sync()
    embedded_toy.sync()
    assert neo4j_toy.dump() == embedded_toy.dump()
    neo4j_toy.sync(partial=True)
    assert neo4j_toy.dump() == part and set(part) < set(embedded_toy.dump())
    neo4j_toy.write("MATCH (s:Synset {id: 'SLOPE'}) DETACH DELETE s")
    neo4j_toy.sync(partial=True)
    assert neo4j_toy.dump() == part
    before_each_write(monkeypatch, lambda _: pytest.fail("a sync with nothing to do wrote"))
    neo4j_toy.sync(partial=True)


def test_a_lemma_comes_with_all_its_parts_of_speech(neo4j_toy):
    inventory = inventory_rows()
    inventory["TargetWord"].append(word("en:shore:v"))
    inventory["HAS_SENSE"].append({"from": "en:shore:v", "to": "RESTRAIN"})
    neo4j_toy.sync(inventory=inventory, partial=True)
    assert of_inventory(neo4j_toy) == NEEDED | {"en:shore:v", "RESTRAIN", "INHIBIT"}


def test_what_bears_an_addition_stays_in_the_part_until_that_goes(neo4j_toy):
    neo4j_toy.sync()
    neo4j_toy.write("MATCH (w:TargetWord {id: 'en:inhibit:v'}) CREATE (:Note)-[:ABOUT]->(w)")
    neo4j_toy.write("MATCH (:SourceWord {lemma: 'rive'})-[l:LINKED_TO]->({id: 'SHORE'}) SET l.note = 'mine'")
    added = neo4j_toy.store.additions()
    rows = without(without(workspace_rows(), "en:shore:n"), "SHORE")
    neo4j_toy.sync(rows, partial=True)
    assert neo4j_toy.store.additions() == added and len(added) == 2
    assert of_inventory(neo4j_toy) == NEEDED - {"en:shore:n"} | {"en:inhibit:v", "INHIBIT", "RESTRAIN"}
    neo4j_toy.write("MATCH (note:Note), ()-[l {note: 'mine'}]->() DETACH DELETE note REMOVE l.note")
    for gone in ("es:banco:n", "es:ribera:n"):  # the retired link goes first, and then its synset
        neo4j_toy.sync(without(rows, gone), partial=True)
    assert of_inventory(neo4j_toy) == NEEDED - {"en:shore:n", "SHORE"}


def test_a_full_server_names_the_option_and_then_takes_the_part(neo4j_toy, monkeypatch):
    limit_nodes(monkeypatch, len(NEEDED) + 10)  # the workspace has nine more, and the state is one
    with pytest.raises(StoreError, match=r"(?s)is full.*limit of 200000 nodes.*--graph part"):
        neo4j_toy.sync()
    for rows in (None, VERBS, None):  # there is no room for both at once
        neo4j_toy.sync(rows, partial=True)
    assert of_inventory(neo4j_toy) == NEEDED


def test_a_workspace_answers_alike_from_a_part(neo4j_toy, workspace, finished, cli):
    def asked(one):
        return [
            *map(one.lookup, ("rive", "banks", "aardvarks")),
            one.rows("missing_core", {"lang": "fr"}),
            one.rows("synset_words", {"synset": "boat.n.01"}),
            one.subsumer("aardvark", "bank"),
            one.group("aardvark", "zebra").rows(),
        ]

    def has(name):
        return bool(neo4j_toy.read("MATCH (s:Synset {name: $name}) RETURN s.id", name=name))

    moved = cli("sync", "-w", workspace.path, "--neo4j", neo4j_toy.uri, "--graph", "part", "--json")
    assert moved.json["graph"] == "part"
    with Workspace(finished) as embedded:
        assert asked(workspace) == asked(embedded)
    empty = cli("query", "MATCH (w:TargetWord {lemma: 'aardvark'}) RETURN w", "-w", workspace.path)
    assert "--graph whole" in empty.err
    with workspace.review() as review:
        review.accept("oryctérope", "aardvark.n.01")
    assert has("aardvark.n.01") and has("placental.n.01")
    with workspace.review() as review:
        review.clear("oryctérope", "aardvark.n.01")
    assert not has("aardvark.n.01")
    assert cli("sync", "-w", workspace.path, "--neo4j", "embedded", "--json").json["graph"] == "whole"
    assert neo4j_toy.dump() == []


def test_a_replaced_corpus_makes_room_and_the_option_can_be_switched(neo4j_toy, tmp_path, monkeypatch):
    def corpus(name, pairs):
        for lang, words in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
            (tmp_path / f"{name}.{lang}").write_text("\n".join(words) + "\n", "utf-8")
        (tmp_path / f"{name}.links").write_text("0-0\n" * len(pairs))
        return tmp_path / f"{name}.en", tmp_path / f"{name}.fr"

    def synsets(**options):
        with Workspace(tmp_path / "w", **options) as workspace:
            return set(workspace.query("MATCH (s:Synset) RETURN s.id AS id")["id"])

    wordnet = runpy.run_path(str(ROOT / "tests/released/write.py"))["write_wordnet"](tmp_path / "toy.xml")
    options = {"name": "news", "wordnet": wordnet, "replace": True, "method": "pairsim-all", "formats": "tsv"}
    with Workspace(tmp_path / "w", neo4j=neo4j_toy.uri, graph="part") as workspace:
        one = corpus("one", [("bank", "rive"), ("shore", "rive")])
        workspace.run(*one, alignments=[tmp_path / "one.links"], quality="fast", **options)
        assert workspace.links().height
        with monkeypatch.context() as patch:
            limit_nodes(patch, neo4j_toy.read(SIZE)[0][0])
            two = corpus("two", [("boat", "bateau"), ("child", "enfant")])
            workspace.run(*two, alignments=[tmp_path / "two.links"], **options)
    part = {"boat", "child", "thing"}
    assert synsets() == part
    assert synsets(graph="whole") == synsets() > part
    assert synsets(graph="part") == part


def test_a_part_needs_a_server(cli, finished):
    assert "--neo4j URI" in cli("status", "-w", finished, "--graph", "part").err
    assert "part, whole" in cli("status", "-w", finished, "--graph", "some").err


@pytest.fixture
def connect(neo4j_server, tmp_path, monkeypatch):
    if not neo4j_server.certificate:
        unavailable("Making a certificate needs openssl.")

    def connect(scheme, certificate="", host="127.0.0.1", port=neo4j_server.bolt):
        monkeypatch.setenv("NEO4J_CERTIFICATE", str(certificate))
        with open_store(tmp_path, "toy", f"{scheme}://{host}:{port}") as store:
            return store.query("RETURN 1 AS one")

    return connect


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_servers_own_certificate_is_refused_until_it_is_named(connect, neo4j_server, scheme):
    with pytest.raises(StoreError, match=r"(?s)not trusted: self.signed.*NEO4J_CERTIFICATE.*\+ssc://"):
        connect(f"{scheme}+s")
    assert connect(f"{scheme}+s", neo4j_server.certificate) == connect(f"{scheme}+ssc") == [{"one": 1}]


def test_other_faults_of_tls_are_named(connect, neo4j_server):
    with pytest.raises(StoreError, match=r"(?s)not valid for 'localhost'.*host name"):
        connect("bolt+s", neo4j_server.certificate, host="localhost")
    with pytest.raises(StoreError, match="answers, but not in TLS"):
        connect("bolt+s", port=neo4j_server.http)
    with pytest.raises(InputError, match=r"NEO4J_CERTIFICATE names absent\.pem"):
        connect("bolt+s", "absent.pem")


def test_a_port_that_wants_tls_says_so(connect, neo4j_server):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(neo4j_server.certificate, neo4j_server.certificate.with_name("private.key"))

    def shake_hands():
        try:
            listener.accept()
        except ssl.SSLError:  # the driver's plain greeting
            listener.accept()[0].close()

    with context.wrap_socket(socket.create_server(("127.0.0.1", 0)), server_side=True) as listener:
        threading.Thread(target=shake_hands, daemon=True).start()
        with pytest.raises(StoreError, match=r"wants TLS. Give bolt\+s://"):
            connect("bolt", port=listener.getsockname()[1])
