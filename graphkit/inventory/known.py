"""Read an existing wordnet of a translation's language (OMW tab or WN-LMF) as links into the inventory."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from graphkit.base.decoding import open_text
from graphkit.base.ids import split_word_id, word_id
from graphkit.base.progress import note
from graphkit.base.schemas import LINK, counts, flags, strings
from graphkit.errors import InputError
from graphkit.inventory import PRINCETON, Inventory, is_lmf, lmf, load_inventory
from graphkit.languages import fold, spellings
from graphkit.languages.tags import covers, language_tag

KNOWN = strings(*LINK)
ENTRIES = strings(*LINK, "ili")  # as a workspace keeps them: each in the language that its file gives
SUFFIX_MARK = re.compile(r"(?<=\w)\+(?=\w)")  # as in the Chinese Open Wordnet's 快乐+地
# The comments between which a tab file has the rows that nobody has reviewed.
GUESSES = "# graphkit: automatic rows begin", "# graphkit: automatic rows end"
OFFSET = re.compile(r"\d{8}-[nvars]")
MOSTLY = 0.9  # fewer offsets than this are WordNet 3.0's only if the file is of another version


class Original(NamedTuple):
    """A known wordnet's file, unpacked and in UTF-8."""

    path: Path
    languages: list[str]  # the workspace's when it was given, which settle the rows that name none


class Row(NamedTuple):
    lang: str
    lemma: str
    concept: str  # an offset or an ILI
    automatic: bool
    line: int = 0  # of a tab file, from 1


ROWS = strings("lang", "lemma", "concept") | flags("automatic") | counts("line")


def bare(written: str) -> str:
    """A lemma without the marks of a stem or a suffix.

    >>> bare("-sema"), bare("快乐+地"), bare("C++"), bare("arc-en-ciel")
    ('sema', '快乐地', 'C++', 'arc-en-ciel')
    """
    return SUFFIX_MARK.sub("", written).strip("-") or written


def word_ids_of(written: str, pos: str, lang: str) -> list[str]:
    """The words that a wordnet's lemma stands for."""
    return [word_id(lang, one, pos) for one in spellings(fold(bare(written), lang), lang)]


def translate_offsets(offsets: pl.Series, inventory: Inventory) -> pl.Series:
    """WordNet 3.0 offsets as the inventory's ids, by ILI; null where it has no such synset."""
    princeton = load_inventory() if inventory.base_name != PRINCETON else inventory
    return translate_ilis(_of_synsets("ili", offsets.str.replace("-s$", "-a"), princeton), inventory)


def translate_ilis(ilis: pl.Series, inventory: Inventory) -> pl.Series:
    synsets = inventory.synsets.filter(pl.col("ili") != "", pl.col("ili").is_in(ilis.implode()))
    synsets = synsets.unique("ili", keep="first")
    return ilis.replace_strict(synsets["ili"], synsets["id"], default=None, return_dtype=pl.String)


def read_known(path: Path, inventory: Inventory, languages: Sequence[str]) -> pl.DataFrame:
    """KNOWN links for those of `languages` that the file is in."""
    return known_links(read_entries(path, inventory, languages), languages)


def known_links(entries: pl.DataFrame, languages: Sequence[str], respelled: bool = False) -> pl.DataFrame:
    """KNOWN links from ENTRIES. If `respelled`, each word also stands for its other spellings."""
    rows = [(*split_word_id(source), synset) for source, synset in entries.select(LINK).drop_nulls().rows()]
    served = {own: [lang for lang in languages if covers(own, lang)] for own in {row[0] for row in rows}}
    links = [
        (word_id(lang, spelling, pos), synset)
        for own, lemma, pos, synset in rows
        for lang in served[own]
        for word in [fold(bare(lemma), lang)]  # an earlier release may have folded it otherwise
        for spelling in (spellings(word, lang) if respelled else [word])
    ]
    return pl.DataFrame(links, KNOWN, orient="row").unique(maintain_order=True)


def carried_over(entries: pl.DataFrame, old: Inventory, new: Inventory) -> pl.DataFrame:
    """The entries in another inventory's ids. One whose synset it lacks keeps its ILI, for the way back.

    Where the ILI finds nothing, a synset that has kept its id and its name is the same one.
    """
    ilis = entries["ili"] if "ili" in entries else _of_synsets("ili", entries["synset"], old)
    same = old.synsets.join(new.synsets, on=["id", "name"], how="semi")["id"]
    kept = pl.when(pl.col("synset").is_in(same.implode())).then("synset")
    return entries.with_columns(synset=pl.coalesce(translate_ilis(ilis, new), kept), ili=ilis)


