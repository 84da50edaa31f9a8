"""Score the default tagger and its links on the sets that nothing was fitted on.

python benchmarks/quality.py SHARED QUALITY [tags] [links]

The cross-validated figures are printed by scripts/fit_tagger.py and scripts/fit_links.py.
"""

import gzip
import sys
import tempfile
from pathlib import Path

from common import score

from graphkit import Workspace


def tags(shared, folder, quality):
    data = shared / "data/semeval2015"
    english, spanish = (data / f"semeval2015.{lang}.conllu.gz" for lang in ("en", "es"))

    def report(label, lang, tagged):
        print(quality, lang, label, score(shared, "senses", data / f"{lang}.key.gz", tagged), flush=True)

    with Workspace(folder / f"tags-{quality}") as workspace:
        workspace.load(shared / "data/news/news.en.gz", shared / "data/news/news.es.gz", quality=quality)
        for lang, text in (("en", english), ("es", spanish)):  # before the workspace has seen either
            (tagged := folder / "annotated.conllu").write_text("".join(workspace.annotate(text)), "utf-8")
            report("alone", lang, tagged)
        workspace.load(english, spanish)
        for options in ({"method": "first-sense"}, {"semcor": False}, {}):
            workspace.tag(**options)
            workspace.export("conllu")
            for lang in ("en", "es"):
                report(options, lang, workspace.path / f"out/semeval2015.{lang}.conllu")
        scores = workspace.evaluate_senses(data / "en.key.gz")
        print(
            {name: value for name, value in scores.items() if "f1" in name and not name.startswith("random")}
        )

        # The scorer counts CoNLL-U's tokens, so raw text is scored by graphkit, by each token's place in the text.
        lines = gzip.decompress(english.read_bytes()).decode().splitlines()
        raw = folder / "semeval2015.en"
        raw.write_text(
            "".join(line.removeprefix("# text = ") + "\n" for line in lines if line.startswith("# text"))
        )
        workspace.load(raw, spanish, replace=True)
        workspace.tag()
        scores = workspace.evaluate_senses(data / "en.key.gz", english)
        print(
            "as raw text", {name: scores[name] for name in ("coverage", "f1", "first_sense_f1", "unmatched")}
        )


def links(shared, folder, quality):
    """Yoruba has no wordnet, so nothing was fitted on it. The sample is for a reader to judge."""
    with Workspace(folder / "yo") as workspace:
        workspace.load(*(shared / f"data/yoruba/yoruba.{side}.gz" for side in ("en", "yo")), quality=quality)
        workspace.export(["tsv", "conllu"])
        published = workspace.links().filter("publish").sort("source", "synset")
    out = workspace.path / "out"
    print("yoruba", score(shared, "everyday", out / "yoruba.en.conllu", out / "yo.links.tsv"))
    for lemma, via, gloss in published.sample(60, seed=0)["lemma", "via", "gloss"].rows():
        print(lemma, ", ".join(via), gloss, sep="\t")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[3:] or ["tags", "links"]:
            {"tags": tags, "links": links}[part](Path(sys.argv[1]), Path(scratch), sys.argv[2])
