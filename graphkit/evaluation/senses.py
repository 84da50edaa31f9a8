"""Score the tags on either side of a corpus, beside the first-sense and random baselines."""

from pathlib import Path

import polars as pl

from graphkit.base.ids import POS_NAMES, pos_of
from graphkit.base.progress import note
from graphkit.base.schemas import TOKEN
from graphkit.base.shards import Side
from graphkit.errors import InputError
from graphkit.evaluation import Scores, interval, percent
from graphkit.evaluation.gold import read_gold
from graphkit.evaluation.sides import choose_sides
from graphkit.inventory import Inventory, load_inventory
from graphkit.inventory.known import translate_offsets
from graphkit.review.results import Results
from graphkit.senses.baselines import baseline_senses
from graphkit.senses.projection import project
from graphkit.senses.units import read_units


def evaluate_senses(
    results: Results, files: list[Path], corpus: str | None = None, lang: str | None = None
) -> Scores:
    gold = read_gold(files)
    if not gold["answers"].count():
        raise InputError(f"{files[0]} holds no sense tags.")
    english, side = _side(results, gold, corpus, lang)
    note(f"Scoring {side.key}.")
    tokens = pl.concat(shard.read("tokens", [*TOKEN, "form"]) for shard in side.shards)
    placed = (_by_text if gold["form"].count() else _by_number)(gold, tokens, side)
    placed = _as_synsets(placed, results.inventory)
    tags = pl.concat(shard.read("tags") for shard in side.shards)
    if results.method != "fused":  # as in Diab's paper, the senses of a tag set weigh the same
        tags = tags.with_columns(weights=pl.col("weights").list.eval(pl.element() * 0 + 1))
    systems = {"": tags} | {
        f"{method.replace('-', '_')}_": _baseline(results.inventory, english, side, method)
        for method in ("first-sense", "random")
    }
    scores: Scores = {
        "instances": placed.height,
        "unknown_keys": int(placed["unknown"].sum()),
        "unmatched": placed["token"].null_count(),
    }
    for prefix, answers in systems.items():
        judged = _judge(placed, answers)
        scores |= {prefix + name: value for name, value in _scores(judged).items()}
        for pos, name in POS_NAMES.items():
            if (part := judged.filter(pos=pos)).height:
                scores |= {f"{name}_instances": part.height, f"{prefix}{name}_f1": _scores(part)["f1"]}
    return scores


def _side(results: Results, gold: pl.DataFrame, corpus: str | None, lang: str | None) -> tuple[Side, Side]:
    """Unless told, the English of the smallest corpus that is long enough: a test set beside its background."""
    length = gold["sentence"].sort()[-1] + 1
    sides = choose_sides(results.corpora, corpus, lang or results.inventory.lang)
    return min(sides, key=lambda found: (found[1].sentences < length, found[1].sentences))


def _by_number(gold: pl.DataFrame, tokens: pl.DataFrame, side: Side) -> pl.DataFrame:
    if (beyond := gold.join(tokens, on=TOKEN, how="anti")).height:
        raise InputError(
            f"{side.key} has no token {beyond['token'][0] + 1} in sentence {beyond['sentence'][0] + 1}. Name the "
            "right side with --corpus and --lang; or, if it was loaded as raw text, give the key's CoNLL-U file too."
        )
    return gold


def _by_text(gold: pl.DataFrame, tokens: pl.DataFrame, side: Side) -> pl.DataFrame:
    """Match sentences by their letters and digits, and tokens by their place among them."""

    def placed(table: pl.DataFrame) -> pl.DataFrame:
        letters = pl.col("form").fill_null("").str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]", "")
        table = table.sort(TOKEN).with_columns(letters=letters, length=letters.str.len_chars())
        texts = table.group_by("sentence", maintain_order=True).agg(text=pl.col("letters").str.join(""))
        texts = texts.with_columns(repeat=pl.int_range(pl.len()).over("text"))
        place = (pl.col("length").cum_sum() - pl.col("length")).over("sentence")
        return table.with_columns(place=place, word=pl.col("length") > 0).join(texts, on="sentence")

    where = ["text", "repeat", "place", "word"]
    ours = placed(tokens).unique(where, keep="first").select(*where, *TOKEN)
    matched = (
        placed(gold).drop_nulls("answers").drop(TOKEN).join(ours, on=where, how="left", maintain_order="left")
    )
    if matched["token"].null_count() == matched.height:
        raise InputError(
            f"No sentence of the gold data is in {side.key}. Name the right side with --corpus and --lang."
        )
    return matched.select(*TOKEN, "answers")


