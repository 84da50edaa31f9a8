"""Parts of speech, lemmas and units in the wordnet's language."""

import polars as pl

from graphkit.base.ids import POS_OF_UPOS
from graphkit.corpus.capitals import as_prose, cases, keep_names, with_acronyms, written_so
from graphkit.corpus.guessing import guess_parts_of_speech
from graphkit.corpus.morphy import entry_index, readings
from graphkit.corpus.source_words import look_up
from graphkit.inventory import Inventory
from graphkit.languages import fold, profile


def target_words(tokens: pl.DataFrame, inventory: Inventory, multiwords: bool) -> pl.DataFrame:
    """Fill in `upos`, `pos`, `lemma` and `word`; and with `multiwords`, each unit's `start` and `end`."""
    written, guessed = tokens.select("form", "folded"), tokens["upos"].is_null()
    tokens = _in_full(tokens.with_columns(form="plain"), inventory.lang)
    known = readings(tokens["folded"], inventory)
    if guessed.any():
        tokens = as_prose(tokens, known, inventory)
        tokens = tokens.with_columns(upos=pl.coalesce("upos", _parts_of_speech(tokens, known, inventory)))
        if profile(inventory.lang).pos_tagger:
            tokens = _mend_tags(tokens, guessed, known, inventory)
        tokens = with_acronyms(tokens, written["form"], guessed, inventory)
    tokens = keep_names(_lemmas(tokens, known, inventory), inventory)
    if guessed.any():
        tokens = _mend_in_context(tokens, guessed, inventory)
        if not profile(inventory.lang).pos_tagger:
            tokens = _lemmatise_gaps(tokens, known, inventory.lang)
    name = (pl.col("upos") == "PROPN") & (pl.col("word") == pl.col("folded"))
    spelled = pl.when(pl.col("folded") == written["folded"]).then("plain").otherwise("form")
    tokens = tokens.with_columns(lemma=pl.coalesce("lemma", pl.when(name).then(spelled), "word"))
    if multiwords:
        from graphkit.corpus.multiwords import join_units

        tokens = join_units(tokens, inventory)
    return tokens.with_columns(written)


def _in_full(tokens: pl.DataFrame, lang: str) -> pl.DataFrame:
    """Read *wo* before *n't* as *will*, and *Mt.* as *Mount*."""
    rules, form, folded = profile(lang), pl.col("form"), pl.col("folded")
    pairs = pl.DataFrame(
        rules.contractions, dict.fromkeys(("folded", "next", "full", "then"), pl.String), orient="row"
    )
    rows = (tokens["folded"].is_in(pairs["next"].implode()) & (tokens["token"] > 0)).arg_true()
    found = (
        tokens[rows - 1]
        .select(folded, next=tokens["folded"][rows], row=rows)
        .join(pairs, on=["folded", "next"])
    )
    short = tokens.select(form).with_row_index("row").filter(form.is_in(list(rules.expansions)))
    full = pl.concat(
        [
            found.select(pl.col("row") - 1, form="full"),
            found.select("row", form="then"),
            short.with_columns(form.replace(dict(rules.expansions))),
        ]
    )
    folds = pl.Series([fold(word, lang) for word in full["form"]], dtype=pl.String)
    return tokens.with_columns(
        form=tokens["form"].clone().scatter(full["row"], full["form"]),
        folded=tokens["folded"].clone().scatter(full["row"], folds),
    )


def _parts_of_speech(tokens: pl.DataFrame, known: pl.DataFrame, inventory: Inventory) -> pl.Series:
    if model := profile(inventory.lang).pos_tagger:
        from graphkit.corpus.pos_tagger import tag_parts_of_speech

        return tag_parts_of_speech(tokens, known, model)
    return guess_parts_of_speech(tokens, known, inventory.lang)


def _mend_tags(
    tokens: pl.DataFrame, guessed: pl.Series, known: pl.DataFrame, inventory: Inventory
) -> pl.DataFrame:
    """Undo habits that the tagger has from SemCor, where all of a name is PROPN, and *about* is always ADP."""
    upos, folded, last = pl.col("upos"), pl.col("folded"), pl.col("token").shift(-1) == 0
    following = pl.when(~last).then(upos.shift(-1))
    adjectives = cases(inventory).join(known.filter(pos="a", word=folded))
    never_nouns = adjectives.filter(pl.col("count") > 0).join(known.filter(pos="n"), on="folded", how="anti")
    # *Eastern Europe*, and *a Swiss bank*.
    adjective = (upos == "PROPN") & (
        folded.is_in(never_nouns["folded"].implode()) & following.is_in(["NOUN", "PROPN", "ADJ"])
        | folded.is_in(adjectives.filter(~pl.col("ordinary"))["folded"].implode()) & (following == "NOUN")
    )
    # The tagger takes the 2 of *2 hours* for an adjective, as WordNet does.
    amount = (following == "NUM") | ~last & folded.shift(-1).str.contains(r"^[0-9\p{Sc}]")
    adverb = folded.is_in(profile(inventory.lang).roughly) & amount
    # *It was first described.*
    adverbs = known.filter(pos="r", word=folded)["folded"].implode()
    before_verb = (following == "VERB") & upos.shift().is_in(["AUX", "NOUN", "PROPN", "PRON"])
    adverb |= (upos == "ADJ") & before_verb & folded.is_in(adverbs)
    mended = pl.when(adjective & guessed).then(pl.lit("ADJ")).when(adverb & guessed).then(pl.lit("ADV"))
    return tokens.with_columns(upos=mended.otherwise(upos))


