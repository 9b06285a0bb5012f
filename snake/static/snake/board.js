// The browser's copy of a board, with the little history that animating it needs.

import { Glide } from "./glide.js";

/**
 * @typedef {[number, number]} Dot
 * @typedef {"north" | "east" | "south" | "west"} Direction
 * @typedef {{type: "snake" | "wall", id: number, dots: Dot[]}} Solid
 * @typedef {{type: "apple", id: number, dot: Dot}
 *   | {type: "mouse", id: number, dot: Dot, direction: Direction}
 *   | {type: "corpse" | "watermelon", id: number, dots: Dot[]}} Food
 * @typedef {Solid | Food} Piece
 * @typedef {{type: "create" | "update" | "delete", payload: Piece}} GameEvent
 *
 * @typedef {object} Serving A piece of food as it lies on the board.
 * @property {Food} piece
 * @property {Dot[]} dots
 * @property {Dot} corner Its top left cell when first seen, which says what quarter a cell is.
 * @property {number} bornAt
 * @property {number} movedAt
 *
 * @typedef {Serving & {goneAt: number}} Crumb Cells of food that have just been eaten or rotted.
 */

const LONG_AGO = -Infinity;

export class Board {
  width = 0;
  height = 0;
  stepMs = 500;
  /** @type {number | null} */
  ownId = null;
  /** @type {Map<number, {name: string, hue: number}>} */
  names = new Map();

  /** @type {Map<number, Glide>} */
  snakes = new Map();
  /** @type {Map<number, Serving>} */
  food = new Map();
  /** @type {Crumb[]} */
  crumbs = [];
  /** @type {Map<number, Dot[]>} */
  walls = new Map();
  /** Goes up whenever the size or a wall changes, so that drawings of them can be kept. */
  terrainVersion = 0;

  /**
   * Start on an empty board. `names`, `ownId` and `stepMs` are the page's to set.
   * @param {number} width
   * @param {number} height
   */
  reset(width, height) {
    this.width = width;
    this.height = height;
    this.load([]);
  }

  /**
   * Replace every piece with those of a snapshot.
   * @param {Piece[]} objects
   */
  load(objects) {
    this.snakes.clear();
    this.food.clear();
    this.walls.clear();
    this.crumbs = [];
    this.terrainVersion += 1;
    for (const piece of objects) this.#put(piece, LONG_AGO);
  }

  /** @param {GameEvent} event */
  apply({ type, payload }) {
    if (type === "delete") this.#remove(payload.id, performance.now());
    else if (type === "create" || type === "update") this.#put(payload, performance.now());
  }

  /**
   * @param {Piece} piece
   * @param {number} now
   */
  #put(piece, now) {
    switch (piece.type) {
      case "snake": {
        const glide = this.snakes.get(piece.id);
        if (glide) glide.advance(piece.dots, now, this.stepMs);
        else this.snakes.set(piece.id, new Glide(piece.dots, this.width, this.height));
        break;
      }
      case "wall":
        this.walls.set(piece.id, piece.dots);
        this.terrainVersion += 1;
        break;
      default:
        this.#serve(piece, now);
    }
  }

  /**
   * @param {Food} piece
   * @param {number} now
   */
  #serve(piece, now) {
    const dots = "dot" in piece ? [piece.dot] : piece.dots;
    const old = this.food.get(piece.id);
    if (!old) {
      /** @type {Dot} */
      const corner = [Math.min(...dots.map(([x]) => x)), Math.min(...dots.map(([, y]) => y))];
      this.food.set(piece.id, { piece, dots, corner, bornAt: now, movedAt: LONG_AGO });
    } else if (piece.type === "mouse") {
      this.food.set(piece.id, { ...old, piece, dots, movedAt: now });
    } else {
      const kept = new Set(dots.map(String));
      this.#crumble({ ...old, dots: old.dots.filter((dot) => !kept.has(String(dot))) }, now);
      this.food.set(piece.id, { ...old, piece, dots });
    }
  }

  /**
   * @param {number} id
   * @param {number} now
   */
  #remove(id, now) {
    const serving = this.food.get(id);
    if (serving) this.#crumble(serving, now);
    this.food.delete(id);
    this.snakes.delete(id);
    if (this.walls.delete(id)) this.terrainVersion += 1;
  }

  /**
   * A head takes a whole step to glide into its cell, so what it eats lingers that long.
   * @param {Serving} serving
   * @param {number} now
   */
  #crumble(serving, now) {
    // Swept here rather than when drawing, because a hidden tab gets events but no frames.
    this.crumbs = this.crumbs.filter((crumb) => now - crumb.goneAt < this.stepMs);
    this.crumbs.push({ ...serving, goneAt: now });
  }
}
