"""Line-parallel text and CoNLL-U, their encodings, and the languages in their names."""

import bz2
import gzip
import lzma
import random
import unicodedata
import zipfile
from compression import zstd

import polars as pl
import pytest

from graphkit.base.decoding import open_text
from graphkit.base.schemas import GIVEN, NOTES, SENTENCES
from graphkit.base.shards import SHARD_SENTENCES
from graphkit.corpus.naming import split_name
from graphkit.corpus.reading import read_corpus, read_text
from graphkit.errors import InputError
from graphkit.languages.tags import declared_language, language_tag

ENGLISH = "The child sleeps.\nWhere is the station?\nWe will travel tomorrow morning.\n"
SPANISH = "El niño duerme.\n¿Dónde está la estación?\nViajaremos mañana por la mañana.\n"
CONLLU = """\
# newdoc id = a

# sent_id = 1
# text = Vamos al río.
1	Vamos	ir	VERB	V	Mood=Ind	0	root	_	_
2-3	al	_	_	_	_	_	_	_	_
2	a	a	ADP	_	_	4	case	_	_
3	el	el	DET	_	_	4	det	_	_
4	río	río	NOUN	_	_	1	obl	_	SpaceAfter=No
4.1	va	ir	VERB	_	_	_	_	1:conj	_
5	.	_	_	_	_	1	punct	_	_

# sent_id = 2
1	_	_	_	_	_	_	_	_	_

1	Nueva York	_	PROPN	_	_	_	_	_	SpaceAfter=No
2	#	_	_	_	_	_	_	_	_
"""


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def table(text, name="sentences"):
    return pl.read_parquet(sorted(text.folder.glob(f"{name}-*")))


def sentences(text):
    return table(text)["text"].to_list()


