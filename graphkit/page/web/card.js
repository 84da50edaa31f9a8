// A link, with all that a judge needs to see and can do.

import { addNote, addWord, chooseSense, correctLemma, decide, define, markGap } from "./actions.js";
import { address } from "./address.js";
import { html, quote } from "./dom.js";
import { explanation, heldBecause } from "./evidence.js";
import { languageName, say } from "./labels.js";
import { summary } from "./parts.js";
import {
  aside,
  example,
  gloss,
  kindOf,
  personName,
  state,
  synonyms,
  synsetLink,
  wordLink,
  wordList,
} from "./pieces.js";
import { isGap, isMyGap, lemmaOf, myOpinion, opinionsOn, statusOf, wordsOf, writingsOn } from "./standing.js";
import { detailsOf } from "./wordnet.js";

// The terminal's review has the same keys.
const KEYS = {
  accept: "a",
  reject: "r",
  clear: "c",
  sense: "s",
  correct: "l",
  add: "w",
  note: "t",
  define: "d",
  gap: "g",
  undo: "u",
  skip: "k",
  back: "j",
};

export const linkParams = (link) => ({ word: link.word.id, synset: link.synset.id });

// `scope` tells it from the same button on another card.
export function actionButton(name, click, { scope = "", pressed, label = name } = {}) {
  const attributes = {
    type: "button",
    class: name,
    click,
    "data-key": `${scope} ${name}`,
    "data-shortcut": KEYS[name],
  };
  return html(
    "button",
    { ...attributes, "aria-keyshortcuts": KEYS[name], "aria-pressed": pressed === undefined ? null : String(pressed) },
    say(`action.${label}`),
    html("kbd", { "aria-hidden": "true" }, KEYS[name]),
  );
}

export const fact = (label, value) => [html("dt", {}, label), html("dd", {}, value)];

function definitions(synset, lang) {
  const all = writingsOn(synset, lang, "definition");
  if (new Set(all.map((one) => one.said)).size < 2)
    return all.length > 0 && html("p", { class: "gloss" }, quote(all[0].said, lang));
  const lines = all.map((one) => html("li", {}, personName(one.reviewer), html("q", {}, quote(one.said, lang))));
  return [html("p", { class: "notice" }, say("define.disputed")), html("ul", { class: "opinions" }, lines)];
}

// What a synset means, and which words have that meaning beside the one that is `judged`.
export function meaning(synset, lang, judged) {
  const others = wordsOf(synset).filter((word) => word.lang !== lang || word.lemma !== judged);
  const languages = [...new Set([lang, ...others.map((word) => word.lang)])];
  const wordsIn = (one) => wordList(others.filter((word) => word.lang === one));
  return [
    definitions(synset, lang),
    html("p", { class: "gloss" }, gloss(synset)),
    isGap(synset, lang) && html("p", { class: "notice" }, say("synset.gap", { language: languageName(lang) })),
    html(
      "dl",
      {},
      synset.lemmas?.length > 0 && fact(languageName(summary.target), synonyms(synset)),
      languages.map((one) => wordsIn(one).length > 0 && fact(languageName(one), wordsIn(one))),
      synset.above && fact(say("synset.above"), quote(synset.above)),
    ),
  ];
}

function opinions(link) {
  const lines = opinionsOn(link).map(({ reviewer, review, date, note }) => {
    const who = { name: personName(reviewer) };
    return (
      (review || note) &&
      html(
        "li",
        {},
        say(`opinion.${review || "noted"}`, who),
        date && html("time", { class: "faint" }, ` ${date.slice(0, 10)}`),
        note && html("q", {}, quote(note)),
      )
    );
  });
  return lines.some(Boolean) && html("ul", { class: "opinions" }, lines);
}

function examples(link, found) {
  const all = html("a", { href: address("examples", linkParams(link), link.lang) }, say("link.all", link));
  return [
    found.length > 0 &&
      html(
        "ul",
        { class: "examples" },
        found.map((one) => example(one, link.lang)),
      ),
    summary.kind === "explore" && link.count > found.length && html("p", {}, all),
    summary.kind === "report" && link.count > 0 && !found.length && aside(say("link.no_room")),
  ];
}

// Accept and reject. `then` is called once she has decided.
export function verdictButtons(link, scope, then) {
  return ["accept", "reject"].map((kind) => {
    const pressed = myOpinion(link).review === `${kind}ed`;
    return actionButton(kind, async () => (await decide(kind, link)) && then?.(), { scope, pressed });
  });
}

export function gapButton(synset, lang, scope, link, then) {
  const mark = async () => (await markGap(synset, lang, link)) && then?.();
  return actionButton("gap", mark, { scope, pressed: isMyGap(synset, lang) });
}

export function editButtons(link, scope, then) {
  const { synset, word } = link;
  return [
    actionButton("sense", async () => (await chooseSense(link)) && then?.(), { scope }),
    actionButton("correct", () => correctLemma(link), { scope }),
    actionButton("add", () => addWord(synset, word.lang), { scope }),
    actionButton("note", () => addNote(link), { scope }),
    actionButton("define", () => define(synset, word.lang), { scope }),
    gapButton(synset, word.lang, scope, link, then),
    myOpinion(link).review && actionButton("clear", () => decide("clear", link), { scope }),
  ];
}

// `title` is its heading. A `plain` one leaves out the meaning, which its view gives already.
export async function card(link, title, buttons, plain = false) {
  const details = await detailsOf(link);
  const reason = statusOf(link) === "held" && heldBecause(details.evidence);
  const { word, synset } = link;
  return html(
    "article",
    { class: `card link ${statusOf(link)}` },
    html("div", { class: "head" }, title, state(link)),
    lemmaOf(link) !== word.lemma && aside(say("link.corrected", { word: quote(word.lemma, word.lang) })),
    reason && html("p", { class: "notice" }, reason),
    !plain && meaning(synset, word.lang, lemmaOf(link)),
    opinions(link),
    examples(link, details.examples),
    html("div", { class: "buttons" }, buttons),
    !summary.blind && html("details", {}, html("summary", {}, say("evidence.title")), explanation(link, details)),
  );
}

// A card among others: under a word it is headed by its sense, and under a synset by its word.
export function listedCard(link, under) {
  const scope = `${link.word.id} ${link.synset.id}`;
  const title =
    under === "word"
      ? html(
          "h2",
          {},
          synsetLink(link.synset, link.lang),
          lemmaOf(link) !== link.word.lemma && [" ", quote(lemmaOf(link))],
        )
      : html("h2", {}, wordLink(link.word, lemmaOf(link)), " ", html("small", {}, kindOf(link.word)));
  return card(link, title, [verdictButtons(link, scope), editButtons(link, scope)], under !== "word");
}
