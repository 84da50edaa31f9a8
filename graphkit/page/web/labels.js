// The page's own wording, in the language that the reader chose.

import { direction, html } from "./dom.js";
import { summary } from "./parts.js";
import { keep, kept } from "./storage.js";

const voice = {};

export const spokenLanguage = () => voice.lang;

function use(lang) {
  voice.lang = lang;
  voice.labels = { ...summary.labels.en, ...summary.labels[lang] };
  voice.plurals = new Intl.PluralRules([lang, "en"]);
  voice.numbers = new Intl.NumberFormat([lang, "en"]);
  voice.decimals = new Intl.NumberFormat([lang, "en"], { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  voice.shares = new Intl.NumberFormat([lang, "en"], { style: "percent" });
  voice.languages = new Intl.DisplayNames([lang, "en"], { type: "language" });
  document.documentElement.lang = lang;
  document.documentElement.dir = direction(text("action.accept") + text("nav.review"));
}

export function speak(lang) {
  keep("labels", lang);
  use(lang);
}

export const number = (value) => voice.numbers.format(value);
// Rounded down, so that a link of 0.499 does not look as if it had reached 0.5.
export const decimal = (value) => voice.decimals.format(Math.floor(100 * value + 1e-9) / 100);
export const percent = (share) => voice.shares.format(share);
export const languageName = (lang) => voice.languages.of(lang);
export const hasLabel = (name) => Object.hasOwn(voice.labels, name);

// A label as children for an element. Its blanks take numbers, texts or elements, and `count` picks its plural.
export function say(name, values = {}) {
  const label = voice.labels[name];
  const form = typeof label === "string" ? label : (label[voice.plurals.select(values.count)] ?? label.other);
  // One that is left in English keeps its own direction among labels that run from the right.
  const isolated =
    document.dir === "rtl" && !Object.hasOwn(summary.labels[voice.lang], name) ? `\u2066${form}\u2069` : form;
  return isolated.split(/\{(\w+)\}/).map((piece, at) => {
    const value = at % 2 ? values[piece] : piece;
    return typeof value === "number" ? number(value) : value;
  });
}

export const text = (name, values) => html("span", {}, say(name, values)).textContent;

// A team's own translation comes before the browser's language, which is often not the speaker's.
const browsers = navigator.languages.flatMap((tag) => [tag, tag.split("-")[0]]);
const own = summary.ownLabels.filter((lang) => lang in summary.languages || browsers.includes(lang));
use([kept("labels"), ...own, ...browsers, "en"].find((lang) => Object.hasOwn(summary.labels, lang)));
