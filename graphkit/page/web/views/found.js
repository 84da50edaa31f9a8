// The results of a search.

import { wordAddress } from "../address.js";
import { html, quote } from "../dom.js";
import { say, text } from "../labels.js";
import { heading, kindOf, paged, senseLink } from "../pieces.js";
import { search } from "../search.js";
import { describe, isTarget, synsetNamed } from "../wordnet.js";
import { whatIsHere } from "./absent.js";

const PAGE = 15;

function row({ word, form }) {
  return html(
    "li",
    {},
    html("a", { href: wordAddress(word) }, quote(word.lemma, word.lang)),
    html(
      "span",
      { class: "faint" },
      kindOf(word),
      form && [", ", say("search.form", { form: quote(form, word.lang) })],
    ),
    html(
      "span",
      { class: "faint end" },
      say(isTarget(word) ? "list.senses" : "list.links", { count: word.size ?? word.links.length }),
    ),
  );
}

export async function searchView({ lang, params }) {
  const query = (params.q ?? "").trim();
  if (!query)
    return { title: text("search.label"), content: [heading(say("search.label")), html("p", {}, say("search.help"))] };
  const synset = synsetNamed(query);
  if (synset) await describe([synset]);
  const { named, others } = search(query, lang);
  const { shown, pager } = paged(others, PAGE);
  const list = (rows) => html("ul", { class: "card found" }, rows);
  const label = synset || named.length ? "search.title" : "absent.title";
  return {
    title: text(label, { name: query }),
    content: [
      heading(say(label, { name: quote(query) })),
      synset || named.length ? list([synset && html("li", {}, senseLink(synset)), named.map(row)]) : whatIsHere(),
      others.length > 0 && [
        html("h2", {}, say("search.others", { count: others.length })),
        list(shown.map((word) => row({ word }))),
        pager,
      ],
    ],
  };
}
