"""What each word of a language may mean, by its links, and how each word is written."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from graphkit.base.ids import lang_of, lemma_of, pos_of
from graphkit.base.schemas import LINK, Schema, empty, flags, numbers, strings
from graphkit.base.storage import Tables
from graphkit.inventory import Inventory
from graphkit.inventory.usage import offensive_synsets
from graphkit.links.publishing import KNOWN
from graphkit.review import applying

# A link, with what the tagger weighs of it. `row` is its synset's in the inventory. One that is not `open` is chosen
# only where its English word was tagged so.
CHOICES: Schema = {
    **strings("source", "synset", "pos") | numbers("row") | flags("open", "upper"),
    **dict.fromkeys(["share", "uses", "link", "known", "accepted", "common"], pl.Float32),
}
# A folded form or lemma, and a word that it may be. A `phrase` is sure enough to take in the tokens that spell it.
READINGS: Schema = strings("form", "source") | {"count": pl.Float32} | flags("phrase")
RARE = 0.02  # of a word's tokens. Rarer senses are mostly misalignments
SURE = 0.35  # the confidence that a phrase's best link needs


@dataclass(frozen=True)
class Language:
    """What the tagger knows of one language."""

    inventory: Inventory
    choices: pl.DataFrame
    readings: pl.DataFrame
    corrections: pl.DataFrame
    function_words: pl.DataFrame
    semcor: bool  # whether what was fitted on SemCor may be used
    trust: float  # in the multilingual encoder, from 0 to 1


def read_language(
    lang: str, inventory: Inventory, retags: Tables, lexicon: Tables, semcor: bool, trust: float
) -> Language:
    """Its tables are held in memory, so that a long text outlasts a change to the workspace."""
    choices, readings, moved = (
        retags.read(name).filter(lang_of("source") == lang) for name in ("choices", "readings", "corrections")
    )
    return Language(inventory, choices, readings, moved, lexicon.read("function_words"), semcor, trust)


def choices_of(
    links: Tables, doubtful: pl.DataFrame, known: pl.DataFrame, inventory: Inventory
) -> pl.DataFrame:
    """The links that are not rejected, `doubtful` ones too, and what else the known wordnets have."""
    columns = [*LINK, "lemma", "confidence", "count", "known", "review"]
    table = pl.concat([links.read("links", columns), doubtful.select(columns)]).unique(LINK, keep="first")
    listed = known.join(table, on=LINK, how="anti").with_columns(
        lemma=lemma_of("source"), confidence=KNOWN, count=pl.lit(0, pl.Int64), known=True, review=pl.lit("")
    )
    synsets = inventory.synsets.select(synset="id").with_row_index("row")
    wanted = pl.col("synset").is_in(pl.concat([table["synset"], listed["synset"]]).implode())
    uses = inventory.senses.filter(wanted).group_by("synset").agg(common=pl.col("count").sum().log1p())
    count, accepted = pl.col("count"), pl.col("review") == "accepted"
    total, vouched = count.sum().over("source"), pl.col("known") | accepted
    confidence = pl.when(accepted).then(KNOWN).otherwise("confidence").clip(0.002, 0.9)
    offensive = pl.col("synset").is_in(offensive_synsets(inventory).implode())
    return (
        pl.concat([table, listed], how="diagonal")
        .join(rejected_links(links), on=LINK, how="anti")
        .join(synsets, on="synset", how="left")  # a synset that a reviewer made has no row
        .join(uses, on="synset", how="left")
        .with_columns(
            pl.col("common").fill_null(0),
            pos=pos_of("source"),
            open=accepted | ~offensive & (vouched | (count >= RARE * total) | (count == 0)),
            upper=pl.col("lemma").str.contains(r"^\p{Lu}"),
            share=((count + 0.3) / (total + 1)).log(),
            uses=total.log1p(),
            link=(confidence / (1 - confidence)).log(),
            known=vouched,
            accepted=accepted,
        )
        .select(*CHOICES)
        .cast(CHOICES)
        .sort(LINK)
    )


def readings_of(lexicons: list[Tables], links: Tables, choices: pl.DataFrame) -> pl.DataFrame:
    """A word is found by its lemma, by the forms that it had in the corpora, and by those of words corrected to it."""
    forms = pl.concat(lexicon.read("forms") for lexicon in lexicons)
    moved = (
        corrections(links)
        .join(forms, on="source")
        .select(pl.col("corrected").alias("source"), "form", "count")
    )
    words = (
        choices.filter("open")
        .group_by("source")
        .agg(phrase=pl.col("link").max() >= np.log(SURE / (1 - SURE)))
    )
    lemmas = words.select("source", form=lemma_of("source"), count=pl.lit(0, pl.Int64))
    return (
        pl.concat([forms, moved, lemmas])
        .group_by("source", "form")
        .sum()
        .join(words, on="source")
        .sort("form", "source")
    )


def corrections(links: Tables) -> pl.DataFrame:
    """Each `source` that a reviewer has respelled, and its `corrected` id."""
    return links.read("corrections") if "corrections" in links else empty(applying.SCHEMAS["corrections"])


def rejected_links(links: Tables) -> pl.DataFrame:
    """Also under the spellings that were corrected to theirs, where those have no such link of their own."""
    table = links.read("links", [*LINK, "review"])
    rejected = table.filter(review="rejected").select(LINK)
    before = corrections(links).join(rejected, left_on="corrected", right_on="source").select(LINK)
    return pl.concat([rejected, before.join(table, on=LINK, how="anti")])
