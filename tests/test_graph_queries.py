"""Every saved query, on both stores, against answers worked out by hand from `graph_toy`."""

import json
import re
from pathlib import Path

import polars as pl
import pytest
from graph_toy import SYNSETS, interrupt, link, word, workspace_rows

from graphkit.errors import InputError, StoreError
from graphkit.graph import cypher, run_saved, saved_queries
from graphkit.graph.traversals import most_informative_subsumers, neighbours, target_sets

BANK, SHORE, SLOPE = "en:bank:n", "en:shore:n", "en:slope:n"
GROUP = [{"word": BANK, "groups": [1]}, {"word": SHORE, "groups": [1]}]
RIVE = {"word": "RIVE"}

# name: (parameters, columns, rows)
ANSWERS = {
    "target_set": (RIVE, "english count", [("bank", 8), ("shore", 3)]),
    "target_sets": ({}, "count", {(6,), (2,), (3,), (9,), (1,), (4,)}),
    "target_sets_of": ({"sources": ["fr:rive:n"]}, "target count", {(BANK, 6), (BANK, 2), (SHORE, 3)}),
    "translations": (
        {"word": "Bank"},
        "translation corpus count senses",
        [
            ("banque", "news", 9, ["LENDER"]),
            ("rive", "news", 6, ["RIVERSIDE", "LENDER"]),
            ("ribera", "news", 4, ["RIVERSIDE"]),
            ("rive", "novels", 2, ["RIVERSIDE"]),
        ],
    ),
    "links": (
        RIVE,
        "name confidence publish via examples",
        [
            ("riverside", 0.9, True, ["bank"], ["bank ||| rive"]),
            ("shore", 0.8, True, ["shore"], []),
            ("lender", 0.1, False, [], []),
        ],
    ),
    "senses": ({"word": "slope"}, "rank name linked", [(1, "slope", [])]),
    "senses_by_translation": (
        {"word": "bank", "lang": "fr"},
        "translation corpus name count",
        [
            ("fr:banque:n", "news", "lender", 9),
            ("fr:rive:n", "news", "riverside", 5),
            ("fr:rive:n", "novels", "riverside", 2),
            ("fr:rive:n", "news", "lender", 1),
        ],
    ),
    "subsumer": (
        {"first": "bank", "second": "shore"},
        "name ic word path",
        [
            ("formation", 5.0, "bank", ["riverside", "slope", "formation"]),
            ("formation", 5.0, "shore", ["shore", "formation"]),
        ],
    ),
    "most_informative_subsumers": (
        {"words": GROUP, "min_ic": 1},
        "word synset subsumer",
        {(BANK, "RIVERSIDE", "FORMATION"), (SHORE, "SHORE", "FORMATION")},
    ),
    "neighbours": (
        {"words": GROUP},
        "word synset relation",
        {(BANK, "RIVERSIDE", "also"), (SHORE, "SHORE", "also")},
    ),
    "synset_words": (
        {"synset": "lender"},
        "lang lemma",
        [("en", "bank"), ("en", "lender"), ("es", "banco"), ("fr", "banque")],
    ),
    "translate": (RIVE | {"into": "es"}, "translation name", [("orilla", "shore"), ("ribera", "riverside")]),
    "words_beneath": (
        {"synset": "FORMATION"},
        "lemma name",
        [("orilla", "shore"), ("ribera", "riverside"), ("rive", "riverside"), ("rive", "shore")],
    ),
    "split_senses": (
        {"merges": "fr", "splits": "es"},
        "merged first first_words second second_words",
        [("rive", "riverside", ["ribera"], "shore", ["orilla"])],
    ),
    "gaps": ({"lang": "fr"}, "name count", [("slope", 30), ("restrain", 3)]),
    "missing_core": (
        {"lang": "fr", "core": ["INHIBIT", "SHORE", "SLOPE", "NO SUCH"]},
        "name count",
        [("slope", 30), ("inhibit", 0)],
    ),
    "most_polysemous": (
        {"limit": "2"},
        "word senses names",
        [("es:banco:n", 2, ["lender", "branch"]), ("fr:banque:n", 2, ["lender", "branch"])],
    ),
    "least_certain": ({"limit": 2}, "word name", [("es:ribera:n", "riverside"), ("fr:banque:n", "branch")]),
    "clusters": (
        {"word": "bank"},
        "members count name support",
        [(["banque"], 9, "lender", 0.7), (["banque"], 9, "branch", 0.3), (["rive"], 8, "riverside", 1.0)],
    ),
    "unmatched_clusters": ({}, "word members count", [("fr:rive:n", ["bank", "shore"], 11)]),
    "merged_senses": ({}, "word first second languages", [(BANK, "branch", "lender", ["fr"])]),
}
# name: (parameters, the ids of the nodes in the picture)
PICTURES = {
    "browser/word": (RIVE, f"fr:rive:n {BANK} {SHORE} RIVERSIDE SHORE LENDER"),
    "browser/subsumers": (RIVE, f"fr:rive:n {BANK} {SHORE} RIVERSIDE SHORE SLOPE FORMATION"),
    "browser/translations": ({"word": "shore"}, f"{SHORE} SHORE fr:rive:n es:orilla:n"),
    "browser/clusters": (RIVE, f"fr:rive:n rive-1 {BANK} {SHORE}"),
}


