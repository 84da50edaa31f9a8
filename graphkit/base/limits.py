"""How much the readers accept. Each limit lies far above real corpora, and stops a damaged file early."""

from graphkit.errors import InputError

# Characters in a line of a file, a CSV cell, a PO entry, a CoNLL-U sentence, or a unit or tag of XML.
LINE = 10_000_000
# Characters in a sentence. A longer one is left empty, and reported.
SENTENCE = 100_000
# Levels of XML elements inside one another.
XML_DEPTH = 200
# Characters that one XML entity stands for. It may not name another entity.
XML_ENTITY = 1_000
# Past its first FREE_BYTES, an archive may grow to EXPANSION times its size. Text grows 3 to 30 times.
EXPANSION = 500
FREE_BYTES = 16 << 20
# Languages in one file.
LANGUAGES = 500


def check_expansion(name: object, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_BYTES, EXPANSION * packed):
        raise InputError(
            f"{name} unpacks to more than {EXPANSION} times its size, which no ordinary text does. "
            "If you trust it, unpack it yourself and give the result."
        )


def check_line(name: object, line: int, length: int) -> None:
    if length > LINE:
        raise InputError(
            f"{name}, line {line}: more than {LINE:,} characters without a break. "
            "Split the text into sentences, one to a line."
        )
