"""Tag one shard of text that has no translation, and write it as CoNLL-U."""

import tempfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import polars as pl

from graphkit.annotation.choices import Language
from graphkit.annotation.source_tagger import tag_words
from graphkit.annotation.streaming import Part
from graphkit.base.schemas import LINK, empty, flags, strings
from graphkit.base.shards import Shard
from graphkit.base.storage import Tables
from graphkit.corpus.tokens import Analysis, read_tokens
from graphkit.export.conllu import header_of, shard_text
from graphkit.inventory import Inventory
from graphkit.senses import encoding, fused
from graphkit.senses.evidence.interface import Tagging
from graphkit.senses.tagging import as_english_tags, best_senses, write_tags


@dataclass(frozen=True)
class Annotator:
    inventory: Inventory
    analysis: Analysis
    semcor: bool
    quality: str
    min_confidence: float
    language: Language | None = None  # unless the text is in the inventory's own

    def conllu(self, part: Part) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            out, side = Tables(Path(scratch)), part.shard.side
            tables = {**side.tables, "tokens": out, "encoded": out, "tags": out / side.key}
            shard = Shard(replace(side, tables=tables), part.shard.number)
            out.write("tokens", read_tokens(shard, self.analysis), shard.number)
            write_tags(out, shard, self._tags(shard, out), self.min_confidence)
            header = [] if part.before or shard.number else header_of(self.inventory, "fused")
            return shard_text(shard, self.inventory, header, part.before).decode()

    def _tags(self, shard: Shard, out: Tables) -> pl.DataFrame:
        if self.language:
            if self.language.trust:
                encoding.write_vectors(shard, out)
            return tag_words(self.language, shard)
        if self.quality != "fast":
            encoding.write_cosines(shard, self.inventory, self.quality, out)
        tagging = Tagging(self.inventory, self.semcor, self.quality, out.drafts)
        fused.survey(tagging, None, [shard], empty(strings(*LINK) | flags("right")))
        return as_english_tags(best_senses(shard, partial(fused.choose, tagging))[1])