def test_every_saved_query_is_tested_and_documented():
    manual = (Path(__file__).parents[1] / "docs" / "graph.md").read_text(encoding="utf-8")
    assert saved_queries().keys() == ANSWERS.keys() | PICTURES.keys()
    for name, query in saved_queries().items():
        assert query.description
        assert {parameter.name for parameter in query.parameters} == set(re.findall(r"\$(\w+)", cypher(name)))
        assert f"`{name}`" in manual


def test_answers(toy):
    toy.sync()
    found = {
        name: type(rows)(toy.saved(name, columns, **given))
        for name, (given, columns, rows) in ANSWERS.items()
    }
    assert found == {name: rows for name, (_, _, rows) in ANSWERS.items()}
    assert toy.saved("clusters", "members name", word="rive") == [(["bank", "shore"], None)]
    assert toy.saved("senses", "linked", word="shore") == [(["fr:rive:n", "es:orilla:n"],)]
    assert toy.saved("translations", "translation", word="rive", lang="es") == []


def test_a_language_is_named_as_for_show(toy):
    def answers(languages, names):
        found = {}
        for name, (given, *_) in (ANSWERS | PICTURES).items():
            for key in [p.name for p in saved_queries()[name].parameters if p.kind == "language"]:
                given = given | {
                    key: names[given.get(key, "en" if given.get("word", "").lower() == "bank" else "fr")]
                }
                found[name] = given
        rows = {name: run_saved(toy.store, name, languages, **given) for name, given in found.items()}
        assert all(rows.values())
        return {name: len(found) for name, found in rows.items()}

    toy.sync()
    exact = answers(["en", "es", "fr"], {"en": "en", "es": "es", "fr": "fr"})
    toy.sync(json.loads(re.sub(r'"(fr|es)\b', r'"\1-CA', json.dumps(workspace_rows()))))
    assert answers(["en", "es-CA", "fr-CA", "fr-CH"], {"en": "eng", "es": "Spanish", "fr": "fr"}) == exact
    assert run_saved(toy.store, "links", ["fr", "fr-CA"], word="rive", lang="fr") == []


def pictured(toy, name, **given):
    """The ids of a picture's nodes."""
    cells = [cell for row in run_saved(toy.store, name, **given) for cell in row.values()]
    paths = [path for cell in cells for path in (cell if isinstance(cell, list) else [cell]) if path]
    return {node["properties"]["id"] for path in paths for node in path["nodes"]}


def reviewed(*links):
    """The toy's rows, with these links in place of any that have the same ends."""
    rows = workspace_rows()
    return rows | {"LINKED_TO": [*links, *rows["LINKED_TO"]]}


def rejected(source, synset):
    return link(source, synset, 0.99, review="rejected", publish=False)


def test_pictures(toy):
    toy.sync()
    for name, (given, ids) in PICTURES.items():
        assert pictured(toy, name, **given) == set(ids.split()), name


