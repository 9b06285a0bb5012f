// The level's static tiles, drawn once for each zoom level.

import { createCanvas, fillRect } from "../rooms/canvas.js";
import { OPAQUE, STEPS, UNIT } from "./level.js";

/** @import {Textures} from "./assets.js" */
/** @import {Level} from "./level.js" */
/** @import {Sprite} from "./types.js" */

// From this layer up, scenery covers the actors.
const OVERHEAD = 5;
const MAX_PIXELS = 3072;

export class Scenery {
  #size = 0;
  #ground = createCanvas(1, 1);

  /**
   * @param {Level} level
   * @param {Textures} textures
   */
  constructor(level, textures) {
    this.level = level;
    this.textures = textures;
    this.low = level.data.Scenery.filter(([, , layer]) => layer < OVERHEAD);
    this.high = level.data.Scenery.filter(([, , layer]) => layer >= OVERHEAD);
    // An animation is redrawn on every frame, and so is whatever lies on top of it.
    const moving = new Set();
    this.animated = this.low.filter(([id, tile]) => {
      if (textures.isAnimated(id)) moving.add(String(tile));
      return moving.has(String(tile));
    });
  }

  /** @param {number} pixelsPerTile */
  prepare(pixelsPerTile) {
    const { width, height } = this.level;
    const maxSize = Math.min(64, MAX_PIXELS / Math.max(width, height));
    const size = Math.max(4, Math.floor(Math.min(maxSize, pixelsPerTile + 0.99)));
    if (size === this.#size) return;
    this.#size = size;
    this.#ground = createCanvas(width * size, height * size, (context) => {
      fillRect(context, "#7d8196", 0, 0, width * size, height * size);
      // eslint-disable-next-line browsers/scripts -- A browser without it only scales less smoothly.
      context.imageSmoothingQuality = "high";
      this.#paint(context, this.low, size, 0);
      this.#outlineWalls(context, size);
    });
  }

  /**
   * Gives opaque tiles a shadow and an outline, so that walls are visible in the dark.
   * @param {CanvasRenderingContext2D} context
   * @param {number} size
   */
  #outlineWalls(context, size) {
    const { level } = this;
    const [shadows, outlines] = [new Path2D(), new Path2D()];
    const roofed = new Set(this.high.map(([, tile]) => String(tile)));
    for (const [index, flags] of level.data.Flags.entries()) {
      const [column, row] = [index % level.width, Math.floor(index / level.width)];
      if (!(flags & OPAQUE) || roofed.has(String([column, row]))) continue;
      for (const [dx, dy] of Object.values(STEPS)) {
        if (level.at(column + dx, row + dy) & OPAQUE) continue;
        const [x, y] = [(column + Number(dx > 0)) * size, (row + Number(dy > 0)) * size];
        if (dy > 0) shadows.rect(x, y, size, size / 6);
        outlines.moveTo(x, y);
        outlines.lineTo(x + Math.abs(dy) * size, y + Math.abs(dx) * size);
      }
    }
    context.fillStyle = "rgb(10 8 30 / 25%)";
    context.fill(shadows);
    Object.assign(context, { strokeStyle: "rgb(225 235 255 / 45%)", lineWidth: size / 22 });
    context.stroke(outlines);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} time
   */
  drawGround(context, time) {
    context.drawImage(this.#ground, 0, 0, this.level.width * UNIT, this.level.height * UNIT);
    this.#paint(context, this.animated, UNIT, time);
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
   * @param {Sprite[]} sprites
   * @param {number} size
   * @param {number} time
   */
  #paint(context, sprites, size, time) {
    for (const [id, [column, row]] of sprites) {
      this.textures.draw(context, id, (column + 0.5) * size, (row + 0.5) * size, size, time);
    }
  }
}
