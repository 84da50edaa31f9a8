"""The links that are good enough to publish, as a WN-LMF 1.4 wordnet that joins others by ILI."""

import re
from pathlib import Path

import polars as pl

from graphkit.base.escaping import joined, xml_text
from graphkit.base.progress import note
from graphkit.export.about import About, about
from graphkit.export.ids import id_part, with_ids
from graphkit.inventory import PRINCETON, Inventory
from graphkit.inventory.lmf import AUTOMATIC
from graphkit.inventory.notices import notice
from graphkit.review.results import Results

HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">"""
TAIL = "  </Lexicon>\n</LexicalResource>"
OMW_VERSIONS = "1.4", "2.0"  # of omw-en, which is WordNet 3.0 in both
GAP = "lexical gap"  # the note that tells a gap from a hypernym that is only cited, and has no word either


def write_lmf(results: Results, lang: str, links: pl.DataFrame, path: Path) -> None:
    info, links = about(results, lang), links.filter("publish")
    if links.is_empty():
        note(
            f"No {lang} link is good enough to publish yet, so {lang}.wn.xml is empty. Try `graphkit review`."
        )
    elif not info.license:
        note(f"{lang}.wn.xml names no licence. Before you publish it: graphkit export --license URL")
    parts = [
        pl.Series([HEAD, _lexicon(info, lang, results.inventory)]),
        entry_elements(named(links, results, info.id), info),
        synset_elements(results, lang, needed_synsets(results, lang, links, info.id)),
        pl.Series([TAIL]),
    ]
    path.write_bytes(joined(pl.concat(parts)))


def _lexicon(info: About, lang: str, inventory: Inventory) -> str:
    own = {"id": info.id, "label": info.title, "language": lang, "email": info.email, "license": info.license}
    own |= {"version": info.version, "dc:source": inventory.name} | ({"url": info.url} if info.url else {})
    required = (
        f"\n    <Requires {_attributes({'ref': ref, 'version': version})}/>"
        for ref, version in _required(inventory)
    )
    return f"  <Lexicon {_attributes(own)} {rights(inventory)}>{''.join(required)}"


def _required(inventory: Inventory) -> list[tuple[str, str]]:
    """`wn` borrows relations from those of these that it has, and matches their versions exactly."""
    if inventory.base_name == PRINCETON:
        return [("omw-en", version) for version in OMW_VERSIONS]
    ref, version, *_ = *re.split(r"-(?=\d)", inventory.name, maxsplit=1), ""
    return [(ref, version)]


def rights(inventory: Inventory) -> str:
    """The notice as an attribute, which outlasts an import into `wn`, as a comment would not."""
    return _attributes({"dc:rights": notice(inventory)}).replace("\n", "&#10;")


def _attributes(values: dict[str, str]) -> str:
    escaped = pl.DataFrame(values).select(xml_text(pl.all())).row(0, named=True)
    return " ".join(f'{name}="{value}"' for name, value in escaped.items())


def without_notice(data: bytes) -> bytes:
    """A file of `write_lmf` as release 0.1.0 wrote it."""
    return re.sub(
        rb'( dc:rights="[^"]*")(>\n *<Requires [^>]*>)(\n *<Requires [^>]*>)*', rb"\2", data, count=1
    )


def named(links: pl.DataFrame, results: Results, prefix: str) -> pl.DataFrame:
    """Add `entry_id`, `sense_id` and `synset_id`. A word's first sense is its commonest."""
    synsets = id_part(links["synset"])
    return (
        with_ids(links, results.ids)
        .with_columns(
            entry_id=prefix + "-w-" + pl.col("entry") + "-" + pl.col("pos"),
            sense_id=prefix + "-s-" + pl.col("sense") + "-" + pl.lit(synsets),
            synset_id=f"{prefix}-" + synsets,
        )
        .sort("source", -pl.col("count"), maintain_order=True)
    )


def status() -> pl.Expr:
    unreviewed = pl.when("known").then(pl.lit("known")).otherwise(pl.lit(AUTOMATIC))
    return pl.when(review="accepted").then(pl.lit("accepted")).otherwise(unreviewed)


def score() -> pl.Expr:
    return pl.when(review="accepted").then(1.0).otherwise(pl.col("confidence").round(3))