def test_no_picture_has_both_ends_of_a_rejected_link_unless_asked(toy):
    """Browser draws every edge between a result's nodes, whether or not the query returns it."""
    wrong = [("fr:rive:n", "SLOPE"), ("fr:rive:n", "LENDER"), ("es:rive:n", "SHORE")]
    rows = reviewed(*(rejected(*ends) for ends in wrong), link("es:rive:n", "FIRM", 0.3))
    toy.sync(rows | {"SourceWord": [*rows["SourceWord"], word("es:rive:n")]})
    french = RIVE | {"lang": "fr"}
    # (query, parameters, what is drawn only when asked for, some of what is always drawn)
    for name, given, asked, always in [
        ("word", french, "SLOPE LENDER", "RIVERSIDE SHORE"),
        ("word", RIVE, f"SLOPE LENDER SHORE {SHORE}", "RIVERSIDE FIRM"),
        ("subsumers", french, "SLOPE", "RIVERSIDE SHORE FORMATION"),
        ("translations", {"word": "bank"}, "fr:rive:n", "es:ribera:n fr:banque:n RIVERSIDE LENDER"),
        ("translations", {"word": "shore"}, "es:rive:n", "fr:rive:n"),
        ("clusters", {"word": "bank"}, "LENDER", "fr:rive:n fr:banque:n RIVERSIDE BRANCH"),
    ]:
        plain, whole = (pictured(toy, f"browser/{name}", **given, rejected=on) for on in (False, "true"))
        assert not any(plain >= set(ends) for ends in wrong), name
        assert whole - plain == set(asked.split()) and plain >= set(always.split()), name


def test_a_word_is_drawn_with_few_links_or_many(toy):
    doubtful = [link("es:orilla:n", name.upper(), 0.4) for name in SYNSETS if name != "shore"]
    added = link("es:orilla:n", "SLOPE", 0.0, review="accepted", publish=True)
    toy.sync(reviewed(rejected("fr:rive:n", "SHORE"), rejected("fr:rive:n", "LENDER"), added, *doubtful))
    assert pictured(toy, "browser/subsumers", **RIVE) == {"fr:rive:n", BANK, "RIVERSIDE"}
    # No corpus aligns this word.
    drawn = pictured(toy, "browser/word", word="orilla")
    assert len(drawn) == 1 + 6 and drawn > {"SHORE", "SLOPE"}


CAPTIONS = "MATCH (:SourceWord {lemma: 'rive'})-[l:LINKED_TO]->(s) RETURN s.id, l.graphkit_caption"


def test_captions_follow_the_links_on_neo4j(neo4j_toy):
    neo4j_toy.sync(reviewed(link("fr:rive:n", "FIRM", 0.1249, review="accepted", publish=True)))
    assert dict(neo4j_toy.read(CAPTIONS)) == {
        "RIVERSIDE": "0.9 published",
        "SHORE": "0.8 published",
        "LENDER": "0.1 unpublished",
        "FIRM": "0.12 accepted",
    }
    neo4j_toy.write("MATCH ()-[l:LINKED_TO]->({id: 'FIRM'}) SET l.note = 'mine'")
    disputed = link("fr:rive:n", "SHORE", 0.8, review="disputed", publish=False)
    neo4j_toy.sync(reviewed(rejected("fr:rive:n", "LENDER"), disputed))
    assert dict(neo4j_toy.read(CAPTIONS)) == {
        "RIVERSIDE": "0.9 published",
        "SHORE": "0.8 disputed",
        "LENDER": "0.99 rejected",
        "FIRM": None,  # retired
    }


def test_a_format_1_graph_gains_captions_even_after_an_interruption(neo4j_toy, monkeypatch):
    neo4j_toy.sync()
    before = dict(neo4j_toy.read(CAPTIONS)), neo4j_toy.dump()
    neo4j_toy.write("MATCH (g:Graphkit), ()-[l:LINKED_TO]->() SET g.format = 1 REMOVE l.graphkit_caption")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("graphkit.graph.neo4j_writer.Neo4jWriter._in_batches", interrupt)
        neo4j_toy.settle()
    neo4j_toy.settle()
    assert (dict(neo4j_toy.read(CAPTIONS)), neo4j_toy.dump()) == before
    assert neo4j_toy.store.state()["format"] == 2 and not neo4j_toy.store.additions()


def test_both_stores_give_the_same_rows(embedded_toy, neo4j_toy):
    embedded_toy.sync()
    neo4j_toy.sync()
    assert embedded_toy.dump() == neo4j_toy.dump()
    for name, (given, _, rows) in ANSWERS.items():
        if isinstance(rows, list):
            one, two = (run_saved(toy.store, name, **given) for toy in (embedded_toy, neo4j_toy))
            assert repr(one) == repr(two)


