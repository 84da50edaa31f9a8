// Under `explore`: every occurrence of a link's word.

import { html } from "../dom.js";
import { say, text } from "../labels.js";
import { summary } from "../parts.js";
import { example, heading, paged, senseLink, wordLink } from "../pieces.js";
import { occurrencesOf } from "../server.js";
import { describe, linkOf, synsetNamed, wordWithId } from "../wordnet.js";
import { absent } from "./absent.js";

export async function examplesView(where) {
  const link = linkOf(wordWithId(where.params.word), synsetNamed(where.params.synset ?? ""));
  if (!link || summary.kind !== "explore") return absent({ name: where.params.word ?? where.name });
  const [found] = await Promise.all([occurrencesOf(link), describe([link.synset])]);
  const { shown, pager } = paged(found);
  return {
    title: text("link.occurrences", { count: found.length, word: link.word.lemma }),
    content: [
      heading(say("link.occurrences", { count: found.length, word: wordLink(link.word) })),
      html("p", {}, senseLink(link.synset)),
      html(
        "ul",
        { class: "card examples" },
        shown.map((one) => example(one, link.lang)),
      ),
      pager,
    ],
  };
}
