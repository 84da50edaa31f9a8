// One link at a time, from the list that the address describes.

import { decide, described, mySteps, undo } from "../actions.js";
import { address, amended, go } from "../address.js";
import { actionButton, card, editButtons, linkParams, verdictButtons } from "../card.js";
import { html } from "../dom.js";
import { listed } from "../filters.js";
import { say, text } from "../labels.js";
import { summary } from "../parts.js";
import { aside, heading, kindOf, wordLink } from "../pieces.js";
import { lemmaOf, linkOfStep, progressOn } from "../standing.js";
import { detailsOf, linkOf, synsetNamed, wordWithId } from "../wordnet.js";
import { absent } from "./absent.js";
import { saveSection, whoSection } from "./work.js";

// With no list named: the whole batch, or else what nobody has decided, or what is to be settled.
function queueOf(lang, params) {
  const usual = summary.kind === "batch" || params.all ? {} : { status: summary.settle ? "disputed" : "undecided" };
  // A link stays in the queue once it is decided, so that she can go back to it.
  return listed(lang, { ...usual, ...params }, true).filter((link) => !link.added);
}

// With no link, the review goes on where there is most to do.
function turnTo(link) {
  go(amended(link ? linkParams(link) : { word: null, synset: null }), { replace: true });
}

async function undoLast() {
  const step = mySteps().at(-1);
  if (step && (await undo(step)) && linkOfStep(step) && !linkOfStep(step).added) turnTo(linkOfStep(step));
}

function progress(queue) {
  const done = queue.filter((link) => progressOn(link) === "decided").length;
  const last = mySteps().at(-1);
  return html(
    "div",
    { class: "progress" },
    html(
      "label",
      {},
      say("review.progress", { done, total: queue.length }),
      html("progress", { max: queue.length || 1, value: done }),
    ),
    html("span", { class: "faint" }, last ? described(last) : say("review.help")),
  );
}

function undoButton() {
  const button = actionButton("undo", undoLast);
  button.setAttribute("aria-disabled", String(!mySteps().length));
  return button;
}

function finished(queue) {
  const skipped = queue.filter((link) => progressOn(link) === "skipped");
  const title = text(queue.length ? "review.finished" : "review.empty");
  const again = html(
    "button",
    { type: "button", click: () => turnTo(skipped[0]) },
    say("review.skipped", { count: skipped.length }),
  );
  return {
    title,
    content: html(
      "div",
      { class: "review", "data-keys": true },
      progress(queue),
      heading(title),
      saveSection(),
      html(
        "div",
        { class: "buttons" },
        skipped.length > 0 && again,
        html("a", { class: "button", href: address("list") }, say("nav.list")),
        undoButton(),
      ),
    ),
  };
}

export async function reviewView({ lang, params }) {
  const queue = queueOf(lang, params);
  const link = params.word
    ? linkOf(wordWithId(params.word), synsetNamed(params.synset ?? ""))
    : queue.find((one) => !progressOn(one));
  if (!link) return params.word ? absent({ name: params.word }) : finished(queue);
  // Once it is in the address, a note or another tab's step cannot move this card from under her hands.
  if (!params.word) history.replaceState(history.state, "", amended(linkParams(link)));

  const at = queue.indexOf(link);
  const isOpen = (one) => progressOn(one) !== "decided";
  const next = () => turnTo(queue.find((one, place) => place > at && isOpen(one)));
  async function skip() {
    if (!isOpen(link)) turnTo(queue[at + 1]);
    else if (progressOn(link) || (await decide("skip", link))) next();
  }
  const back = actionButton("back", () => at > 0 && turnTo(queue[at - 1]));
  back.setAttribute("aria-disabled", String(at <= 0));
  if (queue[at + 1]) detailsOf(queue[at + 1]).catch(() => null); // read ahead

  const title = heading(wordLink(link.word, lemmaOf(link)), " ", html("small", {}, kindOf(link.word)));
  const bar = [
    verdictButtons(link, "", next),
    actionButton("skip", skip, { label: isOpen(link) ? "skip" : "next" }),
    undoButton(),
  ];
  return {
    title: `${text("nav.review")}: ${lemmaOf(link)}, ${link.synset.name}`,
    content: html(
      "div",
      { class: "review", "data-keys": true },
      progress(queue),
      await card(link, title, [editButtons(link, "", next), back]),
      summary.settle && aside(say("review.settling")),
      whoSection(),
      html("div", { class: "bar" }, bar),
    ),
  };
}
