// A word's neighbourhood in four columns: source words, target set, senses and subsumers.

const PICTURE = { width: 900, node: 156, row: 36, top: 30, links: 6, targets: 8, letters: 21 };

const standing = (link) => (link.review === "rejected" ? "rejected" : link.publish ? "published" : "candidate");

// Nodes by id for each column, and the edges between them.
function neighbours(entry, links) {
  const [sources, targets, senses, subsumers] = [new Map(), new Map(), new Map(), new Map()];
  const edges = new Map();
  const join = (from, to, weight, kind) => edges.has(`${from.id}>${to.id}`) ||
    edges.set(`${from.id}>${to.id}`, { from, to, weight, kind });
  const node = (column, id, facts) => column.get(id) ?? column.set(id, { id, ...facts }).get(id);
  const wordNode = (column, lang, lemma, pos, kind) =>
    node(column, wordId(lang, lemma, pos), { label: lemma, hint: lemma, kind });
  const target = (lemma) => wordNode(targets, summary.english, lemma, entry.pos, "english");
  const synsetNode = (column, synset, kind) =>
    node(column, `${kind === "subsumer"}${synset.id}`, { label: synset.name, hint: synset.gloss, kind });
  const isEnglish = entry.lang === summary.english;

  for (const link of links) {
    const source = wordNode(sources, link.word.lang, link.word.lemma, link.word.pos, "source");
    const sense = synsetNode(senses, link.synset, standing(link));
    const via = isEnglish ? [entry.lemma] : link.via.slice(0, 3);
    for (const lemma of via) {
      join(source, target(lemma), share(link.word, lemma), "english");
      join(target(lemma), sense, link.confidence, standing(link));
    }
    if (!via.length) join(source, sense, link.confidence, standing(link));
    if (link.subsumer) join(sense, synsetNode(subsumers, link.subsumer, "subsumer"), 0, "subsumer");
  }
  for (const lemma of isEnglish ? [] : (links[0].word.targets ?? []).map(lemmaOf)) {
    if (targets.size < PICTURE.targets) {
      join(sources.get(entry.id), target(lemma), share(links[0].word, lemma), "english");
    }
  }
  const titles = [languageName(links[0].word.lang), "Target set", "Senses", "Subsumers"];
  const columns = [sources, targets, senses, subsumers].map((nodes, at) => [titles[at], [...nodes.values()]]);
  return { columns: columns.filter(([, nodes]) => nodes.length), edges: [...edges.values()] };
}

// How much of the word's alignments go to this English lemma.
function share(source, lemma) {
  const at = (source.targets ?? []).findIndex((id) => lemmaOf(id) === lemma);
  return at < 0 ? 0 : source.counts[at] / total(source.counts);
}

function neighbourhood(entry, links, open) {
  const { columns, edges } = neighbours(entry, links.slice(0, PICTURE.links));
  const rows = Math.max(...columns.map(([, nodes]) => nodes.length));
  const columnX = (at) => 2 + (at * (PICTURE.width - PICTURE.node - 4)) / (columns.length - 1);
  columns.forEach(([, nodes], column) => nodes.forEach((node, at) => {
    node.x = columnX(column);
    node.y = PICTURE.top + PICTURE.row * (at + 0.5 + (rows - nodes.length) / 2);
  }));

  function drawEdge({ from, to, weight, kind }) {
    const [start, middle] = [from.x + PICTURE.node, (from.x + PICTURE.node + to.x) / 2];
    const d = `M${start},${from.y} C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
    return svg("path", { class: kind, d, "stroke-width": 1.2 + 4.5 * weight });
  }
  function drawNode({ id, x, y, label, hint, kind }) {
    const letters = [...label];
    const room = /[\u2e80-\ud7ff]/.test(label) ? PICTURE.letters / 2 : PICTURE.letters;
    const shown = letters.length > room ? `${letters.slice(0, room - 1).join("")}…` : label;
    return svg("g", { class: `node ${kind}`, transform: `translate(${x} ${y})`, click: () => open(id) },
      svg("title", {}, hint),
      svg("rect", { y: -14, width: PICTURE.node, height: 28, rx: ["source", "english"].includes(kind) ? 14 : 5 }),
      svg("text", { x: PICTURE.node / 2, y: 4.5, direction: direction(label) }, shown));
  }
  const viewBox = `0 0 ${PICTURE.width} ${PICTURE.top + rows * PICTURE.row + 4}`;
  return svg("svg", { id: "neighbourhood", viewBox, role: "img", "aria-label": "Neighbourhood" },
    columns.map(([title], at) => svg("text", { class: "column", x: columnX(at) + PICTURE.node / 2, y: 16 }, title)),
    edges.map(drawEdge), columns.map(([, nodes]) => nodes.map(drawNode)));
}
