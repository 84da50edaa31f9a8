"""English lemmas by WordNet's own rules (morphy(7WN)), with sense counts to choose between them."""

from functools import cache

import polars as pl

from graphkit.inventory import Inventory

ENDINGS = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
}
CONTRACTIONS = [(form, "v", "be") for form in ("'s", "'re", "'m")] + [
    ("'ve", "v", "have"),
    ("n't", "r", "not"),
]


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
    irregular = inventory.exceptions
    if inventory.lang == "en":
        irregular = irregular.vstack(pl.DataFrame(CONTRACTIONS, irregular.schema, orient="row"))
        guesses += [
            base.filter(pl.col("word").str.ends_with(ending), ~pl.col("word").str.ends_with("ss")).select(
                "folded", pl.col("word").str.strip_suffix(ending) + stem, pos=pl.lit(pos), rule=pl.lit(2)
            )
            for pos, rules in ENDINGS.items()
            for ending, stem in (rule.split(":") for rule in rules.split())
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
