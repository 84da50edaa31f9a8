"""Multiword translations: *pomme de terre* for *potato*.

An aligner links *potato* to one of the three words. The neighbours that translate nothing else are candidates,
and a phrase stands if most uses of that word for *potato* lie inside it.
"""

import polars as pl

from graphkit.base.ids import pos_of
from graphkit.base.schemas import gap_after

KEYS = ["target", "lemmas", "anchor", "written", "citation", "plain"]
SHAPES = [(0, 1), (1, 0), (0, 2), (1, 1), (2, 0)]  # content words taken in before and after
GAP = 3  # at most two function words lie between content words
LONGEST = 5


def find_phrases(pairs: pl.DataFrame, source: pl.DataFrame) -> pl.DataFrame:
    """Each run of free words round a linked word: sentence, token, first, last and the KEYS."""
    source = source.with_row_index("row")
    owners = pairs.filter("joined").group_by("sentence", token="first").agg(owner=pl.col("token").min())
    # Punctuation and numbers stay in the row, since they end a phrase.
    words = (
        source.filter(pl.col("content") | ~pl.col("wordlike"))
        .select("row", "sentence", "token", content=pl.col("content") & ~pl.col("copula"))
        .join(owners, on=["sentence", "token"], how="left", maintain_order="left")
    )

    def free(step: int) -> pl.Expr:
        nearer = step - (1 if step > 0 else -1)
        row, owner = pl.col("row").cast(pl.Int64), pl.col("owner").shift(-step)
        return (
            pl.col("content").shift(-step)
            & (pl.col("sentence").shift(-step) == pl.col("sentence"))
            & ((row.shift(-step) - row.shift(-nearer)).abs() <= GAP)
            & (owner.is_null() | (owner == pl.col("owner")))
        )

    anchors = pairs.filter("linked").select("sentence", "target", unit="token", token="first")
    spans = pl.concat(
        words.with_columns(
            low=pl.col("row").shift(before),
            high=pl.col("row").shift(-after),
            own=pl.all_horizontal(pl.col("owner").shift(-n).is_not_null() for n in range(-before, after + 1)),
        ).filter("content", *(free(step) for step in range(-before, after + 1) if step))
        for before, after in SHAPES
    )
    spans = spans.filter(pl.col("high") - pl.col("low") < LONGEST).join(anchors, on=["sentence", "token"])
    return _spell(spans, source)


def _spell(spans: pl.DataFrame, source: pl.DataFrame) -> pl.DataFrame:
    source = source.select("token", "form", "folded", "word", "content", gap=gap_after())
    length = spans["high"] - spans["low"] + 1
    parts = [source[(spans["low"] + at).clip(0, max(source.height - 1, 0))] for at in range(LONGEST)]

    def tail(column: str) -> pl.Expr:
        pieces = (
            pl.when(length > at).then(parts[at - 1]["gap"] + parts[at][column]) for at in range(1, LONGEST)
        )
        return pl.concat_str(pieces, ignore_nulls=True)

    head = parts[0]
    # Only the head inflects in *gases de efecto invernadero* and *tuvo lugar*; in *Estados Unidos* both do.
    headed = (pos_of("target") == "v") | ~parts[1]["content"]
    lower = pl.lit(head["form"]) == head["folded"]
    return spans.select(
        "sentence",
        "target",
        "own",
        token="unit",
        first=head["token"],
        last=head["token"] + length - 1,
        lemmas=pl.lit(head["word"]) + tail("word"),
        written=pl.when(headed & lower).then(head["word"]).otherwise(head["form"]) + tail("form"),
        citation=pl.when(headed).then(head["word"]).otherwise(head["folded"]) + tail("folded"),
        plain=head["word"] == head["folded"],
        anchor=pl.lit(source["word"].gather(spans["row"])),
    )


def count_phrases(spans: pl.DataFrame) -> pl.DataFrame:
    counts = spans.group_by(KEYS).agg(count=pl.len(), own=pl.col("own").sum())
    return counts.cast({"count": pl.Int64, "own": pl.Int64})


def accept_phrases(phrases: pl.DataFrame, forms: pl.DataFrame, usage: pl.DataFrame) -> pl.DataFrame:
    """target, lemmas, and the `phrase` that stands for them, as folded and as `spelled`."""
    uses = forms.group_by("target", anchor="word").agg(uses=pl.col("count").sum())
    count = pl.col("count")
    # A very common word is beside many others by chance, as *en* is beside *hiver*.
    common = (
        usage.group_by(edge="word")
        .agg(often=count.sum())
        .filter(pl.col("often") * 250 > pl.col("often").sum())
    )
    parts = pl.col("lemmas").str.split(" ")
    chance = (
        phrases.filter(~pl.col("target").str.contains(" "))
        .with_columns(
            total=count.sum().over("target", "lemmas"),
            edge=pl.concat_list(parts.list.first(), parts.list.last()),
        )
        .explode("edge")
        .join(common, on="edge")
        .filter(pl.col("total") < pl.when(pos_of("target") == "v").then(3).otherwise(pl.col("often") / 2))
    )
    standing = (
        phrases.join(chance, on=["target", "lemmas"], how="anti")
        .group_by("target", "lemmas", "anchor")
        .agg(count.sum(), pl.col("own").sum())
        .join(uses, on=["target", "anchor"])
        .group_by("target", "lemmas")
        .agg(count.sum(), pl.col("own").sum(), pl.col("uses").sum())
        .filter(
            (count >= 2) & (count > 0.5 * pl.col("uses"))
            # A multiword in English is reason enough to trust the aligner's own links.
            | pl.col("target").str.contains(" ") & (pl.col("own") >= 0.5 * pl.col("uses"))
        )
    )
    return (
        phrases.join(standing, on=["target", "lemmas"], how="semi")
        .group_by(key for key in KEYS if key != "anchor")
        .agg(count.sum())
        .sort("plain", "count", "written", "citation", descending=[True, True, True, False])
        .unique(["target", "lemmas"], keep="first")
        .select("target", "lemmas", phrase="citation", spelled="written")
    )


def apply_phrases(pairs: pl.DataFrame, spans: pl.DataFrame, accepted: pl.DataFrame) -> pl.DataFrame:
    """Widen each linked pair to its longest standing phrase, which takes the place of its other words' pairs."""
    chosen = (
        spans.join(accepted, on=["target", "lemmas"])
        .sort("sentence", "first", -pl.col("last").cast(pl.Int64), "token")
        .unique(["sentence", "token"], keep="first", maintain_order=True)
        .filter((pl.col("first") > pl.col("last").cum_max().shift().over("sentence")).fill_null(True))
        .select("sentence", "token", "phrase", "spelled", low="first", high="last")
    )
    inside = pl.col("first").is_between("low", "high").fill_null(False)

    def widened(new: str | pl.Expr, old: str) -> pl.Expr:
        return pl.when(inside).then(new).otherwise(old).alias(old)

    return (
        pairs.join(chosen, on=["sentence", "token"], how="left")
        .filter(pl.col("linked") | ~inside)
        .with_columns(
            widened("low", "first"),
            widened("high", "last"),
            widened("phrase", "word"),
            widened("spelled", "written"),
            widened("alone", "one_to_one"),
            widened(pl.lit(None, pl.String), "source_pos"),
        )
    )
