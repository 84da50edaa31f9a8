"""A known wordnet's own file, with the published links that it lacks. Nothing of a person's is changed or dropped."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path

import langcodes
import polars as pl

from graphkit.base.progress import note
from graphkit.base.schemas import LINK, strings
from graphkit.export import lmf, omw
from graphkit.export.about import about
from graphkit.export.notices import with_notice
from graphkit.export.outline import Edit, Lexicon, Synset, edited, lexicon_elements, outline, with_attributes
from graphkit.export.updating import Today, lexicon_updates, note_withdrawn
from graphkit.export.writings import writing_updates
from graphkit.inventory.known import (
    GUESSES,
    ROWS,
    SUFFIX_MARK,
    Original,
    bare,
    tab_rows,
    translate_offsets,
    word_ids_of,
)
from graphkit.languages.tags import language_tag, meant_by, named_language
from graphkit.review.results import Results

SUFFIXES = 20  # the commonest of a file's, which new lemmas may be marked with


def write_merged(results: Results, original: Original, path: Path) -> None:
    data = original.path.read_bytes()
    merge = _into_lmf if original.path.suffix == ".xml" else _into_tab
    path.write_bytes(merge(results, original, data, b"\r\n" if b"\r\n" in data else b"\n"))


def _served(results: Results, tags: Iterable[str]) -> dict[str, str]:
    """For each of the workspace's languages, the file's language that takes its links."""
    served = {lang: tag for tag in tags for lang in meant_by(tag, results.languages)}
    return served | {tag: tag for tag in served.values() if tag in served}


def _new_links(results: Results, lang: str, held: Iterable[tuple[str, str]], name: str) -> pl.DataFrame:
    """The published links that are not among `held`, which are word ids and synsets."""
    links, has = results.links().filter(lang=lang), pl.DataFrame(list(held), strings(*LINK), orient="row")
    new = links.filter("publish").join(has, on=LINK, how="anti", maintain_order="left")
    reviews = Counter(links.join(has, on=LINK, how="semi")["review"])
    kept = "".join(
        f" It still has {reviews[review]:,} {which}."
        for review, which in {
            "rejected": "that you rejected",
            "disputed": "that your reviewers dispute",
        }.items()
        if reviews[review]
    )
    note(f"Links in {lang} that are new to {name}: {new.height:,}.{kept}")
    return new


def _as_theirs(links: pl.DataFrame, words: Sequence[tuple[str, str]], lang: str) -> pl.DataFrame:
    """Write each `lemma` as the file does, which has these lemmas and parts of speech: `-sema`, `高+的`."""
    marked = [(written, pos) for written, pos in words if bare(written) != written]
    own = {word: written for written, pos in marked for word in word_ids_of(written, pos, lang)}
    suffixes = Counter(
        (parts[-1], pos) for written, pos in marked if len(parts := SUFFIX_MARK.split(written)) > 1
    )
    # 目的 is a noun with no suffix, so the mark must be usual for that ending and part of speech.
    usual = [
        (suffix, pos)
        for (suffix, pos), times in suffixes.most_common(SUFFIXES)
        if times > 1 and 2 * times > sum(part == pos and word.endswith(suffix) for word, part in words)
    ]

    def written(source: str, lemma: str, pos: str) -> str:
        ends = [end for end, part in usual if part == pos and re.search(rf"\w{re.escape(end)}$", lemma)]
        return own.get(source) or (f"{lemma.removesuffix(ends[0])}+{ends[0]}" if ends else lemma)

    lemmas = [written(*row) for row in links.select("source", "lemma", "pos").rows()]
    return links.with_columns(lemma=pl.Series(lemmas, dtype=pl.String))


def _into_tab(results: Results, original: Original, data: bytes, newline: bytes) -> bytes:
    name, rows = (
        original.path.name,
        pl.DataFrame(list(tab_rows(original.path, original.languages)), ROWS, orient="row"),
    )
    rows = rows.with_columns(
        synset=translate_offsets(rows["concept"], results.inventory),
        pos=pl.col("concept").str.slice(-1).replace("s", "a"),
    )
    codes = set(re.findall(r"(?m)^ *\d{8}-\w *\t *(\S*):lemma *\t", data.decode()))
    lines = io.BytesIO(data).readlines()
    # The automatic rows are written again at the end, without those that the workspace has a view on.
    guesses = {number: lines[number - 1].decode().rstrip() for number in rows.filter("automatic")["line"]}
    added: list[tuple[str, bool]] = []
    replaced = set()
    for lang, tag in _served(results, rows["lang"].unique(maintain_order=True)).items():
        own = rows.filter(lang=tag).drop_nulls()
        if own["automatic"].any():
            today, old = (
                Today(results, lang),
                own.filter("automatic").select("line", "lemma", "pos", "synset"),
            )
            gone = {at for at, word, pos, synset in old.rows() if today.is_withdrawn(word, pos, synset, True)}
            note_withdrawn(len(gone), lang, name)
            sure = {number for number, *key in old.rows() if number not in gone and today.is_sure(*key)}
            added += [(guesses[number], False) for number in sure]
            replaced |= gone | sure
            own = own.filter(~pl.col("line").is_in(gone))
        held = (
            (word, synset)
            for written, pos, synset in own.select("lemma", "pos", "synset").rows()
            for word in word_ids_of(written, pos, lang)
        )
        new = _as_theirs(_new_links(results, lang, held, name), own.select("lemma", "pos").rows(), lang)
        # The new rows name their language, and join their words, as the old ones do.
        code = min((code for code in codes if code and named_language(code) == tag), default="")
        kind = f"{code or langcodes.Language.get(tag).to_alpha3()}:lemma" if codes else "lemma"
        gap = "_" if own["lemma"].str.contains("_").sum() > own["lemma"].str.contains(" ").sum() else " "
        added += [
            (f"{offset}\t{kind}\t{lemma.replace(' ', gap)}", automatic)
            for lemma, offset, automatic in omw.offsets(results, new, name).rows()
        ]
    added += [(line, True) for number, line in guesses.items() if number not in replaced]
    data = b"".join(
        line
        for number, line in enumerate(lines, 1)
        if number not in guesses and line.decode().strip() not in GUESSES
    )
    ended = data if data.endswith(b"\n") or not (added and data) else data + newline
    return ended + b"".join(line.encode() + newline for line in omw.in_sections(added))


def _into_lmf(results: Results, original: Original, data: bytes, newline: bytes) -> bytes:
    data = re.sub(rb"""\A(<\?xml[^>]*encoding *= *["'])(?![uU][tT][fF]-8)[^"']*""", rb"\1UTF-8", data)
    lexicons, taken = outline(data)
    first = {language_tag(one.language): at for at, one in reversed([*enumerate(lexicons)]) if one.entries}
    # A lexicon takes one language's links, so that two variants of French cannot both add an entry.
    served = {first[tag]: lang for lang, tag in reversed(_served(results, first).items())}
    name = original.path.name
    if b"confidenceScore" in data:  # graphkit may have written some of it
        elements = lexicon_elements(data)
        updates = (
            lexicon_updates(Today(results, lang), elements[at], data, name) for at, lang in served.items()
        )
        lexicons, taken = outline(data := edited(data, chain(*updates)))

    def unused(wanted: str) -> str:
        names = (f"{wanted}.{number}" if number > 1 else wanted for number in count(1))
        taken.add(name := next(name for name in names if name not in taken))
        return name

    def before(at: int, elements: Iterable[str]) -> Edit:
        """Whole lines, above the tag at this place."""
        text = "".join(f"{element}\n" for element in elements).encode().replace(b"\n", newline)
        while data[at - 1] in b" \t":
            at -= 1
        return at, at, text

    edits = (
        _lexicon_edits(results, lexicons[at], lang, name, data, unused, before) for at, lang in served.items()
    )
    data = edited(data, chain(*edits))
    if results.decisions().definitions or results.decisions().gaps:
        elements = lexicon_elements(data)
        written = (
            writing_updates(results, lang, elements[at], data, newline, name) for at, lang in served.items()
        )
        data = edited(data, chain(*written))
    return with_notice(data, results.inventory, newline)


def _lexicon_edits(
    results: Results,
    lexicon: Lexicon,
    lang: str,
    name: str,
    data: bytes,
    unused: Callable[[str], str],
    before: Callable[[int, Iterable[str]], Edit],
) -> Iterator[Edit]:
    # Synsets are the same by their ILI. One of her own has none, and is known by the id that it was merged with.
    synsets = lmf.needed_synsets(results, lang, results.links().filter(lang=lang), lexicon.id)
    by_id = {synset.id: synset for synset in lexicon.synsets}
    by_ili = {synset.ili: synset for synset in reversed(lexicon.synsets)}
    theirs = {
        ours: synset
        for ours, ili, own_id in synsets.select("id", "ili", "synset_id").rows()
        if (synset := by_ili.get(ili) if ili else by_id.get(own_id))
    }
    same = {ili: ours for ours, ili in synsets.select("id", "ili").rows() if ili}
    ours = {synset.id: same[synset.ili] for synset in lexicon.synsets if synset.ili in same}
    ours |= {synset.id: one for one, synset in theirs.items()}
    words = [(word, entry) for entry in lexicon.entries for word in word_ids_of(entry.lemma, entry.pos, lang)]
    held = ((word, ours[synset]) for word, entry in words for synset in entry.synsets if synset in ours)
    lemmas = [(entry.lemma, entry.pos) for entry in lexicon.entries]
    links = lmf.named(_as_theirs(_new_links(results, lang, held, name), lemmas, lang), results, lexicon.id)

    # A sense joins the entry that is written alike, or else one that differs only as folding allows.
    alike, exact = dict(reversed(words)), {(word, entry.lemma): entry for word, entry in reversed(words)}
    heads = (
        links.unique("source", keep="first", maintain_order=True).select("source", "lemma", "entry_id").rows()
    )
    homes = {word: exact.get((word, lemma), alike[word]) for word, lemma, _ in heads if word in alike}
    entry_ids = {word: homes[word].id if word in homes else unused(wanted) for word, _, wanted in heads}
    synsets = lmf.needed_synsets(results, lang, links, lexicon.id)
    synset_ids = {
        one: theirs[one].id if one in theirs else unused(wanted)
        for one, wanted in synsets.select("id", "synset_id").rows()
    }
    links = links.with_columns(
        entry_id=pl.col("source").replace(entry_ids),
        sense_id=pl.Series([*map(unused, links["sense_id"])], dtype=pl.String),
        synset_id=pl.col("synset").replace(synset_ids),
    )

    info, at_home = about(results, lang), pl.col("source").is_in(list(homes))
    senses = (
        links.filter(at_home)
        .group_by("source", maintain_order=True)
        .agg(lmf.sense_element(info).alias("xml"))
    )
    for word, elements in senses.rows():
        yield before(homes[word].senses_end, elements)
    yield before(lexicon.entries_end, lmf.entry_elements(links.filter(~at_home), info))
    elements = lmf.synset_elements(
        results, lang, synsets.with_columns(synset_id=pl.col("id").replace(synset_ids))
    )
    yield before(lexicon.synsets_end, elements.filter(~synsets["id"].is_in(list(theirs))))
    entries = {entry.id for entry in lexicon.entries}
    joining = (
        links.filter(pl.col("synset").is_in(list(theirs))).group_by("synset").agg("entry_id", "sense_id")
    )
    for one, new_entries, new_senses in joining.rows():
        # Open English WordNet lists entries as a synset's members, and OMW lists senses.
        by_entry = entries.intersection(theirs[one].members or ())
        yield _joined(data, theirs[one], new_entries if by_entry else new_senses)


def _joined(data: bytes, synset: Synset, members: list[str]) -> Edit:
    """A synset's opening tag, once it has these members too."""
    changes: dict[str, str | None] = {} if synset.lexicalized else {"lexicalized": None}
    if f' note="{lmf.GAP}"'.encode() in data[synset.start : data.index(b">", synset.start)]:
        changes["note"] = None
    if synset.members is not None:
        changes["members"] = " ".join([*synset.members, *members])
    return with_attributes(data, synset.start, changes)
