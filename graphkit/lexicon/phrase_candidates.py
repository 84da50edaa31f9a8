"""The spans that might be multiwords, counted over the corpus, with the features by which they are judged."""

import polars as pl

from graphkit.base.ids import pos_of
from graphkit.lexicon.categories import part_of_speech_shares
from graphkit.lexicon.spellings import letters

PHRASE = ["target", "key"]  # `key` is the lemmas without marks or spaces, so that its spellings pool
KEYS = [*PHRASE, "lemmas", "folded", "anchor", "before", "after", "length", "linking"]
SUMS = ["own", "explained", "plain", "care", "capital", "english_capital"]
GRAMMAR = 0.1  # a word that translates a content word less often than this is one of grammar
FEATURES = [
    *("anchor_bare", "anchor_forms", "edge_forms", "edge_varies", "anchor_ending", "edge_ending"),
    *("count", "own", "explained", "of_anchor", "of_target"),
    *("missing", "capital", "english_capital", "targets"),
    *("length", "linking", "unspaced", "leads", "follows", "longer"),  # the span
    *("english_words", "english_letters", "noun", "verb", "adjective"),
    *("anchor_bound", "anchor_loyalty", "anchor_category", "anchor_letters"),
    *("loyalty", "loyalty_apart", "needed"),
    *("edge_rate", "edge_bound", "edge_content", "edge_function"),
    *("edge_category", "edge_serves", "edge_loyalty"),
]


def with_key(spans: pl.DataFrame) -> pl.DataFrame:
    return spans.with_columns(key=letters(pl.col("lemmas")))


def count_phrases(spans: pl.DataFrame, uses: pl.DataFrame, listed: list[str]) -> pl.DataFrame:
    """One shard's spans, without the chance neighbours of its common words, which would grow with the corpus."""
    capital = pl.col("form").str.contains(r"^[\p{Lu}\p{Ll}].* \p{Lu}")
    anchors = uses.group_by("target", anchor="word").agg(uses=pl.col("count").sum())
    by_chance = (pl.col("count").sum().over(PHRASE) == 1) & (pl.col("uses") > 8) & (pl.col("own") == 0)
    return (
        spans.with_columns(capital=capital)
        .group_by(KEYS)
        .agg(pl.col(SUMS).sum().cast(pl.Int64), count=pl.len().cast(pl.Int64))
        .join(anchors, on=["target", "anchor"], how="left")
        .filter(~by_chance.fill_null(False) | _is_listed(listed))
        .drop("uses")
    )


def _is_listed(listed: list[str]) -> pl.Expr:
    """Whether the user's profile has the span, by its lemmas or its forms."""
    if not listed:
        return pl.lit(False)
    keys = pl.select(letters(pl.lit(pl.Series(listed)))).to_series().implode()
    return pl.col("key").is_in(keys) | letters(pl.col("folded")).is_in(keys)


