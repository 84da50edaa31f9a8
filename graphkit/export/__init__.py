"""Write a workspace's results into its `out/` folder."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from shutil import copyfile

import polars as pl

from graphkit.errors import InputError
from graphkit.export import senseval, tokens
from graphkit.export.clusters import cluster_files
from graphkit.export.conllu import write_conllu
from graphkit.export.lmf import write_lmf
from graphkit.export.omw import write_tab
from graphkit.export.report import write_report
from graphkit.export.results import read_links
from graphkit.export.tsv import write_links_tsv
from graphkit.storage import atomic
from graphkit.workspace.state import Side, State

type Files = Iterator[tuple[str, Callable[[Path], object]]]  # names, and how to write each


def _each_side(state: State, suffix: str, write: Callable[[State, Side, Path], None]) -> Files:
    for corpus in state.corpora:
        yield from ((f"{side.key}.{suffix}", partial(write, state, side)) for side in corpus.sides)


def _each_language(state: State) -> Iterator[tuple[str, pl.DataFrame]]:
    links = read_links(state)
    return ((lang, links.filter(lang=lang)) for lang in state.languages)


def _conllu(state: State) -> Files:
    return _each_side(state, "conllu", write_conllu)


def _tsv(state: State) -> Files:
    for lang, links in _each_language(state):
        yield f"{lang}.links.tsv", partial(write_links_tsv, links)


def _lmf(state: State) -> Files:
    for lang, links in _each_language(state):
        yield f"{lang}.wn.xml", partial(write_lmf, state, lang, links.filter("publish"))


def _tab(state: State) -> Files:
    for lang, links in _each_language(state):
        yield f"{lang}.tab", partial(write_tab, state, lang, links.filter("publish"))


def _html(state: State) -> Files:
    yield "report.html", partial(write_report, state, read_links(state))


def _senseval(state: State) -> Files:
    yield from _each_side(state, "data.xml", senseval.write_data)
    yield from _each_side(state, "key.txt", senseval.write_keys)


def _jsonl(state: State) -> Files:
    yield from _each_side(state, "jsonl", tokens.write_jsonl)
    for lang, links in _each_language(state):
        yield f"{lang}.links.jsonl", links.write_ndjson


def _parquet(state: State) -> Files:
    yield from _each_side(state, "parquet", tokens.write_parquet)
    for lang, links in _each_language(state):
        yield f"{lang}.links.parquet", links.rechunk().write_parquet


def _graphml(state: State) -> Files:
    from graphkit.export.network import write_graphml

    for lang, links in _each_language(state):
        yield f"{lang}.graphml", partial(write_graphml, state, links)


def _skipped(state: State) -> Files:
    for corpus in state.corpora:
        if corpus.skipped:
            yield (
                f"{corpus.name}.skipped.tsv",
                partial(copyfile, state.folder / corpus.skipped / "skipped.tsv"),
            )


FORMATS = {
    "conllu": _conllu,
    "tsv": _tsv,
    "clusters": cluster_files,
    "lmf": _lmf,
    "tab": _tab,
    "html": _html,
    "skipped": _skipped,
    "senseval": _senseval,
    "jsonl": _jsonl,
    "parquet": _parquet,
    "graphml": _graphml,
}
ON_REQUEST = ("senseval", "jsonl", "parquet", "graphml")


def check_formats(formats: Sequence[str]) -> None:
    if unknown := sorted(set(formats) - {*FORMATS, "all"}):
        raise InputError(f"There is no format {unknown[0]!r}. Choose from: {', '.join(FORMATS)}, all.")


def export(state: State, formats: Sequence[str], ready: Callable[[], object] = lambda: None) -> list[Path]:
    """The files take their names together, once all are written and `ready` has returned."""
    written = []
    usual = [kind for kind in FORMATS if kind not in ON_REQUEST]
    with ExitStack() as pending:
        for kind in FORMATS if "all" in formats else dict.fromkeys(formats or usual):
            for name, write in FORMATS[kind](state):
                written.append(state.root / "out" / name)
                write(pending.enter_context(atomic(written[-1])))
        ready()
    return written
