// What never moves, drawn once for each size.

import { el } from "../rooms/dom.js";
import { OPAQUE, STEPS, UNIT } from "./level.js";

/** @import {Textures} from "./assets.js" */
/** @import {Level} from "./level.js" */
/** @import {Picture} from "./types.js" */

// From this layer up, scenery covers the figures.
const OVERHEAD = 5;
const MAX_PIXELS = 3072;

/**
 * @param {number} width
 * @param {number} height
 */
export function sheet(width, height) {
  return /** @type {CanvasRenderingContext2D} */ (el("canvas", { width, height }).getContext("2d"));
}

export class Scenery {
  #size = 0;
  #ground = sheet(1, 1);

  /**
   * @param {Level} level
   * @param {Textures} textures
   */
  constructor(level, textures) {
    this.level = level;
    this.textures = textures;
    this.low = level.data.Scenery.filter(([, , layer]) => layer < OVERHEAD);
    this.high = level.data.Scenery.filter(([, , layer]) => layer >= OVERHEAD);
    // An animation is drawn anew each frame, and so is whatever lies on it.
    const moving = new Set();
    this.restless = this.low.filter(([id, tile]) => {
      if (textures.isAnimated(id)) moving.add(String(tile));
      return moving.has(String(tile));
    });
  }

  /** @param {number} pixelsATile */
  prepare(pixelsATile) {
    const { width, height } = this.level;
    const most = Math.min(64, MAX_PIXELS / Math.max(width, height));
    const size = Math.max(4, Math.floor(Math.min(most, pixelsATile + 0.99)));
    if (size === this.#size) return;
    this.#size = size;
    const context = (this.#ground = sheet(width * size, height * size));
    context.fillStyle = "#7d8196";
    context.fillRect(0, 0, width * size, height * size);
    context.imageSmoothingQuality = "high";
    this.#paint(context, this.low, size, 0);
    this.#edgeWalls(context, size);
  }

  /**
   * A shadow below what blocks sight and a rim round it, so that walls read in the dark.
   * @param {CanvasRenderingContext2D} context
   * @param {number} size
   */
  #edgeWalls(context, size) {
    const { level } = this;
    const [shadows, rims] = [new Path2D(), new Path2D()];
    const roofed = new Set(this.high.map(([, tile]) => String(tile)));
    for (const [index, flags] of level.data.Flags.entries()) {
      const [column, row] = [index % level.width, Math.floor(index / level.width)];
      if (!(flags & OPAQUE) || roofed.has(String([column, row]))) continue;
      for (const [dx, dy] of Object.values(STEPS)) {
        if (level.at(column + dx, row + dy) & OPAQUE) continue;
        const [x, y] = [(column + Number(dx > 0)) * size, (row + Number(dy > 0)) * size];
        if (dy > 0) shadows.rect(x, y, size, size / 6);
        rims.moveTo(x, y);
        rims.lineTo(x + Math.abs(dy) * size, y + Math.abs(dx) * size);
      }
    }
    context.fillStyle = "rgb(10 8 30 / 25%)";
    context.fill(shadows);
    Object.assign(context, { strokeStyle: "rgb(225 235 255 / 45%)", lineWidth: size / 22 });
    context.stroke(rims);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} time
   */
  drawGround(context, time) {
    context.drawImage(this.#ground.canvas, 0, 0, this.level.width * UNIT, this.level.height * UNIT);
    this.#paint(context, this.restless, UNIT, time);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} time
   */
  drawOverhead(context, time) {
    this.#paint(context, this.high, UNIT, time);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Picture[]} pictures
   * @param {number} size
   * @param {number} time
   */
  #paint(context, pictures, size, time) {
    for (const [id, [column, row]] of pictures) {
      this.textures.draw(context, id, (column + 0.5) * size, (row + 0.5) * size, size, time);
    }
  }
}
