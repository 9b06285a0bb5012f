// The browser's copy of a board, with the recent history that animation needs.

import { InterpolatedSnake } from "./interpolation.js";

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
 * @typedef {object} FoodItem A piece of food, with what is needed to draw it.
 * @property {Food} piece
 * @property {Dot[]} dots
 * @property {Dot} corner Its top left cell when first seen, which tells a watermelon's quarters apart.
 * @property {number} createdAt
 * @property {number} movedAt
 *
 * @typedef {FoodItem & {removedAt: number}} FadingFood Cells of food that have just been eaten or have expired.
 */

/** @type {Record<Direction, Dot>} */
export const OFFSETS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
export const DIRECTIONS = /** @type {Direction[]} */ (Object.keys(OFFSETS));

const LONG_AGO = -Infinity;
const STARTING_FORCE = 3;
// Gives unnamed snakes distinct hues, even if their ids are close.
const GOLDEN_ANGLE = 137.5;

export class Board {
  width = 0;
  height = 0;
  stepMs = 500;
  /** @type {number | null} */
  ownId = null;
  /** @type {InterpolatedSnake | null} The player's own snake, predicted ahead of the server. */
  predictedSnake = null;
  /** @type {Direction | null} The turn that it is about to make. */
  facing = null;
  /** @type {{dot: Dot, snakeId: number | null, at: number} | null} How it has just died. */
  crash = null;
  /** @type {number | null} The snake that a watcher's camera follows. */
  followedId = null;
  /** @type {Map<number, {name: string, hue: number, computer: boolean}>} The leader first. */
  names = new Map();
  /** @type {Map<number, number>} */
  scores = new Map();

  /** @type {Map<number, Dot[]>} Each snake's cells, as last received from the server. */
  bodies = new Map();
  /** @type {Map<number, InterpolatedSnake>} */
  snakes = new Map();
  /** @type {Map<number, FoodItem>} */
  food = new Map();
  /** @type {FadingFood[]} */
  fadingFood = [];
  /** @type {Map<number, Dot[]>} */
  walls = new Map();
  /** Goes up whenever the size or a wall changes, so that drawings of them can be cached. */
  terrainVersion = 0;

  /**
   * Start on an empty board. The page sets `names`, `scores` and `stepMs` itself.
   * @param {number} width
   * @param {number} height
   */
  reset(width, height) {
    this.width = width;
    this.height = height;
    this.ownId = this.crash = null;
    this.load([]);
  }

  /**
   * Replace every piece with those of a snapshot.
   * @param {Piece[]} objects
   */
  load(objects) {
    this.snakes.clear();
    this.bodies.clear();
    this.food.clear();
    this.walls.clear();
    this.fadingFood = [];
    this.terrainVersion += 1;
    for (const piece of objects) this.#put(piece, LONG_AGO);
  }

  /** @param {GameEvent} event */
  apply({ type, payload }) {
    if (type === "delete") this.#remove(payload.id, performance.now());
    else if (type === "create" || type === "update") this.#put(payload, performance.now());
  }

  /**
   * Every snake, where it is to be drawn.
   * @returns {Map<number, InterpolatedSnake>}
   */
  snakesToDraw() {
    const { snakes, ownId, predictedSnake } = this;
    return ownId && predictedSnake && snakes.has(ownId) ? new Map(snakes).set(ownId, predictedSnake) : snakes;
  }

  /** @param {number} id */
  hueOf(id) {
    return this.names.get(id)?.hue ?? (id * GOLDEN_ANGLE) % 360;
  }

  /**
   * The score needed to eat a snake: the eater's force must be the square of its force.
   * @param {number} id
   */
  pointsToEat(id) {
    return ((this.scores.get(id) ?? 0) + STARTING_FORCE) ** 2 - STARTING_FORCE;
  }

  /**
   * Whether the player's snake can eat this one ("prey"), or be eaten by it ("danger").
   * @param {number} id
   */
  relationOf(id) {
    const { ownId, scores } = this;
    if (ownId === null) return null;
    if ((scores.get(ownId) ?? 0) >= this.pointsToEat(id)) return "prey";
    return (scores.get(id) ?? 0) >= this.pointsToEat(ownId) ? "danger" : null;
  }

  /**
   * @param {Dot} dot
   * @param {Direction} direction
   * @returns {Dot}
   */
  neighbour([x, y], direction) {
    const [dx, dy] = OFFSETS[direction];
    return [(x + dx + this.width) % this.width, (y + dy + this.height) % this.height];
  }

  /**
   * Whether the player's snake would die on a cell, once tails have moved on by `steps`.
   * @param {Dot} dot
   * @param {number} steps
   */
  isFatal([x, y], steps) {
    const solids = [...this.walls.values()];
    for (const [id, dots] of this.bodies) {
      if (this.relationOf(id) !== "prey") solids.push(dots.slice(0, Math.max(0, dots.length - steps)));
    }
    return solids.some((dots) => dots.some((dot) => dot[0] === x && dot[1] === y));
  }

  /**
   * @param {Piece} piece
   * @param {number} now
   */
  #put(piece, now) {
    switch (piece.type) {
      case "snake": {
        this.bodies.set(piece.id, piece.dots);
        const snake = this.snakes.get(piece.id);
        if (snake) snake.advance(piece.dots, now, this.stepMs);
        else this.snakes.set(piece.id, new InterpolatedSnake(piece.dots, this.width, this.height));
        break;
      }
      case "wall":
        this.walls.set(piece.id, piece.dots);
        this.terrainVersion += 1;
        break;
      default:
        this.#putFood(piece, now);
    }
  }

  /**
   * @param {Food} piece
   * @param {number} now
   */
  #putFood(piece, now) {
    const dots = "dot" in piece ? [piece.dot] : piece.dots;
    const old = this.food.get(piece.id);
    if (!old) {
      /** @type {Dot} */
      const corner = [Math.min(...dots.map(([x]) => x)), Math.min(...dots.map(([, y]) => y))];
      this.food.set(piece.id, { piece, dots, corner, createdAt: now, movedAt: LONG_AGO });
    } else if (piece.type === "mouse") {
      this.food.set(piece.id, { ...old, piece, dots, movedAt: now });
    } else {
      const kept = new Set(dots.map(String));
      this.#fadeOut({ ...old, dots: old.dots.filter((dot) => !kept.has(String(dot))) }, now);
      this.food.set(piece.id, { ...old, piece, dots });
    }
  }

  /**
   * @param {number} id
   * @param {number} now
   */
  #remove(id, now) {
    const item = this.food.get(id);
    if (item) this.#fadeOut(item, now);
    this.food.delete(id);
    this.snakes.delete(id);
    this.bodies.delete(id);
    if (this.walls.delete(id)) this.terrainVersion += 1;
  }

  /**
   * A head takes a whole step to move into its cell, so what it eats stays visible that long.
   * @param {FoodItem} item
   * @param {number} now
   */
  #fadeOut(item, now) {
    // Cleaned up here and not when drawing, because a hidden tab gets events but no frames.
    this.fadingFood = this.fadingFood.filter((fading) => now - fading.removedAt < this.stepMs);
    this.fadingFood.push({ ...item, removedAt: now });
  }
}
