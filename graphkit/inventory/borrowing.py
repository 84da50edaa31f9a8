"""A wordnet of another language gives the senses, and borrows WordNet's synsets, hierarchy, glosses and counts."""

from pathlib import Path

import polars as pl

from graphkit.base.progress import note
from graphkit.base.storage import Tables
from graphkit.errors import InputError
from graphkit.inventory import Inventory
from graphkit.inventory.known import ROWS, bare, check_offsets, tab_rows, translate_ilis, translate_offsets
from graphkit.inventory.tables import Sense, Wordnet, sense_table, write_tables
from graphkit.languages import base_language, fold


def from_tab(path: Path, base: Inventory) -> Wordnet:
    rows = pl.DataFrame(list(tab_rows(path, [])), ROWS, orient="row")
    langs = sorted({base_language(lang) for lang in rows["lang"].unique()})
    if len(langs) != 1:
        raise InputError(
            f"{path} has words in {', '.join(langs) or 'no language'}. Give a wordnet of one language."
        )
    check_offsets(rows["concept"], path)
    rows = rows.filter(pl.col("lemma") != "GAP!")  # as MultiWordNet marks a concept that has no word
    senses = zip(rows["lemma"], translate_offsets(rows["concept"], base), strict=True)
    name = f"{path.name.partition('.')[0] or langs[0]}.tab"
    return Wordnet(name, langs[0], senses=[Sense(lemma, "", synset, 0, 0, "") for lemma, synset in senses])


def from_lmf(wordnet: Wordnet, base: Inventory) -> Wordnet | None:
    """With the base's ids for its own. None if hardly any of its synsets is the base's, so that it must stand alone."""
    ilis = pl.Series([synset.ili for synset in wordnet.synsets])
    shared = translate_ilis(ilis, base)
    if shared.count() < 0.1 * len(shared):
        return None
    ids = dict(zip((synset.id for synset in wordnet.synsets), shared, strict=True))
    senses = [sense._replace(synset=ids[sense.synset]) for sense in wordnet.senses]
    if not any(sense.synset for sense in senses):
        return None
    return Wordnet(
        wordnet.name, wordnet.lang, senses=senses, exceptions=wordnet.exceptions, automatic=wordnet.automatic
    )


def write_borrowed(wordnet: Wordnet, base: Inventory, out: Tables) -> None:
    """A sense whose synset is None is left out."""
    if lost := sum(not sense.synset for sense in wordnet.senses):
        note(f"{lost:,} senses of {wordnet.name} name no synset of {base.name}, and are left out.")
    given = pl.DataFrame([tuple(s) for s in wordnet.senses if s.synset], list(Sense._fields), orient="row")
    given = given.with_columns(
        written=pl.Series([bare(lemma).replace("_", " ") for lemma in given["written"]])
    ).unique(["written", "synset"], keep="first", maintain_order=True)
    proper = pl.col("lemmas").list.first().str.contains(r"\p{Lu}")
    facts = base.synsets.select("pos", synset="id", proper=proper)
    senses = (
        given.drop("pos")
        .with_columns(lemma=pl.Series([fold(lemma, wordnet.lang) for lemma in given["written"]]))
        .join(facts, on="synset", maintain_order="left")
    )
    senses = senses.join(_likely_uses(senses, base), on=["lemma", "synset"], maintain_order="left")
    uses = pl.col("uses") + pl.col("tagged")
    senses = senses.select(
        *("pos", "synset", "key"),
        # A capital marks a name, as it does in WordNet, even where every noun has one.
        written=pl.when("proper").then("written").otherwise("lemma"),
        rank=(-uses).rank("ordinal"),
        tagged=uses.floor().cast(pl.Int64),
    )
    words = given.group_by(id="synset").agg(lemmas="written")
    synsets = base.synsets.drop("lemmas").join(words, on="id", how="left", maintain_order="left")
    synsets = synsets.with_columns(pl.col("lemmas").fill_null([]))
    write_tables(
        wordnet, senses := sense_table(senses, wordnet.lang), synsets, base.relations, out, base.name
    )
    doubts = pl.DataFrame(
        list(wordnet.automatic.items()), {"key": pl.String, "ceiling": pl.Float64}, orient="row"
    )
    out.write(
        "doubts",
        senses.join(doubts, on="key", maintain_order="left").select("synset", "ceiling", target="word"),
    )


def _likely_uses(senses: pl.DataFrame, base: Inventory) -> pl.DataFrame:
    """How often the base's texts have each sense, under the words that this lemma seems to translate.

    *Chien* translates *dog* as far as it has the senses in which *dog* is used. So the frump, which a wordnet made
    by machine also gives it, counts for as little as it does for *dog*.
    """
    uses = pl.col("count") + 0.9 / pl.col("rank")
    english = base.senses.select("synset", "word", uses=uses, share=uses / uses.sum().over("word"))
    return (
        senses.select("lemma", "synset")
        .unique(maintain_order=True)
        .join(english, on="synset", maintain_order="left_right")
        .with_columns(pl.col("uses") * pl.col("share").sum().over("lemma", "word"))
        .group_by("lemma", "synset")
        .agg(pl.col("uses").sum().round(4))
    )
