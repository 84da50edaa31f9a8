"""Reading one document into sentences."""

import gzip
import io
import textwrap
import zipfile
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from graphkit.base import limits
from graphkit.corpus.documents import DOCUMENT, is_document, read_document
from graphkit.errors import InputError

SAMPLES = Path(__file__).parent / "documents"
STORY = [
    "The old ferry crossed the river twice a day for more than forty years.",
    "Nobody in the village remembers a morning on which it failed to come.",
    "Last spring the council sold it to a museum in the capital.",
    "Since then the children have walked six miles to the nearest bridge.",
    "Their parents wrote to the minister, who has not yet sent an answer.",
    "A new boat would cost less than the road that was promised instead.",
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.txt", lang="en", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(tmp_path / name, lang, **options)

    return read


def texts(document):
    return document.sentences["text"].to_list()


def placed(document):
    return document.sentences.select("text", "start", "end").rows()


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", 'Mr. J. Smith of the U.S. Army came. |"Why?" she asked. |It grew. |So did I. |Tom left.'),
        ("en", "See No. 5 at example.org/?Id=2 today. |Prices doubled. |74 percent agree."),
        ("en", "They sell figs, dates etc. |The best have vitamin C. |The rest are for the goats."),
        ("de", "Am 3. Oktober kam z. B. Prof. Roth. |Das war 1990. |„Gut.“ |Er ging."),
        ("fr", "Mme. Sy dit : « Non ! » |Puis elle part."),
        ("es", "La Sra. Ruiz llegó. |¿Cuándo? |- Ayer."),
        ("zh", "他来了。|“你好！”|我们走吧。"),
        ("hi", "डॉ. ए.पी.जे. कलाम आए। |वे चले गए।"),
        ("und", "Τι κάνεις; |Είμαι καλά."),
        ("und", "ሰላም ነው። |ደህና ነኝ።"),
        ("wo", "mu ngi dem. |dinaa ñëw."),
        ("sw", "Bw. Juma alifika. |Dkt. Asha aliondoka."),
    ],
)
def test_sentences(read, lang, marked):
    assert texts(read(marked.replace("|", ""), lang=lang)) == [one.strip() for one in marked.split("|")]


def test_wrapped_text():
    document = read_document(SAMPLES / "report.txt", "en")
    assert document.sentences.schema == DOCUMENT
    assert document[1:] == ("text", "", "utf-8")
    assert document.sentences["start"].null_count() == len(document.sentences)
    assert document.sentences.select("paragraph", "text").rows() == [
        (0, "The River Report"),
        (1, "Dr. Okafor and J. R. Hale measured the river every morning for a year."),
        (1, "The measurements show that the water rose by 3.5 metres, and that the well-known ford is gone."),
        (
            1,
            "Nobody had expected such measurements in a dry year, least of all the farmers who use the "
            "well-known path along the bank.",
        ),
        (2, "They ask for three things:"),
        (3, "a bridge that is wide enough for a cart and high enough for the spring floods"),
        (4, "a ferry"),
        (5, "1. Money for both."),
    ]


def wrapped(sentences, **options):
    return textwrap.fill(" ".join(sentences), 44, **options)


def paged():
    lines = wrapped(STORY).split("\n")
    pages = ["\n".join(lines[at : at + 3]) for at in range(0, len(lines), 3)]
    return "".join(f"Village News\n\n{page}\n\n{n}\n\n\f" for n, page in enumerate(pages, 1))


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        (f"{wrapped(STORY[:3])}\n\n{wrapped(STORY[3:])}", [0, 0, 0, 1, 1, 1]),
        (
            "\n".join(wrapped(half, initial_indent="   ") for half in (STORY[:3], STORY[3:])),
            [0, 0, 0, 1, 1, 1],
        ),
        (" ".join(STORY[:3]) + "\n" + " ".join(STORY[3:]), [0, 0, 0, 1, 1, 1]),
        ("\n".join(STORY), [0, 1, 2, 3, 4, 5]),
        (wrapped(STORY).replace("\n", "\n\n"), [0] * 6),
        (paged(), [0] * 6),
    ],
    ids=["blank lines", "indents", "paragraph to a line", "sentence to a line", "double-spaced", "pages"],
)
def test_layouts(read, text, paragraphs):
    assert read(text).sentences.select("paragraph", "text").rows() == [*zip(paragraphs, STORY, strict=True)]


def test_a_heading_needs_no_blank_line(read):
    assert texts(read(f"The Ferry\n{wrapped(STORY)}")) == ["The Ferry", *STORY]
    assert texts(read("\n".join(["The Ferry", *STORY]))) == ["The Ferry", *STORY]


def test_hyphens_at_line_ends(read):
    text = "Der Ein-\nund Ausgang der Fäh\xad\nre liegt in Baden-\nWürttemberg, am Landungs-\nsteg. Gut."
    assert texts(read(text, lang="de"))[0] == (
        "Der Ein- und Ausgang der Fähre liegt in Baden-Württemberg, am Landungssteg."
    )


