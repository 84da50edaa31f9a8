// What stands round every view: the search box, the menus, and any warning that work is at risk.

import { address, go, HOME, place, synsetAddress, wordAddress } from "./address.js";
import { html, menu, quote, show } from "./dom.js";
import { saveFile } from "./file.js";
import { languageName, number, say, speak, spokenLanguage, text } from "./labels.js";
import { changed, unsavedSteps } from "./log.js";
import { summary } from "./parts.js";
import { search } from "./search.js";
import { server } from "./server.js";
import { storage } from "./storage.js";
import { synsetNamed } from "./wordnet.js";

const TABS = summary.kind === "batch" ? ["review", "list", "work"] : ["overview", "review", "list", "work"];

export function titleOf(lang) {
  return summary.languages[lang].title || text("page.title", { language: languageName(lang) });
}

function type(event) {
  go(address("search", { q: event.target.value }), { replace: place().view === "search" });
}

// Enter opens what the query names, and never a word that only looks like it.
function open(event) {
  event.preventDefault();
  const [synset, [hit]] = [synsetNamed(box.value), search(box.value, place().lang).named];
  if (synset || hit) go(synset ? synsetAddress(synset) : wordAddress(hit.word), { leave: true });
}

// It is made once, so that typing in it is never interrupted.
const box = html("input", {
  id: "search",
  type: "search",
  dir: "auto",
  autocomplete: "off",
  autocapitalize: "off",
  spellcheck: "false",
  enterkeyhint: "go",
  "data-shortcut": "/",
  input: type,
});

export const isTyping = () => document.activeElement === box;

function switchTo(lang) {
  const { name, params } = place();
  // A card, or a page of a list, means nothing in another language.
  const kept = { ...params, page: null, word: null, synset: null };
  go(address(name === "examples" ? HOME : name, kept, lang), { stay: true });
}

function languageMenu(lang) {
  const options = Object.keys(summary.languages).map((one) => [one, languageName(one)]);
  if (options.length < 2 || summary.kind === "batch") return null;
  const label = html("span", { class: "unseen" }, say("nav.language"));
  return html("label", {}, label, menu("language", options, lang, switchTo));
}

function tabs(view) {
  const unsaved = summary.kind === "explore" ? 0 : unsavedSteps().length;
  const count = html("span", { class: "count", title: text("work.unsaved", { count: unsaved }) }, number(unsaved));
  const links = TABS.map((name) => {
    const attributes = { href: address(name), "aria-current": name === view && "page", "data-key": `tab ${name}` };
    const label = name === "work" && summary.kind !== "explore" ? "nav.save" : `nav.${name}`;
    return html("a", attributes, say(label), name === "work" && unsaved > 0 && count);
  });
  return html("nav", { "aria-label": text("nav.title") }, links);
}

function labelMenu() {
  const ownName = (lang) => new Intl.DisplayNames([lang, "en"], { type: "language" }).of(lang);
  const options = Object.keys(summary.labels).map((lang) => [lang, ownName(lang)]);
  function choose(lang) {
    speak(lang);
    changed();
  }
  return html("label", {}, say("nav.labels"), menu("labels", options, spokenLanguage(), choose));
}

// The wordnet's licence asks for it, wherever its definitions are copied.
function notice() {
  const words = html("p", { lang: "en", dir: "ltr" }, summary.notice);
  return html("details", {}, html("summary", {}, say("page.notice", { inventory: summary.inventoryName })), words);
}

function warning() {
  if (summary.kind !== "explore") return !storage.works && say("warning.storage");
  if (server.trouble === null) return null;
  const said = server.trouble ? say("warning.refused", { reason: quote(server.trouble) }) : say("warning.server");
  return [said, " ", say(storage.works ? "warning.kept" : "warning.not_kept")];
}

// A warning is drawn only when it changes, or a screen reader would repeat it at each step.
function warn() {
  const said = warning();
  const save = html("button", { type: "button", click: saveFile }, say("work.save"));
  const notice = said && html("p", { class: "notice warning" }, html("span", {}, said), " ", save);
  if (document.getElementById("warnings").textContent !== (notice?.textContent ?? "")) show("warnings", notice);
}

export function drawFrame({ lang, view, params }) {
  const query = view === "search" ? (params.q ?? "") : "";
  if (box.value !== query) box.value = query;
  warn();
  // Most moves change nothing here, and each letter of a search is a move.
  const shown = String([lang, spokenLanguage(), TABS.indexOf(view), unsavedSteps().length]);
  if (shown === document.body.dataset.shown) return;
  document.body.dataset.shown = shown;
  box.placeholder = text("search.hint");
  box.setAttribute("aria-label", text("search.label"));
  show("brand", html("a", { href: address(HOME), "data-key": "home" }, quote(titleOf(lang))));
  show("language", languageMenu(lang));
  show("tabs", tabs(view));
  show("footer", html("span", {}, say("page.made")), labelMenu(), notice());
}

export function buildFrame() {
  const form = html("form", { role: "search", submit: open, "data-keys": true }, box);
  show("header", html("div", { id: "brand" }), form, html("div", { id: "language" }), html("div", { id: "tabs" }));
  window.addEventListener("beforeunload", (event) => {
    if (!storage.works && unsavedSteps().length) event.preventDefault();
  });
}
