// What a reviewer can do. An action that ends a card says whether she went through with it.

import { askSense, askText, askWhether } from "./dialogs.js";
import { html, joined, quote } from "./dom.js";
import { languageName, say } from "./labels.js";
import { nameReviewer, reviewer, sameName, standingSteps, takeStep } from "./log.js";
import { summary } from "./parts.js";
import { gloss, nameOf } from "./pieces.js";
import { isMyGap, lemmaOf, myOpinion, spellingOf, wordsOf, writingsOn } from "./standing.js";
import { synsetNamed } from "./wordnet.js";

const onSynset = (synset, lang) => ({ lang, synset: synset.id, ili: synset.ili });
const named = (link) => ({ word: quote(lemmaOf(link), link.lang) });

function onLink({ word, synset, audit }) {
  return { ...onSynset(synset, word.lang), lemma: word.lemma, pos: word.pos, audit };
}

export async function askName() {
  const question = { label: say("name.label"), hint: say("name.why"), value: reviewer() };
  question.offered = [...new Set(standingSteps().map((step) => step.reviewer))];
  if (mySteps().length) question.tick = say("name.same");
  const answer = await askText(say("name.title"), question);
  if (answer) nameReviewer(answer.text, answer.ticked);
  return Boolean(answer);
}

// A file goes to someone who must tell it from other people's, so it needs a name.
async function record(kind, facts) {
  if (summary.kind !== "explore" && !reviewer() && !(await askName())) return false;
  takeStep({ kind, ...facts });
  return true;
}

// Accept, reject, clear or skip.
export const decide = (kind, link) => record(kind, onLink(link));

export async function chooseSense(link) {
  const sense = await askSense(say("sense.title", named(link)), link);
  // A correction of this link alone does not reach the other sense by itself.
  const lemma = lemmaOf(link) === spellingOf(link.word) ? link.word.lemma : lemmaOf(link);
  return sense && record("sense", { ...onLink(link), to: sense.id, to_ili: sense.ili, to_lemma: lemma });
}

export async function correctLemma(link) {
  const { lang } = link.word;
  const question = { label: say("correct.label"), value: lemmaOf(link), lang, tick: say("correct.everywhere") };
  const answer = await askText(say("correct.title", named(link)), question);
  if (!answer || (answer.text === lemmaOf(link) && !answer.ticked)) return false;
  return record("correct", { ...onLink(link), text: answer.text, everywhere: answer.ticked });
}

export async function addNote(link) {
  const answer = await askText(say("note.title", named(link)), {
    label: say("note.label"),
    value: myOpinion(link).note,
  });
  return answer && record("note", { ...onLink(link), text: answer.text });
}

export async function addWord(synset, lang) {
  const label = say("add.label", { language: languageName(lang) });
  const answer = await askText(say("add.title"), { label, lang, hint: gloss(synset) });
  // A card lists words with commas between, so that is how she will type several.
  const lemmas = answer?.text.split(/[,;、，،]/).map((one) => one.trim()) ?? [];
  for (const lemma of lemmas.filter(Boolean)) {
    if (!(await record("add", { ...onSynset(synset, lang), lemma, pos: synset.pos }))) return;
  }
}

export async function define(synset, lang) {
  const all = writingsOn(synset, lang, "definition");
  const value = (all.find((one) => sameName(one.reviewer, reviewer())) ?? all[0])?.said ?? "";
  const label = say("define.label", { language: languageName(lang) });
  const answer = await askText(say("define.title"), {
    label,
    lang,
    value,
    optional: Boolean(value),
    hint: gloss(synset),
  });
  return answer && record("define", { ...onSynset(synset, lang), text: answer.text });
}

// In an audit it is also a verdict on the `link`, which would otherwise drop out of the sample.
export async function markGap(synset, lang, link) {
  const gap = !isMyGap(synset, lang);
  const words = wordsOf(synset).filter((word) => word.lang === lang);
  const lost = words.length > 0 && say("gap.lost", { words: joined(words.map((word) => quote(word.lemma, lang))) });
  const question = say("gap.title", { language: languageName(lang) });
  if (gap && !(await askWhether(question, [gloss(synset), lost, link && say("gap.instead")], say("action.gap"))))
    return false;
  return (await record("gap", { ...onSynset(synset, lang), gap })) && gap && link?.audit && decide("reject", link);
}

export const mySteps = () => standingSteps().filter((step) => sameName(step.reviewer, reviewer()));

export const undo = (step) => record("undo", { of: step.id, lang: step.lang });

// A step in words.
export function described(step) {
  const kind = step.kind === "gap" && !step.gap ? "no_gap" : step.kind;
  const synset = synsetNamed(step.to ?? step.synset);
  return say(`step.${kind}`, {
    word: quote(step.lemma ?? "", step.lang),
    sense: html("q", {}, quote(synset ? nameOf(synset).replace(/\.\w\.\d+$/, "") : step.synset)),
    text: quote(step.text ?? ""),
  });
}
