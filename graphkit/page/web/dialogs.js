// Questions to the reviewer. Each gives the answer, or null if she cancels.

import { html, quote } from "./dom.js";
import { languageName, say } from "./labels.js";
import { summary } from "./parts.js";
import { gloss } from "./pieces.js";
import { search } from "./search.js";
import { describe, synsetNamed } from "./wordnet.js";

// As graphkit stores it: on one line, with composed accents, and without what cannot be seen.
function tidy(typed) {
  const seen = typed.replace(/\s+/g, " ").replace(/[\p{Cc}\p{Cs}\u200b\ufeff]/gu, "");
  return seen.normalize("NFC").trim();
}

// `content` is given the function that ends the dialog with an answer.
function ask(title, content) {
  return new Promise((resolve) => {
    function answer(value) {
      dialog.close();
      dialog.remove();
      resolve(value);
    }
    const cancel = html("button", { type: "button", click: () => answer(null) }, say("action.cancel"));
    const dialog = html(
      "dialog",
      { "aria-labelledby": "question", close: () => answer(null) },
      html("h2", { id: "question" }, title),
      content(answer, cancel),
    );
    document.body.append(dialog);
    dialog.showModal();
    dialog.querySelector("input[type=text]")?.select();
  });
}

// `{ text, ticked }`. An empty text is an answer only if it is `optional`. `tick` is the label of a checkbox.
export function askText(title, { label, value = "", lang, optional = false, tick, hint, offered = [] }) {
  return ask(title, (answer, cancel) => {
    const typing = { autocomplete: "off", autocapitalize: "off", spellcheck: "false", dir: "auto", lang };
    const input = html("input", {
      type: "text",
      value,
      required: !optional,
      maxlength: 2000,
      list: offered.length > 0 && "offered",
      ...typing,
    });
    const box = html("input", { type: "checkbox" });
    function submit(event) {
      event.preventDefault();
      input.value = tidy(input.value);
      if (input.reportValidity()) answer({ text: input.value, ticked: box.checked });
    }
    return html(
      "form",
      { submit },
      hint && html("p", { class: "faint" }, hint),
      html("label", {}, label, input),
      html(
        "datalist",
        { id: "offered" },
        offered.map((one) => html("option", { value: one })),
      ),
      tick && html("label", { class: "tick" }, box, html("span", {}, tick)),
      html("div", { class: "buttons" }, html("button", { class: "main" }, say("action.confirm")), cancel),
    );
  });
}

// True if she agrees.
export function askWhether(title, paragraphs, yes) {
  return ask(title, (answer, cancel) => {
    const agree = html("button", { type: "button", class: "main", click: () => answer(true) }, yes);
    return [paragraphs.map((one) => one && html("p", {}, one)), html("div", { class: "buttons" }, agree, cancel)];
  });
}

const sensesOf = (words) => [...new Set(words.flatMap((word) => word.senses))];

// A synset: one of the senses of the link's English words, or of any other that she types.
export async function askSense(title, link) {
  await describe(sensesOf(link.via));
  return ask(title, (answer, cancel) => {
    const list = html("ol", { class: "senses" });
    async function offer(typed) {
      const named = typed && synsetNamed(typed);
      const words = typed ? search(typed).named.map((hit) => hit.word) : link.via;
      const senses = named ? [named] : sensesOf(words);
      await describe(senses);
      if (typed !== tidy(input.value)) return; // she has typed on
      const options = senses
        .filter((sense) => sense !== link.synset)
        .map((sense, at) => {
          const key = at < 9 && String(at + 1);
          const button = html(
            "button",
            { type: "button", "data-shortcut": key, "aria-keyshortcuts": key, click: () => answer(sense) },
            key && html("kbd", { "aria-hidden": "true" }, key),
            html("b", {}, quote(sense.lemmas?.join(", ") || sense.name, summary.target)),
            sense.pos !== link.word.pos && [" (", say(`pos.${sense.pos}`), ")"],
            " ",
            gloss(sense),
          );
          return html("li", {}, button);
        });
      list.replaceChildren(...(options.length ? options : [html("li", { class: "faint" }, say("sense.none"))]));
      if (!typed && document.activeElement === input) list.querySelector("button")?.focus();
    }
    const input = html("input", { type: "search", dir: "auto", input: (event) => offer(tidy(event.target.value)) });
    offer("");
    return [
      list,
      html("label", {}, say("sense.search", { language: languageName(summary.target) }), input),
      html("div", { class: "buttons" }, cancel),
    ];
  });
}
