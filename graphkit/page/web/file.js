// The file of steps that a reviewer hands in, and that `graphkit review --read` takes.

import { html } from "./dom.js";
import { markSaved, nameReviewer, reviewer, stepsToHandIn } from "./log.js";
import { summary } from "./parts.js";

const FORMAT = 1;
const ON_LINK = ["lang", "lemma", "pos", "synset"];
// The texts that each kind of step has, beside its id, date and reviewer.
const FIELDS = {
  accept: ON_LINK,
  reject: ON_LINK,
  clear: ON_LINK,
  add: ON_LINK,
  sense: [...ON_LINK, "to"],
  correct: [...ON_LINK, "text"],
  note: [...ON_LINK, "text"],
  define: ["lang", "synset", "text"],
  gap: ["lang", "synset"],
  undo: ["of"],
};

// Returns the file's name.
export function saveFile() {
  const steps = stepsToHandIn();
  const content = {
    graphkit: "steps",
    format: FORMAT,
    inventory: summary.inventory,
    page: summary.id,
    settle: summary.settle,
    steps,
  };
  // In ASCII, it comes through whatever a mail program takes its encoding to be.
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = JSON.stringify(content, null, 1).replace(/[^\n -~]/g, escaped);
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  const stem = [summary.name, reviewer()].filter(Boolean).join(" ");
  const download = `decisions-${stem.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").slice(0, 60)}.json`;
  html("a", { href, download }).click();
  // Under `explore`, only the server's word counts.
  if (summary.kind !== "explore") markSaved(steps);
  return download;
}

function isStep(step) {
  if (!Object.hasOwn(FIELDS, step?.kind)) return false;
  const whole = ["id", "date", "reviewer", ...FIELDS[step.kind]].every((name) => typeof step[name] === "string");
  return whole && !Number.isNaN(Date.parse(step.date)) && (step.kind === "undo" || step.lang in summary.languages);
}

// To go on from where a saved file stopped. Returns how many steps it has, or null if it is no such file.
export async function openFile(file) {
  const content = await new Response(file).json().catch(() => null);
  const ours = content?.graphkit === "steps" && content.format === FORMAT && content.inventory === summary.inventory;
  if (!(ours && Array.isArray(content.steps) && content.steps.every(isStep))) return null;
  if (summary.kind === "batch" && content.page !== summary.id) return null;
  markSaved(content.steps);
  if (!reviewer() && content.steps.length) nameReviewer(content.steps.at(-1).reviewer);
  return content.steps.length;
}
