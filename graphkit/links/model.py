"""How likely a link is to be right: boosted trees, fitted by `scripts/fit_links.py` on ten wordnets.

No feature names a language, so the trees serve languages that have no wordnet.
"""

from functools import cache

import polars as pl

from graphkit import models
from graphkit.base.ids import lang_of, lemma_of, pos_of
from graphkit.base.schemas import LINK
from graphkit.base.storage import Tables
from graphkit.inventory import Inventory
from graphkit.inventory.core import is_core
from graphkit.lexicon.affixes import with_shared_ends
from graphkit.lexicon.building import SUMS
from graphkit.lexicon.spellings import unmarked
from graphkit.links import nearness
from graphkit.links.adapting import adaptation
from graphkit.links.forms import FORM, form_features
from graphkit.models.trees import log_odds, logistic
from graphkit.senses.baselines import prior

PUBLISH = 0.5  # the confidence from which a link is published
KINDS = {
    "frequency": ["tagged", "count", "aligned", "uses", "aligned_share"],
    "alignment": [
        *("given_source", "given_target", "of_english", "alignment_probability", "one_to_one", "alone"),
        *("mutual", "cognate", "copied", "grammatical", "source_rank", "target_rank"),
    ],
    "sense": [
        *("posterior", "won", "sense_prior", "sense_count", "polysemy", "of_source", "of_synset"),
        *("share_of_best_word", "share_of_best_sense", "heads", "size", "ic", "proper"),
        *("core", "synset_count", "first_senses", "gloss_length"),
    ],
    "agreement": ["witnesses", "runner_up_support", "synset_coverage", "kin"],
    "word": [
        *FORM,
        *("sure", "part", "inflected", "plain", "name"),
        *("english_capital", "extra_capital", "place", "shorter", "longer"),
        *("english_phrase", "verb", "adjective", "adverb"),
    ],
}
FEATURES = [name for names in KINDS.values() for name in names]
# Through a wordnet that borrows its synsets, more trees correct those kinds: it has gaps, and wrong senses.
CORRECTED = {kind: KINDS[kind] for kind in ("frequency", "sense", "agreement")}


