"""The one rule by which words are stored and looked up."""

import unicodedata

POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
POS_OF_UPOS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}


def base_language(lang: str) -> str:
    """`pt` for `pt-BR`."""
    return lang.partition("-")[0]


def fold(word: str, lang: str) -> str:
    """Lower case, composed accents, straight apostrophes and single spaces.

    Not `casefold`: a user who types *Straße* or *λόγος* in Cypher should find them spelled so.
    """
    if word.isascii() and word.isalpha() and "I" not in word:  # most words, quickly
        return word.lower()
    word = unicodedata.normalize("NFC", word).replace("İ", "i").replace("’", "'")
    if base_language(lang) in ("tr", "az"):
        word = word.replace("I", "ı")
    parts = word.lower().replace("_", " ").split() or [word]
    return " ".join(part[:-1] + "ς" if len(part) > 1 and part.endswith("σ") else part for part in parts)


def word_id(lang: str, lemma: str, pos: str) -> str:
    """The id of a word's node, from its folded lemma: `fr:rive:n`."""
    return f"{lang}:{lemma}:{pos}"


def split_word_id(word: str) -> tuple[str, str, str]:
    """Language, lemma and part of speech. The lemma may hold colons of its own."""
    lang, _, rest = word.partition(":")
    return lang, rest[:-2], rest[-1]