SAVED_AS = {
    "crlf": SPANISH.replace("\n", "\r\n"),
    "old mac": SPANISH.replace("\n", "\r"),
    "bom": SPANISH.encode("utf-8-sig"),
    "utf-16": SPANISH.encode("utf-16"),
    "utf-16 without bom": SPANISH.encode("utf-16-le"),
    "windows-1252": SPANISH.encode("cp1252"),
    "no final newline": SPANISH.rstrip(),
    "blank lines at the end": SPANISH + "\n \n",
    "decomposed": unicodedata.normalize("NFD", SPANISH),
    "non-breaking spaces": SPANISH.replace(" ", "\xa0"),
    "padding": SPANISH.replace(" ", " \t ").replace("\n", "  \n ").rstrip(" "),
    "invisible marks": SPANISH.replace("du", "\u200ed\xadu\u200b"),
    "colour codes": SPANISH.replace("niño", "\x1b[1;32mniño\x1b[0m"),
    "gzip": gzip.compress(SPANISH.encode()),
    "bzip2": bz2.compress(SPANISH.encode()),
    "zstandard": zstd.compress(SPANISH.encode()),
    "xz": lzma.compress(SPANISH.encode()),
    **{f"stray {ord(mark):x}": SPANISH.replace("niño ", f"niño{mark}") for mark in "\r\f\v\x85\u2028\u2029"},
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_however_it_was_saved_the_text_is_the_same(save, tmp_path, way):
    clean = read_text(save("clean.es", SPANISH), tmp_path / "clean")
    (text,) = read_corpus([save("a.es", SAVED_AS[way]), save("a.en", ENGLISH)], tmp_path / "out").translations
    assert sentences(text) == SPANISH.splitlines()
    assert text.digest == clean.digest


def test_joiners_stay_and_change_the_digest(save, tmp_path):
    joined = read_text(save("a.fa", "می\u200cروم\n"), tmp_path)
    assert sentences(joined) == ["می\u200cروم"]
    assert joined.digest != read_text(save("b.fa", "میروم\n"), tmp_path).digest


def test_an_accent_after_megabytes_of_ascii_decides_the_encoding(save):
    with open_text(save("late.es", b"sin acentos\n" * 300_000 + (SPANISH * 9).encode("cp1252"))) as text:
        assert text.read().endswith(SPANISH)


def test_a_given_encoding_is_used_and_checked(save, tmp_path):
    path = save("a.el", "ok\nλόγος\n".encode("cp1253"))
    assert sentences(read_text(path, tmp_path, encoding="cp1253")) == ["ok", "λόγος"]
    with pytest.raises(InputError, match=r"a\.el, line 2: this is not utf-8"):
        read_text(path, tmp_path, encoding="utf-8")
    with pytest.raises(InputError, match="no encoding"):
        read_text(path, tmp_path, encoding="greekish")


def test_awkward_words_long_sentences_and_gaps_keep_their_place(save, tmp_path):
    lines = [
        "null",
        "NA",
        "nan",
        "",
        "\"a' \\ | = $x `b` {c}",
        "<b>x</b> a|||b",
        " ".join(["word"] * 1100),
        "",
    ]
    files = [save("a.en", "x\n" * len(lines)), save("a.es", "\n".join(lines) + "\n")]
    (text,) = read_corpus(files, tmp_path / "out").translations
    assert (sentences(text), text.sentences, text.empty) == (lines, 8, 2)


def test_one_sentence_is_a_corpus(save, tmp_path):
    reading = read_corpus([save("a.en", "Yes"), save("a.fr", "Oui")], tmp_path / "out")
    assert [sentences(reading.target), sentences(reading.translations[0])] == [["Yes"], ["Oui"]]


def test_shards_are_cut_alike_on_every_side(save, tmp_path):
    total = 2 * SHARD_SENTENCES + 1
    word = "1\tw{}\t_\t_\t_\t_\t_\t_\t_\t" + "Long=" + "x" * 200 + "\n\n"  # more than one block of the file
    files = [save("a.en.conllu", "".join(map(word.format, range(total)))), save("a.es", "sí" + "\n" * total)]
    reading = read_corpus(files, tmp_path / "out")
    for text in (reading.target, *reading.translations):
        shards = [pl.read_parquet(path) for path in sorted(text.folder.glob("sentences-*"))]
        assert [len(shard) for shard in shards] == [SHARD_SENTENCES, SHARD_SENTENCES, 1]
        assert table(text)["sentence"].to_list() == list(range(total))
        assert table(text).schema == pl.Schema(SENTENCES)
    assert table(reading.target, "given").select("sentence", "form").rows() == [
        (n, f"w{n}") for n in range(total)
    ]


@pytest.mark.parametrize("lost", [[40], [700], [300, 301, 800]])
@pytest.mark.parametrize("short", ["en", "es"])
def test_unequal_files_give_both_counts_and_the_drift(save, tmp_path, lost, short):
    rng = random.Random(1)
    lengths = [rng.randint(5, 200) for _ in range(1000)]
    lines = {lang: ["x" * round(n * rng.uniform(0.85, 1.15)) for n in lengths] for lang in ("en", "es")}
    lines[short] = [line for n, line in enumerate(lines[short], 1) if n not in lost]
    with pytest.raises(InputError, match=f"1,000 lines, but .*a.{short} has {1000 - len(lost)}") as caught:
        read_corpus([save(f"a.{lang}", "\n".join(text)) for lang, text in lines.items()], tmp_path / "out")
    assert abs(int(str(caught.value).split("near line ")[1].split(".")[0]) - lost[0]) <= 3


def test_a_blank_last_line_does_not_hide_a_slip(save, tmp_path):
    lines = ["x" * n + "\n" for n in random.Random(2).choices(range(5, 200), k=300)]
    files = [save("a.en", "".join(lines)), save("a.es", "".join([*lines[:50], "y\n", *lines[50:-1], "\n"]))]
    with pytest.raises(InputError, match="near line 5"):
        read_corpus(files, tmp_path / "out")


def test_conllu_keeps_its_columns_and_comments(save, tmp_path):
    (text,) = read_corpus([save("a.es.conllu", CONLLU), save("a.en", ENGLISH)], tmp_path / "out").translations
    assert (sentences(text), text.conllu, text.empty) == (["Vamos al río.", "", "Nueva York#"], True, 1)
    given, notes = table(text, "given"), table(text, "notes")
    assert (given.schema, notes.schema) == (pl.Schema(GIVEN), pl.Schema(NOTES))
    assert given["sentence"].to_list() == [0, 0, 0, 0, 0, 2, 2]
    assert given.row(0) == (0, 0, "Vamos", "ir", "VERB", "V\tMood=Ind\t0\troot\t_", None)
    assert given.row(5) == (2, 0, "Nueva York", None, "PROPN", "_\t_\t_\t_\t_", "SpaceAfter=No")
    assert [(sentence, token, line[:6]) for sentence, token, line in notes.rows()] == [
        (0, 0, "# newd"),
        (0, 0, "# sent"),
        (0, 0, "# text"),
        (0, 1, "2-3\tal"),
        (0, 4, "4.1\tva"),
        (1, 0, "# sent"),
    ]
    windows = save("b.es", unicodedata.normalize("NFD", CONLLU).replace("\n", "\r\n").encode("utf-16"))
    assert read_text(windows, tmp_path / "out").digest == text.digest


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tADP\t", " ADP ", "line 7: CoNLL-U needs 10 columns.* has 8"),
        ("3\tel", "4\tel", "line 8: word 3 should come next"),
        ("2-3", "two", "line 6: the first column must be an ID"),
        ("_\n\n1\tNueva", "_\n1\tNueva", "line 15: word 2 should come next"),
    ],
)
def test_broken_conllu_names_its_line(save, tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read_text(save("a.es.conllu", CONLLU.replace(old, new)), tmp_path / "out")


def test_the_order_of_files_does_not_matter(save, tmp_path):
    names = ["deepl/a.es", "a.en-GB.txt", "b.cat", "google/a.es"]
    files = [save(name, f"{name}\n") for name in names]
    readings = [read_corpus(order, tmp_path / str(n)) for n, order in enumerate([files, files[::-1]])]
    found = [
        [(t.lang, t.name, t.folder.name, sentences(t)) for t in (r.target, *r.translations)] for r in readings
    ]
    assert found[0] == found[1]
    assert [text[:2] for text in found[0]] == [
        ("en", "a"),
        ("ca", "b"),
        ("es", "deepl-a"),
        ("es", "google-a"),
    ]


@pytest.mark.parametrize(
    ("names", "langs", "expected"),
    [
        (["a.src", "a.tgt"], ["spa", "en"], "es"),
        (["a.src", "a.tgt"], ["es,en"], "es"),
        (["a.txt", "b.en"], ["es"], "es"),
        (["a.txt", "b.en"], ["en", "es"], "es"),
        (["a.es", "b.en"], ["en", "es"], "es"),
        (["a.es", "b.en"], ["es-MX", "en"], "es-MX"),
    ],
)
def test_lang_supplies_what_names_do_not(save, tmp_path, names, langs, expected):
    files = [save(names[0], SPANISH), save(names[1], ENGLISH)]
    (text,) = read_corpus(files, tmp_path / "out", langs=langs).translations
    assert (text.lang, sentences(text)) == (expected, SPANISH.splitlines())


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.en": ENGLISH, "b.txt": SPANISH}, "language of .*b.txt.*--lang en --lang CODE"),
        ({"a.fr": ENGLISH, "a.es": SPANISH}, "needs one English file"),
        ({"a.en": ENGLISH, "b.en": ENGLISH, "a.es": SPANISH}, "needs one English file"),
        ({"a.en": ENGLISH}, "one language"),
        ({"a.en": ENGLISH, "a.es": ""}, "a.es is empty"),
        ({"a.en": ENGLISH, "a.es": "\n\n\n"}, "a.es has no text"),
        ({"a.en": ENGLISH, "a.es": None}, "a.es: No such file"),
        ({"a.en": ENGLISH, "a.es": SPANISH, "a.es.txt": SPANISH}, "one name and language"),
        ({"a.en": ENGLISH, "a.es.gz": gzip.compress(SPANISH.encode())[:-20]}, "Cannot unpack .*a.es.gz"),
        ({"a.en": ENGLISH, "a.es": b"\x89PNG\r\n\x1a\n" + bytes(range(256))}, "does not look like text"),
        ({"a.en": ENGLISH, "b.tsv": "en\tes\nyes\tsí\n"}, "Load them separately"),
    ],
)
def test_bad_input_gets_a_message(save, tmp_path, files, message):
    paths = [tmp_path / name if content is None else save(name, content) for name, content in files.items()]
    with pytest.raises(InputError, match=message):
        read_corpus(paths, tmp_path / "out")


