"""What the rows of `decisions.tsv` come to: each reviewer's say on links, lemmas, definitions and gaps."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from graphkit.base.ids import POS_NAMES, POS_OF_UPOS, split_word_id, word_id
from graphkit.errors import InputError
from graphkit.inventory import Inventory
from graphkit.languages import fold
from graphkit.languages.tags import language_tag, meant_by
from graphkit.review.log import Decision, Rows, in_force, read_log
from graphkit.review.opinions import (
    DISPUTED,
    Opinion,
    agreed,
    differ,
    in_order,
    is_late,
    opinion_of,
    standing,
)
from graphkit.review.rows import at
from graphkit.review.synsets import Synset, Synsets

REVIEWS = {"accept": "accepted", "reject": "rejected", "clear": ""}
GAP = "gap"
PARTS = {pos: pos for pos in POS_NAMES} | {name: pos for pos, name in POS_NAMES.items()} | {"s": "a"}
PARTS |= {upos.lower(): pos for upos, pos in POS_OF_UPOS.items()}

type Link = tuple[str, str]  # a word id and a synset
type Histories = dict[tuple[str, str], list[Opinion]]  # all that was said of each thing, in order


class Word(NamedTuple):
    lang: str
    lemma: str  # as it is written
    pos: str

    @property
    def id(self) -> str:
        return _word_id(self)


@lru_cache(1 << 17)
def _word_id(word: Word) -> str:
    return word_id(word.lang, fold(word.lemma, word.lang), word.pos)


class Move(NamedTuple):
    """What became of a decision on a link that the corpus does not give. `now` is its word, or what that may be."""

    lang: str
    lemma: str
    pos: str
    synset: str
    decision: str
    outcome: str
    now: str


type Said = tuple[Word, str, Opinion]  # of a word in a synset


@dataclass
class Decisions:
    """What the file comes to, in the ids of the workspace's inventory."""

    synsets: Synsets
    verdicts: list[Said] = field(default_factory=list)
    notes: list[Said] = field(default_factory=list)
    lemmas: dict[Link, Word] = field(default_factory=dict)  # by word id, and synset or "" for all
    spellings: Histories = field(default_factory=dict)  # who gave those lemmas, by the same keys
    definitions: Histories = field(
        default_factory=dict
    )  # by language, or "" for a new synset's own; and synset
    gaps: Histories = field(default_factory=dict)  # by language and synset
    made_in: dict[str, str] = field(default_factory=dict)  # the language of each new synset's own definition
    sampled: list[Said] = field(default_factory=list)  # what was said in an audit, on the words as they were
    moves: list[Move] = field(default_factory=list)  # once they have followed their words
    unplaced: int = 0  # rows on synsets that this inventory lacks
    lost: set[str] = field(default_factory=set, compare=False)  # new synsets whose hypernym it lacks
    unloaded: set[str] = field(default_factory=set, compare=False)  # languages that rows name in vain

    def corrected(self, word: Word, synset: str) -> Word:
        """The word that a link belongs to, after any corrections of its lemma."""
        seen = set()
        while self.lemmas and word.id not in seen:
            seen.add(word.id)
            word = self.lemmas.get((word.id, synset)) or self.lemmas.get((word.id, "")) or word
        return word

    def by_link(self, rows: Iterable[Said]) -> dict[Link, tuple[Word, list[Opinion]]]:
        """Each link's corrected word, and what was said of it."""
        found: dict[Link, tuple[Word, list[Opinion]]] = {}
        for written, synset, opinion in rows:
            word = self.corrected(written, synset)
            history = found[word.id, synset][1] if (word.id, synset) in found else []
            history.append(opinion)
            found[word.id, synset] = word, history
        return found

    def histories(self, synset: str = "") -> dict[Link, tuple[Word, list[Opinion]]]:
        """The verdicts `by_link`, or one synset's. To mark a gap is to reject the words accepted for it."""
        found = self.by_link(row for row in self.verdicts if synset in ("", row[1]))
        for (_, concept), (word, history) in found.items():
            if (gaps := self.gaps.get((word.lang, concept))) and any(o.said == "accepted" for o in history):
                against = [gap._replace(said="rejected") for gap in standing(gaps).values() if gap.said]
                history[:] = in_order([*history, *against])
        return found

    def reviews(
        self, others: Iterable[tuple[Word, str]] = (), synset: str = ""
    ) -> dict[Link, tuple[Word, str]]:
        """The word and the review of each decided link, by its corrected word id and its synset.

        Reviewers who differ on a lemma dispute its links. `others` are links with no verdict to check for that.
        """
        links = {(word.id, concept): (word, list[Opinion]()) for word, concept in others}
        spelled, found = self.spelling_histories(), {}
        for link, (word, history) in (links | self.histories(synset)).items():
            review, lemmas = agreed(history), spelled.get(link) or spelled.get((link[0], ""), [])
            if differ(lemmas) and review != "rejected":
                is_settled = any(one.settle and one.order > lemmas[-1].order for one in history)
                review = review if is_settled else DISPUTED
            if review:
                found[link] = word, review
        return found

    def spelling_histories(self) -> Histories:
        """The corrections that lead to each word, in one synset or ("") in all."""

        def end(source: str, scope: str) -> str:
            return self.corrected(Word(*split_word_id(source)), scope).id

        keys: dict[Link, list[Link]] = {}
        for source, scope in self.spellings:
            keys.setdefault((end(source, scope), scope), []).append((source, scope))
        for (word, scope), own in keys.items():
            if scope:
                near = sorted({word, *(end(source, "") for source, _ in own)})
                own += [key for one in near for key in keys.get((one, ""), ()) if end(key[0], scope) == word]
        return {link: in_order(o for key in own for o in self.spellings[key]) for link, own in keys.items()}

    def writings(self) -> dict[tuple[str, str], tuple[str, bool]]:
        """By language and synset: the definition on which the reviewers agree, and whether it is a gap.

        It is none while someone accepts a word for it.
        """
        gaps = {key for key, history in self.gaps.items() if agreed(history)}
        if gaps:
            reviews = self.reviews().items()
            gaps -= {(word.lang, synset) for (_, synset), (word, review) in reviews if review != "rejected"}
        texts = {key: agreed(history, "") for key, history in self.definitions.items() if key[0]}
        keys = sorted(gaps | {key for key, text in texts.items() if text})
        return {key: (texts.get(key, ""), key in gaps) for key in keys}


