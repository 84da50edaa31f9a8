"""Files that hold several languages: examples of each format, then seeded round trips and seeded damage."""

import csv
import gzip
import io
import json
import random
import tempfile
import unicodedata
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import polars as pl
import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkit.base.shards import SHARD_SENTENCES
from graphkit.corpus.reading import read_corpus
from graphkit.errors import InputError

PAIRS = [("The river bank", "La orilla del río"), ('She said "yes", twice', 'Dijo "sí"; dos veces')]


def read(files, *langs):
    """The languages, the rows and the skipped counts of the files that a dict names and fills."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in files.items():
            Path(scratch, name).write_bytes(content.encode() if isinstance(content, str) else content)
        reading = read_corpus([Path(scratch, name) for name in files], Path(scratch, "out"), langs=langs)
        texts = [reading.target, *reading.translations]
        columns = [pl.read_parquet(text.folder / "sentences-*")["text"] for text in texts]
        return [text.lang for text in texts], list(zip(*columns, strict=True)), reading.skipped


def tmx(*units, prolog=""):
    return (
        f"{prolog}<tmx><header/><body>\n" + "".join(f"<tu>{unit}</tu>\n" for unit in units) + "</body></tmx>"
    )


def tuv(lang, text, attribute="xml:lang"):
    return f'<tuv {attribute}="{lang}"><seg>{text}</seg></tuv>'


def xliff1(body, languages='source-language="en-US" target-language="es-ES"'):
    namespace = "urn:oasis:names:tc:xliff:document:1.2"
    return f'<xliff version="1.2" xmlns="{namespace}"><file {languages}><body>{body}</body></file></xliff>'


def xliff2(body):
    return f'<xliff version="2.0" srcLang="en" trgLang="es"><file>{body}</file></xliff>'


def sides(english, spanish):
    return f"<source>{english}</source><target>{spanish}</target>"


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def catalogue(pairs):
    entries = polib.POFile()
    entries.metadata = {"Language": "es"}
    entries.extend(polib.POEntry(msgid=english, msgstr=spanish) for english, spanish in pairs)
    return str(entries)


def treebank(sentences):
    words = (enumerate(sentence.split(" "), 1) for sentence in sentences)
    return "".join("".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in line) + "\n" for line in words)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def lines(pairs):
    return {f"a.{lang}": "".join(f"{pair[n]}\n" for pair in pairs) for n, lang in enumerate(("en", "es"))}


def escaped(pairs):
    return [(escape(english), escape(spanish)) for english, spanish in pairs]


WRITERS = {
    "plain": lines,
    "conllu": lambda pairs: lines(pairs) | {"a.es": treebank(spanish for _, spanish in pairs)},
    "moses": lambda pairs: {"a.zip": zipped(lines(pairs))},
    "tmx": lambda pairs: {"a.tmx": tmx(*(tuv("en", en) + tuv("es", es) for en, es in escaped(pairs)))},
    "xliff1": lambda pairs: {
        "a.xlf": xliff1("".join(f"<trans-unit>{sides(*pair)}</trans-unit>" for pair in escaped(pairs)))
    },
    "xliff2": lambda pairs: {
        "a.xlf": xliff2("".join(f"<unit><segment>{sides(*pair)}</segment></unit>" for pair in escaped(pairs)))
    },
    "po": lambda pairs: {"a.po": catalogue(pairs)},
    "csv": lambda pairs: {"a.csv": delimited([("en", "es"), *pairs])},
    "tsv": lambda pairs: {"a.en-es.tsv": "".join(f"{en}\t{es}\n" for en, es in pairs)},
    "quoted tsv": lambda pairs: {"a.tsv": delimited([("en", "es"), *pairs], delimiter="\t")},
    "pipes": lambda pairs: {"a.en-es": "".join(f"{en} ||| {es}\n" for en, es in pairs)},
    "xlsx": lambda pairs: {"a.xlsx": workbook([("en", "es"), *pairs])},
    "jsonl": lambda pairs: {
        "a.jsonl": "".join(json.dumps({"translation": {"en": en, "es": es}}) + "\n" for en, es in pairs)
    },
}
WORDS = st.text("abñ\u0301λ語ع😀'\"\\|=$`{}[],;#&>%", min_size=1, max_size=6) | st.sampled_from(
    ["null", "NA", "nan", "1.50", "<", '""', "msgid"]
)
SENTENCES = st.lists(WORDS.filter(lambda word: "|||" not in word), max_size=6).map(
    lambda ws: " ".join(["é", *ws])
)


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=6))
def test_what_is_written_is_read(kind, pairs):
    expected = [tuple(unicodedata.normalize("NFC", text) for text in pair) for pair in pairs]
    assert read(WRITERS[kind](pairs)) == (["en", "es"], expected, {})


@pytest.mark.parametrize("kind", WRITERS)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(kind):
    rng, files = random.Random(kind), WRITERS[kind](PAIRS * 2)
    name = max(files)
    whole = files[name].encode() if isinstance(files[name], str) else files[name]
    for _ in range(40):
        start = rng.randrange(len(whole))
        junk = bytes(rng.choices(b'\0\t\n\r "<>&{}|,#1\\\xff', k=rng.randrange(4)))
        try:
            langs, rows, _ = read(
                files | {name: whole[:start] + junk + whole[start + rng.choice([0, 1, 9, 9999]) :]}
            )
        except InputError as error:
            assert "a." in str(error)  # it names the file
        else:
            assert langs[0] == "en" and any(all(row[:2]) for row in rows)


@pytest.mark.parametrize("kind", ["tmx", "xliff1", "xliff2", "po", "csv", "pipes", "xlsx", "jsonl"])
def test_any_format_may_be_packed(kind):
    ((name, content),) = WRITERS[kind](PAIRS).items()
    content = content if kind == "xlsx" else content.encode("utf-16")
    assert read({f"{name}.gz": gzip.compress(content)})[1] == PAIRS
    assert read({"download.zip": zipped({f"data/{name}": content, "README": "x"})})[1] == PAIRS


@pytest.mark.parametrize("kind", ["tmx", "xliff1", "po", "jsonl"])
def test_content_tells_the_format_when_the_name_does_not(kind):
    assert read({"download": next(iter(WRITERS[kind](PAIRS).values()))})[1] == PAIRS


def test_tmx_languages_and_markup():
    memory = tmx(
        tuv("EN", 'A <bpt i="1">&lt;b></bpt>bl<hi>ack</hi><ept i="1">}</ept> cat<ph>{1}</ph>.')
        + tuv("es-ES", "Gato"),
        tuv("fr_CA", "Un", "lang") + tuv("en_GB", "One<ph>\\par</ph>two", "lang") + tuv("es", "Uno", "lang"),
        tuv("en-US", "&lt;a href='x'>Go&lt;/a>&lt;br/>R&amp;amp;D&nbsp;&amp;copy if a &lt; b&#x1F;\x0b"),
        tuv("en", "<ph>x</ph>") + tuv("??", "lost"),
        prolog='\n<?xml version="1.0"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">',
    )
    assert read({"a.tmx": memory}) == (
        ["en", "es", "fr-CA"],
        [("A black cat.", "Gato", ""), ("One two", "Uno", "Un"), ("Go R&D &copy if a < b", "", "")],
        {"a text whose language code is missing or unknown": 1, "a unit with no text": 1},
    )


def test_files_are_joined_in_sorted_order_and_a_late_language_keeps_step():
    count = SHARD_SENTENCES + 1
    files = {"b.tmx": tmx(tuv("fr", "Oui") + tuv("en", "Yes")), "a.csv": "en,es\n" + "No,No\n" * count}
    langs, rows, _ = read(files)
    assert (langs, rows) == (["en", "es", "fr"], [("No", "No", "")] * count + [("Yes", "", "Oui")])


def test_xliff_segments_revisions_and_suggestions():
    def marks(*texts):
        return "".join(f'<g><mrk mtype="seg" mid="{n}">{text}</mrk></g> ' for n, text in enumerate(texts))

    revised = '<mrk mtype="x-sdl-deleted">Una</mrk><mrk mtype="x-sdl-added">Uno</mrk>.'
    body = (
        f"<trans-unit><seg-source>{marks('One.', 'Two.')}</seg-source>"
        f"{sides('x', marks(revised, 'Dos.'))}</trans-unit>"
        f"<trans-unit><source>Three</source><alt-trans>{sides('Tree', 'Árbol')}</alt-trans></trans-unit>"
        '<trans-unit><source>Four</source><target state="new">Four</target></trans-unit>'
        f'<group translate="no"><trans-unit>{sides("code", "code")}</trans-unit></group>'
    )
    _, rows, skipped = read({"a.sdlxliff": xliff1(body)})
    assert rows == [("One.", "Uno."), ("Two.", "Dos."), ("Three", ""), ("Four", "")]
    assert skipped == {"a target that only copies its source": 1, "a unit marked as not for translation": 1}


def test_xliff_may_translate_into_english_or_omit_a_language():
    body = f"<trans-unit>{sides('Sí', 'Yes')}</trans-unit>"
    assert read({"a.xlf": xliff1(body, 'source-language="es" target-language="en"')})[1] == [("Yes", "Sí")]
    assert read({"a.xlf": xliff1(body, 'source-language="es"')}, "en")[1] == [("Yes", "Sí")]


def test_po_plurals_and_entries_that_are_not_translations():
    entries = r"""
