// The results of a search.

import { wordAddress } from "../address.js";
import { html, quote } from "../dom.js";
import { say, text } from "../labels.js";
import { heading, kindOf, paged, senseLink } from "../pieces.js";
import { search } from "../search.js";
import { standing } from "../standing.js";
import { isTarget, synsetNamed } from "../wordnet.js";
import { whatIsHere } from "./absent.js";

const PAGE = 40;

function row({ word, form }, lang) {
  const links = standing(word.links).filter((link) => !isTarget(word) || link.word.lang === lang);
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
    html("span", { class: "faint end" }, say("list.links", { count: links.length + (word.leftOut ?? 0) })),
  );
}

export function searchView({ lang, params }) {
  const query = (params.q ?? "").trim();
  if (!query)
    return { title: text("search.label"), content: [heading(say("search.label")), html("p", {}, say("search.help"))] };
  const synset = synsetNamed(query);
  const { named, others } = search(query, lang);
  const { shown, pager } = paged(others, PAGE);
  const list = (rows) => html("ul", { class: "card found" }, rows);
  const label = synset || named.length ? "search.title" : "absent.title";
  return {
    title: text(label, { name: query }),
    content: [
      heading(say(label, { name: quote(query) })),
      synset || named.length
        ? list([synset && html("li", {}, senseLink(synset)), named.map((hit) => row(hit, lang))])
        : whatIsHere(),
      others.length > 0 && [
        html("h2", {}, say("search.others", { count: others.length })),
        list(shown.map((word) => row({ word }, lang))),
        pager,
      ],
    ],
  };
}
