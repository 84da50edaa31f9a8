"""Weights, similarities, clusters and the paper's rules, on a corpus small enough to work out by hand."""

from math import log

import numpy as np
import polars as pl
import pytest
from conftest import unlike

from graphkit import InputError, Workspace
from graphkit.evaluation.induction import count_correct
from graphkit.induction import learning, lexicons
from graphkit.induction.choosing import Choice, by_equivalent, by_sense, frequencies
from graphkit.induction.clustering import find_clusters
from graphkit.induction.contexts import IN_SENTENCE, KINDS, TERM, context_features
from graphkit.induction.evidence import PRIOR, evidence
from graphkit.induction.matches import match_clusters, supported_synsets
from graphkit.inventory import load_inventory
from graphkit.workspace.outputs import induced_in

# Only the first words are linked, so the lexicon is *bank* with four equivalents.
CORPUS = [
    ("bank money loan", "banque argent prêt"),
    ("bank money", "banque argent"),
    ("bank money", "caisse argent monnaie"),
    ("bank river water", "rive fleuve eau"),
    ("bank river", "berge fleuve herbe"),
]
# ln(1 + count) * ln(1 + 4 pairs / the pairs that have the feature)
TWICE_IN_TWO, ONCE_IN_TWO, ONCE_IN_ONE = log(3) * log(3), log(2) * log(3), log(2) * log(5)


def conllu(path, sentences):
    """Words are nouns, unless they are written `word/TAG`."""
    blocks = []
    for sentence in sentences:
        words = [(*word.split("/"), "NOUN")[:2] for word in sentence.split()]
        blocks.append(
            "".join(f"{n}\t{w}\t{w}\t{tag}" + "\t_" * 6 + "\n" for n, (w, tag) in enumerate(words, 1))
        )
    path.write_text("\n".join(blocks) + "\n", "utf-8")
    return path


def loaded(folder, corpus):
    (folder / "links").write_text("0-0\n" * len(corpus))
    files = [
        conllu(folder / f"c.{lang}.conllu", side)
        for lang, side in zip(("en", "fr"), zip(*corpus, strict=True), strict=True)
    ]
    workspace = Workspace(folder / "workspace")
    workspace.load(*files, alignments=[folder / "links"], source_unit="form")
    return workspace


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    with loaded(
        tmp_path_factory.mktemp("small"), [*CORPUS, ("bank money", "déposer/VERB argent")]
    ) as workspace:
        workspace.report = workspace.induce(min_count=1)
        yield workspace


@pytest.fixture
def senses(small):
    return induced_in(small.session.state()).both_ways("fr")[0].senses


def names(senses):
    return {pair: word[3:-2] for pair, word in senses.read("lexicon")["pair", "equivalent"].rows()}


def test_given_tags_filter_out_a_verb_for_a_noun(small):
    counts = {"aligned": 5, "part_of_speech": 1, "intersection": 0, "rare": 0, "surplus": 0, "kept": 4}
    assert small.report.to_dicts() == [
        {"from": "en", "to": "fr", **counts, "words": 1, "clusters": 2},
        {"from": "fr", "to": "en", **counts, "words": 4, "clusters": 4},
    ]


def test_weights(senses):
    rows = senses.contexts(IN_SENTENCE).select("pair", TERM, "weight").rows()
    found = {(names(senses)[pair], senses.vocabulary[term]): weight / 1000 for pair, term, weight in rows}
    expected = {
        ("banque", "money"): TWICE_IN_TWO,
        ("banque", "loan"): ONCE_IN_ONE,
        ("caisse", "money"): ONCE_IN_TWO,
        ("rive", "river"): ONCE_IN_TWO,
        ("rive", "water"): ONCE_IN_ONE,
        ("berge", "river"): ONCE_IN_TWO,
    }
    assert found == pytest.approx(expected, abs=5e-4)


def test_weighted_jaccard_on_each_side(senses):
    rows = senses.read("similarities").drop("entry").rows()
    found = {(names(senses)[one], names(senses)[other]): scores for one, other, *scores in rows}
    assert len(found) == 6
    assert found.pop(("banque", "caisse")) == pytest.approx(
        [ONCE_IN_TWO / (TWICE_IN_TWO + ONCE_IN_ONE), ONCE_IN_TWO / (TWICE_IN_TWO + 2 * ONCE_IN_ONE)], abs=1e-3
    )
    assert found.pop(("berge", "rive")) == pytest.approx(
        [ONCE_IN_TWO / (ONCE_IN_TWO + ONCE_IN_ONE), ONCE_IN_TWO / (ONCE_IN_TWO + 2 * ONCE_IN_ONE)], abs=1e-3
    )
    assert all(scores == [0, 0] for scores in found.values())


def test_clusters_and_their_features(senses):
    assert senses.read("clusters")["id", "counts", "shared", "apart"].rows() == [
        ("en:bank:n=fr:banque+caisse", [2, 1], ["money"], [["prêt"], ["monnaie"]]),
        ("en:bank:n=fr:berge+rive", [1, 1], ["river"], [["herbe"], ["eau"]]),
    ]


