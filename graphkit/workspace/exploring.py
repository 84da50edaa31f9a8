"""Join the served page to a workspace, which other commands may change meanwhile."""

from functools import lru_cache

import polars as pl

from graphkit.base.choices import DECISIONS
from graphkit.base.ids import split_word_id
from graphkit.occurrences import occurrences
from graphkit.page import pages
from graphkit.page.serving import Explorer
from graphkit.review.reviewing import Review
from graphkit.review.rows import tidy
from graphkit.review.steps import Step
from graphkit.workspace.outputs import results_of
from graphkit.workspace.session import Session


def explorer(session: Session, reviewer: str, settle: bool) -> Explorer:
    @lru_cache(1)
    def review_of(stages: tuple[str, ...]) -> Review:
        """With no reviewer: each step names its own, and one may be left over from another's server."""
        return Review(session.root / DECISIONS, results_of(session.loaded()), settle=settle)

    def review() -> Review:
        return review_of(tuple(session.state().stages.values()))

    def record(steps: list[Step]) -> None:
        review().take_steps(steps, page.summary["inventory"])

    def places(word: str, synset: str) -> pl.DataFrame:
        (lang, lemma, pos), results = split_word_id(word), review().results
        return occurrences(results, results.links().filter(lang=lang, lemma=lemma, pos=pos, synset=synset))

    page = pages.explorer(review().results, session.state().id, tidy(reviewer), settle)
    return Explorer(session.state().id, page, record, places)
