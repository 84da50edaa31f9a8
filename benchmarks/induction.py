"""Reproduce every figure of docs/induction.md.

    python benchmarks/induction.py SHARED [--work DIR] [scores] [meteor] [speed]

scores  the paper's two tables, by both rules, on the last tenth of each corpus
meteor  what the clusters add to METEOR, between translations of one sentence and of different sentences
speed   `induce` beside `run`, and `disambiguate` beside `load`, on SemCor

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

from graphkit import Workspace
from graphkit.base.choices import RULES
from graphkit.commands.printing import print_table

CORPORA = [("greek", "el"), ("news", "es"), ("news", "fr"), ("news", "de"), ("swahili", "sw")]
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


def main():
    parts = {"scores": scores, "meteor": meteor, "speed": speed}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument("--work", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        for part in options.parts:
            parts[part](options.shared / "data", work)


if __name__ == "__main__":
    main()
