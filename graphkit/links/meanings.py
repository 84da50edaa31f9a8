"""Cluster a target set into meanings, so that *canon* {cannon, gun} does not pollute *canon* {canon, scripture}.

As in section 5 of Diab's paper, a word with several meanings is *ambiguous*. One that is linked to several
senses within a meaning is *vague*.
"""

from typing import Any

import polars as pl

from graphkit.graph import Store, traversals
from graphkit.senses.target_sets import MIN_IC, trimmed


def meanings_of(store: Store, source: str, links: list[dict[str, Any]]) -> dict[str, Any]:
    """`meanings`, as lists of English lemmas, and `polysemy`: ambiguous, vague, both or neither.

    It is the linked senses that are clustered, so *band* can stand with both *gang* and *strip* without joining them.
    """
    import networkx as nx

    total = sum(link["count"] for link in links)
    used = [link for link in links if link["review"] != "rejected" and link["count"] >= max(2, 0.05 * total)]
    senses = nx.Graph()
    senses.add_nodes_from(link["synset"] for link in used)
    if len(used) > 1:
        groups = trimmed(traversals.target_sets(store, [source])).select(group="source", word="target")
        shared = traversals.most_informative_subsumers(store, groups, MIN_IC).rename({"subsumer": "tie"})
        adjoining = traversals.neighbours(store, groups).with_columns(tie=pl.lit("neighbour"))
        ties = pl.concat([shared, adjoining], how="diagonal").filter(pl.col("synset").is_in(list(senses)))
        both = ties.join(ties, left_on=["word", "other", "tie"], right_on=["other", "word", "tie"])
        senses.add_edges_from(both["synset", "synset_right"].rows())
    clusters = [[link for link in used if link["synset"] in part] for part in nx.connected_components(senses)]
    words = [list(dict.fromkeys(lemma for link in cluster for lemma in link["via"])) for cluster in clusters]
    kinds = ["ambiguous"] * (len(words) > 1) + ["vague"] * any(len(cluster) > 1 for cluster in clusters)
    return {"meanings": words, "polysemy": " and ".join(kinds)}