def candidates(
    spans: pl.DataFrame, uses: pl.DataFrame, usage: pl.DataFrame, listed: list[str]
) -> pl.DataFrame:
    """Each PHRASE, with its commonest `anchor`, its `lemma` and its FEATURES. The user has `listed` some."""
    count, pos = pl.col("count"), pos_of("target")
    # One chance neighbour is no evidence, unless the aligner or the English gives a reason, or it is a light verb.
    reason = (pl.col("own") > 0) | pl.col("target").str.contains("[ -]") | (pos == "v")
    spans = spans.with_columns(listed=_is_listed(listed))
    spans = spans.filter((count.sum().over(PHRASE) > 1) | reason | pl.col("listed"))
    words = usage.group_by("word").agg(
        pl.col("content", "function").sum() / count.sum(), occurs=count.sum(), forms=pl.len()
    )
    pairs = uses.group_by("target", "word").agg(
        uses=count.sum(), bare=count.filter(pl.col("folded") == pl.col("word")).sum() / count.sum()
    )
    pairs = pairs.with_columns(loyalty=pl.col("uses") / pl.col("uses").sum().over("word"))
    rarer = pl.col("occurs_after").fill_null(0) <= pl.col("occurs").fill_null(0)
    anchored = (
        spans.sort("count", "lemmas", "folded", "anchor", "before", "after")
        .group_by(PHRASE)
        .agg(
            count.sum(),
            pl.col(*SUMS, "listed").sum(),
            pl.col("anchor", "before", "after", "length", "linking").last(),
            syllables=~pl.col("folded").last().str.contains(" "),
            edge_varies=pl.col("folded").n_unique() / count.sum(),
        )
        # Of two added words, the commoner is the more doubtful.
        .join(words.select("occurs", before="word"), on="before", how="left")
        .join(words.select(after="word", occurs_after="occurs"), on="after", how="left")
        .with_columns(edge=pl.when(rarer).then("before").otherwise("after"), pos=pos)
        .drop("^occurs.*$")
    )
    shares = part_of_speech_shares(
        uses.with_columns(pos=pos), pl.concat([anchored["anchor"], anchored["edge"]]).drop_nulls()
    )
    for part in ("anchor", "edge"):
        for facts, on in (
            (words, []),
            (pairs, ["target"]),
            (shares.rename({"by_ending": "ending"}), ["pos"]),
        ):
            named = facts.rename(
                {name: f"{part}_{name}" for name in facts.columns if name not in ["word", *on]}
            )
            anchored = anchored.join(named.rename({"word": part}), on=[part, *on], how="left")
    totals = pairs.group_by("target").agg(total=pl.col("uses").sum())
    same = ["pos", "edge", pl.col("after").is_null()]
    # *Ilé ẹjọ́* is a court, and *ẹjọ́* apart from it is not.
    together = count.sum().over("key", "anchor")
    anchor_total = pl.col("anchor_uses") / pl.col("anchor_loyalty")
    apart = ((pl.col("anchor_uses") - count).clip(0) + 0.25) / ((anchor_total - together).clip(0) + 0.5)
    return (
        anchored.join(totals, on="target", how="left")
        # A verb may be made with a function word, as in *yardım etmek*. No noun ends in one, unless it is
        # a syllable that stands nowhere else. *Terre* is none if it is linked to *potato*, even as second choice.
        .filter(
            pos.is_in(["v", "r"])
            | (pl.col("edge_content") >= GRAMMAR)
            | (count >= 0.9 * pl.col("edge_occurs"))
            | (pl.col("own") >= 0.5 * pl.col("edge_occurs"))
            | (pl.col("listed") > 0)
            | pl.col("syllables")
        )
        .join(_citations(spans), on=PHRASE)
        .with_columns(
            pl.col("own", "explained", "capital", "english_capital") / count,
            of_anchor=count / pl.col("anchor_uses"),
            of_target=count / pl.col("total"),
            missing=pl.col("anchor_uses") - count,
            targets=pl.len().over("key"),
            loyalty=count / (together + 0.5),
            loyalty_apart=apart,
            needed=count / (together + 0.5) / apart,
            unspaced=~pl.col("lemma").str.contains(" "),
            leads=pl.col("before").is_not_null(),
            follows=pl.col("after").is_not_null(),
            longer=pl.when(pl.col("length") > pl.col("length").min())
            .then(count)
            .max()
            .over("target", "anchor")
            / count,
            english_words=pl.col("target").str.count_matches("[ -]"),
            english_letters=pl.col("target").str.len_chars(),
            **{name: pl.col("pos") == name[0] for name in ("noun", "verb", "adjective")},
            anchor_bound=count / pl.col("anchor_occurs"),
            anchor_category="anchor_share",
            anchor_letters=pl.col("anchor").str.len_chars() / pl.col("key").str.len_chars(),
            edge_rate=pl.col("edge_occurs") / usage["count"].sum(),
            edge_bound=count / pl.col("edge_occurs"),
            edge_category="edge_share",
            # The share of this part of speech that takes the same word, as Hindi verbs take *करना*.
            edge_serves=pl.len().over(same) / pl.len().over("pos"),
        )
    )


def _citations(spans: pl.DataFrame) -> pl.DataFrame:
    """Each PHRASE as a `lemma`: its plainest spelling, with the word that inflects put in its dictionary form."""
    forms, lemmas = (pl.col(name).str.split(" ") for name in ("folded", "lemmas"))
    verb = pos_of("target") == "v"
    spans = spans.with_columns(
        head=forms.list.first() != lemmas.list.first(), tail=forms.list.last() != lemmas.list.last()
    )
    # A verb inflects first in *tuvo lugar*, and last in *yardım etti*. Where both may, the language's habit decides.
    lean = (pl.col("tail").cast(pl.Int64) - pl.col("head").cast(pl.Int64)) * pl.col("count")
    last = 2 * lean.sum().over(PHRASE) + lean.filter(verb).sum().sign() > 0
    headed = pl.concat_list(lemmas.list.first(), forms.list.slice(1)).list.join(" ")
    tailed = pl.concat_list(forms.list.head(forms.list.len() - 1), lemmas.list.last()).list.join(" ")
    # Only the head inflects in *gases de efecto invernadero*; in *Estados Unidos* and *hava yolu*, none does.
    lemma = (
        pl.when(verb & last)
        .then(tailed)
        .when(verb | pl.col("linking") & (pl.col("capital") == 0))
        .then(headed)
    )
    return (
        spans.with_columns(lemma=pl.when(forms.list.len() > 1).then(lemma).fill_null(pl.col("folded")))
        .group_by(*PHRASE, "lemma")
        .agg(pl.col("plain", "care", "count").sum(), bare=(~pl.col("head")).max() + (~pl.col("tail")).max())
        .sort(
            "bare",
            (pl.col("plain") + 0.2 * pl.col("count"))
            * pl.col("care")
            / pl.col("count")
            / pl.col("lemma").str.len_chars() ** 4,
            "lemma",
        )
        .unique(PHRASE, keep="last")
        .select(*PHRASE, "lemma")
    )