def test_look_ups_scan_nothing_on_neo4j(neo4j_toy):
    def operators(plan):
        return {plan["operatorType"]}.union(*map(operators, plan.get("children", [])))

    # With a few rows a scan is the better plan.
    neo4j_toy.sync()
    for label in ("Synset", "TargetWord", "SourceWord", "Cluster"):
        neo4j_toy.write(
            f"UNWIND range(1, 2000) AS i CREATE (:{label} {{id: toString(i), lemma: toString(i), name: toString(i)}})"
        )
    neo4j_toy.write("CALL db.prepareForReplanning()")
    driver = neo4j_toy.store.driver
    for name, (given, *_) in (ANSWERS | PICTURES).items():
        defaults = {parameter.name: parameter.default for parameter in saved_queries()[name].parameters}
        parameters = defaults | given | {"limit": 5}
        used = " ".join(
            operators(driver.execute_query(f"PROFILE\n{cypher(name)}", parameters).summary.profile)
        )
        assert "AllNodesScan" not in used, name
        if defaults.keys() & {"word", "words", "synset", "first", "sources"}:
            assert "Seek" in used and "LabelScan" not in used and "LabelsScan" not in used, name


def test_users_rows_do_not_disturb_the_main_job(toy):
    groups = pl.DataFrame({"group": 1, "word": [BANK, SHORE, SLOPE, "en:restrain:v", "en:inhibit:v"]})

    def answers():
        tables = (
            target_sets(toy.store),
            most_informative_subsumers(toy.store, groups),
            neighbours(toy.store, groups),
        )
        return [table.rows() for table in tables] + [
            toy.saved("subsumer", "name", first="bank", second="shore")
        ]

    toy.sync()
    before = answers()
    assert ("fr:rive:n", BANK, 6 + 2) in before[0]
    toy.write("MATCH (a:Synset {id: 'LENDER'}), (b:Synset {id: 'SHORE'}) CREATE (a)-[:IS_A]->(b)")
    toy.write("MATCH (a:TargetWord {lemma: 'bank'}), (b:Synset {id: 'SHORE'}) CREATE (a)-[:HAS_SENSE]->(b)")
    toy.write(
        "MATCH (a:SourceWord), (b:TargetWord {lemma: 'slope'}) CREATE (a)-[:ALIGNED_TO {count: 9}]->(b)"
    )
    assert answers() == before


def test_nodes_edges_and_paths_are_plain(toy):
    toy.sync()
    [(node, edge, path, steps)] = toy.read(
        "MATCH p = (:Synset {id: 'SHORE'})<-[e:HAS_SENSE]-(w:TargetWord) "
        "MATCH (:Synset {id: 'SLOPE'})-[steps:IS_A*2..2]->(:Synset) RETURN w, e, p, steps"
    )
    assert node == {
        "labels": ["TargetWord"],
        "properties": {"id": SHORE, "lang": "en", "lemma": "shore", "pos": "n"},
    }
    assert edge == {"type": "HAS_SENSE", "properties": {"count": 10, "key": "", "rank": 1}}
    assert path["nodes"][1] == node and path["edges"] == [edge | {"forward": False}]
    assert steps == [{"type": "IS_A", "properties": {}}] * 2


def test_reading_never_writes(toy, tmp_path):
    toy.sync()
    before, target = toy.dump(), tmp_path / "written.csv"
    copy = f"COPY (MATCH (s:Synset) RETURN s.id) TO '{target}'"
    for statement in ("MATCH (s:Synset) SET s.gloss = ''", "MATCH (x:Cluster) DETACH DELETE x"):
        with pytest.raises(StoreError, match="--write"):
            toy.read(statement)
    for statement in (
        copy,
        f"RETURN 1; {copy}",
        f"/* MATCH */ // RETURN\nPROFILE {copy}",
        f"EXPORT DATABASE '{target}'",
        "DROP TABLE MATCHES",
        "CREATE INDEX FOR (s:Synset) ON (s.gloss)",
        "CREATE USER guest SET PASSWORD 'not-a-secret'",
    ):
        with pytest.raises(StoreError):
            toy.read(statement)
    assert toy.dump() == before and not target.exists()


def test_a_turkish_capital_is_found(toy):
    toy.sync({"SourceWord": [word("tr:ırmak:n")], "LINKED_TO": [link("tr:ırmak:n", "SHORE", 1.0)]})
    assert toy.saved("links", "word", word="IRMAK") == [("tr:ırmak:n",)]


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("link", {}, "no saved query 'link'"),
        ("links", {}, "needs -p word=VALUE"),
        ("links", {"lemma": "rive"}, "It takes: word, lang"),
        ("gaps", {"lang": "fr", "limit": "many"}, "is a number"),
        ("browser/word", {"word": "rive", "rejected": "false OR true"}, "is a switch"),
    ],
)
def test_mistakes_in_saved_queries_are_named(name, given, message):
    with pytest.raises(InputError, match=message):
        run_saved(None, name, **given)
