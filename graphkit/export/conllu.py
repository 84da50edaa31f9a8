"""One side of a corpus as CoNLL-U, with its tags in MISC and the input's own columns and comments kept."""

from pathlib import Path

import polars as pl

from graphkit.base.escaping import joined
from graphkit.base.ids import lemma_of
from graphkit.base.parallel import map_shards
from graphkit.base.schemas import GIVEN, gap_after
from graphkit.base.shards import Shard, Side
from graphkit.corpus.traces import has_traces
from graphkit.export.tokens import PLACE, by_token, read_tags, read_tokens
from graphkit.inventory import Inventory
from graphkit.review.results import Results

# What graphkit writes, and so replaces when its own output is loaded again.
OWN_ITEMS = "Synset|Conf|Others|ILI|SenseKey|Subsumer|Aligned|Span|Particle|Unit"
OWN_COMMENTS = r"^# (inventory|method) ="


def write_conllu(results: Results, side: Side, path: Path) -> None:
    header = header_of(results.inventory, results.method)
    jobs = [(shard, results.inventory, [] if shard.number else header) for shard in side.shards]
    with path.open("wb") as file:
        file.writelines(map_shards(shard_text, jobs, f"Writing {side.key}.conllu"))


def header_of(inventory: Inventory, method: str) -> list[str]:
    return [f"# inventory = {inventory.base_name}", f"# method = {method}"]


def shard_text(shard: Shard, inventory: Inventory, header: list[str], before: int = 0) -> bytes:
    """`before` is the number of sentences that came before those that the shard counts."""
    tokens = read_tokens(shard, [*GIVEN, "start", "end"])
    texts = shard.read("sentences") if shard.has("notes") else _as_spelled(shard.read("sentences"), tokens)
    words = _word_lines(tokens, _misc(read_tags(shard, inventory), tokens))
    given = shard.read("notes") if shard.has("notes") else words.clear()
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
        lines(
            shard.side.documents.join(texts, on="sentence", how="semi"), "# newdoc id = " + pl.col("document")
        ),
        lines(lacking("sent_id"), pl.format("# sent_id = {}", pl.col("sentence") + 1 + before)),
        lines(lacking("text", texts.filter(pl.col("text") != "")), "# text = " + pl.col("text")),
        given.filter(~comment),
        words,
        lines(texts.join(words, on="sentence", how="anti"), "1" + "\t_" * 9),
        lines(texts, "", 2**32 - 1),
    ]
    return joined(pl.concat(parts).sort(PLACE, maintain_order=True)["line"])


def _as_spelled(texts: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """A sentence's text must be what its forms spell, and they have lost any escapes and subword marks."""
    changed = texts["sentence"].filter(has_traces(texts["text"]))
    spelled = (pl.col("form") + gap_after()).str.join("").str.strip_chars_end()
    tokens = tokens.filter(pl.col("sentence").is_in(changed.implode()))
    return texts.update(tokens.group_by("sentence").agg(text=spelled), on="sentence")


def _misc(tags: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """sentence, token and `items`, for each token of each tagged unit."""
    apart = tokens.filter(pl.col("token") > pl.col("end"))  # the *off* of *turned it off*
    particles = apart.group_by("sentence", first="start").agg(
        particle=(pl.col("token") + 1).cast(pl.String).str.join(",")
    )
    tags = tags.join(particles, on=["sentence", "first"], how="left", maintain_order="left")
    several = pl.col("last") > pl.col("first")

    def item(name: str, value: pl.Expr) -> pl.Expr:
        return pl.format(f"{name}={{}}", value)

    items = [
        item("Synset", pl.col("synset")),
        item("Conf", pl.col("confidence")),
        item("Others", pl.col("others")),
        item("ILI", pl.col("ili")),
        item("SenseKey", pl.col("key")),
        item("Subsumer", pl.col("subsumer")),
        item("Aligned", pl.col("aligned") + 1),
        pl.when(several).then(pl.format("Span={}-{}", pl.col("first") + 1, pl.col("last") + 1)),
        item("Particle", pl.col("particle")),
        pl.when(several | pl.col("particle").is_not_null()).then(
            item("Unit", lemma_of("word").str.replace_all(r"[ |=]", "_"))
        ),
    ]
    return by_token(tags).select(
        "sentence", "token", items=pl.concat_str(items, separator="|", ignore_nulls=True)
    )


def _word_lines(tokens: pl.DataFrame, misc: pl.DataFrame) -> pl.DataFrame:
    kinds = tokens["misc"].drop_nulls().unique()
    kinds = kinds.filter(kinds.str.contains(OWN_ITEMS))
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
    tokens = tokens.join(misc, on=["sentence", "token"], how="left", maintain_order="left")
    return tokens.select("sentence", "token", line=pl.concat_str(cells, separator="\t"))