def _as_synsets(gold: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """An answer that the inventory lacks stays in the count, and nothing can match it."""
    answers = gold.with_row_index("instance").select("instance", "answers").explode("answers")
    senses = load_inventory().senses
    offsets = answers["answers"].str.to_lowercase().replace(senses["key"], senses["synset"])
    own = pl.when(pl.col("answers").is_in(inventory.synsets["id"].implode())).then("answers")
    pos = pl.col("answers").str.extract(r"%([1-5])|$").replace(dict(zip("12345", "nvara", strict=True)))
    found = (
        answers.with_columns(synset=pl.coalesce(own, translate_offsets(offsets, inventory)))
        .join(inventory.synsets.select("pos", synset="id"), on="synset", how="left", maintain_order="left")
        .with_columns(pos=pl.coalesce("pos", pos, pos_of("answers").replace("s", "a")))
        .group_by("instance", maintain_order=True)
        .agg(pl.col("pos").first(), gold=pl.col("synset").drop_nulls(), unknown=pl.col("synset").null_count())
    )
    return gold.select(TOKEN).hstack(found)


def _baseline(inventory: Inventory, english: Side, side: Side, method: str) -> pl.DataFrame:
    """On a translation, the baseline's tags cross by the rule that the method's did."""
    parts = []
    for shard in english.shards:
        tags = baseline_senses(read_units(shard), inventory, method).select(
            *TOKEN, "end", "target", "synset", "confidence"
        )
        if side is english:
            tags = tags.with_columns(first="token", last="end")
        else:
            tags = project(tags, shard, inventory).filter(side=side.key)
            tags = tags.with_columns(pl.col("confidence") * pl.col("probability"))
        parts.append(
            tags.select("sentence", "first", "last", "synset", "confidence").sort("sentence", "first")
        )
    return pl.concat(parts).with_columns(others=pl.lit(None, pl.String), weights=pl.lit([1.0]))


def _judge(gold: pl.DataFrame, tags: pl.DataFrame) -> pl.DataFrame:
    tags = tags.with_columns(token=pl.int_ranges("first", pl.col("last") + 1, dtype=pl.UInt32)).explode(
        "token"
    )
    judged = gold.join(tags.unique(TOKEN, keep="first"), on=TOKEN, how="left", maintain_order="left")
    tag_set = pl.concat_str("synset", "others", separator=",", ignore_nulls=True).str.split(",")
    # Melamed and Resnik: an answer scores the probability that it puts on any gold sense.
    credit = (
        judged.drop_nulls("synset")
        .select("instance", "gold", "weights", sense=tag_set)
        .explode("sense", "weights")
        .group_by("instance")
        .agg(
            credit=(pl.col("weights") * pl.col("sense").is_in(pl.col("gold"))).sum() / pl.col("weights").sum()
        )
    )
    right = pl.when(pl.col("synset").is_not_null()).then(pl.col("synset").is_in(pl.col("gold")))
    return judged.with_columns(right=right).join(credit, on="instance", how="left", maintain_order="left")


def _scores(judged: pl.DataFrame) -> Scores:
    answered = judged.drop_nulls("right").sort(
        pl.col("confidence").round(3), descending=True, maintain_order=True
    )
    total, count, right = judged.height, answered.height, int(answered["right"].sum())
    low, high = interval(right, count - right, total - count)
    surest = int(0.6 * total)
    return {
        "coverage": percent(count, total),
        "accuracy": percent(right, count),
        "f1": percent(2 * right, count + total),
        "f1_low": low,
        "f1_high": high,
        "surest_60": percent(answered["right"][:surest].sum(), surest),
        "partial_credit": percent(answered["credit"].sum(), count),
    }
