"""The links that are good enough to publish, as a tab file of the Open Multilingual Wordnet."""

from collections.abc import Iterable
from pathlib import Path

import langcodes
import polars as pl

from graphkit.base.progress import note
from graphkit.export.about import about
from graphkit.export.lmf import status
from graphkit.inventory import PRINCETON, load_inventory
from graphkit.inventory.known import GUESSES, translate_ilis
from graphkit.inventory.lmf import AUTOMATIC
from graphkit.inventory.notices import notice
from graphkit.review.results import Results


def write_tab(results: Results, lang: str, links: pl.DataFrame, path: Path) -> None:
    info, code = about(results, lang), langcodes.Language.get(lang).to_alpha3()
    rows = offsets(results, links.filter("publish"), f"{lang}.tab")
    lines = rows.select(pl.format(f"{{}}\t{code}:lemma\t{{}}", "offset", "lemma"), "automatic").rows()
    header = f"# {info.title}\t{code}\t{info.url}\t{info.license}"
    comments = (f"# {line}".rstrip() for line in notice(results.inventory).splitlines())
    path.write_bytes("".join(f"{line}\n" for line in (header, *comments, *in_sections(lines))).encode())


def in_sections(rows: Iterable[tuple[str, bool]]) -> list[str]:
    """Lines, the automatic ones last. The format has no cell for a status, so two comments mark those."""
    automatic = dict(sorted(rows, reverse=True))
    sure, guesses = (sorted(line for line in automatic if automatic[line] == kind) for kind in (False, True))
    return [*sure, GUESSES[0], *guesses, GUESSES[1]] if guesses else sure


def without_sections(data: bytes) -> bytes:
    """A file of `write_tab` as release 0.1.0 wrote it."""
    header, *lines = data.splitlines(keepends=True)
    return b"".join([header, *sorted(line for line in lines if not line.startswith(b"#"))])


def offsets(results: Results, links: pl.DataFrame, name: str) -> pl.DataFrame:
    """lemma, offset and automatic. The format knows only WordNet 3.0's offsets, so those are found by ILI."""
    princeton = results.inventory if results.inventory.base_name == PRINCETON else load_inventory()
    rows = links.select(
        "lemma", offset=translate_ilis(links["ili"], princeton), automatic=status() == AUTOMATIC
    )
    if missing := rows["offset"].null_count():
        note(f"{name} leaves out {missing:,} links to synsets that WordNet 3.0 lacks. WN-LMF holds them.")
    return rows.drop_nulls()
