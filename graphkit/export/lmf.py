"""The links that are good enough to publish, as a WN-LMF 1.4 wordnet that joins others by ILI."""

import re
from pathlib import Path

import polars as pl

from graphkit.base.escaping import joined, xml_text
from graphkit.base.ids import lemma_of
from graphkit.base.progress import note
from graphkit.export.about import About, about
from graphkit.inventory import PRINCETON, Inventory
from graphkit.review.results import Results

HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">"""
TAIL = "  </Lexicon>\n</LexicalResource>"
NOT_IN_ID = "[^A-Za-z0-9 \u00c0-\u00d6\u00d8-\u00f6\u00f8-\u037d\u037f-\u1fff\u3001-\ud7ff-]"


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
        _entries(links, info),
        _synsets(results, links, info),
        pl.Series([TAIL]),
    ]
    path.write_bytes(joined(pl.concat(parts)))


def _lexicon(info: About, lang: str, inventory: Inventory) -> str:
    def attributes(values: dict[str, str]) -> str:
        escaped = pl.DataFrame(values).select(xml_text(pl.all())).row(0, named=True)
        return " ".join(f'{name}="{value}"' for name, value in escaped.items())

    own = {"id": info.id, "label": info.title, "language": lang, "email": info.email, "license": info.license}
    own |= {"version": info.version, "dc:source": inventory.name} | ({"url": info.url} if info.url else {})
    # `wn` borrows relations from the required wordnet. It knows WordNet 3.0 as omw-en.
    name = "omw-en-1.4" if inventory.name == PRINCETON else inventory.name
    ref, version, *_ = *re.split(r"-(?=\d)", name, maxsplit=1), ""
    return f"  <Lexicon {attributes(own)}>\n    <Requires {attributes({'ref': ref, 'version': version})}/>"


def _id_part(names: pl.Series) -> pl.Series:
    """As XML allows in an id, different for different names, and the same in every release: `l.27.eau`."""
    odd = names.filter(names.str.contains(NOT_IN_ID)).unique()
    spelled = [re.sub(NOT_IN_ID, lambda found: f".{ord(found[0]):x}.", name) for name in odd]
    return names.replace(odd, pl.Series(spelled, dtype=pl.String)).str.replace_all(" ", "_", literal=True)


def _entries(links: pl.DataFrame, info: About) -> pl.Series:
    accepted = pl.col("review") == "accepted"
    example = pl.format("        <Example>{}</Example>\n", xml_text(pl.element().struct["translation"]))
    quoted = pl.col("examples").list.eval(example).list.join("") if info.examples == "true" else pl.lit("")
    sense = pl.format(
        '      <Sense id="{}-s-{}-{}" synset="{}-{}" confidenceScore="{}" status="{}">\n{}{}      </Sense>',
        *(pl.lit(info.id), "word", "synset", pl.lit(info.id), "synset"),
        pl.when(accepted).then(1.0).otherwise(pl.col("confidence").round(3)),
        pl.when(accepted)
        .then(pl.lit("accepted"))
        .when("known")
        .then(pl.lit("known"))
        .otherwise(pl.lit("automatic")),
        quoted,
        pl.when(pl.col("count") > 0)
        .then(pl.format("        <Count>{}</Count>\n", "count"))
        .otherwise(pl.lit("")),
    )
    entry = pl.format(
        '    <LexicalEntry id="{}-w-{}-{}">\n      <Lemma writtenForm="{}" partOfSpeech="{}"/>\n{}\n'
        "    </LexicalEntry>",
        *(pl.lit(info.id), "word", "pos", xml_text(pl.col("lemma")), "pos", pl.col("senses").list.join("\n")),
    )
    return (
        links.with_columns(word=lemma_of("source").map_batches(_id_part), synset=_id_part(links["synset"]))
        .sort("source", -pl.col("count"), maintain_order=True)  # a word's first sense is its commonest
        .with_columns(senses=sense)
        .group_by("word", "pos", maintain_order=True)
        .agg(pl.col("lemma").first(), "senses")
        .select(entry)
        .to_series()
    )


def _synsets(results: Results, links: pl.DataFrame, info: About) -> pl.Series:
    """The linked synsets. A new one has no ILI to find its relations by, so its hypernym is written too."""
    is_a, ids = results.added("IS_A"), set(links["synset"])
    while above := set(is_a.filter(pl.col("from").is_in(ids))["to"]) - ids:
        ids |= above
    is_a = is_a.filter(pl.col("from").is_in(ids))

    def relations(kind: str, start: str, end: str) -> pl.DataFrame:
        line = pl.format(
            f'      <SynsetRelation relType="{kind}" target="{info.id}-{{}}"/>\n', _id_part(is_a[end])
        )
        return is_a.select(id=start, relations=line)

    related = pl.concat([relations("hypernym", "from", "to"), relations("hyponym", "to", "from")])
    synsets = (
        results.with_added("Synset")
        .filter(pl.col("id").is_in(ids))
        .join(related.group_by("id").agg(pl.col("relations").str.join("")), on="id", how="left")
        .sort("id")
    )
    new = pl.col("id").is_in(is_a["from"].implode())
    language = pl.when(~new).then(pl.lit(f' language="{results.inventory.lang}"')).otherwise(pl.lit(""))
    pieces = [
        pl.format(
            f'    <Synset id="{info.id}-{{}}" ili="{{}}"', _id_part(synsets["id"]), xml_text(pl.col("ili"))
        ),
        pl.when(~pl.col("id").is_in(links["synset"].implode())).then(pl.lit(' lexicalized="false"')),
        pl.format(' partOfSpeech="{}">\n', "pos"),
        pl.when(pl.col("gloss") != "").then(
            pl.format("      <Definition{}>{}</Definition>\n", language, xml_text(pl.col("gloss")))
        ),
        pl.col("relations"),
        pl.lit("    </Synset>"),
    ]
    return synsets.select(pl.concat_str(pieces, ignore_nulls=True)).to_series()
