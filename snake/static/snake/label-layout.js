// Finds each label a place near its snake's head where it covers no other label and no head.

import { clamp } from "../rooms/math.js";

/**
 * @import { Dot } from "./board.js"
 * @typedef {{left: number, top: number, width: number, height: number}} Box
 */

// Sides of the head, by preference: [across, down]. 2 is a row further out.
const SLOTS = [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1], [0, -2], [0, 2]];

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) =>
  a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;

export class LabelLayout {
  /** @type {Box[]} */
  #taken;

  /**
   * @param {{width: number, height: number}} canvas
   * @param {Dot[]} heads Their centres.
   * @param {number} cell
   */
  constructor(canvas, heads, cell) {
    this.canvas = canvas;
    this.gap = cell * 0.7;
    this.#taken = heads.map(([x, y]) => ({ left: x - cell / 2, top: y - cell / 2, width: cell, height: cell }));
  }

  /**
   * A place above a head, or below it at the top of the canvas, whatever it covers.
   * @param {Dot} head
   * @param {{width: number, height: number}} size
   */
  reserve(head, size) {
    const box = this.#box(head, size, head[1] - this.gap >= size.height ? 0 : 1);
    this.#taken.push(box);
    return box;
  }

  /**
   * @param {Dot} head
   * @param {{width: number, height: number}} size
   * @param {number} [preferred] The slot that it had, so that it does not jump about.
   * @returns {(Box & {slot: number}) | null} Null if every place is taken.
   */
  place(head, size, preferred = 0) {
    for (const slot of [preferred, ...SLOTS.keys()]) {
      const box = this.#box(head, size, slot);
      if (this.#taken.some((each) => overlap(each, box))) continue;
      this.#taken.push(box);
      return { ...box, slot };
    }
    return null;
  }

  /** @type {(head: Dot, size: {width: number, height: number}, slot: number) => Box} */
  #box([x, y], { width, height }, slot) {
    const [across, down] = SLOTS[slot];
    const left = x - width / 2 + across * (width / 2 + this.gap);
    const top = y - height / 2 + down * height + Math.sign(down) * (this.gap - height / 2);
    return {
      left: Math.round(clamp(left, 0, this.canvas.width - width)),
      top: Math.round(clamp(top, 0, this.canvas.height - height)),
      width,
      height,
    };
  }
}
