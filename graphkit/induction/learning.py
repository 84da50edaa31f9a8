"""Learn one language pair's senses, in both directions, from its aligned shards."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from graphkit.base.counting import Reducer, Sums, merge_sums, tally
from graphkit.base.parallel import map_shards
from graphkit.base.shards import Side, bitexts
from graphkit.base.storage import Tables
from graphkit.errors import InputError
from graphkit.induction import OTHER, lexicons, spotting
from graphkit.induction.aligned import Bitext, spans_on, tokens_on, translated
from graphkit.induction.contexts import IN_SENTENCE, SPELLING, context_features, keyed, terms_of
from graphkit.induction.senses import Senses
from graphkit.induction.similarity import weigh, weighted_jaccard

MOST_CONTEXTS = 2000  # of one pair; beyond this they are sampled, so that memory follows the vocabulary
BATCH = 50_000  # contexts whose features are compared at a time
GOLDEN = 0.6180339887498949  # its multiples spread evenly, whatever pattern the sentences come in


def learn(
    corpora: list[Side], function_words: pl.DataFrame, min_count: int, out: Tables
) -> dict[str, dict[str, int]]:
    """Write each side's lexicon and contexts. Returns what the filters removed on each side."""
    if min_count < 1:
        raise InputError(f"--min-count is 1 or more, so it cannot be {min_count}.")
    sides, shards = [Senses(out, side) for side in OTHER], bitexts(corpora)
    links, habits, spellings = tally(*lexicons.KEYS), tally(*lexicons.KEYS), tally(*spotting.KEYS)
    vocabularies = tally("term"), tally("term")
    for tables in map_shards(_count_words, [(shard,) for shard in shards]):
        for sums, table in zip((links, habits, spellings, *vocabularies), tables, strict=True):
            sums.add(table)
    pairs = links.total().with_row_index("pair")
    reports, kept = {}, []
    for senses, vocabulary in zip(sides, vocabularies, strict=True):
        lexicon, reports[senses.side] = lexicons.build_lexicon(pairs, senses.side, min_count)
        kept.append(lexicon["pair"])
        senses.write("lexicon", lexicon)
        senses.write("vocabulary", vocabulary.total())
        senses.write("function_words", function_words if senses.side == "source" else function_words.clear())
    Senses(out, "source").write("spellings", spellings.total())
    pairs = pairs.filter(pl.col("pair").is_in(pl.concat(kept).implode()))
    pairs = pairs.join(habits.total(), on=lexicons.KEYS, maintain_order="left")
    out.write("pairs", pairs.select("pair", *lexicons.KEYS, "count", *lexicons.HABITS))

    for senses in sides:
        jobs = [(shard, senses) for shard in shards]
        description = (
            f"Counting the contexts of {shards[0][1].side.lang} words" if senses.side == "source" else ""
        )
        total = Reducer(merge_sums, waiting=5_000_000)
        for counted in map_shards(_count_features, jobs, description):
            total.add(counted)
        keys, found = total.total()
        table = pl.DataFrame({"pair": keys >> 32, "feature": keys % 2**32, "count": found[:, 0]}).cast(
            pl.UInt32
        )
        senses.write("contexts", weigh(table, pairs.height))
    return reports


def _count_words(bitext: Bitext) -> tuple[pl.DataFrame, ...]:
    target, source = (shard.read("tokens", ["sentence", *SPELLING]) for shard in bitext)
    links, standing = lexicons.count_links(bitext[1].read("pairs")), translated(bitext)
    spellings = spotting.count_spellings(standing, source)
    return links, lexicons.count_habits(standing), spellings, terms_of(target), terms_of(source)


def _count_features(bitext: Bitext, senses: Senses) -> Sums:
    """How often each pair has each feature."""
    pairs = translated(bitext).join(senses.tables.read("pairs"), on=lexicons.KEYS)
    pairs = pairs.filter(pl.col("sentence") * GOLDEN % 1 < MOST_CONTEXTS / pl.col("count"))
    tokens = tokens_on(senses, bitext)
    spans = spans_on(senses.side, pairs, tokens).rename({"pair": "instance"})
    keys = context_features(tokens, spans, senses.vocabulary).select(keyed("instance")).to_series()
    distinct, found = np.unique(keys.to_numpy(), return_counts=True)
    return Sums(distinct, found[:, None])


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
    own, other = (
        weighted_jaccard(lexicon, side.contexts(IN_SENTENCE, pair=lexicon["pair"]))
        for side in (senses, senses.other)
    )
    return own.with_columns(translated=other["similarity"])
