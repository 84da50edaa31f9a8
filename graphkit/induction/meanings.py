"""Evidence from word vectors, by which *stream* counts for a translation that was only seen beside *river*."""

from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from graphkit.base.arrays import expand, softmax
from graphkit.base.ids import lemma_of
from graphkit.induction.contexts import BAGS, KIND, KINDS, TERM
from graphkit.induction.learning import sampled
from graphkit.induction.senses import Senses
from graphkit.inventory import Inventory
from graphkit.models.vectors import dots, places, unit, weighted_sums
from graphkit.senses.glosses import SCALE
from graphkit.senses.sense_tables import SenseTables, sense_tables

# The kinds of feature whose terms are compared, and the weight of each in the context as a whole.
VIEWS = {"sentence": 1.0, "near": 0.5, "left": 1.0, "right": 1.0}
SHRINKING = 8  # contexts like its word's that each pair is taken to have, beside its own
SPELLING = 0.3  # the weight of a foreign word's own vector, beside that of its English equivalents
LONGEST = 25  # a name's vector is the sum of many subwords, and says no more for that
# A synset's log-odds: these weigh its log prior, and its fit to one context or to all of a pair's.
PRIOR, IN_CONTEXT, IN_PAIR = 0.5, 7, 10
SEMCOR = 0.4  # in that fit, the weight of its contexts in SemCor beside its gloss
UNSEEN = 0.1  # uses that each synset is taken to have, so that one with none favours no pair


type Numbers = np.ndarray | pl.Series


class Rows(NamedTuple):
    """For each candidate, the row of its context and that of its pair."""

    context: np.ndarray
    pair: np.ndarray


class Summed(NamedTuple):
    vectors: np.ndarray
    weights: np.ndarray  # the total that went into each


def nearness(
    senses: Senses, inventory: Inventory, candidates: pl.DataFrame, context: pl.DataFrame
) -> dict[str, np.ndarray]:
    """Terms for each of `candidates` (instance, pair), which hold all the equivalents of their words.

    VIEW            how far the context leans the way that the pair's contexts differ from its word's
    VIEW distance   how far those differ, which counts against the pair in a context that does not lean
    meaning         the cosine of the context with the English that the equivalent stands for
    synset          `through_synsets`, for English words
    """
    lexicon = senses.read("lexicon").filter(pl.col("pair").is_in(candidates["pair"].implode()))
    instances = candidates["instance"].unique().sort()
    rows = Rows(places(candidates["instance"], instances), places(candidates["pair"], lexicon["pair"]))
    viewed = KIND.is_in([KINDS.index(kind) for kind in VIEWS])
    seen = senses.contexts(viewed, pair=lexicon["pair"])
    context = context.filter(viewed, pl.col("instance").is_in(instances.implode()))
    terms = _terms(senses, seen, context)
    vectors = term_vectors(senses, inventory, terms["term"])
    lengths = np.linalg.norm(vectors, axis=1).clip(0, LONGEST) / LONGEST  # a function word's is short
    vectors, at = unit(vectors), _numbered(TERM, terms["number"])
    seen = seen.select(KIND, "count", at=at, owner=_numbered(pl.col("pair"), lexicon["pair"]))
    context = context.select(KIND, count=1, at=at, owner=_numbered(pl.col("instance"), instances))

    def summed(table: pl.DataFrame, kind: str, weights: np.ndarray, size: int) -> Summed:
        table = table.filter(feature=KINDS.index(kind))
        weights = table["count"].to_numpy() * weights[table["at"]]
        owners = table["owner"].to_numpy()
        return Summed(_sums(owners, table["at"], weights, vectors, size), np.bincount(owners, weights, size))

    found = {}
    whole, typical = (np.zeros((len(of), vectors.shape[1]), np.float32) for of in (instances, lexicon))
    for kind, weight in VIEWS.items():
        weights = np.sqrt(lengths) if kind in BAGS else np.ones_like(lengths)
        here = unit(summed(context, kind, weights, len(instances)).vectors)
        usual = summed(seen, kind, weights, lexicon.height)
        leaning = _leaning(lexicon, usual)
        found[kind] = dots(here, rows.context, leaning, rows.pair)
        found[f"{kind} distance"] = np.einsum("ij,ij->i", leaning, leaning)[rows.pair]
        if kind in BAGS:
            whole += weight * here
            typical += weight * unit(usual.vectors)
        else:  # *river* in *river bank* says much, and *the* in its place says nothing
            whole += weight * summed(context, kind, lengths, len(instances)).vectors
    whole, typical = unit(whole), unit(typical)
    english, meaning = _meanings(senses, inventory, lexicon)
    found["meaning"] = dots(whole, rows.context, meaning, rows.pair)
    if senses.side == "target":
        tables = sense_tables(inventory)
        found["synset"] = through_synsets(tables, lexicon, rows, whole, typical, meaning - english)
    return found


def term_vectors(senses: Senses, inventory: Inventory, terms: pl.Series) -> np.ndarray:
    """The vectors are English, so a word of another language takes those of its equivalents."""
    own = _english(inventory, terms)
    if senses.side == "target":
        return own
    lexicon = senses.read("lexicon").select("count", term=lemma_of("word"), english=lemma_of("equivalent"))
    found = terms.to_frame("term").with_row_index().join(lexicon, on="term", maintain_order="left_right")
    shares = found.select(pl.col("count") / (pl.col("count").sum().over("index") + SPELLING)).to_series()
    return SPELLING * own + _english_sums(inventory, found["index"], found["english"], shares, len(terms))


