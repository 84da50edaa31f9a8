"""The main job's Cypher agrees, on both stores, with plain Python on NLTK's WordNet."""

import random
from functools import cache
from itertools import permutations

import polars as pl
from neo4j_fixtures import seeded_groups

from graphkit.base.ids import split_word_id
from graphkit.graph import open_store
from graphkit.graph.queries import subsumer_paths
from graphkit.graph.traversals import most_informative_subsumers, neighbours
from graphkit.inventory import load_inventory, nltk_wordnet


def identify(synset):
    return f"{synset.offset():08d}-{synset.pos().replace('s', 'a')}"


@cache
def senses(word):
    _, lemma, pos = split_word_id(word)
    return {found.synset() for found in nltk_wordnet().lemmas(lemma.replace(" ", "_"), pos)}


def parents(synset):
    return synset.hypernyms() + synset.instance_hypernyms()


@cache
def ancestors(synset):
    found, waiting = set(), [synset]
    while waiting:
        if (next_up := waiting.pop()) not in found:
            found.add(next_up)
            waiting += parents(next_up)
    return {identify(ancestor) for ancestor in found}


@cache
def information_content():
    return dict(load_inventory().synsets.select("id", "ic").rows())


def pairs():
    return {pair for group in seeded_groups() for pair in permutations(group, 2)}


@cache
def oracle_subsumers():
    ic, rows = information_content(), []
    for word, other in pairs():
        above = set().union(*map(ancestors, senses(other)))
        for sense in senses(word):
            if shared := ancestors(sense) & above:
                best = min(shared, key=lambda synset: (-ic[synset], synset))
                rows.append((word, other, identify(sense), best, ic[best]))
    return sorted(rows)


def oracle_neighbours():
    rows = set()
    for word, other in pairs():
        for one in senses(word):
            for two in senses(other):
                holds = {
                    "synonym": one == two,
                    "hypernym": two in parents(one),
                    "hyponym": one in parents(two),
                    "similar": two in one.similar_tos() + one.verb_groups(),
                }
                rows |= {(word, other, identify(one), relation) for relation in holds if holds[relation]}
    return sorted(rows)


def test_embedded_traversals_agree_with_the_oracle(tmp_path):
    check_traversals(tmp_path, None)


def test_neo4j_traversals_agree_with_the_oracle(tmp_path, neo4j_uri):
    check_traversals(tmp_path, neo4j_uri)


def check_traversals(tmp_path, uri):
    groups = pl.DataFrame(
        [(number, word) for number, group in enumerate(seeded_groups()) for word in group],
        schema=["group", "word"],
        orient="row",
    )
    with open_store(tmp_path, "oracle", uri) as store:
        store.sync(load_inventory().folder, {})
        assert len(oracle_subsumers()) > 10_000
        assert most_informative_subsumers(store, groups).rows() == oracle_subsumers()
        store.batch_rows = 2_000
        assert most_informative_subsumers(store, groups, 3).rows() == [
            r for r in oracle_subsumers() if r[4] >= 3
        ]

        near = neighbours(store, groups).filter(
            pl.col("relation").is_in(["synonym", "hypernym", "hyponym", "similar"])
        )
        assert near["relation"].n_unique() == 4
        assert near.rows() == oracle_neighbours()

        [subsumer] = subsumer_paths(store, "en:bank:n", "en:shore:n")
        assert subsumer["first_path"] == ["bank.n.01", "slope.n.01", "geological_formation.n.01"]
        assert subsumer["second_path"] == ["shore.n.01", "geological_formation.n.01"]
        assert subsumer_paths(store, "en:good:a", "en:bad:a") == []
        nouns_and_verbs = [pair for pair in sorted(pairs()) if pair[0][-1] in "nv"]
        for pair in [*random.Random(0).sample(nouns_and_verbs, 10), ("en:restrain:v", "en:inhibit:v")]:
            best = sorted((-row[4], row[3]) for row in oracle_subsumers() if row[:2] == pair)[:1]
            assert [(-found["ic"], found["id"]) for found in subsumer_paths(store, *pair)][:1] == best
