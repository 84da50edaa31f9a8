"""Which links are published before anyone has reviewed them."""

from collections.abc import Mapping

import polars as pl

from graphkit.base.ids import lang_of, lemma_of
from graphkit.base.schemas import LINK
from graphkit.inventory import Inventory
from graphkit.inventory.usage import offensive_synsets
from graphkit.languages.tags import language_name
from graphkit.lexicon.citation import miscited
from graphkit.links import model

KNOWN = 0.99  # the confidence of a link that the user's wordnet has
NAMED = 0.6  # the probability that a name needs. It is a chance of being right, not of being listed
# Why a link is held back, however confident. Each is listed in its `evidence`.
OFFENSIVE = "held: an offensive sense"
ONCE = "held: a name seen once"
ACRONYM = "held: an acronym that nothing near it explains"
DOUBTFUL = "held: a name that may well mean something else"
UNTRANSLATED = "held: a word left in {}"
CATEGORY = "held: a word of another part of speech"
GAP = "held: a lexical gap"
ACCEPTED_ONLY = 2.0  # a cutoff that no confidence reaches


def decide(
    links: pl.DataFrame,
    aligned: pl.DataFrame,
    known: pl.DataFrame,
    listed: pl.DataFrame,
    inventory: Inventory,
) -> pl.DataFrame:
    """Settle `confidence`, `known`, `publish` and the `evidence` of what was held.

    Each link has its commonest `target`, and if it is a name, what `names.score` gives. `listed` has the
    dictionary's pairs, which settle a doubt about a word, but not one about its sense.
    """
    # *Paris* and *NATO* keep their names in any language. *September* and *Communist Party* are translated.
    single = inventory.relations.filter(type="instance_hypernym")["from"].implode()
    general = ~pl.col("synset").is_in(single) & (pl.col("acronym") == 0)
    unconfirmed = pl.col("stated").is_null()
    held = (
        pl.when(pl.col("synset").is_in(offensive_synsets(inventory).implode()))
        .then(pl.lit(OFFENSIVE))
        .when(pl.col("distinct") == 1, unconfirmed)
        .then(pl.lit(ONCE))
        .when("unexplained")
        .then(pl.lit(ACRONYM))
        .when(pl.col("identity").is_between(model.PUBLISH, NAMED, "left"))
        .then(pl.lit(DOUBTFUL))
        .when(
            pl.when(pl.col("identity").is_null()).then("foreign").otherwise(pl.col("unlisted") & general),
            unconfirmed,
        )
        .then(pl.lit(UNTRANSLATED.format(language_name(inventory.lang))))
        .when(pl.col("source").is_in(_miscited(aligned).implode()), ~pl.col("stated").fill_null(False))
        .then(pl.lit(CATEGORY))
    )
    links = links.join(listed.select("source", "target", "stated"), on=["source", "target"], how="left")
    links = links.join(_copies(aligned), on=["source", "target"], how="left").with_columns(
        confidence=pl.min_horizontal("confidence", pl.col("identity").round(4)),
        evidence=pl.concat_list(
            "evidence", pl.format("name: {}", pl.col("identity").round(2)), held
        ).list.drop_nulls(),
        known=False,
        review=pl.lit(""),
    )
    return with_known(links.with_columns(publish=is_publishable()), known)


def _copies(aligned: pl.DataFrame) -> pl.DataFrame:
    """The pairs whose source word mostly copies the English: whether it is `unlisted`, and whether it is `foreign`.

    A loanword is in the language's dictionary, or stands twice among its words with no quotation marks and no
    English plural. The *van* of *van Gaal* is neither, since most of its tokens are names.
    """
    copy, count, unlisted = pl.col("untranslated"), pl.col("count"), pl.col("listed") == 0
    quoted = (copy - pl.col("quoted") < 2) | (lemma_of("source") != lemma_of("target"))
    return (
        aligned.group_by("source", "target")
        .agg(pl.col("count", "untranslated", "quoted", "listed", "name").sum())
        .filter(2 * copy > count)
        .select(
            "source", "target", unlisted=unlisted, foreign=unlisted & quoted | (2 * pl.col("name") > count)
        )
    )


def _miscited(aligned: pl.DataFrame) -> pl.Series:
    words = aligned.group_by("source").agg(pl.col("count", "bare").sum()).with_columns(lang=lang_of("source"))
    return pl.concat(
        [words["source"].clear(), *(miscited(own, own["lang"][0]) for own in words.partition_by("lang"))]
    )


def is_publishable() -> pl.Expr:
    return (pl.col("confidence") >= model.PUBLISH) & ~_is_held()


def _is_held() -> pl.Expr:
    return pl.col("evidence").list.eval(pl.element().str.starts_with("held: ")).list.any()


def is_eligible() -> pl.Expr:
    """Whether only its confidence decides if a link is published unreviewed."""
    return ~_is_held() | (pl.col("known") & ~_outweighs_known())


def published_from(cutoffs: Mapping[str, float]) -> pl.Expr:
    """`publish`, if each language's unreviewed links need this confidence."""
    cutoff = pl.col("lang").replace_strict(cutoffs, default=model.PUBLISH, return_dtype=pl.Float64)
    unreviewed = (pl.col("review") == "") & is_eligible() & (pl.col("confidence") >= cutoff)
    return (pl.col("review") == "accepted") | unreviewed


def _outweighs_known() -> pl.Expr:
    return is_offensive() | pl.col("evidence").list.contains(GAP)


def with_known(links: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """A link that the user's wordnet has is sure, unless a reviewer rejects it. An offensive one still waits."""
    links = links.join(known.with_columns(listed=True), on=LINK, how="left", maintain_order="left")
    listed = pl.col("listed").is_not_null()
    stands = listed & pl.col("review").is_in(["", "accepted"])
    return links.with_columns(
        confidence=pl.when(stands).then(pl.max_horizontal("confidence", KNOWN)).otherwise("confidence"),
        publish=pl.col("publish") | stands & ~_outweighs_known(),
        known=pl.col("known") | listed,
    ).drop("listed")


def held_because() -> pl.Expr:
    """Why a link waits for review, or an empty string."""
    reason = pl.col("evidence").list.eval(pl.element().str.extract("^held: (.*)")).list.join("; ")
    return pl.when(~pl.col("publish"), review="").then(reason).otherwise(pl.lit(""))


def is_offensive() -> pl.Expr:
    return pl.col("evidence").list.contains(OFFENSIVE)
