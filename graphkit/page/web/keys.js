// One key for each action. A key presses the button that carries it: in the dialog, or on the card that has the focus.

const ARROWS = { ArrowRight: "k", ArrowLeft: "j" };

// On a Greek or Arabic keyboard, the key's place stands in for its letter.
function keyOf(event) {
  const mirrored = document.dir === "rtl" && { ArrowRight: "j", ArrowLeft: "k" }[event.key];
  if (event.key in ARROWS) return mirrored || ARROWS[event.key];
  if (event.code.startsWith("Digit") && event.key !== "/") return event.code.slice("Digit".length);
  if (/^[ -~]$/.test(event.key)) return event.key.toLowerCase();
  return event.key.length <= 2 && event.code.match(/^Key(.)$/)?.[1].toLowerCase();
}

function press(event) {
  const typing = event.target.closest("input, select, textarea");
  // A key that is held down must not decide a hundred links.
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const key = keyOf(event);
  const dialog = document.querySelector("dialog[open]");
  const places = dialog ? [dialog] : [event.target.closest(".card"), ...document.querySelectorAll("[data-keys]")];
  const controls = places.flatMap((one) => [...(one?.querySelectorAll("[data-shortcut]") ?? [])]);
  const control = controls.find((one) => one.dataset.shortcut === key);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.select();
  control.matches("input") ? control.focus() : control.click();
}

// The up and down arrows lead from the search box through its results.
function walk(event) {
  const stops = [...document.querySelectorAll("#search, .found a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = step && !event.isComposing && stops.includes(event.target) && stops[stops.indexOf(event.target) + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

export function listenToKeys() {
  document.addEventListener("keydown", press);
  document.addEventListener("keydown", walk);
}
