"""Every place where a link's word stands in the corpus: the tokens that its `count` counts."""

from collections.abc import Collection

import polars as pl

from graphkit.base.ids import lemma_of, split_word_id
from graphkit.base.parallel import map_shards
from graphkit.base.progress import note
from graphkit.base.schemas import LINK, empty, numbers, strings
from graphkit.base.shards import Shard
from graphkit.inventory import Inventory
from graphkit.languages.tags import languages_named
from graphkit.review.decisions import Word
from graphkit.review.results import Results
from graphkit.senses.examples import EXAMPLE, quoted
from graphkit.senses.projection import project
from graphkit.senses.units import read_pairs

# `sentence` counts from 1, as in the exports. `confidence` is that of the English token's tag.
FOUND = {
    **strings(*LINK, "via", "corpus"),
    **numbers("sentence"),
    "confidence": pl.Float64,
    **EXAMPLE.to_schema(),
}


def occurrences_of(results: Results, words: list[str], lang: str | None, synset: str | None) -> pl.DataFrame:
    """As users see them, for the ids of all the words that are spelled alike."""
    target, links = results.inventory.lang, results.links()
    named = languages_named(lang, [target, *results.languages]) if lang else results.languages
    own = [word for word in words if split_word_id(word)[0] in set(named) - {target}]
    english = [word for word in words if split_word_id(word)[0] == target]
    if synset:
        links = links.filter(synset=results.decisions().synsets[synset].id)
    if own or not english:
        if english and not lang:
            note(f"The wordnet has such a word too. For its occurrences, give --lang {target}.")
        found = occurrences(results, links.filter(pl.col("source").is_in(own)))
    else:
        through = pl.any_horizontal(pl.col("via").list.contains(split_word_id(word)[1]) for word in english)
        links = links.filter(through, pl.col("lang").is_in(results.languages if target in named else named))
        found = occurrences(results, links, english)
    return found if target == "en" else found.rename(lambda name: name.replace("english", "target"))


def occurrences(results: Results, links: pl.DataFrame, targets: Collection[str] = ()) -> pl.DataFrame:
    """FOUND for these links, each beside its link. With `targets`, only those that translate these English words."""
    # The corpus knows a word by its uncorrected lemma.
    corrections = results.corrections()
    spellings = corrections.join(links, left_on="corrected", right_on="source", how="semi")
    sources = {*links["source"], *spellings["source"]}
    jobs = [(shard, sources, results.inventory) for corpus in results.corpora for shard in corpus.shards]
    found = pl.concat([empty(FOUND), *map_shards(_in_shard, jobs)])
    if targets:
        found = found.filter(pl.col("via").is_in(list(targets)))
    named = links.select("lang", "lemma", "pos", *LINK, "gloss")
    named, found = (
        table.with_columns(today=_corrected(table, results) if corrections.height else "source")
        for table in (named, found)
    )
    found = named.join(found.drop("source"), on=["today", "synset"], maintain_order="left_right")
    return found.drop("today").with_columns(via=lemma_of("via"))


def _corrected(table: pl.DataFrame, results: Results) -> pl.Series:
    """Each row's word by the decisions as they are now, which the links too may lag behind."""
    correct, links = results.decisions().corrected, table.select(LINK).rows()
    return pl.Series(
        [correct(Word(*split_word_id(word)), synset).id for word, synset in links], dtype=pl.String
    )


def _in_shard(shard: Shard, sources: set[str], inventory: Inventory) -> pl.DataFrame:
    wanted = pl.col("source").is_in(list(sources))
    if (pairs := read_pairs(shard).filter(wanted)).is_empty():
        return empty(FOUND)
    tags = pl.concat(shard.read(table) for table in ("tags", "doubtful"))  # links count both
    tags = tags.select("sentence", "synset", "confidence", token="first", end="last", target="word")
    tags = tags.join(pairs, on=["sentence", "token"], how="semi")
    crossed = project(tags, shard, inventory).filter(wanted, "counted").sort("sentence", "first")
    places = [
        rows.select(
            *LINK,
            via="target",
            corpus=pl.lit(shard.side.corpus),
            sentence=pl.col("sentence") + 1,
            confidence=pl.col("confidence").round(4),
        ).hstack(quoted(shard, translation, rows).struct.unnest())
        for translation in shard.translations
        if (rows := crossed.filter(side=translation.side.key)).height
    ]
    return pl.concat([empty(FOUND), *places])
