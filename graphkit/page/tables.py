"""The page's words, synsets and links, as tables that point to one another by row number."""

import polars as pl

from graphkit.base.ids import lang_of, lemma_of, pos_of, word_ids
from graphkit.base.parallel import map_shards
from graphkit.base.schemas import LINK, empty, strings
from graphkit.base.shards import Shard
from graphkit.inventory.core import is_core
from graphkit.links.listing import status
from graphkit.links.publishing import is_offensive, is_publishable
from graphkit.review.opinions import standing
from graphkit.review.results import Results

TARGET_SET = 8  # English words for each source word
GLOSSES = ["gloss", "lemmas", "above", "published"]
FORMS = strings("form", "word")

type Tables = dict[str, pl.DataFrame]


def row_in(column: pl.Expr | str, keys: pl.Series) -> pl.Expr:
    """Null where `keys` lacks it."""
    column = pl.col(column) if isinstance(column, str) else column
    return column.replace_strict(keys, pl.int_range(keys.len(), eager=True), default=None)


def tables(
    results: Results, links: pl.DataFrame, left_out: pl.DataFrame, targets: pl.DataFrame, synsets: pl.Series
) -> Tables:
    """For these links, and the words of those `left_out`.

    `targets` has source, target and count. The page also gets each target's senses, and these `synsets`.
    """
    senses = results.inventory.senses.filter(pl.col("word").is_in(targets["target"].implode()))
    table = _synsets(results, pl.concat([links["synset"], senses["synset"], synsets]), links)
    words = _words(links, left_out, targets, senses.with_columns(row_in("synset", table["id"])))
    opinions = results.opinions().join(links.select(LINK).with_row_index("link"), on=LINK).drop(LINK)
    return {
        "words": words.drop("id", "targets", "counts"),
        "targets": words.select("targets", "counts"),
        "forms": _forms(results, words["id"]),
        "synsets": table.drop(GLOSSES),
        "glosses": table.select(GLOSSES),
        "links": _links(links, results.inventory.lang, words["id"], table["id"]),
        "opinions": opinions.sort(pl.all()),
        "writings": writings(results).with_columns(row_in("synset", table["id"])).drop_nulls("synset"),
    }


def writings(results: Results) -> pl.DataFrame:
    """Each reviewer's standing definitions and gaps. A row has one or the other."""
    found = results.decisions()
    rows = [
        (lang, synset, one.reviewer, one.date, kind, one.said)
        for kind, histories in (("definition", found.definitions), ("gap", found.gaps))
        for (lang, synset), history in sorted(histories.items())
        for one in standing(history).values()
        if one.said and lang in results.languages
    ]
    return pl.DataFrame(rows, strings("lang", "synset", "reviewer", "date", "kind", "said"), orient="row")


def _links(links: pl.DataFrame, target: str, words: pl.Series, synsets: pl.Series) -> pl.DataFrame:
    via = (
        links.select("order", "via", "pos")
        .explode("via")
        .select("order", via=row_in(word_ids(target, "via", "pos"), words))
        .drop_nulls()
        .group_by("order")
        .agg("via")
    )
    via = links.select("order").join(via, on="order", how="left", maintain_order="left")
    # What it would be with no decision, since the page can take one back.
    publish = is_publishable() | pl.col("known") & ~is_offensive()
    untouched = links.with_columns(
        review=pl.lit(""), publish=pl.when(review="").then("publish").otherwise(publish)
    )
    return links.select(
        row_in("source", words).alias("word"),
        row_in("synset", synsets),
        *("confidence", "count", "review", "order", "^audit$"),
        status=untouched.select(status()).to_series(),
        via=via["via"].fill_null([]),
    )


def _words(
    links: pl.DataFrame, left_out: pl.DataFrame, targets: pl.DataFrame, senses: pl.DataFrame
) -> pl.DataFrame:
    """The source words, each with its target set, and then the English words, each with its senses.

    `size` counts those links or senses, and `count` the word's tokens.
    """
    own = (
        pl.concat([links.with_columns(leftOut=False), left_out.with_columns(leftOut=True)], how="diagonal")
        .group_by(id="source")
        .agg(pl.col("lang", "lemma", "pos").first(), pl.col("count", "leftOut").sum(), size=pl.len())
    )
    english = (
        senses.group_by(id="word", maintain_order=True)
        .agg(senses="synset", size=pl.len())
        .join(targets.group_by(id="target").agg(pl.col("count").sum()), on="id", maintain_order="left")
        .with_columns(lang=lang_of("id"), lemma=lemma_of("id"), pos=pos_of("id"))
    )
    words = pl.concat([own.sort("id"), english], how="diagonal")
    aligned = (
        targets.filter(pl.col("count") > 0)
        .with_columns(row_in("target", words["id"]))
        .drop_nulls()
        .group_by(id="source")
        .agg(targets="target", counts="count")
    )
    return words.join(aligned, on="id", how="left", maintain_order="left")


def _synsets(results: Results, ids: pl.Series, links: pl.DataFrame) -> pl.DataFrame:
    """A linked one also has a word for the synset `above` it, and the `published` words that `links` lacks."""
    inventory, is_linked = results.inventory, pl.col("synset").is_in(links["synset"].implode())
    synsets, others = (
        results.with_added("Synset"),
        results.links().filter(is_linked).join(links, on=LINK, how="anti", maintain_order="left"),
    )
    published = (
        others.filter("publish").group_by(id="synset").agg(published=pl.format("{}:{}", "lang", "lemma"))
    )
    above = (
        results.with_added("IS_A")
        .select("to", synset="from")
        .filter(is_linked)
        .join(inventory.synsets.select(to="id", above=pl.col("lemmas").list.first()), on="to")
        .group_by(id="synset")
        .agg(pl.col("above").min())
    )
    return (
        synsets.filter(pl.col("id").is_in(ids.implode()))
        .select("id", "ili", "name", "pos", "gloss", core=is_core().cast(pl.UInt8))
        .join(inventory.synsets.select("id", "lemmas", "lexname"), on="id", how="left")
        .join(published, on="id", how="left")
        .join(above, on="id", how="left")
        .sort("id")
    )


def _forms(results: Results, words: pl.Series) -> pl.DataFrame:
    """The inflected forms and other spellings by which a word may be sought."""
    english = results.inventory.lang
    found = [
        empty(FORMS),
        results.inventory.exceptions.select("form", word=word_ids(english, "lemma", "pos")),
        *(lexicon.read("forms").select("form", word="source") for lexicon in results.lexicons),
        *map_shards(_english_forms, [(shard,) for corpus in results.corpora for shard in corpus.shards]),
    ]
    forms = pl.concat(found).unique().filter(pl.col("form") != lemma_of("word"))
    return forms.with_columns(row_in("word", words)).drop_nulls().sort("word", "form")


def _english_forms(shard: Shard) -> pl.DataFrame:
    tokens = shard.read("tokens", ["folded", "word", "pos", "start", "end"])
    single = tokens.filter(pl.col("pos").is_not_null(), start=pl.col("end")).unique(["folded", "word", "pos"])
    return single.select(form="folded", word=word_ids(shard.side.lang, "word", "pos"))
