// Writes labels in the order that they are offered, and drops each that would cover an earlier one or a large dot.
const CELL = 4;
const LINE_CHARS = 19;
const TEXT = 255;
const measured = new Map();

/** At most `most` lines, broken between words where there are any. */
function wrapped(text, most) {
  const lines = [];
  let rest = [...text.trim().slice(0, 200)];
  while (rest.length > LINE_CHARS + 2 && lines.length < most - 1) {
    const middle = rest.length / 2;
    const breaks = rest
      .slice(0, LINE_CHARS + 3)
      .flatMap((letter, at) => (at > 3 && " -/_".includes(letter) ? at + 1 : []));
    const end = breaks.sort((first, second) => Math.abs(first - middle) - Math.abs(second - middle))[0] ?? LINE_CHARS;
    lines.push(rest.slice(0, end).join("").trim());
    rest = rest.slice(end);
  }
  return [...lines, rest.length > LINE_CHARS + 2 ? rest.slice(0, LINE_CHARS).join("").trimEnd() + "…" : rest.join("")];
}

export class Labels {
  constructor(context, width, height, halo) {
    Object.assign(this, { context, width, height, halo, columns: Math.ceil(width / CELL) + 1 });
    // Each cell holds the size of the dot on it, or TEXT.
    this.grid = new Uint8Array(this.columns * (Math.ceil(height / CELL) + 1));
    this.family = getComputedStyle(document.body).fontFamily;
  }

  /** The grid's rows under a box, or nothing if the box leaves the stage. */
  cells(x, y, width, height) {
    const [left, top] = [x - width / 2, y - height / 2];
    if (left < 0 || top < 0 || left + width > this.width || top + height > this.height) return null;
    const [first, last] = [Math.round(left / CELL), Math.round((left + width) / CELL)];
    const rows = [];
    for (let row = Math.round(top / CELL); row < Math.round((top + height) / CELL); row++) {
      rows.push(this.grid.subarray(row * this.columns + first, row * this.columns + last));
    }
    return rows;
  }

  reserve({ x, y }, radius, weight = radius * 4) {
    for (const row of this.cells(x, y, 2 * radius - 2, 2 * radius - 2) ?? []) {
      row.forEach((held, at) => (row[at] = Math.max(held, Math.min(weight, TEXT))));
    }
  }

  /** Under a circle, or else above or beside it; if need be, over smaller dots. Says whether there was room. */
  write(text, { x, y }, radius, { colour, size = 12, weight = 450, above = false, force = false, margin = 2 }) {
    const { context } = this;
    const font = `${weight} ${size}px ${this.family}`;
    if (!measured.has(font + text)) {
      context.font = font;
      const lines = wrapped(text, force ? 4 : 2);
      measured.set(font + text, { lines, inkWidth: Math.max(...lines.map((line) => context.measureText(line).width)) });
    }
    const { lines, inkWidth } = measured.get(font + text);
    const leading = size + 1;
    const [width, height] = [inkWidth + 2 * margin, lines.length * leading + 2];
    const [across, down] = [radius + inkWidth / 2 + 5, radius < 0 ? 0 : radius + height / 2 + 2];
    const shifts = above
      ? [
          [0, -down],
          [0, down],
        ]
      : [
          [0, down],
          [0, -down],
          [across, 0],
          [-across, 0],
        ];
    const spots = shifts.map(([dx, dy]) => ({ x: x + dx, y: y + dy, rows: this.cells(x + dx, y + dy, width, height) }));
    const over = (most) => spots.find(({ rows }) => rows?.every((row) => row.every((held) => held <= most)));
    const spot = over(0) ?? over(force ? TEXT : Math.min(radius * 3.4, TEXT - 1));
    if (!spot) return false;
    for (const row of spot.rows) row.fill(TEXT);
    Object.assign(context, { font, textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
    Object.assign(context, { strokeStyle: this.halo, fillStyle: colour, globalAlpha: 1 });
    for (const draw of [context.strokeText, context.fillText]) {
      lines.forEach((line, at) => draw.call(context, line, spot.x, spot.y + (at - (lines.length - 1) / 2) * leading));
    }
    return true;
  }
}
