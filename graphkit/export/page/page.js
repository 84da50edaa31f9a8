// The page itself. Only what is on show has elements, so it is as quick with many links as with few.

const SHOWN = { results: 60, links: 20 };
const languages = Object.keys(summary.titles);
const searchBox = document.getElementById("search");
const view = { lang: null, entries: new Map(), found: [], entry: null };

function showLanguage(lang) {
  view.lang = lang;
  view.entries = entriesOf(lang);
  const ofLanguage = (rows, name) => total(rows.filter((found) => found.lang === lang).map((found) => found[name]));
  const figures = {
    "sentence pairs": ofLanguage(summary.sides, "sentences"),
    words: ofLanguage(summary.byPos, "words"),
    links: ofLanguage(summary.byBin, "links"),
    published: ofLanguage(summary.byBin, "published"),
    reviewed: ofLanguage(summary.byPos, "reviewed"),
  };
  const corpora = summary.sides.filter((side) => side.lang === lang).map((side) => side.corpus);
  document.title = summary.titles[lang];
  show("title", summary.titles[lang]);
  show("subtitle", `${languageName(lang)} words from `, html("bdi", {}, corpora.join(", ")),
    `, linked to ${summary.inventory} by the ${summary.method} method`);
  show("figures", Object.entries(figures).map(([name, value]) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, number(value)))));
  show("languages", languages.length > 1 && languages.map((other) =>
    html("button", { "aria-pressed": other === lang, click: () => switchTo(other) }, languageName(other))));
  show("plots", confidencePlot(lang), coveragePlot(lang), vocabularyPlot(lang), corePlot(lang));
}

function switchTo(lang) {
  showLanguage(lang);
  find();
}

function find() {
  view.found = search(view.entries, searchBox.value);
  const more = view.found.length > SHOWN.results ? `, of which the first ${SHOWN.results} are listed` : "";
  show("found", counted(view.found.length, "word") + more);
  showEntry(view.found[0]);
}

// The address names the word, so that Back works and a word can be bookmarked.
function open(id) {
  if (!view.entries.has(id)) return;
  showEntry(view.entries.get(id));
  location.hash = `${view.lang}/${encodeURIComponent(id)}`;
}

function followAddress() {
  const [lang, id] = location.hash.slice(1).split("/");
  if (lang !== view.lang) switchTo(languages.includes(lang) ? lang : languages[0]);
  const entry = id && view.entries.get(decodeURIComponent(id));
  if (entry) showEntry(entry);
}

function showEntry(entry, limit = SHOWN.links) {
  view.entry = entry;
  show("results", view.found.slice(0, SHOWN.results).map((found) => html("li", {},
    html("button", { "aria-current": found === entry, click: () => open(found.id) },
      word(found.lemma, found.lang), html("small", {}, `${found.lang} ${POS[found.pos]}`),
      html("span", {}, number(found.count))))));
  if (!entry) return show("entry", html("p", { class: "nothing" }, "No linked word is spelled so."));
  const isRejected = (at) => data.links.review[at] === "rejected";
  const order = [...entry.links].sort((one, two) => isRejected(one) - isRejected(two));
  const links = order.slice(0, limit).map(linkAt);
  show("entry",
    html("h2", {}, word(entry.lemma, entry.lang),
      html("small", {}, `${languageName(entry.lang)} ${POS[entry.pos]}, ${counted(order.length, "link")}`)),
    neighbourhood(entry, links, open),
    links.map((link) => linkSection(entry, link)),
    order.length > limit &&
      html("button", { class: "more", click: () => showEntry(entry, limit + 5 * SHOWN.links) }, "More links"));
}

function linkSection(entry, link) {
  const wordButton = (lemma, lang) =>
    html("button", { class: "word", click: () => open(wordId(lang, lemma, entry.pos)) }, word(lemma, lang));
  const badges = [link.publish && "published", link.known && "known", link.review].filter(Boolean);
  return html("section", { class: `link ${standing(link)}` },
    html("h3", {},
      entry.lang === summary.english && wordButton(link.word.lemma, link.word.lang),
      html("bdi", {}, link.synset.name), html("code", {}, link.synset.id),
      badges.map((badge) => html("span", { class: `badge ${badge}` }, badge)),
      html("span", { class: "confidence", title: "Confidence" },
        html("i", {}, html("i", { style: `width: ${percent(link.confidence)}` })), link.confidence.toFixed(2))),
    html("p", { class: "gloss", dir: direction(link.synset.gloss) }, link.synset.gloss),
    html("p", { class: "evidence" },
      link.count ? `Tagged ${counted(link.count, "time")}`
        : link.evidence.startsWith("dictionary") ? "Glossed" : "Made in review",
      link.via.map((lemma, at) => [at ? ", " : " through ", wordButton(lemma, summary.english)]),
      link.subsumer && `, under ${link.subsumer.name}`),
    link.evidence && html("p", { class: "evidence weights", title: "What each kind of evidence gave, in log odds" },
      weights(link.evidence)),
    link.examples.map((example) => html("div", { class: "example" },
      highlighted(example.english, example.english_word, summary.english),
      highlighted(example.translation, example.source_word, link.word.lang),
      example.document && html("p", { class: "evidence" }, example.document))));
}

// "sense: prior +1.6, sense: context +0.9, link: word +0.2", with each level named once.
function weights(evidence) {
  const levels = new Map();
  for (const item of evidence.split(", ")) push(levels, ...item.split(": "));
  const headings = {
    name: "Chance that the name means this", held: "Held until reviewed", dictionary: "From the dictionary",
  };
  return [...levels].map(([level, gave]) => html("span", {}, `${headings[level] ?? `For the ${level}`}: ${gave.join(", ")}`));
}

searchBox.addEventListener("input", find);
searchBox.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = step && !event.isComposing && view.found.slice(0, SHOWN.results)[view.found.indexOf(view.entry) + step];
  if (!next) return;
  event.preventDefault();
  showEntry(next);
  document.querySelector("[aria-current=true]").scrollIntoView({ block: "nearest" });
});
window.addEventListener("hashchange", followAddress);

const allLinks = total(summary.byBin.map((bin) => bin.links));
show("footer", "Made by graphkit. ", allLinks > data.links.word.length &&
  `Search covers the best ${number(data.links.word.length)} of ${counted(allLinks, "link")}; the .links.tsv files have all.`);
followAddress();
