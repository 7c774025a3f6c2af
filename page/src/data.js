// The notes that vault_graph/queries/page.py wrote into the page, highest rank first.
const data = JSON.parse(document.getElementById("data").textContent);

/** Without letter case or accents. */
export const plain = (text) =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

export const clusters = data.clusters.map(([label, isRest], number) => {
  const [x, y, radius] = data.discs[number] ?? [];
  return { label, isRest, number, x, y, radius, notes: [] };
});

export const notes = data.notes.map(([path, title, number, [x, y, size], tags, targets, aliases], id) => ({
  id,
  path,
  title: title || path.slice(path.lastIndexOf("/") + 1).replace(/\.md$/i, ""),
  folder: path.slice(0, Math.max(path.lastIndexOf("/"), 0)),
  cluster: clusters[number],
  tags: tags.map((tag) => data.tags[tag]),
  x,
  y,
  size,
  aliases,
  targets,
  sources: [],
  hidden: false,
}));

for (const note of notes) {
  note.cluster.notes.push(note);
  note.targets = note.targets.map((id) => notes[id]);
  for (const target of note.targets) target.sources.push(note);
}

export const { vault, total } = data;
export const centre = notes[data.centre];
export const linkCount = notes.reduce((sum, note) => sum + note.targets.length, 0);
