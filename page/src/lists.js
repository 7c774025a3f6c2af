// The legend, the search results and the side panel. A note's words only ever become text nodes.
import { coloursOf } from "./colours.js";
import { vault } from "./data.js";

const ROWS = 100;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const count = (number, name) => `${number.toLocaleString("en")} ${name}${number === 1 ? "" : "s"}`;

function row(cluster, name, aside, properties) {
  const dot = element("span", { className: "dot" });
  for (const [theme, colour] of Object.entries(coloursOf(cluster))) dot.style.setProperty(`--${theme}`, colour);
  const texts = [element("span", { className: "name" }, name), element("span", { className: "muted" }, aside)];
  return element("button", { className: "row", ...properties }, dot, ...texts);
}

/** A hub has thousands of backlinks, so rows come a hundred at a time. */
function rows(items, make) {
  const made = items.slice(0, ROWS).map(make);
  if (items.length > ROWS) {
    const onclick = ({ currentTarget }) => currentTarget.replaceWith(...rows(items.slice(ROWS), make));
    made.push(
      element("button", { className: "row more", onclick }, `${(items.length - ROWS).toLocaleString("en")} more…`),
    );
  }
  return made;
}

export function noteList(heading, notes, actions) {
  const noteRow = (note) =>
    row(note.cluster, note.title, note.title.length < 22 ? note.folder.split("/").at(-1) : "", {
      title: note.path,
      onclick: () => actions.choose(note),
      onmouseenter: () => actions.point(note),
      onmouseleave: () => actions.point(null),
    });
  return [element("h3", {}, heading), ...rows(notes, noteRow)];
}

export function legend(clusters, chosen, actions) {
  const clusterRow = (cluster) =>
    row(cluster, cluster.label, cluster.shown.toLocaleString("en"), {
      title: cluster.label,
      ariaPressed: String(cluster === chosen),
      onclick: () => actions.chooseCluster(cluster === chosen ? null : cluster),
    });
  return [element("h3", {}, "Clusters"), ...rows(clusters, clusterRow)];
}

export function panel(note, actions) {
  const href = `obsidian://open?vault=${encodeURIComponent(vault)}&file=${encodeURIComponent(note.path)}`;
  const tags = note.tags.map((tag) =>
    element("button", { title: "Show only this tag", onclick: () => actions.filterByTag(tag) }, `#${tag}`),
  );
  const header = element(
    "header",
    {},
    element("h2", {}, note.title),
    element("p", { className: "muted" }, note.path),
    element("div", { className: "tags" }, ...tags),
    element("a", { className: "open", href }, "Open in Obsidian"),
  );
  const list = (id, name, notes) => element("section", { id }, ...noteList(count(notes.length, name), notes, actions));
  const close = element("button", { className: "close", ariaLabel: "Close", onclick: () => actions.choose(null) }, "×");
  return [header, close, list("links", "link", note.targets), list("backlinks", "backlink", note.sources)];
}
