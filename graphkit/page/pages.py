"""What each of the three pages holds: the report, a batch, and the one that `explore` serves."""

import io
import zlib
from dataclasses import dataclass
from typing import Any

import polars as pl

from graphkit.base.choices import GROUPS, STATUSES
from graphkit.base.ids import word_ids
from graphkit.base.schemas import LINK
from graphkit.base.storage import digest
from graphkit.inventory.core import is_core
from graphkit.inventory.notices import notice
from graphkit.links.listing import ordered
from graphkit.links.publishing import is_offensive
from graphkit.page.details import details
from graphkit.page.labels import read_labels
from graphkit.page.overview import overview
from graphkit.page.tables import TARGET_SET, Tables, tables, writings
from graphkit.review.results import Results

# These bound the report's size. Published and reviewed links are never left out.
LINKS = 150_000
EXAMPLE_BYTES = 12_000_000
# A batch offers the senses of this many of each link's English words. They are most of its size.
BATCH_WORDS = 2
# The tables that are read only as they are needed, and how many rows at a time.
ROWS = {"details": 500, "sentences": 200, "glosses": 250, "targets": 2_000}


@dataclass(frozen=True)
class Page:
    """The `summary` is read first, and then the part `core`, which has all the tables that are not in ROWS."""

    summary: dict[str, Any]
    tables: Tables

    def parts(self) -> list[str]:
        chunks = {name: range(-(-self.tables[name].height // rows)) for name, rows in ROWS.items()}
        return ["core", *(f"{name}-{number}" for name in chunks for number in chunks[name])]

    def part(self, name: str) -> bytes:
        """Deflated JSON, with an object of columns for each table."""
        kind, _, number = name.partition("-")
        core = {title: table for title, table in self.tables.items() if title not in ROWS}
        found = {kind: self.tables[kind].slice(int(number) * ROWS[kind], ROWS[kind])} if number else core
        data = io.BytesIO()
        for at, (title, table) in enumerate(found.items()):
            data.write(f'{"," if at else "{"}"{title}":'.encode())
            table.select(pl.all().implode()).write_ndjson(data)
        return zlib.compress(data.getvalue() + b"}", 9 if self.summary["kind"] == "batch" else 1)


def report(results: Results, links: pl.DataFrame) -> Page:
    vital = (pl.col("review") != "") | pl.col("publish")
    links = links.sort(vital, "confidence", descending=True, maintain_order=True)
    kept = vital | (pl.int_range(pl.len()) < LINKS)
    # Not the workspace's id: the same corpora give the same bytes.
    name = digest(results.inventory.base_name, sorted((one.corpus, one.sentences) for one in results.corpora))
    return _whole(results, links.filter(kept), links.filter(~kept), {"kind": "report", "id": name})


def explorer(results: Results, workspace: str, reviewer: str, settle: bool) -> Page:
    """With every link, and all the inventory's words."""
    facts = {"kind": "explore", "id": digest(workspace, settle), "reviewer": reviewer, "settle": settle}
    return _whole(results, links := results.links(), links.clear(), facts)


def batch(results: Results, links: pl.DataFrame, name: str, reviewer: str, settle: bool) -> Page:
    """With these links alone, in this order; but a volunteer is not greeted with the offensive ones.

    An audit's says nothing that could sway a judge.
    """
    identity = digest(links.select(*LINK, "^audit$").rows(), reviewer, settle)
    facts = {"kind": "batch", "id": identity, "name": name, "reviewer": reviewer, "settle": settle}
    blind = "audit" in links.columns
    links = _by_word(links if blind else links.sort(is_offensive(), maintain_order=True))
    if blind:
        hidden = {
            "count": pl.lit(0, pl.Int64),
            "subsumer": pl.lit(""),
            "evidence": pl.col("evidence").list.head(0),
        }
        links = links.with_columns(**hidden).sort("order")
    via = _via(links.with_columns(pl.col("via").list.head(BATCH_WORDS)), results.inventory.lang)
    core = tables(results, links, links.clear(), via, links["subsumer"])
    if blind:
        hidden = {"confidence": pl.lit(None), "status": pl.lit("candidate"), "review": pl.lit("")}
        core |= {"links": core["links"].with_columns(**hidden), "opinions": core["opinions"].clear()}
    languages: dict[str, dict] = {lang: {} for lang in results.languages if lang in links["lang"]}
    summary = _summary(results, languages or {results.languages[0]: {}}) | {"blind": blind, "taken": []}
    return Page(summary | facts, core | details(links, core["synsets"]["id"], None))


def _whole(results: Results, links: pl.DataFrame, left_out: pl.DataFrame, facts: dict[str, Any]) -> Page:
    inventory, everything = results.inventory, facts["kind"] == "explore"
    links = _by_word(ordered(links, "useful"))
    aligned = results.target_sets(links).filter(pl.int_range(pl.len()).over("source") < TARGET_SET)
    targets = [aligned, _via(links, inventory.lang)]
    if everything:
        targets.append(inventory.senses.select(source=pl.lit(""), target="word", count=pl.lit(0, pl.Int64)))
    synsets = [links["subsumer"], inventory.synsets.filter(is_core())["id"], writings(results)["synset"]]
    core = tables(results, links, left_out, pl.concat(targets), pl.concat(synsets))
    rest = details(links, core["synsets"]["id"], None if everything else EXAMPLE_BYTES)
    return Page(_summary(results, overview(results, left_out)) | facts, core | rest)


def _by_word(links: pl.DataFrame) -> pl.DataFrame:
    """A word's links then lie in one part. Each keeps its place in the `order` of review."""
    return links.with_row_index("order").sort("source", -pl.col("confidence"), "synset")


def _via(links: pl.DataFrame, target: str) -> pl.DataFrame:
    """The English words that the links came through, as a target set with no counts."""
    via = links.select("source", "pos", "via").explode("via").drop_nulls()
    return via.select("source", target=word_ids(target, "via", "pos"), count=pl.lit(0, pl.Int64))


def _summary(results: Results, languages: dict[str, dict[str, Any]]) -> dict[str, Any]:
    inventory = results.inventory
    return {
        "name": "report",
        "reviewer": "",
        "inventory": inventory.base_name,
        "inventoryName": inventory.name,
        "notice": notice(inventory),
        "target": inventory.lang,
        "glossed": inventory.base.lang,
        "languages": {
            lang: facts | {"title": results.about.get(lang, {}).get("title", "")}
            for lang, facts in languages.items()
        },
        "statuses": STATUSES,
        "groups": GROUPS,
        "rows": ROWS,
        "taken": results.taken(),
        **read_labels(results.labels),
    }
