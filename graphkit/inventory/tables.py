"""Turn a wordnet, however it was read, into the cached tables."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

import polars as pl

from graphkit.base.ids import word_ids
from graphkit.base.schemas import GRAPH, strings
from graphkit.base.storage import Tables
from graphkit.languages import fold

IS_A = ("hypernym", "instance_hypernym")


class Synset(NamedTuple):
    id: str
    ili: str
    pos: str
    gloss: str
    lemmas: list[str]
    examples: list[str]
    lexname: str


class Sense(NamedTuple):
    written: str
    pos: str
    synset: str
    rank: int
    tagged: int  # how often it is tagged in running text
    key: str


@dataclass
class Wordnet:
    name: str
    lang: str
    synsets: list[Synset] = field(default_factory=list)
    senses: list[Sense] = field(default_factory=list)
    relations: list[tuple[str, str, str]] = field(default_factory=list)  # from, to, type
    exceptions: list[tuple[str, str, str]] = field(default_factory=list)  # form, pos, lemma
    frequencies: dict[str, float] = field(default_factory=dict)  # of a synset and all beneath it
    automatic: dict[str, float] = field(
        default_factory=dict
    )  # by key, the confidence of senses that nobody has reviewed


def information_content(wordnet: Wordnet) -> tuple[dict[str, float], dict[str, float]]:
    """Each synset's frequency, and `ic = -log p`. One that was not counted occurs once more than its hyponyms."""
    hyponyms = defaultdict(set)
    for child, parent, kind in wordnet.relations:
        if kind in IS_A:
            hyponyms[parent].add(child)
    frequencies = dict(wordnet.frequencies)

    def frequency(synset: str) -> float:
        if synset not in frequencies:
            frequencies[synset] = 1.0  # set first, so that a cycle ends
            frequencies[synset] += sum(frequency(child) for child in sorted(hyponyms[synset]))
        return frequencies[synset]

    children = set().union(*hyponyms.values())
    totals: dict[str, float] = defaultdict(lambda: 0.0)
    for synset in wordnet.synsets:
        totals[synset.pos] += frequency(synset.id) * (synset.id not in children)
    ic = {s.id: round(log(max(totals[s.pos] / frequencies[s.id], 1.0)), 6) for s in wordnet.synsets}
    return frequencies, ic


def write_inventory(wordnet: Wordnet, out: Tables) -> None:
    rows = pl.DataFrame([tuple(sense) for sense in wordnet.senses], list(Sense._fields), orient="row")
    senses = sense_table(rows, wordnet.lang)
    relations = pl.DataFrame(wordnet.relations, strings("from", "to", "type"), orient="row")
    relations = relations.filter(pl.col("from") != pl.col("to")).unique().sort(pl.all())
    write_tables(wordnet, senses, _synsets(wordnet, senses), relations, out)


def write_tables(
    wordnet: Wordnet,
    senses: pl.DataFrame,
    synsets: pl.DataFrame,
    relations: pl.DataFrame,
    out: Tables,
    borrows: str = "",
) -> None:
    exceptions = [
        (fold(f, wordnet.lang), pos, fold(lemma, wordnet.lang)) for f, pos, lemma in wordnet.exceptions
    ]
    is_a = pl.col("type").is_in(IS_A)
    tables = {
        "synsets": synsets,
        "senses": senses,
        "relations": relations,
        "exceptions": pl.DataFrame(exceptions, strings("form", "pos", "lemma"), orient="row"),
        "Synset": synsets,
        "TargetWord": senses.filter(rank=1).with_columns(id="word", lang=pl.lit(wordnet.lang)),
        "HAS_SENSE": senses.rename({"word": "from", "synset": "to"}),
        "IS_A": relations.filter(is_a).unique(["from", "to"], maintain_order=True),
        "RELATED": relations.filter(~is_a),
    }
    for name, table in tables.items():
        out.write(name, table.select(*GRAPH.get(name, table.columns)))
    about = {"name": wordnet.name, "lang": wordnet.lang} | ({"borrows": borrows} if borrows else {})
    (out.folder / "inventory.json").write_text(json.dumps(about), "utf-8")


def sense_table(rows: pl.DataFrame, lang: str) -> pl.DataFrame:
    """`Inventory.senses`, from rows with the fields of a Sense."""
    return (
        rows.with_columns(lemma=pl.Series([fold(written, lang) for written in rows["written"]]))
        .with_columns(word=word_ids(lang, "lemma", "pos"))
        .sort("word", "rank", maintain_order=True)
        .unique(["word", "synset"], keep="first", maintain_order=True)
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("word"))
        .select("word", "lemma", "pos", "written", "synset", "rank", pl.col("tagged").alias("count"), "key")
    )


def _synsets(wordnet: Wordnet, senses: pl.DataFrame) -> pl.DataFrame:
    frequencies, ic = information_content(wordnet)
    ranks = {
        (synset, lemma): rank for synset, lemma, rank in senses.select("synset", "lemma", "rank").iter_rows()
    }

    def name(synset: Synset) -> str:
        """As NLTK names it: `bank.n.01`."""
        lemma = fold(synset.lemmas[0], wordnet.lang) if synset.lemmas else synset.id
        return f"{lemma.replace(' ', '_')}.{synset.pos}.{ranks.get((synset.id, lemma), 0):02d}"

    lists = {"lemmas": pl.List(pl.String), "examples": pl.List(pl.String)}
    columns = dict(zip(Synset._fields, zip(*wordnet.synsets, strict=True), strict=True))
    return (
        pl.DataFrame(columns, schema_overrides=lists)
        .with_columns(
            name=pl.Series([name(s) for s in wordnet.synsets]),
            frequency=pl.Series([frequencies[s.id] for s in wordnet.synsets]),
            ic=pl.Series([ic[s.id] for s in wordnet.synsets]),
        )
        .sort("id")
    )
