"""Reproduce every figure of docs/induction.md.

    python benchmarks/induction.py SHARED [--work DIR] [scores] [meteor] [speed] [fit]

scores  the paper's two tables, by both rules, on the last tenth of each corpus
meteor  what the clusters add to METEOR, between translations of one sentence and of different sentences
speed   `induce` beside `run`, and `disambiguate` beside `load`, on SemCor
fit     the default rule's weights, fitted inside the first nine tenths (left out unless it is named)

`--work` keeps the loaded workspaces for the next run.
"""

import argparse
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from graphkit import Workspace
from graphkit.commands.printing import print_table
from graphkit.evaluation.induction import held_out
from graphkit.induction import MIN_COUNT, RULES, weights
from graphkit.induction.evidence import candidates_of, evidence
from graphkit.induction.senses import Senses
from graphkit.workspace.inducing import aligned_shards, learn_language

CORPORA = [("greek", "el"), ("news", "es"), ("news", "fr"), ("news", "de"), ("swahili", "sw")]
# Greek and French are left out, to show how the weights carry over to another language.
FITTED = [
    ("news", "es", "target"),
    ("news", "es", "source"),
    ("news", "de", "target"),
    ("swahili", "sw", "target"),
]
DEVELOPMENT = (0.8, 0.9)
RIDGE = 4e-3
# The paper's figures, on its own English-Greek corpora.
PAPER = {
    "wsd_": {"baseline": 51.42, "enriched_f": 76.99},
    "": {"baseline": 52.14, "strict_f": 48.37, "enriched_f": 77.79},
}


def loaded(data, work, corpus, lang):
    workspace = Workspace(work / f"{corpus}-{lang}")
    workspace.load(*(data / corpus / f"{corpus}.{code}.gz" for code in ("en", lang)))
    return workspace


def scores(data, work):
    found = {}
    for corpus, lang in CORPORA:
        with loaded(data, work, corpus, lang) as workspace:
            for rule in RULES:
                found[f"{corpus} en-{lang}", rule] = workspace.evaluate_induction(rule=rule)
            if (corpus, lang) == ("news", "es"):
                found["news es-en", RULES[0]] = workspace.evaluate_induction(reverse=True)
                found["news en-es, verbs", RULES[0]] = workspace.evaluate_induction(pos="v")
    names = [name for name in next(iter(found.values())) if not name.startswith("wsd_")]
    for task, title in (("wsd_", "Disambiguation"), ("", "Lexical selection")):
        print(f"\n{title}. The paper has {PAPER[task]}")
        print_table(
            [
                {"corpus": corpus, "rule": rule} | {name: row.get(task + name, row[name]) for name in names}
                for (corpus, rule), row in found.items()
            ]
        )


def meteor(data, work):
    """Two systems' French for the same 2,000 sentences. Shifted by a line, the synonyms should add little."""
    hypotheses, references = (
        gzip.decompress((data / "semcor" / name).read_bytes()).split(b"\n")[:2000]
        for name in ("semcor-rbmt.fr.gz", "semcor.fr.gz")
    )
    (work / "reference.fr").write_bytes(b"\n".join(references) + b"\n")
    rows = []
    with loaded(data, work, "news", "fr") as workspace:
        workspace.induce()
        for name, lines in (
            ("same sentences", hypotheses),
            ("shifted", hypotheses[1000:] + hypotheses[:1000]),
        ):
            (work / "output.fr").write_bytes(b"\n".join(lines) + b"\n")
            found = workspace.evaluate_translation(work / "output.fr", work / "reference.fr")
            rows.append({"pairs": name, **found})
    print("\nMETEOR")
    print_table(rows)


