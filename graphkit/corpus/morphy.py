"""Lemmas in the wordnet's language, by its exceptions and its profile's endings. Sense counts choose between them."""

from functools import cache

import polars as pl

from graphkit.inventory import Inventory
from graphkit.languages import profile


@cache
def entries(inventory: Inventory) -> pl.DataFrame:
    """word (the lemma), pos, and how often it is tagged in running text."""
    return inventory.senses.group_by(pl.col("lemma").alias("word"), "pos").agg(pl.col("count").sum())


def readings(forms: pl.Series, inventory: Inventory) -> pl.DataFrame:
    """folded, pos, word and count: the likeliest entry for each folded form in each part of speech."""
    base = pl.DataFrame({"folded": forms}).unique().lazy().with_columns(word="folded")
    hyphenated = base.filter(pl.col("word").str.contains("-"))
    respelled = [hyphenated.with_columns(pl.col("word").str.replace_all("-", gap)) for gap in (" ", "")]
    base = pl.concat([base, *respelled])
    guesses = [base.select("folded", "word", pos=pl.lit(pos), rule=pl.lit(0)) for pos in "nvar"]
    rules, word = profile(inventory.lang), pl.col("word")
    irregular = inventory.exceptions.vstack(
        pl.DataFrame(rules.irregular, inventory.exceptions.schema, orient="row")
    )
    guesses += [
        base.filter(word.str.ends_with(ending), ~word.str.contains(rules.uninflected)).select(
            "folded", word.str.strip_suffix(ending) + stem, pos=pl.lit(pos), rule=pl.lit(2)
        )
        for pos, endings in rules.endings.items()
        for ending, stem in (rule.split(":") for rule in endings)
    ]
    irregular_forms = base.join(irregular.lazy(), left_on="word", right_on="form")
    guesses.append(irregular_forms.select("folded", word="lemma", pos="pos", rule=pl.lit(1)))
    # *years* is an entry but is mostly *year*; *seed* is never *see*, and *better* has senses of its own.
    doubtful = (pl.col("rule") == 2) & (pl.col("pos") != "n") | (pl.col("rule") == 1) & (pl.col("pos") == "r")
    return (
        pl.concat(guesses)
        .collect()
        .join(entries(inventory), on=["word", "pos"])
        .sort(doubtful, -pl.col("count"), "rule", pl.col("word") != pl.col("folded"), "word")
        .unique(["folded", "pos"], keep="first")
        .select("folded", "pos", "word", "count")
    )
