// The file of steps that a reviewer hands in, and that `graphkit review --read` takes.

import { html } from "./dom.js";
import { markSaved, reviewer, stepsToHandIn } from "./log.js";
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
  const content = { graphkit: "steps", format: FORMAT, inventory: summary.inventory, steps };
  const href = URL.createObjectURL(new Blob([JSON.stringify(content, null, 1)], { type: "application/json" }));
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
  markSaved(content.steps);
  return content.steps.length;
}
