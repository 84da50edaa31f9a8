// A word: its picture, and a card for each link. For an English word, its senses with the language's words.

import { listedCard } from "../card.js";
import { html, quote } from "../dom.js";
import { languageName, say } from "../labels.js";
import { summary } from "../parts.js";
import { picture } from "../picture.js";
import { aside, heading, kindOf, paged, senseLink, state, wordLink } from "../pieces.js";
import { isPublished, lemmaOf, standing } from "../standing.js";
import { describe, isTarget, wordWithId } from "../wordnet.js";
import { absent } from "./absent.js";

const CARDS = 12;

// By the review that the page was written with, so that a card stays put while she works.
export function bestFirst(links) {
  const rank = (link) =>
    link.review === "rejected" ? -2 : link.added ? -1 : link.confidence + (link.review === "accepted");
  return standing(links).sort((one, other) => rank(other) - rank(one));
}

async function senses(some, lang) {
  await describe(some);
  const rows = some.map((synset) => {
    const links = bestFirst(synset.links.filter((link) => link.lang === lang));
    const words = links.map((link) => html("li", {}, wordLink(link.word, lemmaOf(link)), state(link)));
    const none = aside(say("word.none", { language: languageName(lang) }));
    return html("li", {}, senseLink(synset, lang), links.length ? html("ul", { class: "words" }, words) : none);
  });
  return html("ol", { class: "card meanings" }, rows);
}

// A word of one translation, while another is chosen.
async function translated(links, lang) {
  const published = links.filter(isPublished);
  const some = (published.length ? published : links.slice(0, 1)).map((link) => link.synset);
  return (
    some.length > 0 && [
      html("h2", {}, say("word.elsewhere", { language: languageName(lang) })),
      await senses(some, lang),
    ]
  );
}

export async function wordView(where) {
  const [word, { lang }] = [wordWithId(where.name), where];
  const links = word ? bestFirst(word.links.filter((link) => !isTarget(word) || link.lang === lang)) : [];
  if (!(word && (isTarget(word) || links.length || word.leftOut))) return absent(where);
  const { shown, pager } = paged(links, CARDS);
  const count = say("list.links", { count: links.length + word.leftOut });
  return {
    title: word.lemma,
    content: [
      heading(quote(word.lemma, word.lang), " ", html("small", {}, kindOf(word), ", ", count)),
      word.leftOut > 0 && html("p", { class: "notice" }, say("absent.left_out", { count: word.leftOut })),
      summary.kind === "batch" && aside(say("absent.batch")),
      !isTarget(word) && word.lang !== lang && summary.kind !== "batch" && (await translated(links, lang)),
      links.length > 0 && (await picture(word, links)),
      isTarget(word)
        ? await senses(word.senses, lang)
        : [await Promise.all(shown.map((link) => listedCard(link, "word"))), pager],
    ],
  };
}
