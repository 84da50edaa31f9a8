"""Answer a question about one synset."""

from typing import Any

import polars as pl

from graphkit.inventory.core import is_core
from graphkit.links.listing import status
from graphkit.review.results import Results


def describe_synset(results: Results, name: str, languages: list[str]) -> dict[str, Any] | None:
    """What it means, and the links and writings of these languages. None if no synset has that id, ILI or name."""
    if not (synset := results.decisions().synsets.find(name)):
        return None
    own = results.inventory.synsets.filter(id=synset.id)
    above = results.with_added("IS_A").filter(pl.col("from") == synset.id).select(id="to")
    ours = pl.col("lang").is_in(languages) & (pl.col("synset") == synset.id)
    links = results.links().filter(ours).with_columns(status=status())
    columns = "lang", "lemma", "confidence", "count", "status", "publish", "via"
    return {
        "synset": synset.id,
        **{field: getattr(synset, field) for field in ("ili", "name", "pos", "gloss", "lexname")},
        "core": own.select(is_core().any()).item(),
        "words": [word for words in own["lemmas"] for word in words],
        "hypernyms": results.with_added("Synset").join(above, on="id")["name"].sort().to_list(),
        "writings": results.writings().filter(ours).drop("synset").to_dicts(),
        "links": links.select(columns).to_dicts(),
    }
