// The words, synsets and links as graphkit wrote them, as objects that point to one another.
// There may be a quarter of a million, so nothing is indexed or unpacked until it is asked for.

import { readPart, rowOf, summary } from "./parts.js";

export const tables = await readPart("core");

function rowsWith(column, value) {
  const rows = [];
  for (let row = column.indexOf(value); row >= 0; row = column.indexOf(value, row + 1)) rows.push(row);
  return rows;
}

export const wordId = ({ lang, lemma, pos }) => `${lang}:${lemma}:${pos}`;
export const isTarget = (word) => word.lang === summary.target;
export const linkAt = (row) => links[tables.links.order[row]];

// `size` counts its links, or an English word's senses. One that a reviewer has added has no `row`.
class Word {
  #links;

  constructor(lang, lemma, pos, row) {
    this.lang = lang;
    this.lemma = lemma;
    this.pos = pos;
    this.row = row;
  }

  get id() {
    return wordId(this);
  }

  get count() {
    return tables.words.count[this.row] ?? 0;
  }

  get size() {
    return tables.words.size[this.row];
  }

  get leftOut() {
    return tables.words.leftOut[this.row] ?? 0;
  }

  // An English word's, the commonest first.
  get senses() {
    return (tables.words.senses[this.row] ?? []).map((row) => synsets[row]);
  }

  // A source word's own; or those that came through an English word.
  get links() {
    if (isTarget(this)) return this.senses.flatMap((sense) => sense.links.filter((link) => link.via.includes(this)));
    this.#links ??= rowsWith(tables.links.word, this.row).map(linkAt);
    return this.#links;
  }
}

// It has its `gloss`, `lemmas` and so on once `describe` has read them.
class Synset {
  #links;

  constructor(row) {
    this.row = row;
    this.id = tables.synsets.id[row];
    this.ili = tables.synsets.ili[row];
    this.name = tables.synsets.name[row];
    this.pos = tables.synsets.pos[row];
    this.lexname = tables.synsets.lexname[row];
    this.core = tables.synsets.core[row];
  }

  get links() {
    this.#links ??= rowsWith(tables.links.synset, this.row).map(linkAt);
    return this.#links;
  }
}

// One that a reviewer has `added` has no `row`.
class Link {
  constructor(word, synset, row) {
    this.word = word;
    this.lang = word.lang;
    this.synset = synset;
    this.row = row;
    this.added = row === undefined;
    this.confidence = tables.links.confidence[row] ?? null;
    this.count = tables.links.count[row] ?? 0;
    this.status = tables.links.status[row] ?? "candidate"; // before any review
    this.review = tables.links.review[row] ?? "";
    this.audit = tables.links.audit?.[row];
  }

  get via() {
    return (tables.links.via[this.row] ?? []).map((row) => words[row]);
  }
}

export const words = tables.words.lemma.map(
  (lemma, row) => new Word(tables.words.lang[row], lemma, tables.words.pos[row], row),
);
export const synsets = tables.synsets.id.map((_, row) => new Synset(row));
// In the order of review. They are made in that order too, since lists then pass over them much faster.
export const links = [];
const rowsInOrder = new Int32Array(tables.links.order.length);
tables.links.order.forEach((place, row) => {
  rowsInOrder[place] = row;
});
for (const row of rowsInOrder)
  links.push(new Link(words[tables.links.word[row]], synsets[tables.links.synset[row]], row));

// Maps, because a word may be spelled "constructor" or "__proto__".
const found = { words: new Map(), synsets: new Map() };

export function wordWithId(id = "") {
  if (!found.words.has(id)) {
    const alike = rowsWith(tables.words.lemma, id.split(":").slice(1, -1).join(":")).map((row) => words[row]);
    found.words.set(
      id,
      alike.find((word) => word.id === id),
    );
  }
  return found.words.get(id);
}

// By its id, its ILI or its name, which all have a digit.
export function synsetNamed(name = "") {
  if (/\d/.test(name) && !found.synsets.has(name)) {
    // WordNet's own tools call some adjectives satellites.
    const plain = name
      .trim()
      .toLowerCase()
      .replaceAll(" ", "_")
      .replace(/(\d-)s$/, "$1a")
      .replace(/\.s(\.\d+)$/, ".a$1");
    const rows = ["id", "ili", "name"].flatMap((column) =>
      [name.trim(), plain].map((one) => tables.synsets[column].indexOf(one)),
    );
    found.synsets.set(name, synsets[rows.find((row) => row >= 0)]);
  }
  return found.synsets.get(name);
}

export const linkOf = (word, synset) => word?.links.find((link) => link.synset === synset);

// For a link that a reviewer makes. It has no evidence, and its word may be new too.
export function addLink({ lang, lemma }, synset) {
  const id = wordId({ lang, lemma, pos: synset.pos });
  if (!wordWithId(id)) {
    words.push(new Word(lang, lemma, synset.pos));
    found.words.set(id, words.at(-1));
  }
  const word = wordWithId(id);
  if (!linkOf(word, synset)) {
    const link = new Link(word, synset);
    for (const list of [word.links, synset.links, links]) list.push(link);
  }
  return linkOf(word, synset);
}

export function describe(some) {
  return Promise.all(some.map(async (synset) => Object.assign(synset, await rowOf("glosses", synset.row))));
}

// The English words that a source word is aligned to, each with how often.
export async function targetSetOf(word) {
  const { targets, counts } = word.row === undefined ? {} : await rowOf("targets", word.row);
  return new Map((targets ?? []).map((row, at) => [words[row], counts[at]]));
}

// A link's evidence, subsumer and examples.
export async function detailsOf(link) {
  const [details] = await Promise.all([link.added ? {} : rowOf("details", link.row), describe([link.synset])]);
  const examples = (details.examples ?? []).map(async ([target, source, ...edges]) => {
    const [english, translation] = await Promise.all([target, source].map((row) => rowOf("sentences", row)));
    const spans = { targetSpan: edges.slice(0, 2), sourceSpan: edges.slice(2) };
    return { english: english.text, translation: translation.text, document: english.document, ...spans };
  });
  return {
    evidence: details.evidence ? details.evidence.split("|") : [],
    subsumer: synsets[details.subsumer],
    examples: await Promise.all(examples),
  };
}