#, fuzzy
#~ msgid "Old"
#~ msgstr "Viejo"

msgctxt "menu"
msgid "A \"big\"\n"
"fi"
"le"
msgstr "Un archivo"
#, c-format, fuzzy
msgid "Open"
msgstr "Cerrar"

msgid "day"
msgid_plural "days"
msgstr[0] "día"
msgstr[1] "días"
"""
    rows = [('A "big" file', "Un archivo"), ("Open", ""), ("day", "día"), ("days", "días")]
    expected = (["en", "es"], rows, {"a translation marked fuzzy": 1, "an obsolete entry": 1})
    assert read({"es.po": entries}) == read({"a.po": entries}, "es") == expected


def test_po_as_people_edit_it():
    entries = """msgid\t"a dog"\nmsgstr\t"un perro"\n
#~ msgid "a "stray" quote"\n#~ msgstr "x"\n
#, c-format fuzzy\nmsgid "a cat"\nmsgstr "un gato"\n"""
    assert read({"es.po": entries})[1] == [("a dog", "un perro"), ("a cat", "")]


NUMBERED = [(n, *pair) for n, pair in enumerate(PAIRS)]
TABLES = {
    "semicolons": ("a.csv", delimited([("English", "Spanish"), *PAIRS], delimiter=";")),
    "titles": ("a.csv", "sep=,\nMy corpus,\n\n" + delimited([("text_en", "Español (es)"), *PAIRS, ("", "")])),
    "an id is not Indonesian": ("a.csv", delimited([("id", "EN-US", "spa"), *NUMBERED])),
    "English second": ("a.csv", delimited([("es", "notes", "en"), *((es, "to do", en) for en, es in PAIRS)])),
    "all quoted": ("a.tsv", delimited([("en", "es"), *PAIRS], delimiter="\t", quoting=csv.QUOTE_ALL)),
    "a fence": ("a.csv", "```csv\n" + delimited([("en", "es"), *PAIRS]) + "```\n"),
    "roles": ("a.csv", delimited([("source", "target"), *PAIRS]), "en", "es"),
    "one named": ("a.csv", delimited([("English", "Translation"), *PAIRS]), "es"),
    "no header": ("a.txt", "".join(f"{n}\t{es}\t{en}\n" for n, en, es in NUMBERED), "es", "en"),
    "a column left out": ("a.tsv", "".join(f"{en}\t{es}\tCC BY\n" for en, es in PAIRS), "en", "es", "-"),
    "pipes without spaces": ("a.txt", "".join(f"{en}|||{es}\n" for en, es in PAIRS), "en", "es"),
    "sheets": (
        "a.xlsx",
        workbook([["Notes"]], [["Title"], ["en", "es"], PAIRS[0]], [["es", "en"], PAIRS[1][::-1]]),
    ),
    "an array": ("a.json", json.dumps([{"id": n, "en": en, "es": es} for n, en, es in NUMBERED], indent=2)),
    "json roles": ("a.jsonl", "\n".join(json.dumps({"src": en, "tgt": es}) for en, es in PAIRS), "en", "es"),
    "json lists": (
        "a.jsonl",
        "\n".join(
            json.dumps({"translation": {"language": ["en", "es"], "translation": pair}}) for pair in PAIRS
        ),
    ),
}


