"""Review in the terminal, a line at a time, so that input methods and pipes both work."""

import re
import shutil
import sys
import textwrap
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from graphkit.base.ids import POS_NAMES
from graphkit.commands.printing import as_text
from graphkit.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from graphkit.review.log import Decision
    from graphkit.review.reviewing import Review
    from graphkit.review.synsets import Synset

type Item = dict[str, Any]  # a row of `Review.links` or of `Review.clusters`
LINK_KEYS = (
    "a accept, r reject, s other sense, l lemma, w add word, n new synset, t note, d define, g gap, "
    "o define or gap another synset, c clear"
)
CLUSTER_KEYS = "n make a new synset, s link to a sense"
BOLD, FAINT, MARKED = "1", "2", "1;4"
QUOTED = 1_000  # characters of a sentence


class Cancelled(Exception):
    """She answered a question with nothing."""


def review_links(review: Review, links: pl.DataFrame) -> None:
    _step_through(review, links, _show_link, _decide_link, LINK_KEYS)


def review_clusters(review: Review, clusters: pl.DataFrame) -> None:
    _step_through(review, clusters, _show_cluster, _decide_cluster, CLUSTER_KEYS)


def _step_through(
    review: Review,
    items: pl.DataFrame,
    show: Callable[[Review, Item, str], None],
    decide: Callable[[Review, Item, str], bool],
    keys: str,
) -> None:
    """`decide` says whether the item is done with."""
    with suppress(ImportError):
        import readline  # noqa: F401 - gives `input` its arrow keys
    at = 0
    places: list[int] = []  # where each of the review's steps was made
    with suppress(EOFError, KeyboardInterrupt):
        while at < items.height:
            item, steps = items.row(at, named=True), len(review.steps)
            show(review, item, f"{at + 1:,} of {items.height:,}")
            _say(f"{keys}, u undo, Enter skip, q quit", FAINT, "")
            key = input("> ").strip().lower()
            try:
                if key in ("q", "quit"):
                    break
                if key in ("u", "undo"):
                    _tell("Undone", review.undo())
                    at = places.pop()
                    continue
                done = not key or decide(review, item, key)
            except (InputError, Cancelled) as error:
                _say(str(error) or "Nothing changed.")
                continue
            if len(review.steps) > steps:
                _tell("Saved", review.steps[-1])
                places.append(at)
            at += done
        else:
            _say("That is all there is to review here.", indent="")
    print()


def _say(text: str, style: str = "", indent: str = "  ") -> None:
    text = _wrapped(text, indent)
    print(f"\x1b[{style}m{text}\x1b[0m" if style and sys.stdout.isatty() else text)


def _wrapped(text: str, indent: str) -> str:
    width = min(shutil.get_terminal_size().columns, 120) - 1
    return textwrap.fill(as_text(text), width, initial_indent=indent, subsequent_indent=" " * len(indent))