def test_moses_zips_are_read_alone_or_one_after_another(tmp_path):
    for name in ("Books", "News"):
        with zipfile.ZipFile(tmp_path / f"{name}.txt.zip", "w") as archive:
            for member in ("README", "LICENSE", f"{name}.en-es.xml", f"{name}.en-es.ids", "__MACOSX/._x.es"):
                archive.writestr(member, "paperwork\n")
            archive.writestr(f"{name}.en-es.en", f"{name}\n")
            archive.writestr(f"{name}.en-es.es", f"{name} en español\n")
    alone = read_corpus([tmp_path / "News.txt.zip"], tmp_path / "one")
    assert (alone.target.name, sentences(alone.translations[0])) == ("News.en-es", ["News en español"])
    assert list(alone.skipped.values()) == [4]
    both = read_corpus([tmp_path / "News.txt.zip", tmp_path / "Books.txt.zip"], tmp_path / "two")
    assert sentences(both.target) == ["Books", "News"]
    assert sentences(both.translations[0]) == ["Books en español", "News en español"]


def test_language_tags():
    names = ["spa", "EN", "pt_br", "zho_Hant", "swh", "ger", "Greek", "tgl", "sr@latin", "wal"]
    assert list(map(language_tag, names)) == [
        "es",
        "en",
        "pt-BR",
        "zh-Hant",
        "sw",
        "de",
        "el",
        "tl",
        "sr-Latn",
        "wal",
    ]
    declared = ["fr-FR", "fr_CA", "pt-BR", "zh-CN", "zh-TW", "de_DE.UTF-8", "", "und"]
    assert list(map(declared_language, declared)) == ["fr", "fr-CA", "pt-BR", "zh", "zh-TW", "de", None, None]
    for wrong in ("", "xx", "../es", "gibberish"):
        with pytest.raises(InputError, match="no language code"):
            language_tag(wrong)