@pytest.mark.parametrize("way", TABLES)
def test_tables_as_people_make_them(way):
    name, content, *langs = TABLES[way]
    assert read({name: content}, *langs)[:2] == (["en", "es"], PAIRS)


def test_id_is_indonesian_when_it_holds_sentences():
    assert read({"a.csv": "id,en\nTepi sungai,The river bank\n"})[0] == ["en", "id"]


def test_quotation_marks_in_a_bare_tsv_swallow_nothing():
    rows = [('"Come', "Ven"), ("now", 'ya"'), ('"Yes."', '"Sí."')]
    assert read({"a.en-es.tsv": "".join(f"{en}\t{es}\n" for en, es in rows)})[1] == rows


def test_an_empty_side_or_a_broken_row_keeps_its_place():
    _, rows, skipped = read({"a.en-es": "a ||| b\n ||| c\nd |||\ne\n ||| \nf ||| g\n"})
    assert rows == [("a", "b"), ("", "c"), ("d", ""), ("", ""), ("", ""), ("f", "g")]
    assert skipped == {"a line with too few or too many ||| marks": 1}


def test_skipped_rows_are_listed_and_are_no_formulas(tmp_path):
    (tmp_path / "=1+1.csv").write_text("en,es\nYes,Si\nWell, yes,Pues si\n")
    read_corpus([tmp_path / "=1+1.csv"], tmp_path / "out")
    assert (tmp_path / "out" / "skipped.tsv").read_text().splitlines() == [
        "file\tplace\treason",
        "'=1+1.csv\tline 3\ta row with more cells than the table has columns",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tmx", tmx(tuv("fr", "Oui") + tuv("de", "Ja")), r"no pair of English .*text in de, fr"),
        ("a.tmx", tmx(tuv("en-US", "color") + tuv("en-GB", "colour")), "no pair of English"),
        ("a.tmx", tmx(tuv("en", "a"), tuv("en", "R & D")), "line 3: the XML is broken"),
        ("a.tmx", tmx(tuv("en", "a") + tuv("es", "b"))[:-9], "the XML is broken"),
        ("a.xlf", xliff2("<unit><segment><source>a</source></segment></unit>"), "no pair of English"),
        ("a.pot", 'msgid "a"\nmsgstr ""\n', "no pair of English"),
        ("a.po", 'msgid "a"\nmsgstr "b"\n', "language of the msgstr.*--lang en --lang CODE"),
        ("es.po", 'msgid "a"\nmsgstr "b\n', "line 2: this breaks the form"),
        ("a.tsv", "Yes\tOui\n", r"column 1 \('Yes'\).*--lang CODE --lang CODE"),
        ("a.csv", 'en,es\na,b\n"c,d\ne,f\n', "line 3: a cell opens with a quotation mark"),
        ("a.jsonl", '{"en": "a", "es": "b"}\n\n{"en": \n', "line 3: expected a whole object"),
        ("a.xlsx", "en,es\n", "no Excel workbook"),
        ("a.docx", zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "office document"),
        ("a.xml", '<?xml version="1.0"?><LexicalResource/>', "WN-LMF wordnet"),
        ("a.A3.final", "# Sentence pair (1)\nOui\nNULL ({ }) Yes ({ 1 })\n", "GIZA"),
    ],
)
def test_a_file_without_pairs_says_why(name, content, message):
    with pytest.raises(InputError, match=message):
        read({name: content})
