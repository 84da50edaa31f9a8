"use strict";
// The tables that report.py wrote, and search in them. Each table is an object of columns.

const data = JSON.parse(document.getElementById("data").textContent);
const summary = data.summary;
const POS = { n: "noun", v: "verb", a: "adjective", r: "adverb" };

function row(table, at) {
  return Object.fromEntries(Object.entries(table).map(([name, column]) => [name, column[at]]));
}

const total = (values) => values.reduce((sum, value) => sum + value, 0);

// A Map, because a word may be spelled "constructor" or "__proto__".
function push(map, key, value) {
  if (map.has(key)) map.get(key).push(value);
  else map.set(key, [value]);
}

const examplesOfLink = new Map();
data.examples.link.forEach((link, at) => push(examplesOfLink, link, at));

function linkAt(at) {
  const link = row(data.links, at);
  return {
    ...link,
    word: row(data.words, link.word),
    synset: row(data.synsets, link.synset),
    subsumer: link.subsumer === null ? null : row(data.synsets, link.subsumer),
    examples: (examplesOfLink.get(at) ?? []).map((example) => ({
      ...row(data.examples, example),
      ...row(data.pairs, data.examples.pair[example]),
    })),
  };
}

const wordId = (lang, lemma, pos) => `${lang}:${lemma}:${pos}`;
const lemmaOf = (id) => id.slice(id.indexOf(":") + 1, -2);

// Search ignores case, accents and Arabic or Hebrew vowel points.
function searchKey(text) {
  return text.normalize("NFD").toLowerCase().replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g, "")
    .replace(/ς/g, "σ").replace(/ı/g, "i").replace(/’/g, "'").trim();
}

// The words of one language and the English words that they came through, by id, the commonest first.
function entriesOf(lang) {
  const entries = new Map();
  function add(entryLang, lemma, pos, link) {
    const id = wordId(entryLang, lemma, pos);
    if (!entries.has(id)) {
      entries.set(id, { id, lang: entryLang, lemma, pos, key: searchKey(lemma), links: [], count: 0 });
    }
    entries.get(id).links.push(link);
    entries.get(id).count += data.links.count[link];
  }
  data.links.word.forEach((word, link) => {
    if (data.words.lang[word] !== lang) return;
    add(lang, data.words.lemma[word], data.words.pos[word], link);
    for (const lemma of data.links.via[link]) add(summary.english, lemma, data.words.pos[word], link);
  });
  return new Map([...entries].sort(([, one], [, two]) => two.count - one.count));
}

function hasForm(entry, key) {
  const forms = entry.lang === summary.english ? data.examples.english_word : data.examples.source_word;
  return entry.links.some((link) => examplesOfLink.get(link)?.some((at) => searchKey(forms[at]) === key));
}

// Whole words, then beginnings, then parts. Failing those, the inflected forms in the examples.
function search(entries, query) {
  const key = searchKey(query);
  const all = [...entries.values()];
  if (!key) return all.filter((entry) => entry.lang !== summary.english);
  const rank = (entry) => (entry.lemma === query ? 0 : entry.key === key ? 1 : entry.key.startsWith(key) ? 2 : 3);
  const found = all.filter((entry) => entry.key.includes(key)).sort((one, two) => rank(one) - rank(two));
  return found.length ? found : all.filter((entry) => entry.key[0] === key[0] && hasForm(entry, key));
}
