"""One side of a corpus as CoNLL-U, with its tags in MISC and the input's own columns and comments kept."""

from pathlib import Path

import polars as pl

from graphkit.inventory import open_inventory
from graphkit.parallel import map_shards
from graphkit.storage import read_table
from graphkit.tables import lemma_of
from graphkit.workspace.state import Side, State

# What graphkit writes, and so replaces when its own output is loaded again.
OWN_ITEMS = "Synset|Conf|Others|ILI|SenseKey|Subsumer|Aligned|Span|Unit"
OWN_COMMENTS = r"^# (inventory|method) ="


def write_conllu(state: State, side: Side, path: Path) -> None:
    header = [f"# inventory = {state.inventory.name}", f"# method = {state.settings.method}"]
    files = zip(
        *(state.shards(side, table) for table in ("sentences", "notes", "tokens", "tags")), strict=True
    )
    jobs = [(*paths, state.inventory.folder, header if not n else []) for n, paths in enumerate(files)]
    with path.open("wb") as file:
        file.writelines(map_shards(_shard_text, jobs, f"Writing {side.key}.conllu"))


def _shard_text(
    sentences: Path, notes: Path, tokens: Path, tags: Path, inventory: Path, header: list[str]
) -> bytes:
    texts = read_table(sentences)
    words = _word_lines(read_table(tokens), _misc(read_table(tags), inventory))
    given = read_table(notes) if notes.exists() else words.clear()
    given = given.filter(~pl.col("line").str.contains(OWN_COMMENTS))
    comment = pl.col("line").str.starts_with("#") & (pl.col("token") == 0)

    def lacking(name: str, among: pl.DataFrame = texts) -> pl.DataFrame:
        return among.join(
            given.filter(pl.col("line").str.contains(rf"^#\s*{name}\s*=")), on="sentence", how="anti"
        )

    def lines(table: pl.DataFrame, line: str | pl.Expr, token: int = 0) -> pl.DataFrame:
        return table.select(
            "sentence", token=pl.lit(token, pl.UInt32), line=pl.lit(line) if isinstance(line, str) else line
        )

    # In the order that lines with the same place stand in.
    parts = [
        given.filter(comment),
        *(lines(texts.head(1), line) for line in header),
        lines(lacking("sent_id"), pl.format("# sent_id = {}", pl.col("sentence") + 1)),
        lines(lacking("text", texts.filter(pl.col("text") != "")), "# text = " + pl.col("text")),
        given.filter(~comment),
        words,
        lines(texts.join(words, on="sentence", how="anti"), "1" + "\t_" * 9),
        lines(texts, "", 2**32 - 1),
    ]
    place = pl.col("sentence").cast(pl.UInt64) * 2**32 + pl.col("token")
    ordered = pl.concat(parts).sort(place, maintain_order=True)
    return ordered.select((pl.col("line").str.join("\n") + "\n").cast(pl.Binary)).item()


def _misc(tags: pl.DataFrame, inventory: Path) -> pl.DataFrame:
    """sentence, token and `items`, for each token of each tagged unit."""
    wordnet = open_inventory(inventory)
    several = pl.col("last") > pl.col("first")

    def item(name: str, value: pl.Expr) -> pl.Expr:
        return f"{name}=" + value.cast(pl.String)

    items = [
        item("Synset", pl.col("synset")),
        item("Conf", pl.col("confidence").round(3)),
        item("Others", pl.col("others")),
        item("ILI", pl.col("ili").replace("", None)),
        item("SenseKey", pl.col("key")),
        item("Subsumer", pl.col("subsumer")),
        item("Aligned", pl.col("aligned") + 1),
        pl.when(several).then(pl.format("Span={}-{}", pl.col("first") + 1, pl.col("last") + 1)),
        pl.when(several).then(item("Unit", lemma_of("word").str.replace_all(r"[ |=]", "_"))),
    ]
    return (
        tags.join(wordnet.synsets.select("ili", synset="id"), on="synset", how="left")
        .join(wordnet.senses.select("word", "synset", "key"), on=["word", "synset"], how="left")
        .select(
            "sentence",
            token=pl.int_ranges("first", pl.col("last") + 1, dtype=pl.UInt32),
            items=pl.concat_str(items, separator="|", ignore_nulls=True),
        )
        .explode("token")
        .unique(["sentence", "token"], keep="first", maintain_order=True)
    )


def _word_lines(tokens: pl.DataFrame, misc: pl.DataFrame) -> pl.DataFrame:
    kinds = tokens["misc"].drop_nulls().unique()
    theirs = kinds.str.replace_all(rf"(^|\|)({OWN_ITEMS})=[^|]*", "").str.strip_prefix("|").replace("", None)
    merged = pl.concat_str(pl.col("misc").replace(kinds, theirs), "items", separator="|", ignore_nulls=True)
    cells = [
        pl.col("token") + 1,
        "form",
        pl.col("lemma").fill_null("_"),
        pl.col("upos").fill_null("_"),
        pl.col("syntax").fill_null("\t".join("_" * 5)),
        pl.when(merged == "").then(pl.lit("_")).otherwise(merged),
    ]
    joined = tokens.join(misc, on=["sentence", "token"], how="left", maintain_order="left")
    return joined.select("sentence", "token", line=pl.concat_str(cells, separator="\t"))
