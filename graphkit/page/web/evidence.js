// Why graphkit proposes a link, in plain words.

import { html, joined } from "./dom.js";
import { hasLabel, percent, say } from "./labels.js";
import { synsetLink, wordLink } from "./pieces.js";

const STRONG = 1; // in log odds
const SLIGHT = 0.3;
// graphkit gives these reasons in English, and a word of each finds its label.
const HOLDS = {
  offensive: "offensive",
  once: "once",
  acronym: "acronym",
  else: "doubtful",
  left: "untranslated",
  speech: "category",
  gap: "gap",
};

export function heldBecause(evidence) {
  const reason = evidence.find((item) => item.startsWith("held: ")) ?? "";
  const word = reason.split(" ").find((one) => Object.hasOwn(HOLDS, one));
  return word ? say(`held.${HOLDS[word]}`) : reason;
}

// From items such as "sense: context +1.2", the weightiest first.
function weights(evidence) {
  const found = evidence.map((item) => item.match(/^(sense|link): (\w+) ([+-][\d.]+)$/)).filter(Boolean);
  return found
    .map(([, level, kind, weight]) => ({ label: `evidence.${level}.${kind}`, kind, weight: Number(weight) }))
    .filter(({ weight }) => Math.abs(weight) >= SLIGHT)
    .sort((one, other) => Math.abs(other.weight) - Math.abs(one.weight));
}

function reasons(title, some) {
  const line = ({ label, kind, weight }) => {
    const reason = hasLabel(label) ? say(label) : kind;
    return html("li", {}, Math.abs(weight) >= STRONG ? say("evidence.strong", { reason }) : reason);
  };
  return some.length > 0 && html("div", {}, html("b", {}, say(title)), html("ul", {}, some.map(line)));
}

export function explanation(link, { evidence, subsumer }) {
  const [all, words] = [weights(evidence), joined(link.via.map((word) => wordLink(word)))];
  const chance = evidence.find((item) => item.startsWith("name: "))?.slice("name: ".length);
  const origin = link.count
    ? "evidence.seen"
    : link.via.length && evidence.length
      ? "evidence.glossed"
      : "evidence.made";
  return [
    html("p", {}, say(origin, { count: link.count, words })),
    subsumer && html("p", {}, say("evidence.subsumer", { sense: synsetLink(subsumer, link.lang) })),
    chance && html("p", {}, say("evidence.name", { chance: percent(Number(chance)) })),
    html(
      "div",
      { class: "reasons" },
      reasons(
        "evidence.for",
        all.filter(({ weight }) => weight > 0),
      ),
      reasons(
        "evidence.against",
        all.filter(({ weight }) => weight < 0),
      ),
    ),
  ];
}
