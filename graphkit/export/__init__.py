"""Write a workspace's results into its `out/` folder."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from shutil import copyfile

from graphkit.errors import InputError
from graphkit.export.conllu import write_conllu
from graphkit.export.tsv import write_links_tsv
from graphkit.storage import atomic, read_table
from graphkit.workspace.state import State

Files = Iterator[tuple[str, Callable[[Path], object]]]  # names, and how to write each


def _conllu(state: State) -> Files:
    for corpus in state.corpora:
        yield from ((f"{side.key}.conllu", partial(write_conllu, state, side)) for side in corpus.sides)


def _tsv(state: State) -> Files:
    links = read_table(state.stage("links") / "links.parquet")
    for lang in state.languages:
        yield f"{lang}.links.tsv", partial(write_links_tsv, links.filter(lang=lang))


def _skipped(state: State) -> Files:
    for corpus in state.corpora:
        if corpus.skipped:
            yield (
                f"{corpus.name}.skipped.tsv",
                partial(copyfile, state.folder / corpus.skipped / "skipped.tsv"),
            )


FORMATS = {"conllu": _conllu, "tsv": _tsv, "skipped": _skipped}


def check_formats(formats: Sequence[str]) -> None:
    if unknown := sorted(set(formats) - FORMATS.keys()):
        raise InputError(f"There is no format {unknown[0]!r}. Choose from: {', '.join(FORMATS)}.")


def export(state: State, formats: Sequence[str] = ()) -> list[Path]:
    check_formats(formats)
    written = []
    for kind in formats or FORMATS:
        for name, write in FORMATS[kind](state):
            with atomic(state.root / "out" / name) as scratch:
                write(scratch)
            written.append(state.root / "out" / name)
    return written
