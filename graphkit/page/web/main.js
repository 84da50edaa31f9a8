// Draw the view that the address names, whenever that or the log changes.

import { onMove, place } from "./address.js";
import { show } from "./dom.js";
import { buildFrame, drawFrame, isTyping, titleOf } from "./frame.js";
import { listenToKeys } from "./keys.js";
import { onChange } from "./log.js";
import { prepareSearch } from "./search.js";
import { connect } from "./server.js";
import { absent, unreadable } from "./views/absent.js";
import { conceptsView } from "./views/concepts.js";
import { examplesView } from "./views/examples.js";
import { searchView } from "./views/found.js";
import { listView } from "./views/list.js";
import { overviewView } from "./views/overview.js";
import { reviewView } from "./views/review.js";
import { synsetView } from "./views/synset.js";
import { wordView } from "./views/word.js";
import { workView } from "./views/work.js";

// Each takes the place, and gives a `title` and the `content`.
const VIEWS = new Map([
  ["overview", overviewView],
  ["review", reviewView],
  ["list", listView],
  ["concepts", conceptsView],
  ["search", searchView],
  ["word", wordView],
  ["synset", synsetView],
  ["examples", examplesView],
  ["work", workView],
]);

const heights = new Map(); // how far each address was scrolled, for going back to it
const drawing = { turn: 0, move: null, shown: null };

async function viewOf(where) {
  try {
    return await (VIEWS.get(where.view) ?? absent)(where);
  } catch (error) {
    return unreadable(error);
  }
}

// Focus stays on a control that has been drawn anew. After a move, or if that control is gone, it goes to the heading.
function refocus(key, move) {
  const same = key && [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
  const arrived = move && !move.stay && !move.turned && !(isTyping() && !move.leave && place().view === "search");
  if (arrived || (key && !same)) document.querySelector("h1").focus({ preventScroll: true });
  else if (same) same.focus({ preventScroll: true });
}

function scroll(move) {
  if (!move || move.stay) return;
  // An entry of the history that has been shown before has a state.
  window.scrollTo(0, (move.followed && history.state && heights.get(location.hash)) || 0);
}

async function draw(move) {
  if (move && !drawing.move) heights.set(drawing.shown, window.scrollY);
  if (move?.followed) document.querySelector("dialog")?.close();
  drawing.move = move ?? drawing.move;
  const turn = ++drawing.turn;
  const { title, content } = await viewOf(place());
  if (turn !== drawing.turn) return; // a later one has started
  const key = document.activeElement.matches("h1") ? "heading" : document.activeElement.dataset.key;
  drawFrame(place());
  show("view", content);
  document.title = `${title} · ${titleOf(place().lang)}`;
  if (drawing.move?.replace || drawing.move?.turned) show("spoken", title);
  refocus(key, drawing.move);
  scroll(drawing.move);
  if (!history.state) history.replaceState({ shown: true }, "");
  Object.assign(drawing, { move: null, shown: location.hash });
}

history.scrollRestoration = "manual";
await connect();
buildFrame();
listenToKeys();
onMove(draw);
onChange(draw);
await draw();
// After the first paint, and before the first search.
requestAnimationFrame(() => setTimeout(prepareSearch));
