// Writes labels in the order that they are offered, and drops each that would cover an earlier one.
const CELL = 6;
const MOST_CHARS = 26;
const widths = new Map();

export class Labels {
  constructor(context, width, height, halo) {
    Object.assign(this, { context, width, height, halo, columns: Math.ceil(width / CELL) + 1, written: [] });
    this.taken = new Uint8Array(this.columns * (Math.ceil(height / CELL) + 1));
    this.family = getComputedStyle(document.body).fontFamily;
  }

  /** Take this box, unless it leaves the stage or, without `force`, part of it is taken. */
  claim(left, top, width, height, force = false) {
    if (left < 0 || top < 0 || left + width > this.width || top + height > this.height) return false;
    const [first, last] = [Math.floor(left / CELL), Math.ceil((left + width) / CELL)];
    const rows = [];
    for (let row = Math.round(top / CELL); row < Math.round((top + height) / CELL); row++) {
      const cells = this.taken.subarray(row * this.columns + first, row * this.columns + last);
      if (!force && cells.includes(1)) return false;
      rows.push(cells);
    }
    for (const cells of rows) cells.fill(1);
    return true;
  }

  /** Under a circle, or else above or beside it. */
  write(whole, { x, y }, radius, { colour, size = 12, weight = 450, above = false, force = false, margin = 2 }) {
    const letters = whole.length > MOST_CHARS && !force ? [...whole] : [];
    const text = letters.length > MOST_CHARS ? letters.slice(0, MOST_CHARS - 1).join("").trimEnd() + "…" : whole.slice(0, 90);
    const font = `${weight} ${size}px ${this.family}`;
    if (!widths.has(font + text)) {
      this.context.font = font;
      widths.set(font + text, this.context.measureText(text).width);
    }
    const [width, height] = [widths.get(font + text) + 2 * margin, size + 4];
    const [across, down] = [radius + width / 2 + 7, radius + height / 2 + 2];
    const beside = width < 90 ? [[across, 0], [-across, 0]] : [];
    const sides = above ? [[0, -down], [0, down]] : [[0, down], [0, -down], ...beside];
    const fits = (must) => sides.find(([dx, dy]) => this.claim(x + dx - width / 2, y + dy - height / 2, width, height, must));
    const side = fits(false) ?? (force && fits(true));
    if (!side) return false;
    Object.assign(this.context, { font, textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
    Object.assign(this.context, { strokeStyle: this.halo, fillStyle: colour, globalAlpha: 1 });
    this.context.strokeText(text, x + side[0], y + side[1]);
    this.context.fillText(text, x + side[0], y + side[1]);
    return true;
  }
}
