// One link at a time, from the list that the address describes.

import { decide, described, mySteps, undo } from "../actions.js";
import { address, amended, go } from "../address.js";
import { actionButton, card, editButtons, linkParams, verdictButtons } from "../card.js";
import { html, quote } from "../dom.js";
import { listed } from "../filters.js";
import { titleOf } from "../frame.js";
import { say, text } from "../labels.js";
import { summary } from "../parts.js";
import { heading, kindOf, wordLink } from "../pieces.js";
import { lemmaOf, linkOfStep, progressOn } from "../standing.js";
import { detailsOf, linkOf, synsetNamed, wordWithId } from "../wordnet.js";
import { absent } from "./absent.js";
import { saveSection, whoSection } from "./work.js";

const DOUBLE_TAP = 500; // milliseconds
const tapped = { at: -DOUBLE_TAP };

// With no list named: the whole batch, or else what nobody has decided, or what is to be settled.
function queueOf(lang, params) {
  const usual = summary.kind === "batch" || params.all ? {} : { status: summary.settle ? "disputed" : "undecided" };
  // A link stays in the queue once it is decided, so that she can go back to it.
  return listed(lang, { ...usual, ...params }, true).filter((link) => !link.added);
}

// With no link, the review goes on where there is most to do.
function turnTo(link) {
  go(amended(link ? linkParams(link) : { word: null, synset: null }), { turned: true });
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
    last && html("span", { class: "faint last" }, described(last)),
  );
}

// Whoever is sent a batch has seen no manual.
function welcome(queue, lang) {
  const values = { count: queue.length, title: quote(titleOf(lang)), save: html("b", {}, say("nav.save")) };
  return summary.kind === "batch" && !mySteps().length && html("p", { class: "notice" }, say("review.welcome", values));
}

// The second half of a double tap would land on a card that she has not seen. Keys are not held back.
function guarded(buttons) {
  const wait = tapped.at + DOUBLE_TAP - performance.now();
  const mark = (value) => buttons.map((button) => button.setAttribute("aria-disabled", value));
  if (wait > 0) {
    mark("true");
    setTimeout(mark, wait, "false");
  }
  function guard(event) {
    if (!event.detail) return;
    if (event.currentTarget.getAttribute("aria-disabled") === "true") event.stopImmediatePropagation();
    else tapped.at = performance.now();
  }
  for (const button of buttons) button.addEventListener("click", guard, { capture: true });
  return buttons;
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
  const skipButton = actionButton("skip", skip, { label: isOpen(link) ? "skip" : "next" });
  const bar = [guarded([...verdictButtons(link, "", next), skipButton]), undoButton()];
  return {
    title: `${text("nav.review")}: ${lemmaOf(link)}, ${link.synset.name}`,
    content: html(
      "div",
      { class: "review", "data-keys": true },
      welcome(queue, lang),
      summary.settle && html("p", { class: "notice" }, say("review.settling")),
      progress(queue),
      html("p", { class: "question" }, say("review.help")),
      await card(link, title, [editButtons(link, "", next), back]),
      whoSection(),
      html("div", { class: "bar" }, bar),
    ),
  };
}
