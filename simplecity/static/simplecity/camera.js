// Which part of the map the canvas shows. All lengths are device pixels.

import { clamp } from "../rooms/math.js";

// The margin around the map, in tiles. Towers in the top row need more.
const [MARGIN, HEADROOM] = [0.15, 0.8];
const MAX_TILE_CSS_PIXELS = 96;
const EDITABLE_TILE_CSS_PIXELS = 18;

export class Camera {
  width = 0;
  height = 0;
  side = 1;
  /** Whole pixels, so that tiles meet without seams. */
  tile = 1;
  left = 0;
  top = 0;
  #zoom = 1;
  #centre = { x: 0, y: 0 };
  /** @type {import("./city.js").Point | null} Where to open the map, once the canvas has a size. */
  #opening = null;

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    [this.width, this.height] = [width, height];
    this.#update();
  }

  /**
   * Opens a map whole, or zoomed in on `focus` if its tiles would be too small to aim at.
   * @param {number} side
   */
  showMap(side, focus = { x: side / 2, y: side / 2 }) {
    [this.side, this.#opening] = [side, focus];
    this.#update();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.#centre.x -= dx / this.tile;
    this.#centre.y -= dy / this.tile;
    this.#update();
  }

  /**
   * Zooms around a point, which keeps its place on the screen.
   * @param {number} factor
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.tile;
    this.#zoom *= factor;
    this.#scale();
    const shift = 1 / before - 1 / this.tile;
    this.#centre.x += (x - this.width / 2) * shift;
    this.#centre.y += (y - this.height / 2) * shift;
    this.#update();
  }

  /** @param {import("./city.js").Point} point A tile to bring into view. */
  reveal({ x, y }) {
    const { tile } = this;
    const beyond = (/** @type {number} */ at, /** @type {number} */ length) =>
      Math.max(0, tile - at) - Math.max(0, at + 2 * tile - length);
    this.pan(beyond(this.left + x * tile, this.width), beyond(this.top + y * tile, this.height));
  }

  /**
   * The nearest tile of the map, and whether the point is on it.
   * @param {number} px
   * @param {number} py
   */
  tileAt(px, py) {
    const exact = [(px - this.left) / this.tile, (py - this.top) / this.tile].map(Math.floor);
    const [x, y] = exact.map((at) => clamp(at, 0, this.side - 1));
    return { x, y, inside: x === exact[0] && y === exact[1] };
  }

  /**
   * From back to front. Includes tiles just outside the view, whose buildings can reach into it.
   * @param {(x: number, y: number, px: number, py: number) => void} visit
   */
  eachVisible(visit) {
    const { tile, left, top } = this;
    const [first, last] = [this.tileAt(-tile, 0), this.tileAt(this.width, this.height + 2 * tile)];
    for (let y = first.y; y <= last.y; y++) {
      for (let x = first.x; x <= last.x; x++) visit(x, y, left + x * tile, top + y * tile);
    }
  }

  /** A cache key, which changes whenever the view does. */
  get view() {
    return [this.width, this.height, this.tile, this.left, this.top].join();
  }

  #scale() {
    const { width, height, side } = this;
    const whole = Math.max(1, Math.min(width / (side + 2 * MARGIN), height / (side + 2 * MARGIN + HEADROOM)));
    if (this.#opening && width) {
      // Half a pixel more, since the tile's size is rounded down.
      this.#zoom = (EDITABLE_TILE_CSS_PIXELS * devicePixelRatio + 0.5) / whole;
      [this.#centre, this.#opening] = [this.#opening, null];
    }
    this.#zoom = clamp(this.#zoom, 1, (MAX_TILE_CSS_PIXELS * devicePixelRatio) / whole);
    this.tile = Math.floor(whole * this.#zoom);
  }

  #update() {
    this.#scale();
    const { tile, side } = this;
    /** @type {(centre: number, length: number, from: number, to: number) => number} */
    const within = (centre, length, from, to) => {
      const half = length / 2 / tile;
      return 2 * half >= to - from ? (from + to) / 2 : clamp(centre, from + half, to - half);
    };
    const x = within(this.#centre.x, this.width, -MARGIN, side + MARGIN);
    const y = within(this.#centre.y, this.height, -HEADROOM, side + 2 * MARGIN);
    this.#centre = { x, y };
    this.left = Math.round(this.width / 2 - x * tile);
    this.top = Math.round(this.height / 2 - y * tile);
  }
}
