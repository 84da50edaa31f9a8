// The core concepts, to find those that still lack a word.

import { html } from "../dom.js";
import { PARTS_OF_SPEECH, tally } from "../filters.js";
import { number, say, text } from "../labels.js";
import { summary } from "../parts.js";
import { aside, filterMenu, heading, paged, senseLink, wordList } from "../pieces.js";
import { isGap, isPublished, linksIn, wordsOf } from "../standing.js";
import { describe, synsets } from "../wordnet.js";
import { absent } from "./absent.js";

const STATES = ["missing", "worded", "known", "gap"];

// Each core concept, with which of STATES it is in.
export function coreConcepts(lang) {
  const known = new Set(summary.languages[lang].knownCore);
  const worded = new Set(
    linksIn(lang)
      .filter((link) => link.synset.core && isPublished(link))
      .map((link) => link.synset),
  );
  function stateOf(synset) {
    if (worded.has(synset)) return "worded";
    if (isGap(synset, lang)) return "gap";
    return known.has(synset.id) ? "known" : "missing";
  }
  return synsets.filter((synset) => synset.core).map((synset) => ({ synset, pos: synset.pos, state: stateOf(synset) }));
}

export async function conceptsView(where) {
  if (summary.kind === "batch") return absent(where);
  const { lang, params } = where;
  const all = coreConcepts(lang);
  const passing = (names) => all.filter((one) => names.every((name) => !params[name] || one[name] === params[name]));
  function choices(name, other, values, labels) {
    const counts = tally(passing([other]), (one) => one[name]);
    const options = values.map((value) => [value, `${text(`${labels}.${value}`)} (${number(counts.get(value) ?? 0)})`]);
    return filterMenu(name, [["", text("filter.any")], ...options]);
  }
  const concepts = passing(["state", "pos"]);
  const { shown, pager } = paged(concepts);
  await describe(shown.map((one) => one.synset));
  const rows = shown.map(({ synset, state }) => {
    const words = wordList(wordsOf(synset).filter((word) => word.lang === lang));
    return html(
      "li",
      {},
      senseLink(synset),
      html("span", { class: "end" }, words.length ? words : say(`concept.${state}`)),
    );
  });
  const title = text("concept.title", { count: concepts.length });
  return {
    title,
    content: [
      heading(title),
      aside(say("concept.help")),
      html(
        "div",
        { class: "filters" },
        choices("state", "pos", STATES, "concept"),
        choices("pos", "state", PARTS_OF_SPEECH, "pos"),
      ),
      rows.length > 0 && html("ul", { class: "card found concepts" }, rows),
      pager,
    ],
  };
}
