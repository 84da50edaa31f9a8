"""Let decisions follow their words when lemmas change: from *bil* to *bilmek*, or from *ijoba* to *ìjọba*.

The file is never rewritten. Each time that it is read, a decision on a link that its lemma cannot have is given to
the word that has that lemma among its forms, or has its tokens. Where that would be a guess, the decision stays and
is listed.
"""

import re
from collections.abc import Collection
from dataclasses import replace

from graphkit.base.ids import split_word_id
from graphkit.review.decisions import Decisions, Link, Move, Word
from graphkit.review.opinions import DISPUTED, Opinion, agreed, in_order, standing
from graphkit.review.words import Counts, Words

FOLLOWED, OVERRULED, KEPT, UNMATCHED = "followed", "overruled", "kept", "unmatched"
CLEARLY = 2 / 3  # the share of a form's tokens with a link that one word must have, to take that link over
WHOLLY = 0.9  # and of all its tokens, to take over what no link points to
ALIKE = 5  # first letters that make a word worth suggesting


def follow(decisions: Decisions, words: Words, own: Collection[str] = ()) -> Decisions:
    """The decisions on today's words, with their `moves`. The word ids in `own` are a person's, and stay."""
    if not ((said := [*decisions.verdicts, *decisions.notes]) or decisions.lemmas):
        return decisions
    synsets = {synset for _, synset, _ in said} | {synset for _, synset in decisions.lemmas}
    named = {word.id for word, _, _ in said} | {source for source, _ in decisions.lemmas}
    linkable, heirs = words.linkable(synsets), words.heirs(named)
    found = replace(decisions, lemmas=dict(decisions.lemmas), moves=[])
    _follow_corrections(found, words, linkable, heirs)
    _follow_verdicts(found, words, linkable, heirs, own)
    loaded = {source.partition(":")[0] for source in words.tokens}
    return replace(found, moves=sorted(move for move in found.moves if move.lang in loaded))


def heir_of(source: str, forms: Counts, linked: Counts, words: Words) -> str | None:
    """The word that has taken over a link of `source`. It has it among its `forms`, and may be so `linked`."""
    shares = {word: min(count, linked[word]) for word, count in forms.items() if word in linked}
    heir = _dominant(shares, CLEARLY)
    return heir if heir and not _is_part(source, heir, words) else None


def _dominant(shares: Counts, share: float) -> str | None:
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= share * sum(shares.values()) else None


def _is_part(source: str, whole: str, words: Words) -> bool:
    """Whether it is half of a multiword or a compound. A stem is not: *bil* is no word beside *bilmek*."""
    part, lemma = split_word_id(source)[1], split_word_id(whole)[1]
    pieces, more = re.split("[ -]", part), re.split("[ -]", lemma)
    if "".join(pieces) == "".join(more):  # the same word, spaced otherwise
        return False
    return len(more) > len(pieces) or (part in lemma and source in words.tokens)


def _follow_corrections(
    found: Decisions, words: Words, linkable: dict[str, Counts], heirs: dict[str, Counts]
) -> None:
    spelled = {right.id for right in found.lemmas.values()}
    for (source, synset), right in list(found.lemmas.items()):
        linked, forms = linkable.get(synset, {}) if synset else words.tokens, heirs.get(source, {})
        # The middle of a chain of corrections is a person's word, and no word of the corpus.
        if source in linked or source in spelled or right.id in forms or (right.id in linked and not forms):
            continue
        old, heir = Word(*split_word_id(source)), heir_of(source, forms, linked, words)
        # A correction of one rare form must not rename all the tokens that it has been pooled with.
        if (
            heir
            and 2 * forms[heir] >= words.tokens[heir]
            and forms[heir] >= WHOLLY * sum(forms.values())
            and not (heir in spelled or (heir, synset) in found.lemmas)
        ):
            found.lemmas[heir, synset] = right
            found.moves.append(Move(*old, synset, "correct", FOLLOWED, words.word(heir).lemma))
        else:
            found.moves.append(Move(*old, synset, "correct", UNMATCHED, _near(source, forms, {}, words)))


