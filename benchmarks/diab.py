"""Redo Tables 1 and 2 of Diab (2000) on SemCor's polysemous nouns: coverage / accuracy.

python benchmarks/diab.py SHARED
"""

import sys
import tempfile
from pathlib import Path

from common import score

from graphkit import Workspace

METHODS = ["classim", "pairsim-1", "pairsim-all"]
# Each condition's translations, and the paper's nearest row.
CONDITIONS = {
    "French": (["semcor.fr"], "62.0 / 45.0 | 55.4 / 48.2 | 60.1 / 54.5"),
    "German": (["semcor.de"], "49.0 / 43.5 | 41.6 / 47.6 | 48.0 / 54.5"),
    "Spanish": (["semcor.es"], "57.2 / 42.5 | 50.7 / 47.1 | 56.1 / 54.8"),
    "Two merged": (["semcor.fr", "semcor-rbmt.fr"], "83.6 / 41.6 | 75.8 / 51.0 | 81.8 / 58.5"),
    "Three agree": (["semcor.de", "semcor.es", "semcor.fr"], "6.6 / 49.9 | 1.7 / 67.1 | 4.5 / 90.4"),
}


def measure(shared, workspace, method, **options):
    workspace.tag(method, **options)
    workspace.export("conllu")
    found = score(
        shared, "senses", shared / "data/semcor/nouns.key.gz", workspace.path / "out/semcor.en.conllu"
    )
    return f"{found['coverage']} / {found['accuracy']}"


def main(shared):
    print("| Translations | Source words | Classim | Pairsim_1 | Pairsim_all |\n|---|---|---|---|---|")
    for label, (names, paper) in CONDITIONS.items():
        print(f"| {label} | the paper | {paper} |")
        files = [shared / f"data/semcor/{name}.gz" for name in ("semcor.en.conllu", *names)]
        vote = "unanimous" if len(names) == 3 else None
        for unit in ("form", "lemma"):
            with tempfile.TemporaryDirectory() as folder, Workspace(folder) as workspace:
                workspace.load(*files, source_unit=unit)
                cells = " | ".join(measure(shared, workspace, method, vote=vote) for method in METHODS)
                print(f"| | {unit}s | {cells} |", flush=True)
                if vote and unit == "lemma":
                    print("\nWith all three languages, and no vote:")
                    for method in ("random", "first-sense", "lesk", "pairsim-all"):
                        print(method, measure(shared, workspace, method))
                    print("fused, --no-semcor", measure(shared, workspace, "fused", semcor=False))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
