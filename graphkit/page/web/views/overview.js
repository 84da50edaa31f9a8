// A language at a glance: what "published" means, how far to trust it, and where the links are.

import { address } from "../address.js";
import { html, joined, quote } from "../dom.js";
import { BANDS, bandOf, PARTS_OF_SPEECH, tally } from "../filters.js";
import { titleOf } from "../frame.js";
import { decimal, languageName, number, percent, say, text } from "../labels.js";
import { summary } from "../parts.js";
import { aside, heading, personName } from "../pieces.js";
import { isPublished, linksIn, statusOf } from "../standing.js";
import { absent, leftOut } from "./absent.js";
import { coreConcepts } from "./concepts.js";

const panel = (name, ...content) =>
  html(
    "section",
    { class: `card ${name}` },
    html("h2", {}, say(`overview.${name}`)),
    aside(say(`overview.${name}_help`)),
    content,
  );

// Each row has a `label`, an `href`, and a `part` of a `whole`. Or it has only a whole, and a `kind` for its colour.
function bars(rows) {
  const most = Math.max(1, ...rows.map((row) => row.whole));
  const bar = (count, kind) => html("i", { class: kind, style: { width: `${(100 * count) / most}%` } });
  const items = rows.map(({ label, href, part, whole, kind = "candidate" }) => {
    const count = part === undefined ? number(whole) : say("overview.part", { part, whole });
    const track = html("span", { class: "track" }, bar(whole, kind), part > 0 && bar(part, "accepted"));
    return html("li", {}, html("a", { href }, html("span", {}, label), track, html("span", { class: "end" }, count)));
  });
  return html("ul", { class: "bars" }, items);
}

function table(headings, rows) {
  const row = ([first, ...rest]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, first),
      rest.map((cell) => html("td", {}, cell)),
    );
  const head = html(
    "tr",
    {},
    headings.map((title) => html("th", { scope: "col" }, title)),
  );
  return html("table", {}, html("thead", {}, head), html("tbody", {}, rows.map(row)));
}

// Links that the report has no room for are all candidates.
function statusPanel(links, lang) {
  const counts = tally(links, statusOf);
  counts.set("candidate", (counts.get("candidate") ?? 0) + leftOut(lang));
  const rows = summary.statuses
    .filter((status) => counts.get(status))
    .map((kind) => ({
      label: say(`status.${kind}`),
      href: address("list", { status: kind }),
      whole: counts.get(kind),
      kind,
    }));
  return panel("status", bars(rows));
}

function confidencePanel(links, lang) {
  const scored = links.filter((link) => link.confidence !== null);
  const [all, published] = [scored, scored.filter(isPublished)].map((some) => tally(some, bandOf));
  const rows = summary.languages[lang].leftOut.map((more, band) => ({
    label: html("bdi", { dir: "ltr" }, `${decimal(band / BANDS)}–${decimal((band + 1) / BANDS)}`),
    href: address("list", { min: band / BANDS, max: band + 1 < BANDS && (band + 1) / BANDS }),
    part: published.get(band) ?? 0,
    whole: (all.get(band) ?? 0) + more,
  }));
  return panel("confidence", bars(rows.reverse()));
}

// For each part of speech, how many of the items are `wanted`.
function byPartOfSpeech(items, posOf, wanted, view) {
  const [all, some] = [items, items.filter(wanted)].map((part) => tally(part, posOf));
  return PARTS_OF_SPEECH.filter((pos) => all.has(pos)).map((pos) => ({
    label: say(`pos.${pos}`),
    href: address(view, { pos }),
    part: some.get(pos) ?? 0,
    whole: all.get(pos),
  }));
}

function corePanel(lang) {
  const concepts = coreConcepts(lang);
  const counts = tally(concepts, (one) => one.state);
  const rows = byPartOfSpeech(
    concepts,
    (one) => one.pos,
    (one) => one.state === "worded",
    "concepts",
  );
  const states = [...counts].map(([state, count]) =>
    html("a", { href: address("concepts", { state }) }, say(`concept.${state}`), ` (${number(count)})`),
  );
  return concepts.length > 0 && panel("core", bars(rows), html("p", {}, joined(states, " · ")));
}

function teamPanel({ reviewers, shared, agreement }) {
  const rows = reviewers.map((one) => [personName(one.reviewer), number(one.accepted), number(one.rejected)]);
  const headings = ["team.reviewer", "status.accepted", "status.rejected"].map((name) => say(name));
  const agreed = shared > 0 && html("p", {}, say("team.agreement", { count: shared, share: percent(agreement) }));
  return rows.length > 0 && panel("team", table(headings, rows), agreed);
}

const range = ({ low, high }) => ({ low: percent(low), high: percent(high) });

function precisionPanel({ curve }) {
  const rows = curve.map((row) => [
    decimal(row.confidence),
    number(row.links),
    percent(row.precision),
    say("overview.range", range(row)),
  ]);
  const headings = ["least", "links", "right", "likely"].map((name) => say(`overview.${name}`));
  return panel("precision", table(headings, rows));
}

function coveragePanel(lang) {
  const rows = summary.languages[lang].coverage.map((row) => [
    decimal(row.confidence),
    percent(row.own),
    percent(row.target),
  ]);
  return panel("coverage", table([say("overview.least"), languageName(lang), languageName(summary.target)], rows));
}

function trust(estimate) {
  if (!estimate) return say("overview.unmeasured");
  const figures = { count: estimate.judged, precision: percent(estimate.precision), ...range(estimate) };
  return [say("overview.measured", figures), estimate.changed && [" ", say("overview.changed")]];
}

function introduction(links, lang) {
  const { corpora, sentences, estimate } = summary.languages[lang];
  const counts = { count: links.length + leftOut(lang), published: links.filter(isPublished).length };
  const origin = { count: sentences, corpora: quote(corpora.join(", ")), inventory: quote(summary.inventoryName) };
  return html(
    "section",
    { class: "card introduction" },
    html("p", {}, say("overview.origin", origin)),
    html("p", {}, say("overview.published", counts)),
    links.some((link) => statusOf(link) === "automatic") && html("p", { class: "trust" }, trust(estimate)),
    html(
      "div",
      { class: "buttons" },
      html("a", { class: "button main", href: address("review") }, say("overview.start")),
    ),
  );
}

export function overviewView(where) {
  if (summary.kind === "batch") return absent(where);
  const { lang } = where;
  const [links, { team, estimate }] = [linksIn(lang), summary.languages[lang]];
  return {
    title: text("nav.overview"),
    content: [
      heading(quote(titleOf(lang))),
      introduction(links, lang),
      leftOut(lang) > 0 && html("p", { class: "notice" }, say("absent.left_out", { count: leftOut(lang) })),
      html(
        "div",
        { class: "panels" },
        statusPanel(links, lang),
        confidencePanel(links, lang),
        panel("vocabulary", bars(byPartOfSpeech(links, (link) => link.word.pos, isPublished, "list"))),
        corePanel(lang),
        estimate?.curve.length > 0 && precisionPanel(estimate),
        teamPanel(team),
        coveragePanel(lang),
      ),
    ],
  };
}
