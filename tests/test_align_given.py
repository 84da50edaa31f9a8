import gzip

import polars as pl
import pytest
from test_align import write_corpus

from graphkit.align.given import pharaoh, read_alignments
from graphkit.base.schemas import ALIGNMENT
from graphkit.base.storage import Tables
from graphkit.errors import InputError

PAIRS = [
    (["A", "red", "car"], ["une", "voiture", "rouge"]),
    ([], []),
    (["it", "took place"], ["ça", "a", "eu"]),
]
LINKS = "0-0 1-2 2-1\n\n0-0 1-1 1-2\n"
ENGLISH_MARKED = """# Sentence pair (1)
une voiture rouge
NULL ({ }) a ({ 1 }) red ({ 3 }) car ({ 2 })
# Sentence pair (2)

NULL ({ })
# Sentence pair (3)
ça a eu
NULL ({ }) it ({ 1 }) took place ({ 2 3 })
"""
SOURCE_MARKED = """# 1.0
a red car
NULL ({ }) une ({ 1 }) voiture ({ 3 }) rouge ({ 2 })
# 1.0

NULL ({ })
# 1.0
it took_place
NULL ({ }) ça ({ 1 }) a ({ 2 }) eu ({ 2 })"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Read a file's text against PAIRS, in two shards, and give it back as Pharaoh lines."""
    monkeypatch.setattr("graphkit.base.shards.SHARD_SENTENCES", 2)
    corpus = write_corpus(tmp_path, PAIRS, "form")

    def read(text, name="links"):
        (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        read_alignments(tmp_path / name, corpus, out := Tables(tmp_path / "out"))
        assert pl.read_parquet(out.folder / "*").schema == ALIGNMENT
        return "".join(
            pharaoh(out.read("alignment", shard=shard.number), shard.sentences) for shard in corpus.shards
        )

    return read


@pytest.mark.parametrize("name", ["links", "links.gz"])
@pytest.mark.parametrize(
    "text", [LINKS, "2-1\t0-0 1-2 0-0\r\n\r\n0-0 1-1 1-2", ENGLISH_MARKED, SOURCE_MARKED]
)
def test_formats_give_the_same_links(read, text, name):
    assert read(text, name) == LINKS


def test_no_links(read):
    assert read("\n\n\n") == "\n\n\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0-0\n\n2-0\n", "line 3: the link 2-0 is out of range"),
        ("0-3\n\n\n", "line 1: the link 0-3 is out of range"),
        ("\n0-0\n\n", "line 2: the link 0-0 is out of range"),
        ("0-0\n\n0:1\n", "line 3: '0:1' is not a link"),
        ("0--1\n\n\n", "line 1: '0--1' is not a link"),
        ("0-99999999999\n\n\n", "line 1: '0-99999999999' is not a link"),
        ("", "ends at line 0, but .* need 3 lines"),
        ("0-0\n\n", "ends at line 2, but .* need 3 lines"),
        (LINKS + "0-0\n", "ends at line 4, but .* need 3 lines"),
        (ENGLISH_MARKED + "# Sentence pair (4)\n", "ends at line 10, but .* need 9 lines"),
        (ENGLISH_MARKED.replace("2 3", "2 4"), "line 9: a position is out of range"),
        (ENGLISH_MARKED.replace("2 3", "0"), "line 9: a position is out of range"),
        (ENGLISH_MARKED.replace("2 3", "x"), "line 9: this does not end a GIZA"),
        (ENGLISH_MARKED.replace("rouge", "rouge vif"), "line 3: these are not the tokens of .* sentence 1"),
    ],
)
def test_bad_files_are_refused_by_line(read, text, message):
    with pytest.raises(InputError, match=f"links.*{message}"):
        read(text)
