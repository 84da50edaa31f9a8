"""Reproduce every figure of docs/induction.md.

    python benchmarks/induction.py SHARED [--work DIR] [scores] [clear] [meteor] [speed]

scores  the paper's two tables, by both rules, on the last tenth of each corpus
clear   sentences whose sense is plain to a reader, with the senses of `news`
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

import polars as pl

from graphkit import Workspace
from graphkit.base.choices import RULES
from graphkit.commands.printing import print_table

CORPORA = [("greek", "el"), ("news", "es"), ("news", "fr"), ("news", "de"), ("swahili", "sw")]
CORPORA += [("russian", "ru"), ("chinese", "zh"), ("turkish", "tr"), ("hindi", "hi")]
# The paper's figures, on its own English-Greek corpora.
PAPER = {
    "wsd_": {"baseline": 51.42, "enriched_f": 76.99},
    "": {"baseline": 52.14, "strict_f": 48.37, "enriched_f": 77.79},
}
# Model-written and model-labelled, after the weights were settled: language, word, right translations, sentence.
CLEAR = """\
en|bank|orilla rive berge ufer|Fishermen stood on the far bank of the Danube.
en|bank|orilla rive berge ufer|The flood water rose over the banks and covered the meadow.
en|bank|banco banque bank|The bank refused to give him a mortgage.
en|arm|arma arme waffe|The rebels bought arms and ammunition abroad.
en|arm|brazo bras arm|She broke her arm and her wrist in the fall.
en|power|energía electricidad énergie électricité strom energie|The turbines generate power for the grid.
en|power|poder pouvoir macht|The generals seized power and dissolved parliament.
en|sentence|frase oración phrase satz|The first sentence of the text has ten words and no verb.
en|sentence|sentencia condena pena peine condamnation strafe urteil haftstrafe|\
The judge gave the killer a long sentence.
en|goal|gol but tor treffer|The striker scored a goal in the second half.
en|goal|objetivo meta objectif but ziel|The goal of the reform is to cut the deficit.
en|paper|periódico diario journal zeitung blatt|The editor of the paper printed the story on the front page.
en|paper|papel papier|Wrap the box in a sheet of brown paper.
en|head|jefe director chef directeur leiter|She was appointed head of the department.
en|head|cabeza tête kopf|The blow to his head fractured his skull.
en|race|raza race rasse|Nobody may be refused a job because of race or religion.
en|race|carrera course rennen|The fastest driver won the race on the last lap.
en|character|personaje personnage figur|The actor plays the main character in the film.
en|character|carácter caractère charakter|Honesty is part of his character.
en|letter|letra lettre buchstabe|The alphabet has twenty-six letters.
en|letter|carta lettre brief schreiben|He sent a letter to the minister.
en|trial|ensayo prueba essai test versuch studie|The drug was tested on patients in a trial.
en|trial|juicio proceso procès prozess verfahren|The witness testified at the murder trial.
en|table|tabla tableau classement tabelle|The table lists the figures in rows and columns.
en|table|mesa table tisch|Put the plates on the table for dinner.
en|wood|bosque bois forêt wald|Deer live in the woods among the trees.
en|wood|madera bois holz|The chair is made of wood and steel.
en|party|fiesta fête soirée party feier|The guests drank champagne and danced at the party.
en|party|partido parti partei|Voters turned against the party.
es|carrera|race|El piloto ganó la carrera en la última vuelta.
es|carrera|career|Comenzó su carrera como actriz.
es|papel|paper|Escribió con lápiz en una hoja de papel.
es|papel|role part|El actor tiene un papel en la película.
es|estación|season|El invierno es la estación más fría del año.
es|estación|station|El tren llegó a la estación.
fr|pièce|room|La maison a une pièce avec deux fenêtres et un lit.
fr|pièce|play|Les acteurs jouent la pièce au théâtre.
fr|histoire|story|Elle raconte une histoire aux enfants.
fr|histoire|history|C'est la pire guerre de l'histoire du pays.
fr|droit|law|Il est professeur de droit à l'université.
fr|droit|right|Chaque citoyen a le droit de voter.
de|preis|prize award|Die Jury verlieh dem Autor den Preis für seinen Roman.
de|preis|price|Der Preis für Benzin ist gestiegen.
de|seite|page|Das Buch hat dreihundert Seiten.
de|seite|side|Er stand auf der anderen Seite der Straße.
"""


def loaded(data, work, corpus, lang):
    workspace = Workspace(work / f"{corpus}-{lang}")
    workspace.load(*(data / corpus / f"{corpus}.{code}.gz" for code in ("en", lang)), quality="fast")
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


def clear(data, work):
    with Workspace(work / "news") as workspace:
        workspace.load(*(data / "news" / f"news.{code}.gz" for code in ("en", "es", "fr", "de")))
        workspace.induce()
        print_clear(workspace)


def print_clear(workspace):
    """A case counts for each language in which the word has a right translation and a wrong one."""
    schema = ["from", "lemma", "right", "text"]
    cases = pl.DataFrame([line.split("|") for line in CLEAR.splitlines()], schema, orient="row")
    cases = cases.with_columns(
        pl.col("right").str.split(" "), line=pl.int_range(1, pl.len() + 1).over("from")
    )
    answers = pl.concat(
        some.join(workspace.disambiguate("\n".join(some["text"]), lang), on=["line", "lemma"])
        for (lang,), some in cases.partition_by("from", as_dict=True).items()
    )
    files = sorted((workspace.path / "out").glob("*.clusters.tsv"))
    clusters = pl.concat(pl.read_csv(file, separator="\t", infer_schema=False) for file in files)
    known = clusters.group_by("lemma", "pos", pl.col("lang").alias("from"), lang="members_lang").agg(
        known=pl.col("members").str.split(", ").explode()
    )
    good, bad = pl.col("known").list.set_intersection("right"), pl.col("known").list.set_difference("right")
    answers = answers.join(known, on=["from", "lemma", "pos", "lang"], maintain_order="left").filter(
        good.list.len() > 0, bad.list.len() > 0
    )
    wrong = answers.filter(~pl.col("right").list.contains(pl.col("translation")))
    print(f"\nClear cases: {answers.height - wrong.height} of {answers.height} are right. The others:")
    print_table(wrong.select("text", "lang", "translation", "score").to_dicts())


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
    parts = {"scores": scores, "clear": clear, "meteor": meteor, "speed": speed}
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
