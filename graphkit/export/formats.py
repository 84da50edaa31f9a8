"""Which files each format has, and what writes them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from shutil import copyfile
from typing import NamedTuple

import polars as pl

from graphkit.base.shards import Side
from graphkit.export import clusters, conllu, lmf, merged, network, notices, omw, senseval, tokens, tsv
from graphkit.links.table import as_shown
from graphkit.page.assembling import write_report
from graphkit.review.results import Results

# By the ends of the files' names. Each writer takes the results, a side or a language, and a path.
FOR_EACH_SIDE: dict[str, dict[str, Callable[[Results, Side, Path], object]]] = {
    "conllu": {"conllu": conllu.write_conllu},
    "senseval": {"data.xml": senseval.write_data, "key.txt": senseval.write_keys},
    "jsonl": {"jsonl": tokens.write_jsonl},
    "parquet": {"parquet": tokens.write_parquet},
}
# These also take the language's links.
FOR_EACH_LANGUAGE: dict[str, tuple[str, Callable[[Results, str, pl.DataFrame, Path], object]]] = {
    "tsv": ("links.tsv", lambda _, __, links, path: tsv.write_links_tsv(links, path)),
    "clusters": (
        "clusters.tsv",
        lambda results, lang, _, path: clusters.write_clusters_tsv(results, lang, path),
    ),
    "lmf": ("wn.xml", lmf.write_lmf),
    "tab": ("tab", omw.write_tab),
    "jsonl": ("links.jsonl", lambda results, _, links, path: _shown(results, links).write_ndjson(path)),
    "parquet": ("links.parquet", lambda results, _, links, path: _shown(results, links).write_parquet(path)),
    "graphml": ("graphml", lambda results, _, links, path: network.write_graphml(results, links, path)),
}
PUBLISHING = FOR_EACH_LANGUAGE.keys() - {"clusters"} | {"html", "merged"}  # these have or use `publish`
PUBLISHED = ("links", "cutoffs")
MADE_FROM = {"clusters": ("clusters",)} | dict.fromkeys(("lmf", "tab", "html"), (*PUBLISHED, "about"))


class File(NamedTuple):
    name: str
    write: Callable[[Path], object]
    made_from: tuple[str, ...]  # it is out of date once one of these has changed


def files(results: Results, formats: Sequence[str]) -> Iterator[File]:
    links = results.links()
    yield File(notices.FILE, partial(notices.write_notices, results), ("tags", "originals"))
    for kind in formats:
        for ending, write_side in FOR_EACH_SIDE.get(kind, {}).items():
            for side in (side for corpus in results.corpora for side in (corpus, *corpus.translations)):
                made_from: tuple[str, ...] = ("tags",) if side.translations else ("retags",)
                yield File(f"{side.key}.{ending}", partial(write_side, results, side), made_from)
        if kind in FOR_EACH_LANGUAGE and (kind != "clusters" or results.induced):
            ending, write = FOR_EACH_LANGUAGE[kind]
            made_from = MADE_FROM.get(kind, PUBLISHED)
            for lang in results.languages:
                yield File(
                    f"{lang}.{ending}", partial(write, results, lang, links.filter(lang=lang)), made_from
                )
        if kind == "html":
            yield File("report.html", partial(write_report, results, links), MADE_FROM[kind])
        if kind == "merged":
            for original in results.originals():
                write_merged = partial(merged.write_merged, results, original)
                yield File(original.path.name, write_merged, (*PUBLISHED, "about", "originals"))
        if kind == "skipped":
            for (lang,), moves in results.moves().group_by("lang", maintain_order=True):
                yield File(f"{lang}.moved.tsv", partial(tsv.write_moves_tsv, results, moves), ("links",))
            for name, log in results.skipped.items():
                yield File(f"{name}.skipped.tsv", partial(copyfile, log), ("corpora",))
            for side in (side for corpus in results.corpora for side in corpus.translations):
                if (
                    side.shards[0].has("aside")
                    and (aside := pl.concat(shard.read("aside") for shard in side.shards)).height
                ):
                    numbered = aside.with_columns(pl.col("sentence") + 1)
                    yield File(
                        f"{side.key}.aside.tsv", partial(numbered.write_csv, separator="\t"), ("tags",)
                    )


def _shown(results: Results, links: pl.DataFrame) -> pl.DataFrame:
    return as_shown(links, results.inventory.lang).rechunk()
