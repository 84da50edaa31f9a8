// Under `explore`: send each step at once, and again until the server has it. It knows a step by its id.

import { changed, markSaved, onChange, unsavedSteps } from "./log.js";
import { summary } from "./parts.js";

const RETRY = 2_000; // milliseconds

// `trouble` is null, or the server's reason; which is empty if it does not answer.
export const server = { trouble: null, busy: false, timer: null };

async function post(steps) {
  const body = JSON.stringify(steps);
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("steps", { method: "POST", headers, body }).catch(() => null);
  if (response?.ok) return null;
  return response && response.status !== 403 ? response.text() : "";
}

async function send() {
  const steps = unsavedSteps();
  if (server.busy || !(steps.length || server.trouble !== null)) return;
  clearTimeout(server.timer);
  server.busy = true;
  const before = server.trouble;
  server.trouble = steps.length ? await post(steps) : null;
  if (server.trouble === null) markSaved(steps);
  if (server.trouble !== before) changed();
  server.busy = false;
  server.timer = setTimeout(send, server.trouble === null ? 0 : RETRY);
}

// What other tabs and browsers have sent since the server started.
async function receive() {
  const response = await fetch("steps").catch(() => null);
  if (response?.ok) markSaved(await response.json());
}

export async function connect() {
  if (summary.kind !== "explore") return;
  await receive();
  onChange(send);
  window.addEventListener("focus", receive);
  send();
}

export async function occurrencesOf(link) {
  const response = await fetch(`occurrences?${new URLSearchParams({ word: link.word.id, synset: link.synset.id })}`);
  const span = (start, word) => [start, start + [...word].length];
  return (await response.json()).map((found) => ({
    ...found,
    targetSpan: span(found.english_start, found.english_word),
    sourceSpan: span(found.source_start, found.source_word),
  }));
}
