// The ground and the walls, kept as tiles: a large board is too big for one canvas.

import { createCanvas, fillRect, fillRoundRect } from "../rooms/canvas.js";
import { NAVY } from "./drawing.js";

/**
 * @import { Board } from "./board.js"
 * @import { Camera } from "./camera.js"
 */

export const TILE_CELLS = 16;

// Over twice what a large screen shows at once, so only tiles left far behind are dropped.
const MAX_CACHED_PIXELS = 24_000_000;
// In device pixels: below this, grid lines and bevels are only noise.
const MIN_DETAILED_CELL = 6;

const GRID = "#1a1f3a";
const WALL = { face: "#465288", light: "#6573b3", side: "#2a3260", joint: "#3b4678" };

export class Terrain {
  /** @type {Map<number, HTMLCanvasElement>} */
  #tiles = new Map();
  #wallCells = new Uint8Array();
  #board;
  #version = -1;
  #cell = 0;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   */
  draw(context, camera) {
    this.#refresh(camera.cell);
    const { width, height } = this.#board;
    for (let top = 0; top < height; top += TILE_CELLS) {
      for (let left = 0; left < width; left += TILE_CELLS) {
        const columns = Math.min(TILE_CELLS, width - left);
        const rows = Math.min(TILE_CELLS, height - top);
        camera.eachCopy(left, top, columns, rows, (x, y) => {
          context.drawImage(this.#tile(left, top, columns, rows), Math.round(x), Math.round(y));
        });
      }
    }
  }

  /** @param {number} cell */
  #refresh(cell) {
    const { width, height, walls, terrainVersion } = this.#board;
    if (terrainVersion === this.#version && cell === this.#cell) return;
    this.#version = terrainVersion;
    this.#cell = cell;
    this.#tiles.clear();
    this.#wallCells = new Uint8Array(width * height);
    for (const dots of walls.values()) {
      for (const [x, y] of dots) this.#wallCells[y * width + x] = 1;
    }
  }

  /**
   * @param {number} left
   * @param {number} top
   * @param {number} columns
   * @param {number} rows
   */
  #tile(left, top, columns, rows) {
    const key = top * this.#board.width + left;
    const tile =
      this.#tiles.get(key) ??
      createCanvas(columns * this.#cell, rows * this.#cell, (context) => {
        this.#paintGround(context, columns, rows);
        context.translate(-left * this.#cell, -top * this.#cell);
        for (let y = top; y < top + rows; y++) {
          for (let x = left; x < left + columns; x++) {
            if (this.#isWall(x, y)) this.#paintWall(context, x, y);
          }
        }
      });
    // A Map keeps its order of insertion, so the first key is the one unused for longest.
    this.#tiles.delete(key);
    this.#tiles.set(key, tile);
    if (this.#tiles.size * (TILE_CELLS * this.#cell) ** 2 > MAX_CACHED_PIXELS) {
      const [oldest] = this.#tiles.keys();
      this.#tiles.delete(oldest);
    }
    return tile;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} columns
   * @param {number} rows
   */
  #paintGround(context, columns, rows) {
    const { width, height } = context.canvas;
    fillRect(context, NAVY, 0, 0, width, height);
    if (this.#cell < MIN_DETAILED_CELL) return;
    const thickness = Math.max(1, Math.round(this.#cell / 28));
    for (let x = 0; x < columns; x++) fillRect(context, GRID, this.#edge(x), 0, thickness, height);
    for (let y = 0; y < rows; y++) fillRect(context, GRID, 0, this.#edge(y), width, thickness);
  }

  /**
   * One stone, joined to its neighbours and lit from above.
   * @param {CanvasRenderingContext2D} context
   * @param {number} x
   * @param {number} y
   */
  #paintWall(context, x, y) {
    const [left, top] = [this.#edge(x), this.#edge(y)];
    const [width, height] = [this.#edge(x + 1) - left, this.#edge(y + 1) - top];
    if (this.#cell < MIN_DETAILED_CELL) {
      fillRect(context, WALL.face, left, top, width, height);
      return;
    }
    const [north, south] = [this.#isWall(x, y - 1), this.#isWall(x, y + 1)];
    const [west, east] = [this.#isWall(x - 1, y), this.#isWall(x + 1, y)];
    const corners = [north || west, north || east, south || east, south || west];
    const radii = corners.map((joined) => (joined ? 0 : this.#cell * 0.26));
    const thin = Math.max(1, Math.round(this.#cell * 0.06));
    const lit = north ? 0 : thin;
    const shaded = south ? 0 : Math.round(this.#cell * 0.2);
    fillRoundRect(context, WALL.side, left, top + lit, width, height - lit, radii);
    fillRoundRect(context, WALL.light, left, top, width, height - shaded - (south ? 0 : thin), radii);
    fillRoundRect(context, WALL.face, left, top + lit, width, height - lit - shaded, radii);
    if (north) fillRect(context, WALL.joint, left, top, width, thin);
    if (west) fillRect(context, WALL.joint, left, top + lit, thin, height - lit - shaded);
  }

  /** @param {number} cells */
  #edge(cells) {
    return Math.round(cells * this.#cell);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #isWall(x, y) {
    const { width } = this.#board;
    return x >= 0 && x < width && this.#wallCells[y * width + x] === 1;
  }
}
