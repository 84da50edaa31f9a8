"""The embedded graph comes through damage, interruption and other programs."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import ladybug
import pytest
from conftest import users_environment
from graph_toy import SENSES, Toy, aligned, interrupt, without, word, workspace_rows

from graphkit.errors import InputError, StoreError, WorkspaceError
from graphkit.graph.embedded import EmbeddedStore
from graphkit.graph.ladybug_writer import LadybugWriter

DAMAGE = {
    "deleted": lambda file: file.unlink(),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:9000]),
    "overwritten": lambda file: file.write_bytes(file.read_bytes().replace(b"a riverside", b"a rivXXside")),
    "state garbled": lambda file: file.with_name("state.json").write_bytes(b"\xff{"),
}
WRONG_STATES = ["{}", "[]", "null", '{"format": "1"}', '{"format": 1}']
WRONG_STATES += [{"contents": 7}, {"additions": None}, {"check": 0}]
OWN_WORD = "CREATE (:SourceWord {id: 'fr:berge:n'})"


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_graph_is_rebuilt_with_its_additions(synced, damage, edited):
    if edited:
        synced.write(OWN_WORD)
    before = synced.dump()
    synced.store.close()
    DAMAGE[damage](synced.store.file)
    synced.settle()
    assert synced.dump() == before
    assert bool(synced.store.additions()) == edited


def test_additions_that_are_lost_with_their_backup_are_named(synced):
    before = synced.dump()
    synced.write(OWN_WORD)
    for file in (synced.store.file, synced.store.backup):
        DAMAGE["cut short"](file)
    with pytest.raises(StoreError, match=r"SourceWord rows, in damaged files\n.*sync --discard-additions"):
        synced.sync()
    synced.sync(discard_additions=True)
    assert synced.dump() == before


def test_properties_of_any_type_survive_on_an_edge(embedded_toy):
    samples = {
        "STRING[]": "['a, b', '']",
        "DATE": "date('2020-02-29')",
        "TIMESTAMP": "timestamp('2020-02-29 10:00:00')",
        "INTERVAL": "interval('2 months')",
        "UUID": "gen_random_uuid()",
        "INT128": "7",
        "FLOAT[2]": "[0.5, 2.0]",
        "BOOLEAN DEFAULT false": "true",
        "STRUCT(who STRING)": "{who: 'me'}",
        "MAP(STRING, INT64)": "map(['a'], [1])",
        "DECIMAL(5, 2)": "-1.25",
        "DECIMAL(38, 10)": "CAST('1234567890123456789012.0123456789' AS DECIMAL(38, 10))",
        "DECIMAL(5, 2)[]": "[1.25, 2.5]",
        "STRUCT(JSON STRING, day DATE)": "{JSON: 'x, y', day: date('2020-02-29')}",
        "UUID[]": "[gen_random_uuid()]",
        "JSON": """'{"a": [1, "b"]}'""",
        "BLOB": r"BLOB('\\xFF\\x00')",
        "UNION(number INT64, text STRING)": "union_value(text := '5')",
    }
    fields = ", ".join(f"l.`note {place}` = {value}" for place, value in enumerate(samples.values()))
    embedded_toy.sync()
    embedded_toy.write(
        f"MATCH (:SourceWord {{lemma: 'rive'}})-[l:LINKED_TO]->() SET {fields}",
        "; ".join(f"ALTER TABLE LINKED_TO ADD `note {place}` {kind}" for place, kind in enumerate(samples)),
    )
    before = embedded_toy.dump()
    embedded_toy.sync(without(workspace_rows(), "es:banco:n") | {"LINKED_TO": []})
    assert not embedded_toy.files_with("es:banco:n")
    embedded_toy.sync()
    assert embedded_toy.dump() == before


def test_a_large_edited_graph_ends_like_a_fresh_one(embedded_toy, tmp_path):
    def rows(seed):
        chance = random.Random(seed)
        ids = [f"fr:w{number}:n" for number in chance.sample(range(4000), 3000)]
        pairs = [(source, target) for source in ids for target in chance.sample(sorted(SENSES), 2)]
        return {
            "SourceWord": [word(source) | {"written": str(chance.random())} for source in ids],
            "ALIGNED_TO": [aligned(*pair, SHORE=chance.randrange(1000)) for pair in pairs],
        }

    embedded_toy.sync(rows(1))
    embedded_toy.write("ALTER TABLE ALIGNED_TO ADD note STRING")
    embedded_toy.sync(rows(2))
    with Toy(tmp_path / "fresh") as fresh:
        fresh.sync(rows(2))
        assert embedded_toy.dump() == fresh.dump()


def test_additions_by_another_program_survive(synced):
    with ladybug.Database(synced.store.file) as database:
        ladybug.Connection(database).execute(OWN_WORD)
    synced.sync({})
    assert synced.read("MATCH (w:SourceWord) RETURN w.id") == [("fr:berge:n",)]


def test_a_word_of_the_users_that_a_corpus_brings_too_is_adopted(embedded_toy):
    embedded_toy.sync(without(workspace_rows(), "fr:rive:n"))
    embedded_toy.write(
        "CREATE (:SourceWord {id: 'fr:rive:n', sex: 'f'})", "ALTER TABLE SourceWord ADD sex STRING"
    )
    embedded_toy.sync()
    assert embedded_toy.read("MATCH (w:SourceWord {lemma: 'rive'}) RETURN w.sex") == [("f",)]
    with pytest.raises(StoreError, match="`made_by_you` on SourceWord fr:rive:n"):
        embedded_toy.sync({})


@pytest.mark.parametrize(("owner", "step"), [(LadybugWriter, "insert"), (EmbeddedStore, "_save_state")])
def test_an_interrupted_sync_is_redone(synced, monkeypatch, owner, step):
    before, smaller = synced.dump(), without(workspace_rows(), "fr:rive:n")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(owner, step, interrupt)
        synced.sync(smaller)
    synced.sync()
    assert synced.dump() == before


def test_a_failed_write_changes_nothing(synced):
    before = synced.dump()
    with pytest.raises(StoreError):
        synced.write(f"{OWN_WORD}; {OWN_WORD}")
    assert synced.dump() == before


def test_a_reader_sees_the_graph_that_another_has_synced(synced):
    assert synced.read("MATCH (w:SourceWord) RETURN count(*)") == [(5,)]
    with Toy(synced.folder) as other:
        other.sync({})
        assert other.dump() == synced.dump()
    assert synced.read("MATCH (w:SourceWord) RETURN count(*)") == [(0,)]


@pytest.mark.parametrize("name", ["l'eau été", "a [b] {c} *"])
def test_a_copied_workspace_works_under_any_name(tmp_path, name):
    with Toy(tmp_path / "first") as first:
        first.sync()
        first.write(OWN_WORD)
        before = first.dump()
    shutil.copytree(first.folder, tmp_path / name, copy_function=shutil.copyfile)
    with Toy(tmp_path / name) as copy:
        copy.sync({})
        copy.sync()
        assert copy.dump() == before


def test_a_newer_format_is_refused_by_name(synced):
    (synced.store.folder / "state.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(WorkspaceError, match="format 99"):
        synced.sync()


def test_wrong_json_in_the_state_is_replaced(synced):
    synced.write(OWN_WORD)
    before, file = synced.dump(), synced.store.folder / "state.json"
    for wrong in WRONG_STATES:
        right = json.loads(file.read_bytes())
        file.write_text(wrong if isinstance(wrong, str) else json.dumps(right | wrong))
        synced.settle()
        assert synced.dump() == before, wrong
        assert synced.store.additions() and not synced.store.changed.exists(), wrong


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_the_graph_works_in_16_gib_of_addresses(tmp_path):
    script = f"""
import pathlib, resource
resource.setrlimit(resource.RLIMIT_AS, (2**34, 2**34))
from graph_toy import Toy
with Toy(pathlib.Path({str(tmp_path)!r})) as toy:
    toy.sync()
    toy.dump()  # a reader stays open beside the writer
    toy.write({OWN_WORD!r})
    toy.sync({{}})
    assert not toy.files_with("fr:banque:n")
"""
    subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parent, env=users_environment(), check=True
    )


@pytest.mark.parametrize("wrong", ["2G", "255", "9" * 30])
def test_a_wrong_limit_on_memory_is_named(synced, monkeypatch, wrong):
    monkeypatch.setenv("GRAPHKIT_GRAPH_MB", wrong)
    with pytest.raises(InputError, match="GRAPHKIT_GRAPH_MB"):
        synced.dump()
