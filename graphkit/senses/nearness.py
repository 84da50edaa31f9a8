"""How near the multilingual encoder puts a translation's tokens to the synsets that they were tagged with."""

import numpy as np
import polars as pl

from graphkit.base.schemas import LINK, counts, empty, strings
from graphkit.base.shards import Shard
from graphkit.inventory import Inventory
from graphkit.models.vectors import places
from graphkit.senses.encoding import token_cosines

NEARNESS = strings(*LINK) | counts("count", "cosine")  # the sum, in thousandths


def sum_cosines(crossed: pl.DataFrame, shard: Shard, inventory: Inventory) -> pl.DataFrame:
    """NEARNESS, for the translations that the encoder has read."""
    parts = [empty(NEARNESS)]
    for source in shard.translations:
        if "encoded" in source.side.tables:
            words = crossed.filter(side=source.side.key)
            synsets = places(words["synset"], inventory.synsets["id"])
            cosines = token_cosines(source, words, synsets, inventory, np.arange(words.height))
            sums = words.select(*LINK, count=1, cosine=np.rint(1000 * cosines))
            parts.append(sums.cast(NEARNESS).group_by(LINK).sum())
    return pl.concat(parts)
