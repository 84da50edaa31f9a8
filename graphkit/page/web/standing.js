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

export function statusOf(link) {
  const review = now.reviews.size ? (now.reviews.get(link) ?? link.review) : link.review;
  return review || (now.held.size && now.held.has(link) ? "held" : link.status);
}

export const isPublished = (link) => summary.groups.published.includes(statusOf(link));
export const lemmaOf = (link) => now.spellings.get(link) ?? spellingOf(link.word);
export const spellingOf = (word) => now.spellings.get(word) ?? word.lemma;
// Corrected lemmas, by link or by word.
export const respelled = () => now.spellings;
// What this reviewer has done with a link in this page: "decided", "skipped" or nothing.
export const progressOn = (link) => now.progress.get(link);
// A link that a reviewer added is there only while its step stands.
export const standing = (some) => some.filter((link) => !link.added || now.reviews.get(link));

// What each reviewer has `said` of a synset in a language. The `kind` is "definition" or "gap".
export function writingsOn(synset, lang, kind) {
  const key = `${kind} ${lang} ${synset.id}`;
  return now.writings.get(key) ?? written.writings.get(key) ?? [];
}

// It is no gap while someone accepts a word for it.
export function isGap(synset, lang) {
  const hasWord = (link) => link.lang === lang && ["accepted", "disputed"].includes(statusOf(link));
  return writingsOn(synset, lang, "gap").length > 0 && !synset.links.some(hasWord);
}

// Whether there is a gap that this reviewer can take back.
export function isMyGap(synset, lang) {
  return writingsOn(synset, lang, "gap").some((one) => summary.settle || sameName(one.reviewer, reviewer()));
}

// A batch is one list, whatever its languages.
export function linksIn(lang) {
  return standing(summary.kind === "batch" ? links : links.filter((link) => link.lang === lang));
}

// The published words of a synset, as `{ lang, lemma, word }`. A batch names some that it has no `word` for.
export function wordsOf(synset) {
  return [
    ...synset.links.filter(isPublished).map((link) => ({ lang: link.lang, lemma: lemmaOf(link), word: link.word })),
    ...(synset.published ?? []).map((name) => ({ lang: name.split(":")[0], lemma: name.slice(name.indexOf(":") + 1) })),
  ];
}

function opine(link, step, change) {
  const isHers = (one) => sameName(one.reviewer, step.reviewer);
  const overruled = summary.settle && "review" in change ? { review: "" } : {};
  const others = opinionsOn(link).filter((one) => !isHers(one));
  const hers = { date: step.date, ...opinionsOn(link).find(isHers), reviewer: step.reviewer, ...change };
  if ("review" in change) hers.date = step.date;
  if (change.review === "accepted") now.accepted.set(link, true);
  now.opinions.set(link, [...others.map((one) => ({ ...one, ...overruled })), hers]);
  if (!("review" in change)) return;
  now.reviews.set(link, null); // it is worked out once all the gaps are known
  if (sameName(step.reviewer, reviewer())) now.progress.set(link, change.review && "decided");
}

const verdictsIn = (opinions = []) => new Set(opinions.map((one) => one.review).filter(Boolean));

// As `Decisions.reviews` has it. To mark a gap is to reject the words that were accepted for it before.
function reviewOf(link) {
  const opinions = opinionsOn(link);
  const wasAccepted = now.accepted.has(link) || verdictsIn(written.opinions.get(link)).has("accepted");
  const gaps = wasAccepted ? writingsOn(link.synset, link.lang, "gap") : [];
  const isLater = (one, other) => one.date > other.date && (summary.settle || sameName(one.reviewer, other.reviewer));
  const said = [...opinions, ...gaps.map((gap) => ({ ...gap, review: "rejected" }))].filter((one) => "review" in one);
  const verdicts = verdictsIn(said.filter((one) => !said.some((other) => isLater(other, one))));
  const [verdict = ""] = verdicts;
  // A dispute that its verdicts do not explain is over its lemma.
  const overLemma = link.review === "disputed" && verdictsIn(written.opinions.get(link)).size < 2;
  return verdicts.size > 1 || (overLemma && verdict !== "rejected" && !summary.settle) ? "disputed" : verdict;
}

function write(synset, step, kind, said) {
  const { reviewer, date, lang } = step;
  const others = writingsOn(synset, lang, kind).filter((one) => !summary.settle && !sameName(one.reviewer, reviewer));
  now.writings.set(`${kind} ${lang} ${synset.id}`, said ? [...others, { reviewer, date, said }] : others);
  if (kind !== "gap") return;
  for (const link of synset.links.filter((one) => one.word.lang === lang)) {
    if (verdictsIn(opinionsOn(link)).size) now.reviews.set(link, null);
    now.held.set(link, true);
  }
}

// A step on a synset that this page lacks stays in the log, and changes nothing here.
function replay(step) {
  const synset = synsetNamed(step.synset);
  if (!synset) return;
  if (step.kind === "define") return write(synset, step, "definition", step.text);
  if (step.kind === "gap") return write(synset, step, "gap", step.gap);
  const link = addLink(step, synset);
  if (step.kind in REVIEWS) opine(link, step, { review: REVIEWS[step.kind] });
  if (step.kind === "note") opine(link, step, { note: step.text });
  if (step.kind === "sense" && synsetNamed(step.to)) {
    const word = { lang: step.lang, lemma: step.to_lemma ?? step.lemma };
    opine(addLink(word, synsetNamed(step.to)), step, { review: "accepted" });
  }
  if (step.kind === "correct") {
    now.spellings.delete(link);
    now.spellings.set(step.everywhere ? link.word : link, step.text);
  }
  if (step.kind === "skip" && sameName(step.reviewer, reviewer()) && !progressOn(link)) {
    now.progress.set(link, "skipped");
  }
}

function replayAll() {
  for (const name of ["opinions", "reviews", "spellings", "writings", "progress", "accepted", "held"])
    now[name] = new Map();
  standingSteps().forEach(replay);
  for (const link of now.reviews.keys()) now.reviews.set(link, reviewOf(link));
  // A gap holds back its synset's unreviewed links, for as long as it stands.
  for (const link of now.held.keys()) if (!isGap(link.synset, link.lang)) now.held.delete(link);
}

for (const { link, ...opinion } of rowsOf(tables.opinions)) {
  const about = linkAt(link);
  written.opinions.set(about, [...(written.opinions.get(about) ?? []), opinion]);
}
for (const { kind, lang, synset, ...writing } of rowsOf(tables.writings)) {
  const key = `${kind} ${lang} ${synsets[synset].id}`;
  written.writings.set(key, [...(written.writings.get(key) ?? []), writing]);
}
replayAll();
onChange(replayAll);
