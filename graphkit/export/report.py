"""`report.html`: the files of `page/`, with the workspace's links as data inside them."""

import base64
import hashlib
import io
import json
import re
from pathlib import Path

import polars as pl

from graphkit.base.parallel import map_shards
from graphkit.base.shards import Shard
from graphkit.base.storage import Tables
from graphkit.export.about import about
from graphkit.inventory.core import core_concepts
from graphkit.lexicon.function_words import mark_content
from graphkit.review.results import Results

PAGE = Path(__file__).parent / "page"
SCRIPTS = ("data.js", "drawing.js", "plots.js", "neighbourhood.js", "page.js")
# These bound the page's size, whatever the corpus's.
LINKS = 60_000
EXAMPLE_BYTES = 10_000_000
SENTENCE = 320  # characters of one example
TARGET_SET = 8
BINS = 20

CONFIDENCE_BIN = (pl.col("confidence") * BINS + 1e-9).cast(pl.Int32).clip(0, BINS - 1).alias("bin")


def write_report(results: Results, links: pl.DataFrame, path: Path) -> None:
    script = b"\n".join((PAGE / name).read_text("utf-8").encode() for name in SCRIPTS)
    parts = {
        b"style": (PAGE / "style.css").read_bytes(),
        b"script": script,
        b"hash": base64.b64encode(hashlib.sha256(script).digest()),
        b"data": _data(results, links),
    }
    pieces = re.split(rb"\{\{(\w+)\}\}", (PAGE / "page.html").read_bytes())
    with path.open("wb") as file:
        file.writelines(parts[piece] if at % 2 else piece for at, piece in enumerate(pieces))


def _data(results: Results, links: pl.DataFrame) -> bytes:
    """JSON with no `<` in it, so that no text can end the element that holds it."""
    data = io.BytesIO()
    data.write(f'{{"summary":{json.dumps(_summary(results, links))}'.encode())
    for name, table in _tables(results, links).items():
        data.write(f',"{name}":'.encode())
        table.select(pl.all().implode()).write_ndjson(data)
    data.write(b"}")
    return data.getvalue().replace(b"<", rb"\u003c")


def _summary(results: Results, links: pl.DataFrame) -> dict[str, object]:
    """Counts of everything, also of links that the page has no room for."""
    by_bin = links.group_by("lang", CONFIDENCE_BIN).agg(links=pl.len(), published=pl.col("publish").sum())
    by_pos = links.group_by("lang", "pos").agg(
        words=pl.col("source").n_unique(),
        published=pl.col("source").filter("publish").n_unique(),
        reviewed=(pl.col("review") != "").sum(),
    )
    return {
        "titles": {lang: about(results, lang).title for lang in results.languages},
        "english": results.inventory.lang,
        "inventory": results.inventory.name,
        "method": results.method,
        "bins": BINS,
        "byBin": by_bin.sort("lang", "bin").to_dicts(),
        "byPos": by_pos.sort("lang", "pos").to_dicts(),
        "core": [row for lang in results.languages for row in _core(results, links, lang)],
        "sides": _coverage(results),
    }


def _core(results: Results, links: pl.DataFrame, lang: str) -> list[dict[str, object]]:
    core = core_concepts(results.inventory, links, results.known(), lang)
    by_pos = core.group_by("pos").agg(pl.col("published", "covered").sum(), concepts=pl.len())
    return by_pos.with_columns(lang=pl.lit(lang)).sort("pos").to_dicts()


def _coverage(results: Results) -> list[dict[str, object]]:
    """For each side: its tags by confidence, and the content words that they are a share of."""
    sides, lexicons = [], dict(zip(results.languages, results.lexicons, strict=True))
    for corpus in results.corpora:
        for side in (corpus, *corpus.translations):
            words = sum(
                map_shards(_content_words, [(shard, lexicons.get(side.lang)) for shard in side.shards])
            )
            tags = sum(map_shards(_tags_by_bin, zip(side.shards)), pl.zeros(BINS, pl.Int64, eager=True))
            facts = {"corpus": side.corpus, "lang": side.lang, "sentences": side.sentences - side.empty}
            sides.append(facts | {"words": words, "tags": tags.to_list()})
    return sides


