"""Which terms translate each other: first those that both sides spell alike, then those that the aligner learns."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from graphkit.align.counts import unpack
from graphkit.align.text import LETTERS as KEY_LETTERS
from graphkit.align.training import NOTHING, fit, read_counts
from graphkit.base.arrays import expand
from graphkit.base.shards import Side
from graphkit.base.storage import Tables
from graphkit.corpus.screening import SCREENED
from graphkit.pairing.texts import Text, term_of

# A lexicon has two terms, `first` and `second`, and the `count` of the times that they translate each other.
LEXICON = {"first": pl.Int64, "second": pl.Int64, "count": pl.Float64}
KEPT = 0.85  # the share of its tokens that a name or a number keeps in translation
LESSONS = 20_000  # pairs that the aligner learns from, at most
FEWEST = 10


def alike(first: Text, second: Text, vocabulary: pl.Series) -> pl.DataFrame:
    """Numbers, names, cognates and punctuation. A short word is alike by chance, unless it is rare."""
    fewer, more = np.sort([first.frequency, second.frequency], axis=0)
    short = vocabulary.str.contains("^[a-z']{0,3}$").to_numpy()
    (terms,) = np.nonzero((fewer > 0) & ~(short & (more > 0.002 * more.sum() + 3)))
    counts = KEPT * fewer[terms] * np.sqrt(fewer[terms] / more[terms]) * np.where(short[terms], 0.6, 1)
    return pl.DataFrame([terms, terms, counts], LEXICON)


def learned(first: Text, second: Text, vocabulary: pl.Series, sure: pl.DataFrame) -> pl.DataFrame:
    """From the `sure` beads. Two words give up one occurrence, so that a wrong bead cannot vouch for itself."""
    lessons = sure.gather_every(-(-sure.height // LESSONS) or 1)
    if lessons.height < FEWEST:
        return pl.DataFrame(schema=LEXICON)
    with TemporaryDirectory() as scratch:
        out = Tables(Path(scratch))
        source = _as_side(second, lessons["second"], lessons["second_size"], out / "second", ())
        fit(
            [_as_side(first, lessons["first"], lessons["first_size"], out / "first", (source,))], out, NOTHING
        )
        counts = read_counts(out.folder / "counts")
        ones, twos = (_terms(words.keys, vocabulary) for words in counts.words)
        (one, two), (sums, squares) = unpack(counts.links.keys), np.array(counts.links.sums.T, float)
    links = pl.DataFrame({"first": ones[one], "second": twos[two], "count": sums, "squares": squares})
    count = pl.col("count").sum()
    others = (count - pl.col("squares").sum() / count) * sure.height / lessons.height
    found = links.drop_nulls().group_by("first", "second").agg(count=others.round(3))
    return found.filter(pl.col("count") > 0.2)


def joined(*lexicons: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(lexicons).group_by("first", "second").max().sort("first", "second")


def _terms(keys: np.ndarray, vocabulary: pl.Series) -> pl.Series:
    spelled = [term_of(key.decode(errors="ignore")) for key in keys.astype(f"S{KEY_LETTERS}").tolist()]
    return pl.Series(spelled).replace_strict(vocabulary, range(len(vocabulary)), default=None)


def _as_side(
    text: Text, starts: pl.Series, sizes: pl.Series, out: Tables, translations: tuple[Side, ...]
) -> Side:
    """One side of some beads, as the aligner reads a corpus."""
    side = Side("", "", text.lang, len(starts), {"tokens": out, "screened": out}, translations)
    begins, ends = text.starts[starts], text.starts[starts + sizes]
    for shard in side.shards:
        own = np.array(shard.sentences)
        lengths = (ends - begins)[own]
        tokens = text.tokens[expand(begins[own], lengths)].with_columns(
            sentence=own.repeat(lengths).astype(np.uint32)
        )
        out.write("tokens", tokens, shard.number)
        screened = tokens.group_by("sentence", maintain_order=True).agg(
            fingerprint=pl.col("folded").str.join(" ").hash(), reason=None
        )
        out.write("screened", screened.cast(SCREENED), shard.number)
    return side
