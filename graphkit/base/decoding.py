"""From a file to its bytes, its text and its lines, through any compression. Everything streams."""

import codecs
import io
import zipfile
from collections.abc import Callable, Iterator
from compression import bz2, gzip, lzma, zlib, zstd
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from graphkit.base import charsets, limits
from graphkit.base.progress import note
from graphkit.errors import InputError

BLOCK = 1 << 20
RETYPE = "Retype the damaged characters, and save the file as UTF-8."
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
# Compression is known by a file's first bytes, since browsers unpack downloads and leave the name.
UNPACKERS: dict[tuple[bytes, ...], Callable[[Any], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(
        b"BZh%d%s" % (size, mark) for size in range(1, 10) for mark in (b"1AY&SY", b"\x17rE8P\x90")
    ): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): zstd.open,  # pzstd starts with a frame to be skipped
}
# zipfile raises RuntimeError for a password, and for a method that it lacks.
DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)


def label(path: Path, member: str | None = None) -> str:
    """How messages name a file, or a file inside a zip."""
    return f"{path} ({member})" if member else str(path)


@contextmanager
def readable(name: object) -> Iterator[None]:
    """Turn a failure to open or unpack into a message."""
    try:
        yield
    except DAMAGE as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(f"Cannot read {name}: {reason}. Check the path.") from error
        raise InputError(f"Cannot unpack {name}: {error}. Fetch it again, or unpack it yourself.") from error


def zip_members(path: Path) -> list[str] | None:
    """The files in a zip, without folders and hidden files. None if this is no zip."""
    with readable(path):
        if path.exists() and not path.is_file():
            kind = (
                "a folder. Name the files in it" if path.is_dir() else "a pipe or device. Save it as a file"
            )
            raise InputError(f"{path} is {kind}.")
        with path.open("rb") as file:
            if not file.read(4).startswith(ZIP):
                return None
            with zipfile.ZipFile(file) as archive:
                entries = archive.infolist()
        limits.check_expansion(path, path.stat().st_size, sum(entry.file_size for entry in entries))
    names = {entry.filename for entry in entries if not entry.is_dir()}
    return sorted(name for name in names if not Path(name).name.startswith("."))


class _Unpacked(io.RawIOBase):
    """A stream that reports damage, and stops when it outgrows the file that it comes from."""

    def __init__(self, stream: IO[bytes], packed: IO[bytes], name: str) -> None:
        self.stream, self.packed, self.name, self.size = stream, packed, name, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with readable(self.name):
            data = self.stream.read(len(buffer))
        self.size += len(data)
        limits.check_expansion(self.name, self.packed.tell(), self.size)
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_bytes(path: Path, member: str | None = None) -> Iterator[IO[bytes]]:
    """The bytes of a plain, gz, bz2, xz or zst file, or of `member` in a zip (by default, its only file)."""
    if member is None and (members := zip_members(path)) is not None:
        if len(members) != 1:
            raise InputError(f"{path} holds {len(members)} files. Unpack it, and give the one that you mean.")
        member = members[0]
    name = label(path, member)
    with ExitStack() as stack:
        with readable(name):
            file = stack.enter_context(path.open("rb"))
            stream: Any = file
            if member:
                stream = stack.enter_context(stack.enter_context(zipfile.ZipFile(file)).open(member))
            start = stream.peek(10)
            for marks, unpack in UNPACKERS.items():
                if start.startswith(marks):
                    stream = stack.enter_context(unpack(stream))
        yield io.BufferedReader(_Unpacked(stream, file, name), 1 << 16)


