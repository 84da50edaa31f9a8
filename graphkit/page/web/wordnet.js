// The words, synsets and links as graphkit wrote them, as objects that point to one another.

import { readPart, rowOf, rowsOf, summary } from "./parts.js";

export const tables = await readPart("core");
export const words = rowsOf(tables.words);
export const synsets = rowsOf(tables.synsets);
// In the order of review.
export const links = new Array(tables.links.word.length);

// Maps, because a word may be spelled "constructor" or "__proto__".
const wordsById = new Map();
const synsetsByName = new Map();

export const wordId = ({ lang, lemma, pos }) => `${lang}:${lemma}:${pos}`;
export const isTarget = (word) => word.lang === summary.target;
export const wordWithId = (id) => wordsById.get(id);
export const linkOf = (word, synset) => word?.links.find((link) => link.synset === synset);

function index(word) {
  word.id = wordId(word);
  word.links = [];
  word.count = 0;
  wordsById.set(word.id, word);
}

function connect(link) {
  for (const word of [link.word, ...link.via]) {
    word.links.push(link);
    word.count += link.count;
  }
  link.synset.links.push(link);
}

// By its id, its ILI or its name.
export function synsetNamed(name) {
  const key = name.trim().toLowerCase();
  // WordNet's own tools call some adjectives satellites.
  const plain = key.replace(/(\d-)s$/, "$1a").replace(/\.s(\.\d+)$/, ".a$1");
  const spellings = [key, plain, plain.replaceAll(" ", "_")];
  const found = spellings.map((one) => synsetsByName.get(one)).find(Boolean);
  return found ?? (/\d$/.test(key) ? synsets.find((one) => one.ili === key || spellings.includes(one.name)) : null);
}

// For a link that a reviewer makes. It has no evidence, and its word may be new too.
export function addLink({ lang, lemma }, synset) {
  const word = wordsById.get(wordId({ lang, lemma, pos: synset.pos })) ?? { lang, lemma, pos: synset.pos };
  if (!word.id) {
    index(word);
    words.push(word);
  }
  if (!linkOf(word, synset)) {
    links.push({ word, synset, via: [], count: 0, confidence: null, status: "candidate", review: "", added: true });
    connect(links.at(-1));
  }
  return linkOf(word, synset);
}

// A link's evidence, subsumer and examples.
export async function detailsOf(link) {
  const found = link.added ? {} : await rowOf("details", link.row);
  const examples = (found.examples ?? []).map(async ([pair, ...edges]) => ({
    ...(await rowOf("pairs", pair)),
    targetSpan: edges.slice(0, 2),
    sourceSpan: edges.slice(2),
  }));
  return {
    evidence: found.evidence ? found.evidence.split("|") : [],
    subsumer: synsets[found.subsumer],
    examples: await Promise.all(examples),
  };
}

words.forEach(index);
for (const synset of synsets) {
  synset.links = [];
  synsetsByName.set(synset.id.toLowerCase(), synset);
}
rowsOf(tables.links).forEach((link, row) => {
  link.row = row;
  link.word = words[link.word];
  link.synset = synsets[link.synset];
  link.via = link.via.map((at) => words[at]);
  links[link.order] = link;
  connect(link);
});
