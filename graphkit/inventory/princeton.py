"""Read WordNet 3.0 from Princeton's database files (see wndb(5WN))."""

import re
from collections.abc import Iterator
from pathlib import Path

from graphkit.inventory import PRINCETON
from graphkit.inventory.fetch import FREQUENCIES, PARTS
from graphkit.inventory.tables import Sense, Synset, Wordnet

RELATIONS = {
    "@": "hypernym",
    "@i": "instance_hypernym",
    "!": "antonym",
    "#m": "holo_member",
    "#s": "holo_substance",
    "#p": "holo_part",
    "%m": "mero_member",
    "%s": "mero_substance",
    "%p": "mero_part",
    "=": "attribute",
    "+": "derivation",
    ";c": "domain_topic",
    "-c": "has_domain_topic",
    ";r": "domain_region",
    "-r": "has_domain_region",
    ";u": "exemplifies",
    "-u": "is_exemplified_by",
    "*": "entails",
    ">": "causes",
    "^": "also",
    "$": "similar",
    "&": "similar",
    "<": "participle",
    "\\": "pertainym",
}
POS_OF_KEY = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}  # 5 is a satellite adjective


def read_inventory(folder: Path) -> Wordnet:
    def rows(name: str) -> Iterator[str]:
        return (line for line in (folder / name).read_text("utf-8").splitlines() if not line.startswith(" "))

    wordnet = Wordnet(PRINCETON, "en")
    lexnames = [line.split()[1] for line in rows("lexnames")]
    for pos, part in PARTS.items():
        for line in rows(f"data.{part}"):
            _add_synset(wordnet, line, pos, lexnames)
        for form, *lemmas in map(str.split, rows(f"{part}.exc")):
            wordnet.exceptions += [(form, pos, lemma) for lemma in lemmas]

    spellings = {(s.id, lemma.lower()): lemma for s in wordnet.synsets for lemma in reversed(s.lemmas)}
    for key, offset, rank, count in map(str.split, rows("index.sense")):
        lemma, _, code = key.replace("_", " ").partition("%")
        pos = POS_OF_KEY[code[0]]
        synset = f"{offset}-{pos}"
        wordnet.senses.append(Sense(spellings[synset, lemma], pos, synset, int(rank), int(count), key))

    for place, frequency, *_ in map(str.split, list(rows(FREQUENCIES))[1:]):
        wordnet.frequencies[f"{int(place[:-1]):08d}-{place[-1]}"] = float(frequency)
    return wordnet


def _add_synset(wordnet: Wordnet, line: str, pos: str, lexnames: list[str]) -> None:
    head, _, text = line.partition("|")
    cells = head.split()
    synset = f"{cells[0]}-{pos}"
    pointers = 4 + 2 * int(cells[3], 16)
    lemmas = [re.sub(r"\((a|p|ip)\)$", "", word).replace("_", " ") for word in cells[4:pointers:2]]
    gloss = re.split(r'[;:,]\s*"', text)[0]
    examples = re.findall(r'"([^"]+)"', text[len(gloss) :])
    ili = f"i{len(wordnet.synsets) + 1}"
    gloss = gloss.strip("; ").removesuffix("e.g.").rstrip(";, ")
    wordnet.synsets.append(Synset(synset, ili, pos, gloss, lemmas, examples, lexnames[int(cells[1])]))
    for at in range(pointers + 1, pointers + 1 + 4 * int(cells[pointers]), 4):
        symbol, offset, other_pos = cells[at : at + 3]
        if symbol in RELATIONS:
            wordnet.relations.append((synset, f"{offset}-{other_pos.replace('s', 'a')}", RELATIONS[symbol]))
