"""The `screening` stage: which sentence pairs are no evidence, as far as their text alone shows.

A pair that is *set aside* stays in every output, but nothing is learned from it.
"""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
import polars as pl

from graphkit.base.parallel import map_shards
from graphkit.base.schemas import Schema, counts, numbers
from graphkit.base.shards import NAMES, Shard, Side, as_evidence, bitexts
from graphkit.base.stages import Written, stage
from graphkit.base.storage import Tables
from graphkit.corpus.capitals import written_so
from graphkit.corpus.slips import Slip, find_slips
from graphkit.inventory import Inventory
from graphkit.languages import profile

REPEAT = "a repeat of an earlier pair"
COPY = "left untranslated"
FOREIGN = "not in the wordnet's language"
STRAY = "not in the translation's language"
SLIPPED = "out of step with its translation"
MISFIT = "the two sides do not translate each other"
REASON = pl.Enum([REPEAT, COPY, FOREIGN, STRAY, SLIPPED, MISFIT])

# `screened-N`: each pair that has two sides. Its fingerprint is of their letters, in any case.
SCREENED: Schema = {**numbers("sentence"), "fingerprint": pl.UInt64, "reason": REASON}
# `aside-N`: the pairs that are set aside.
ASIDE: Schema = {**numbers("sentence"), "reason": REASON}
# `telling` words are those that the wordnet should have, and `known` ones are those that it has. To compare the
# two sides, each also has its number of different long words, and of those that are `entries` just as they stand.
TOTALS = counts("telling", "known", "words", "entries", "words_source", "entries_source")

SAME = 0.9  # the share of its words that a copy has from the English. A creole's share may be three quarters
THOROUGH = 0.3  # the share of sentences whose every word a dictionary must know, to tell a language by
LONG = 4  # bytes. WordNet has most shorter strings, such as *de*, *la* and *un*
BROAD = 50_000  # senses. A smaller wordnet lacks too many words to tell a language by


@stage("screening", {"screened": SCREENED, "slips": counts(*Slip._fields), "totals": TOTALS}, ignores=NAMES)
def screen(out: Tables, corpus: Side, inventory: Inventory | None) -> Written:
    """From the `tokens` of a corpus and of its one translation."""
    pairs = pl.concat(map_shards(_screen_shard, [(*pair, inventory) for pair in bitexts([corpus])]))
    judged = pairs.filter(pl.col("reason").is_null())
    lengths = np.full((2, corpus.sentences), np.nan, np.float32)
    lengths[:, judged["sentence"]] = np.log(judged["length", "length_source"].to_numpy().T)
    slips, slipped = find_slips(*lengths), np.zeros(corpus.sentences, bool)
    for slip in slips:
        slipped[slip.first : slip.end] = True
    late = pl.when(pl.Series(slipped[pairs["sentence"]])).then(pl.lit(SLIPPED, REASON))
    pairs = pairs.with_columns(pl.col("reason").fill_null(late))
    for shard in corpus.shards:
        inside = pl.col("sentence").is_between(shard.sentences.start, shard.sentences.stop, "left")
        out.write("screened", pairs.filter(inside).select(*SCREENED), shard.number)
    return {"slips": pl.DataFrame(slips, Slip._fields, orient="row"), "totals": pairs.select(*TOTALS).sum()}


