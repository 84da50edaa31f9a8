"""Paired sentences, as TSV that `load` reads or as TMX."""

from importlib.metadata import version

import polars as pl

from graphkit.base.escaping import for_spreadsheet, joined, xml_text

HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
  <header creationtool="graphkit" creationtoolversion="{}" segtype="sentence" o-tmf="graphkit"
    adminlang="en" srclang="{}" datatype="plaintext"/>
  <body>"""
UNIT = """    <tu>
      <prop type="x-confidence">{{}}</prop>
      <prop type="x-document">{{}}</prop>
      <tuv xml:lang="{}"><seg>{{}}</seg></tuv>
      <tuv xml:lang="{}"><seg>{{}}</seg></tuv>
    </tu>"""
TAIL = "  </body>\n</tmx>"


def as_tsv(pairs: pl.DataFrame, langs: list[str]) -> str:
    """A language that is not known, or not the other's, is headed by its role."""
    headings = langs if "und" not in langs and langs[0] != langs[1] else ["source", "target"]
    texts = pl.col("first_text"), pl.col("second_text")
    table = pairs.filter(texts[0] + texts[1] != "").select(
        *map(pl.Expr.alias, texts, headings, strict=True), "confidence"
    )
    return for_spreadsheet(table).write_csv(separator="\t")


def as_tmx(pairs: pl.DataFrame, langs: list[str]) -> str:
    """A translation memory has no use for a sentence with no translation."""
    texts = (xml_text(pl.col(name)) for name in ("document", "first_text", "second_text"))
    both = pairs.filter(pl.col("first_text") != "", pl.col("second_text") != "")
    units = both.select(pl.format(UNIT.format(*langs), "confidence", *texts)).to_series()
    return joined(
        pl.concat([pl.Series([HEAD.format(version("graphkit"), langs[0])]), units, pl.Series([TAIL])])
    ).decode()
