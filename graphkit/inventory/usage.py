"""What a wordnet shows of how its words are used: as slurs and obscenities, or as people's names."""

from functools import cache

import polars as pl

from graphkit.inventory import Inventory
from graphkit.languages import profile

DOMAINS = ["ethnic slur", "disparagement", "obscenity"]  # of usage
RUDE = (
    "offensive|disparaging|derogatory|pejorative|obscene|vulgar|coarse|uncomplimentary|contemptuous|insulting"
)
# A gloss that says so of its words, as *an offensive name for* does, and not *an offensive against an enemy*.
GLOSS = "|".join(
    [
        rf"\b(?:{RUDE})\)?(?: \w+)? (?:term|name|slang|word|expression|reference|epithet)s? (?:for|to|of|used)\b",
        rf"\((?:\w+,? ){{0,3}}(?:{RUDE}|slur|expletive)(?: slang| term| usage)?\)",
        r"\b(?:considered|regarded as) (?:offensive|derogatory|vulgar)$",
        r"\b(?:used|often|usually) (?:pejorativ|disparagingl|contemptuousl|derogator|offensivel)",
        r"\bterms? of (?:abuse|contempt|disparagement)|\bexpletives\b",
    ]
)


@cache
def offensive_synsets(inventory: Inventory) -> pl.Series:
    """The ids of those that it marks or glosses as slurs, disparagements or obscenities, or that its profile lists.

    A mark on one word counts for its whole synset, since a link is to the synset.

    >>> from graphkit.inventory import load_inventory
    >>> "09638245-n" in offensive_synsets(load_inventory())
    True
    """
    inventory = inventory.base
    domains = inventory.senses.filter(pl.col("lemma").is_in(DOMAINS))["synset"].implode()
    # Wordnets differ on which way these two relations point.
    usage = inventory.relations.filter(pl.col("type").is_in(["exemplifies", "is_exemplified_by"]))
    marked = [
        usage.filter(pl.col(one).is_in(domains))[other] for one, other in (("to", "from"), ("from", "to"))
    ]
    listed = pl.col("name").is_in(profile(inventory.lang).offensive)
    glossed = inventory.synsets.filter(pl.col("gloss").str.contains(f"(?i-u){GLOSS}") | listed)["id"]
    return pl.concat([*marked, glossed]).unique().sort()


@cache
def personal_names(inventory: Inventory) -> pl.DataFrame:
    """Each `lemma` that is part of someone's name, and in `personal`, of how many people's."""
    inventory = inventory.base
    instances = inventory.relations.filter(type="instance_hypernym").select(id="from")
    people = inventory.synsets.filter(lexname="noun.person").join(instances, on="id", how="semi")
    return (
        inventory.senses.join(people, left_on="synset", right_on="id", how="semi")
        .select("synset", pl.col("lemma").str.split(" "))
        .explode("lemma")
        .group_by("lemma")
        .agg(personal=pl.col("synset").n_unique())
    )