@pytest.mark.parametrize(
    ("file", "name", "lang"),
    [
        ("news.es", "news", "es"),
        ("news.spa.txt", "news", "es"),
        ("news.en.conllu.gz", "news", "en"),
        ("semcor-rbmt.fr.gz", "semcor-rbmt", "fr"),
        ("Foo.en-sw.sw", "Foo.en-sw", "sw"),
        ("news.pt-br.TXT", "news", "pt-BR"),
        ("train.en.tok", "train.tok", "en"),
        ("news_fr.txt", "news", "fr"),
        ("spanish.txt", "corpus", "es"),
        ("eng_Latn.devtest", "devtest", "en"),
        ("es_pud-ud-test.conllu", "pud-ud-test", "es"),
        ("a:b?.de", "a_b_", "de"),
        ("news.en-es.tsv", "news.en-es", None),
        ("news.txt", "news", None),
        ("news.tok", "news.tok", None),
        ("train.src", "train.src", None),
        ("messages.po", "messages", None),
    ],
)
def test_names_give_languages(file, name, lang):
    assert split_name(file) == (name, lang)


@pytest.mark.parametrize(
    "method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD]
)
def test_a_damaged_member_of_a_zip_is_named(tmp_path, method):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr("a.es", SPANISH)
    whole = path.read_bytes()
    path.write_bytes(whole[:34] + b"\xff" * 30 + whole[64:])
    with pytest.raises(InputError, match=r"Cannot unpack .*a\.zip \(a\.es\)"), open_text(path) as text:
        text.read()


def test_a_zstandard_file_keeps_its_name_and_format(tmp_path):
    path = tmp_path / "memory.csv.zst"
    path.write_bytes(zstd.compress("en,es\nYes,Sí\n".encode()))
    reading = read_corpus([path], tmp_path / "out")
    assert (reading.target.name, reading.translations[0].lang) == ("memory", "es")