def _screen_shard(target: Shard, source: Shard, inventory: Inventory | None) -> pl.DataFrame:
    rules = profile(target.side.lang)
    fit_to_judge = bool(inventory and inventory.senses.height >= BROAD and rules.pos_tagger)
    word = pl.col("folded").str.contains(r"\p{L}")
    long = word & (pl.col("folded").str.len_bytes() >= LONG)
    content = (pl.col("pos").is_not_null() | (pl.col("upos") == "X")) & ~pl.col("folded").str.contains(
        rules.unlisted
    )
    telling = fit_to_judge & long & content & ~pl.col("form").str.contains(r"^\p{Lu}\p{Ll}|[\d./@_%]")

    def sentences(shard: Shard, **more: pl.Expr) -> pl.DataFrame:
        tokens = shard.read("tokens", ["sentence", "form", "folded", "word", "upos", "pos", "listed"])
        tokens = tokens.with_columns(entry=_are_lemmas(tokens["folded"], inventory))
        if "known" in more:
            tokens = tokens.with_columns(lemma=_are_lemmas(tokens["word"], inventory))
        new = long & pl.col("folded").is_first_distinct()
        sums = {"words": new, "entries": new & pl.col("entry"), **more}
        return (
            # Not `folded`, since each language folds in its own way: *I* is *ı* in Turkish.
            tokens.with_columns(
                **sums,
                text=pl.col("form").str.to_lowercase(),
                length=pl.col("form").str.len_chars() + 1,
                is_word=word,
            )
            .group_by("sentence", maintain_order=True)
            .agg(pl.col("length", *sums).sum(), text=pl.col("text").filter("is_word"))
        )

    english = sentences(target, telling=telling, known=telling & pl.col("lemma"))
    lower = long & pl.col("form").str.contains(r"^\p{Ll}+$")
    translation = sentences(source, lower=lower, listed=lower & pl.col("listed"))
    pairs = english.join(translation, on="sentence", suffix="_source", maintain_order="left")
    texts = pl.col("text"), pl.col("text_source")
    letters = [text.list.join("").str.replace_all(r"[^\p{L}\p{M}]", "") for text in texts]
    both = pairs.select(pl.concat_str(letters, separator="\n")).to_series()
    thorough = (pl.col("listed") == pl.col("lower")).filter(pl.col("lower") >= 3).mean() >= THOROUGH
    return pairs.with_columns(
        fingerprint=np.frombuffer(b"".join(blake2b(t.encode(), digest_size=8).digest() for t in both), "<u8"),
        reason=pl.when(_is_copy(*texts) | (letters[0] == letters[1]), letters[1] != "")
        .then(pl.lit(COPY, REASON))
        .when(_is_foreign("known", "telling"))
        .then(pl.lit(FOREIGN, REASON))
        .when(_is_foreign("listed", "lower"), thorough)
        .then(pl.lit(STRAY, REASON)),
    ).drop("text", "text_source", "lower", "listed")


def _are_lemmas(words: pl.Series, inventory: Inventory | None) -> pl.Series:
    return words.is_in(written_so(words, inventory, pl.lit(True)) if inventory else [])


def _is_copy(english: pl.Expr, source: pl.Expr) -> pl.Expr:
    """Either side has nearly all its words from the other, as in *[TODO] Save the file*."""
    shared = source.list.set_intersection(english).list.len()
    return (shared >= SAME * source.list.n_unique()) | (shared >= SAME * english.list.n_unique()) & (
        shared >= 3
    )


def _is_foreign(known: str, words: str) -> pl.Expr:
    unknown = pl.col(words) - pl.col(known)
    return (unknown >= 3) & (unknown > pl.col(known))


def set_aside(corpora: Sequence[Side], places: Sequence[Tables]) -> list[Side]:
    """Write each bitext's `aside` tables to its place, and return the bitexts without those pairs.

    They are the ones that screening or the aligner found fault with. Of the others that have one fingerprint,
    all but the first are repeats, whichever corpus they are in.
    """
    shards = [(s, place) for corpus, place in zip(corpora, places, strict=True) for _, s in bitexts([corpus])]
    pairs = pl.concat(with_misfits(shard).with_columns(part=part) for part, (shard, _) in enumerate(shards))
    repeat = pl.when(~pl.struct("fingerprint", "reason").is_first_distinct()).then(pl.lit(REPEAT, REASON))
    aside = pairs.with_columns(pl.col("reason").fill_null(repeat)).drop_nulls("reason")
    parts = aside.partition_by("part", as_dict=True)
    for part, (shard, place) in enumerate(shards):
        place.write("aside", parts.get((part,), aside.clear()).select(*ASIDE), shard.number)
    return [*map(as_evidence, corpora, places, strict=True)]


def with_misfits(source: Shard) -> pl.DataFrame:
    """SCREENED, with the aligner's doubts."""
    pairs = source.read("screened")
    if "misfits" not in source.side.tables or not source.has("misfits"):  # not aligned yet, or by the user
        return pairs
    misfit = pl.col("sentence").is_in(source.read("misfits")["sentence"].implode())
    return pairs.with_columns(pl.col("reason").fill_null(pl.when(misfit).then(pl.lit(MISFIT, REASON))))
