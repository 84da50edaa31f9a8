"""Read WN-LMF: as the inventory, or as a wordnet whose entries are known."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from graphkit.base.decoding import open_bytes
from graphkit.base.ids import POS_NAMES
from graphkit.errors import InputError
from graphkit.inventory import Inventory
from graphkit.inventory.tables import Sense, Synset, Wordnet
from graphkit.languages import base_language, fold
from graphkit.languages.tags import language_tag

AUTOMATIC = "automatic"  # the status of a sense that nobody has reviewed
INVERSES = {"hyponym": "hypernym", "instance_hyponym": "instance_hypernym"}


@dataclass
class Lexicon:
    """One `<Lexicon>` as it is read. Senses are kept by their own ids until their relations are resolved."""

    wordnet: Wordnet
    senses: dict[str, Sense] = field(default_factory=dict)
    members: dict[str, list[str]] = field(default_factory=dict)


def read_lexicons(path: Path) -> list[Wordnet]:
    lexicons: list[Lexicon] = []
    inside = False
    try:
        with open_bytes(path) as stream:
            for event, element in ElementTree.iterparse(stream, ("start", "end")):
                if element.tag == "Lexicon":
                    if inside := event == "start":
                        name = f"{element.attrib['id']}-{element.get('version', '')}".strip("-")
                        lexicons.append(Lexicon(Wordnet(name, language_tag(element.attrib["language"]))))
                elif inside and event == "end" and element.tag in ("LexicalEntry", "Synset"):
                    (_add_synset if element.tag == "Synset" else _add_entry)(lexicons[-1], element)
                    element.clear()
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is not well-formed XML: {error}.") from error
    except (KeyError, ValueError, IndexError) as error:
        raise InputError(f"{path} is not valid WN-LMF: {error} is missing or malformed.") from error
    if not lexicons:
        raise InputError(f"{path} holds no <Lexicon>, so it is not a WN-LMF wordnet.")
    return [_resolve(lexicon) for lexicon in lexicons]


def read_inventory(path: Path, princeton: Callable[[], Inventory]) -> Wordnet:
    """The file's English lexicon, or else its first. What it does not count comes from WordNet 3.0, by ILI."""
    wordnet = min(read_lexicons(path), key=lambda lexicon: base_language(lexicon.lang) != "en")
    wordnet.lang = base_language(wordnet.lang)
    if not wordnet.senses:
        raise InputError(f"{path} has no nouns, verbs, adjectives or adverbs with senses.")
    ilis = {synset.id: synset.ili for synset in wordnet.synsets if synset.ili}
    if not ilis:
        return wordnet
    reference = princeton()
    frequencies = dict(reference.synsets.select("ili", "frequency").iter_rows())
    wordnet.frequencies = {synset: frequencies[ili] for synset, ili in ilis.items() if ili in frequencies}
    if wordnet.lang == reference.lang:
        wordnet.exceptions += reference.exceptions.rows()
        if not any(sense.tagged for sense in wordnet.senses):
            rows = reference.senses.join(reference.synsets, left_on="synset", right_on="id")
            counts = {
                (lemma, ili): count for lemma, ili, count in rows.select("lemma", "ili", "count").iter_rows()
            }
            wordnet.senses = [
                sense._replace(tagged=counts.get((fold(sense.written, "en"), ilis.get(sense.synset)), 0))
                for sense in wordnet.senses
            ]
    return wordnet


def _pos(code: str) -> str:
    return "a" if code == "s" else code


def _relations(element: ElementTree.Element, tag: str) -> list[tuple[str, str, str]]:
    source = element.attrib["id"]
    edges = ((child.attrib["target"], child.attrib["relType"]) for child in element.findall(tag))
    return [(to, source, INVERSES[kind]) if kind in INVERSES else (source, to, kind) for to, kind in edges]


def _add_entry(lexicon: Lexicon, entry: ElementTree.Element) -> None:
    lemma = entry.findall("Lemma")[0].attrib
    written, pos = lemma["writtenForm"], _pos(lemma["partOfSpeech"])
    lexicon.wordnet.exceptions += [
        (form.attrib["writtenForm"], pos, written) for form in entry.findall("Form")
    ]
    for place, sense in enumerate(entry.findall("Sense"), 1):
        count = sum(int(count.text or 0) for count in sense.findall("Count"))
        key = next(
            (value for name, value in sense.attrib.items() if name.endswith("}identifier")),
            sense.attrib["id"],
        )
        lexicon.senses[sense.attrib["id"]] = Sense(
            written, pos, sense.attrib["synset"], int(sense.get("n", place)), count, key
        )
        if sense.get("status") == AUTOMATIC:
            lexicon.wordnet.automatic[key] = float(sense.get("confidenceScore", 1))
        lexicon.members[entry.get("id", "")] = [written]
        lexicon.wordnet.relations += _relations(sense, "SenseRelation")


def _add_synset(lexicon: Lexicon, synset: ElementTree.Element) -> None:
    ili = synset.get("ili", "")
    lexicon.wordnet.synsets.append(
        Synset(
            synset.attrib["id"],
            "" if ili == "in" else ili,  # "in" proposes a new concept
            _pos(synset.get("partOfSpeech", "")),
            (synset.findtext("Definition") or "").strip(),
            synset.get("members", "").split(),
            [(example.text or "").strip() for example in synset.findall("Example")],
            synset.get("lexfile", ""),
        )
    )
    lexicon.wordnet.relations += _relations(synset, "SynsetRelation")


def _resolve(lexicon: Lexicon) -> Wordnet:
    """Give synsets their lemmas, lift relations between senses to their synsets, and drop what dangles."""
    wordnet, senses = lexicon.wordnet, lexicon.senses
    wordnet.senses = [sense for sense in senses.values() if sense.pos in POS_NAMES]
    words: dict[str, list[Sense]] = {}
    for sense in wordnet.senses:
        words.setdefault(sense.synset, []).append(sense)
    spelled = lexicon.members | {name: [sense.written] for name, sense in senses.items()}
    synsets = []
    for synset in wordnet.synsets:
        own = words.get(synset.id, [])
        lemmas = [lemma for member in synset.lemmas for lemma in spelled.get(member, [])] + [
            s.written for s in own
        ]
        synset = synset._replace(lemmas=list(dict.fromkeys(lemmas)), pos=own[0].pos if own else synset.pos)
        if synset.pos in POS_NAMES:
            synsets.append(synset)
    wordnet.synsets, ids = synsets, {synset.id for synset in synsets}
    wordnet.senses = [sense for sense in wordnet.senses if sense.synset in ids]
    lifted = {name: sense.synset for name, sense in senses.items()}
    edges = ((lifted.get(one, one), lifted.get(two, two), kind) for one, two, kind in wordnet.relations)
    wordnet.relations = [edge for edge in edges if edge[0] in ids and edge[1] in ids]
    return wordnet