def _quote(sentence: str, word: str, start: int | None, indent: str) -> None:
    """Show a sentence, or the part of a long one that is round the word, and mark the word."""
    first = max(min((start or 0) - QUOTED // 2, len(sentence) - QUOTED), 0)
    text = "…" * bool(first) + sentence[first : first + QUOTED] + "…" * (first + QUOTED < len(sentence))
    shown = _wrapped(text, indent)
    if start is not None and sys.stdout.isatty():
        # Wrapping changes only the spaces, so the word is found by counting everything else.
        letters = [found.start() for found in re.compile(r"\S").finditer(shown, len(indent))]
        before, size = (
            len("".join(as_text(part).split())) for part in (text[: start - first + bool(first)], word)
        )
        if own := letters[before : before + size]:
            shown = (
                f"{shown[: own[0]]}\x1b[{MARKED}m{shown[own[0] : own[-1] + 1]}\x1b[0m{shown[own[-1] + 1 :]}"
            )
    print(shown)


def _tell(what: str, rows: list[Decision]) -> None:
    parts = (
        " ".join(filter(None, (r.decision, r.lemma, r.new_lemma, r.new_synset or r.synset))) for r in rows
    )
    _say(f"{what}: {'; '.join(parts)}")


def _ask(question: str) -> str:
    if answer := input(f"  {as_text(question)}: ").strip():
        return answer
    raise Cancelled


def _ask_or_remove(question: str) -> str:
    return "" if (answer := _ask(f"{question} (- removes yours)")) == "-" else answer


def _choose(review: Review, question: str, senses: list[Synset], pos: str = "") -> Synset:
    while True:
        for number, sense in enumerate(senses, 1):
            _say(f"{sense.name}: {sense.gloss}", indent=f"  {number:>3}. ")
        answer = _ask(f"{question} ({'a number, ' * bool(senses)}a word of the wordnet, or a synset)")
        if answer.isdecimal() and 1 <= int(answer) <= len(senses):
            return senses[int(answer) - 1]
        if found := review.synsets.find(answer):
            return found
        # Every part of speech is offered, since a translation may have turned a verb into a noun.
        senses = sorted(review.synsets.senses([answer]), key=lambda sense: sense.pos != pos)
        if not senses:
            _say(f"{review.inventory.name} has no {answer!r}. Enter goes back.")


def _new_synset(review: Review, lang: str, lemmas: list[str], english: list[str], pos: str) -> None:
    typed = input(f"  Its words, with commas between (Enter for {as_text(lemmas)}): ")
    lemmas = [word for word in re.split("[,、，،]", typed) if word.strip()] or lemmas
    hypernym = _choose(review, "It is a kind of", review.synsets.senses(english, pos), pos)
    review.add_synset(lemmas, hypernym.id, _ask("Its definition"), lang=lang)


def _write_on_other(review: Review, lang: str, pos: str) -> None:
    synset = _choose(review, "The synset", [], pos)
    _say(f"{synset.name}: {synset.gloss}")
    match _ask("d define it, g it is a lexical gap, x it is not").lower():
        case "d":
            review.define(synset.id, _ask_or_remove("Its definition"), lang=lang)
        case "g" | "x" as key:
            review.gap(synset.id, key == "g", lang=lang)
        case _:
            raise Cancelled


def _show_link(review: Review, link: Item, place: str) -> None:
    word, verdict = review.standing(link)
    synset = review.synsets[link["synset"]]
    print()
    _say(f"{word.lemma} ({word.lang}, {POS_NAMES[word.pos]}) = {synset.name}", BOLD, f"[{place}] ")
    _say(synset.gloss)
    if "audit" not in link:  # its judge must not know what the tagger or the others think
        held = [
            item for item in link["evidence"] if item.startswith("held") and not (verdict or link["publish"])
        ]
        facts = [
            verdict or ("published" if link["publish"] else "not published"),
            f"confidence {link['confidence']:.2f}",
        ]
        through = [f"{link['count']:,} tagged through {', '.join(link['via'])}"] if link["via"] else []
        _say("; ".join([synset.id, *facts, *held, *through]), FAINT)
        for what, said in review.said_of(link).items():
            _say(f"{what.capitalize()}. {said}")
    for example in link["examples"]:
        _quote(example["english"], example["english_word"], example["english_start"], "  - ")
        _quote(example["translation"], example["source_word"], example["source_start"], "    ")
        if example["document"]:
            _say(example["document"], FAINT, indent="    ")


def _decide_link(review: Review, link: Item, key: str) -> bool:
    (lang, lemma, pos), _ = review.standing(link)
    synset, audit = link["synset"], link.get("audit", "")
    match key:
        case "a" | "accept":
            review.accept(lemma, synset, lang=lang, audit=audit)
        case "r" | "reject":
            review.reject(lemma, synset, lang=lang, audit=audit)
        case "c" | "clear":
            review.clear(lemma, synset, lang=lang)
        case "s":
            chosen = _choose(review, "The right sense", review.synsets.senses(link["via"][:3], pos), pos)
            with review.together():
                if chosen.id != synset:
                    review.reject(lemma, synset, lang=lang, audit=audit)
                review.accept(lemma, chosen.id, lang=lang, audit=audit * (chosen.id == synset))
        case "l":
            right = _ask(f"The lemma that {lemma} should be")
            everywhere = input(f"  In all links of {as_text(lemma)}, or only this one? (a all, Enter this): ")
            only = "" if everywhere.strip().lower() in ("a", "all") else synset
            review.correct(lemma, right, pos=pos, synset=only, lang=lang, audit=audit)
            return False
        case "t":
            review.note(lemma, synset, _ask_or_remove("Your note"), lang=lang)
            return False
        case "d":
            review.define(synset, _ask_or_remove("Its definition"), lang=lang)
            return False
        case "g":
            is_gap = not review.has_gap(synset, lang=lang)
            with review.together():
                review.gap(synset, is_gap, lang=lang)
                if is_gap and audit:
                    review.reject(lemma, synset, lang=lang, audit=audit)
            return is_gap
        case "o":
            _write_on_other(review, lang, pos)
            return False
        case "w":
            word = _ask("The missing word")
            review.accept(word, _choose(review, "Its sense", [review.synsets[synset]]).id, lang=lang)
            return False
        case "n":
            _new_synset(review, lang, [lemma], link["via"][:1], pos)
            return False
        case _:
            raise InputError(f"There is no key {key!r}.")
    return True


def _show_cluster(review: Review, cluster: Item, place: str) -> None:
    print()
    lemmas = ", ".join(cluster["lemmas"])
    _say(f"{lemmas} ({cluster['lang']}, {POS_NAMES[cluster['pos']]})", BOLD, f"[{place}] ")
    _say(f"{cluster['count']:,} aligned with {', '.join(cluster['english'])}")
    if cluster["features"]:
        _say(f"beside {', '.join(cluster['features'][:12])}")
    _say(f"{cluster['id']}; matches {'a' if cluster['matched'] else 'no'} synset", FAINT)


def _decide_cluster(review: Review, cluster: Item, key: str) -> bool:
    lang, lemmas, english, pos = (cluster[name] for name in ("lang", "lemmas", "english", "pos"))
    if key == "n":
        _new_synset(review, lang, lemmas, english, pos)
    elif key == "s":
        chosen = _choose(review, "Their sense", review.synsets.senses(english, pos), pos)
        with review.together():
            for lemma in lemmas:
                review.accept(lemma, chosen.id, lang=lang)
    else:
        raise InputError(f"There is no key {key!r}.")
    return True
