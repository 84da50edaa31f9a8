// Elements are made only here. A child that is a string becomes a text node, so no text is ever markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const show = (id, ...children) => document.getElementById(id).replaceChildren(...children.flat().filter(Boolean));

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const languageName = (lang) => new Intl.DisplayNames(["en"], { type: "language" }).of(lang);

// By most of its letters: an Arabic sentence may well start with a Latin name, which misleads dir="auto".
function direction(text) {
  const rightToLeft = text.match(/[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/gu);
  return 3 * (rightToLeft?.length ?? 0) > (text.match(/\p{L}/gu)?.length ?? 0) ? "rtl" : "ltr";
}

const word = (lemma, lang) => html("bdi", { lang, dir: direction(lemma) }, lemma);

// The sentence with the word marked, where it stands alone if it ever does: "art", and not "start".
function highlighted(text, form, lang) {
  const pattern = form.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/ /g, "\\s*");
  const found = text.match(new RegExp(`(?<![\\p{L}\\p{M}])${pattern}(?![\\p{L}\\p{M}])`, "u"))
    ?? text.match(new RegExp(pattern, "u"));
  const parts = found
    ? [text.slice(0, found.index), html("mark", {}, found[0]), text.slice(found.index + found[0].length)]
    : [text];
  return html("p", { lang, dir: direction(text) }, parts);
}
