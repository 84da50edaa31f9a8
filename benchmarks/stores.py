"""Neo4j beside the embedded store, on a server with a 512 MB heap. It needs Java and Maven.

python benchmarks/stores.py SHARED [--only load|run]

load: the first load of WordNet, beside plain batched MERGE, each on a new server.
run:  `graphkit run` on `news`, on each store in turn, with WordNet already there; and whether they agree.
"""

import argparse
import os
import secrets
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import neo4j
import polars as pl
from common import FAST, graphkit, new_server, outputs

from graphkit import Workspace
from graphkit.graph import open_store
from graphkit.graph.schema import INVENTORY_TABLES, TABLES
from graphkit.inventory import load_inventory

ROUNDS = 3


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def load_by_merge(uri: str, folder: Path) -> None:
    """What a user would write: a constraint for each label, then UNWIND and MERGE, 10,000 rows at a time."""
    with neo4j.GraphDatabase.driver(uri, auth=("neo4j", os.environ["NEO4J_PASSWORD"])) as driver:
        for table in INVENTORY_TABLES:
            part, rows = TABLES[table], pl.read_parquet(load_inventory().folder / f"{table}.parquet")
            if part.is_edge:
                key = f"{{{part.qualifier}: row.{part.qualifier}}}" if part.qualifier else ""
                ends = f"(a:{part.start} {{id: row.from}}), (b:{part.end} {{id: row.to}})"
                merge = f"MATCH {ends} MERGE (a)-[x:{table} {key}]->(b)"
            else:
                driver.execute_query(f"CREATE CONSTRAINT FOR (x:{table}) REQUIRE x.id IS UNIQUE")
                merge = f"MERGE (x:{table} {{id: row.id}})"
            fields = ", ".join(f"{name}: row.{name}" for name in rows.columns if name not in part.key)
            for batch in rows.iter_slices(10_000):
                driver.execute_query(
                    f"UNWIND $rows AS row {merge} SET x += {{{fields}}}", rows=batch.to_dicts()
                )


def load_by_graphkit(uri: str, folder: Path) -> None:
    with open_store(folder, "benchmark", uri) as store:
        store.sync(load_inventory().folder, {})


def first_load() -> None:
    times = []
    for load in (load_by_merge, load_by_graphkit):
        with new_server() as place:
            times.append(seconds(load, *place))
    print(f"First load: MERGE {times[0]:.1f} s, graphkit {times[1]:.1f} s, ratio {times[1] / times[0]:.2f}")


def counts(folder: Path) -> list[dict]:
    with Workspace(folder) as workspace:
        return workspace.rows(
            "MATCH ()-[x]->() WITH count(x) AS edges MATCH (x) RETURN edges, count(x) AS nodes"
        )


def run_on_both(news: Path) -> None:
    with new_server() as (uri, folder):
        load_by_graphkit(uri, folder)
        graphkit("subsumer", "bank", "shore", "-w", folder / "none")  # builds the embedded store's template
        with open_store(folder, "benchmark", uri) as store:
            store.release()
        for languages in (["en", "es"], ["en", "es", "fr"]):
            files, rounds = [news / f"news.{lang}.gz" for lang in languages], []
            for number in range(ROUNDS if len(languages) == 2 else 1):
                here, there = (folder / f"{kind}-{len(files)}-{number}" for kind in ("embedded", "neo4j"))
                embedded = seconds(graphkit, "run", *FAST, *files, "-w", here)
                rounds.append(
                    (embedded, seconds(graphkit, "run", *FAST, *files, "-w", there, "--neo4j", uri))
                )
                assert outputs(here) and outputs(here) == outputs(there), "the stores' tags or links differ"
                if number == 0:
                    before = counts(there)
                    graphkit("run", *FAST, *files, "-w", there)
                    assert counts(there) == before, "loading twice changed a count"
                graphkit("unload", "--all", "-w", there)
            embedded, server = map(statistics.median, zip(*rounds, strict=True))
            ratios = ", ".join(f"{two / one:.2f}" for one, two in rounds)
            print(
                f"run {'+'.join(languages)}: embedded {embedded:.1f} s, Neo4j {server:.1f} s, ratios {ratios}"
            )
    print("Both stores gave the same tags and links, and loading twice changed no count.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument("--only", choices=["load", "run"])
    options = parser.parse_args()
    os.environ.update(NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=secrets.token_hex(12))
    load_inventory()
    if options.only != "run":
        first_load()
    if options.only != "load":
        run_on_both(options.shared / "data" / "news")
