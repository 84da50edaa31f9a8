"""What several reviewers' words on one thing come to. The thing is a link, a lemma, a definition or a gap."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graphkit.base.choices import UNNAMED
from graphkit.review.log import NAMES, PAGE, Decision, person, utc

DISPUTED = "disputed"


class Opinion(NamedTuple):
    said: str  # a review, a lemma or a text. Empty withdraws her earlier one
    reviewer: str
    date: str
    order: int  # its row's number in the file
    settle: bool = False
    from_page: bool = False
    audit: str = ""


def opinion_of(row: Decision, said: str, order: int) -> Opinion:
    settles = bool(row.settle) and NAMES.get(row.settle.lower()) != "reject"
    return Opinion(said, row.reviewer, utc(row.date), order, settles, row.step.startswith(PAGE), row.audit)


def in_order(opinions: Iterable[Opinion]) -> list[Opinion]:
    return sorted(opinions, key=lambda opinion: opinion.order)


def is_late(opinion: Opinion, earlier: Sequence[Opinion]) -> bool:
    """Whether a page's file brought it after a newer decision of hers, or after a newer settlement.

    Only those rows go by their dates. A clock that is wrong must not keep anyone from deciding now.
    """
    if not (opinion.from_page and opinion.date) or opinion.settle:
        return False
    who = person(opinion.reviewer)
    return any(one.date > opinion.date and (one.settle or person(one.reviewer) == who) for one in earlier)


def standing(history: Sequence[Opinion]) -> dict[str, Opinion]:
    """Each person's last word, unless a settlement has overruled it."""
    found: dict[str, Opinion] = {}
    for number, opinion in enumerate(history):
        if opinion.settle:
            found.clear()
        if not is_late(opinion, history[:number]):
            found[person(opinion.reviewer)] = opinion
    return found


def agreed(history: Sequence[Opinion], otherwise: str = DISPUTED) -> str:
    """What all who have a view say.

    >>> ana, ben = Opinion("accepted", "Ana", "", 0), Opinion("rejected", "Ben", "", 1)
    >>> agreed([ana, ben]), agreed([ana, ben._replace(settle=True)]), agreed([ana, ben._replace(reviewer="ANA")])
    ('disputed', 'rejected', 'rejected')
    """
    said = _distinct(history)
    return otherwise if len(said) > 1 else next(iter(said), "")


def differ(history: Sequence[Opinion]) -> bool:
    return len(_distinct(history)) > 1


def views(history: Sequence[Opinion]) -> str:
    """Who says what, as in `Ana: accepted; Ben: rejected`."""
    return "; ".join(
        f"{one.reviewer or UNNAMED}: {one.said}" for one in standing(history).values() if one.said
    )


def _distinct(history: Sequence[Opinion]) -> set[str]:
    return {opinion.said for opinion in standing(history).values()} - {""}