def test_chinese_lines_join_without_a_space(read):
    sentences = [
        "这条旧渡船四十多年来每天过河两次。",
        "村里没有人记得它哪天早晨没有来过。",
        "去年春天它被卖给了博物馆。",
    ]
    assert texts(read(textwrap.fill("".join(sentences), 14), lang="zh")) == sentences


def test_text_without_stops_gives_no_giant_row(read):
    lines = [sentence.rstrip(".").lower() for sentence in STORY] * 5
    assert texts(read("\n".join(lines))) == lines
    rows = texts(read(" ".join(lines)))
    assert " ".join(rows) == " ".join(lines) and max(map(len, rows)) <= 300


def test_lines_keep_their_numbers(read):
    document = read("One. Two.\r\n\r\n cafe\u0301\u200b \f x\u2028y\r\n12\r\n\r\n", split="lines")
    assert texts(document) == ["One. Two.", "", "café x y", "12", ""]


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.srt", "a.usfm"])
@pytest.mark.parametrize("content", ["", " \n\n"])
def test_a_file_with_no_text(read, name, content):
    sentences = read(content, name).sentences
    assert sentences.is_empty() and sentences.schema == DOCUMENT


def test_html():
    document = read_document(SAMPLES / "page.html", "fr")
    assert document.kind == "html"
    assert texts(document) == [
        *["Le fleuve", "M. Diop a mesuré 20 m2 de berge.", "Il dit : « L’eau monte ! »", "Puis il part."],
        *[
            "Un pont",
            "Un bac",
            "Année",
            "Hauteur",
            "Avis",
            "Le gué est fermé, Monsieur.",
            "Merci.",
            "東京です。",
        ],
    ]
    assert texts(read_document(SAMPLES / "page.html", "fr", split="lines"))[1] == " ".join(
        texts(document)[1:4]
    )


@pytest.mark.parametrize(
    ("charset", "text"), [("windows-1251", "Да."), ("iso-8859-7", "Ναι."), ("iso-8859-9", "Işık yandı.")]
)
def test_html_declares_its_charset(read, charset, text):
    assert texts(read(f'<html><meta charset="{charset}"><p>{text}'.encode(charset))) == [text]


def test_html_as_old_programs_write_it(read):
    assert texts(read('<?xml version="1.0"?><html><title/><script src="a.js"/><p>Kept.</p></html>')) == [
        "Kept."
    ]
    assert texts(read("<html>" + "<div>Open." * 2000)) == ["Open."] * 2000


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, shown):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    return (
        f"{mark('begin')}<w:r><w:instrText>{code}</w:instrText></w:r>{mark('separate')}{shown}{mark('end')}"
    )


def test_docx(read):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.add_heading("The Ferry")
    document.add_comment(document.add_paragraph("It sank. We swam.").runs, "Check this.")
    cells = document.add_table(1, 3).rows[0].cells
    cells[0].merge(cells[1]).text, cells[2].text = "Year", "Depth"
    box = f"<w:txbxContent><w:p>{run('In a box')}</w:p></w:txbxContent>"
    for block in [
        f"<w:p>{field('TOC', run('The Ferry') + '</w:p><w:p>' + field('PAGEREF a', run('1')))}</w:p>",
        f"<w:p>{run('A ')}<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins>{run('new')}</w:ins>"
        f"{run(' secret', '<w:vanish/>')}{run(' bo')}{run('at', '<w:b/>')}"
        f'<w:r><w:footnoteReference w:id="2"/><w:pict>{box}</w:pict><w:tab/></w:r>'
        f"{field('HYPERLINK x', run('came.'))}</w:p>",
        f"<w:sdt><w:sdtPr/><w:sdtContent><w:p>{run('Filled in.')}</w:p></w:sdtContent></w:sdt>",
    ]:
        document.element.body[-1:-1] = list(parse_xml(f"<w:body {nsdecls('w')}>{block}</w:body>"))
    document.save(data := io.BytesIO())
    expected = [
        "The Ferry",
        "It sank.",
        "We swam.",
        "Year",
        "Depth",
        "A new boat came.",
        "In a box",
        "Filled in.",
    ]
    found = read(data.getvalue(), "a.docx")
    assert (found.kind, texts(found)) == ("docx", expected)
    assert texts(read(gzip.compress(data.getvalue()), "a.docx.gz")) == expected
    assert texts(read(data.getvalue(), "a.doc", split="lines"))[1] == "It sank. We swam."


