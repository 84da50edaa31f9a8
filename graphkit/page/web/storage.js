// The browser's own store. It may be forbidden or full, and then `storage.works` is false.

const PREFIX = "graphkit:";

export const storage = { works: true };

function attempt(use) {
  try {
    return use(window.localStorage);
  } catch {
    storage.works = false;
    return null;
  }
}

export const keep = (key, value) => attempt((store) => store.setItem(PREFIX + key, JSON.stringify(value)));
export const kept = (key) => attempt((store) => JSON.parse(store.getItem(PREFIX + key)));
export const forget = (key) => attempt((store) => store.removeItem(PREFIX + key));

export function keptUnder(start) {
  const keys = attempt(Object.keys) ?? [];
  return keys.filter((key) => key.startsWith(PREFIX + start)).map((key) => kept(key.slice(PREFIX.length)));
}

// Calls `listener` with each value that another tab keeps.
export function onKept(start, listener) {
  window.addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(PREFIX + start) && newValue) listener(JSON.parse(newValue));
  });
}

// A trial, so that the page can warn before any work is done.
keep("trial", "x".repeat(20_000));
forget("trial");
