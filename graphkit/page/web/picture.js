// A word's neighbourhood in columns: source words, target set, senses and subsumers.
// The nodes are ordinary links, so they keep the size of the text. Only the edges are drawn.

import { synsetAddress, wordAddress } from "./address.js";
import { html, quote, svg } from "./dom.js";
import { total } from "./filters.js";
import { languageName, say, text } from "./labels.js";
import { summary } from "./parts.js";
import { nameOf } from "./pieces.js";
import { lemmaOf, statusOf } from "./standing.js";
import { detailsOf, isTarget, targetSetOf } from "./wordnet.js";

const LINKS = 6;
const VIA = 3;
const TARGETS = 8;

async function neighbours(word, links) {
  const columns = { sources: new Map(), targets: new Map(), senses: new Map(), subsumers: new Map() };
  const edges = [];
  const aligned = isTarget(word) ? new Map() : await targetSetOf(word);
  const share = (one) => (aligned.get(one) ?? 0) / (total([...aligned.values()]) || 1);
  const details = await Promise.all(links.map(detailsOf));
  function node(column, thing, kind, label = thing.lemma ?? nameOf(thing)) {
    const href = thing.lemma ? wordAddress(thing) : synsetAddress(thing);
    const attributes = { class: `node ${kind}`, href: thing !== word && href, title: thing.gloss ?? label };
    const nodes = columns[column];
    if (!nodes.has(thing)) nodes.set(thing, html(thing === word ? "b" : "a", attributes, quote(label, thing.lang)));
    return nodes.get(thing);
  }
  function join(from, to, weight, kind) {
    if (!edges.some((edge) => edge.from === from && edge.to === to)) edges.push({ from, to, weight, kind });
  }
  const target = (one) => node("targets", one, "target");

  for (const link of links) {
    const [status, weight] = [statusOf(link), link.confidence ?? 0];
    const source = node("sources", link.word, "source", isTarget(word) ? lemmaOf(link) : word.lemma);
    const sense = node("senses", link.synset, status);
    const via = isTarget(word) ? [] : link.via.slice(0, VIA);
    for (const one of via) {
      join(source, target(one), share(one), "target");
      join(target(one), sense, weight, status);
    }
    if (!via.length) join(source, sense, weight, status);
    const { subsumer } = details[links.indexOf(link)];
    if (subsumer) join(sense, node("subsumers", subsumer, "subsumer"), 0, "subsumer");
  }
  for (const one of aligned.keys()) {
    if (columns.targets.size < TARGETS) join(columns.sources.get(word), target(one), share(one), "target");
  }
  return { columns, edges };
}

// A narrow screen hides the outer columns, and their edges with them.
function drawEdges(canvas, edges) {
  const frame = canvas.getBoundingClientRect();
  const curves = edges.map(({ from, to, weight, kind }) => {
    const [left, right] = [from, to].map((node) => node.getBoundingClientRect()).sort((a, b) => a.x - b.x);
    const [x1, x2] = [left.right - frame.x, right.left - frame.x];
    const [y1, y2] = [left, right].map((box) => box.y + box.height / 2 - frame.y);
    const d = `M${x1},${y1} C${(x1 + x2) / 2},${y1} ${(x1 + x2) / 2},${y2} ${x2},${y2}`;
    return left.width * right.width > 0 && svg("path", { class: kind, d, "stroke-width": 1.2 + 4.5 * weight });
  });
  canvas.replaceChildren(...curves.filter(Boolean));
}

export async function picture(word, links) {
  const { columns, edges } = await neighbours(word, links.slice(0, LINKS));
  const titles = {
    sources: languageName(links[0].word.lang),
    targets: languageName(summary.target),
    senses: say("picture.senses"),
    subsumers: say("picture.subsumers"),
  };
  const canvas = svg("svg", { "aria-hidden": "true" });
  const drawn = Object.entries(columns).filter(([, nodes]) => nodes.size);
  const figure = html(
    "figure",
    { class: "card picture", "aria-label": text("picture.title") },
    canvas,
    drawn.map(([name, nodes]) => {
      const spare = name === "subsumers" || (name === "sources" && columns.targets.size > 0);
      const title = html("span", { class: "faint" }, titles[name]);
      return html("div", { class: spare ? "column spare" : "column" }, title, html("div", {}, [...nodes.values()]));
    }),
  );
  new ResizeObserver(() => drawEdges(canvas, edges)).observe(figure);
  return [figure, links.length > LINKS && html("p", { class: "faint" }, say("picture.best", { count: LINKS }))];
}
