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
const UNPLAIN = new RegExp(`[${Object.keys(PLAIN).join("").replace("-", "\\-")}]`, "g");

function folded(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(MARKS, "");
  return bare.replace(UNPLAIN, (letter) => PLAIN[letter]);
}

// Texts, folded and joined into lines. That folds and searches many times faster than each text alone would.
function indexOf(texts) {
  const lines = folded(`\n${texts.join("\n")}\n`);
  const breaks = new Int32Array(texts.length + 1);
  for (let row = 1; row < breaks.length; row++) breaks[row] = lines.indexOf("\n", breaks[row - 1] + 1);
  return { lines, breaks };
}

// The rows whose line has this part, which may begin or end with a line break.
function rowsIn({ lines, breaks }, part) {
  const rows = [];
  for (let at = lines.indexOf(part), row = 0; at >= 0; at = lines.indexOf(part, breaks[row + 1])) {
    for (let step = 1 << 20; step; step >>= 1) {
      if (row + step < breaks.length && breaks[row + step] <= at) row += step;
    }
    rows.push(row);
  }
  return rows;
}

const index = {};

export function prepareSearch() {
  if (index.size !== words.length) index.lemmas = indexOf(words.map((word) => word.lemma));
  index.size = words.length;
  index.forms ??= indexOf(tables.forms.form);
}

const wordsWith = (part) => rowsIn(index.lemmas, part).map((row) => words[row]);

// Each has a `rank`: the lemma as it was typed comes first, then a form, and then either without its accents.
function hitsFor(typed, key) {
  const lemmas = wordsWith(`\n${key}\n`).map((word) => ({ word, rank: word.lemma.toLowerCase() === typed ? 0 : 2 }));
  const forms = rowsIn(index.forms, `\n${key}\n`).map((row) => {
    const form = tables.forms.form[row];
    return { word: words[tables.forms.word[row]], form, rank: form === typed ? 1 : 3 };
  });
  const corrected = [...respelled()].filter(([, form]) => folded(form) === key);
  return [...lemmas, ...forms, ...corrected.map(([one, form]) => ({ word: one.word ?? one, form, rank: 1 }))];
}

// Groups of words: those that the key begins with, those that begin with it, and those that have it inside.
function lookAlikes(key) {
  const cuts = [1, 2, 3, 4].filter((cut) => 2 * cut < key.length);
  const isEverywhere = /^[\0-\u2e7f]{1,2}$/.test(key); // two letters are, but two Chinese characters are not
  return [
    cuts.flatMap((cut) => wordsWith(`\n${key.slice(0, -cut)}\n`)),
    wordsWith(`\n${key}`),
    isEverywhere ? [] : wordsWith(key),
  ];
}

// Words that are `named` by the query, each with the `form` that it was found by; and `others` that only look like
// it, as the lemma of a form that the corpus lacks does. The language's own come before other translations'.
export function search(query, lang) {
  prepareSearch();
  const typed = query.normalize("NFC").trim().replace(/\s+/g, " ").toLowerCase();
  const key = folded(typed);
  if (!key) return { named: [], others: [] };
  const isThere = (word) => word.row !== undefined || standing(word.links).length > 0;
  const isForeign = (word) => word.lang !== lang && !isTarget(word);
  const weight = (word) => (isForeign(word) ? -1 / (word.count + 1) : word.count);

  const named = new Map();
  for (const hit of hitsFor(typed, key).sort((a, b) => a.rank - b.rank || weight(b.word) - weight(a.word))) {
    if (isThere(hit.word) && !named.has(hit.word)) named.set(hit.word, hit);
  }
  const inOrder = (group) => group.map((word) => [weight(word), word]).sort((a, b) => b[0] - a[0]);
  const others = new Set(
    lookAlikes(key)
      .flatMap(inOrder)
      .map(([, word]) => word),
  );
  return { named: [...named.values()], others: [...others].filter((word) => isThere(word) && !named.has(word)) };
}