def test_srt():
    assert placed(read_document(SAMPLES / "film.srt", "en")) == [
        ("When the rain stops, we go.", 2, 5),
        ("Stay with Mr. Hale.", 5, 9),
        ("Why?", 10, 11),
        ("Orders.", 11, 13),
        ("Row your boat", 30, 32),
    ]
    assert placed(read_document(SAMPLES / "film.srt", "en", split="lines"))[1:5] == [
        ("we go. Stay...", 4, 6),
        ("...with Mr.", 7, 8),
        ("Hale.", 8, 9),
        ("Why? Orders.", 10, 13),
    ]


def test_webvtt():
    document = read_document(SAMPLES / "talk.vtt", "und")
    assert document.kind == "subtitles"
    assert placed(document) == [("Mvua ni kubwa sana leo.", 1, 4), ("Chai & mkate?", 3605, 3606)]


def test_subtitles_without_stops_keep_their_cues(read):
    cues = ["when the rain", "stops we go", "1984"]
    text = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{cue}\n" for n, cue in enumerate(cues))
    assert placed(read(text)) == [(cue, n, n + 1) for n, cue in enumerate(cues)]


def test_rolling_captions_are_read_once(read):
    text = (
        "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n \nwhen<00:00:01.500><c> it</c>\n\n"
        "00:00:02.000 --> 00:00:02.010\nwhen it\n \n\n00:00:02.010 --> 00:00:03.000\nwhen it\nstops\n"
    )
    assert placed(read(text)) == [("when it", 1, 2), ("stops", 2.01, 3)]


def test_usfm():
    document = read_document(SAMPLES / "matayo.usfm", "sw")
    assert (document.kind, document.book) == ("usfm", "MAT")
    assert placed(document) == [
        ("Kitabu cha ukoo wa Bwana. Ndiyo. Wimbo wa kale.", 40_001_001, 40_001_003),
        ("Alikuja akasema, Njoo hapa.", 40_001_003, 40_001_004),
        ("Wakaenda.", 40_001_005, 40_001_006),
        ("Heri | mtu.", 40_002_001, 40_002_002),
    ]


def test_usfm_with_several_books(read):
    document = read("\\id GEN\n\\c 50\n\\v 26 He died.\n\\id JUD\n\\p\n\\v 1 Greetings.\\")
    assert document.book == "GEN"
    assert placed(document) == [("He died.", 1_050_026, 1_050_027), ("Greetings.", 65_001_001, 65_001_002)]


@pytest.mark.parametrize("sample", ["report.txt", "page.html", "film.srt", "talk.vtt", "matayo.usfm"])
def test_a_file_reads_the_same_however_it_was_saved(read, sample):
    text, expected = (SAMPLES / sample).read_text("utf-8"), read_document(SAMPLES / sample, "en")
    for content in (
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", "\r").encode("utf-8-sig"),
        text.replace("\n", " \n").encode(),
        gzip.compress(text.encode()),
        zipped({sample: text}),
    ):
        found = read(content, "renamed.txt")
        assert (found.kind, found.sentences.rows()) == (expected.kind, expected.sentences.rows())


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.txt", b"%PDF-1.7\n", "pdftotext"),
        ("a.pdf.gz", gzip.compress(b"%PDF-1.7\n", mtime=0), "pdftotext"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "save it as .docx"),
        ("a.rtf", rb"{\rtf1\ansi Hello}", "save it as .docx"),
        ("a.odt", {"mimetype": "", "content.xml": ""}, "OpenDocument"),
        ("a.epub", {"mimetype": "", "META-INF/container.xml": ""}, "EPUB"),
        ("a.zip", {"a.txt": "", "b.txt": ""}, "give the folder"),
        ("a.docx", {"word/document.xml": "<", "b": ""}, "save it again as .docx"),
        ("a.dat", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "UTF-8 text"),
        ("a.srt", b"No times here.", "has no times"),
        ("a.xml", b'<?xml version="1.0"?><tmx/>', "already paired"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_get_advice(read, name, content, advice):
    with pytest.raises(InputError, match=advice):
        read(zipped(content) if isinstance(content, dict) else content, name)


def test_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "FREE_BYTES", 1000)
    blank = " " * 2_000_000
    package = zipped({"word/document.xml": blank, "b": ""})
    for content in (package, gzip.compress(package), gzip.compress(blank.encode())):
        with pytest.raises(InputError, match="unpacks to more than"):
            read(content)
    with pytest.raises(InputError, match="sentence 2 has more than 100,000 characters"):
        read("Short.\n" + "word " * 30_000, split="lines")


def test_which_files_are_documents():
    documents = ["a.txt", "news.wo", "news.pl", "41MAT.SFM", "a.srt.gz", "a.pdf", "a.doc", "README"]
    others = [
        ".DS_Store",
        "~$a.docx",
        "a.txt~",
        "a.JPG",
        "a.css",
        "a.js.gz",
        "a.mp3",
        "Settings.xml",
        "Thumbs.db",
    ]
    assert [name for name in documents + others if is_document(Path(name))] == documents
