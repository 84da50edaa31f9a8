"""Whether a hyphen at the end of a line belongs to its word, by how the document spells that word elsewhere."""

import re
from collections import Counter

# A vowel sign or a tone mark is no letter to `re`.
LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u0981-\u0dff])"
BROKEN = re.compile(rf"(?<!{LETTER})({LETTER}++)([-\u2010¬])\n(?=({LETTER}++))")
WORD = re.compile(rf"{LETTER}++")
COMPOUND = re.compile(rf"(?<!{LETTER})({LETTER}++)[-\u2010\u2011](?=({LETTER}++))")
# *Ein- und Ausgang*
CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "sowie", "och", "og", "eller", "és"}


def rejoined(paragraphs: list[str]) -> list[str]:
    """Paragraphs with no line feed after a word's hyphen, and no hyphen that only the wrapping put there.

    >>> rejoined(["A trans-\\nlation is a translation, well-\\nknown or not well known."])
    ['A translation is a translation, well-known or not well known.']
    """
    text = "\n\n".join(paragraphs)
    breaks = BROKEN.findall(text)
    if not breaks:
        return [_tight(paragraph) for paragraph in paragraphs]
    text = text.lower()
    words, compounds = Counter(WORD.findall(text)), Counter(COMPOUND.findall(text))
    words.subtract(part.lower() for left, _, right in breaks for part in (left, right))

    def is_one_word(left: str, right: str) -> bool | None:
        if right[0].isupper() and not (left + right).isupper():
            return False
        left, right = left.lower(), right.lower()
        if words[left + right] > 0 or compounds[left, right]:
            return words[left + right] > compounds[left, right]
        return False if words[left] > 0 and words[right] > 0 else None

    # A word that occurs only once goes by the others: some programs break words, and some only at hyphens.
    verdicts = Counter(is_one_word(left, right) for left, _, right in breaks)
    breaks_words = 2 * verdicts[True] + 1 >= verdicts[False]

    def mend(found: re.Match[str]) -> str:
        left, hyphen, right = found.groups()
        verdict = True if hyphen == "¬" else is_one_word(left, right)
        if not verdict and right in CONJUNCTIONS:
            return found[0]
        return left if verdict or (verdict is None and breaks_words) else left + hyphen

    return [_tight(BROKEN.sub(mend, paragraph)) for paragraph in paragraphs]


def _tight(paragraph: str) -> str:
    """*COVID-19* and *10-year*."""
    return re.sub(r"(?<=\w-)\n(?=\d)|(?<=\d-)\n(?=\w)", "", paragraph)
