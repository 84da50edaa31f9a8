"""`--dictionary`: a bilingual word list, in two columns or as LIFT."""

import re
from pathlib import Path

import polars as pl

from graphkit.base.decoding import open_text
from graphkit.base.progress import note
from graphkit.base.schemas import strings
from graphkit.corpus.naming import heading_language
from graphkit.errors import InputError
from graphkit.languages import base_language
from graphkit.languages.tags import is_common, language_name
from graphkit.review.rows import is_workbook
from graphkit.wordlists.cells import POS_HEADING, Sheet, read_sheet
from graphkit.wordlists.glosses import english_lemmas, english_share, with_labels
from graphkit.wordlists.lift import lift_rows, writing_language
from graphkit.wordlists.naming import Setting, language_of

ENTRIES = strings("lang", "headword", "pos", "gloss")  # as they are written
ROLES = r"(head ?)?words?|lemmas?|lexemes?|entry|terms?|gloss(es)?|meanings?|definitions?|translations?|source|target"
ROLES += "|singular"
SAMPLE = 1000  # rows from which the English column is judged
MARGIN = 0.15  # by which its share of English words must exceed the other column's


def read_dictionary(path: Path, setting: Setting) -> pl.DataFrame:
    table = _from_lift(path, setting) if _is_xml(path) else _from_columns(path, setting)
    # A wordnet has no pronouns, and *I* is not iodine.
    table = table.filter(pl.col("pos").ne_missing("")).unique(maintain_order=True)
    usable = english_lemmas(table, setting.inventory).unique(list(ENTRIES)).height
    if not usable:
        raise InputError(
            f"No gloss in {path} is a word of {setting.inventory.name}. A dictionary pairs each word with its "
            f"translation into {language_name(setting.inventory.lang)}."
        )
    note(
        f"Read {table.height:,} {', '.join(sorted(set(table['lang'])))} entries from {path.name}. "
        f"{usable:,} have a gloss that is a word of {setting.inventory.name}."
    )
    return table.select(*ENTRIES)


def _is_xml(path: Path) -> bool:
    if is_workbook(path):
        return False
    with open_text(path) as text:
        head = text.read(10_000).lstrip("\ufeff \t\r\n")
    if re.match(r"<[?!]", head) and not re.search(r"<lift[\s>]", head):
        raise InputError(
            f"{path} is XML, but not a LIFT lexicon. Give the .lift file, or a table of two columns."
        )
    return bool(re.match(r"<[?!]|<lift[\s>]", head))


def _from_lift(path: Path, setting: Setting) -> pl.DataFrame:
    table = pl.DataFrame(list(lift_rows(path, setting.inventory.lang)), ENTRIES, orient="row")
    if table.is_empty():
        return table
    systems = {tag: writing_language(tag) for tag in table["lang"].unique(maintain_order=True)}
    # FieldWorks writes a language's main spelling first.
    chosen = {lang: tag for tag, lang in reversed(systems.items()) if lang and setting.serves(lang)}
    if not chosen:
        tag, stated = next(iter(systems.items()))
        chosen = {language_of(path, stated, setting, "correct its writing system's code"): tag}
    langs = {tag: lang for lang, tag in chosen.items()}
    return table.filter(pl.col("lang").is_in(list(langs))).with_columns(pl.col("lang").replace(langs))


def _from_columns(path: Path, setting: Setting) -> pl.DataFrame:
    def language(heading: str) -> str | None:
        lang = heading_language(heading) if heading not in ("id", "no") else None
        return lang if lang and (is_common(lang) or len(heading) > 3 or setting.serves(lang)) else None

    def is_header(cells: list[str]) -> bool:
        """Two headings, since *anglais, English* and *mot, word* are entries."""
        named = {base_language(lang) for cell in cells if (lang := language(cell))}
        roles = sum(bool(re.fullmatch(f"{ROLES}|{POS_HEADING}", cell)) for cell in cells)
        fitting = setting.inventory.lang in named or any(map(setting.serves, named))
        return roles > 1 or (fitting and len(named) + roles > 1)

    sheet = read_sheet(path, is_header)
    columns = sheet.word_columns()
    langs = {column: lang for column in columns if (lang := language(sheet.headings.get(column, "")))}
    english = [column for column, lang in langs.items() if base_language(lang) == setting.inventory.lang]
    served = {
        column: lang for column, lang in langs.items() if column not in english and setting.serves(lang)
    }
    if not english:
        headed = [column for column in sheet.headed(ROLES) if column in columns]
        others = [column for column in dict.fromkeys([*headed, *columns]) if column not in served]
        english = others[:1] if served else [_english_column(sheet, others, setting)]
    if not served:
        rest = [column for column in columns if column not in english]
        column = min(rest, key=lambda one: (one not in langs, one not in sheet.headed(ROLES)), default="")
        if column:
            served = {column: language_of(path, langs.get(column), setting, "head its column with that code")}
    if (
        not (english and served)
        or base_language(langs.get(english[0], setting.inventory.lang)) != setting.inventory.lang
    ):
        raise InputError(
            f"{path} needs a column in {language_name(setting.inventory.lang)}, and one that is not."
        )
    return pl.concat(
        with_labels(sheet.table(headword=column, gloss=english[0])).with_columns(lang=pl.lit(lang))
        for column, lang in served.items()
    )


def _english_column(sheet: Sheet, columns: list[str], setting: Setting) -> str:
    sample = sheet.cells.gather_every(1 + sheet.cells.height // SAMPLE)

    name, lang = language_name(setting.inventory.lang), setting.inventory.lang
    shares = [(english_share(sample[column], setting.inventory), column) for column in columns]
    # Later columns are often notes in English, so they count only if the first two have little.
    *_, (low, _), (high, best) = sorted(shares[:2] if max(shares[:2])[0] >= 0.3 else shares)
    if high and high - low < MARGIN:
        cause = f"Both columns of {sheet.path} look like {name}"
        if high < 0.3:
            cause = f"No column of {sheet.path} is mostly words of {setting.inventory.name}"
        raise InputError(
            f"{cause}. Add a first row that names their languages, such as {setting.likely[0]} and {lang}."
        )
    return best
