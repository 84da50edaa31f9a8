"""What the encoders learn from, as arrays: SemCor, and WordNet's examples and glosses."""

from pathlib import Path

import numpy as np
import polars as pl
from encoder_batches import Lessons
from fit_pos_tagger import read_gold

from graphkit.base.ids import word_ids
from graphkit.base.schemas import TOKEN
from graphkit.corpus.morphy import readings
from graphkit.corpus.tokens import Analysis, analyse
from graphkit.inventory import Inventory
from graphkit.models.vectors import places

COLUMNS = [*TOKEN, "end", "form", "target", "synset"]  # the last two on the first token of a unit


def analysed(table: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    tokens = analyse(table, Analysis("en", inventory))
    return tokens.with_columns(target=pl.when(token=pl.col("start")).then(word_ids("en", "word", "pos")))


def from_texts(texts: pl.Series, inventory: Inventory) -> pl.DataFrame:
    sentences = texts.to_frame("text").with_row_index("sentence")
    return pl.concat(analysed(part, inventory) for part in sentences.iter_slices(20_000))


def from_gold(folder: Path, inventory: Inventory) -> pl.DataFrame:
    gold = read_gold(folder / f"{folder.name}.en.conllu.gz", folder / "all.key.gz")
    tokens = analysed(gold.drop("synsets"), inventory)
    return tokens.with_columns(synset=gold["synsets"].str.extract(r"^(\S+)"))


def from_examples(inventory: Inventory) -> pl.DataFrame:
    """An example shows one of its synset's words, whatever part of speech the tagger takes that for."""
    examples = inventory.synsets.select(synset="id", text="examples").explode("text").drop_nulls()
    tokens = from_texts(examples["text"], inventory)
    read = tokens.join(readings(tokens["folded"], inventory).select("folded", other="word"), on="folded")
    lemmas = pl.concat(
        [
            tokens.filter(token=pl.col("start")).select(*TOKEN, "end", lemma="word"),
            read.select(*TOKEN, end="token", lemma="other"),
        ]
    )
    shown = (
        lemmas.join(examples.with_row_index("sentence"), on="sentence")
        .join(inventory.senses, on=["lemma", "synset"])
        .sort("sentence", "end", "token", "word")
        .unique("sentence", keep="first")
        .select(*TOKEN, "synset", last="end", shown="word")
    )
    return tokens.join(shown, on=TOKEN, how="left", maintain_order="left").with_columns(
        end=pl.coalesce("last", "end"), target=pl.coalesce("shown", "target")
    )


def entries(inventory: Inventory) -> pl.DataFrame:
    text = pl.col("lemmas").list.head(3).list.join(" , ") + " : " + pl.col("gloss")
    words = inventory.synsets.select(form=text.str.extract_all(r"\w+|\S").list.head(40))
    return words.with_row_index("sentence").explode("form").with_columns(token=pl.lit(0, pl.UInt32))


def read_lessons(shared: Path, inventory: Inventory) -> Lessons:
    texts = [
        entries(inventory),
        from_gold(shared / "data/semcor", inventory),
        from_examples(inventory),
        from_gold(shared / "data/elexis", inventory),
    ]
    tokens = pl.concat(
        (text.select(f"^({'|'.join(COLUMNS)})$", kind=kind) for kind, text in enumerate(texts)),
        how="diagonal",
    ).with_columns(text=pl.struct("kind", "sentence").rle_id())
    forms, ids = tokens["form"].unique(maintain_order=True), inventory.synsets["id"]
    words = inventory.senses.group_by(target="word", maintain_order=True).len()
    units = (
        tokens.with_row_index("row")
        .join(words.with_row_index("word"), on="target", maintain_order="left")
        .join(
            inventory.senses.with_row_index("sense").select("sense", "synset", target="word"),
            on=["target", "synset"],
            how="left",
            maintain_order="left",
        )
    )
    arrays = {
        "forms": places(tokens["form"], forms),
        "lengths": tokens["text"].rle().struct["len"],
        "kinds": tokens.unique("text", maintain_order=True)["kind"],
        "first": units["row"],
        "sizes": units["end"] - units["token"] + 1,
        "words": units["word"],
        "gold": units["sense"].cast(pl.Int32).fill_null(-1),
        "polysemy": words["len"],
        "synsets": places(inventory.senses["synset"], ids),
    }
    return Lessons(forms, **{name: np.asarray(array, np.int32) for name, array in arrays.items()})
