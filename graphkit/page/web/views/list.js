// The links, filtered and sorted. Each choice says how many links it would leave.

import { address, amended, go } from "../address.js";
import { html } from "../dom.js";
import { BANDS, FACETS, listed, orderNames, PARTS_OF_SPEECH, passing, statusesIn, tally, total } from "../filters.js";
import { decimal, languageName, number, say, text } from "../labels.js";
import { summary } from "../parts.js";
import { filterMenu, heading, paged, senseLink, state, wordLink } from "../pieces.js";
import { lemmaOf, linksIn } from "../standing.js";
import { describe } from "../wordnet.js";
import { leftOut } from "./absent.js";

// The order of review would open with the offensive senses.
const ORDER = summary.kind === "batch" ? "useful" : "confidence";

const VALUES = {
  status: () => [...Object.keys(summary.groups), ...summary.statuses].map((one) => [one, text(`status.${one}`)]),
  pos: () => PARTS_OF_SPEECH.map((pos) => [pos, text(`pos.${pos}`)]),
  lexname: (counts) =>
    [...counts.keys()]
      .filter(Boolean)
      .sort()
      .map((name) => [name, name]),
  core: () => ["yes", "no"].map((value) => [value, text(`filter.${value}`)]),
};

function facet(name, links, params) {
  const counts = tally(passing(links, { ...params, [name]: null }), FACETS[name]);
  if (params[name] && !counts.has(params[name]) && name === "lexname") counts.set(params[name], 0);
  const countOf = (value) => total(statusesIn(value).map((one) => counts.get(one)));
  const options = VALUES[name](counts)
    .filter(([value]) => countOf(value) || value === params[name])
    .map(([value, label]) => [value, `${label} (${number(countOf(value))})`]);
  return filterMenu(name, [["", `${text("filter.any")} (${number(total([...counts.values()]))})`], ...options]);
}

function bounds() {
  const steps = Array.from({ length: BANDS - 1 }, (_, at) => [String((at + 1) / BANDS), decimal((at + 1) / BANDS)]);
  return [filterMenu("min", [["", decimal(0)], ...steps]), filterMenu("max", [...steps, ["", text("filter.any")]])];
}

function filters(lang, params) {
  const links = linksIn(lang);
  const reverse = (event) => go(amended({ reverse: event.target.checked && "1", page: null }), { stay: true });
  const box = html("input", {
    type: "checkbox",
    checked: Boolean(params.reverse),
    "data-key": "reverse",
    change: reverse,
  });
  return html(
    "div",
    { class: "filters" },
    Object.keys(FACETS).map((name) => facet(name, links, params)),
    !summary.blind && bounds(),
    filterMenu(
      "sort",
      orderNames().map((name) => [name, text(`order.${name}`)]),
      ORDER,
    ),
    html("label", { class: "tick" }, box, say("filter.reverse")),
  );
}

function row(link) {
  return html(
    "li",
    {},
    html(
      "span",
      { class: "lemma" },
      wordLink(link.word, lemmaOf(link)),
      " ",
      html("small", {}, say(`pos.${link.word.pos}`)),
    ),
    senseLink(link.synset, link.lang),
    html("span", { class: "faint" }, !summary.blind && say("list.seen", link)),
    state(link),
  );
}

export async function listView({ lang, params }) {
  const links = listed(lang, { sort: ORDER, ...params });
  const { shown, pager } = paged(links);
  await describe(shown.map((link) => link.synset));
  const title = text("list.links", { count: links.length });
  const review = address("review", { ...params, page: null, all: "1" });
  return {
    title,
    content: [
      html(
        "div",
        { class: "head" },
        heading(title, summary.kind !== "batch" && [" ", html("small", {}, languageName(lang))]),
        links.length > 0 && html("a", { class: "button main", href: review }, say("list.review")),
      ),
      leftOut(lang) > 0 && html("p", { class: "notice" }, say("absent.left_out", { count: leftOut(lang) })),
      filters(lang, params),
      links.length > 0 && html("ul", { class: "card rows" }, shown.map(row)),
      pager,
    ],
  };
}