def sense_element(info: About) -> pl.Expr:
    example = pl.format("        <Example>{}</Example>\n", xml_text(pl.element().struct["translation"]))
    quoted = pl.col("examples").list.eval(example).list.join("") if info.examples == "true" else pl.lit("")
    return pl.format(
        '      <Sense id="{}" synset="{}" confidenceScore="{}" status="{}">\n{}{}      </Sense>',
        *(xml_text(pl.col(name)) for name in ("sense_id", "synset_id")),
        score(),
        status(),
        quoted,
        pl.when(pl.col("count") > 0)
        .then(pl.format("        <Count>{}</Count>\n", "count"))
        .otherwise(pl.lit("")),
    )


def entry_elements(links: pl.DataFrame, info: About) -> pl.Series:
    entry = pl.format(
        '    <LexicalEntry id="{}">\n      <Lemma writtenForm="{}" partOfSpeech="{}"/>\n{}\n    </LexicalEntry>',
        *(xml_text(pl.col("entry_id")), xml_text(pl.col("lemma")), "pos", pl.col("senses").list.join("\n")),
    )
    return (
        links.with_columns(senses=sense_element(info))
        .group_by("entry_id", "pos", maintain_order=True)
        .agg(pl.col("lemma").first(), "senses")
        .select(entry)
        .to_series()
    )


def needed_synsets(results: Results, lang: str, links: pl.DataFrame, prefix: str) -> pl.DataFrame:
    """The synsets that are linked, or have the team's `definition`, or are a `gap`. Each has its `synset_id`.

    A new one has no ILI to find its relations by, so its hypernym is needed too.
    """
    written = results.writings().filter(lang=lang).select("definition", "gap", id="synset")
    is_a, ids = results.added("IS_A"), {*links["synset"], *written["id"]}
    while above := set(is_a.filter(pl.col("from").is_in(ids))["to"]) - ids:
        ids |= above
    synsets = results.with_added("Synset").filter(pl.col("id").is_in(ids)).sort("id")
    return synsets.join(written, on="id", how="left", maintain_order="left").with_columns(
        pl.col("definition").fill_null(""),
        pl.col("gap").fill_null(False),
        synset_id=f"{prefix}-" + id_part(synsets["id"]),
        linked=pl.col("id").is_in(links["synset"].implode()),
    )


def definition_element(lang: str) -> pl.Expr:
    """The team's `definition`, or null."""
    element = pl.format(
        f'      <Definition language="{lang}">{{}}</Definition>', xml_text(pl.col("definition"))
    )
    return pl.when(pl.col("definition") != "").then(element)


def synset_elements(results: Results, lang: str, synsets: pl.DataFrame) -> pl.Series:
    """One for each of `needed_synsets`."""
    is_a = results.added("IS_A").filter(pl.col("from").is_in(synsets["id"].implode()))

    def relations(kind: str, start: str, end: str) -> pl.DataFrame:
        target = pl.col(end).replace_strict(synsets["id"], synsets["synset_id"], return_dtype=pl.String)
        line = pl.format(f'      <SynsetRelation relType="{kind}" target="{{}}"/>\n', xml_text(target))
        return is_a.select(id=start, relations=line)

    related = pl.concat([relations("hypernym", "from", "to"), relations("hyponym", "to", "from")])
    related = related.group_by("id").agg(pl.col("relations").str.join(""))
    new = pl.col("id").is_in(is_a["from"].implode())
    language = pl.when(~new).then(pl.lit(f' language="{results.inventory.base.lang}"')).otherwise(pl.lit(""))
    pieces = [
        pl.format('    <Synset id="{}" ili="{}"', xml_text(pl.col("synset_id")), xml_text(pl.col("ili"))),
        # A synset that is here only for its definition may well have a word that nobody has found yet.
        pl.when(pl.col("gap") | ~pl.col("linked") & (pl.col("definition") == "")).then(
            pl.lit(' lexicalized="false"')
        ),
        pl.when("gap").then(pl.lit(f' note="{GAP}"')),
        pl.format(' partOfSpeech="{}">\n', "pos"),
        definition_element(lang) + "\n",
        pl.when(pl.col("gloss") != "").then(
            pl.format("      <Definition{}>{}</Definition>\n", language, xml_text(pl.col("gloss")))
        ),
        pl.col("relations"),
        pl.lit("    </Synset>"),
    ]
    synsets = synsets.join(related, on="id", how="left", maintain_order="left")
    return synsets.select(pl.concat_str(pieces, ignore_nulls=True)).to_series()