def _of_synsets(column: str, ids: pl.Series, inventory: Inventory) -> pl.Series:
    """That column's value for each id; null where the inventory has no such synset."""
    named = inventory.synsets.select("id", column).filter(pl.col("id").is_in(ids.implode()))
    return ids.replace_strict(named["id"], named[column], default=None, return_dtype=pl.String)


def read_entries(path: Path, inventory: Inventory, languages: Sequence[str]) -> pl.DataFrame:
    """ENTRIES in all the file's languages, since more may be loaded later. One must serve `languages`."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    rows = _lmf_rows(path) if is_lmf(path) else tab_rows(path, languages)
    table = pl.DataFrame(list(rows), ROWS, orient="row")
    found = set(table["lang"])
    if not any(covers(own, lang) for own in found for lang in languages):
        raise InputError(
            f"{path} has entries in {', '.join(sorted(found)) or 'no language'}, but the workspace's translations "
            f"are in {', '.join(languages)}. Give an OMW tab or WN-LMF file in one of those."
        )
    synsets = (translate_ilis if is_lmf(path) else translate_offsets)(table["concept"], inventory)
    if not is_lmf(path):
        check_offsets(table["concept"], path)
    if guesses := table["automatic"].sum():
        note(f"{guesses:,} links of {path.name} are marked automatic, so they do not count as known.")
        table, synsets = table.filter(~pl.col("automatic")), synsets.filter(~table["automatic"])
    if missing := synsets.null_count():
        note(
            f"{missing:,} of the {table.height:,} entries of {path.name} name no synset of {inventory.base_name}."
        )
    parts = _of_synsets("pos", synsets, inventory)
    entries = zip(table["lang"], table["lemma"], parts, synsets, strict=True)
    links = [
        (word_id(lang, fold(lemma, lang), pos), synset) for lang, lemma, pos, synset in entries if synset
    ]
    table = pl.DataFrame(links, KNOWN, orient="row")
    return table.with_columns(ili=_of_synsets("ili", table["synset"], inventory))


def check_offsets(offsets: pl.Series, path: Path) -> None:
    if (share := translate_offsets(offsets, load_inventory()).count() / len(offsets)) < MOSTLY:
        raise InputError(
            f"Only {share:.0%} of the offsets in {path} are WordNet 3.0's, so it is of another version, such as "
            "3.1. Give it as WN-LMF, whose synsets are matched by ILI."
        )


def _lmf_rows(path: Path) -> Iterator[Row]:
    for wordnet in lmf.read_lexicons(path):
        ilis = {synset.id: synset.ili for synset in wordnet.synsets}
        for sense in wordnet.senses:
            yield Row(wordnet.lang, sense.written, ilis[sense.synset], sense.key in wordnet.automatic)


def tab_rows(path: Path, languages: Sequence[str]) -> Iterator[Row]:
    """Rows are `offset, [lang:]lemma, word`. The language may instead be the second cell of a first `#` line."""
    tags = {"": languages[0]} if len(languages) == 1 else {}
    automatic = False
    with open_text(path) as text:
        for number, line in enumerate(text, 1):
            cells = [cell.strip() for cell in line.split("\t")]
            if cells[0] in GUESSES:
                automatic = cells[0] == GUESSES[0]
            if line.startswith("#") or not any(cells):
                if number == 1 and len(cells) > 1 and re.fullmatch(r"[a-z]{2,3}(-\w+)*", cells[1]):
                    tags[""] = language_tag(cells[1])
                continue
            if len(cells) < 3 or not OFFSET.fullmatch(cells[0]):
                raise InputError(
                    f"{path}, line {number}: an OMW tab row is an offset, `lemma` and a word with tabs between, "
                    "as in `09213565-n  fra:lemma  rive`."
                )
            code, _, kind = cells[1].rpartition(":")
            if kind == "lemma" and cells[2]:
                if code not in tags:
                    if not code:
                        raise InputError(
                            f"{path}, line {number}: no language is named. Write it as in `fra:lemma`."
                        )
                    tags[code] = language_tag(code)
                yield Row(tags[code], cells[2], cells[0], automatic, number)
