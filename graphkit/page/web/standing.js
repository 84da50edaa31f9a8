// What the log's steps come to, laid over the decisions that the page was written with.

import { onChange, reviewer, sameName, standingSteps } from "./log.js";
import { rowsOf, summary } from "./parts.js";
import { addLink, linkAt, linkOf, links, synsetNamed, synsets, tables, wordId, wordWithId } from "./wordnet.js";

const REVIEWS = { accept: "accepted", add: "accepted", reject: "rejected", sense: "rejected", clear: "" };

const written = { opinions: new Map(), writings: new Map() };
const now = {};

export const linkOfStep = (step) => linkOf(wordWithId(wordId(step)), synsetNamed(step.synset));

// Each reviewer's verdict and note.
export const opinionsOn = (link) => now.opinions.get(link) ?? written.opinions.get(link) ?? [];
export const myOpinion = (link) => opinionsOn(link).find((one) => sameName(one.reviewer, reviewer())) ?? {};
export const statusOf = (link) => (now.reviews.get(link) ?? link.review) || link.status;
export const isPublished = (link) => summary.groups.published.includes(statusOf(link));
export const lemmaOf = (link) => now.spellings.get(link) ?? link.word.lemma;
export const respelled = () => now.spellings;
// What this reviewer has done with a link in this page: "decided", "skipped" or nothing.
export const progressOn = (link) => now.progress.get(link);
// A link that a reviewer added is there only while its step stands.
export const standing = (some) => some.filter((link) => !link.added || now.reviews.get(link));

// A synset's `definition` in a language, and whether it is a `gap` there.
export function writingOn(synset, lang) {
  return now.writings.get(`${lang} ${synset.id}`) ?? written.writings.get(`${lang} ${synset.id}`) ?? {};
}

// A batch is one list, whatever its languages.
export function linksIn(lang) {
  return standing(summary.kind === "batch" ? links : links.filter((link) => link.word.lang === lang));
}

// The published words of a synset, as `{ lang, lemma, word }`. A batch names some that it has no `word` for.
export function wordsOf(synset) {
  const here = new Set(synset.links.map(({ word }) => `${word.lang}:${word.lemma}`));
  const elsewhere = (synset.published ?? []).filter((name) => !here.has(name));
  return [
    ...synset.links
      .filter(isPublished)
      .map((link) => ({ lang: link.word.lang, lemma: lemmaOf(link), word: link.word })),
    ...elsewhere.map((name) => ({ lang: name.split(":")[0], lemma: name.slice(name.indexOf(":") + 1) })),
  ];
}

function opine(link, step, change) {
  const isHers = (one) => sameName(one.reviewer, step.reviewer);
  const overruled = summary.settle && change.review ? { review: "" } : {};
  const others = opinionsOn(link).filter((one) => !isHers(one));
  const hers = { ...opinionsOn(link).find(isHers), reviewer: step.reviewer, date: step.date, ...change };
  now.opinions.set(link, [...others.map((one) => ({ ...one, ...overruled })), hers]);
  if (!("review" in change)) return;
  const verdicts = [...new Set(opinionsOn(link).map((one) => one.review))].filter(Boolean);
  now.reviews.set(link, verdicts.length > 1 ? "disputed" : (verdicts[0] ?? ""));
  if (sameName(step.reviewer, reviewer())) now.progress.set(link, change.review && "decided");
}

function write(synset, lang, change) {
  now.writings.set(`${lang} ${synset.id}`, { ...writingOn(synset, lang), ...change });
}

// A step on a synset that this page lacks stays in the log, and changes nothing here.
function replay(step) {
  const synset = synsetNamed(step.synset);
  if (!synset) return;
  if (step.kind === "define") return write(synset, step.lang, { definition: step.text });
  if (step.kind === "gap") return write(synset, step.lang, { gap: step.gap });
  const link = addLink(step, synset);
  if (step.kind in REVIEWS) opine(link, step, { review: REVIEWS[step.kind] });
  if (step.kind === "note") opine(link, step, { note: step.text });
  if (step.kind === "sense" && synsetNamed(step.to)) {
    const chosen = addLink(step, synsetNamed(step.to));
    opine(chosen, step, { review: "accepted" });
    if (now.spellings.has(link)) now.spellings.set(chosen, lemmaOf(link));
  }
  if (step.kind === "correct") {
    for (const one of step.everywhere ? link.word.links : [link]) now.spellings.set(one, step.text);
  }
  if (step.kind === "skip" && sameName(step.reviewer, reviewer()) && !progressOn(link)) {
    now.progress.set(link, "skipped");
  }
}

function replayAll() {
  for (const name of ["opinions", "reviews", "spellings", "writings", "progress"]) now[name] = new Map();
  standingSteps().forEach(replay);
}

for (const { link, ...opinion } of rowsOf(tables.opinions)) {
  const about = linkAt(link);
  written.opinions.set(about, [...(written.opinions.get(about) ?? []), opinion]);
}
for (const { lang, synset, ...writing } of rowsOf(tables.writings)) {
  written.writings.set(`${lang} ${synsets[synset].id}`, writing);
}
replayAll();
onChange(replayAll);
