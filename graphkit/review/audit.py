"""Estimate a language's precision from a stratified random sample of its links.

The strata are bands of confidence. A band's judged links are a simple random sample of it, however many audits
they came from and wherever one stopped, so each band weighs as much as it has links.
"""

import re
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from graphkit.base.schemas import LINK
from graphkit.base.storage import digest
from graphkit.errors import InputError
from graphkit.links.model import PUBLISH
from graphkit.links.publishing import is_eligible
from graphkit.review.decisions import Decisions, Link
from graphkit.review.opinions import standing
from graphkit.review.results import Results

BANDS = 10
DEFAULT = round(PUBLISH * BANDS)  # the lowest band that is published
PUBLISHED_SHARE = 0.7  # of a sample. The rest shows what a lower cutoff would give
Z = 1.96  # for 95%
MARGIN = 0.15  # how far below a wanted precision the interval may reach
MUCH = 0.15  # the share of links whose change puts an estimate in doubt


class Ticket(NamedTuple):
    """What was so of a link when it was drawn. The next `tag` learns from the verdict, and changes its confidence."""

    link: str  # digests
    lemma: str
    band: int
    published: int  # how many links of its language were

    def __str__(self) -> str:
        """Scrambled, so that a judge who sees it in a sheet learns nothing."""
        hidden = (self.published * BANDS + self.band) ^ int(self.link[:8], 16)
        return f"a{(body := f'{self.link}{self.lemma}{hidden:08x}')}{digest(body)[:2]}"

    @staticmethod
    def parse(text: str) -> Ticket | None:
        found = re.fullmatch("a(([0-9a-f]{10})([0-9a-f]{4})([0-9a-f]{8}))(..)", text.lower())
        if not found or digest(found[1])[:2] != found[5]:
            return None
        published, band = divmod(int(found[4], 16) ^ int(found[2][:8], 16), BANDS)
        return Ticket(found[2], found[3], band, published)


class Judged(NamedTuple):
    ticket: Ticket
    link: Link  # as it is today
    right: float  # the share of its reviewers who accept it


def band_of_link() -> pl.Expr:
    return (pl.col("confidence") * BANDS + 1e-9).floor().clip(0, BANDS - 1).cast(pl.Int64)


def population(links: pl.DataFrame, lang: str, judged: Sequence[Judged] = ()) -> pl.DataFrame:
    """The links that some cutoff would publish on the tagger's word alone, each with its `band`.

    Known links and those decided outside an audit would flatter it: `tag` lifts the right ones, and sinks the rest.
    """
    audited = pl.concat_str(*LINK).is_in(["".join(one.link) for one in judged])
    open_to_doubt = ~pl.col("known") & ((pl.col("review") == "") | audited)
    links = links.filter(pl.col("method") != "review", is_eligible(), open_to_doubt, lang=lang)
    return links.with_columns(band=band_of_link())


def draw(links: pl.DataFrame, found: Decisions, lang: str, size: int, reviewer: str) -> pl.DataFrame:
    """A shuffled sample of the links that no audit has judged, each with its ticket as `audit`.

    Each reviewer gets her own, and the same again until more have been judged.
    """
    everything = population(links, lang, done := judged_links(found, lang))
    before = pl.DataFrame([one.link for one in done], dict.fromkeys(LINK, pl.String), orient="row")
    rest = everything.join(before, on=LINK, how="anti").sort(LINK)
    random = np.random.default_rng(int(digest(lang, reviewer, len(done)), 16))
    sample = rest[stratified(rest["band"].to_numpy(), size, random)]
    published = (everything["band"] >= DEFAULT).sum()
    tickets = [
        str(Ticket(digest(source, ili or synset)[:10], digest(lemma)[:4], band, int(published)))
        for source, synset, ili, lemma, band in sample.select(*LINK, "ili", "lemma", "band").rows()
    ]
    return sample.drop("band").with_columns(audit=pl.Series(tickets, dtype=pl.String))