def _likeliest(known: pl.DataFrame) -> pl.DataFrame:
    return known.sort(-pl.col("count"), "pos").unique("folded", keep="first")


def _lemmas(tokens: pl.DataFrame, known: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """The given lemma, else the form's own; else, as taggers err, another part of speech. A name stays a name."""
    keys = ["folded", "upos", "word"]
    auxiliary = pl.col("upos") == "AUX"  # it has a verb's lemma, but no sense
    listed, derived = pl.col("listed").is_not_null(), pl.col("derived").is_not_null()
    moved = ~listed & ~derived & pl.col("other").is_not_null() & pl.col("upos").is_in(["NOUN", "VERB", "ADJ"])
    pos = pl.col("upos").replace_strict(POS_OF_UPOS | {"AUX": "v"}, default=None, return_dtype=pl.String)
    number = pl.struct(keys).hash()
    tokens = tokens.with_columns(number=number)
    types = tokens.select(*keys, "number").unique("number").with_columns(pos=pos)
    given = entry_index(inventory).join(types.drop_nulls("word")).select("number", listed="count")
    types = (
        types.join(given, on="number", how="left")
        .join(known.rename({"word": "derived"}), on=["folded", "pos"], how="left")
        .join(_likeliest(known).select("folded", other="word", other_pos="pos"), on="folded", how="left")
        .select(
            "number",
            count=pl.col("count").fill_null(0),
            word=pl.when(listed)
            .then("word")
            .when(moved)
            .then("other")
            .otherwise(pl.coalesce("derived", "word", "folded")),
            pos=pl.when(moved).then("other_pos").when(~auxiliary).then("pos"),
        )
    )
    return tokens.drop("word").join(types, on="number", how="left", maintain_order="left")


def _lemmatise_gaps(tokens: pl.DataFrame, known: pl.DataFrame, lang: str) -> pl.DataFrame:
    """A word that the wordnet lacks has a lemma too, and may be part of a multiword that it has."""
    gap = ~pl.col("folded").is_in(known["folded"].implode()) & pl.col("lemma").is_null()
    gap &= pl.col("upos").is_in(["NOUN", "VERB", "ADJ"])
    found = look_up(tokens.filter(gap).select("folded", plain="folded").unique(), lang)
    if found is None:
        return tokens
    lemmas = pl.col("folded").replace(found["plain"], found["its_word"])
    return tokens.with_columns(word=pl.when(gap).then(lemmas).otherwise("word"))


def _mend_in_context(tokens: pl.DataFrame, guessed: pl.Series, inventory: Inventory) -> pl.DataFrame:
    """Take the part of speech from what is no word, and give *to found* its own lemma."""
    rules, form, folded, pos = profile(inventory.lang), pl.col("form"), pl.col("folded"), pl.col("pos")
    inner = pl.col("token") > 0
    symbols = written_so(
        tokens["form"].filter(tokens["form"].str.len_bytes() == 2), inventory, ~pl.col("lower")
    )
    rare = pl.col("count") == 0
    no_word = (
        # *J. Smith*, *plan B*; but *5 m*.
        (form.str.len_bytes() == 1) & (form > "9") & ~((pl.col("upos").shift() == "NUM") & inner)
        | form.is_in(symbols) & rare  # *al*, *de* and *la* are not *Al*, *DE* and *La*
        | folded.is_in(rules.prefixes) & (folded.shift(-1) == "-")  # *co-*, not cobalt
    )
    rows = tokens.select(
        pl.arg_where(guessed & inner & (pos == "v") & folded.shift().is_in(rules.before_infinitives))
    ).to_series()
    own = tokens[rows].select(row=rows, word=folded, pos=pos).filter(~pl.col("word").str.contains("-"))
    own = entry_index(inventory).join(own)
    return tokens.with_columns(
        pos=pl.when(~(no_word & guessed).fill_null(False)).then(pos),
        word=tokens["word"].clone().scatter(own["row"], own["word"]),
    )
