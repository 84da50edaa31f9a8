"""Where sentences end: ICU proposes the places, and what it cannot know of abbreviations rules some out."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import accumulate

from icu4py.breakers import SentenceBreaker

from graphkit.languages import base_language, profile

STOPS = ".。．｡।॥۔።։။។།᙮꓿"
MARKS = STOPS + "!?！？؟፧…‼⁇⁈⁉"
ENDS_SENTENCE = re.compile(rf"(?:[{MARKS}]|(?<=[Ά-ώ])[;\u037e])[\s\"'”’“‘«»›)\]）」』]*+$")
CLOSING = ("etc", "Jr")  # abbreviations that often close a sentence
LAST_WORD = re.compile(r"""([^\s"“„«»(\[¿¡/—–’'-]+)\. ?$""")
# ICU looks past numbers and dashes for a capital, and so misses *It rose. 74 percent agree* and *Why? - Because*.
MISSED = re.compile(
    r"""(?i:(?<=[^\W\d]{5})(?<!approx)(?<!aprox))\.["”»]? (?=\d)|[.!?] (?=[-–—] ?[A-ZÀ-ÞА-ЯΑ-Ω¿¡])"""
)
ITEM_LETTER = re.compile(r"\W*[A-Za-z]\. ")
FIRST_WORD = re.compile(r"[\W_]{0,6}(\w+)(\.?)")
WORD = re.compile(r"((?<=[\w,]) )?(\w+)")
NO_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,3}")  # Sr, Mt, Sgt, and Swahili's Bw and Dkt
DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}")  # U.S, z.B
INDIC_INITIALS = re.compile(r"(?:^|\.)[\u0900-\u0963\u0980-\u0b7f]{1,4}$")


def sentence_starters(texts: Iterable[str]) -> set[str]:
    """Capitalised words that are no names: inside sentences, the document more often has them in lower case."""
    counts = Counter(found for text in texts for found in WORD.findall(text))
    return {word for _, word in counts if word.istitle() and counts[" ", word.lower()] > counts[" ", word]}


def sentence_ends(text: str, lang: str, starters: set[str]) -> list[int]:
    """The offsets at which a clean paragraph's second and later sentences start.

    >>> sentence_ends("Er kam am 3. Mai. Dr. Roth auch.", "de", set())
    [18]
    """
    # ICU takes a stop before a small letter for an abbreviation's, which is no clue if all letters are small.
    if text.islower() and len(text.upper()) == len(text):
        text = text.upper()
    greek = re.search("[Ά-ώ];", text)  # its question mark, whatever language was given
    pieces = SentenceBreaker(text, "el" if greek else base_language(lang))
    dandas, ends = "।" in text, [0]
    for proposed in sorted(
        [*accumulate(map(len, pieces)), *(found.end() for found in MISSED.finditer(text))]
    ):
        end = _past_quotes(text, proposed)
        if ends[-1] < end < len(text):
            before, after = text[max(ends[-1], end - 40) : end], text[end : end + 40]
            if _may_start(before, after) and not _is_abbreviated(before, after, lang, starters, dandas):
                ends.append(end)
    return ends[1:]


def _past_quotes(text: str, end: int) -> int:
    """ICU does not tell opening quotation marks from closing ones."""
    if text[end : end + 2] in ("» ", "»", "› ", "” "):  # French puts a space before them
        return end + 2
    while 0 < end < len(text) and text[end - 1] in "“‘「『（《【(¿¡":  # Chinese puts none
        end -= 1
    return end


def _may_start(before: str, after: str) -> bool:
    word = FIRST_WORD.match(after)
    # A list's number or letter belongs to its item.
    if not word or not any(map(str.isalpha, before)) or ITEM_LETTER.fullmatch(before):
        return False
    if before[-1] != " " and before[-1].isascii() and after[0].isascii():  # inside an address
        return False
    # *"Why?" she asked.* Georgian has no capitals, although Unicode calls its letters small.
    goes_on = word[1].islower() and not "ა" <= word[1][0] <= "ჿ" and before[-1] == " "
    return after[0] not in ",;:，、" and not (goes_on and before.rstrip()[-1] not in STOPS)


def _is_abbreviated(before: str, after: str, lang: str, starters: set[str], dandas: bool) -> bool:
    last, following = LAST_WORD.search(before), FIRST_WORD.match(after)
    if not last or not following:
        return False
    word = last[1]
    if word in _abbreviations(lang) or (dandas and INDIC_INITIALS.search(word)):
        return True
    if word in CLOSING:
        return not following[1][0].isupper()
    initial = len(word) == 1 and (word.isupper() or (word.islower() and bool(following[2])))  # J. and z. B.
    if (word.isupper() and before[: last.start()].endswith(("'", "’"))) or (word, base_language(lang)) == (
        "I",
        "en",
    ):
        return False  # *DON'T.* and *So do I.*
    ordinal = profile(lang).ordinal_stops and re.fullmatch(r"\d{1,2}|[IVX]+", word)
    if initial or ordinal or NO_VOWEL.fullmatch(word) or DOTTED.fullmatch(word):
        return following[1] not in starters or bool(following[2])
    return word in ("No", "Nos", "Art", "art", "pp", "p") and following[1].isdigit()


def ends_in_abbreviation(text: str, lang: str) -> bool:
    last = LAST_WORD.search(text[-40:])
    return bool(last and last[1] in _abbreviations(lang))


@cache
def _abbreviations(lang: str) -> frozenset[str]:
    words = {*profile(lang).abbreviations, *profile(lang).titles.split()} - {*CLOSING}
    return frozenset(words | {word.upper() for word in profile(lang).abbreviations if word in words})
