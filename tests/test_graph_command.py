"""`graphkit query`, and a workspace that moves between the stores."""

import csv
import io
import re
import shutil
from pathlib import Path

import pytest
from neo4j_fixtures import script

from graphkit.graph import open_store


def test_a_saved_query_prints_alike_in_each_format(cli, finished):
    command = ("query", "target_set", "-p", "word=Rive", "-w", finished)
    rows = cli(*command, "--json").json
    assert {"bank", "shore"} <= {row["english"] for row in rows}
    texts = [list(rows[0]), *([str(value) for value in row.values()] for row in rows)]
    assert list(csv.reader(io.StringIO(cli(*command, "--tsv").out), delimiter="\t")) == texts
    assert [line.split() for line in cli(*command).out.splitlines()] == texts


def test_a_saved_query_takes_a_languages_name(cli, finished):
    assert cli("query", "links", "-p", "word=rive", "-p", "lang=French", "--json", "-w", finished).json


def test_parameters_are_json_or_text(cli, finished):
    given = {"a": "3", "b": "null", "c": '["x"]', "d": "=l'eau\t\"", "e": '"3"', "f": "NaN"}
    options = [f"--parameter={key}={value}" for key, value in given.items()]
    command = ("query", "RETURN " + ", ".join(f"${key} AS {key}" for key in given), *options, "-w", finished)
    assert cli(*command, "--json").json == [given | {"a": 3, "c": ["x"], "e": "3"}]
    [row] = csv.DictReader(io.StringIO(cli(*command, "--tsv").out), delimiter="\t")
    assert (row["c"], row["d"]) == ('["x"]', "'=l'eau\t\"")


def test_the_list_needs_no_workspace(cli):
    assert re.search(r"^links +word \[lang\] +A word's links", cli("query", "--list").out, re.MULTILINE)
    assert "MATCH" in cli("query", "--list", "browser/word").out
    assert re.fullmatch(r":style node .+}\n", cli("query", "--style").out)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a Cypher query"),
        (["linkz"], "no saved query"),
        (["links", "-p", "rive"], "KEY=VALUE"),
        (["MATCH (n RETURN n"], "Invalid input"),
        (["RETURN $x", "-p", 'x=[1, "a"]'], "refused"),
        (["CREATE (:Synset {id: 'mine'})"], "--write"),
    ],
)
def test_a_mistake_gets_one_message(cli, finished, arguments, message):
    done = cli("query", *arguments, "-w", finished)
    assert (done.status, done.out) == (2, "") and message in done.err


def test_a_workspace_moves_to_neo4j_and_tags_alike_there(cli, finished, neo4j_uri, neo4j_server, tmp_path):
    moved = shutil.copytree(finished, tmp_path / "moved")
    every_link = "MATCH (w:SourceWord)-[l:LINKED_TO]->(s:Synset) RETURN w, l, s ORDER BY w.id, s.id"
    embedded = cli("query", every_link, "-w", moved, "--json").json
    assert len(embedded) > 100

    assert cli("query", "CREATE (:Synset {id: 'mine'})", "--write", "-w", moved).status == 0
    refused = cli("sync", "--neo4j", neo4j_uri, "-w", moved)
    assert refused.status == 2 and "1 of your own Synset rows" in refused.err
    done = cli("sync", "--neo4j", neo4j_uri, "--discard-additions", "-w", moved)
    assert done.status == 0 and "align" not in done.err.lower()
    assert cli("query", "MATCH (g:Graphkit) RETURN g.folder AS f", "-w", moved, "--json").json == [
        {"f": str(moved)}
    ]
    assert cli("query", every_link, "-w", moved, "--json").json == embedded

    stayed = shutil.copytree(finished, tmp_path / "stayed")
    for folder in (moved, stayed):
        assert cli("tag", "--method", "pairsim-all", "-w", folder).status == 0
    tagged = cli("query", every_link, "-w", moved, "--json").json
    assert embedded != tagged == cli("query", every_link, "-w", stayed, "--json").json
    assert not any(neo4j_server.password.encode() in f.read_bytes() for f in moved.rglob("*") if f.is_file())

    assert not list(moved.glob("graph/*.lbug"))
    assert (
        cli("query", "MATCH (w:SourceWord {lemma: 'rive'}) SET w.sex = 'f'", "--write", "-w", moved).status
        == 0
    )
    assert cli("sync", "--neo4j", "embedded", "-w", moved).status == 0
    assert cli("query", every_link, "-w", moved, "--json").json == tagged
    with open_store(tmp_path, "another", neo4j_uri) as server:
        assert server.query(every_link) == [] and "workspace" not in server.state()
        assert server.query("MATCH (w:SourceWord) RETURN DISTINCT w.sex AS sex") == [{"sex": "f"}]


def test_compose_has_the_test_servers_release_and_settings():
    compose = (Path(__file__).parents[1] / "docker-compose.yml").read_text(encoding="utf-8")
    variables = re.findall(r'^ +NEO4J_([a-z_]+): "(.*)"', compose, re.MULTILINE)
    assert {name.replace("_", ".").replace("..", "_"): value for name, value in variables} == (
        script.SETTINGS | script.LATER_SETTINGS
    )
    assert f"image: neo4j:{script.VERSION}-community" in compose
    assert re.findall(r'- "(.*):\d+:\d+"', compose) == ["127.0.0.1"] * 2
