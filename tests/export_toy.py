"""Awkward words, made-up links and a small English wordnet, for the tests of exports and review."""

from xml.sax.saxutils import escape, quoteattr

import polars as pl
from hypothesis import settings
from hypothesis import strategies as st

from graphkit.base.ids import word_id
from graphkit.inventory import load_inventory
from graphkit.languages import fold
from graphkit.links.table import LINKS

SHORE, BANK, FORMATION, LAND = "09433442-n", "09213565-n", "09287968-n", "09334396-n"
AWKWARD = [
    *("l'eau", 'a"b', "a\\b", "a|b", "a=b", "$1", "`x`", "{}", "{{data}}", "null", "NA", "nan", "__proto__"),
    *(
        "=1+1",
        "-ism",
        "+x",
        "@x",
        "'=x",
        "#x",
        "a;b",
        "a,b",
        "a&amp;b",
        "<r>x</r>",
        "</script><b>x",
        "<!--",
        "]]>",
    ),
    *(
        "Haus",
        "ΛΌΓΟΣ",
        "ırmak",
        "ضفة",
        "岸辺",
        "😀",
        "pomme de terre",
        "a.27.b",
        "a:b",
        "µm",
        "_x000D_",
        "007",
    ),
]
SEEDED = settings(max_examples=20, derandomize=True, database=None, deadline=None)

letters = st.characters(exclude_categories=["Cs", "Cc", "Zl", "Zp", "Zs"], exclude_characters="\ufffe\uffff")
lemmas = st.sampled_from(AWKWARD) | st.text(letters, min_size=1, max_size=6)
word_lists = st.lists(lemmas, min_size=1, max_size=12, unique_by=lambda lemma: fold(lemma, "fr"))


def links_of(words, lang="fr", **changes):
    """A published link to *shore* for each word, with the word in its example."""
    rows = [
        {
            **{"lang": lang, "source": word_id(lang, fold(word, lang), "n"), "lemma": word, "pos": "n"},
            **{"synset": SHORE, "ili": "i86178", "gloss": "land by water", "confidence": 0.75, "count": 2},
            **{"method": "fused", "known": False, "review": "", "publish": True, "via": ["shore"]},
            **{"subsumer": FORMATION, "evidence": []},
            "examples": [
                {
                    "english": "a shore",
                    "translation": f"la {word} .",
                    "english_word": "shore",
                    "source_word": word,
                    "english_start": 2,
                    "source_start": 3,
                }
            ],
            **changes,
        }
        for word in words
    ]
    return pl.DataFrame(rows, LINKS)


def write_english(path, name, version, words):
    """WordNet's senses of these words as WN-LMF under other ids, `NAME-ILI`, with the hypernyms among them."""
    inventory = load_inventory()
    ilis = inventory.synsets.select("ili", "gloss", synset="id")
    senses = inventory.senses.filter(pl.col("lemma").is_in(words)).join(
        ilis, on="synset", maintain_order="left"
    )
    ids = {synset: f"{name}-{ili}" for synset, ili in senses.select("synset", "ili").rows()}
    above = inventory.relations.filter(pl.col("from").is_in(ids), pl.col("to").is_in(ids), type="hypernym")
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">',
        f'<LexicalResource><Lexicon id="{name}" version="{version}" label="t" language="en" email="" license="">',
    ]
    for n, ((lemma, pos), rows) in enumerate(senses.group_by("lemma", "pos", maintain_order=True)):
        lines.append(f'<LexicalEntry id="w{n}"><Lemma writtenForm={quoteattr(lemma)} partOfSpeech="{pos}"/>')
        lines += [f'<Sense id="s{n}-{synset}" synset="{ids[synset]}"/>' for synset in rows["synset"]]
        lines.append("</LexicalEntry>")
    for synset, ili, gloss in sorted(set(senses.select("synset", "ili", "gloss").rows())):
        lines.append(f'<Synset id="{ids[synset]}" ili="{ili}" partOfSpeech="{synset[-1]}">')
        lines.append(f"<Definition>{escape(gloss)}</Definition>")
        hypernyms = above.filter(pl.col("from") == synset)["to"]
        lines += [
            *(f'<SynsetRelation relType="hypernym" target="{ids[to]}"/>' for to in hypernyms),
            "</Synset>",
        ]
    path.write_text("\n".join([*lines, "</Lexicon></LexicalResource>"]), "utf-8")
    return path
