// Which part of the board is on the canvas, and how large.

import { clamp } from "../rooms/math.js";
import { wrappedDistance } from "./interpolation.js";
import { TILE_CELLS } from "./terrain.js";

/** @import { Board, Dot } from "./board.js" */

// In CSS pixels.
const MIN_PLAYABLE_CELL = 13;
const FOLLOWING_CELL = { min: 14, max: 28 };
// Up to this, cells grow so that the board fills a tall or wide screen.
const FILLING_CELL = 24;

const CELLS_IN_SIGHT = 28;
const CATCH_UP_MS = 140;
// How long the camera stays in place after its target has gone.
const HOLD_MS = 500;

/** One dimension of the view, in device pixels. */
class Axis {
  /** Where the visible part of the board starts on the canvas. */
  start = 0;
  length = 0;
  /** Where the board's first cell starts on the canvas, or would. */
  origin = 0;
  #cell = 1;
  #period = 1;

  /**
   * @param {number} pixels Of the canvas.
   * @param {number} cells Of the board.
   * @param {number} cell
   * @param {number} focus The cell to keep in the middle, if the board does not fit.
   */
  frame(pixels, cells, cell, focus) {
    this.#cell = cell;
    this.#period = cells * cell;
    this.length = Math.min(pixels, Math.round(this.#period));
    this.start = Math.floor((pixels - this.length) / 2);
    const fits = this.#period <= pixels;
    this.origin = fits ? this.start : Math.round(pixels / 2 - (focus + 0.5) * cell);
  }

  /**
   * Where a run of cells starts on the canvas. The board wraps, so it may show several times.
   * @param {number} first
   * @param {number} count
   */
  positions(first, count) {
    const positions = [];
    const position = this.origin + first * this.#cell;
    // Rounding must not let in a copy that only touches the view's edge.
    const lowest = this.start - count * this.#cell + 0.75;
    const highest = this.start + this.length - 0.75;
    let copy = position + Math.ceil((lowest - position) / this.#period) * this.#period;
    for (; copy < highest; copy += this.#period) positions.push(copy);
    return positions;
  }
}

export class Camera {
  /** The side of a cell, in device pixels. */
  cell = 1;
  /** Whether the whole board would be too small to play on. */
  isLarge = false;
  isFollowing = false;
  x = new Axis();
  y = new Axis();
  /** @type {Dot | null} */
  #focus = null;
  #trackedAt = 0;

  /**
   * @param {Board} board
   * @param {HTMLCanvasElement} canvas
   * @param {Dot | null} head What to keep in sight.
   * @param {number} now
   */
  aim(board, { width, height }, head, now) {
    const ratio = devicePixelRatio;
    if (head) this.#track(board, head, now);
    else if (now - this.#trackedAt > HOLD_MS) this.#focus = null;

    const fitting = Math.min(width / board.width, height / board.height);
    this.isLarge = fitting < MIN_PLAYABLE_CELL * ratio;
    this.isFollowing = this.isLarge && this.#focus !== null;
    if (this.isFollowing) {
      const filling = Math.max(width / board.width, height / board.height) / ratio + 1;
      const wanted = Math.max(
        Math.min(width, height) / ratio / CELLS_IN_SIGHT,
        Math.min(filling, FILLING_CELL),
      );
      this.cell = Math.round(clamp(wanted, FOLLOWING_CELL.min, FOLLOWING_CELL.max) * ratio);
    } else {
      // Tiles must be whole pixels wide to meet without seams; cells need not be.
      this.cell = Math.max(1, Math.floor(fitting * TILE_CELLS)) / TILE_CELLS;
    }
    const [focusX, focusY] = this.#focus ?? [0, 0];
    this.x.frame(width, board.width, this.cell, focusX);
    this.y.frame(height, board.height, this.cell, focusY);
  }

  /**
   * Call `draw` with the canvas position of each visible copy of a box of cells.
   * @param {number} left
   * @param {number} top
   * @param {number} width
   * @param {number} height
   * @param {(x: number, y: number) => void} draw
   */
  eachCopy(left, top, width, height, draw) {
    for (const x of this.x.positions(left, width)) {
      for (const y of this.y.positions(top, height)) draw(x, y);
    }
  }

  /**
   * @param {Board} board
   * @param {Dot} head
   * @param {number} now
   */
  #track(board, head, now) {
    const [x, y] = this.#focus ?? head;
    const pull = 1 - Math.exp((this.#trackedAt - now) / CATCH_UP_MS);
    this.#focus = [
      x + wrappedDistance(head[0] - x, board.width) * pull,
      y + wrappedDistance(head[1] - y, board.height) * pull,
    ];
    this.#trackedAt = now;
  }
}
