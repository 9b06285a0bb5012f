// The whole board in a corner, while the camera shows only a part of it.

import { createCanvas, fillOval, fillRect } from "../rooms/canvas.js";
import { clamp } from "../rooms/math.js";
import { DARK_NAVY } from "./drawing.js";

/**
 * @import { Board } from "./board.js"
 * @import { Camera } from "./camera.js"
 */

// In CSS pixels.
const SIDE = { min: 84, max: 160 };
const MARGIN = 10;
const VIEW_FRACTION = 0.24;
const [WALL, FRAME] = ["#465288", "#767ba8"];

export class Minimap {
  #board;
  /** @type {{version: number, picture: HTMLCanvasElement} | undefined} */
  #ground;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   */
  draw(context, camera) {
    const [board, ratio] = [this.#board, devicePixelRatio];
    const wanted = Math.min(context.canvas.width, context.canvas.height) * VIEW_FRACTION;
    const side = clamp(wanted, SIDE.min * ratio, SIDE.max * ratio);
    const scale = side / Math.max(board.width, board.height);
    const pixel = ratio / scale;
    context.save();
    context.translate(context.canvas.width - board.width * scale - MARGIN * ratio, MARGIN * ratio);
    context.scale(scale, scale);
    context.lineWidth = 2 * pixel;
    context.strokeStyle = FRAME;
    context.strokeRect(0, 0, board.width, board.height);
    context.beginPath();
    context.rect(0, 0, board.width, board.height);
    context.clip();
    context.imageSmoothingEnabled = scale < 1;
    context.drawImage(this.#groundPicture(), 0, 0);
    this.#drawViewport(context, camera);
    for (const [id, dots] of board.bodies) {
      context.fillStyle = id === board.ownId ? "#fff" : `hsl(${board.hueOf(id)} 70% 62%)`;
      const size = Math.max(1, 1.5 * pixel);
      for (const [x, y] of dots) context.fillRect(x, y, size, size);
      if (id === board.ownId) fillOval(context, "#fff", dots[0][0] + 0.5, dots[0][1] + 0.5, 3 * pixel);
    }
    context.restore();
  }

  /**
   * What the camera shows, which may wrap around the edges.
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   */
  #drawViewport(context, { x, y, cell }) {
    const { width, height } = this.#board;
    const [left, top] = [((x.start - x.origin) / cell) % width, ((y.start - y.origin) / cell) % height];
    for (const dx of [-width, 0, width]) {
      for (const dy of [-height, 0, height]) {
        fillRect(context, "rgb(255 255 255 / 14%)", left + dx, top + dy, x.length / cell, y.length / cell);
      }
    }
  }

  #groundPicture() {
    const { width, height, walls, terrainVersion: version } = this.#board;
    if (this.#ground?.version !== version) {
      const picture = createCanvas(width, height, (context) => {
        fillRect(context, DARK_NAVY, 0, 0, width, height);
        context.fillStyle = WALL;
        for (const [x, y] of [...walls.values()].flat()) context.fillRect(x, y, 1, 1);
      });
      this.#ground = { version, picture };
    }
    return this.#ground.picture;
  }
}
