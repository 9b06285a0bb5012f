// A level's tiles. The constants must match those in nightwatch/rules/.

/** @import {Direction, Sprite, Point, Post, Scene, Tile} from "./types.js" */

export const UNIT = 40;
export const TICK_MS = 50;
export const [SOLID, OPAQUE, COVER, LOUD, NARROW] = [1, 2, 4, 8, 16];
/** @type {Record<Direction, Tile>} */
export const STEPS = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] };
export const DIRECTIONS = /** @type {Direction[]} */ (Object.keys(STEPS));
export const BEARINGS = { E: 0, S: 90, W: 180, N: 270 };

/** @param {Tile} tile */
export function centre([column, row]) {
  return { X: (column + 0.5) * UNIT, Y: (row + 0.5) * UNIT };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a.X - b.X, a.Y - b.Y);
}

/** @param {number} degrees */
export function radians(degrees) {
  return (degrees * Math.PI) / 180;
}

export class Level {
  /** @param {any} data As the server describes it. */
  constructor(data) {
    /** @type {{Key: string, Name: string, Width: number, Height: number, Flags: number[], Scenery: Sprite[], Thief: Post, Guards: Post[], Cameras: Post[], Items: Sprite[], Exits: Tile[], Seconds: number, Sight: number, Clearance: number}} */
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
  isFarFromThief([column, row]) {
    const [x, y] = this.data.Thief[0];
    return Math.hypot(column - x, row - y) >= this.data.Clearance;
  }

  /**
   * The distance to the first opaque tile in a direction.
   * @param {Point} from
   * @param {number} angle In radians.
   * @param {number} maxLength
   */
  ray({ X, Y }, angle, maxLength) {
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    let [column, row] = [Math.floor(X / UNIT), Math.floor(Y / UNIT)];
    let toColumn = dx ? ((column + Number(dx > 0)) * UNIT - X) / dx : Infinity;
    let toRow = dy ? ((row + Number(dy > 0)) * UNIT - Y) / dy : Infinity;
    for (;;) {
      const length = Math.min(toColumn, toRow);
      if (length >= maxLength) return maxLength;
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
  initialScene(posts = this.data.Guards) {
    const { Thief, Cameras, Sight } = this.data;
    /** @param {Post} post */
    const detector = ([tile, way]) => ({
      ...centre(tile),
      Gaze: BEARINGS[way],
      Mood: /** @type {const} */ ("Calm"),
    });
    return {
      role: null,
      thief: { ...centre(Thief[0]), Direction: Thief[1], Speed: "Idle", Exposure: 0 },
      guards: posts.map((post, Number) => ({ ...detector(post), Number, Reach: Sight, Speed: "Idle" })),
      cameras: Cameras.map(detector),
      taken: [],
    };
  }
}
