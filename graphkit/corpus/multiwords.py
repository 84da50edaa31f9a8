"""Find the wordnet's multiword entries among the tokens: *primary election*, *took place*, *turned it off*.

Each match is only a candidate. `corpus.idioms` judges whether it means the entry or its parts.
"""

from functools import cache

import polars as pl

from graphkit.corpus.idioms import means_entry
from graphkit.corpus.morphy import unaccented
from graphkit.corpus.source_words import look_up
from graphkit.inventory import Inventory
from graphkit.languages import profile

LONGEST = 5  # tokens
WIDEST = 4  # tokens of an object between a verb and its particle
OBJECT_ENDS = ["NOUN", "PROPN", "PRON", "NUM"]
# `row` is the first token's, and `gap` counts the tokens after it that are not the entry's, of `length` in all.
CANDIDATE = ["row", "length", "gap", "word", "pos"]


@cache
def _phrases(inventory: Inventory) -> pl.DataFrame:
    """Each entry, the `phrase` that its tokens spell, and a hash of the `pair` of tokens that opens it."""
    word = pl.col("word")
    found = (
        inventory.senses.filter(pl.col("lemma").str.contains("[ -]"))
        .group_by(pl.col("lemma").alias("word"), "pos")
        .agg(pl.col("count").sum())
    )
    # A hyphenated entry is one token, unless another tool has put spaces round the hyphen.
    phrase = pl.when(word.str.contains(" ")).then(word).otherwise(word.str.replace_all("-", " - "))
    if not profile(inventory.lang).quotes_only:  # *salle d'attente* is three tokens
        phrase = phrase.str.replace_all(r"'(\p{L})", "' $1")
    parts = pl.col("phrase").str.split(" ")
    found = found.with_columns(phrase=phrase.str.replace_all("'s ", " 's "))
    if not profile(inventory.lang).multiwords:
        found = _with_last_lemmas(found, inventory.lang)
    return found.with_columns(unaccented(pl.col("phrase"))).with_columns(
        pair=_pair(parts.list.get(0), parts.list.get(1))
    )


def _with_last_lemmas(entries: pl.DataFrame, lang: str) -> pl.DataFrame:
    """The lemmas of *cartes postales* are *carte postal*, so that spells *carte postale* too."""
    last = pl.col("phrase").str.extract(r"(\S+)$")
    if (found := look_up(entries.select(plain=last, folded=last).unique(), lang)) is None:
        return entries
    lemma = last.replace(found["plain"], found["its_word"])
    others = entries.filter(lemma != last).with_columns(pl.col("phrase").str.replace(r"\S+$", "") + lemma)
    return pl.concat([entries, others])


def _pair(first: pl.Expr, second: pl.Expr) -> pl.Expr:
    return first.hash(1) ^ second.hash(2)


