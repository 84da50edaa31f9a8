"""Which files are documents, and of which kind: by their content first, since people rename files."""

import io
import re
import zipfile
from pathlib import Path

from graphkit.base import decoding, limits
from graphkit.corpus.formats.source import HEAD
from graphkit.errors import InputError

KINDS = {
    "text": (".txt", ".text"),
    "html": (".html", ".htm", ".xhtml"),
    "docx": (".docx",),
    "subtitles": (".srt", ".vtt"),
    "usfm": (".usfm", ".sfm", ".ptx"),
}
# Refused too are documents, whose names must match so that the user hears what to do with them.
SUFFIXES = (*(suffix for some in KINDS.values() for suffix in some), ".pdf", ".doc", ".odt", ".rtf", ".epub")
PACKINGS = (".gz", ".bz2", ".xz", ".zst", ".zip")
PACKED = re.compile(f"({'|'.join(map(re.escape, PACKINGS))})+$")
# No suffix here is a two-letter code of a language, as `.ts` (Tsonga), `.ps` (Pashto) and `.pl` (Polish) are.
NO_DOCUMENT = re.compile(
    r"""^(\.|~\$|~wrl) | ~$ | ^(thumbs\.db|desktop\.ini|icon\r)$
    | \.( png|jpe?g|gif|svgz?|webp|avif|bmp|tiff?|ico|heic|psd|eps|emf|wmf
        | css|scss|less|[mc]?js|map|wasm|php|py|pyc|bat|exe|dll|woff2?|ttf|otf|eot
        | mp[34]|m4[av]|wav|ogg|opus|flac|aac|wma|wmv|avi|mkv|mov|webm
        | xml|json|ya?ml|toml|ini|cfg|conf|ldml|lds|ssf|sty|vrs|tec|dic|thmx|mso|opf|ncx
        | bak|tmp|swp|lock|log|lnk|url|db|sqlite|download|crdownload )$
    | ^((hyphenatedwords|autocorrect)\.txt|unique\.id)$  # Paratext's""",
    re.VERBOSE,
)

SAVE_AS = "Open it in a word processor, and save it as .docx or as plain text"
PDF = (
    "a PDF, which holds pages and no running text. Get its text with `pdftotext FILE.pdf`, or save it as text "
    "from a PDF reader, and give that file. A scan needs OCR first"
)
BY_FIRST_BYTES = {
    rb"\s*%PDF-": PDF,
    rb"\xd0\xcf\x11\xe0": f"an old Office file, or one with a password. {SAVE_AS}",
    rb"(\xef\xbb\xbf)?\s*\{\\rtf": f"in Rich Text Format. {SAVE_AS}",
    rb"[^\0]{1,100}\0(?s:.){150,260}ustar": "a tar archive. Unpack it, and give the folder",
}
BY_MEMBER = {
    "META-INF/container.xml": "an EPUB. Unpack it as a zip and give its folder of pages, or save it as plain text",
    "content.xml": f"an OpenDocument file. {SAVE_AS}",
    "xl/workbook.xml": "a workbook. Save its text as plain text, or load it without --documents",
    "ppt/presentation.xml": "a presentation. Save its text as .docx or as plain text",
}
PROLOG = r"(?:\s|<\?[^>]*+>|<!--(?s:.*?)-->)*+"
STARTS = {
    "usfm": r"\s*\\(id\s+\w{3}\b|(usfm|ide|c|v)\s+\w|(h|p|mt1?|rem)\s(?s:.*?)\\v\s+\d)",
    "subtitles": r"\s*(WEBVTT\b|(\d+\s+)?\d+:\d\d:\d\d[.,]\d+ *-+>)",
    "html": rf"(?i){PROLOG}<(!doctype\s+html|html|head|body|meta|title)\b",
}
# One line of a corpus may begin with a tag too, so a fragment has to close it.
FRAGMENT = rf"(?i){PROLOG}<(p|div|h[1-6]|article|section|main|table|[ou]l)\b[^<>]*+>(?s:.*?)</\1>"
OTHER_TEXT = {
    r"\s*\[Script Info\]": "in SubStation's format. Save it as SRT or WebVTT",
    rf"{PROLOG}<(!DOCTYPE )?(tmx|xliff)\b": "a file of sentences that are already paired. Load it without --documents",
    rf"{PROLOG}<usx\b": "USX. Export it as USFM",
    r"\s*<\?xml": "XML that is no web page. Save it as HTML, .docx or plain text",
    r"(?i)MIME-Version:|From: <Saved by": "a web archive or an e-mail. Save it as HTML or as plain text",
    r"([^\0]*+\0){20}": "not text in this encoding. Save it as UTF-8 text, HTML or .docx",
}


def is_document(path: Path) -> bool:
    """Whether a file met in a folder should be read. An unknown suffix may be a language, as in `news.wo`."""
    return not NO_DOCUMENT.search(PACKED.sub("", path.name.lower()))


def word_package(path: Path) -> bytes | None:
    """The zip of a Word document, or None for what may be text. Any other known format is refused."""
    if len(decoding.zip_members(path) or ()) > 1:
        with decoding.readable(path):
            data = path.read_bytes()
    else:
        with decoding.open_bytes(path) as file:
            data = file.read(1024)
            for start, advice in BY_FIRST_BYTES.items():
                if re.match(start, data):
                    raise InputError(f"{path} is {advice}.")
            if not data.startswith(decoding.ZIP):
                return None
            data += file.read()
    with decoding.readable(path), zipfile.ZipFile(io.BytesIO(data)) as archive:
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        limits.check_expansion(path, path.stat().st_size, sum(sizes.values()))
    if any(name.startswith("word/") for name in sizes):
        return data
    known = next((advice for name, advice in BY_MEMBER.items() if name in sizes), None)
    raise InputError(f"{path} is {known or 'a zip of several files. Unpack it, and give the folder'}.")


def text_kind(path: Path, text: str) -> str:
    """The key of KINDS for a file that has this text."""
    head, suffix = text[:HEAD], Path(PACKED.sub("", path.name.lower())).suffix
    for kind, start in STARTS.items():
        if re.match(start, head):
            return kind
    for start, advice in OTHER_TEXT.items():
        if re.match(start, head):
            raise InputError(f"{path} is {advice}.")
    if suffix in KINDS["html"] or re.match(FRAGMENT, head):
        return "html"
    if suffix in KINDS["usfm"] and "\\v" in head:
        return "usfm"
    return "subtitles" if suffix in KINDS["subtitles"] else "text"
