// The address says all that is on show, as in `#es/list?pos=n`. A word's is its id, as in `#es/es:banco:n`.

import { summary } from "./parts.js";

export const HOME = summary.kind === "batch" ? "review" : "overview";

const listeners = [];

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function place() {
  const [, lang, path, query] = location.hash.match(/^#?([^/?]*)\/?([^?]*)\??(.*)/s);
  const [name, params] = [decoded(path), Object.fromEntries(new URLSearchParams(query))];
  const [first] = Object.keys(summary.languages);
  return {
    lang: Object.hasOwn(summary.languages, lang) ? lang : first,
    view: lang && !Object.hasOwn(summary.languages, lang) ? "missing" : name.includes(":") ? "word" : name || HOME,
    name: name || HOME,
    params,
  };
}

// `name` is a view's, or a word's id.
export function address(name, params = {}, lang = place().lang) {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
  return `#${lang}/${encodeURIComponent(name).replaceAll("%3A", ":")}${query && `?${query}`}`;
}

// This place, with some of its parameters changed.
export const amended = (change) => address(place().name, { ...place().params, ...change });

export function wordAddress(word) {
  return address(word.id, {}, Object.hasOwn(summary.languages, word.lang) ? word.lang : undefined);
}

export const synsetAddress = (synset, lang) => address("synset", { id: synset.id }, lang);

// `how` may say to `replace` the current entry of the history, and to `stay` at this height and with this focus.
// A card that is `turned` keeps the focus, and a search that she is to `leave` loses it.
export function go(href, how = {}) {
  history[how.replace ? "replaceState" : "pushState"](null, "", href);
  for (const listener of listeners) listener(how);
}

export function onMove(listener) {
  listeners.push(listener);
  window.addEventListener("hashchange", () => listener({ followed: true }));
}
