"""The `links` stage: the tagger's candidates, with a person's decisions applied."""

import polars as pl

from graphkit.base.choices import DECISIONS
from graphkit.base.ids import split_word_id
from graphkit.base.progress import note
from graphkit.base.schemas import LINK, graph_schemas, strings
from graphkit.base.stages import Written, stage
from graphkit.base.storage import Tables
from graphkit.links.publishing import GAP, is_publishable, with_known
from graphkit.links.table import LINKS, graph_tables, in_order
from graphkit.review.decisions import Decisions, Link, Move, Word
from graphkit.review.following import FOLLOWED, KEPT
from graphkit.review.opinions import DISPUTED
from graphkit.review.synsets import Synset, Synsets
from graphkit.senses.examples import PER_LINK

SCHEMAS = {
    "links": LINKS,
    "corrections": strings("source", "corrected"),
    "moves": strings(*Move._fields),
    **graph_schemas("LINKED_TO", "SourceWord", "Synset", "IS_A"),
}


@stage("links", SCHEMAS)
def apply_decisions(
    out: Tables, candidates: Tables, decisions: Decisions, known: pl.DataFrame, languages: list[str]
) -> Written:
    if decisions.unplaced:
        name = decisions.synsets.inventory.base_name
        note(
            f"{decisions.unplaced:,} rows of {DECISIONS} name synsets that {name} lacks. They are kept, and not used."
        )
    links, tables = candidates.read("links"), {}
    if decisions.moves:
        tables["moves"] = pl.DataFrame(decisions.moves, SCHEMAS["moves"], orient="row")
        _note_moves(decisions.moves)
    if decisions.lemmas:
        corrections = _corrections(links, decisions)
        links = _corrected(links, corrections)
        moved = corrections.select("source", "corrected").filter(pl.col("source") != pl.col("corrected"))
        tables["corrections"] = moved.unique(maintain_order=True)
    if decisions.lemmas or decisions.verdicts or decisions.gaps:
        links = _reviewed(_held_in_gaps(links, decisions), decisions, languages)
        links = in_order(with_known(links, known))  # a link that she corrected or added may be a known one
        tables |= _new_synsets(links, decisions.synsets)
    return tables | {"links": links} | graph_tables(links)


def _note_moves(moves: list[Move]) -> None:
    """A word that she simply added is in the list too, but is no news."""
    followed = sum(move.outcome == FOLLOWED for move in moves)
    if any(move.outcome != KEPT or move.now for move in moves):
        note(
            f"Some decisions are on links that the corpus does not give. Followed to a new lemma: {followed:,}. "
            f"Not followed: {len(moves) - followed:,}. `graphkit export` lists them in out/LANG.moved.tsv."
        )


