// Every step that has been taken in this page. The log only grows, so that it can be handed in more than once:
// an undo is a step too. Each step is stored under a key of its own, so two tabs never overwrite each other's.

import { summary } from "./parts.js";
import { forget, keep, kept, keptUnder, onKept } from "./storage.js";

const isServed = summary.kind === "explore";
const path = isServed ? null : location.pathname;
const taken = new Set(summary.taken);
const entries = new Map(); // by id: the step, and whether it is `saved` in a file or by the server
const listeners = [];
const me = { name: (isServed ? null : kept(`name:${summary.id}`)) ?? summary.reviewer };

export const onChange = (listener) => listeners.push(listener);
export const reviewer = () => me.name;
export const sameName = (one, other) => one.toLowerCase() === other.toLowerCase();

export function changed() {
  for (const listener of listeners) listener();
}

// With `isSame`, her steps so far take the new name too.
export function nameReviewer(name, isSame) {
  const hers = isSame ? steps().filter((step) => sameName(step.reviewer, me.name)) : [];
  for (const step of hers) store({ ...step, reviewer: name }, false);
  me.name = name;
  keep(`name:${summary.id}`, name);
  changed();
}

// The oldest first. Those that the workspace had when it wrote this page are in its tables already.
export function steps() {
  const all = [...entries.values()].map((entry) => entry.step).filter((step) => !taken.has(step.id));
  return all.sort((one, other) => Date.parse(one.date) - Date.parse(other.date));
}

export function standingSteps() {
  const all = steps();
  const undone = new Set(all.map((step) => step.of));
  return all.filter((step) => step.kind !== "undo" && !undone.has(step.id));
}

// A skip matters only to this page.
export function stepsToHandIn() {
  const isSkip = (step) => step?.kind === "skip";
  return steps().filter((step) => !isSkip(step) && !isSkip(entries.get(step.of)?.step));
}

export const unsavedSteps = () => stepsToHandIn().filter((step) => !entries.get(step.id).saved);

function store(step, saved) {
  entries.set(step.id, { step, saved });
  keep(`step:${step.id}`, { page: summary.id, path, step, saved });
  if (saved && isServed) forget(`step:${step.id}`); // other tabs have heard of it by now
}

export function takeStep(facts) {
  const id = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => (byte % 36).toString(36)).join("");
  // Later than every other, even if the clock has been put back.
  const time = Math.max(Date.now(), (Date.parse(steps().at(-1)?.date) || 0) + 1);
  store({ id, date: new Date(time).toISOString(), reviewer: me.name, ...facts }, false);
  changed();
}

export function markSaved(saved) {
  const news = saved.filter((step) => !entries.get(step.id)?.saved);
  for (const step of news) store(step, true);
  if (news.length) changed();
}

// A page that has replaced another at the same path takes over its unsaved steps, so that none is stranded.
// One that settles does not, or they would settle too.
function adopt(entry) {
  if (!entry || !Object.hasOwn(summary.languages, entry.step.lang)) return;
  const isStranded = path && entry.path === path && !entry.saved && !summary.settle;
  if (entry.page === summary.id || isStranded) entries.set(entry.step.id, entry);
  if (entry.page === summary.id && taken.has(entry.step.id)) forget(`step:${entry.step.id}`);
}

keptUnder("step:").forEach(adopt);
onKept(`name:${summary.id}`, (name) => {
  me.name = name;
  changed();
});
onKept("step:", (entry) => {
  adopt(entry);
  changed();
});