def _content_words(shard: Shard, lexicon: Tables | None) -> int:
    if lexicon:
        tokens = shard.read("tokens", ["folded", "upos", "pos"])
        return int(mark_content(tokens, lexicon.read("function_words"))["content"].sum())
    table = shard.read("tokens", ["token", "start", "pos"])
    return table.filter(pl.col("pos").is_not_null(), token=pl.col("start")).height


def _tags_by_bin(shard: Shard) -> pl.Series:
    bins = shard.read("tags", ["confidence"]).select(CONFIDENCE_BIN).to_series()
    return pl.Series([(bins == number).sum() for number in range(BINS)])


def _tables(results: Results, links: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The page's tables, which point to one another by row number."""
    worth = [(pl.col("review") != "") | pl.col("publish"), pl.col("confidence")]
    links = links.sort(worth, descending=True, maintain_order=True).head(LINKS)
    words = links.select("source", "lang", "lemma", "pos").unique("source", keep="first", maintain_order=True)
    ids = pl.concat([links["synset"], links["subsumer"]]).implode()
    synsets = results.with_added("Synset").filter(pl.col("id").is_in(ids)).select("id", "name", "gloss")
    aligned = results.target_sets(words).group_by("source").head(TARGET_SET)
    aligned = aligned.group_by("source").agg(targets=pl.col("target"), counts="count")
    pairs, examples = _examples(links)

    def row_in(column: str, keys: pl.Series) -> pl.Expr:
        return pl.col(column).replace_strict(keys, pl.int_range(keys.len(), eager=True), default=None)

    return {
        "words": words.join(aligned, on="source", how="left", maintain_order="left").drop("source"),
        "synsets": synsets,
        "links": links.select(
            row_in("source", words["source"]).alias("word"),
            row_in("synset", synsets["id"]),
            row_in("subsumer", synsets["id"]),
            pl.col("confidence").round(3),
            pl.col("publish", "known").cast(pl.UInt8),
            pl.col("via").list.head(TARGET_SET),
            pl.col("evidence").list.join(", "),
            "count",
            "review",
        ),
        "pairs": pairs,
        "examples": examples,
    }


def _examples(links: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Sentence pairs, each once, and each link's places in them. Every link gets one before any gets two."""
    rows = (
        links.select("examples", turn=pl.int_ranges(pl.col("examples").list.len()))
        .with_row_index("link")
        .explode("examples", "turn")
        .drop_nulls("turn")
        .unnest("examples")
        .sort("turn", maintain_order=True)
    )
    sides = ["english", "translation"]
    for text, word in zip(sides, ["english_word", "source_word"], strict=True):
        rows = rows.with_columns(_excerpts(rows[text], rows[word]))
    rows = rows.with_columns(key=pl.struct(sides).hash()).with_columns(new=pl.col("key").is_first_distinct())
    size = pl.sum_horizontal(pl.col(sides).str.len_bytes().cast(pl.Int64)) * pl.col("new")
    rows = rows.filter(size.cum_sum() <= EXAMPLE_BYTES)
    pair = (pl.col("new").cum_sum() - 1).alias("pair")
    rows = rows.with_columns(pair).with_columns(pl.col("pair").first().over("key"))
    return rows.filter("new").select(*sides, "document"), rows.select(
        "link", "pair", "english_word", "source_word"
    )


def _excerpts(texts: pl.Series, words: pl.Series) -> pl.Series:
    """Cut each long text down to the part round its word."""
    long = (texts.str.len_chars() > SENTENCE).arg_true()
    text = pl.col("text")
    start = (text.str.split(pl.col("word")).list.first().str.len_chars().cast(pl.Int64) - SENTENCE // 2).clip(
        0, text.str.len_chars() - SENTENCE
    )
    pieces = [
        pl.when(start > 0).then(pl.lit("…")),
        text.str.slice(start, SENTENCE),
        pl.when(start + SENTENCE < text.str.len_chars()).then(pl.lit("…")),
    ]
    cut = pl.DataFrame({"text": texts[long], "word": words[long]}).select(
        pl.concat_str(pieces, ignore_nulls=True)
    )
    return texts.clone().scatter(long, cut.to_series())
