// Which notes a search, a tag or a folder stands for.
import { notes, plain } from "./data.js";

const isUnder = (name, parent) => !parent || name === parent || name.startsWith(parent + "/");

export const passes = (note, tag, folder) =>
  isUnder(note.folder, folder) && (!tag || note.tags.some((each) => isUnder(each, tag)));

/** Each name and each of its parents, as `a` for `a/b`, with its number of notes. */
export function choices(namesOf) {
  const counts = new Map();
  for (const note of notes) {
    const parents = (name) => name.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
    for (const name of new Set(namesOf(note).flatMap(parents))) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...counts].sort(([first], [second]) => compare(first, second));
}

/** The notes with every word in their title, an alias, their path or a #tag. The closest title first, then by rank. */
export function search(typed) {
  const query = plain(typed).trim();
  const words = query.split(/\s+/);
  const tiers = [[], [], [], []];
  for (const note of notes) {
    note.name ??= plain(note.title);
    note.words ??= plain([note.title, note.path, ...note.aliases, ...note.tags.map((tag) => "#" + tag)].join("\n"));
    if (note.hidden || !words.every((word) => note.words.includes(word))) continue;
    const inTitle = words.every((word) => note.name.includes(word));
    tiers[note.name === query ? 0 : note.name.startsWith(query) ? 1 : inTitle ? 2 : 3].push(note);
  }
  return tiers.flat();
}
