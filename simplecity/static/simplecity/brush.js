// The shapes that buildings are made of. A tile is 32 by 32, and depth runs up and to the right.

import { fillOval, fillRect } from "../rooms/canvas.js";

export const TILE = 32;
const [RUN, RISE] = [0.4, 0.62];
const LAMP = "#ffd66b";

/**
 * @typedef {[number, number, number]} Colour Hue, saturation and lightness.
 * @typedef {{x: number, y: number, w: number, h: number, d: number}} Box `y` is the bottom of its front.
 */

/**
 * @param {Colour} colour
 * @param {number} [lighter]
 */
export function css([hue, saturation, lightness], lighter = 0) {
  return `hsl(${hue} ${saturation}% ${lightness + lighter}%)`;
}

/**
 * A pseudo-random number that is the same for the same input, on every screen.
 * @param {number} number
 */
export function hash(number) {
  const mixed = Math.imul(number + 1, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 12;
}

export class Brush {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {boolean} lightsOnly Paints lit windows, and all else black.
   */
  constructor(context, lightsOnly) {
    this.context = context;
    this.lightsOnly = lightsOnly;
  }

  /**
   * @param {string} fill
   * @param {number[]} points x, y, x, y...
   */
  shape(fill, ...points) {
    const { context } = this;
    context.beginPath();
    for (let at = 0; at < points.length; at += 2) context.lineTo(points[at], points[at + 1]);
    context.fillStyle = this.#colour(fill);
    context.fill();
  }

  /**
   * @param {string} fill
   * @param {[number, number, number, number]} box
   */
  rect(fill, ...box) {
    fillRect(this.context, this.#colour(fill), ...box);
  }

  /**
   * @param {string} fill
   * @param {number} x
   * @param {number} y
   * @param {number} across
   */
  oval(fill, x, y, across, down = across) {
    fillOval(this.context, this.#colour(fill), x, y, across, down);
  }

  /** @param {Box} box */
  shadow({ x, y, w, h, d }) {
    if (this.lightsOnly) return;
    const [right, reach] = [x + w + d * RUN, Math.min(4, h / 3)];
    const back = y - d * RISE;
    this.shape("rgb(20 30 50 / 22%)", x, y, x + 1, y + 1.2, x + w + reach, y + 1.2, right + reach, back + 1, right, back);
  }

  /**
   * @param {Box} box
   * @param {Colour} wall
   * @param {Colour} [roof]
   */
  block({ x, y, w, h, d }, wall, roof = wall) {
    const [dx, dy, top] = [d * RUN, d * RISE, y - h];
    this.shape(css(wall, -17), x + w - 0.2, y, x + w + dx, y - dy, x + w + dx, top - dy, x + w - 0.2, top);
    this.shape(css(roof, 8), x, top + 0.2, x + w, top + 0.2, x + w + dx, top - dy, x + dx, top - dy);
    this.rect(css(wall), x, top, w, h);
    this.rect(css(roof, -8), x, top, w, 0.9);
  }

  /**
   * Walls under a pitched roof, whose gable faces us.
   * @param {Box} box
   * @param {Colour} wall
   * @param {Colour} roof
   */
  gabled(box, wall, roof) {
    const { x, y, w, h, d } = box;
    const [dx, dy, top] = [d * RUN, d * RISE, y - h];
    const [middle, ridge] = [x + w / 2, top - w * 0.42];
    this.shadow(box);
    this.block(box, wall);
    this.shape(css(roof, 8), x - 1, top + 0.6, middle, ridge - 0.6, middle + dx, ridge - dy, x - 1 + dx, top - dy);
    this.shape(css(wall), x, top + 1, x, top, middle, ridge + 0.6, x + w, top, x + w, top + 1);
    this.shape(css(roof), middle, ridge + 0.8, middle, ridge - 0.6, middle + dx, ridge - dy, x + w + 1 + dx, top - dy + 1, x + w + 0.6, top + 1);
  }

  /**
   * Rows of windows, some of which are lit at night.
   * @param {string} glass
   * @param {[number, number, number, number]} wall
   * @param {number} columns
   * @param {number} rows
   */
  windows(glass, [x, y, w, h], columns, rows, fraction = 0.58) {
    const [across, down] = [w / columns, h / rows];
    for (let pane = 0; pane < columns * rows; pane++) {
      const lit = columns * rows < 3 || hash(pane + 7 * rows + glass.length) % 3 > 0;
      this.context.fillStyle = this.lightsOnly ? (lit ? LAMP : "#000") : glass;
      const left = x + across * ((pane % columns) + (1 - fraction) / 2);
      this.context.fillRect(left, y + down * (Math.floor(pane / columns) + 0.2), across * fraction, down * 0.58);
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} size
   */
  tree(x, y, size, hue = 128) {
    this.oval("rgb(20 50 30 / 22%)", x + size * 0.4, y, size, size * 0.4);
    this.rect("#7a5236", x - 0.7, y - size, 1.4, size);
    this.oval(css([hue, 42, 36]), x, y - size * 1.5, size);
    this.oval(css([hue - 14, 48, 47]), x - size * 0.22, y - size * 1.72, size * 0.68);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} height
   */
  chimney(x, y, height) {
    this.rect("#e9e2dc", x, y - height, 3.2, height);
    this.rect("#bdb3ae", x + 2.1, y - height, 1.1, height);
    for (const down of [0, 4]) this.rect("#d2493f", x, y - height + down, 3.2, 2);
    if (this.lightsOnly) return;
    for (const puff of [1, 2, 3]) {
      this.oval(`rgb(235 232 238 / ${85 - puff * 18}%)`, x + puff * 2.2, y - height - puff * 2.4, 1.2 + puff * 0.75);
    }
  }

  /** @param {string} fill */
  #colour(fill) {
    return this.lightsOnly ? "#000" : fill;
  }
}
