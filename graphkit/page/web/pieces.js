// Small things that several views show.

import { amended, go, place, synsetAddress, wordAddress } from "./address.js";
import { direction, html, joined, menu, quote } from "./dom.js";
import { decimal, languageName, number, say, text } from "./labels.js";
import { summary } from "./parts.js";
import { statusOf } from "./standing.js";
import { wordId, wordWithId } from "./wordnet.js";

const PAGE = 100; // rows

// It takes the focus when the reader arrives.
export const heading = (...children) => html("h1", { tabindex: -1 }, children);
export const aside = (...children) => html("p", { class: "faint" }, children);
export const badge = (status) => html("span", { class: `badge ${status}` }, say(`status.${status}`));
export const personName = (name) => (name ? quote(name) : say("team.unnamed"));
export const kindOf = (word) => say("word.kind", { language: languageName(word.lang), pos: say(`pos.${word.pos}`) });

export const wordLink = (word, lemma = word.lemma) => html("a", { href: wordAddress(word) }, quote(lemma, word.lang));

// Each has a `lang` and a `lemma`. It is a link if the page has its `word`.
export function wordList(some) {
  return joined(some.map(({ lang, lemma, word }) => (word ? wordLink(word, lemma) : quote(lemma, lang))));
}

// With spaces, so that a long one can break between its words.
export const nameOf = (synset) => synset.name.replaceAll("_", " ");
export const synsetLink = (synset, lang) => html("a", { href: synsetAddress(synset, lang) }, quote(nameOf(synset)));
export const gloss = (synset) => quote(synset.gloss, synset.lemmas ? summary.glossed : undefined);

// The wordnet's own words for a synset.
export function synonyms({ lemmas, pos }) {
  const lang = summary.target;
  const find = (lemma) => wordWithId(wordId({ lang, lemma: lemma.toLowerCase(), pos }));
  return wordList(lemmas.map((lemma) => ({ lang, lemma, word: find(lemma) })));
}

// A synset in a line of a list.
export function senseLink(synset, lang) {
  const names = quote(synset.lemmas?.slice(0, 3).join(", ") || synset.name, summary.target);
  return html("span", { class: "sense" }, html("a", { href: synsetAddress(synset, lang) }, names), " ", gloss(synset));
}

// A link's status and confidence. An audit shows only the reviewer's own verdict.
export function state(link) {
  const status = statusOf(link);
  return html(
    "span",
    { class: "state" },
    !(summary.blind && status === "candidate") && badge(status),
    link.confidence !== null && html("span", {}, say("link.confidence", { confidence: decimal(link.confidence) })),
  );
}

// The tagged word is known by its place, which counts characters as Python does.
function sentence(whole, [start, end], lang) {
  const letters = [...whole];
  const cut = (from, to) => letters.slice(from, to).join("");
  const parts = start === null ? whole : [cut(0, start), html("mark", {}, cut(start, end)), cut(end)];
  return html("p", { lang, dir: direction(whole) }, parts);
}

export function example(found, lang) {
  return html(
    "li",
    { class: "example" },
    sentence(found.translation, found.sourceSpan, lang),
    sentence(found.english, found.targetSpan, summary.target),
    found.document && aside(quote(found.document)),
  );
}

// The items on the page that the address names, and a way to all the others.
export function paged(items, size = PAGE) {
  const pages = Math.max(1, Math.ceil(items.length / size));
  const page = Math.min(pages, Math.max(1, Number.parseInt(place().params.page, 10) || 1));
  const turn = (to, label) =>
    to >= 1 && to <= pages && html("a", { class: "button", href: amended({ page: to }) }, say(label));
  const ranges = Array.from({ length: pages }, (_, at) => [
    at + 1,
    `${number(at * size + 1)}–${number(Math.min(items.length, (at + 1) * size))}`,
  ]);
  const choice = html(
    "label",
    {},
    say("list.rows"),
    menu("page", ranges, page, (to) => go(amended({ page: to }))),
  );
  const pager = html(
    "nav",
    { class: "pager", "aria-label": text("list.pages") },
    turn(page - 1, "list.previous"),
    choice,
    turn(page + 1, "list.next"),
  );
  return { shown: items.slice((page - 1) * size, page * size), pager: pages > 1 && pager };
}

// A menu that sets one parameter of the address.
export function filterMenu(name, options, fallback = "") {
  const choose = (value) => go(amended({ [name]: value, page: null }), { stay: true });
  return html("label", {}, say(`filter.${name}`), menu(name, options, place().params[name] ?? fallback, choose));
}
