"""Bring up to date what graphkit wrote into a wordnet that has since been given back as `--known`.

Only graphkit's own senses are touched, and none is taken out that a person has added to.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import polars as pl

from graphkit.base.escaping import xml_text
from graphkit.base.progress import note
from graphkit.export import lmf
from graphkit.export.about import about
from graphkit.export.outline import OPENING_TAG, Edit, Element, removal, with_attributes
from graphkit.inventory.known import bare, translate_ilis, word_ids_of
from graphkit.inventory.lmf import AUTOMATIC
from graphkit.links.publishing import ACCEPTED_ONLY
from graphkit.review.decisions import Word
from graphkit.review.log import definitions
from graphkit.review.results import Results

SENSE_ATTRIBUTES = {"id", "synset", "confidenceScore", "status"}


class Today:
    """What the workspace now says of one language's links."""

    def __init__(self, results: Results, lang: str) -> None:
        self.results, self.lang, self.decisions = results, lang, results.decisions()
        links = results.links().filter(lang=lang)
        columns = "source", "synset", "publish", "review", "count"
        rows = links.select(*columns, status=lmf.status(), score=lmf.score().cast(pl.String))
        self.links = {(row["source"], row["synset"]): row for row in rows.iter_rows(named=True)}

    @cached_property
    def exported(self) -> set[tuple[str, ...]]:
        return set(self.results.ids.read("ids", ["source", "synset"]).rows()) if self.results.ids else set()

    def link(self, written: str, pos: str, synset: str) -> dict[str, Any] | None:
        found = (self.links.get((word, synset)) for word in word_ids_of(written, pos, self.lang))
        return max(filter(None, found), key=lambda link: link["publish"], default=None)

    def is_sure(self, written: str, pos: str, synset: str) -> bool:
        link = self.link(written, pos, synset)
        return link is not None and link["status"] != AUTOMATIC

    def is_withdrawn(self, written: str, pos: str, synset: str, automatic: bool) -> bool:
        """A guess that this workspace knows nothing of came from another corpus, and stays."""
        word = Word(self.lang, bare(written), pos)
        if self.decisions.corrected(word, synset) != word:
            return True
        if link := self.link(written, pos, synset):
            return link["review"] in ("rejected", "disputed") or (automatic and not link["publish"])
        if not automatic:
            return False
        return self.results.cutoffs.get(self.lang) == ACCEPTED_ONLY or (word.id, synset) in self.exported


def note_withdrawn(number: int, lang: str, name: str) -> None:
    if number:
        note(
            f"Links in {lang} that graphkit wrote into {name}, and has now taken out or respelled: {number:,}."
        )


def our_ids(results: Results, lexicon: Element) -> dict[str, str]:
    """For the id of each of its synsets. One of her own has no ILI, and is known by the id that it was written with."""
    synsets = lexicon.named("Synset")
    ilis = pl.Series([synset.attributes.get("ili", "") for synset in synsets], dtype=pl.String)
    return {
        synset.id: found or synset.id.removeprefix(f"{lexicon.id}-")
        for synset, found in zip(synsets, translate_ilis(ilis, results.inventory), strict=True)
    }


