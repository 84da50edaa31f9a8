"""The two bilingual lexicons, and the filters that clean them (section 2)."""

import polars as pl

from graphkit.base.ids import pos_of
from graphkit.base.schemas import counts, numbers, strings
from graphkit.induction import OTHER

# Each word's equivalents, the most frequent first.
# `entry` numbers the word, and `pair` the two together, alike in both lexicons.
LEXICON = strings("word", "equivalent") | numbers("entry", "pair") | counts("count")
KEYS = ["target", "source"]
FILTERS = ["part_of_speech", "intersection", "rare", "surplus"]
OWN_LINKS = {"target": "backward", "source": "forward"}  # the links that each side's words chose
MOST_EQUIVALENTS = 20  # pairs grow with the square of this, and cliques faster still
RARE_SHARE = 0.25  # an equivalent with this share of its word's uses is never too rare
# Of a pair's uses: how many passages they lie in, and the sum of the aligner's probabilities, as percentages.
HABITS = ["passages", "sureness"]
PASSAGE = 50  # sentences: about one article, within which a translator keeps to one word


def same_part_of_speech() -> pl.Expr:
    """For PAIRS. A word with no tag of its own takes the English one, and so passes."""
    return (pl.col("source_pos") == pos_of("target")).fill_null(True)


def count_links(pairs: pl.DataFrame) -> pl.DataFrame:
    """Each direction's links between two words, before and after the part-of-speech filter."""
    same = same_part_of_speech()
    flags = {side: pl.col(links) for side, links in OWN_LINKS.items()}
    counted = pairs.select(
        *KEYS,
        **{f"{side}_links": flag for side, flag in flags.items()},
        **{f"{side}_alike": flag & same for side, flag in flags.items()},
        count=pl.col("linked") & same,
    )
    return counted.cast({pl.Boolean: pl.Int64}).group_by(KEYS).sum()


def count_habits(pairs: pl.DataFrame) -> pl.DataFrame:
    """HABITS, for the PAIRS that stand."""
    return pairs.group_by(KEYS).agg(
        passages=(pl.col("sentence") // PASSAGE).n_unique().cast(pl.Int64),
        sureness=(pl.col("probability") * 100).round().cast(pl.Int64).sum(),
    )


def build_lexicon(links: pl.DataFrame, side: str, min_count: int) -> tuple[pl.DataFrame, dict[str, int]]:
    """The LEXICON of one side's words, and how many pairs each filter removed.

    `links` is the total of `count_links`, numbered by `pair`.
    """
    count = pl.col("count")
    table = links.filter(pl.col(f"{side}_links") > 0).rename({side: "word", OTHER[side]: "equivalent"})
    table = table.sort("word", -count, "equivalent")
    filters = {
        "part_of_speech": pl.col(f"{side}_alike") > 0,
        "intersection": pl.col(f"{OTHER[side]}_alike") > 0,
        "rare": (count > 0) & ((count >= min_count) | (count >= RARE_SHARE * count.sum().over("word"))),
        "surplus": pl.int_range(pl.len()).over("word") < MOST_EQUIVALENTS,
    }
    report = {"aligned": table.height}
    for name, keep in filters.items():
        before, table = table.height, table.filter(keep)
        report[name] = before - table.height
    table = table.with_columns(entry=pl.col("word").rle_id())
    return table.select(*LEXICON), report | {"kept": table.height}
