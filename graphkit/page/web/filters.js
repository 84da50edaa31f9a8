// Which links a list has, and in what order. The address's parameters say so.

import { summary } from "./parts.js";
import { lemmaOf, linksIn, statusOf } from "./standing.js";

export const PARTS_OF_SPEECH = ["n", "v", "a", "r"];
export const BANDS = 10;

export const bandOf = (link) => Math.min(BANDS - 1, Math.floor(BANDS * link.confidence + 1e-9));
export const statusesIn = (name) => (Object.hasOwn(summary.groups, name) ? summary.groups[name] : [name]);

// The filters that choose among values: each gives a link's.
export const FACETS = {
  status: statusOf,
  pos: (link) => link.word.pos,
  lexname: (link) => link.synset.lexname,
  core: (link) => (link.synset.core ? "yes" : "no"),
};

const ORDERS = {
  useful: null, // as the links stand
  confidence: (link) => -link.confidence,
  count: (link) => -link.count,
  lemma: lemmaOf,
  status: (link) => summary.statuses.indexOf(statusOf(link)),
  pos: (link) => PARTS_OF_SPEECH.indexOf(link.word.pos),
  lexname: (link) => link.synset.lexname ?? "",
  core: (link) => -link.synset.core,
};

export const orderNames = () =>
  Object.keys(ORDERS).filter((name) => !(summary.blind && ["confidence", "count"].includes(name)));

// With `asWritten`, a link also passes by the status that it had before the page's own steps.
export function passing(links, params, asWritten = false) {
  let left = links;
  for (const [name, valueIn] of Object.entries(FACETS).filter(([name]) => params[name])) {
    const wanted = name === "status" ? statusesIn(params.status) : [params[name]];
    const passedOnce = (link) => asWritten && name === "status" && wanted.includes(link.review || link.status);
    left = left.filter((link) => wanted.includes(valueIn(link)) || passedOnce(link));
  }
  const [min, max] = [Number(params.min) || 0, Number(params.max) || 1];
  if (min === 0 && max === 1) return left;
  return left.filter(({ confidence }) => confidence !== null && confidence >= min && (confidence < max || max === 1));
}

export function listed(lang, params, asWritten = false) {
  let links = passing(linksIn(lang), params, asWritten);
  const keyOf = Object.hasOwn(ORDERS, params.sort) && ORDERS[params.sort];
  if (keyOf) {
    const { compare } = new Intl.Collator([lang, "en"]);
    const keyed = links.map((link) => [keyOf(link), link]);
    keyed.sort(([one], [other]) => (typeof one === "string" ? compare(one, other) : one - other));
    links = keyed.map(([, link]) => link);
  }
  return params.reverse ? links.reverse() : links;
}

// How many of the items have each value.
export function tally(items, valueIn) {
  const counts = new Map();
  for (const item of items) {
    const value = valueIn(item);
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return counts;
}

export const total = (values) => values.reduce((sum, value) => sum + (value ?? 0), 0);