def through_synsets(
    tables: SenseTables,
    lexicon: pl.DataFrame,
    rows: Rows,
    contexts: np.ndarray,
    typical: np.ndarray,
    elsewhere: np.ndarray,
) -> np.ndarray:
    """The log of how much likelier each candidate is in its context than on the whole.

    Two sentences cannot teach all that goes with *orilla*, but they can show which synset of *bank* it stands for,
    and the glosses know the rest. Its `typical` context and its meaning `elsewhere` share a pair's uses out among
    the synsets. Then P(pair | context) is the sum of P(pair | synset) * P(synset | context).
    """
    words = lexicon.select(target="word").join(tables.words, on="target", how="left", maintain_order="left")
    starts, sizes = (words[name].fill_null(0).to_numpy() for name in ("start", "size"))
    senses, pairs = expand(starts, sizes), np.repeat(np.arange(len(sizes)), sizes)
    if not len(senses):
        return np.zeros(len(rows.pair), np.float32)
    synsets, prior = tables.synset[senses], PRIOR * np.log(tables.prior[senses] + 1e-3)

    def fit(vectors: np.ndarray, owners: np.ndarray, synsets: np.ndarray) -> np.ndarray:
        glosses, centroids = (dots(vectors, owners, of, synsets) for of in (tables.glosses, tables.centroids))
        return (glosses + SEMCOR * centroids) / SCALE

    odds = fit(typical, pairs, synsets) + dots(elsewhere, pairs, tables.glosses, synsets) / SCALE
    shares = softmax(prior + IN_PAIR * odds, _runs(pairs))
    uses, total = (column.to_numpy()[pairs] for column in _uses(lexicon))
    lifts = (shares * total + UNSEEN) / (np.bincount(senses, shares * uses)[senses] + UNSEEN)

    size = sizes[rows.pair]
    at, candidates = (
        expand((np.cumsum(sizes) - sizes)[rows.pair], size),
        np.repeat(np.arange(len(size)), size),
    )
    odds = fit(contexts, rows.context[candidates], synsets[at])
    chances = softmax(prior[at] + IN_CONTEXT * odds, _runs(candidates))
    return np.log(np.bincount(candidates, chances * lifts[at], len(size)) + (size == 0))


def _terms(senses: Senses, seen: pl.DataFrame, context: pl.DataFrame) -> pl.DataFrame:
    """The `number` and the `term` of each that either table has."""
    known = seen.select(number=TERM.unique()).with_columns(term=pl.lit(senses.vocabulary).gather("number"))
    return pl.concat([known, context.select(TERM.alias("number"), "term")]).unique("number").sort("number")


def _leaning(lexicon: pl.DataFrame, contexts: Summed) -> np.ndarray:
    """How each pair's mean context differs from its word's. With few contexts it stays near zero."""
    (sums, mass), words = contexts, _runs(lexicon["entry"].to_numpy())
    whole = _sums(words, np.arange(len(words)), np.ones(len(words)), sums, words[-1] + 1)
    direction = unit(whole)[words]
    per_context = np.bincount(words, mass)[words] / _uses(lexicon)["total"].to_numpy()
    across = sums - direction * np.einsum("ij,ij->i", sums, direction)[:, None]
    return across / (mass + SHRINKING * per_context + 1e-6).astype(np.float32)[:, None]


def _meanings(senses: Senses, inventory: Inventory, lexicon: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's English word; and that with the others that its equivalent translates, as *shore* for *orilla*."""
    column = "word" if senses.side == "target" else "equivalent"
    own = unit(_english(inventory, lexicon.select(lemma_of(column)).to_series()))
    if senses.side == "source":
        return own, own
    pairs = senses.tables.read("pairs").select("target", equivalent="source", others="count")
    others = (
        lexicon.with_row_index()
        .join(pairs, on="equivalent", maintain_order="left_right")
        .filter(pl.col("word") != pl.col("target"))
        .select("index", lemma_of("target"), weight=(pl.col("others") / (pl.col("count") + 1)).sqrt())
    )
    owners, terms, weights = others
    return own, unit(own + _english_sums(inventory, owners, terms, weights, len(own), unit_length=True))


def _english(inventory: Inventory, terms: pl.Series) -> np.ndarray:
    lemmas, words = _commonest_words(inventory)
    return sense_tables(inventory).word_vectors(terms, terms.replace_strict(lemmas, words, default=""))


def _english_sums(
    inventory: Inventory,
    owners: pl.Series,
    terms: pl.Series,
    weights: pl.Series,
    size: int,
    unit_length: bool = False,
) -> np.ndarray:
    distinct = terms.unique(maintain_order=True)
    vectors = _english(inventory, distinct)
    return _sums(owners, places(terms, distinct), weights, unit(vectors) if unit_length else vectors, size)


@cache
def _commonest_words(inventory: Inventory) -> pl.DataFrame:
    """A term has no part of speech, so it takes its lemma's commonest."""
    words = inventory.senses.group_by("lemma", "word").agg(pl.col("count").sum()).sort("count", "word")
    return words.unique("lemma", keep="last").drop("count")


def _uses(lexicon: pl.DataFrame) -> pl.DataFrame:
    return lexicon.select(uses=sampled(), total=sampled().sum().over("entry"))


def _numbered(column: pl.Expr, values: pl.Series) -> pl.Expr:
    return column.replace_strict(values, pl.int_range(len(values), eager=True))


def _runs(values: np.ndarray) -> np.ndarray:
    return np.cumsum(np.diff(values, prepend=values[:1]) != 0)


def _sums(rows: Numbers, columns: Numbers, weights: Numbers, table: np.ndarray, size: int) -> np.ndarray:
    """`weighted_sums`, with the one set of types that it is compiled for."""
    return weighted_sums(
        np.array(rows, np.int64), np.array(columns, np.int64), np.array(weights, np.float32), table, size
    )
