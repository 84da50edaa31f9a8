"""Write the samples of stored data that `test_released.py` opens. Run it in an empty folder, with a release's graphkit:

    python tests/released/write.py NAME

`NAME.tar.xz` gets two workspaces, one with its graph embedded and one with it on Neo4j, and that server's content
as JSON. They stand on a made-up wordnet, so they hold nothing of Princeton's. A sample never changes once written.
"""

import json
import os
import runpy
import secrets
import sys
import tarfile
from pathlib import Path

import graphkit

CHECKOUT = Path(graphkit.__file__).parent.parent
# id: words, hypernym, definition
SYNSETS = {
    "thing": ("thing", "", "whatever there is"),
    "ground": ("ground", "thing", "a piece of the earth's surface"),
    "riverside": ("bank", "ground", "the ground that rises from a stream"),
    "shore": ("shore", "ground", "the ground where a lake or a sea ends"),
    "water": ("water", "thing", "what fills a lake"),
    "river": ("river", "water", "much water that flows one way"),
    "lake": ("lake", "water", "much water that stays"),
    "firm": ("firm", "thing", "people who trade together"),
    "lender": ("bank", "firm", "a firm that keeps and lends money"),
    "money": ("money", "thing", "what things are paid with"),
    "boat": ("boat", "thing", "a thing that carries people on water"),
    "child": ("child", "thing", "a young person"),
}
EVERYTHING = {
    "nodes": "MATCH (x) RETURN elementId(x) AS key, labels(x) AS labels, properties(x) AS properties",
    "edges": "MATCH (a)-[x]->(b) RETURN elementId(a) AS start, elementId(b) AS end, type(x) AS type, "
    "properties(x) AS properties",
    "constraints": "SHOW CONSTRAINTS YIELD createStatement",
    "indexes": "SHOW RANGE INDEXES YIELD createStatement, owningConstraint WHERE owningConstraint IS NULL",
}


def write_wordnet(path):
    lines = ['<LexicalResource><Lexicon id="toy" version="1" language="en">']
    for word in sorted({word for word, _, _ in SYNSETS.values()}):
        senses = (f'<Sense id="{word}-{id}" synset="{id}"/>' for id, row in SYNSETS.items() if row[0] == word)
        lines += [
            f'<LexicalEntry id="w-{word}"><Lemma writtenForm="{word}" partOfSpeech="n"/>',
            *senses,
            "</LexicalEntry>",
        ]
    for id, (_, hypernym, definition) in SYNSETS.items():
        above = f'<SynsetRelation relType="hypernym" target="{hypernym}"/>' * bool(hypernym)
        lines.append(
            f'<Synset id="{id}" partOfSpeech="n"><Definition>{definition}</Definition>{above}</Synset>'
        )
    path.write_text("\n".join([*lines, "</Lexicon></LexicalResource>"]))
    return path


def fill(workspace, folder):
    for lang in ("en", "fr"):
        lines = (CHECKOUT / f"examples/shore.{lang}").read_text("utf-8").splitlines(keepends=True)
        (folder / f"shore.{lang}").write_text("".join(lines[:60]), "utf-8")
    for name, text in {"given.en": "the boat", "given.es": "barca la", "links": "0-1 1-0"}.items():
        (folder / name).write_text(text + "\n")
    workspace.load(folder / "shore.en", folder / "shore.fr", wordnet=write_wordnet(folder / "toy.xml"))
    workspace.load(folder / "given.en", folder / "given.es", alignments=[folder / "links"])
    workspace.tag(min_ic=1)
    workspace.induce(min_count=1, disjoint=True)
    with workspace.review("fr") as review:
        review.accept("berge", "riverside", note="a synonym of rive")
        review.reject("rive", "shore")
        review.correct("argent", "Argent", pos="n")
        review.add_synset("estran", "shore", "partie du littoral")
    workspace.describe_wordnet("fr", title="Les rives", id="rives")
    if workspace.status()["store"] == "embedded":
        workspace.rows("ALTER TABLE LINKED_TO ADD note STRING", write=True)
        workspace.rows("CREATE REL TABLE SEE(FROM SourceWord TO Synset, why STRING)", write=True)
    rive = "MATCH (w:SourceWord {id: 'fr:rive:n'})-[l:LINKED_TO]->(s:Synset {id: 'riverside'})"
    workspace.rows(f"{rive} SET l.note = 'checked' CREATE (w)-[:SEE {{why: 'steep'}}]->(s)", write=True)
    workspace.export()


def main(name):
    folder, password = Path.cwd(), os.environ.setdefault("NEO4J_PASSWORD", secrets.token_hex(12))
    with graphkit.Workspace("embedded") as workspace:
        fill(workspace, folder)
    server = runpy.run_path(str(CHECKOUT / "scripts/neo4j_server.py"))["Server"](folder / "server", password)
    try:
        server.start()
        with graphkit.Workspace("neo4j", neo4j=server.uri) as workspace:
            fill(workspace, folder)
            content = {part: workspace.rows(query) for part, query in EVERYTHING.items()}
    finally:
        server.stop()
    Path("neo4j.json").write_text(json.dumps(content))
    with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz"), "w:xz") as archive:
        for part in ("embedded", "neo4j", "neo4j.json"):
            archive.add(part)


if __name__ == "__main__":
    main(sys.argv[1])
