// The reviewer's own work: save it as a file, go on from a saved file, and undo any step.

import { askName, described, mySteps, undo } from "../actions.js";
import { html, quote } from "../dom.js";
import { openFile, saveFile } from "../file.js";
import { say, text } from "../labels.js";
import { changed, reviewer, stepsToHandIn, unsavedSteps } from "../log.js";
import { summary } from "../parts.js";
import { aside, heading, paged } from "../pieces.js";

const isServed = summary.kind === "explore";
const news = { saved: null, opened: undefined }; // the last file that was saved, and the steps in the last opened

export function whoSection() {
  const change = html(
    "button",
    { type: "button", class: "plain", "data-key": "name", click: askName },
    say("name.change"),
  );
  return reviewer() && aside(say("name.as", { name: quote(reviewer()) }), " ", !isServed && change);
}

export function saveSection() {
  const count = unsavedSteps().length;
  if (isServed) return html("p", {}, count ? say("work.sending", { count }) : say("work.served"));
  if (!stepsToHandIn().length) return html("p", {}, say("work.nothing"));
  function save() {
    news.saved = saveFile();
    changed();
  }
  const saved = news.saved ? say("work.saved_as", { name: quote(news.saved) }) : say("work.saved");
  return html(
    "section",
    { class: "card" },
    html("p", {}, count ? say("work.unsaved", { count }) : saved),
    aside(say("work.send")),
    html(
      "div",
      { class: "buttons" },
      html("button", { type: "button", class: "main save", "data-key": "save", click: save }, say("work.save")),
    ),
  );
}

function openSection() {
  async function open(event) {
    if (!event.target.files.length) return;
    news.opened = await openFile(event.target.files[0]);
    changed();
  }
  const outcome = news.opened === null ? say("work.not_ours") : say("work.opened", { count: news.opened ?? 0 });
  return [
    html(
      "label",
      { class: "file" },
      say("work.open"),
      html("input", { type: "file", "data-key": "open", change: open }),
    ),
    news.opened !== undefined && html("p", { class: "notice", role: "status" }, outcome),
  ];
}

function row(step) {
  const button = html(
    "button",
    { type: "button", class: "end", "data-key": step.id, click: () => undo(step) },
    say("action.undo"),
  );
  return html("li", {}, html("span", {}, described(step)), button);
}

export function workView() {
  const steps = mySteps().filter((step) => step.kind !== "skip");
  const { shown, pager } = paged(steps.reverse());
  return {
    title: text("nav.work"),
    content: [
      heading(say("nav.work")),
      whoSection(),
      saveSection(),
      !isServed && openSection(),
      steps.length > 0 && [
        html("h2", {}, say("work.steps", { count: steps.length })),
        html("ul", { class: "card found steps" }, shown.map(row)),
        pager,
      ],
    ],
  };
}
