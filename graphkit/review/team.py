"""How far a team has come, how well it agrees, and what a file of decisions did to the others'."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from graphkit.base.ids import split_word_id
from graphkit.review.applying import reviews_of
from graphkit.review.decisions import Decisions
from graphkit.review.log import person
from graphkit.review.opinions import DISPUTED, Opinion, differ, is_late, standing
from graphkit.review.results import Results


class Wording(NamedTuple):
    """A lemma or a definition on which reviewers differ."""

    lang: str
    kind: str
    of: str  # the lemma that is used meanwhile, or the synset
    views: tuple[tuple[str, str], ...]  # each reviewer's


class Reading(NamedTuple):
    """What reading some files did, beside recording their decisions."""

    disputed: int  # links that are disputed now, and were not
    wordings: int  # likewise, lemmas and definitions
    replaced: int  # earlier decisions that the same reviewer's have changed
    unnamed: int  # those of them that had no reviewer, so may have been another person's
    late: int  # decisions that are older than the one that stands
    repeated: int  # steps and rows that had been read before


def progress(results: Results, lang: str) -> dict[str, Any]:
    """Each reviewer's counts, the links that are decided or disputed, and the agreement on the `shared` ones.

    Agreement is on what each reviewer said herself. Settling ends a dispute, and does not make it agreement.
    """
    found = results.decisions()
    histories = [history for word, history in found.histories().values() if word.lang == lang]
    reviewers: dict[str, dict[str, Any]] = {}
    for history in histories:
        for who, opinion in standing([one._replace(settle=False) for one in history]).items():
            row = reviewers.setdefault(
                who, {"reviewer": opinion.reviewer, "accepted": 0, "rejected": 0, "last": ""}
            )
            row["last"] = max(row["last"], opinion.date)
            if opinion.said:
                row[opinion.said] += 1
    own = (standing([one for one in history if not one.settle]).values() for history in histories)
    votes = [Counter(opinion.said for opinion in opinions if opinion.said) for opinions in own]
    shared = [(vote["accepted"], vote["rejected"]) for vote in votes if vote.total() > 1]
    reviews = Counter(said for word, said in reviews_of(results.links(), found).values() if word.lang == lang)
    return {
        "reviewers": [reviewers[who] for who in sorted(reviewers)],
        "decided": reviews.total() - reviews[DISPUTED],
        "disputed": reviews[DISPUTED],
        "shared": len(shared),
        "agreement": pairwise_agreement(shared),
        "alpha": krippendorff_alpha(shared),
    }


def pairwise_agreement(votes: Sequence[tuple[int, int]]) -> float | None:
    """The chance that two reviewers of a link agree, from each link's acceptances and rejections.

    >>> pairwise_agreement([(2, 0), (1, 1)])
    0.5
    """
    differing = [2 * yes * no / ((yes + no) * (yes + no - 1)) for yes, no in votes]
    return round(1 - sum(differing) / len(votes), 4) if votes else None


def krippendorff_alpha(votes: Sequence[tuple[int, int]]) -> float | None:
    """1 less the observed disagreement over that expected by chance. None if all verdicts are the same.

    It allows any number of reviewers, each of whom has judged any of the links. Krippendorff's own example:

    >>> krippendorff_alpha([(1, 1)] * 4 + [(2, 0)] + [(0, 2)] * 5)
    0.0952
    """
    accepted, rejected = sum(yes for yes, _ in votes), sum(no for _, no in votes)
    if not (accepted and rejected):
        return None
    observed = sum(yes * no / (yes + no - 1) for yes, no in votes)
    return round(1 - observed * (accepted + rejected - 1) / (accepted * rejected), 4)


def disputed_wordings(found: Decisions) -> list[Wording]:
    things = [
        (lang, "lemma", lemma, history)
        for (word, _), history in found.spelling_histories().items()
        for lang, lemma, _ in [split_word_id(word)]
    ]
    things += [
        (lang or found.made_in[synset], "definition", synset, history)
        for (lang, synset), history in found.definitions.items()
    ]
    wordings = {
        Wording(
            lang, kind, of, tuple((one.reviewer, one.said) for one in standing(history).values() if one.said)
        )
        for lang, kind, of, history in things
        if differ(history)
    }
    return sorted(wordings)


def disputes(found: Decisions) -> tuple[set[int], set[int]]:
    """The disputed links, and the disputed wordings. Each is known by a row, since its lemma may yet change."""
    histories = found.histories()
    links = (link for link, (_, review) in found.reviews().items() if review == DISPUTED)
    wordings = [*found.spelling_histories().values(), *found.definitions.values()]
    return {histories[link][1][0].order for link in links}, {h[0].order for h in wordings if differ(h)}


def reading(before: tuple[set[int], ...], after: Decisions, bounds: Sequence[int], repeated: int) -> Reading:
    """`before` has the `disputes` that there were. Each file's rows lie between two of the `bounds`."""
    links, wordings = (len(now - old) for now, old in zip(disputes(after), before, strict=True))
    histories: Iterable[list[Opinion]] = (
        *(history for _, history in after.by_link(after.verdicts).values()),
        *(history for kind in (after.spellings, after.definitions, after.gaps) for history in kind.values()),
    )
    replaced: list[Opinion] = []
    late = 0
    for history in (history for history in histories if history[-1].order >= bounds[0]):
        late += sum(one.order >= bounds[0] and is_late(one, history[:at]) for at, one in enumerate(history))
        for old, new in pairwise(standing([one for one in history if one.order < end]) for end in bounds):
            replaced += [one for who, one in old.items() if one.said and new.get(who, one).said != one.said]
    unnamed = sum(not person(one.reviewer) for one in replaced)
    return Reading(links, wordings, len(replaced), unnamed, late, repeated)
