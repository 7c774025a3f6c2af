// The graph itself, drawn by sigma.js with WebGL.
import Graph from "graphology";
import Sigma from "sigma";
import { EdgeLineProgram } from "sigma/rendering";
import { colourOf, mix, theme } from "./colours.js";
import { clusters, linkCount, notes } from "./data.js";

// Beyond this, the links between clusters would hide the clusters. They show when a note is pointed at.
const FEW_LINKS = 1500;
// Each note keeps its links to the best ranked notes, so that a frame's work has a bound.
const MOST_LINKS = 40000;

const showsEveryLink = linkCount <= FEW_LINKS;

function buildGraph() {
  const graph = new Graph({ type: "undirected" });
  for (const note of notes) graph.addNode(note.id, { x: note.x, y: note.y, note });
  const each = Math.ceil(MOST_LINKS / notes.length);
  for (const inside of showsEveryLink ? [false, true] : [true]) {
    for (const note of notes) {
      const targets = note.targets.filter((target) => (target.cluster === note.cluster) === inside);
      for (const target of targets.slice(0, each)) graph.mergeEdge(note.id, target.id, { note, inside });
    }
  }
  return graph;
}

function bounds(among) {
  const x = [Infinity, -Infinity];
  const y = [Infinity, -Infinity];
  for (const each of among) {
    const reach = each.radius ?? each.size + 12;
    [x[0], x[1]] = [Math.min(x[0], each.x - reach), Math.max(x[1], each.x + reach)];
    [y[0], y[1]] = [Math.min(y[0], each.y - reach), Math.max(y[1], each.y + reach)];
  }
  return { x, y };
}

export class Stage {
  constructor(container) {
    this.everything = clusters[0].radius ? clusters : notes;
    this.sigma = new Sigma(new Graph(), container, {
      allowInvalidContainer: true,
      renderLabels: false,
      defaultDrawNodeHover: () => {},
      enableCameraRotation: false,
      hideEdgesOnMove: linkCount > 10000,
      minEdgeThickness: 1.9,
      // Plain lines are not smoothed, and cost a fraction.
      edgeProgramClasses: showsEveryLink ? {} : { line: EdgeLineProgram },
      itemSizesReference: "positions",
      // Dots grow more slowly than the gaps between them, so zooming in makes room for labels.
      zoomToSizeRatioFunction: (ratio) => ratio ** (ratio < 1 ? 0.7 : 1),
      minCameraRatio: Math.min(0.2, 1.5 / Math.sqrt(notes.length)),
      maxCameraRatio: 4,
      stagePadding: 36,
      nodeReducer: (_, { x, y, note }) => ({
        x,
        y,
        size: note.size,
        color: colourOf(note.cluster),
        hidden: note.hidden,
      }),
      edgeReducer: (_, { note, inside }) => ({ size: 0.02, color: linkColour(note.cluster, inside) }),
    });
    this.sigma.setCustomBBox(bounds(this.everything));
    this.camera = this.sigma.getCamera();
    // The camera is set before there is anything to draw, so the first frame is drawn once.
    this.sigma.refresh();
    this.frame(this.everything, undefined, { animate: false });
    this.sigma.setGraph(buildGraph());
  }

  /** A function from the layout's coordinates to the screen's, and how many pixels a unit and a dot's unit take. */
  projection() {
    const now = { cameraState: this.camera.getState() }; // Else sigma answers for the last frame that it drew.
    const origin = this.sigma.graphToViewport({ x: 0, y: 0 }, now);
    const scale = (this.sigma.graphToViewport({ x: 1000, y: 0 }, now).x - origin.x) / 1000;
    const at = ({ x, y }) => ({ x: origin.x + x * scale, y: origin.y - y * scale });
    return { at, scale, dot: this.sigma.scaleSize(1) };
  }

  /** Fit these notes or clusters into the part of the stage that `covered` leaves free. */
  frame(among, covered = { right: 0, bottom: 0 }, { animate = true } = {}) {
    if (!among.length) return;
    const { x, y } = bounds(among);
    const { width, height } = this.sigma.getDimensions();
    const { at, scale } = this.projection();
    const free = { x: Math.max(width - covered.right - 130, 100), y: Math.max(height - covered.bottom - 72, 100) };
    const wanted = Math.min(free.x / (x[1] - x[0]), free.y / (y[1] - y[0]));
    const ratio = this.camera.getBoundedRatio((this.camera.ratio * scale) / wanted);
    const middle = at({ x: (x[0] + x[1]) / 2, y: (y[0] + y[1]) / 2 });
    const shift = ratio / this.camera.ratio / 2;
    const target = { x: middle.x + covered.right * shift, y: middle.y + covered.bottom * shift };
    const state = { ...this.sigma.viewportToFramedGraph(target, { cameraState: this.camera.getState() }), ratio };
    if (animate && !matchMedia("(prefers-reduced-motion)").matches) this.camera.animate(state, { duration: 350 });
    else this.camera.setState(state);
  }
}

function linkColour(cluster, inside) {
  const { stage, grey } = theme();
  const strength = showsEveryLink ? 0.45 : Math.max(0.14, 0.27 - cluster.notes.length / 3000);
  cluster.linkColours ??= {};
  return (cluster.linkColours[stage + inside] ??= inside
    ? mix(colourOf(cluster), stage, strength)
    : mix(grey, stage, 0.38));
}
