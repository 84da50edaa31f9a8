"""Lemmas in the wordnet's language, by its exceptions, its profile's endings and a lemmatiser. Counts choose."""

from functools import cache

import polars as pl

from graphkit.corpus.source_words import look_up
from graphkit.corpus.word_types import Index
from graphkit.inventory import Inventory
from graphkit.languages import profile

OWN, IRREGULAR, REGULAR = range(3)


@cache
def entries(inventory: Inventory) -> pl.DataFrame:
    """word (the lemma), pos, and how often it is tagged in running text."""
    return inventory.senses.group_by(pl.col("lemma").alias("word"), "pos").agg(pl.col("count").sum())


@cache
def entry_index(inventory: Inventory) -> Index:
    return Index(entries(inventory), "word", "pos")


def unaccented(words: pl.Expr) -> pl.Expr:
    return words.str.normalize("NFD").str.replace_all(r"[\u0300-\u036f]", "")


def readings(forms: pl.Series, inventory: Inventory) -> pl.DataFrame:
    """folded, pos, word and count: the likeliest entry for each folded form in each part of speech.

    >>> from graphkit.inventory import load_inventory
    >>> readings(pl.Series(["fined", "cafés"]), load_inventory()).sort("folded")["word"].to_list()
    ['cafe', 'fine']
    """
    rules, word, pos, rule = profile(inventory.lang), pl.col("word"), pl.col("pos"), pl.col("rule")
    base = _spellings(forms.unique(), inventory.lang)
    irregular = inventory.exceptions.vstack(
        pl.DataFrame(rules.irregular, inventory.exceptions.schema, orient="row")
    )
    inflected = base.filter(~word.str.contains(rules.uninflected))
    guesses: list[pl.DataFrame | pl.LazyFrame] = [
        base.join(pl.DataFrame({"pos": list("nvar")}), how="cross").with_columns(rule=OWN, undoubled=False),
        base.join(irregular, left_on="word", right_on="form").select(
            "folded", word="lemma", pos="pos", rule=IRREGULAR, undoubled=False
        ),
    ]
    if not rules.pos_tagger:  # English needs no more than WordNet's own rules
        guesses += _lemmatised(base["folded"].unique(), inventory.lang)
    for part, endings in rules.endings.items():
        for ending, stem in (pair.split(":") for pair in endings):
            lemma = word.str.strip_suffix(ending) + stem
            # *rap* would have made *rapped*, so *raped* is from *rape*.
            undoubled = lemma.str.contains(rules.doubling) & (not stem and ending[0] in "ei")
            guesses.append(
                inflected.lazy()
                .filter(word.str.ends_with(ending), word.str.len_chars() + len(stem) > len(ending) + 1)
                .select("folded", lemma, pos=pl.lit(part), rule=REGULAR, undoubled=undoubled)
            )
    found = entry_index(inventory).join(pl.concat(guess.lazy() for guess in guesses).collect())
    # *years* is an entry but is mostly *year*; *seed* is never *see*, and *better* has senses of its own.
    doubtful = (rule == REGULAR) & (pos != "n") | (rule == IRREGULAR) & (pos == "r")
    # A *presenter* is not more *present*.
    nouns = found.filter(rule=OWN, pos="n")["folded"].implode()
    agent = (
        (rule == REGULAR) & (pos == "a") & word.str.contains(rules.ungraded) & pl.col("folded").is_in(nouns)
    )
    return (
        found.filter(~agent)
        .sort(doubtful, "undoubled", -pl.col("count"), "rule", word != pl.col("folded"), "word")
        .unique(["folded", "pos"], keep="first")
        .select("folded", "pos", "word", "count")
    )


def _lemmatised(forms: pl.Series, lang: str) -> list[pl.DataFrame]:
    """The lemmatiser does not say in which part of speech."""
    if (found := look_up(pl.DataFrame({"plain": forms, "folded": forms}), lang)) is None:
        return []
    lemmas = found.select(folded="plain", word="its_word")
    return [lemmas.with_columns(pos=pl.lit(pos), rule=IRREGULAR, undoubled=False) for pos in "nva"]


def _spellings(forms: pl.Series, lang: str) -> pl.DataFrame:
    """folded, and each `word` under which the wordnet may have it."""
    word = pl.col("word")
    base = pl.DataFrame({"folded": forms, "word": forms})
    if profile(lang).unaccented:
        accented = base.filter(word.str.len_bytes() > word.str.len_chars(), word.str.len_chars() > 3)
        base = base.vstack(accented.with_columns(unaccented(word)))
    hyphenated = base.filter(word.str.contains(r"\D-|-\D"))  # the score *1-0* is not ten
    return pl.concat([base, *(hyphenated.with_columns(word.str.replace_all("-", gap)) for gap in (" ", ""))])
