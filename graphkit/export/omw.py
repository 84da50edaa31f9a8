"""The links that are good enough to publish, as a tab file of the Open Multilingual Wordnet."""

from pathlib import Path

import langcodes
import polars as pl

from graphkit.base.escaping import joined
from graphkit.base.progress import note
from graphkit.export.about import about
from graphkit.inventory import PRINCETON, load_inventory
from graphkit.inventory.known import translate_ilis
from graphkit.review.results import Results


def write_tab(results: Results, lang: str, links: pl.DataFrame, path: Path) -> None:
    """The format knows only WordNet 3.0's offsets, so those are found by ILI, whatever the inventory."""
    info, code = about(results, lang), langcodes.Language.get(lang).to_alpha3()
    princeton = results.inventory if results.inventory.name == PRINCETON else load_inventory()
    links = links.filter("publish")
    rows = links.select("lemma", offset=translate_ilis(links["ili"], princeton))
    if missing := rows["offset"].null_count():
        note(
            f"{lang}.tab leaves out {missing:,} links to synsets that WordNet 3.0 lacks. {lang}.wn.xml has them."
        )
    lines = rows.drop_nulls().select(pl.format(f"{{}}\t{code}:lemma\t{{}}", "offset", "lemma")).to_series()
    header = pl.Series([f"# {info.title}\t{code}\t{info.url}\t{info.license}"])
    path.write_bytes(joined(pl.concat([header, lines.unique().sort()])))
