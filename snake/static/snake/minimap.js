// The whole board in a corner, while the camera shows only a part of it.

import { DEEP_INK, oval, stamp } from "./paint.js";

/**
 * @import { Board } from "./board.js"
 * @import { Camera } from "./camera.js"
 * @import { Pen } from "./paint.js"
 */

// In CSS pixels.
const SIDE = { min: 84, max: 160 };
const MARGIN = 10;
const SHARE_OF_VIEW = 0.24;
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
   * @param {Pen} pen
   * @param {Camera} camera
   */
  draw(pen, camera) {
    const [board, ratio] = [this.#board, devicePixelRatio];
    const wanted = Math.min(pen.canvas.width, pen.canvas.height) * SHARE_OF_VIEW;
    const side = Math.max(SIDE.min * ratio, Math.min(SIDE.max * ratio, wanted));
    const scale = side / Math.max(board.width, board.height);
    const pixel = ratio / scale;
    pen.save();
    pen.translate(pen.canvas.width - board.width * scale - MARGIN * ratio, MARGIN * ratio);
    pen.scale(scale, scale);
    pen.lineWidth = 2 * pixel;
    pen.strokeStyle = FRAME;
    pen.strokeRect(0, 0, board.width, board.height);
    pen.beginPath();
    pen.rect(0, 0, board.width, board.height);
    pen.clip();
    pen.imageSmoothingEnabled = scale < 1;
    pen.drawImage(this.#groundPicture(), 0, 0);
    this.#drawSight(pen, camera);
    for (const [id, dots] of board.bodies) {
      pen.fillStyle = id === board.ownId ? "#fff" : `hsl(${board.hueOf(id)} 70% 62%)`;
      const size = Math.max(1, 1.5 * pixel);
      for (const [x, y] of dots) pen.fillRect(x, y, size, size);
      if (id === board.ownId) oval(pen, "#fff", dots[0][0] + 0.5, dots[0][1] + 0.5, 3 * pixel);
    }
    pen.restore();
  }

  /**
   * What the camera shows, which may wrap around the edges.
   * @param {Pen} pen
   * @param {Camera} camera
   */
  #drawSight(pen, { x, y, cell }) {
    const { width, height } = this.#board;
    const [left, top] = [((x.start - x.origin) / cell) % width, ((y.start - y.origin) / cell) % height];
    pen.fillStyle = "rgb(255 255 255 / 14%)";
    for (const dx of [-width, 0, width]) {
      for (const dy of [-height, 0, height]) {
        pen.fillRect(left + dx, top + dy, x.length / cell, y.length / cell);
      }
    }
  }

  #groundPicture() {
    const { width, height, walls, terrainVersion: version } = this.#board;
    if (this.#ground?.version !== version) {
      const picture = stamp(width, height, (pen) => {
        pen.fillStyle = DEEP_INK;
        pen.fillRect(0, 0, width, height);
        pen.fillStyle = WALL;
        for (const [x, y] of [...walls.values()].flat()) pen.fillRect(x, y, 1, 1);
      });
      this.#ground = { version, picture };
    }
    return this.#ground.picture;
  }
}
