// Lets the defender choose where each guard starts, and which way it faces.

import { BEARINGS, centre, DIRECTIONS, distance, NARROW, radians, SOLID, STEPS, UNIT } from "./level.js";

/** @import {Level} from "./level.js" */
/** @import {Direction, Init, Point, Post, Scene, Tile} from "./types.js" */

const SNAP = 1.5 * UNIT;

export class GuardPlacement {
  selected = 0;
  /** @type {{hasMoved: boolean, wasOnGuard: boolean} | null} */
  #drag = null;
  #onChange;

  /**
   * @param {Level} level
   * @param {(draft: Init) => void} onChange
   * @param {Init} [draft] To continue from.
   */
  constructor(level, onChange, draft) {
    this.level = level;
    this.#onChange = () => onChange(this.message);
    /** @type {Post[]} */
    this.posts = level.data.Guards.map(([tile, way], n) => [draft?.Positions[n] ?? tile, draft?.Directions?.[n] ?? way]);
    if (draft) this.#onChange();
  }

  get message() {
    return { Positions: this.posts.map(([tile]) => tile), Directions: this.posts.map(([, d]) => d) };
  }

  /** @returns {Scene} */
  scene() {
    return { ...this.level.initialScene(this.posts), role: "Guard", placing: true, selected: this.selected };
  }

  /**
   * Selects the guard at a point. If there is none, moves the selected guard there.
   * @param {Point & {tolerance: number}} point
   * @returns {boolean} False if no guard may stand there.
   */
  press(point) {
    const distances = this.posts.map(([tile]) => distance(centre(tile), point));
    const wasOnGuard = Math.min(...distances) < point.tolerance;
    if (wasOnGuard) this.selected = distances.indexOf(Math.min(...distances));
    else if (!this.#moveTo(point)) return false;
    this.#drag = { hasMoved: false, wasOnGuard };
    return true;
  }

  /** @param {Point & {tolerance: number}} point */
  drag(point) {
    if (!this.#drag) return;
    this.#drag.hasMoved ||= distance(centre(this.posts[this.selected][0]), point) > point.tolerance;
    if (this.#drag.hasMoved) this.#moveTo(point);
  }

  release() {
    if (!this.#drag) return;
    if (!this.#drag.wasOnGuard) this.selected = (this.selected + 1) % this.posts.length;
    else if (!this.#drag.hasMoved) this.turn();
    this.#drag = null;
    this.#onChange();
  }

  turn() {
    const post = this.posts[this.selected];
    post[1] = DIRECTIONS[(DIRECTIONS.indexOf(post[1]) + 1) % DIRECTIONS.length];
    this.#onChange();
  }

  /**
   * Moves the selected guard to the next allowed tile in a direction, skipping walls.
   * @param {Direction} direction
   */
  nudge(direction) {
    const [[column, row]] = this.posts[this.selected];
    const [dx, dy] = STEPS[direction];
    for (let steps = 1; steps < Math.max(this.level.width, this.level.height); steps++) {
      /** @type {Tile} */
      const tile = [column + dx * steps, row + dy * steps];
      if (!this.#isFree(tile)) continue;
      this.posts[this.selected][0] = tile;
      this.#onChange();
      return;
    }
  }

  /** @param {Tile} tile */
  #isFree(tile) {
    const others = this.posts.filter((_, number) => number !== this.selected);
    const isAllowed = this.level.isFarFromThief(tile) && !(this.level.at(...tile) & (SOLID | NARROW));
    return isAllowed && !others.some(([each]) => String(each) === String(tile));
  }

  /** @param {Point} point */
  #moveTo(point) {
    const [column, row] = [Math.floor(point.X / UNIT), Math.floor(point.Y / UNIT)];
    const [tile] = [-1, 0, 1]
      .flatMap((dy) => [-1, 0, 1].map((dx) => /** @type {Tile} */ ([column + dx, row + dy])))
      .filter((each) => this.#isFree(each) && distance(centre(each), point) < SNAP)
      .sort((a, b) => distance(centre(a), point) - distance(centre(b), point));
    if (!tile) return false;
    /** @param {Direction} way */
    const sightRange = (way) => this.level.ray(centre(tile), radians(BEARINGS[way]), Infinity);
    this.posts[this.selected] = [tile, [...DIRECTIONS].sort((a, b) => sightRange(b) - sightRange(a))[0]];
    return true;
  }
}
