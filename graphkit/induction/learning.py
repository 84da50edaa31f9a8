"""Learn one language pair's senses, in both directions, from its aligned shards."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from graphkit.counting import Tally
from graphkit.induction import OTHER, lexicons, spotting
from graphkit.induction.contexts import IN_SENTENCE, context_features, keyed, terms_of
from graphkit.induction.senses import Senses
from graphkit.induction.shards import Shard, spans_on
from graphkit.induction.similarity import weigh, weighted_jaccard
from graphkit.parallel import map_shards
from graphkit.storage import read_table, write_table

type Counts = tuple[np.ndarray, np.ndarray]  # sorted keys, each a pair and a feature, and their counts

MOST_CONTEXTS = 2000  # of one pair; beyond this they are sampled, so that memory follows the vocabulary
BATCH = 50_000  # contexts whose features are compared at a time
GOLDEN = 0.6180339887498949  # its multiples spread evenly, whatever pattern the sentences come in


def learn(
    shards: list[Shard], function_words: pl.DataFrame, min_count: int, folder: Path, lang: str
) -> dict[str, dict[str, int]]:
    """Write each side's lexicon and contexts. Returns what the filters removed on each side."""
    sides = [Senses(folder, side) for side in OTHER]
    links, spellings = Tally(*lexicons.KEYS), Tally(*spotting.KEYS)
    vocabularies = Tally("term"), Tally("term")
    for tables in map_shards(_count_words, [(shard,) for shard in shards]):
        for sums, table in zip((links, spellings, *vocabularies), tables, strict=True):
            sums.add(table)
    pairs = links.total().with_row_index("pair")
    reports, kept = {}, []
    for senses, vocabulary in zip(sides, vocabularies, strict=True):
        lexicon, reports[senses.side] = lexicons.build_lexicon(pairs, senses.side, min_count)
        kept.append(lexicon["pair"])
        senses.write("lexicon", lexicon)
        senses.write("vocabulary", vocabulary.total())
        senses.write("function_words", function_words if senses.side == "source" else function_words.clear())
    Senses(folder, "source").write("spellings", spellings.total())
    pairs = pairs.filter(pl.col("pair").is_in(pl.concat(kept).implode()))
    write_table(pairs.select("pair", *lexicons.KEYS, "count"), folder / "pairs.parquet")

    for senses in sides:
        jobs = [(shard, senses) for shard in shards]
        description = f"Counting the contexts of {lang} words" if senses.side == "source" else ""
        keys, counts = _sum_counts(map_shards(_count_features, jobs, description))
        table = pl.DataFrame({"pair": keys >> 32, "feature": keys % 2**32, "count": counts}).cast(pl.UInt32)
        senses.write("contexts", weigh(table, pairs.height))
    return reports


def _count_words(shard: Shard) -> tuple[pl.DataFrame, ...]:
    target, source = shard.read("target"), shard.read("source")
    spellings = spotting.count_spellings(shard.translated(), source)
    return lexicons.count_links(shard.read("pairs")), spellings, terms_of(target), terms_of(source)


def _count_features(shard: Shard, senses: Senses) -> Counts:
    pairs = shard.translated().join(read_table(senses.folder / "pairs.parquet"), on=lexicons.KEYS)
    pairs = pairs.filter(pl.col("sentence") * GOLDEN % 1 < MOST_CONTEXTS / pl.col("count"))
    tokens = shard.tokens(senses)
    spans = spans_on(senses.side, pairs, tokens).rename({"pair": "instance"})
    keys = context_features(tokens, spans, senses.vocabulary).select(keyed("instance")).to_series()
    return np.unique(keys.to_numpy(), return_counts=True)


def _sum_counts(shards: Iterable[Counts]) -> Counts:
    """As `counting.Tally` does. These tables are the largest, and merging sorted runs is several times quicker."""

    def merged(parts: list[Counts]) -> Counts:
        keys, counts = map(np.concatenate, zip(*parts, strict=True))
        order = keys.argsort(kind="stable")
        keys = keys[order]
        starts = np.flatnonzero(np.diff(keys, prepend=keys[:1] + 1))
        return keys[starts], np.add.reduceat(counts[order], starts)

    parts = []
    for shard in shards:
        parts.append(shard)
        if sum(len(keys) for keys, _ in parts[1:]) > max(len(parts[0][0]), 5_000_000):
            parts = [merged(parts)]
    return merged(parts)


def sampled() -> pl.Expr:
    """For a LEXICON: about how many contexts of each pair were read."""
    return pl.col("count").clip(upper_bound=MOST_CONTEXTS)


def batches(lexicon: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """A table with LEXICON rows, in runs of whole words."""
    batch = (sampled().cum_sum() // BATCH).first().over("entry")
    yield from lexicon.with_columns(batch=batch).partition_by("batch", include_key=False) or [lexicon]


def compare_equivalents(senses: Senses) -> pl.DataFrame:
    """The `similarities` table."""
    lexicon = senses.read("lexicon").filter(pl.col("entry").is_duplicated())
    return pl.concat(map_shards(_compare, [(batch, senses) for batch in batches(lexicon)]))


def _compare(lexicon: pl.DataFrame, senses: Senses) -> pl.DataFrame:
    own, translated = (
        weighted_jaccard(lexicon, side.contexts(IN_SENTENCE, pair=lexicon["pair"]))
        for side in (senses, senses.other)
    )
    return own.with_columns(translated=translated["similarity"])
