"""Repair lemmas with the part of speech that the English word lends.

The lemmatiser sees no context: it turns the noun *cuenta* into the verb *contar*, and *été* into *être*.
"""

import polars as pl

from graphkit.base.ids import pos_of

KEYS = ["target", "folded", "word", "guessed"]


def count_forms(pairs: pl.DataFrame) -> pl.DataFrame:
    counts = pairs.filter("linked").group_by(KEYS).agg(count=pl.len(), inflected=pl.col("inflected").sum())
    return counts.cast({"count": pl.Int64, "inflected": pl.Int64})


def part_of_speech_shares(uses: pl.DataFrame, words: pl.Series) -> pl.DataFrame:
    """word, pos and `share`: how likely each of `words` is to be of each part of speech.

    `uses` has word, pos and count. What is known of a word is backed off to the words that end like it,
    whose own answer is `by_ending`.
    """
    table = pl.DataFrame({"word": words.unique()}).join(pl.DataFrame({"pos": list("nvar")}), how="cross")
    uses = uses.group_by("word", "pos").agg(pl.col("count").sum())
    # Each word has one vote, in thousandths, on what its ending means.
    votes = uses.with_columns(count=1000 * pl.col("count") // pl.col("count").sum().over("word"))
    table = table.with_columns(share=0.25)
    for length, counts, weight in ((2, votes, 2000), (3, votes, 4000), (10**6, uses, 2)):
        ending = pl.col("word").str.tail(length).alias("ending")
        count = pl.col("count").fill_null(0)
        table = (
            table.with_columns(ending, by_ending="share")
            .join(counts.group_by(ending, "pos").agg(pl.col("count").sum()), on=["ending", "pos"], how="left")
            .select(
                "word",
                "pos",
                "by_ending",
                share=(count + weight * pl.col("share")) / (count.sum().over("word") + weight),
            )
        )
    return table


def repair_lemmas(forms: pl.DataFrame, usage: pl.DataFrame) -> pl.DataFrame:
    """folded, word, pos and `repaired`, where the lemma belongs to another part of speech than the form."""
    forms = forms.filter("guessed").with_columns(pos=pos_of("target"))
    changed = forms.filter(pl.col("folded") != pl.col("word"))
    shares = part_of_speech_shares(forms.filter(pl.col("folded") == pl.col("word")), changed["word"])
    kinds = shares.sort("share", "pos").unique("word", keep="last").select("word", kind="pos")
    pos, kind = pl.col("pos"), pl.col("kind")
    # A form that is mostly a verb stays one, even where it translates a noun.
    common_enough = pl.col("count").sum().over("folded", "pos") >= 0.25 * pl.col("count").sum().over("folded")
    wrong = (
        changed.filter(common_enough)
        .join(kinds, on="word")
        .filter(
            (pos == "n") & kind.is_in(["v", "a"])
            | (pos == "a") & (kind == "v")
            | (pos == "r") & (kind != "r")
        )
    )
    # The form is its own lemma, unless it is a shorter form with an ending: *cuentas*, beside *accounts*.
    stem = pl.concat_list(pl.col("folded").str.head(-1), pl.col("folded").str.head(-2))
    siblings = forms.select("target", stem="folded", sibling=pl.lit(True)).unique()
    agrees = (pos == "a") & (pl.col("stem") == pl.col("folded").str.head(-1))
    stems = (
        wrong.filter(pos != "r")
        .with_columns(stem=stem)
        .explode("stem")
        .join(usage.select(stem="folded"), on="stem", how="semi")
        .join(siblings, on=["target", "stem"], how="left")
        .group_by("folded", "word", "pos", "stem")
        .agg(votes=pl.when(pl.col("sibling") | agrees).then("count").otherwise("inflected").sum())
        .sort("votes", "stem", descending=[True, False])
        .unique(["folded", "word", "pos"], keep="first")
    )
    repaired = pl.when(2 * pl.col("votes") >= pl.col("count")).then("stem").otherwise("folded")
    return (
        wrong.group_by("folded", "word", "pos")
        .agg(pl.col("count").sum())
        .join(stems, on=["folded", "word", "pos"], how="left")
        .select("folded", "word", "pos", repaired=repaired)
    )


def apply_repairs(pairs: pl.DataFrame, repairs: pl.DataFrame) -> pl.DataFrame:
    repaired = pl.when("guessed").then("repaired")
    return (
        pairs.with_columns(pos=pos_of("target"))
        .join(repairs, on=["folded", "word", "pos"], how="left")
        .with_columns(
            word=pl.coalesce(repaired, "word"),
            written=pl.coalesce(pl.col("form").str.head(repaired.str.len_chars()), "written"),
        )
    )