def test_the_papers_rule_takes_the_greater_mean_weight(small, tmp_path):
    text = conllu(tmp_path / "new.en.conllu", ["bank river", "bank river money", "bank water"])
    rows = small.disambiguate(text, rule="paper").filter(lemma="bank")
    assert rows["members"].to_list() == [["berge", "rive"], ["banque", "caisse"], None]
    assert rows["score"][:2].to_list() == pytest.approx(
        [ONCE_IN_TWO, (TWICE_IN_TWO + ONCE_IN_TWO) / 2], abs=1e-3
    )
    assert rows["basis"].to_list() == ["shared features", "shared features", "no evidence"]


def test_the_papers_rule_selects_by_differentiating_features(small):
    rows = small.select("the bank of a river", "___ fleuve eau", "bank", rule="paper")
    assert rows["translation", "score"].rows() == [("rive", round(ONCE_IN_ONE, 3)), ("berge", 0)]
    with pytest.raises(InputError, match="no answer"):
        small.select("the bank", "la ___", "bank", rule="paper")


def test_the_papers_rule_backs_off_to_pairs(tmp_path):
    corpus = [
        ("bank money loan", "banque"),
        ("bank money debt", "caisse"),
        ("bank money loan debt", "guichet"),
    ]
    with loaded(tmp_path, [*corpus, ("bank river", "rive")]) as workspace:
        workspace.induce(min_count=1)
        text = conllu(tmp_path / "new.en.conllu", ["bank loan", "bank loan river"])
        rows = workspace.disambiguate(text, rule="paper").filter(lemma="bank")
    assert rows["members", "basis"].rows() == [
        (["banque", "caisse", "guichet"], "features of pairs"),
        (["rive"], "shared features"),
    ]
    assert rows["score"][0] == pytest.approx(ONCE_IN_TWO, abs=1e-3)


def test_the_default_rules_gains(senses):
    """After *bank* comes *money*, which follows 2 of *banque*'s 2 uses, and 3 of all 5."""
    money = senses.vocabulary.index_of("money") * len(KINDS)
    context = pl.DataFrame(
        {"instance": 0, "feature": [money + KINDS.index(kind) for kind in ("near", "right")]}
    )
    candidates = senses.read("lexicon").select("pair", instance=pl.lit(0, pl.UInt32), share=-1)
    weights = {
        PRIOR: {},
        ("own", "pair"): {"near": 1, "right": 1},
        ("own", "equivalent"): {"near": 1, "right": 1},
    }
    contexts = {"own": context.cast(pl.UInt32)}
    found = [values for *_, values in evidence(senses, load_inventory(), candidates, contexts, weights)]
    assert list(names(senses).values()) == ["banque", "berge", "caisse", "rive"]
    expected = [
        np.square([4 / 3.2, 2 / 2.6, 3 / 2.6, 2 / 2.6]),
        [1 + 2 / (2 * 0.4), 1, 1 + 1 / (2 * 0.2), 1],
        [1 + 2 / (4 * 0.6 * 20), 1, 1 + 1 / (3 * 0.6 * 20), 1],
        [2.5 / 1.7, 0.5 / 1.1, 1.5 / 1.1, 0.5 / 1.1],
    ]
    assert np.exp(found) == pytest.approx(np.array(expected), rel=1e-5)


def test_strict_enriched_and_weighted_counts(senses):
    pair = {name: number for number, name in names(senses).items()}
    references = pl.DataFrame(
        {"instance": [0, 1, 2, 3], "reference": [pair[n] for n in ("rive", "berge", "banque", "rive")]}
    )
    answers = pl.DataFrame({"instance": [0, 1, 2], "cluster": 1, "pair": pair["rive"]}).cast(pl.UInt32)
    counts = count_correct(
        Choice(answers, answers),
        references.cast(pl.UInt32),
        senses.read("members"),
        senses.read("similarities"),
    )
    weighted = 1 + ONCE_IN_TWO / (ONCE_IN_TWO + 2 * ONCE_IN_ONE)
    assert counts == pytest.approx(
        {"answers": 3, "size": 6, "strict": 1, "enriched": 2, "weighted": weighted}, abs=1e-3
    )


def test_the_commonest_sense_need_not_hold_the_commonest_equivalent():
    members = pl.DataFrame({"entry": 0, "cluster": [0, 0, 1], "pair": [1, 2, 0], "count": [4, 3, 5]})
    shares = frequencies(members, pl.DataFrame({"instance": [0], "entry": 0}).cast({"entry": pl.Int32}))
    assert by_sense(shares, members).senses["cluster", "pair"].rows() == [(0, 1)]
    assert by_equivalent(shares, members).senses["cluster", "pair"].rows() == [(1, 0)]


def test_a_rare_sense_wins_by_words_that_it_was_never_seen_with(tmp_path):
    things = ["money", "loan", "credit", "account", "investor", "debt"] * 10
    corpus = [(f"bank {thing} {unlike(n)}/X", f"banque {unlike(n)}/X") for n, thing in enumerate(things)]
    corpus += [("bank river boat", "rive fleuve"), ("bank fish water", "rive poisson")]
    with loaded(tmp_path, corpus) as workspace:
        workspace.induce()
        text = (
            "The canoe drifted to the muddy bank of the stream.\nThe bank refused him a mortgage.\nThe bank."
        )
        rows = workspace.disambiguate(text, "en").filter(lemma="bank")
    assert rows["translation"].to_list() == ["rive", "banque", "banque"]