def read_decisions(path: Path, inventory: Inventory, languages: Sequence[str]) -> Decisions:
    return decisions_in(read_log(path), inventory, languages)


def decisions_in(rows: Rows, inventory: Inventory, languages: Sequence[str]) -> Decisions:
    found = Decisions(Synsets(inventory))
    # A row for French holds for Canadian French too, until French itself is loaded.
    served = cache(lambda lang: meant_by(language_tag(lang), languages) if lang else [""])
    for order, place, row in in_force(rows):
        with at(place):
            if not served(row.lang) and row.decision != "new":
                found.unloaded.add(row.lang)
            for lang in served(row.lang) or [row.lang]:
                take(found, row if lang == row.lang else row._replace(lang=lang), languages, order)
    return found


def word_named(lemma: str, lang: str, pos: str, synset: Synset | None, languages: Sequence[str]) -> Word:
    """The language may be left out where there is only one, and the part of speech where a synset gives it."""
    if not lemma:
        raise InputError("the lemma is missing.")
    lang = _language(lang, lemma, languages)
    part = PARTS.get(pos.lower()) if pos else synset and synset.pos
    if not part:
        raise InputError(f"the part of speech of {lemma!r} is n, v, a or r, not {pos!r}.")
    if synset and part != synset.pos:
        raise InputError(
            f"{lemma!r} is given as {POS_NAMES[part]}, but {synset.name} is {POS_NAMES[synset.pos]}. "
            "Change one, or leave the part of speech empty."
        )
    return Word(lang, lemma, part)


