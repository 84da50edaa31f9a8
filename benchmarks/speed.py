"""Time every feature through the command line and the Python API, on both stores, beside its peer.

python benchmarks/speed.py SHARED [peers] [changes] [features]

peers:    the main job beside eflomal's alignment alone, and look-ups beside NLTK's.
changes:  one more decision, and 1% more text, beside the whole job.
features: a small corpus and a large one that nothing was tuned on. Neo4j needs Java and Maven.
"""

import gzip
import os
import secrets
import statistics
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from common import FAST, graphkit, new_server, python, tool

from graphkit import Workspace
from graphkit.inventory.fetch import princeton_files

EXAMPLES = Path(__file__).parent.parent / "examples"
NLTK_LOOKUP = "from nltk.corpus import wordnet; assert wordnet.synsets('bank')"


def median(measure, rounds=3):
    return statistics.median(measure(round_) for round_ in range(rounds))


def peers(shared, folder):
    files = [shared / f"data/semcor/semcor.{lang}.gz" for lang in ("en", "es")]
    graphkit("run", EXAMPLES / "shore.en", EXAMPLES / "shore.fr", "-w", folder / "warm")
    runs = {
        level: graphkit("run", *files, "--quality", level, "-w", folder / level)
        for level in ("fast", "standard")
    }

    (folder / "corpora").mkdir()
    (folder / "corpora/wordnet").mkdir(0o755)
    for file in princeton_files().iterdir():
        (folder / "corpora/wordnet" / file.name).write_bytes(file.read_bytes())
    os.environ["NLTK_DATA"] = str(folder)
    start = time.perf_counter()
    eflomal = float(tool(shared, "peer.py", "links", *files, "es", folder / "peer.tsv").split()[-1])
    whole = time.perf_counter() - start
    print(f"eflomal alone: {eflomal:.1f} s; the peer's whole job: {whole:.1f} s")
    for level, (seconds, megabytes) in runs.items():
        print(
            f"run at {level}: {seconds:.1f} s, {megabytes:.0f} MB, {seconds / eflomal:.2f} of eflomal's time"
        )

    nltk = median(lambda _: python("-c", NLTK_LOOKUP)[0], 5)
    print(f"one NLTK look-up: {nltk:.2f} s")
    for command in (
        ["show", "orilla"],
        ["show", "banco"],
        ["show", "bank"],
        ["subsumer", "bank", "shore"],
        ["--help"],
    ):
        seconds = median(
            lambda _, command=command: graphkit(*command, *["-w", folder / "standard"] * (len(command) > 1))[
                0
            ],
            5,
        )
        print(f"  {' '.join(command)}: {seconds:.2f} s ({nltk / seconds:.1f}x)")


def changes(shared, folder):
    files = [shared / f"data/semcor/semcor.{lang}.gz" for lang in ("en", "es")]
    graphkit("run", EXAMPLES / "shore.en", EXAMPLES / "shore.fr", *FAST, "-w", folder / "warm")
    job, _ = graphkit("run", *files, *FAST, "-w", place := folder / "changing")
    with Workspace(place) as workspace:
        lemma, synset = workspace.links().filter("publish")["lemma", "synset"].row(50)
    (place / "decisions.tsv").write_text(f"decision\tlemma\tsynset\nreject\t{lemma}\t{synset}\n", "utf-8")
    exported, _ = graphkit("export", "-w", place)
    for lang in ("en", "es"):
        with gzip.open(shared / f"data/news/news.{lang}.gz", "rb") as news:
            (folder / f"more.{lang}").write_bytes(b"".join(islice(news, 372)))
    added, _ = graphkit("run", folder / "more.en", folder / "more.es", "-w", place)
    print(f"The job at fast: {job:.1f} s")
    for name, seconds in {"Exporting after one decision": exported, "Adding 1% more text": added}.items():
        print(f"{name}: {seconds:.1f} s, {seconds / job:.2f} of it")


def steps(files, word, text):
    """Each feature as a command and as a call."""
    sentence = "The bank of the river is steep."
    text.write_text(sentence + "\n")
    return {
        "load": (["load", *FAST, *files], lambda w: w.load(*files, quality="fast")),
        "tag, Pairsim_all": (["tag", "--method", "pairsim-all"], lambda w: w.tag("pairsim-all")),
        "tag": (["tag"], lambda w: w.tag()),
        "tag, at standard": (["tag", "--quality", "standard"], lambda w: w.tag(quality="standard")),
        "export": (["export"], lambda w: w.export()),
        "export, all formats": (["export", "--format", "all"], lambda w: w.export("all")),
        "show": (["show", word], lambda w: w.lookup(word)),
        "subsumer": (["subsumer", "bank", "shore"], lambda w: w.subsumer("bank", "shore")),
        "group": (["group", "bank", "shore", "coast"], lambda w: w.group("bank", "shore", "coast")),
        "query": (["query", "links", "-p", f"word={word}"], lambda w: w.query("links", {"word": word})),
        "review --write": (
            ["review", "--write", text.with_name("links.xlsx")],
            lambda w: write_sheet(w, text),
        ),
        "induce": (["induce"], lambda w: w.induce()),
        "disambiguate": (["disambiguate", text], lambda w: w.disambiguate(text)),
        "annotate": (["annotate", text], lambda w: list(w.annotate(text))),
        "unload": (["unload", "--all"], lambda w: w.unload()),
    }


def write_sheet(workspace, beside):
    with workspace.review() as review:
        review.write_sheet(beside.with_name("links.xlsx"), review.links().head(1000))


def column(work, folder, uri, by_command):
    times = []
    with Workspace(folder, neo4j=uri) as workspace:
        for command, call in work.values():
            (folder.parent / "links.xlsx").unlink(missing_ok=True)
            start = time.perf_counter()
            graphkit(*command, "-w", folder, *["--neo4j", uri] * bool(uri)) if by_command else call(workspace)
            times.append(time.perf_counter() - start)
    return times


def features(shared, folder):
    os.environ["NEO4J_PASSWORD"] = secrets.token_hex(12)
    small = steps([EXAMPLES / "shore.en", EXAMPLES / "shore.fr"], "rive", folder / "new.en")
    large = steps(
        [shared / f"data/swahili/swahili.{lang}.gz" for lang in ("en", "sw")], "benki", folder / "new.en"
    )
    with new_server() as (server, _):
        column(small, folder / "warm", server, by_command=False)  # loads WordNet, and imports everything
        places = [(uri, by_command) for uri in (None, server) for by_command in (True, False)]
        columns = [
            column(work, folder / f"w{n}{size}", *place)
            for size, work in enumerate((small, large))
            for n, place in enumerate(places)
        ]
    print(
        "| Seconds: command / API | Example, embedded | Example, Neo4j | Swahili, embedded | Swahili, Neo4j |"
    )
    print("|---" * 5 + "|")
    for name, *times in zip(small, *columns, strict=True):
        print(
            f"| {name} |",
            *(f"{command:.1f} / {call:.2f} |" for command, call in zip(times[::2], times[1::2], strict=True)),
        )


if __name__ == "__main__":
    parts = {"peers": peers, "changes": changes, "features": features}
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[2:] or parts:
            parts[part](Path(sys.argv[1]), Path(scratch))