def clustered(*words, disjoint=False):
    """Each word is the similarities of its equivalents, which are letters: {"ab": 0.5}."""
    rows = [
        (entry, ord(a), ord(b), score) for entry, word in enumerate(words) for (a, b), score in word.items()
    ]
    similarities = pl.DataFrame(rows, ["entry", "pair", "other", "similarity"], orient="row").cast(
        {pl.Int64: pl.UInt32}
    )
    lexicon = similarities.unpivot(["pair", "other"], index="entry").select("entry", pair="value", count=1)
    members = find_clusters(lexicon.unique().sort("pair"), similarities, disjoint)
    return [
        "".join(map(chr, pairs))
        for pairs in members.group_by("cluster", maintain_order=True).agg("pair")["pair"]
    ]


def test_cliques_overlap_unless_they_are_disjoint():
    chain = {"ab": 0.5, "bc": 0.4, "ac": 0.1, "ad": 0.0, "bd": 0.0, "cd": 0.0}
    assert clustered(chain) == ["ab", "bc", "d"]
    assert clustered(chain, disjoint=True) == ["ab", "c", "d"]


def test_two_equivalents_must_reach_the_mean_of_the_lexicon():
    assert clustered({"ab": 0.5}, {"cd": 0.1}) == ["ab", "c", "d"]


@pytest.mark.parametrize(("score", "clusters"), [(0.1, ["abc"]), (0.0, ["a", "b", "c"])])
def test_equal_scores_reach_their_mean_unless_they_are_zero(score, clusters):
    assert clustered(dict.fromkeys(["ab", "ac", "bc"], score)) == clusters


def test_each_filter_counts_what_it_removed():
    """*thing* has 3,000 equivalents. Of the last four, one fails each filter, and one only the other side chose."""
    rows = [(f"fr:w{n}:n", None, True, True) for n in range(2996) for _ in range(2)]
    rows += [
        ("fr:a:n", "v", True, True),
        ("fr:b:n", None, False, True),
        ("fr:c:n", "n", True, True),
        ("fr:d:n", None, True, False),
    ]
    schema = {"source": pl.String, "source_pos": pl.String, "forward": pl.Boolean, "backward": pl.Boolean}
    pairs = pl.DataFrame(rows, schema, orient="row").with_columns(target=pl.lit("en:thing:n"), linked=True)
    lexicon, report = lexicons.build_lexicon(lexicons.count_links(pairs).with_row_index("pair"), "target", 2)
    assert report == {
        "aligned": 2999,
        "part_of_speech": 1,
        "intersection": 1,
        "rare": 1,
        "surplus": 2976,
        "kept": 20,
    }
    assert lexicon["count"].to_list() == [2] * 20


def test_a_long_line_gives_a_bounded_context():
    words = [f"w{n:04}" for n in range(2000)]
    tokens = pl.DataFrame(
        {
            "sentence": 0,
            "token": range(2000),
            "start": range(2000),
            "word": words,
            "form": words,
            "pos": "n",
            "folded": words,
            "content": True,
        }
    )
    spans = pl.DataFrame({"instance": [0], "sentence": 0, "first": 1000, "last": 1001})
    found = context_features(tokens, spans, pl.Series(["", *words])).filter(IN_SENTENCE).select(TERM - 1)
    assert found.to_series().to_list() == [*range(970, 1000), *range(1002, 1032)]


def test_a_frequent_pairs_contexts_are_sampled(tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "MOST_CONTEXTS", 20)
    pairs = [(f"bank {word}", f"banque {unlike(n)}/X") for n, word in enumerate(["money", "loan"] * 100)]
    with loaded(tmp_path, pairs) as workspace:
        workspace.induce()
        counts = (
            induced_in(workspace.session.state()).both_ways("fr")[0].senses.contexts(IN_SENTENCE)["count"]
        )
    assert counts.to_list() == pytest.approx([10, 10], abs=2)


def test_support_is_the_mean_confidence_over_a_clusters_tokens():
    pairs = pl.DataFrame(
        {"pair": [0, 1], "target": "bank", "source": ["rive", "berge"], "count": [3, 1], "cluster": 0}
    )
    links = pl.DataFrame(
        [
            ("rive", "slope", 0.8, ""),
            ("berge", "slope", 0.05, "accepted"),
            ("rive", "firm", 0.9, "rejected"),
            ("berge", "firm", 0.05, ""),
            ("rive", "shore", 0.9, ""),  # no sense of *bank*
        ],
        ["source", "synset", "confidence", "review"],
        orient="row",
    )
    supported = supported_synsets(pairs, links, pl.DataFrame({"word": "bank", "synset": ["slope", "firm"]}))
    assert match_clusters(pairs, supported).rows() == [(0, "slope", pytest.approx((3 * 0.8 + 1) / 4))]
