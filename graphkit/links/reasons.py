"""Why a word of the corpus has no link."""

import polars as pl

from graphkit.base.storage import Tables
from graphkit.inventory import Inventory
from graphkit.lexicon.function_words import WORDLIKE
from graphkit.senses.projection import TRUSTED


def why_unaligned(lexicon: Tables, form: str, given: Tables | None = None) -> str:
    """For a folded form or lemma that is paired with no English word. Empty if the corpus does not have it."""
    if "usage" not in lexicon:  # an earlier release kept none
        return ""
    uses = lexicon.read("usage").filter((pl.col("folded") == form) | (pl.col("word") == form))
    if not (count := uses["count"].sum()):
        return ""
    often = "once" if count == 1 else f"{count:,} times"
    listed = given.read("listed").filter(key="function_words")["word"].to_list() if given else []
    if {*uses["folded"], *uses["word"]}.intersection(listed):
        return f"occurs {often}, and your profile lists it under function_words"
    if not pl.Series([form]).str.contains(WORDLIKE).item():
        return f"occurs {often}, but numbers, codes and punctuation are never linked"
    if uses["folded"].is_in(lexicon.read("function_words")["folded"].implode()).any():
        return f"occurs {often}, as a function word: no content word is regularly translated by it"
    return f"occurs {often}, but never translates a content word by itself"


def why_unlinked(lexicon: Tables, inventory: Inventory, source: str) -> str:
    """For a word that is aligned."""
    pairs = lexicon.read("aligned").filter(source=source)
    pairs = pairs.join(inventory.senses, left_on="target", right_on="word", how="semi")
    count = int(pairs["count"].sum())
    if not count:
        return f"{inventory.name} lacks the words that it translates"
    if not pairs["alone"].sum():
        return "it always translates several words at once, as a compound would"
    if pairs["probability"].sum() < 1000 * TRUSTED * count:
        return "its alignments are too unsure"
    if 2 * pairs["name"].sum() > count:
        return "it is a name, and the wordnet's sense of that name would be a coincidence"
    return "none of its surely aligned tokens was tagged, or its links are under --min-confidence"
