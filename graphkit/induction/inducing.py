"""The `clusters` stage, which finds each language's senses, and `matches`, which sets them beside the synsets."""

import polars as pl

from graphkit.base.ids import lemma_of
from graphkit.base.progress import note
from graphkit.base.schemas import LINK, counts, graph_schemas, numbers, strings
from graphkit.base.shards import Side
from graphkit.base.stages import Written, stage
from graphkit.base.storage import Tables
from graphkit.induction import OTHER, lexicons, spotting
from graphkit.induction.clustering import find_clusters
from graphkit.induction.describing import CLUSTERS, describe
from graphkit.induction.learning import compare_equivalents, learn
from graphkit.induction.matches import SUPPORTED, match_clusters, supported_synsets
from graphkit.induction.senses import Senses
from graphkit.inventory import Inventory
from graphkit.lexicon.function_words import FUNCTION_WORDS

SCHEMAS = {
    "filters": strings("from", "to") | counts("aligned", *lexicons.FILTERS, "kept", "words", "clusters"),
    "pairs": numbers("pair") | strings(*lexicons.KEYS) | counts("count", *lexicons.HABITS),
    "lexicon": lexicons.LEXICON,
    "vocabulary": strings("term"),
    "function_words": FUNCTION_WORDS,
    "spellings": strings(*spotting.KEYS) | counts("count"),
    "contexts": numbers("pair", "feature", "count", "weight"),
    "similarities": {**numbers("entry", "pair", "other"), "similarity": pl.Float64, "translated": pl.Float64},
    "members": numbers("cluster") | lexicons.LEXICON,
    "clusters": CLUSTERS,
    **graph_schemas("Cluster", "HAS_CLUSTER", "CONTAINS"),
}


@stage("clusters", SCHEMAS)
def induce(
    out: Tables,
    corpora: dict[str, list[Side]],
    function_words: dict[str, pl.DataFrame],
    min_count: int,
    disjoint: bool,
) -> Written:
    """From each language's `tokens` and `pairs`. `filters` counts what each filter removed in each direction."""
    rows, tables = [], []
    for lang, texts in corpora.items():
        filters, english = learn(texts, function_words[lang], min_count, out / lang), texts[0].lang
        note(f"Clustering the translations of {english} and {lang} words...")
        for side, own, other in (("target", english, lang), ("source", lang, english)):
            clusters = _cluster(Senses(out / lang, side), other, disjoint)
            tables.append(_graph_tables(clusters, other))
            sizes = {"words": clusters["word"].n_unique(), "clusters": clusters.height}
            rows.append({"from": own, "to": other, **filters[side], **sizes})
    return {"filters": pl.DataFrame(rows)} | {
        name: pl.concat(table[name] for table in tables) for name in tables[0]
    }


def _cluster(senses: Senses, lang: str, disjoint: bool) -> pl.DataFrame:
    senses.write("similarities", similarities := compare_equivalents(senses))
    senses.write("members", members := find_clusters(senses.read("lexicon"), similarities, disjoint))
    senses.write("clusters", clusters := describe(members, similarities, senses, lang))
    return clusters


def _graph_tables(clusters: pl.DataFrame, lang: str) -> Written:
    members = clusters.select("id", "members", "counts", "apart").explode("members", "counts", "apart")
    names = members.group_by("id", maintain_order=True).agg(
        name=lemma_of("members").str.join(", "), size=pl.len()
    )
    return {
        "Cluster": names.with_columns(
            lang=pl.lit(lang), score=clusters["similarity"], features=clusters["shared"]
        ),
        "HAS_CLUSTER": clusters.select("word", "id").rename({"word": "from", "id": "to"}),
        "CONTAINS": members.rename({"id": "from", "members": "to", "counts": "count", "apart": "features"}),
    }


@stage("matches", {"supported": SUPPORTED, **graph_schemas("MATCHES")})
def match_synsets(
    out: Tables, clusters: Tables, links: Tables, languages: list[str], inventory: Inventory
) -> Written:
    linked, edges = links.read("links", [*LINK, "confidence", "review"]), []
    for lang in languages:
        supported = supported_synsets((clusters / lang).read("pairs"), linked, inventory.senses)
        (out / lang).write("supported", supported)
        for senses in (Senses(clusters / lang, side) for side in OTHER):
            matches = match_clusters(senses.read("members"), supported)
            ids = senses.read("clusters", ["id"])["id"].gather(matches["cluster"])
            edges.append(matches.select(ids.alias("from"), pl.col("synset").alias("to"), "support"))
    return {"MATCHES": pl.concat(edges)}
