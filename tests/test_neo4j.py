"""graphkit is safe on a server that holds other data, or that fails."""

import shutil
import socket
import threading
from itertools import pairwise

import neo4j
import pytest
from graph_toy import Toy, without, word, workspace_rows

from graphkit.errors import GraphkitError, StoreError
from graphkit.graph import neo4j_writer, open_store
from graphkit.graph.neo4j_connection import Neo4jConnection

FOREIGN = """
CREATE (:SourceWord {id: 'fr:rive:n', lemma: 'rive', mine: 1})-[:LINKED_TO {mine: 2, publish: true}]->
       (:Synset {id: 'SHORE', name: 'shore', mine: 3})<-[:HAS_SENSE {mine: 4}]-
       (:TargetWord {id: 'en:bank:n', lemma: 'bank', pos: 'n', mine: 5}), (:Invoice {mine: 6})
"""
MINE = "MATCH (x) WHERE x.mine > 0 OPTIONAL MATCH (x)-[e]->() RETURN x, e ORDER BY x.mine"


def before_each_write(monkeypatch, action):
    """Call `action` with the number of each write transaction, before it starts."""
    real, started = Neo4jConnection.transaction, []

    def transaction(self, work, write=False):
        if write:
            started.append(work)
            action(len(started))
        return real(self, work, write)

    monkeypatch.setattr(Neo4jConnection, "transaction", transaction)


def test_foreign_data_under_the_same_labels_and_ids_is_untouched(neo4j_toy):
    neo4j_toy.write(FOREIGN)
    before = neo4j_toy.read(MINE)
    neo4j_toy.sync()
    assert neo4j_toy.saved("links", "name", word="rive") == [("riverside",), ("shore",), ("lender",)]
    assert neo4j_toy.saved("subsumer", "name", first="bank", second="shore") == [("formation",)] * 2
    assert neo4j_toy.read(MINE) == before
    assert neo4j_toy.store.additions() == []
    neo4j_toy.sync({}, discard_additions=True)
    neo4j_toy.clear(discard_additions=True)
    assert neo4j_toy.read(MINE) == before


def test_a_users_label_or_node_holds_on_to_a_word(neo4j_toy):
    neo4j_toy.sync()
    neo4j_toy.write(
        "MATCH (w:SourceWord {lemma: 'rive'}) SET w:Checked CREATE (:Note {mine: 1})-[:ABOUT]->(w)"
    )
    with pytest.raises(StoreError, match=r"(?s)`:Checked` on SourceWord fr:rive:n.*ABOUT"):
        neo4j_toy.sync({})
    neo4j_toy.sync({}, discard_additions=True)
    assert neo4j_toy.read("MATCH (n:Note) RETURN n.mine") == [(1,)]


def test_a_second_workspace_is_refused_until_the_first_leaves(neo4j_toy, tmp_path):
    neo4j_toy.sync()
    before = neo4j_toy.dump()
    for workspace_id in ("toy", "other"):  # a copy is another workspace too
        with Toy(tmp_path / "second", neo4j_toy.uri, workspace_id) as second:
            for attempt in (second.sync, second.clear):
                with pytest.raises(StoreError, match=r"another workspace.*unload --all"):
                    attempt()
    assert neo4j_toy.dump() == before
    neo4j_toy.clear()
    with Toy(tmp_path / "second", neo4j_toy.uri, "other") as second:
        second.sync()
        assert second.dump() == before
    with pytest.raises(StoreError, match="another workspace"):
        neo4j_toy.sync()
    shutil.rmtree(second.folder)
    neo4j_toy.sync({})
    assert neo4j_toy.read("MATCH (w:SourceWord) RETURN count(*)") == [(0,)]


def test_the_inventory_is_written_once(neo4j_toy, monkeypatch):
    neo4j_toy.sync()
    neo4j_toy.write("MATCH (s:Synset) SET s.gloss = 'as first loaded'")
    neo4j_toy.clear()
    neo4j_toy.sync()
    assert neo4j_toy.read("MATCH (s:Synset) RETURN DISTINCT s.gloss") == [("as first loaded",)]
    before_each_write(monkeypatch, lambda _: pytest.fail("a sync with nothing to do wrote"))
    neo4j_toy.sync()


