"""What the benchmarks share: the independent scorer, the peer, timed commands, and corpora of any size."""

import gzip
import json
import os
import random
import re
import runpy
import subprocess
import sys
import tempfile
import time
import zlib
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

FAST = ["--quality", "fast"]  # for what is measured apart from the encoder


def tool(shared, name, *arguments):
    return subprocess.check_output([sys.executable, shared / "tools" / name, *arguments], text=True)


def score(shared, kind, gold, found):
    return json.loads(tool(shared, "score.py", kind, gold, found))


def python(*arguments, output=subprocess.DEVNULL):
    """A whole command's seconds and peak megabytes."""
    with tempfile.TemporaryFile() as notes:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=notes)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            notes.seek(0)
            sys.exit(notes.read().decode())
        return time.perf_counter() - start, usage.ru_maxrss / 1024


def graphkit(*arguments, output=subprocess.DEVNULL):
    return python("-m", "graphkit", *arguments, output=output)


@contextmanager
def new_server():
    """A Neo4j server with a 512 MB heap, and a scratch folder. It needs Java and Maven."""
    Server = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "neo4j_server.py"))["Server"]
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder, "server"), os.environ["NEO4J_PASSWORD"])
        try:
            server.start()
            yield server.uri, Path(folder)
        finally:
            server.stop(kill=True)


def outputs(workspace: Path):
    return {path.name: path.read_bytes() for path in (workspace / "out").glob("[!.]*")}


def grow(path, copy, pairs):
    """Repeat a text, and in each later round respell a third of its rare words, so that new words keep coming.

    Each round's sentences also end in a word of its own, or they would be set aside as repeats.
    """
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        sentences = [re.split(r"(\w+)", line.rstrip("\n")) for line in file]
    counts = Counter(word for sentence in sentences for word in sentence[1::2])
    rare = [word for word, count in counts.items() if count < 20]
    letters = str.maketrans("0123456789", "klmnoprstu")  # a word with a digit in it would get no link
    with copy.open("w", encoding="utf-8") as file:
        for first in range(0, pairs, len(sentences)):
            chosen = random.Random(first).sample(rare, len(rare) // 3 if first else 0)
            new = {w: f"{zlib.crc32(f'{first}{w}'.encode()) % 4096:x}".translate(letters) + w for w in chosen}
            mark = f" {first:x}".translate(letters) if first else ""
            file.writelines(
                "".join(new.get(part, part) for part in parts) + f"{mark}\n"
                for parts in sentences[: pairs - first]
            )
