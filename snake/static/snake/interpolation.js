// Where a snake is between two steps.

import { clamp } from "../rooms/math.js";

/** @import { Dot } from "./board.js" */

// The movement lasts a little longer than a step, so that a late update does not show as a stutter.
const SLACK = 1.1;
// In cells: after a burst of delayed updates, jump ahead rather than show the past.
const MAX_LAG = 2;

/**
 * The shortest signed way to cover a distance along an axis that wraps.
 * @param {number} distance
 * @param {number} size
 */
export function wrappedDistance(distance, size) {
  return distance - size * Math.round(distance / size);
}

export class InterpolatedSnake {
  /**
   * The body, head first, and then the cells that the tail has just left. It is one unbroken line
   * that runs off the board where the snake crosses an edge.
   * @type {Dot[]}
   */
  track;
  #width;
  #height;
  #length;
  #headLag = 0;
  #tailLag = 0;
  #startedAt = 0;
  #duration = 1;

  /**
   * @param {Dot[]} dots
   * @param {number} width
   * @param {number} height
   */
  constructor(dots, width, height) {
    this.#width = width;
    this.#height = height;
    this.#length = dots.length;
    this.track = this.#unwrap(dots);
  }

  /**
   * @param {Dot[]} dots
   * @param {number} now
   * @param {number} stepMs
   */
  advance(dots, now, stepMs) {
    // A bitten snake has a gap in it, and is deleted two events later. Until then, draw it whole.
    if (dots.length < this.#length) return;
    const growth = dots.length - this.#length;
    const remaining = this.#remaining(now);
    const vacated = this.track.slice(dots.length - 1, dots.length - 1 + MAX_LAG);
    this.#headLag = Math.min(MAX_LAG, this.#headLag * remaining + 1);
    this.#tailLag = Math.min(vacated.length, this.#tailLag * remaining + (growth ? 0 : 1));
    this.#startedAt = now;
    this.#duration = stepMs * SLACK;
    this.#length = dots.length;
    this.track = this.#unwrap([...dots, ...vacated]);
  }

  /**
   * How far along the track the two ends are, in cells.
   * @param {number} now
   */
  span(now) {
    const remaining = this.#remaining(now);
    return { head: this.#headLag * remaining, tail: this.#length - 1 + this.#tailLag * remaining };
  }

  /**
   * @param {number} distance Along the track, in cells.
   * @returns {Dot}
   */
  pointAt(distance) {
    const index = clamp(Math.floor(distance), 0, this.track.length - 2);
    const [x, y] = this.track[index];
    const [nextX, nextY] = this.track[index + 1];
    return [x + (nextX - x) * (distance - index), y + (nextY - y) * (distance - index)];
  }

  /** @param {number} now */
  headAt(now) {
    return this.pointAt(this.span(now).head);
  }

  /** @param {number} now */
  #remaining(now) {
    return clamp(1 - (now - this.#startedAt) / this.#duration, 0, 1);
  }

  /**
   * @param {Dot[]} dots
   * @returns {Dot[]}
   */
  #unwrap(dots) {
    let [x, y] = dots[0];
    return dots.map((dot) => {
      x += wrappedDistance(dot[0] - x, this.#width);
      y += wrappedDistance(dot[1] - y, this.#height);
      return [x, y];
    });
  }
}
