// Draws a Board on a canvas, on every animation frame. Positions are in device pixels.

import { OFFSETS } from "./board.js";
import { drawSnake } from "./body.js";
import { Camera } from "./camera.js";
import { Labels } from "./labels.js";
import { drawCrash } from "./marks.js";
import { Minimap } from "./minimap.js";
import { DEEP_INK, TURN, penFor } from "./paint.js";
import { Sprites } from "./sprites.js";
import { Terrain } from "./terrain.js";

/** @import { Board, Dot, Serving } from "./board.js" */

const FRAME = "#2a3260";
const APPEAR_MS = 220;
const SCURRY_MS = 180;
const PULSE = { ms: 700, count: 3, reach: 3.5 };
const SETTLED_MARKER_OPACITY = 0.55;
// In CSS pixels.
const TYPE_SIZE = { min: 11, max: 18 };
// Names are left out when they would hide more of the view than this.
const MAX_SHARE_UNDER_NAMES = 0.15;

/**
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
function clamp(value, min, max) {
  return Math.max(min, Math.min(max, value));
}

export class BoardView {
  #canvas;
  #pen;
  #board;
  #youLabel;
  #terrain;
  #labels;
  #minimap;
  #camera = new Camera();
  #sprites = new Sprites(1);
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  #box = { width: 0, height: 0 };
  /** @type {number | null} */
  #ownId = null;
  #ownSince = 0;

  /**
   * @param {HTMLCanvasElement} canvas Its width and height must both be set by CSS.
   * @param {Board} board
   * @param {string} youLabel The word on the marker over the player's own snake.
   * @param {(now: number) => void} beforeFrame
   */
  constructor(canvas, board, youLabel, beforeFrame) {
    this.#canvas = canvas;
    this.#pen = penFor(canvas);
    this.#board = board;
    this.#youLabel = youLabel;
    this.#terrain = new Terrain(board);
    this.#minimap = new Minimap(board);
    this.#labels = new Labels(this.#pen, TYPE_SIZE.min, youLabel);
    new ResizeObserver(([entry]) => (this.#box = entry.contentRect)).observe(canvas);
    const frame = () => {
      requestAnimationFrame(frame);
      const now = performance.now();
      beforeFrame(now);
      this.#draw(now);
    };
    requestAnimationFrame(frame);
  }

  get isFollowing() {
    return this.#camera.isFollowing;
  }

  /** @param {number} now */
  #draw(now) {
    const [pen, board, camera] = [this.#pen, this.#board, this.#camera];
    if (!this.#fitCanvas()) return;
    pen.fillStyle = DEEP_INK;
    pen.fillRect(0, 0, this.#canvas.width, this.#canvas.height);
    if (!board.width) return;

    if (board.ownId !== this.#ownId) this.#ownSince = now;
    this.#ownId = board.ownId;
    const glides = board.glides();
    const ownHead = glides.get(board.ownId ?? 0)?.headAt(now);
    const subject = ownHead ?? board.crash?.dot ?? glides.get(board.followedId ?? 0)?.headAt(now);
    camera.aim(board, this.#canvas, devicePixelRatio, subject ?? null, now);
    this.#canvas.toggleAttribute("data-large", camera.isLarge);
    this.#fitPictures();

    const { x, y } = camera;
    const border = Math.ceil(devicePixelRatio);
    pen.fillStyle = FRAME;
    pen.fillRect(x.start - border, y.start - border, x.length + 2 * border, y.length + 2 * border);
    pen.save();
    pen.beginPath();
    pen.rect(x.start, y.start, x.length, y.length);
    pen.clip();
    this.#terrain.draw(pen, camera);
    this.#drawFood(now);
    if (ownHead) this.#drawPulse(ownHead, now - this.#ownSince);
    for (const [id, glide] of glides) drawSnake(pen, camera, glide, this.#lookOf(id), now);
    pen.restore();
    this.#drawCrash(now);
    this.#drawNames(now);
    if (ownHead) this.#drawMarker(ownHead, now - this.#ownSince);
    if (camera.isFollowing) this.#minimap.draw(pen, camera);
  }

  /** @param {number} id */
  #lookOf(id) {
    const board = this.#board;
    const own = id === board.ownId;
    return {
      hue: board.hueOf(id),
      own,
      computer: board.names.get(id)?.computer ?? false,
      prey: board.relationOf(id) === "prey",
      facing: own ? board.facing : null,
    };
  }

  /** @param {number} now */
  #drawCrash(now) {
    const { crash } = this.#board;
    const centre = crash && this.#locate(crash.dot);
    if (!centre) return;
    const grown = this.#reducedMotion.matches ? 1 : clamp((now - crash.at) / APPEAR_MS, 0.2, 1);
    drawCrash(this.#pen, ...centre, this.#camera.cell * 1.4 * grown);
  }

  /** Checked on every frame, as moving to another screen changes the ratio without a resize. */
  #fitCanvas() {
    const width = Math.round(this.#box.width * devicePixelRatio);
    const height = Math.round(this.#box.height * devicePixelRatio);
    if (!width || !height) return false;
    if (this.#canvas.width !== width) this.#canvas.width = width;
    if (this.#canvas.height !== height) this.#canvas.height = height;
    return true;
  }

  #fitPictures() {
    const { cell } = this.#camera;
    if (this.#sprites.size !== Math.ceil(cell)) this.#sprites = new Sprites(Math.ceil(cell));
    const { min, max } = TYPE_SIZE;
    const size = Math.round(clamp(cell * 0.6, min * devicePixelRatio, max * devicePixelRatio));
    if (this.#labels.size !== size) this.#labels = new Labels(this.#pen, size, this.#youLabel);
  }

  /** @param {number} now */
  #drawFood(now) {
    const still = this.#reducedMotion.matches;
    for (const serving of this.#board.food.values()) {
      const grown = still ? 1 : clamp((now - serving.bornAt) / APPEAR_MS, 0, 1);
      this.#drawServing(serving, 1 - (1 - grown) ** 3, now);
    }
    for (const crumb of this.#board.crumbs) {
      const eaten = (now - crumb.goneAt) / this.#board.stepMs;
      if (eaten < 1) this.#drawServing(crumb, 1 - eaten ** 2, now);
    }
  }

  /**
   * @param {Serving} serving
   * @param {number} scale
   * @param {number} now
   */
  #drawServing(serving, scale, now) {
    const size = this.#sprites.size * scale;
    const inset = (this.#sprites.size - size) / 2;
    const { piece, movedAt } = serving;
    const [dx, dy] = piece.type === "mouse" ? OFFSETS[piece.direction] : [0, 0];
    const behind = clamp(1 - (now - movedAt) / SCURRY_MS, 0, 1);
    for (const dot of serving.dots) {
      this.#camera.eachCopy(dot[0] - dx * behind, dot[1] - dy * behind, 1, 1, (x, y) => {
        const picture = this.#sprites.of(serving, dot);
        this.#pen.drawImage(picture, Math.round(x) + inset, Math.round(y) + inset, size, size);
      });
    }
  }

  /**
   * Rings that show a player where their new snake is; with reduced motion, one that holds still.
   * @param {Dot} head
   * @param {number} age
   */
  #drawPulse(head, age) {
    if (age >= PULSE.ms * PULSE.count) return;
    const spread = this.#reducedMotion.matches ? 0.4 : (age % PULSE.ms) / PULSE.ms;
    const [pen, { cell }] = [this.#pen, this.#camera];
    const centre = this.#locate(head);
    if (!centre) return;
    pen.beginPath();
    pen.arc(...centre, cell * (0.6 + PULSE.reach * spread), 0, TURN);
    pen.strokeStyle = `rgb(255 255 255 / ${0.9 * (1 - spread)})`;
    pen.lineWidth = cell * 0.14;
    pen.stroke();
  }

  /**
   * It covers the way ahead of a snake going north, so it turns see-through once it has been seen.
   * @param {Dot} head
   * @param {number} age
   */
  #drawMarker(head, age) {
    this.#pen.globalAlpha = clamp(PULSE.count + 1 - age / PULSE.ms, SETTLED_MARKER_OPACITY, 1);
    this.#drawLabel([this.#labels.marker], this.#locate(head));
    this.#pen.globalAlpha = 1;
  }

  /** @param {number} now */
  #drawNames(now) {
    const inSight = [];
    for (const [id, glide] of this.#board.snakes) {
      const player = this.#board.names.get(id);
      const centre = this.#locate(glide.headAt(now));
      if (!player || !centre || id === this.#board.ownId) continue;
      const relation = this.#board.relationOf(id);
      const sign = relation ? [this.#labels.signs[relation]] : [];
      inSight.push({ id, name: this.#labels.name(glide, player), sign, centre });
    }
    const covered = inSight.reduce((sum, { name }) => sum + name.width * name.height, 0);
    const crowded = covered > MAX_SHARE_UNDER_NAMES * this.#camera.x.length * this.#camera.y.length;
    for (const { id, name, sign, centre } of inSight) {
      const named = !crowded || id === this.#board.crash?.snakeId;
      this.#drawLabel(named ? [...sign, name] : sign, centre);
    }
  }

  /**
   * In a row above a head, but never off the canvas and never over the head itself.
   * @param {HTMLCanvasElement[]} pictures
   * @param {Dot | null} centre
   */
  #drawLabel(pictures, centre) {
    if (!centre) return;
    const [x, y] = centre;
    const width = pictures.reduce((sum, picture) => sum + picture.width, 0);
    const height = Math.max(0, ...pictures.map((picture) => picture.height));
    const gap = this.#camera.cell * 0.7;
    const top = y - gap >= height ? y - gap - height : y + gap;
    let left = Math.round(clamp(x - width / 2, 0, this.#canvas.width - width));
    for (const picture of pictures) {
      this.#pen.drawImage(picture, left, Math.round(top + (height - picture.height) / 2));
      left += picture.width;
    }
  }

  /**
   * Where the middle of a cell is on the canvas, if it is in sight.
   * @param {Dot} dot
   * @returns {Dot | null}
   */
  #locate([column, row]) {
    const { x, y, cell } = this.#camera;
    const [left] = x.places(column, 1);
    const [top] = y.places(row, 1);
    return left === undefined || top === undefined ? null : [left + cell / 2, top + cell / 2];
  }
}