def _language(lang: str, of: str, languages: Sequence[str]) -> str:
    if not lang and len(languages) != 1:
        raise InputError(f"the language of {of!r} is missing. Name one of {', '.join(languages)}.")
    return lang if lang in languages else language_tag(lang) if lang else languages[0]


def synset_of(row: Decision, synsets: Synsets, lost: set[str]) -> Synset | None:
    """An id holds only in the inventory that it is from. In any other, the ILI finds the synset."""
    if row.synset.lower() in synsets.new:
        return synsets[row.synset]
    if row.inventory.lower() not in (
        "",
        synsets.inventory.base_name.lower(),
    ) or row.synset.lower() in lost - {""}:
        return synsets.find(row.ili)
    if not row.synset:
        return synsets[row.ili] if row.ili else None
    found = synsets[row.synset]
    if row.ili and row.ili.lower() != found.ili:
        raise InputError(
            f"{row.synset} and {row.ili} are different synsets. Empty the cell that is out of date."
        )
    return found


def take(found: Decisions, row: Decision, languages: Sequence[str], order: int) -> None:
    """Add what one more row says. `order` is its number in the file."""
    synset = synset_of(row, found.synsets, found.lost)
    if (row.synset or row.ili) and not synset:
        found.unplaced += 1
        found.lost.add(row.new_synset.lower())
    elif row.decision == "new":
        _take_synset(found, row, synset, order)
    elif row.decision in ("define", "gap", "no gap"):
        if not synset:
            raise InputError(f"the synset is missing, which `{row.decision}` needs.")
        said = {"define": row.definition, "gap": GAP, "no gap": ""}[row.decision]
        histories = found.definitions if row.decision == "define" else found.gaps
        key = _language(row.lang, synset.name, languages), synset.id
        histories.setdefault(key, []).append(opinion_of(row, said, order))
    else:
        _take_word(found, row, word_named(row.lemma, row.lang, row.pos, synset, languages), synset, order)


def _take_synset(found: Decisions, row: Decision, hypernym: Synset | None, order: int) -> None:
    name = row.new_synset.lower()
    if not (hypernym and row.definition and re.fullmatch(r"new-[\w-]+", name, re.ASCII)):
        raise InputError(
            "a new synset needs its hypernym under synset, an id such as new-1 under new_synset, and a definition."
        )
    found.made_in.setdefault(name, row.lang)
    if _is_added(found.definitions, ("", name), opinion_of(row, row.definition, order)):
        found.synsets.add(name, hypernym, row.definition)


def _take_word(found: Decisions, row: Decision, word: Word, synset: Synset | None, order: int) -> None:
    scope = synset.id if synset else ""
    if row.decision == "correct":
        if not row.new_lemma:
            raise InputError(f"new_lemma, the right spelling of {row.lemma!r}, is missing.")
        right = word._replace(lemma=row.new_lemma)
        if _is_added(found.spellings, (word.id, scope), opinion_of(row, right.lemma, order)):
            found.lemmas.pop((right.id, scope), None)  # she may be changing it back
            found.lemmas[word.id, scope] = right
    elif not synset:
        raise InputError(f"the synset of {row.lemma!r} is missing.")
    elif row.decision in REVIEWS:
        found.verdicts.append((word, scope, opinion_of(row, REVIEWS[row.decision], order)))
    if row.decision == "note" or (synset and row.note):
        # To settle a link is not to strike out what others wrote of it.
        found.notes.append((word, scope, opinion_of(row, row.note, order)._replace(settle=False)))
    if row.audit:
        found.sampled.append((word, scope, opinion_of(row, row.decision, order)))


def _is_added(histories: Histories, key: tuple[str, str], opinion: Opinion) -> bool:
    """Add it to its history, and say whether it is the latest word there."""
    history = histories.setdefault(key, [])
    history.append(opinion)
    return not is_late(opinion, history[:-1])