def lexicon_updates(today: Today, lexicon: Element, data: bytes, name: str) -> Iterator[Edit]:
    synsets = {synset.id: synset for synset in lexicon.named("Synset")}
    ours = our_ids(today.results, lexicon)
    cited = {element.attributes.get("target") for element in lexicon.descendants()}
    quoting = about(today.results, today.lang).examples == "true"
    left: dict[str, set[str]] = {}  # for each synset, the ids that are no longer among its members
    used, withdrawn = set(), 0
    for entry in lexicon.named("LexicalEntry"):
        lemma = entry.named("Lemma")[0].attributes
        written, pos = lemma["writtenForm"], lemma["partOfSpeech"].replace("s", "a")
        gone = []
        for sense in entry.named("Sense"):
            theirs, automatic = sense.attributes["synset"], sense.attributes.get("status") == AUTOMATIC
            key = written, pos, ours.get(theirs, "")
            if _is_graphkits(sense):
                is_plain = sense.id not in cited and _has_only(sense, SENSE_ATTRIBUTES, {"Example", "Count"})
                if is_plain and today.is_withdrawn(*key, automatic):
                    gone.append(sense)
                    left.setdefault(theirs, set()).update((sense.id, entry.id))
                    continue
                if automatic and (link := today.link(*key)) and link["publish"]:
                    yield from _refreshed(sense, link, data)
                if not quoting:
                    yield from (removal(example, data) for example in sense.named("Example"))
            used.add(theirs)
        withdrawn += len(gone)
        if gone and len(entry.children) == len(gone) + 1 and "-w-" in entry.id and len(entry.attributes) == 1:
            gone = [entry]
        yield from (removal(element, data) for element in gone)
    note_withdrawn(withdrawn, today.lang, name)

    published = {synset for (_, synset), link in today.links.items() if link["publish"]}
    used |= {theirs for theirs in left if ours.get(theirs) in published}  # the merge will fill these again
    for theirs in left.keys() & synsets.keys():
        synset = synsets[theirs]
        if theirs not in used and theirs not in cited and _is_copied(synset, ours[theirs], today, data):
            yield removal(synset, data)
        else:
            yield _without_members(synset, left[theirs], theirs in used, data)
    yield from _redefined(today, {ours[theirs]: synset for theirs, synset in synsets.items()}, data)


def _is_graphkits(sense: Element) -> bool:
    status = sense.attributes.get("status")
    return status in (AUTOMATIC, "accepted") and "confidenceScore" in sense.attributes and "-s-" in sense.id


def _has_only(element: Element, attributes: set[str], children: set[str]) -> bool:
    return element.attributes.keys() <= attributes and {child.tag for child in element.children} <= children


def _is_copied(synset: Element, ours: str, today: Today, data: bytes) -> bool:
    """Whether it has nothing but the inventory's definition, as when a merge added it."""
    found = today.decisions.synsets.find(ours)
    return (
        found is not None
        and _has_only(synset, {"id", "ili", "partOfSpeech"}, {"Definition"})
        and [child.text(data) for child in synset.children] == [found.gloss]
    )


def _refreshed(sense: Element, link: dict[str, Any], data: bytes) -> Iterator[Edit]:
    yield with_attributes(data, sense.start, {"confidenceScore": link["score"], "status": link["status"]})
    for count in sense.named("Count")[:1]:
        yield _with_text(count, str(link["count"]), data) if link["count"] else removal(count, data)


def _without_members(synset: Element, gone: set[str], is_used: bool, data: bytes) -> Edit:
    changes: dict[str, str | None] = {} if is_used else {"lexicalized": "false"}
    if "members" in synset.attributes:
        members = " ".join(name for name in synset.attributes["members"].split() if name not in gone)
        changes["members"] = members if members or is_used else None  # the DTD allows no empty list
    return with_attributes(data, synset.start, changes)


def _redefined(today: Today, synsets: dict[str, Element], data: bytes) -> Iterator[Edit]:
    """A definition that she has reworded in the file itself is none that the decisions ever had, and stays."""
    earlier = definitions(today.results.file)
    for name, new in today.decisions.synsets.new.items():
        for definition in synsets[name].named("Definition") if name in synsets else ():
            if "language" not in definition.attributes and definition.text(data) in earlier:
                yield _with_text(definition, new.gloss, data)


def _with_text(element: Element, text: str, data: bytes) -> Edit:
    opening = OPENING_TAG.match(data, element.start)
    assert opening
    escaped = text if text.isdigit() else pl.select(xml_text(pl.lit(text))).item()
    whole = f"{opening[0].decode().removesuffix('>').removesuffix('/')}>{escaped}</{element.tag}>"
    return element.start, element.end, whole.encode()