def _pairs(aligned: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """What the alignments say of each pair of words, over all corpora."""
    pairs = aligned.group_by("source", "target").agg(pl.col(*SUMS).sum())
    count = pl.col("count")
    pairs = pairs.with_columns(
        lang=lang_of("source"), one=unmarked(lemma_of("source")), two=unmarked(lemma_of("target"))
    ).join(words.select("lang", "occurs", target="word"), on=["target", "lang"], how="left")
    return with_shared_ends(pairs, "one", "two").select(
        *("source", "target", "lang"),
        pl.col("one_to_one", "alone", "name", "grammatical", "inflected", "plain", "english_capital") / count,
        pl.col("sure", "part") / count / 1000,
        aligned=count,
        uses=count.sum().over("source"),
        given_source=count / (count.sum().over("source") + 1),
        given_target=count / (count.sum().over("target", "lang") + 1),
        of_english=count / (pl.col("occurs") + 1),
        source_rank=count / count.max().over("source"),
        target_rank=count / count.max().over("target", "lang"),
        alignment_probability=pl.col("probability") / count / 1000,
        mutual=count / (pl.max_horizontal("forward", "backward", count) + 0.5),
        cognate=pl.col("head").clip(0, 5),
        copied=pl.col("untranslated") / count,
        extra_capital=(pl.col("capital") - pl.col("english_capital")) / count,
    )


def features(
    tagged: pl.DataFrame, aligned: pl.DataFrame, words: pl.DataFrame, inventory: Inventory
) -> pl.DataFrame:
    """source, synset and FEATURES, for each sense that won a token of a source word."""
    senses = inventory.senses.join(tagged.select(word="target"), on="word", how="semi", maintain_order="left")
    senses = senses.select(
        "synset",
        "written",
        target="word",
        sense_prior=prior(),
        sense_count="count",
        polysemy=pl.len().over("word"),
        proper=pl.col("written") != pl.col("lemma"),
    )
    mass, aligned_count, count = pl.col("mass"), pl.col("aligned"), pl.col("count")
    pairs = _pairs(aligned, words)
    through = (
        tagged.group_by(*LINK, "target")
        .agg(pl.col("count", "mass").sum())
        .join(pairs, on=["source", "target"])
        .join(senses, on=["target", "synset"])
        .with_columns(
            posterior=mass / mass.sum().over("source", "target").clip(1),
            won=count / count.sum().over("source", "target"),
        )
        # Other English words for this sense are witnesses, the more so the more often they are aligned.
        .with_columns(
            support=(1000 * pl.col("posterior") * aligned_count / (aligned_count + 1)).cast(pl.Int64)
        )
        .sort(-mass, "target")
    )
    totals = through.group_by(LINK).agg(
        pl.col("count", "mass", "support").sum(),
        runner_up_support=pl.col("support").slice(1).max().fill_null(0) / 1000,
        words=pl.len(),
    )
    main = through.unique(LINK, keep="first").drop("count", "mass", "support")
    links = (
        totals.join(main, on=LINK)
        .with_columns(
            of_source=(mass / 1000 + 0.01) / (pl.col("uses") + 1),
            of_synset=(mass + 10) / (mass.sum().over("synset", "lang") + 1000),
            share_of_best_word=mass / mass.max().over("synset", "lang").clip(1),
            share_of_best_sense=mass / mass.max().over("source").clip(1),
        )
        .filter(count > 0)
        .join(form_features(aligned, words), on="source")
        .join(_synsets(inventory), on="synset")
    )
    pos = pos_of("source")
    return (
        links.join(_look_alikes(links), on=LINK, how="left")
        .join(_kin(links, inventory), on=LINK, how="left")
        .with_columns(lemma=lemma_of("source"))
        .join(_places(pairs, inventory), on=["lang", "lemma"], how="left")
        .with_columns(
            pl.col("shorter", "longer", "kin").fill_null(0),
            place=(pl.col("place") * (pl.col("proper") & ~pl.col("location"))).fill_null(0),
            tagged=mass / 1000,
            witnesses=pl.col("support") / 1000,
            synset_coverage=pl.col("words") / pl.col("size"),
            heads=pl.col("written") == pl.col("first"),
            english_phrase=pl.col("target").str.contains(" "),
            verb=pos == "v",
            adjective=pos == "a",
            adverb=pos == "r",
        )
        .select(*LINK, pl.col(FEATURES).cast(pl.Float64))
    )


@cache
def _synsets(inventory: Inventory) -> pl.DataFrame:
    """What makes a concept likely to have a word of its own in any language."""
    uses = inventory.senses.group_by("synset").agg(
        synset_count=pl.col("count").sum(), first_senses=(pl.col("rank") == 1).sum() / pl.len()
    )
    return inventory.synsets.select(
        "ic",
        synset="id",
        size=pl.col("lemmas").list.len(),
        first=pl.col("lemmas").list.first(),
        gloss_length=pl.col("gloss").str.len_chars(),
        core=is_core(),
        location=pl.col("lexname") == "noun.location",
    ).join(uses, on="synset")


def _places(pairs: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """The share of each lemma's uses that name a `place`. *Urusi* is Russia, though it often translates *Russian*."""
    locations = inventory.synsets.filter(lexname="noun.location")["id"].implode()
    named = inventory.senses.filter(pl.col("synset").is_in(locations), pl.col("written") != pl.col("lemma"))
    uses = pl.col("aligned")
    places = uses.filter(pl.col("target").is_in(named["word"].implode())).sum() / uses.sum()
    return pairs.group_by("lang", lemma=lemma_of("source")).agg(place=places)


def _look_alikes(links: pl.DataFrame) -> pl.DataFrame:
    """The weight of the synset's best `shorter` and `longer` word that looks like this one, beside its own."""
    own = links.select(*LINK, "lang", "mass", lemma=lemma_of("source"))
    best = own.sort(-pl.col("mass"), "source").filter(pl.int_range(pl.len()).over("synset", "lang") < 5)
    both = own.join(best, on=["synset", "lang"]).filter(pl.col("source") != pl.col("source_right"))
    length, other = (pl.col(name).str.len_chars() for name in ("lemma", "lemma_right"))
    ratio = pl.col("mass_right") / pl.col("mass").clip(1)
    return (
        with_shared_ends(both, "lemma", "lemma_right")
        .filter(pl.max_horizontal("head", "tail") >= 0.7 * pl.min_horizontal(length, other))
        .group_by(LINK)
        .agg(
            shorter=pl.when(other <= length).then(ratio).max(),
            longer=pl.when(other > length).then(ratio).max(),
        )
    )


def _kin(links: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """The share of the word's tokens in the best of the synset's neighbours of its own part of speech."""
    linked = links["synset"].unique().implode()
    related = inventory.relations.filter(pl.col("from").is_in(linked), pl.col("to").is_in(linked))
    near = pl.concat([related.select(synset="from", other="to"), related.select(synset="to", other="from")])
    shares = links.select("source", "of_source", other="synset")
    both = links.select(LINK).join(shares, on="source").join(near, on=["synset", "other"], how="semi")
    return both.group_by(LINK).agg(kin=pl.col("of_source").max())


def weighed(table: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """The trees' `base`, and what each kind of feature adds to each link's log odds."""
    parts = log_odds(pl.read_parquet(models.LINKS), table, KINDS)
    if not inventory.borrows:
        return parts
    corrections = log_odds(pl.read_parquet(models.BORROWED), table, CORRECTED)
    return parts.with_columns(parts[column.name] + column for column in corrections)


def score(
    table: pl.DataFrame, inventory: Inventory, tags: Tables, known: pl.DataFrame, verdicts: pl.DataFrame
) -> pl.DataFrame:
    """source, synset, count, `confidence`, and as `link: KIND` what each kind gave beyond an average link."""
    parts = weighed(table, inventory)
    if "trust" in tags:
        parts = parts.with_columns(
            encoder=nearness.shift(table.select(*LINK, odds=parts.sum_horizontal()), tags)
        )
    parts = parts.with_columns(
        adapted=adaptation(table.with_columns(odds=parts.sum_horizontal()), known, verdicts)
    )
    confidence = logistic(pl.sum_horizontal(pl.all())).round(4)
    parts = parts.select(pl.exclude("base").name.prefix("link: "), confidence=confidence)
    return table.select(*LINK, pl.col("count").cast(pl.Int64)).hstack(parts)
