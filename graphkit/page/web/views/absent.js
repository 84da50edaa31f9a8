// What is shown in place of something that the page lacks.

import { address } from "../address.js";
import { html, quote } from "../dom.js";
import { total } from "../filters.js";
import { say, text } from "../labels.js";
import { summary } from "../parts.js";
import { aside, heading } from "../pieces.js";

// How many of a language's links the report had no room for.
export const leftOut = (lang) => total(summary.languages[lang].leftOut ?? []);

export const whatIsHere = () => aside(say(`absent.${summary.kind}`));

// `sought` is the word or synset that the address names.
export function absent({ name }, sought = name.includes(":") ? name.split(":").slice(1, -1).join(":") : name) {
  const values = { name: quote(sought) };
  return {
    title: text("absent.title", values),
    content: [
      heading(say("absent.title", { name: quote(sought) })),
      whatIsHere(),
      html(
        "p",
        {},
        html("a", { href: address("search", { q: sought }) }, say("absent.search", { name: quote(sought) })),
      ),
    ],
  };
}

export function unreadable(error) {
  const advice = summary.kind === "explore" ? "warning.server" : "absent.damaged";
  return {
    title: text("absent.unreadable"),
    content: [
      heading(say("absent.unreadable")),
      html("p", {}, say(advice)),
      summary.kind !== "explore" && aside(quote(String(error))),
    ],
  };
}
