"""The marks that give a menu item its key: `_` in GTK, `&` in Qt and Windows, `~` in LibreOffice.

No file says which it uses, and the same characters stand in `snake_case` and `AT&T`. So a message and its
translations are judged together.
"""

import re
from collections.abc import Sequence
from html.entities import html5

from graphkit.corpus.lemmatiser import is_listed

MARKS = "_&~"
APPENDED = re.compile(r" ?[(（] ?[_&~][a-zA-Z0-9][)）]")  # 開く(_O), where the script has no such key
# Anything but spaces and the rest of ASCII's punctuation, since \w would cut Hindi at its vowel signs.
WORD = re.compile(r"[^\s!-%'-/:-@\[-^`{-}]+")
CODE_BEFORE = re.compile(r"(?<=[$@%={`\\])|(?<=\w\.)|(?<=/)~")
CODE_AFTER = re.compile(r"[;=`}@]|\(\)|\.[a-z]")


def without_mnemonics(texts: Sequence[str]) -> list[str]:
    """A message and its translations without their marks.

    >>> without_mnemonics(["Ope_n file_name at AT&T", "AT&T で file_name を開く(_N)"])
    ['Open file_name at AT&T', 'AT&T で file_name を開く']
    """
    texts = list(texts)
    for mark in MARKS:
        if any(mark in text for text in texts):
            texts = _without_mark(texts, mark)
    return texts


def _without_mark(texts: list[str], mark: str) -> list[str]:
    def copied(word: str) -> bool:
        whole = re.compile(f"(?<![a-zA-Z]){re.escape(word)}(?![a-zA-Z])")  # _name is not in Farb_name
        return sum(bool(whole.search(text)) for text in texts) > 1

    def is_appended(key: str) -> bool:
        return mark in key and not (key.islower() and copied(key.strip(" (（)）")))  # not free(&p)

    bare = [APPENDED.sub(lambda key: "" if is_appended(key[0]) else key[0], text) for text in texts]
    possible = [_possible(text, mark) if text == old else [] for text, old in zip(bare, texts, strict=True)]
    if any(len(words) > 20 for words in possible):
        return bare  # a listing, whose words would take long to compare
    sure = [[word for word in words if _is_sure(word[0], mark, copied(word[0]))] for words in possible]
    # A message has one key at most. If it has one in any language, then fi_chier is no identifier.
    if bare == texts and not any(len(words) == 1 for words in sure):
        return texts
    for side, text in enumerate(bare):
        words = sure[side] or [word for word in possible[side] if not copied(word[0])]
        if len(words) == 1:
            at = text.index(mark, words[0].start())
            bare[side] = text[:at] + text[at + 1 :]
    return bare


def _possible(text: str, mark: str) -> list[re.Match[str]]:
    """The words that have one mark, before a letter or digit, and are not plainly code or a name."""
    words = [word for word in WORD.finditer(text) if mark in word[0]]
    if mark == "_" and any(re.search(r"[^_]_$", word[0]) for word in words):
        return []  # _stressed words_
    return [
        word
        for word in words
        if word[0].count(mark) == 1
        and re.search(r"~[^\W\d_]|[_&][^\W_]", word[0])  # ~5 is "about 5"
        and not re.search(r"[A-Z]&[A-Z](?![a-z])", word[0])  # R&D
        and not CODE_BEFORE.match(text, word.start())
        and not CODE_AFTER.match(text, word.end())
    ]


def _is_sure(word: str, mark: str, copied: bool) -> bool:
    """Whether a word shows by itself that its mark is a mnemonic. Translators copy identifiers."""
    before, after = word.split(mark)
    joined = before + after
    if not before:
        # &copy is an entity that lost its semicolon.
        return (
            after.istitle()
            or (after.isupper() and len(after) < 4)
            or not (copied or len(after) == 1 or after in html5)
        )
    if joined.istitle():
        return not copied or _is_english(joined)
    # fi_le is a word cut in two, and file_name is two words.
    two_words = all(len(part) > 2 and _is_english(part) for part in (before, after)) and len(joined) > 6
    return not copied and not two_words and _is_english(joined)


def _is_english(word: str) -> bool:
    return is_listed(word.lower(), "en")
