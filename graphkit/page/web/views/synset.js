// A synset: what it means, what a builder can write on it, and a card for each of the language's words.

import { addWord, define } from "../actions.js";
import { actionButton, fact, gapButton, listedCard, meaning } from "../card.js";
import { html, joined, quote } from "../dom.js";
import { languageName, say } from "../labels.js";
import { summary } from "../parts.js";
import { aside, heading, nameOf, paged } from "../pieces.js";
import { describe, synsetNamed } from "../wordnet.js";
import { absent, leftOut } from "./absent.js";
import { bestFirst } from "./word.js";

const CARDS = 12;

export async function synsetView(where) {
  const { lang, params } = where;
  const synset = synsetNamed(params.id ?? "");
  if (!synset) return absent(where, params.id);
  await describe([synset]);
  const links = bestFirst(synset.links.filter((link) => link.lang === lang));
  const { shown, pager } = paged(links, CARDS);
  const names = [synset.id, synset.ili, synset.lexname].filter(Boolean).map((name) => quote(name));
  const about = html(
    "section",
    { class: "card", "data-keys": true },
    meaning(synset, lang),
    html("dl", {}, fact(summary.inventoryName, joined([...names, ...(synset.core ? [say("synset.core")] : [])]))),
    html(
      "div",
      { class: "buttons" },
      actionButton("add", () => addWord(synset, lang)),
      actionButton("define", () => define(synset, lang)),
      gapButton(synset, lang),
    ),
  );
  return {
    title: synset.name,
    content: [
      heading(quote(nameOf(synset)), " ", html("small", {}, say(`pos.${synset.pos}`))),
      about,
      !links.length && aside(say("word.none", { language: languageName(lang) })),
      summary.kind === "batch" ? aside(say("absent.batch")) : leftOut(lang) > 0 && aside(say("absent.some")),
      await Promise.all(shown.map((link) => listedCard(link, "synset"))),
      pager,
    ],
  };
}