def test_a_wiped_server_is_filled_again(neo4j_toy):
    neo4j_toy.sync()
    before = neo4j_toy.dump()
    neo4j_toy.write("MATCH (x) DETACH DELETE x")
    neo4j_toy.sync()
    assert neo4j_toy.dump() == before


def test_a_sync_interrupted_at_any_write_is_finished_or_undone_by_the_next(neo4j_toy, monkeypatch):
    smaller = without(without(workspace_rows(), "fr:rive:n"), "rive-1")
    neo4j_toy.sync(smaller)
    expected = neo4j_toy.dump()
    for last in range(1, 100):

        def interrupt(number, last=last):
            if number == last:
                raise KeyboardInterrupt

        try:
            with monkeypatch.context() as patch:
                before_each_write(patch, interrupt)
                neo4j_toy.sync()
            break
        except KeyboardInterrupt:
            neo4j_toy.sync(smaller)
            assert neo4j_toy.dump() == expected
    assert 8 < last < 99


def test_a_batch_whose_answer_was_lost_is_not_written_twice(neo4j_toy, embedded_toy, monkeypatch):
    real = neo4j.Session.execute_write
    monkeypatch.setattr(
        neo4j.Session, "execute_write", lambda self, work: [real(self, work), real(self, work)]
    )
    neo4j_toy.sync()
    embedded_toy.sync()
    assert neo4j_toy.dump() == embedded_toy.dump()


def test_a_large_table_is_written_in_batches_that_a_small_heap_holds(neo4j_toy, monkeypatch):
    written = []
    before_each_write(monkeypatch, lambda _: written.append(neo4j_toy.store.totals()["SourceWord"]))
    neo4j_toy.sync({"SourceWord": [word(f"fr:w{number}:n") for number in range(5001)]})
    assert written[-1] == 5001 and max(after - before for before, after in pairwise(written)) <= 5000


@pytest.mark.restarts_server
def test_a_sync_outlasts_a_crash_and_restart(neo4j_server, neo4j_toy, embedded_toy, monkeypatch):
    restart = threading.Thread(target=neo4j_server.start)

    def crash(number):
        if not restart.ident and neo4j_toy.store.totals()["HAS_SENSE"]:  # between two batches of one table
            neo4j_server.stop(kill=True)
            restart.start()

    monkeypatch.setattr(neo4j_writer, "BATCH", 3)
    before_each_write(monkeypatch, crash)
    try:
        neo4j_toy.sync()
    finally:
        restart.join()
    embedded_toy.sync()
    assert neo4j_toy.dump() == embedded_toy.dump()


def test_a_server_that_is_down_is_named(tmp_path, neo4j_password):
    with (
        socket.socket() as reserved,
        pytest.raises(StoreError, match="No Neo4j server answers at bolt://127"),
    ):
        reserved.bind(("127.0.0.1", 0))
        open_store(tmp_path, "toy", f"bolt://127.0.0.1:{reserved.getsockname()[1]}")


def test_the_wrong_port_database_or_password_is_named(neo4j_server, tmp_path, monkeypatch):
    with pytest.raises(StoreError, match="Bolt port"):
        open_store(tmp_path, "toy", f"bolt://127.0.0.1:{neo4j_server.http}")
    with pytest.raises(StoreError, match="no database 'absent'"):
        open_store(tmp_path, "toy", neo4j_server.uri, "absent")
    monkeypatch.setenv("NEO4J_PASSWORD", "wrong-secret")
    with pytest.raises(StoreError, match="refused the password") as refusal:
        open_store(tmp_path, "toy", neo4j_server.uri)
    assert "secret" not in str(refusal.value)


def test_a_password_in_the_address_is_refused_and_not_shown(neo4j_server, tmp_path):
    with pytest.raises(GraphkitError, match="NEO4J_PASSWORD") as refusal:
        open_store(tmp_path, "toy", neo4j_server.uri.replace("//", "//neo4j:secret@"))
    assert "secret" not in str(refusal.value)


def test_the_password_is_in_no_file(neo4j_server, neo4j_toy):
    neo4j_toy.sync()
    files = [*neo4j_toy.folder.rglob("*"), *neo4j_server.home.glob("*"), *neo4j_server.home.glob("[cl]o*/*")]
    texts = [file.read_bytes() for file in files if file.is_file()]
    assert len(texts) > 10 and not any(neo4j_server.password.encode() in text for text in texts)
