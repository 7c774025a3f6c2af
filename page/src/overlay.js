// What is drawn over the graph: names, and whatever is in focus. Pointing at a note then costs no new WebGL buffers.
import { colourOf, mix, theme } from "./colours.js";
import { clusters, notes } from "./data.js";
import { Labels } from "./labels.js";

const FEW_NOTES = 100;
const BIG_DOT = 4;
const PIXELS_PER_LABEL = 20000;
const MOST_TRIES = 900;
const MOST_FOCUS_LINKS = 600;

/** `focus` is nothing, or `{ notes, note?, cluster? }`: the notes to lift out, and whose links to draw. */
export function drawOverlay(canvas, stage, focus, chosen) {
  const { width, height } = stage.sigma.getDimensions();
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  const { at, scale, dot } = stage.projection();
  const radiusOf = (note) => Math.max(note.size * dot, focus ? 2.5 : 1);
  const isInView = (note) => {
    const { x, y } = at(note);
    return !note.hidden && x > -20 && y > -20 && x < width + 20 && y < height + 20;
  };
  const circle = (centre, radius) => {
    context.beginPath();
    context.arc(centre.x, centre.y, radius, 0, 2 * Math.PI);
  };
  const shown = (focus?.notes ?? notes).filter(isInView);
  const discs = clusters.filter((cluster) => cluster.radius && cluster.shown);
  const labels = new Labels(context, width, height, theme().stage);

  context.globalAlpha = focus ? 0.03 : 0.065;
  for (const cluster of discs) {
    context.fillStyle = colourOf(cluster);
    circle(at(cluster), cluster.radius * scale);
    context.fill();
  }
  if (focus?.note) drawLinks(context, focus.note, at, radiusOf);
  if (focus?.cluster) drawLinksWithin(context, focus.cluster, shown, at);
  context.globalAlpha = 1;
  for (const note of focus ? shown : []) {
    context.fillStyle = colourOf(note.cluster);
    circle(at(note), radiusOf(note));
    context.fill();
  }
  for (const note of new Set([focus?.note, chosen].filter((each) => each && isInView(each)))) {
    Object.assign(context, { strokeStyle: theme().text, lineWidth: 2 });
    circle(at(note), radiusOf(note) + 3);
    context.stroke();
    labels.reserve(at(note), radiusOf(note) + 4, Infinity);
    labels.write(note.title, at(note), radiusOf(note) + 4, {
      colour: theme().text,
      size: 14,
      weight: 650,
      force: true,
    });
  }
  const names = new Set();
  for (const cluster of focus ? [] : discs) {
    const radius = cluster.radius * scale;
    const style = {
      colour: mix(colourOf(cluster), theme().text, 0.75),
      size: radius > 60 ? 14 : 12,
      weight: 700,
      above: true,
    };
    // Among many discs a name between two could mean either, so it goes across its own.
    const isAcross = discs.length > 20 && radius < 110;
    if (radius > 14 && labels.write(cluster.label, at(cluster), isAcross ? -1 : radius - 6, style) && isAcross)
      names.add(cluster.label);
  }
  const few = shown.length <= FEW_NOTES;
  for (const note of shown.slice(0, MOST_TRIES)) labels.reserve(at(note), radiusOf(note));
  let left = few ? Infinity : (width * height) / PIXELS_PER_LABEL;
  for (const note of shown.slice(0, MOST_TRIES)) {
    const isTooSmall = !few && !focus && radiusOf(note) < (shown.length > 1000 ? BIG_DOT : 0);
    if (note === focus?.note || note === chosen || isTooSmall || names.has(note.title)) continue;
    left -= labels.write(note.title, at(note), radiusOf(note), { colour: theme().text, margin: few ? 2 : 8 });
    if (left <= 0) break;
  }
}

function drawLinksWithin(context, cluster, shown, at) {
  Object.assign(context, { globalAlpha: 0.25, lineWidth: 0.8, strokeStyle: colourOf(cluster) });
  context.beginPath();
  let left = 3 * MOST_FOCUS_LINKS;
  for (const note of shown) {
    for (const target of note.targets) {
      if (target.cluster !== cluster || target.hidden || left-- <= 0) continue;
      context.moveTo(at(note).x, at(note).y);
      context.lineTo(at(target).x, at(target).y);
    }
  }
  context.stroke();
}

function drawLinks(context, note, at, radiusOf) {
  const visible = (others) => others.filter((other) => !other.hidden).slice(0, MOST_FOCUS_LINKS / 2);
  const links = [
    ...visible(note.targets).map((other) => [note, other]),
    ...visible(note.sources).map((other) => [other, note]),
  ];
  const few = links.length <= 60;
  Object.assign(context, { globalAlpha: few ? 0.8 : 0.3, lineWidth: few ? 1.4 : 0.8 });
  for (const [source, target] of links) {
    const [from, to] = [at(source), at(target)];
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    const back = (distance, turn = 0, point = to) => ({
      x: point.x - distance * Math.cos(angle + turn),
      y: point.y - distance * Math.sin(angle + turn),
    });
    const tip = back(radiusOf(target) + (target === note ? 5 : 2));
    context.strokeStyle = context.fillStyle = colourOf((source === note ? target : source).cluster);
    context.beginPath();
    for (const { x, y } of [from, back(few ? 5 : 0, 0, tip)]) context.lineTo(x, y);
    context.stroke();
    if (!few) continue;
    context.beginPath();
    for (const { x, y } of [tip, back(8, 0.42, tip), back(8, -0.42, tip)]) context.lineTo(x, y);
    context.fill();
  }
}
