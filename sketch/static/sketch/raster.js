// Turns marks into pixels. A canvas smooths its lines in a different way in each browser, and a
// fill would then leak on one screen and not on another. So this sets every pixel itself.

/** @import { Mark, Point } from "./types.js" */

export const WIDTH = 1200;
export const HEIGHT = 900;
export const COLOURS = [
  "#1c1938", "#7c7f93", "#e0284a", "#f97316", "#ffd52e", "#1c9a57", "#2563eb", "#8338ec",
  "#ffffff", "#c9ccd8", "#ff9ec4", "#8a5426", "#f3c89b", "#9be15d", "#7fd4ff", "#0e9aa7",
];
export const WHITE = COLOURS.indexOf("#ffffff");

const PIXELS = COLOURS.map((hex) => {
  const channels = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...channels, 255).buffer)[0];
});

/**
 * Without what was undone or cleared.
 * @param {Mark[]} marks
 */
export function visibleMarks(marks) {
  /** @type {Mark[][]} */
  const actions = [];
  let isInStroke = false;
  for (const mark of marks) {
    if (mark[0] === "line") {
      if (isInStroke) actions[actions.length - 1].push(mark);
      continue;
    }
    isInStroke = mark[0] === "pen";
    if (mark[0] === "undo") actions.pop();
    else actions.push([mark]);
  }
  const cleared = actions.map(([[kind]]) => kind).lastIndexOf("clear");
  return { marks: actions.slice(cleared + 1).flat(), isInStroke, canUndo: actions.length > 0 };
}

export class Raster {
  pixels = new Uint32Array(WIDTH * HEIGHT).fill(PIXELS[WHITE]);
  /** @type {{pixel: number, radius: number, at: Point} | null} */
  #stroke = null;
  #changed = [0, HEIGHT - 1];

  /** @param {Mark[]} all */
  repaint(all) {
    const { marks, isInStroke } = visibleMarks(all);
    this.apply(["clear"]);
    for (const mark of marks) this.apply(mark);
    if (!isInStroke) this.#stroke = null;
  }

  /** @param {Mark} mark Any but an undo, which needs `repaint`. */
  apply(mark) {
    if (mark[0] !== "line") this.#stroke = null;
    if (mark[0] === "pen") {
      const [, colour, brush, x, y] = mark;
      this.#stroke = { pixel: PIXELS[colour], radius: brush / 2, at: [x, y] };
      this.#lineTo([x, y]);
    } else if (mark[0] === "line") {
      for (const point of mark[1]) this.#lineTo(point);
    } else if (mark[0] === "fill") {
      this.#flood(PIXELS[mark[1]], mark[2], mark[3]);
    } else {
      this.pixels.fill(PIXELS[WHITE]);
      this.#changed = [0, HEIGHT - 1];
    }
  }

  /** @param {CanvasRenderingContext2D} context Gets the rows that changed since the last call. */
  copyTo(context) {
    const [top, bottom] = this.#changed;
    const image = new ImageData(new Uint8ClampedArray(this.pixels.buffer), WIDTH, HEIGHT);
    if (top <= bottom) context.putImageData(image, 0, 0, 0, top, WIDTH, bottom - top + 1);
    this.#changed = [HEIGHT, -1];
  }

  /**
   * A band with a round end. It uses only arithmetic that every browser rounds alike.
   * @param {Point} to
   */
  #lineTo([toX, toY]) {
    if (!this.#stroke) return;
    const { pixel, radius, at: [x, y] } = this.#stroke;
    this.#stroke.at = [toX, toY];
    for (let row = Math.ceil(toY - radius); row <= toY + radius; row++) {
      const half = Math.sqrt(radius * radius - (row - toY) * (row - toY));
      this.#span(pixel, row, toX - half, toX + half);
    }
    const length = Math.sqrt((toX - x) * (toX - x) + (toY - y) * (toY - y));
    if (!length) return;
    const [dx, dy] = [((y - toY) * radius) / length, ((toX - x) * radius) / length];
    this.#polygon(pixel, [[x + dx, y + dy], [toX + dx, toY + dy], [toX - dx, toY - dy], [x - dx, y - dy]]);
  }

  /**
   * @param {number} pixel
   * @param {Point[]} corners Of a convex shape.
   */
  #polygon(pixel, corners) {
    const heights = corners.map(([, y]) => y);
    const bottom = Math.max(...heights);
    for (let row = Math.ceil(Math.min(...heights)); row <= bottom; row++) {
      let [left, right] = [Infinity, -Infinity];
      for (let index = 0; index < corners.length; index++) {
        const [from, to] = [corners[index], corners[(index + 1) % corners.length]];
        if (from[1] === to[1] || (row - from[1]) * (row - to[1]) > 0) continue;
        const x = from[0] + ((to[0] - from[0]) * (row - from[1])) / (to[1] - from[1]);
        left = Math.min(left, x);
        right = Math.max(right, x);
      }
      this.#span(pixel, row, left, right);
    }
  }

  /** @type {(pixel: number, row: number, left: number, right: number) => void} */
  #span(pixel, row, left, right) {
    const [first, last] = [Math.max(0, Math.ceil(left)), Math.min(WIDTH - 1, Math.floor(right))];
    if (row < 0 || row >= HEIGHT || first > last) return;
    this.pixels.fill(pixel, row * WIDTH + first, row * WIDTH + last + 1);
    this.#changed[0] = Math.min(this.#changed[0], row);
    this.#changed[1] = Math.max(this.#changed[1], row);
  }

  /** @type {(pixel: number, x: number, y: number) => void} */
  #flood(pixel, x, y) {
    const { pixels } = this;
    const old = pixels[y * WIDTH + x];
    const seeds = old === pixel ? [] : [y * WIDTH + x];
    for (let seed = seeds.pop(); seed !== undefined; seed = seeds.pop()) {
      if (pixels[seed] !== old) continue;
      const start = seed - (seed % WIDTH);
      let [left, right] = [seed, seed];
      while (left > start && pixels[left - 1] === old) left--;
      while (right < start + WIDTH - 1 && pixels[right + 1] === old) right++;
      this.#span(pixel, start / WIDTH, left - start, right - start);
      for (const step of [-WIDTH, WIDTH]) {
        if (start + step < 0 || start + step >= pixels.length) continue;
        for (let at = left + step; at <= right + step; at++) {
          if (pixels[at] === old && (at === left + step || pixels[at - 1] !== old)) seeds.push(at);
        }
      }
    }
  }
}
