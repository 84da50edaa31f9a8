"""How often an audit's interval holds the truth, with a wordnet standing in for the judge.

Usage: python benchmarks/audit.py WORKSPACE WORDNET LANG
"""

import sys
from pathlib import Path

import numpy as np

from graphkit.inventory.known import read_known
from graphkit.review import audit
from graphkit.workspace.outputs import results_of
from graphkit.workspace.state import read_state

SAMPLES = 400


def main(workspace: str, wordnet: str, lang: str) -> None:
    results = results_of(read_state(Path(workspace)))
    gold = set(read_known(Path(wordnet), results.inventory, [lang]).rows())
    links = audit.population(results.links(), lang).sort("source", "synset")
    right = np.array([link in gold for link in links["source", "synset"].rows()])
    bands, random = links["band"].to_numpy(), np.random.default_rng(0)
    sizes, published = dict(enumerate(np.bincount(bands))), right[bands >= audit.DEFAULT]
    print(f"The wordnet has {published.mean():.1%} of {len(published):,} published links.")
    for size in (50, 100, 200, 500):
        points = []
        for _ in range(SAMPLES):
            sample = audit.stratified(bands, size, random)
            marks = {band: list(right[sample][bands[sample] == band]) for band in sizes}
            if point := audit.precision_from(audit.DEFAULT, sizes, marks):
                points.append([point["precision"], point["low"], point["high"]])
        estimate, low, high = np.array(points).T
        held = (low <= published.mean()) & (published.mean() <= high)
        print(
            f"{size}: {estimate.mean():.1%} ±{50 * (high - low).mean():.0f} points, {held.mean():.0%} hold it"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
