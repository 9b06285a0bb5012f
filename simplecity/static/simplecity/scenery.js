// The layers of the picture that rarely change. Each is cached on its own canvas.

import { contextOf, createCanvas } from "../rooms/canvas.js";
import { Brush, hash, TILE } from "./brush.js";
import { DESIGNS, VARIANTS } from "./buildings.js";
import { OPEN, ROAD } from "./city.js";
import { grass, lot, road, DIRECTIONS } from "./ground.js";

// A sprite, in tiles. Its own tile is at the bottom left.
const [SPRITE_WIDTH, SPRITE_HEIGHT] = [1.25, 2.25];

/** @typedef {"ground" | "buildings" | "lights"} Part */

export class Scenery {
  /** @type {Map<string, HTMLCanvasElement>} */
  #sprites = new Map();
  #spriteSize = 0;
  #canvases = { ground: createCanvas(1, 1), buildings: createCanvas(1, 1), lights: createCanvas(1, 1) };
  /** @type {Map<Part, string>} The view for which each part is up to date. */
  #views = new Map();

  /**
   * @param {import("./city.js").City} city
   * @param {import("./camera.js").Camera} camera
   */
  constructor(city, camera) {
    this.city = city;
    this.camera = camera;
  }

  cityChanged() {
    this.#views.clear();
  }

  /** @param {Part} part */
  picture(part) {
    const { camera } = this;
    const canvas = this.#canvases[part];
    if (this.#views.get(part) === camera.view) return canvas;
    this.#views.set(part, camera.view);
    if (this.#spriteSize !== camera.tile) this.#sprites.clear();
    this.#spriteSize = camera.tile;
    [canvas.width, canvas.height] = [camera.width, camera.height];
    const context = contextOf(canvas);
    camera.eachVisible((x, y, px, py) => {
      const sprite = part === "ground" ? this.#ground(x, y) : this.#building(x, y, part === "lights");
      if (sprite) context.drawImage(sprite, px, py + camera.tile - sprite.height);
    });
    return canvas;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #ground(x, y) {
    const { city } = this;
    const tile = y * city.side + x;
    const zone = city.zones[tile];
    if (zone === OPEN) return this.#sprite(`grass ${(x + y) % 2}`, (brush) => grass(brush, (x + y) % 2));
    if (zone === ROAD) {
      const joins = DIRECTIONS.reduce((bits, [dx, dy], direction) => bits | (Number(city.zoneAt(x + dx, y + dy) === ROAD) << direction), 0);
      return this.#sprite(`road ${joins}`, (brush) => road(brush, joins));
    }
    const vacant = !city.levels[tile];
    return this.#sprite(`lot ${zone} ${vacant}`, (brush) => lot(brush, zone, vacant));
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {boolean} lights
   */
  #building(x, y, lights) {
    const tile = y * this.city.side + x;
    const [zone, level, chance] = [this.city.zones[tile], this.city.levels[tile], hash(tile)];
    const design = DESIGNS[zone]?.[level];
    if (!design || (zone === OPEN && (lights || !this.#isWooded(x, y)))) return null;
    const variant = chance % VARIANTS;
    return this.#sprite(`${zone} ${level} ${variant} ${lights}`, (brush) => design(brush, variant), true, lights);
  }

  /**
   * Trees grow on some random tiles, and on open land that is surrounded by zoned tiles.
   * @param {number} x
   * @param {number} y
   */
  #isWooded(x, y) {
    const isSurrounded = DIRECTIONS.filter(([dx, dy]) => this.city.zoneAt(x + dx, y + dy)).length > 2;
    const inWood = hash((x >> 2) + 97 * (y >> 2)) % 3 === 0;
    return isSurrounded || hash(x + 71 * y + 5000) % 20 < (inWood ? 9 : 1);
  }

  /**
   * @param {string} key
   * @param {(brush: Brush) => void} draw
   */
  #sprite(key, draw, isTall = false, lights = false) {
    let sprite = this.#sprites.get(key);
    if (sprite) return sprite;
    const size = this.#spriteSize;
    sprite = createCanvas(size * (isTall ? SPRITE_WIDTH : 1), size * (isTall ? SPRITE_HEIGHT : 1), (context) => {
      context.setTransform(size / TILE, 0, 0, size / TILE, 0, context.canvas.height - size);
      draw(new Brush(context, lights));
    });
    this.#sprites.set(key, sprite);
    return sprite;
  }
}
