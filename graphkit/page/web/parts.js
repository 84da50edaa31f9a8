// The data that graphkit wrote. A file has its parts inside it; under `explore` they are fetched.

export const summary = JSON.parse(document.getElementById("summary").textContent);

const unpacked = new Map();

// The script starts while the browser is still reading the parts that follow it.
const parsed = new Promise((resolve) => {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve);
  else resolve();
});

async function packed(name) {
  if (summary.kind === "explore") return (await fetch(name)).blob();
  if (!document.getElementById(`part-${name}`)?.nextSibling) await parsed;
  const text = atob(document.getElementById(`part-${name}`).content.textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes]);
}

// Tables, each an object of columns.
export async function readPart(name) {
  const stream = (await packed(name)).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

export function rowsOf(table) {
  const rows = Object.values(table)[0].map(() => ({}));
  for (const [name, column] of Object.entries(table)) {
    for (let at = 0; at < rows.length; at++) rows[at][name] = column[at];
  }
  return rows;
}

// A row of a table that is read a part at a time.
export async function rowOf(table, at) {
  const size = summary.rows[table];
  const name = `${table}-${Math.floor(at / size)}`;
  if (!unpacked.has(name)) {
    const reading = readPart(name).then((part) => rowsOf(part[table]));
    reading.catch(() => unpacked.delete(name)); // the server may answer next time
    unpacked.set(name, reading);
  }
  return (await unpacked.get(name))[at % size];
}