def join_units(tokens: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """Give each entry's tokens its `word`, `pos`, `start` and `end`. A split verb starts and ends at the verb."""
    found = candidates(tokens, inventory)
    row, length, gap, offset = map(pl.col, ("row", "length", "gap", "offset"))
    found = found.filter(means_entry(found, tokens, inventory)).sort(
        "row", gap > 0, -(length - gap), "gap", maintain_order=True
    )
    whole = found.filter(gap=0).unique("row", keep="first", maintain_order=True)
    whole = whole.filter(row >= (row + length).cum_max().shift(fill_value=0))
    members = (
        pl.concat([whole, found.filter(gap > 0).unique("row", keep="first", maintain_order=True)])
        .with_row_index("unit")
        .with_columns(offset=pl.int_ranges("length"))
        .explode("offset")
        .filter((offset == 0) | (offset > gap))
        .filter((row + offset).is_first_distinct().all().over("unit"))
    )
    rows, start = members["row"] + members["offset"], tokens["token"][members["row"]]
    end = start + members.select(pl.when(gap=0).then(length - 1).otherwise(0)).to_series()
    columns = {"word": members["word"], "pos": members["pos"], "start": start, "end": end}
    return tokens.with_columns(
        tokens[name].clone().scatter(rows, values.cast(tokens[name].dtype))
        for name, values in columns.items()
    )


def candidates(tokens: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """CANDIDATE for each match, with the likeliest part of speech first. They may overlap."""
    tokens = tokens.select("sentence", "folded", "word", "upos")
    accented = (tokens["folded"].str.len_bytes() > tokens["folded"].str.len_chars()).arg_true()
    plain = tokens[accented].select(unaccented(pl.col("folded", "word")))
    tokens = tokens.with_columns(tokens[column.name].clone().scatter(accented, column) for column in plain)
    guesses = [*_adjacent(tokens, inventory), *_split(tokens, inventory)]
    return (
        pl.concat(guesses, how="vertical_relaxed")
        .join(_phrases(inventory), on="phrase")
        .filter(pl.col("parts").str.contains(pl.col("pos"), literal=True))
        .sort("row", "length", "gap", -pl.col("count"), "pos", "word")
        .select(CANDIDATE)
        .unique(maintain_order=True)
    )


def _at(tokens: pl.DataFrame, rows: pl.Series, prefix: str) -> pl.DataFrame:
    """These rows. One past either end is null."""
    inside = pl.select(pl.when(rows.is_between(0, tokens.height - 1)).then(rows)).to_series()
    return tokens.select(pl.all().gather(inside).name.prefix(prefix))


def _adjacent(tokens: pl.DataFrame, inventory: Inventory) -> list[pl.DataFrame]:
    folded, word, pairs = pl.col("folded"), pl.col("word"), _phrases(inventory)["pair"].implode()
    agreeing = [(word, word)] * (not profile(inventory.lang).multiwords)  # *cartes bleues*, *s'est passé*
    opens = (
        _pair(one, other.shift(-1)).is_in(pairs)
        for one, other in ((folded, folded), (word, folded), (folded, word), *agreeing)
    )
    # A *3-year-old boy* is no *old boy*, though an *ex-prime minister* was a *prime minister*.
    bound = (pl.col("upos") == "ADJ") & (folded.shift() == "-") & (pl.col("upos").shift(2) == "NOUN")
    bound &= ~folded.shift(2).is_in(profile(inventory.lang).prefixes)
    free = pl.any_horizontal(opens) & ~bound.fill_null(False)
    rows = tokens.select(pl.arg_where(free).cast(pl.Int64)).to_series()
    first, guesses = tokens[rows].with_columns(row=rows, middle=pl.lit(" ")), []
    verb, last_verb = (pl.col(name) == "VERB" for name in ("upos", "last_upos"))
    nominal, last_nominal = (pl.col(name).is_in(["NOUN", "PROPN"]) for name in ("upos", "last_upos"))
    for length in range(2, LONGEST + 1):
        spans = first.hstack(_at(tokens, first["row"] + length - 1, "last_")).filter(
            sentence=pl.col("last_sentence")
        )
        hyphenated = pl.col("middle").str.starts_with(" - ")
        shapes = [  # a verb inflects its first word, a noun its last or its first (*points of view*)
            ("word", "last_folded", "v", verb),
            ("folded", "last_word", "n", last_nominal),
            ("folded", "last_folded", "n", (nominal | last_nominal) & ~last_verb | hyphenated),
            ("word", "last_folded", "n", nominal & (length > 2)),
            ("folded", "last_folded", "ar", ~verb | hyphenated),
            *[("word", "last_word", "n", nominal), ("word", "last_word", "v", last_verb)] * len(agreeing),
        ]
        guesses += [
            spans.filter(fits).select(
                "row", length=length, gap=0, phrase=pl.concat_str(head, "middle", tail), parts=pl.lit(parts)
            )
            for head, tail, parts, fits in shapes
        ]
        first = spans.with_columns(middle=pl.concat_str("middle", "last_folded", pl.lit(" "))).select(
            first.columns
        )
    return guesses


def _split(tokens: pl.DataFrame, inventory: Inventory) -> list[pl.DataFrame]:
    """A verb, its object, and then a particle (*turn it off*) or a fixed phrase (*take it into account*)."""
    rules, upos = profile(inventory.lang), pl.col("upos")
    after_object = pl.col("folded").is_in([*rules.particles, *rules.complements])
    after_object &= upos.shift().is_in(OBJECT_ENDS)
    rows = tokens.select(pl.arg_where(after_object).cast(pl.Int64)).to_series()
    ends, guesses = (
        tokens[rows].select("sentence", "folded", at=rows).hstack(_at(tokens, rows + 1, "next_")),
        [],
    )
    for gap in range(1, WIDEST + 1):
        spans = ends.hstack(_at(tokens, ends["at"] - gap - 1, "verb_")).filter(
            sentence=pl.col("verb_sentence")
        )
        verbs = spans.filter(verb_upos="VERB")
        fixed = (pl.col("next_sentence") == pl.col("sentence")) & pl.col("next_upos").is_in(
            ["NOUN", "VERB", "ADJ"]
        )
        for rest, fits in (
            (["folded"], pl.col("folded").is_in(rules.particles)),
            (["folded", "next_folded"], fixed),
        ):
            guesses.append(
                verbs.filter(fits).select(
                    row=pl.col("at") - gap - 1,
                    length=1 + gap + len(rest),
                    gap=gap,
                    phrase=pl.concat_str("verb_word", *rest, separator=" "),
                    parts=pl.lit("v"),
                )
            )
        inside = pl.col("verb_upos").is_in([*OBJECT_ENDS, "DET", "ADJ"]) | (pl.col("verb_folded") == "'s")
        ends = spans.filter(inside).select(ends.columns)
    return guesses
