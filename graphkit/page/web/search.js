// Find words as people type them: inflected, without their accents, or in another of the page's languages.

import { respelled, standing } from "./standing.js";
import { isTarget, tables, words } from "./wordnet.js";

// Accents, Arabic and Hebrew vowel points, and what cannot be seen.
const MARKS =
  /[\u0300-\u036f\u1dc0-\u1dff\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670]|[\u0640\u00ad\u200b\u200c\u200e\u200f\ufeff]/g;
// Letters that keyboards lack.
const PLAIN = {
  œ: "oe",
  æ: "ae",
  ß: "ss",
  ı: "i",
  ς: "σ",
  ø: "o",
  ł: "l",
  đ: "d",
  ɗ: "d",
  ɓ: "b",
  ƙ: "k",
  ƴ: "y",
  ŋ: "n",
  ɛ: "e",
  ɔ: "o",
  "’": "'",
  "‘": "'",
  ʼ: "'",
  "-": " ",
  "‐": " ",
  _: " ",
};
const UNPLAIN = new RegExp(Object.keys(PLAIN).join("|"), "g");

function folded(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(MARKS, "");
  return bare.replace(UNPLAIN, (letter) => PLAIN[letter]);
}

// One long text folds many times faster than its words do.
const allFolded = (texts) => folded(texts.join("\n")).split("\n");

const index = {};

export function prepareSearch() {
  if (index.size === words.length) return;
  index.size = words.length;
  index.words = [...words].sort((one, other) => other.count - one.count);
  index.lemmas = allFolded(index.words.map((word) => word.lemma));
  index.forms ??= allFolded(tables.forms.form);
}

// Words that are `named` by the query, each with the `form` that it was found by; and `others` that only look like
// it, as the lemma of a form that the corpus lacks does. The language's own come before other translations'.
export function search(query, lang) {
  prepareSearch();
  const typed = query.normalize("NFC").trim().replace(/\s+/g, " ");
  const [key, lower] = [folded(typed), typed.toLowerCase()];
  const [hits, stems, starting, containing] = [[], [], [], []];
  if (!key) return { named: [], others: [] };

  index.lemmas.forEach((lemma, at) => {
    const [start, word] = [lemma.indexOf(key), index.words[at]];
    if (lemma === key) hits.push({ word, rank: word.lemma.toLowerCase() === lower ? 0 : 2 });
    else if (start >= 0) (start ? containing : starting).push(word);
    else if (2 * lemma.length > key.length && key.startsWith(lemma)) stems.push(word);
  });
  for (let at = index.forms.indexOf(key); at >= 0; at = index.forms.indexOf(key, at + 1)) {
    const form = tables.forms.form[at];
    hits.push({ word: words[tables.forms.word[at]], form, rank: form === lower ? 1 : 3 });
  }
  for (const [link, form] of respelled()) {
    if (folded(form) === key) hits.push({ word: link.word, form, rank: 1 });
  }

  const isThere = (word) => word.count || word.leftOut || isTarget(word) || standing(word.links).length;
  const isForeign = (word) => word.lang !== lang && !isTarget(word);
  hits.sort((a, b) => a.rank - b.rank || isForeign(a.word) - isForeign(b.word) || b.word.count - a.word.count);
  const named = new Map();
  for (const hit of hits) if (isThere(hit.word) && !named.has(hit.word)) named.set(hit.word, hit);
  const others = stems.concat(starting, containing).filter((word) => isThere(word) && !named.has(word));
  return {
    named: [...named.values()],
    others: others.filter((word) => !isForeign(word)).concat(others.filter(isForeign)),
  };
}