def _follow_verdicts(
    found: Decisions,
    words: Words,
    linkable: dict[str, Counts],
    heirs: dict[str, Counts],
    own: Collection[str],
) -> None:
    def link_of(word: Word, synset: str) -> Link:
        return found.corrected(word, synset).id, synset

    judged = found.by_link(found.verdicts)
    histories = {link: history for link, (_, history) in judged.items()}
    reviews = {link: agreed(history) for link, history in histories.items()}
    respelled = {source for source, _ in found.lemmas}
    possible = {
        link_of(words.word(source), synset) if source in respelled else (source, synset)
        for synset, linked in linkable.items()
        for source in linked
    }
    hers = {(right.id, synset) for (_, synset), right in found.lemmas.items()} | {(word, "") for word in own}
    strays = [link for link, review in reviews.items() if review and link not in possible]
    noted = found.by_link(found.notes).keys() - possible - histories.keys()
    free = {link for link in (*strays, *noted) if link not in hers and (link[0], "") not in hers}
    moved = _destinations(sorted(free), words, linkable, heirs)
    # That *pomme de terre* is a potato does not make *pomme* one.
    parts = set(words.former.filter("part").select("old", "source").rows())
    targets = {
        link: target
        for link, heir in moved.items()
        if reviews.get(link) != "accepted" or (link[0], heir) not in parts
        if not _is_meant(
            histories.get(link, []), histories.get(target := link_of(words.word(heir), link[1]), [])
        )
    }
    arriving: dict[Link, list[Link]] = {}
    for link, target in targets.items():
        arriving.setdefault(target, []).append(link)
    merged = {
        target: _merged(histories.get(target, []), [histories.get(link, []) for link in links])
        for target, links in arriving.items()
    }

    for link in strays:
        (word, _), synset, review = judged[link], link[1], reviews[link]
        decided = *word, synset, review if review == DISPUTED else review.removesuffix("ed")
        if link in targets:
            outcome = FOLLOWED if agreed(merged[targets[link]]) in (review, DISPUTED) else OVERRULED
            found.moves.append(Move(*decided, outcome, words.word(moved[link]).lemma))
        elif review == "rejected" or (link in free and synset not in found.synsets.new):
            near = _near(link[0], heirs.get(link[0], {}), linkable.get(synset, {}), words)
            found.moves.append(Move(*decided, UNMATCHED if review == "rejected" else KEPT, near))
    if targets:
        now = {link: words.word(moved[link]) for link in targets}
        gone = targets.keys() | merged.keys()
        found.verdicts = [row for row in found.verdicts if link_of(*row[:2]) not in gone] + [
            (now[links[0]], target[1], opinion)
            for target, links in arriving.items()
            for opinion in merged[target]
        ]
        found.notes = [
            (now.get(link_of(word, synset), word), synset, one) for word, synset, one in found.notes
        ]


def _is_meant(old: list[Opinion], new: list[Opinion]) -> bool:
    """Whether someone accepted this spelling after she had rejected the corpus's, so means it as it stands."""
    theirs = standing(new)
    return any(
        one.said == "accepted"
        and who in theirs
        and theirs[who].said == "rejected"
        and theirs[who].order < one.order
        for who, one in standing(old).items()
    )


def _merged(own: list[Opinion], arriving: list[list[Opinion]]) -> list[Opinion]:
    """A link's history, with those that follow to it. Each reviewer's verdicts are weighed by themselves."""
    history = in_order(one for part in (own, *arriving) for one in part)
    direct, old = standing(own), [standing(part) for part in arriving]
    for who, last in standing(history).items():
        if hers := [part[who] for part in old if who in part and part[who].said]:
            # A rejection may have been of the old form alone, so an acceptance outweighs it.
            best = min(hers, key=lambda one: one.said)
            if who in direct and (direct[who].said or direct[who].order > max(one.order for one in hers)):
                best = direct[who]
            if best.said != last.said and not last.settle:
                history.append(best._replace(order=history[-1].order, settle=False, from_page=False))
    return history


def _destinations(
    links: list[Link], words: Words, linkable: dict[str, Counts], heirs: dict[str, Counts]
) -> dict[Link, str]:
    moved = {
        (source, synset): heir
        for source, synset in links
        if (heir := heir_of(source, heirs.get(source, {}), linkable.get(synset, {}), words))
    }
    # A sense that she added has no link to go by. It follows where the word is gone, and its other decisions went.
    went = {(source, heir) for (source, _), heir in moved.items()}
    for source, synset in links:
        whole = _dominant(heirs.get(source, {}), WHOLLY)
        if whole and (source, whole) in went and source not in words.tokens:
            moved.setdefault((source, synset), whole)
    return moved


def _near(source: str, forms: Counts, linked: Counts, words: Words) -> str:
    """The words that she may have meant: those with its tokens or its form, and like words with the link."""
    lang, lemma, _ = split_word_id(source)
    others = {word: other for word in linked for own, other, _ in [split_word_id(word)] if own == lang}
    alike = [
        word
        for word, other in others.items()
        if lemma in other
        or lemma.startswith(other)
        or other in re.split("[ -]", lemma)
        or other[:ALIKE] == lemma[:ALIKE]
    ]
    later = words.former.filter(old=source).sort("count", descending=True, maintain_order=True)["source"]
    return ", ".join(words.word(word).lemma for word in list(dict.fromkeys([*alike, *later, *forms]))[:3])
