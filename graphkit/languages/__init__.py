"""What is particular to a language: its profile, which is a table in `profiles.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from graphkit.languages.characters import one_encoding, straight


@dataclass(frozen=True)
class Profile:
    """The defaults are the general profile."""

    # Word breaks. Abbreviations keep their stop.
    abbreviations: Sequence[str] = ("Mrs", "Mr", "Ms", "Dr", "Prof", "Jr", "St", "etc", "vs")
    clitics: Sequence[str] = ()  # patterns whose groups split off. Each splits what the one before left last
    whole: Sequence[str] = ()  # words that they leave alone
    fused: Sequence[str] = ()  # words that they split although there is no apostrophe or hyphen
    # A pattern for words that start or end with an apostrophe. Others are learned from the text, unless `quotes_only`.
    elided: str = "^$"
    quotes_only: bool = False
    # Sentence breaks. CLDR's lists of abbreviations hold ordinary words too, and lose 7% of German's breaks.
    titles: str = ""  # more abbreviations, which stand before a name or a number, with spaces between
    ordinal_stops: bool = False  # *the 3rd* is written `3.`
    # Spelling.
    respellings: Sequence[Sequence[str]] = ()  # patterns and their replacements, for decomposed text (NFD)
    folds: Mapping[str, str] = field(default_factory=dict)  # replacements, made before lower-casing
    ligatures: Mapping[str, str] = field(
        default_factory=dict
    )  # and the letters that are often typed for them
    # Lemmas, as a translation.
    lemmatiser: str = ""  # simplemma's code, if it is not the language's own
    # By part of speech: patterns for a stem, each with what makes it a citation form. The first that matches counts.
    citation: Mapping[str, Sequence[Sequence[str]]] = field(default_factory=dict)
    # Lemmas and parts of speech, as the wordnet's language.
    endings: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by part of speech: "ies:y"
    grammar: Mapping[str, str] = field(default_factory=dict)  # with no tagger: by UPOS, the function words
    uninflected: str = "^$"  # a pattern for forms that only look as if they had an ending
    doubling: str = "^$"  # for lemmas that double their last letter before an ending
    ungraded: str = "^$"  # for adjectives that seldom take an ending
    unaccented: bool = False  # the wordnet leaves accents out
    contractions: Sequence[Sequence[str]] = ()  # two folded tokens, and the two that they are read as
    expansions: Mapping[str, str] = field(default_factory=dict)  # abbreviations, and what they are read as
    prefixes: Sequence[str] = ()  # that are no words before a hyphen
    before_infinitives: Sequence[str] = ()
    roughly: Sequence[str] = ()  # function words that are adverbs before a number
    minor_words: Sequence[str] = ()  # that have no capital in a headline
    irregular: Sequence[Sequence[str]] = ()  # form, part of speech and lemma, beyond the wordnet's own
    copula: str = ""
    offensive: Sequence[str] = ()  # the names of such synsets, where the wordnet does not say so itself
    articles: Sequence[str] = ()
    locatives: Sequence[str] = ()  # words that mostly stand before places
    unlisted: str = (
        "^$"  # a pattern for common words that wordnets leave out, and that pass for content words
    )
    pos_tagger: str = ""  # a file in `models`
    multiwords: str = ""  # a file there with the weights of `corpus.idioms`
    particles: Sequence[str] = ()  # that may follow their verb's object: *turn it off*
    complements: Sequence[str] = ()  # that open a fixed phrase there: *take it into account*


def base_language(lang: str) -> str:
    """`pt` for `pt-BR`."""
    return lang.partition("-")[0]


@cache
def profile(lang: str) -> Profile:
    """The profile of a language. One that has none gets the general profile.

    >>> profile("az").folds, profile("yo") == Profile()
    ({'I': 'ı'}, True)
    """
    own = dict(_tables().get(lang) or _tables().get(base_language(lang), {}))
    return Profile(**_tables().get(own.pop("like", ""), {}) | own)


def model_files() -> list[str]:
    """The files in `models` that some profile names."""
    named = [(one.pos_tagger, one.multiwords) for one in map(profile, _tables())]
    return [name for names in named for name in names if name]


@cache
def _tables() -> dict[str, dict]:
    return tomllib.loads(Path(__file__).with_name("profiles.toml").read_text("utf-8"))


_compiled = cache(re.compile)


@lru_cache(1 << 16)
def respell(word: str, lang: str) -> str:
    """A word as it should be printed: each letter in the encoding that the language uses, and its case kept.

    >>> respell("Şcoală", "ro"), respell("khoá", "vi"), respell("‘ya’ya", "ha"), respell("ʻohana", "haw")
    ('Școală', 'khóa', "'ya'ya", 'ʻohana')
    """
    word = word if word.isascii() and "`" not in word else one_encoding(word)
    for pattern, replacement in profile(lang).respellings:
        if _compiled(pattern).search(decomposed := unicodedata.normalize("NFD", word)):
            word = unicodedata.normalize("NFC", re.sub(pattern, replacement, decomposed))
    return word


def fold(word: str, lang: str) -> str:
    """The one spelling under which a word is stored and looked up.

    It is `respell`ed, with lower case, single spaces, and `'` for all that looks like it. This is not `casefold`:
    a user who types *Straße* or *λόγος* in Cypher should find them spelled so.

    >>> fold("Pomme_de_Terre", "fr"), fold("IRMAK", "tr")
    ('pomme de terre', 'ırmak')
    """
    folds = profile(lang).folds
    if not (folds or profile(lang).respellings) and word.isascii() and word.isalpha():  # most words, quickly
        return word.lower()
    word = straight(respell(word, lang)).replace("İ", "i")
    for old, new in folds.items():
        word = word.replace(old, new)
    if word.isalpha() and not word.endswith("σ"):
        return word.lower()
    parts = word.lower().replace("_", " ").split() or [word]
    return " ".join(part[:-1] + "ς" if len(part) > 1 and part.endswith("σ") else part for part in parts)


def spellings(word: str, lang: str) -> list[str]:
    """The ways in which a folded word is typed.

    >>> spellings("soeur", "fr"), spellings("sœur", "fr"), spellings("boer", "nl")
    (['soeur', 'sœur'], ['soeur', 'sœur'], ['boer'])
    """
    found = {word}
    for ligature, letters in profile(lang).ligatures.items():
        found |= {word.replace(ligature, letters), word.replace(letters, ligature)}
    return sorted(found)
