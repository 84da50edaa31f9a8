// Elements are made only here. A child that is a string becomes a text node, so no text is ever markup.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/gu;

const present = (children) => children.flat(Infinity).filter(Boolean);

// An attribute that is a function is a listener. One that is false or missing is left out.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function show(id, ...children) {
  document.getElementById(id).replaceChildren(...present(children));
}

// By most of its letters: an Arabic sentence may well start with a Latin name, which misleads dir="auto".
export function direction(text) {
  const count = (pattern) => text.match(pattern)?.length ?? 0;
  return 3 * count(RIGHT_TO_LEFT) > count(/\p{L}/gu) ? "rtl" : "ltr";
}

// Text from the corpus or from a person, which keeps its own direction within a line.
export const quote = (text, lang) => html("bdi", { lang, dir: direction(text) }, text);

export const joined = (parts, between = ", ") => parts.map((part, at) => [at > 0 && between, part]);

// `options` has a value and a text for each. The `key` lets focus come back to it once it is drawn anew.
export function menu(key, options, chosen, choose) {
  return html(
    "select",
    { "data-key": key, change: (event) => choose(event.target.value) },
    options.map(([value, text]) => html("option", { value, selected: value === chosen }, text)),
  );
}
