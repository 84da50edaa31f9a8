"""Fill the blank in a translation with the best equivalent of a word (section 5.1)."""

import re

import polars as pl

from graphkit.base.choices import RULES, check_choice
from graphkit.base.ids import lemma_of
from graphkit.base.progress import note
from graphkit.base.schemas import SENTENCES
from graphkit.corpus.formats.shards import cleaned
from graphkit.corpus.tokens import analyse
from graphkit.errors import InputError
from graphkit.induction.choosing import choose
from graphkit.induction.contexts import new_context
from graphkit.induction.senses import Direction, Induced
from graphkit.induction.spotting import find_words, spell
from graphkit.induction.texts import guess_language
from graphkit.languages import fold
from graphkit.lexicon.function_words import mark_content

BLANK = re.compile(r"(?<![^\W_])_+(?![^\W_])|_{2,}|\[(?:\.\.\.|…)\]")
FILLER = "blank0blank"  # one token in any language, and no language's word


def select(
    induced: Induced,
    sentence: str,
    translation: str,
    word: str | None,
    lang: str | None,
    to: str | None,
    rule: str,
) -> pl.DataFrame:
    """word, translation, score, count, and whether each equivalent is in the chosen `sense`; the best first."""
    check_choice("rule", rule, RULES)
    sentence, translation = cleaned(
        pl.Series([t.encode(errors="replace").decode() for t in (sentence, translation)])
    )
    if not sentence:
        raise InputError("The sentence is empty. Give a sentence, and then its translation with a blank.")
    filled, blanks = BLANK.subn(f"{FILLER} ", translation)
    if blanks != 1:
        raise InputError(f"The translation has {blanks} blanks. Mark the one word to be filled in with ___.")
    direction = _direction(induced, sentence, translation, lang, to)
    senses = direction.senses
    own, translated = _tokens(induced, sentence, direction), _tokens(induced, filled, direction.reverse)
    blank = translated.filter(pl.col("folded").str.contains(FILLER)).head(1)
    words = spell(own, find_words(own, senses), form="folded")
    if word:
        instance = _named(words, word, direction)
    else:
        place = (blank["token"].item() + 0.5) / translated.height * own.height - 0.5
        instance = _untranslated(words, translated, place, direction)
        note(f"The blank is taken to translate {instance['form'].item()!r}. If that is wrong, give --word.")

    gap = blank.select("sentence", instance=pl.lit(instance["instance"]), first="token", last="token")
    contexts = {
        "own": new_context(own, instance, senses.vocabulary),
        "translated": new_context(translated, gap, senses.other.vocabulary, blank=True),
    }
    members = senses.read("members")
    choice = choose(rule, senses, induced.inventory, members, instance, contexts)
    if choice.senses.is_empty():
        raise InputError(
            f"The sentence shares no feature with any sense of {instance['lemma'].item()!r}, so the paper's rule "
            "has no answer. The default rule always has one."
        )
    sense = members.join(choice.senses, on="cluster", how="semi")["pair"]
    return choice.ranking.join(senses.read("lexicon"), on="pair", maintain_order="left").select(
        word=lemma_of("word"),
        translation=lemma_of("equivalent"),
        score=pl.col("score").round(4),
        count="count",
        in_sense=pl.col("pair").is_in(sense.implode()),
    )


def _direction(
    induced: Induced, sentence: str, translation: str, lang: str | None, to: str | None
) -> Direction:
    english = induced.english
    if lang:
        lang = induced.language(lang)
    elif to:
        lang = guess_language(
            induced, sentence, induced.languages if induced.language(to) == english else [english]
        )
    else:
        lang = guess_language(induced, sentence, [english, *induced.languages])
    to = to or guess_language(induced, translation, induced.languages if lang == english else [english])
    return induced.directions_from(lang, to)[0]


def _tokens(induced: Induced, text: str, direction: Direction) -> pl.DataFrame:
    sentences = pl.DataFrame({"sentence": [0], "text": [text]}, SENTENCES)
    return mark_content(
        analyse(sentences, induced.analyses[direction.lang]), direction.senses.read("function_words")
    )


def _named(words: pl.DataFrame, word: str, direction: Direction) -> pl.DataFrame:
    """The first use of `word`, which is a form or a lemma."""
    folded = fold(word, direction.lang)
    found = words.filter((pl.col("form") == folded) | (pl.col("lemma") == folded))
    if found.is_empty():
        listed = ", ".join(words["form"].unique(maintain_order=True)) or "none"
        raise InputError(f"{word!r} is not one of the sentence's content words, which are: {listed}.")
    if found["entry"].null_count() == found.height:
        raise InputError(f"The corpora have no {direction.to} translation of {word!r} as it is used here.")
    return found.drop_nulls("entry").head(1)


def _untranslated(
    words: pl.DataFrame, translated: pl.DataFrame, place: float, direction: Direction
) -> pl.DataFrame:
    """Of the words that the translation seems to lack, the nearest to the `place` of the blank."""
    present = find_words(translated, direction.senses.other)["lemma"]
    present = pl.concat([present, translated["word"], translated["folded"]])
    rendered = direction.senses.read("lexicon").filter(lemma_of("equivalent").is_in(present.implode()))
    known = words.drop_nulls("entry")
    if known.is_empty():
        raise InputError(f"The corpora have no {direction.to} translation of any word in the sentence.")
    distance = (pl.col("first") - place).abs()
    return known.sort(pl.col("entry").is_in(rendered["entry"].implode()), distance, "first").head(1)
