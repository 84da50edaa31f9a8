"""Refit the terms that graphkit/models/induction.json names: learn senses on eight tenths, and fit on the ninth.

python scripts/fit_induction.py SHARED [WORK]

WORK keeps the loaded workspaces, as `benchmarks/induction.py --work` does.
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from graphkit import Workspace, models
from graphkit.base.choices import MIN_COUNT
from graphkit.base.shards import bitexts
from graphkit.base.storage import Tables
from graphkit.evaluation.induction import HELD_OUT, held_out, part_of
from graphkit.induction import OTHER
from graphkit.induction.aligned import translated
from graphkit.induction.evidence import VECTORS, candidates_of, evidence, fitted_weights
from graphkit.induction.learning import learn
from graphkit.induction.senses import Senses
from graphkit.inventory import load_inventory
from graphkit.models.logit import conditional_logit

# The benchmark's other languages are left out, to show how the weights carry over.
FITTED = [("news", "es"), ("news", "de"), ("swahili", "sw"), ("russian", "ru")]
TESTED = ["news", "greek", "swahili", "russian", "chinese", "turkish", "hindi"]
DEVELOPMENT = (0.8, 0.9)
RIDGE = 4e-3
# Most choices in a corpus are between near synonyms, and a fit to those is too timid with a homonym: at its weight,
# "We walked along the river bank" is financial. Raising it costs about 0.1 of enriched F on the ninth tenths.
TRUST_IN_SYNSETS = 1.5


def repeats_of_tests(data):
    """For each corpus, the numbers of the sentences that stand in any corpus's last tenth too."""
    texts = {
        name: gzip.decompress((data / name / f"{name}.en.gz").read_bytes()).splitlines() for name in TESTED
    }
    tested = {line for lines in texts.values() for line in lines[round(len(lines) * HELD_OUT[0]) :]}
    return {name: [n for n, line in enumerate(lines) if line in tested] for name, lines in texts.items()}


def development_sets(data, work, scratch):
    """For each direction, its senses, and the references and contexts of each shard."""
    repeats = repeats_of_tests(data)
    for corpus, lang in FITTED:
        with Workspace(work / f"{corpus}-{lang}") as workspace:
            workspace.load(*(data / corpus / f"{corpus}.{code}.gz" for code in ("en", lang)))
        state, learned = workspace.session.state(), Tables(scratch / f"senses-{lang}")
        corpora = state.evidence(lang)
        function_words = state.stage(f"lexicon:{lang}").read("function_words")
        learn(part_of(corpora, 0, DEVELOPMENT[0]), function_words, MIN_COUNT, learned)
        shards = [bitext for bitext in bitexts(part_of(corpora, *DEVELOPMENT)) if translated(bitext).height]
        for senses in (Senses(learned, side) for side in OTHER):
            yield senses, [examples(bitext, senses, repeats[corpus]) for bitext in shards]


def examples(bitext, senses, repeats):
    references, contexts, _ = held_out(bitext, senses, "n", blind=False)
    return references.filter(~pl.col("sentence").is_in(repeats)), contexts


def choices(senses, tests):
    """A row for each equivalent of each instance, with the terms of selection, which include the other task's."""
    terms, tables = fitted_weights("selection", senses.side), []
    for references, contexts in tests:
        candidates = candidates_of(senses, references).filter(pl.col("share") < 0)
        found = evidence(senses, load_inventory(), candidates, contexts, terms)
        tables.append(
            candidates.join(references, on="instance", maintain_order="left")
            .select("sentence", "instance", "pair", right=pl.col("pair") == pl.col("reference"))
            .with_columns(
                pl.Series(column(source, kind), values, pl.Float32) for source, kind, values in found
            )
        )
    rows = pl.concat(tables).with_columns(side=pl.lit(senses.side))
    return rows.with_columns(importance=1 / pl.col("right").sum())  # each set counts alike, whatever its size


def column(source, kind):
    return ": ".join([*source, kind])


def fit(rows, terms):
    values = rows.select(column(source, kind) for source in terms for kind in terms[source]).to_numpy()
    # A cosine varies far less than a log, and the ridge must not hold it down for that.
    scales = values.std(axis=0, dtype=np.float64)
    groups = rows.select(pl.struct("sentence", "instance").rle_id().cast(pl.Int64)).to_series().to_numpy()
    right, importance = (rows[name].to_numpy() for name in ("right", "importance"))
    weights = conditional_logit(values / scales, right, groups, RIDGE, importance=importance, steps=7)
    fitted = iter((weights / scales).round(2).tolist())
    return {": ".join(source): {kind: next(fitted) for kind in terms[source]} for source in terms}


def refit(rows):
    model = {
        task: {side: fit(rows.filter(side=side), fitted_weights(task, side)) for side in OTHER}
        for task in ("disambiguation", "selection")
    }
    vectors = model["disambiguation"]["target"][": ".join(VECTORS)]
    vectors["synset"] = round(TRUST_IN_SYNSETS * vectors["synset"], 2)
    return model


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        shared, work = map(Path, [*sys.argv[1:], scratch][:2])
        sets = development_sets(shared / "data", work, Path(scratch))
        model = refit(pl.concat([choices(*one) for one in sets], how="diagonal"))
    models.INDUCTION.write_text(json.dumps(model, indent=1) + "\n")