def find_encoding(path: Path, member: str | None = None) -> str:
    """The encoding that a file declares; else UTF-8; else chardet's answer. Damaged UTF-8 is refused."""
    with open_bytes(path, member) as file:
        first = block = file.read(BLOCK)
        if declared := charsets.declared_encoding(first):
            return declared
        while block and block.isascii():
            block = file.read(BLOCK)
        sample = block + file.read(BLOCK) if block else first
    if block:
        with open_bytes(path, member) as file:
            if charsets.is_utf8(file):
                return "utf-8"
        with open_bytes(path, member) as file:
            if not charsets.has_wide_lines(first) and charsets.is_damaged_utf8(file):
                raise _undecodable(path, member, "utf-8", ", as other parts of the file are. " + RETYPE)
    elif b"\0" not in first and b"\x1b" not in first:  # UTF-16 and ISO-2022 may use only ASCII's bytes
        return "utf-8"
    detected = _detect(sample, label(path, member))
    if block and not detected.startswith("utf"):
        with open_bytes(path, member) as file:
            if charsets.is_almost_ascii(file):
                return _sensible(path, member, detected)
    return detected


def note_encoding(name: object, encoding: str) -> None:
    """Any but UTF-8 may have been guessed wrongly."""
    if encoding.lower().replace("_", "-") not in ("utf-8", "utf-8-sig", "ascii", ""):
        note(f"Read {name} as {encoding}. If that is wrong, save it as UTF-8.")


def _sensible(path: Path, member: str | None, detected: str) -> str:
    """A few bytes outside ASCII may be legacy text or damage. Only what they spell can tell."""
    for codec in ["cp1252", detected] if detected in charsets.RARER_WESTERN else [detected]:
        with open_bytes(path, member) as file:
            if not (line := charsets.nonsense_line(file, codec)):
                return codec
    raise InputError(
        f"{label(path, member)}, line {line}: this is not utf-8 text, and makes no sense as {detected}. {RETYPE}"
    )


def _detect(sample: bytes, name: str) -> str:
    import chardet

    found = chardet.detect(sample, max_bytes=2 * BLOCK - 1, prefer_superset=True, compat_names=False)
    if not found["encoding"]:
        raise InputError(
            f"{name} does not look like text ({found['mime_type']}). Unpack it, or save it as UTF-8 text."
        )
    # ASCII has many supersets, and users expect to hear of this one.
    return "utf-8" if found["encoding"] == "cp1252" and sample.isascii() else found["encoding"]


@contextmanager
def open_text(path: Path, encoding: str | None = None, member: str | None = None) -> Iterator[TextIO]:
    """The text of a file. Only a line feed ends a line."""
    given, encoding = encoding, encoding or find_encoding(path, member)
    with open_bytes(path, member) as file:
        try:
            codec = codecs.lookup(encoding).name
            text = io.TextIOWrapper(file, "utf-8-sig" if codec == "utf-8" else codec, newline="\n")
        except LookupError as error:
            raise InputError(f"{encoding!r} is no encoding. Try one like utf-8, utf-16 or cp1252.") from error
        try:
            yield text
        except UnicodeError as error:
            with open_bytes(path, member) as again:
                declared = charsets.declared_encoding(again.read(BLOCK))
            if declared != encoding:
                # Only a corpus has the option, and only its reader passes an encoding.
                advice = f". {RETYPE}" + (
                    " If you gave --encoding, correct it or leave it out." if given else ""
                )
            elif codec in charsets.BYTE_ORDER_MARKS.values():
                advice = f", as the file declares. {RETYPE}"
            else:
                advice = (
                    ", as the file declares. Repair the line, or correct the encoding that the file names."
                )
            raise _undecodable(path, member, codec, advice) from error


def _undecodable(path: Path, member: str | None, codec: str, advice: str) -> InputError:
    with open_bytes(path, member) as file:
        line = charsets.undecodable_line(file, codec)
    return InputError(
        f"{label(path, member)}, line {line}: this is not {codec.removesuffix('-sig')} text{advice}"
    )


def line_blocks(text: TextIO, name: object) -> Iterator[list[str]]:
    """The lines of a text without their ends, many at a time, and none longer than the limit."""
    rest, count, end = "", 0, ""
    while block := text.read(BLOCK):
        # Old Mac files end their lines with a carriage return. In any other file it ends nothing.
        end = end or ("\r" if "\n" not in block and (block.count("\r") > 1 or block[-1] == "\r") else "\n")
        lines = (rest + block).split(end)
        limits.check_line(name, count + 1, len(lines[0]))
        rest = lines.pop()
        count += len(lines)
        yield lines
    if rest:
        yield [rest]
