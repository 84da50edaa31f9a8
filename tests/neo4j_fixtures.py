"""Real Neo4j servers for the tests. GRAPHKIT_NEO4J_VERSION chooses another release."""

import os
import random
import runpy
import secrets
import shutil
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest
from graph_toy import Toy

from graphkit import Workspace
from graphkit.base.schemas import GRAPH
from graphkit.graph import open_store, rows
from graphkit.graph.needed import needed_by, write_part
from graphkit.graph.schema import HIDDEN, any_row
from graphkit.graph.store import contents_of
from graphkit.inventory import load_inventory

script = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "neo4j_server.py")))
STATE_KEYS = {"workspace", "folder", "host", "format", "contents", "counts", "totals", "batch", "part"}
# For a server that runs little code twice, and has no core to spare.
SHORT_LIFE = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:MetaspaceSize=256m",  # or loading the classes sets off full collections
    "-XX:ReservedCodeCacheSize=240m",  # with one compiler the default is only 48
    "-XX:+UseTransparentHugePages",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
]


def unavailable(reason):
    if os.environ.get("GRAPHKIT_REQUIRE_SERVERS") == "1":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def neo4j_password():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEO4J_PASSWORD", secrets.token_hex(12))
        patch.delenv("NEO4J_USERNAME", raising=False)
        yield os.environ["NEO4J_PASSWORD"]


def running_server(home, password, version=None, tls=False):
    version = version or os.environ.get("GRAPHKIT_NEO4J_VERSION", script.VERSION)
    if reason := script.missing_tools():
        unavailable(reason)
    try:
        script.jars(version)
    except script.ServerError as error:
        unavailable(str(error))
    server = script.Server(home, password, version)
    server.java_options += SHORT_LIFE
    # Planning takes most of its time, and it would plan each query again whenever a test empties the graph.
    server.settings["dbms.cypher.min_replan_interval"] = "1d"
    server.certificate = server.offer_tls() if tls and shutil.which("openssl") else None
    try:
        server.start()
        yield server
    finally:
        server.stop(kill=True)


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory, neo4j_password):
    """It has `uri`, `browser`, `password`, `certificate`, `start()` and `stop()`. A test may wipe it."""
    yield from running_server(tmp_path_factory.mktemp("neo4j"), neo4j_password, tls=True)


@cache
def seeded_groups():
    """Half the groups hold words of one lexicographer file, which are near each other."""
    inventory, chance = load_inventory(), random.Random(0)
    used = inventory.senses.filter(pl.col("count") > 1).join(
        inventory.synsets, left_on="synset", right_on="id"
    )
    pools = [sorted(set(words)) for _, words in sorted(used.group_by("lexname").agg("word").rows())]
    pools += [sorted(set(used["word"]))] * len(pools)
    groups = [set(chance.choices(chance.choice(pools), k=chance.randint(2, 6))) for _ in range(999)]
    return [*groups, {"en:restrain:v", "en:inhibit:v", "en:suppress:v"}]


@pytest.fixture(scope="session")
def served_wordnet(finished, tmp_path_factory):
    """The graph tables of the example's words and the seeded ones, with their senses and all above those.

    The folder has the whole inventory's name, so a workspace takes a server that holds it to hold WordNet.
    An edge to a word or synset that is not there stops the sync.
    """
    inventory = load_inventory()
    if os.environ.get("GRAPHKIT_WHOLE_WORDNET") == "1":
        return inventory.folder
    tokens = (line.split("\t") for line in (finished / "out/shore.en.conllu").read_text("utf-8").splitlines())
    lemmas = {cells[2].lower() for cells in tokens if len(cells) > 2}
    lemmas |= {"good", "bad", "rive"}  # which tests look up; the last is an English verb too
    with Workspace(finished) as workspace:
        aligned = workspace.query("MATCH ()-[:ALIGNED_TO]->(w:TargetWord) RETURN w.id AS id")["id"]
    words = set(aligned).union(
        inventory.read("TargetWord").filter(pl.col("lemma").is_in(lemmas))["id"], *seeded_groups()
    )

    return write_part(
        inventory.folder, needed_by(inventory.folder, words), tmp_path_factory.mktemp("wordnet")
    )


def wipe(store):
    store.query("MATCH (x) CALL (x) { DETACH DELETE x } IN TRANSACTIONS OF 1000 ROWS", write=True)


@pytest.fixture
def neo4j_uri(neo4j_server, served_wordnet, tmp_path):
    """A database that holds WordNet alone: `served_wordnet`, or with GRAPHKIT_WHOLE_WORDNET=1 all of it."""
    with open_store(tmp_path, "fixture", neo4j_server.uri) as store:
        store.query("MATCH (state:Graphkit) REMOVE state.workspace", write=True)
        if store.state()["contents"].get("Synset", [""])[0] != contents_of(served_wordnet, {})["Synset"][0]:
            wipe(store)
            store.query("CALL db.clearQueryCaches()", write=True)  # a toy's plans would be slow here
        else:
            remove_additions(store)
        store.sync(served_wordnet, {}, discard_additions=True)
        store.release()
    return neo4j_server.uri


def remove_additions(store):
    store.query("MATCH (x) WHERE x.graphkit IS NULL AND NOT x:Graphkit DETACH DELETE x", write=True)
    store.query("MATCH ()-[x]->() WHERE x.graphkit IS NULL DELETE x", write=True)
    own = {name for table in GRAPH for name in rows.properties(table)} | set(HIDDEN)
    known = store.query("CALL db.propertyKeys() YIELD propertyKey AS name")
    added = {row["name"]: None for row in known if row["name"] not in own | STATE_KEYS}
    for table in GRAPH if added else []:
        annotated = f"MATCH {any_row(table)} WHERE any(key IN keys(x) WHERE key IN keys($added))"
        store.query(f"{annotated} SET x += $added", {"added": added}, write=True)


@pytest.fixture
def neo4j_toy(neo4j_server, tmp_path):
    with Toy(tmp_path, neo4j_server.uri) as toy:
        wipe(toy.store)
        yield toy


@pytest.fixture
def embedded_toy(tmp_path):
    with Toy(tmp_path) as toy:
        yield toy


@pytest.fixture(scope="session")
def synced_folder(tmp_path_factory):
    with Toy(tmp_path_factory.mktemp("synced")) as toy:
        toy.sync()
    return toy.folder


@pytest.fixture
def synced(synced_folder, tmp_path):
    """The embedded toy after its first sync."""
    with Toy(shutil.copytree(synced_folder, tmp_path / "synced")) as toy:
        yield toy


@pytest.fixture(params=["embedded", "neo4j"])
def toy(request):
    """A small made-up graph, not yet synced, on each store in turn."""
    return request.getfixturevalue(f"{request.param}_toy")
