// A level's tiles. The numbers here are those of nightwatch/rules/.

/** @import {Direction, Picture, Point, Post, Scene, Tile} from "./types.js" */

export const UNIT = 40;
export const TICK_MS = 50;
export const [SOLID, OPAQUE, COVER, LOUD, NARROW] = [1, 2, 4, 8, 16];
/** @type {Record<Direction, Tile>} */
export const STEPS = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] };
export const BEARINGS = { E: 0, S: 90, W: 180, N: 270 };

/** @param {Tile} tile */
export function centre([column, row]) {
  return { X: (column + 0.5) * UNIT, Y: (row + 0.5) * UNIT };
}

/** @param {number} degrees */
export function radians(degrees) {
  return (degrees * Math.PI) / 180;
}

export class Level {
  /** @param {any} data As the server describes it. */
  constructor(data) {
    /** @type {{Key: string, Name: string, Width: number, Height: number, Flags: number[], Scenery: Picture[], Thief: Post, Guards: Post[], Cameras: Post[], Items: Picture[], Exits: Tile[], Seconds: number, Sight: number, Clearance: number}} */
    this.data = data;
    this.width = this.data.Width;
    this.height = this.data.Height;
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  at(column, row) {
    const inside = column >= 0 && column < this.width && row >= 0 && row < this.height;
    return inside ? this.data.Flags[row * this.width + column] : SOLID | OPAQUE;
  }

  /** @param {Point} point */
  under({ X, Y }) {
    return this.at(Math.floor(X / UNIT), Math.floor(Y / UNIT));
  }

  /** @param {Tile} tile */
  allowsPost([column, row]) {
    const [x, y] = this.data.Thief[0];
    const isFar = Math.hypot(column - x, row - y) >= this.data.Clearance;
    return isFar && !(this.at(column, row) & (SOLID | NARROW));
  }

  /**
   * How far light gets.
   * @param {Point} from
   * @param {number} angle In radians.
   * @param {number} most
   */
  ray({ X, Y }, angle, most) {
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    let [column, row] = [Math.floor(X / UNIT), Math.floor(Y / UNIT)];
    let toColumn = dx ? ((column + Number(dx > 0)) * UNIT - X) / dx : Infinity;
    let toRow = dy ? ((row + Number(dy > 0)) * UNIT - Y) / dy : Infinity;
    for (;;) {
      const length = Math.min(toColumn, toRow);
      if (length >= most) return most;
      if (toColumn < toRow) {
        column += Math.sign(dx);
        toColumn += UNIT / Math.abs(dx);
      } else {
        row += Math.sign(dy);
        toRow += UNIT / Math.abs(dy);
      }
      if (this.at(column, row) & OPAQUE) return length;
    }
  }

  /**
   * The level before anybody has moved.
   * @param {Post[]} posts
   * @returns {Scene}
   */
  opening(posts = this.data.Guards) {
    const { Thief, Cameras, Sight } = this.data;
    /** @param {Post} post */
    const watcher = ([tile, way]) => ({
      ...centre(tile),
      Gaze: BEARINGS[way],
      Mood: /** @type {const} */ ("Calm"),
    });
    return {
      role: null,
      thief: { ...centre(Thief[0]), Direction: Thief[1], Speed: "Idle", Exposure: 0 },
      guards: posts.map((post, Number) => ({ ...watcher(post), Number, Reach: Sight, Speed: "Idle" })),
      cameras: Cameras.map(watcher),
      taken: [],
    };
  }
}