def timed(*arguments):
    """Seconds on the clock, and of processor time."""
    before, start = sum(os.times()[2:4]), time.perf_counter()
    command = [sys.executable, "-c", "from graphkit.commands import main; main()", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start, sum(os.times()[2:4]) - before


def speed(data, work, repeats=3):
    english, spanish = (data / "semcor" / f"semcor.{lang}.gz" for lang in ("en", "es"))
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory(dir=work) as scratch:
            one, other = ("-w", Path(scratch) / "one"), ("-w", Path(scratch) / "other")
            runs.append(
                {
                    "run": timed("run", english, spanish, *one),
                    "induce": timed("induce", *one),
                    "load": timed("load", english, spanish, *other),
                    "disambiguate en": timed("disambiguate", english, *one),
                    "disambiguate es": timed("disambiguate", spanish, *one),
                }
            )
    rows = []
    for job, peer in (("induce", "run"), ("disambiguate en", "load"), ("disambiguate es", "load")):
        wall, cpu = (statistics.median(run[job][n] / run[peer][n] for run in runs) for n in (0, 1))
        seconds = statistics.median(run[job][0] for run in runs)
        rows.append(
            {
                "job": job,
                "seconds": round(seconds, 1),
                "peer": peer,
                "ratio": round(wall, 2),
                "cpu ratio": round(cpu, 2),
            }
        )
    print(f"\nSpeed, median of {repeats}")
    print_table(rows)


def design(senses, tests, table):
    """For each candidate: the value of each term of `table`, whether it is the reference, and its instance."""
    values, rows = [], []
    for number, (references, contexts, _) in enumerate(tests):
        candidates = candidates_of(senses, references)
        terms = {
            (source, kind): found for source, kind, found in evidence(senses, candidates, contexts, table)
        }
        values.append(np.column_stack([terms[source, kind] for source in table for kind in table[source]]))
        rows.append(
            candidates.join(references, on="instance", maintain_order="left").with_columns(shard=number)
        )
    right, groups = pl.concat(rows).select(
        pl.col("pair") == pl.col("reference"), pl.struct("shard", "instance").rle_id()
    )
    return np.concatenate(values), right.to_numpy(), groups.to_numpy()


def conditional_logit(designs):
    """Newton's method. Each corpus counts alike, whatever its size."""
    fitted = np.zeros(designs[0][0].shape[1])
    for _ in range(12):
        gradient, hessian = -RIDGE * fitted, RIDGE * np.eye(len(fitted))
        for values, right, groups in designs:
            starts = np.flatnonzero(np.diff(groups.astype(int), prepend=-1))
            odds = values @ fitted
            chance = np.exp(odds - np.maximum.reduceat(odds, starts)[groups])
            chance /= np.add.reduceat(chance, starts)[groups]
            centred = values - np.add.reduceat(values * chance[:, None], starts)[groups]
            gradient += centred[right].sum(axis=0) / len(starts)
            hessian += (centred * chance[:, None]).T @ centred / len(starts)
        fitted += np.linalg.solve(hessian, gradient)
    return fitted


def fit(data, work):
    """Refit the terms that `weights.py` names, learning on eight tenths and fitting on the ninth."""
    corpora = []
    for corpus, lang, side in FITTED:
        with loaded(data, work, corpus, lang) as workspace:
            state, senses = workspace.session.loaded(), Senses(work / f"development-{lang}", side)
            learn_language(state, lang, MIN_COUNT, senses.folder, (0, DEVELOPMENT[0]))
            shards = [
                shard for shard in aligned_shards(state, lang, DEVELOPMENT) if shard.translated().height
            ]
            corpora.append((senses, [held_out(shard, senses, "n") for shard in shards]))
    for name in ("DISAMBIGUATION", "SELECTION"):
        table = getattr(weights, name)
        values = iter(conditional_logit([design(*corpus, table) for corpus in corpora]).round(2).tolist())
        print(
            f"{name}: Weights =", {source: {kind: next(values) for kind in table[source]} for source in table}
        )


def main():
    parts = {"scores": scores, "meteor": meteor, "speed": speed, "fit": fit}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument("--work", type=Path)
    parser.add_argument("parts", nargs="*", default=["scores", "meteor", "speed"])
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        for part in options.parts:
            parts[part](options.shared / "data", work)


if __name__ == "__main__":
    main()