def with_verdicts(verdicts: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """Add her decisions to the tagger's source, synset and right. It knows words by their uncorrected lemmas."""
    reviews, rows = decisions.reviews(), []
    spellings: dict[str, list[Word]] = {}
    for source, synset in decisions.lemmas:
        word = Word(*split_word_id(source))
        spellings.setdefault(decisions.corrected(word, synset).id, []).append(word)
    for (source, synset), (word, review) in reviews.items():
        if synset not in decisions.synsets.new and review != DISPUTED:
            words = [
                one for one in spellings.get(source, ()) if decisions.corrected(one, synset).id == source
            ]
            rows += [(one.id, synset, review == "accepted") for one in (word, *words)]
    hers = pl.DataFrame(rows, verdicts.schema, orient="row")
    return pl.concat([verdicts, hers]).unique(LINK, keep="last").sort(LINK)


def _corrections(links: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """source, synset, and the `corrected` id and `written` lemma of each link that a correction touches."""
    touched = links.filter(pl.col("source").is_in([source for source, _ in decisions.lemmas]))
    rows = []
    for source, synset, *word in touched.select(*LINK, "lang", "lemma", "pos").rows():
        right = decisions.corrected(Word(*word), synset)
        rows.append((source, synset, right.id, right.lemma))
    return pl.DataFrame(rows, strings(*LINK, "corrected", "written"), orient="row")


def _corrected(links: pl.DataFrame, corrections: pl.DataFrame) -> pl.DataFrame:
    """Links that now have the same word and synset become one. Their odds add up, as their counts do."""
    written = corrections.select("written", source="corrected").unique("source", keep="last")
    links = (
        links.join(corrections.drop("written"), on=LINK, how="left", maintain_order="left")
        .with_columns(source=pl.coalesce("corrected", "source"))
        .join(written, on="source", how="left", maintain_order="left")
        .with_columns(lemma=pl.coalesce("written", "lemma"))
    )
    touched = pl.col("written").is_not_null()
    odds = (10_000 * pl.col("confidence") / (1.0001 - pl.col("confidence"))).cast(pl.Int64).sum() / 10_000
    pooled = [
        pl.max_horizontal((odds / (1 + odds)).round(4), pl.col("confidence").max()).alias("confidence"),
        pl.col("count").sum(),
        pl.col("known", "publish").any(),
        pl.col("via").explode().unique(maintain_order=True),
        pl.col("examples").explode().unique(maintain_order=True).head(PER_LINK),
    ]
    others = pl.exclude("confidence", "count", "known", "publish", "via", "examples").first()
    merged = links.filter(touched).group_by(LINK).agg(*pooled, others)
    merged = merged.with_columns(publish=pl.col("publish") | is_publishable())
    return pl.concat(part.select(*LINKS) for part in (links.filter(~touched), merged))


def _held_in_gaps(links: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    gaps = [f"{lang} {synset}" for (lang, synset), (_, is_gap) in decisions.writings().items() if is_gap]
    in_gap = pl.concat_str("lang", "synset", separator=" ").is_in(gaps)
    return links.with_columns(
        evidence=pl.when(in_gap).then(pl.concat_list("evidence", pl.lit(GAP))).otherwise("evidence"),
        publish=pl.col("publish") & ~in_gap,
    )


def reviews_of(links: pl.DataFrame, decisions: Decisions) -> dict[Link, tuple[Word, str]]:
    """`Decisions.reviews`, with those of `links` that have no verdict, but a lemma on which reviewers differ."""
    respelled = links.filter(pl.col("source").is_in([word for word, _ in decisions.spelling_histories()]))
    rows = respelled.select(*Word._fields, "synset").rows()
    return decisions.reviews((Word(*word), synset) for *word, synset in rows)


def _reviewed(links: pl.DataFrame, decisions: Decisions, languages: list[str]) -> pl.DataFrame:
    rows = [
        (source, *word, synset, review)
        for (source, synset), (word, review) in reviews_of(links, decisions).items()
        if word.lang in languages
    ]
    names = ["source", *Word._fields, "synset", "review"]
    decided = pl.DataFrame(rows, strings(*names), orient="row")
    links = (
        links.drop("review")
        .join(decided.select(*LINK, "review"), on=LINK, how="left", maintain_order="left")
        .with_columns(pl.col("review").fill_null(""))
    )
    own = _own_links(
        decided.join(links, on=LINK, how="anti", maintain_order="left"), links, decisions.synsets
    )
    return pl.concat([links.select(*LINKS), own]).with_columns(
        pl.col("lemma").first().over("source"),  # a word has one spelling
        publish=pl.when(pl.col("review") == "").then("publish").otherwise(pl.col("review") == "accepted"),
    )


def _own_links(decided: pl.DataFrame, links: pl.DataFrame, synsets: Synsets) -> pl.DataFrame:
    """LINKS for decisions that the tagger does not propose.

    Where she rejected one sense of an English word and chose another, the examples are the new link's.
    """
    rejected = links.filter(review="rejected").select("source", "via", "examples")
    inherited = (
        rejected.with_columns(pl.col("via").list.first())
        .join(synsets.inventory.senses.select("synset", via="lemma"), on="via", maintain_order="left")
        .unique(LINK, keep="first")
        .with_columns(via=pl.concat_list("via"))
    )
    found = [synsets[synset] for synset in decided["synset"]]
    return (
        decided.with_columns(
            ili=pl.Series([synset.ili for synset in found], dtype=pl.String),
            lexname=pl.Series([synset.lexname for synset in found], dtype=pl.String),
            gloss=pl.Series([synset.gloss for synset in found], dtype=pl.String),
        )
        .join(inherited, on=LINK, how="left", maintain_order="left")
        .with_columns(
            pl.col("via", "examples").fill_null([]),
            confidence=pl.col("review") == "accepted",
            count=0,
            method=pl.lit("review"),
            known=False,
            publish=False,
            subsumer=pl.lit(""),
            evidence=pl.lit([]),
        )
        .select(*LINKS)
        .cast(LINKS)
    )


def _new_synsets(links: pl.DataFrame, synsets: Synsets) -> Written:
    """A new synset exists while it has a link, or a new synset beneath it."""
    used: dict[str, Synset] = {}
    for name in links["synset"].filter(links["synset"].is_in(list(synsets.new))):
        while name in synsets.new and name not in used:
            used[name] = synsets.new[name]
            name = used[name].hypernym
    table = pl.DataFrame(sorted(used.values()), Synset._fields, orient="row")
    return {"Synset": table, "IS_A": table.select(pl.col("id").alias("from"), to="hypernym")} if used else {}