def stratified(bands: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    """Which items to ask about, in random order.

    A band's share goes by the root of its size: between what suits the whole, and what suits each cutoff.
    """
    shares = np.sqrt(np.bincount(bands, minlength=BANDS))
    for part, share in ((shares[DEFAULT:], PUBLISHED_SHARE), (shares[:DEFAULT], 1 - PUBLISHED_SHARE)):
        part *= share / max(part.sum(), 1)
    # Sainte-Laguë's method, so that a band with too few links leaves its places to the others.
    turn = np.zeros(len(bands))
    for band in np.unique(bands):
        members = bands == band
        turn[members] = (random.permutation(members.sum()) + 0.5) / shares[band]
    return random.permutation(np.argsort(turn, kind="stable")[:size])


def judged_links(found: Decisions, lang: str) -> list[Judged]:
    """The sampled links that have a verdict. One whose lemma has since been corrected was not right."""
    if not found.sampled:
        return []
    histories = found.histories()
    links = {one.audit: link for link, (_, history) in histories.items() for one in history if one.audit}
    judged: dict[str, Judged] = {}
    for word, synset, opinion in found.sampled:
        if word.lang != lang or not (ticket := Ticket.parse(opinion.audit)) or ticket.link in judged:
            continue
        right = found.corrected(word, synset)
        link = links.get(opinion.audit, (right.id, synset))
        views = (
            [one.said for one in standing(histories[link][1]).values() if one.said]
            if link in histories
            else []
        )
        if digest(right.lemma)[:4] != ticket.lemma:
            judged[ticket.link] = Judged(ticket, link, 0.0)
        elif views:
            judged[ticket.link] = Judged(ticket, link, views.count("accepted") / len(views))
    return list(judged.values())


def estimate(results: Results, lang: str) -> dict[str, Any] | None:
    """The precision of the links that are published unreviewed, with a 95% interval. None with no audit.

    `curve` has the same for each cutoff, and `changed` says whether the links are now much unlike those drawn from.
    """
    if not (judged := judged_links(results.decisions(), lang)):
        return None
    links = population(results.links(), lang, judged)
    sizes: dict[int, int] = dict(links.group_by("band").len().rows())
    marks = {band: [one.right for one in judged if one.ticket.band == band] for band in range(BANDS)}
    if not (default := precision_from(DEFAULT, sizes, marks)):
        return None
    # With no verdict from its lowest band, a cutoff would get the precision of a higher one.
    curve = [precision_from(band, sizes, marks) for band in range(BANDS) if sizes.get(band) and marks[band]]
    figures = {name: default[name] for name in ("precision", "low", "high")}
    return {"judged": len(judged), **figures, "changed": _has_changed(judged, links), "curve": curve}


def precision_from(
    lowest: int, sizes: Mapping[int, int], marks: Mapping[int, Sequence[float]]
) -> dict[str, Any] | None:
    """For the bands from `lowest` up: Wilson's interval, on Kish's effective sample size.

    The links of a band with no verdict may be all right or all wrong, and the interval allows for both.
    """
    bands = {band: size for band, size in sorted(sizes.items()) if band >= lowest}
    seen = {band: size for band, size in bands.items() if marks.get(band)}
    if not seen:
        return None
    weights = {band: size / sum(seen.values()) for band, size in seen.items()}
    precision = sum(weight * sum(marks[band]) / len(marks[band]) for band, weight in weights.items())
    spread = Z**2 * sum(weight**2 / len(marks[band]) for band, weight in weights.items())
    centre = (precision + spread / 2) / (1 + spread)
    half = sqrt(max(spread * precision * (1 - precision), 0) + spread**2 / 4) / (1 + spread)
    covered = sum(seen.values()) / sum(bands.values())
    return {
        "confidence": lowest / BANDS,
        "links": sum(bands.values()),
        "precision": round(precision, 4),
        "low": round(max(covered * (centre - half), 0), 4),
        "high": round(covered * (centre + half) + 1 - covered, 4),
    }


def _has_changed(judged: Sequence[Judged], links: pl.DataFrame) -> bool:
    """A move towards its verdict is no sign of that: the tagger has learned that one link."""
    published = int((links["band"] >= DEFAULT).sum())
    if any(abs(one.ticket.published - published) > MUCH * one.ticket.published for one in judged):
        return True
    sampled = links.filter(pl.col("source").is_in([one.link[0] for one in judged]))
    today = {(source, synset): band for source, synset, band in sampled.select(*LINK, "band").rows()}
    moves = [(today.get(one.link, 0) - one.ticket.band) * (-1 if one.right else 1) for one in judged]
    return sum(move > 1 for move in moves) > MUCH * len(judged)


def cutoff_for(results: Results, lang: str, precision: float) -> dict[str, Any]:
    """The point of the `curve` with the lowest confidence whose estimate reaches this precision."""
    if not (found := estimate(results, lang)) or not found["curve"]:
        raise InputError(
            f"The precision of the {lang} links is not known. Judge a sample first: "
            f"`graphkit review --audit 200 --lang {lang}`."
            + " Or name the language that you mean with --lang."
            * (len(results.languages) > 1)
        )
    # Below the usual cutoff, one lucky band must not carry those above it that fall short.
    short = [one["confidence"] for one in found["curve"] if one["precision"] < precision]
    floor = max((confidence for confidence in short if confidence <= PUBLISH), default=0)
    enough = [one for one in found["curve"] if one["precision"] >= precision and one["confidence"] >= floor]
    if sure := [point for point in enough if point["low"] >= precision - MARGIN]:
        return sure[0] | {"changed": found["changed"]}
    if enough:
        raise InputError(
            f"{found['judged']:,} audited {lang} links are too few to promise {precision:.0%}: the precision may be "
            f"as low as {max(point['low'] for point in enough):.0%}. Judge more with `graphkit review --audit 200`."
        )
    best = max(found["curve"], key=lambda point: point["precision"])
    raise InputError(
        f"No confidence gives {lang} links a precision of {precision:.0%}. The audit's best is "
        f"{best['precision']:.1%}, from {best['confidence']}. Ask for less, or give --accepted-only."
    )
