// Draws a Board on a canvas. Positions are in device pixels.

import { contextOf, fillRect, fitCanvas, reducedMotion } from "../rooms/canvas.js";
import { clamp, TAU } from "../rooms/math.js";
import { OFFSETS } from "./board.js";
import { drawSnake } from "./body.js";
import { Camera } from "./camera.js";
import { DARK_NAVY } from "./drawing.js";
import { drawCrash } from "./icons.js";
import { LabelLayout } from "./label-layout.js";
import { Labels } from "./labels.js";
import { Minimap } from "./minimap.js";
import { Sprites } from "./sprites.js";
import { Terrain } from "./terrain.js";

/** @import { Board, Dot, FoodItem } from "./board.js" */
/** @import { Box } from "./label-layout.js" */

const FRAME = "#2a3260";
const APPEAR_MS = 220;
const MOUSE_MOVE_MS = 180;
const PULSE = { ms: 700, count: 3, reach: 3.5 };
const SETTLED_MARKER_OPACITY = 0.55;
// In CSS pixels.
const FONT_SIZE = { min: 11, max: 18 };
// Names are left out when they would hide more of the view than this.
const MAX_NAME_COVERAGE = 0.15;
// A name that had to move aside stays there this long, so that it does not flicker.
const HOLD_SLOT_MS = 700;

export class BoardView {
  camera = new Camera();
  #canvas;
  #context;
  #board;
  #terrain;
  #labels;
  #minimap;
  #sprites = new Sprites(1);
  /** @type {number | null} */
  #ownId = null;
  #ownSince = 0;
  /** @type {WeakMap<object, {slot: number, until: number}>} By snake: which side of its head its label is on. */
  #slots = new WeakMap();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Board} board
   */
  constructor(canvas, board) {
    this.#canvas = canvas;
    this.#context = contextOf(canvas);
    this.#board = board;
    this.#terrain = new Terrain(board);
    this.#minimap = new Minimap(board);
    this.#labels = new Labels(this.#context, FONT_SIZE.min);
  }

  /** @param {number} now */
  draw(now) {
    const [context, board, camera] = [this.#context, this.#board, this.camera];
    // On every frame, since moving to another screen changes the pixel ratio without a resize.
    if (!fitCanvas(this.#canvas)) return;
    fillRect(context, DARK_NAVY, 0, 0, this.#canvas.width, this.#canvas.height);
    if (!board.width) return;

    if (board.ownId !== this.#ownId) this.#ownSince = now;
    this.#ownId = board.ownId;
    const snakesToDraw = board.snakesToDraw();
    const ownHead = snakesToDraw.get(board.ownId ?? 0)?.headAt(now);
    const subject = ownHead ?? board.crash?.dot ?? snakesToDraw.get(board.followedId ?? 0)?.headAt(now);
    camera.aim(board, this.#canvas,  subject ?? null, now);
    this.#canvas.toggleAttribute("data-large", camera.isLarge);
    this.#fitPictures();

    const { x, y } = camera;
    const border = Math.ceil(devicePixelRatio);
    fillRect(context, FRAME, x.start - border, y.start - border, x.length + 2 * border, y.length + 2 * border);
    context.save();
    context.beginPath();
    context.rect(x.start, y.start, x.length, y.length);
    context.clip();
    this.#terrain.draw(context, camera);
    this.#drawFood(now);
    if (ownHead) this.#drawPulse(ownHead, now - this.#ownSince);
    for (const [id, snake] of snakesToDraw) drawSnake(context, camera, snake, this.#styleOf(id), now);
    context.restore();
    this.#drawCrash(now);
    this.#drawLabels(ownHead && this.#locate(ownHead), now);
    if (camera.isFollowing) this.#minimap.draw(context, camera);
  }

  /** @param {number} id */
  #styleOf(id) {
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
    const grown = reducedMotion.matches ? 1 : clamp((now - crash.at) / APPEAR_MS, 0.2, 1);
    drawCrash(this.#context, ...centre, this.camera.cell * 1.4 * grown);
  }

  #fitPictures() {
    const { cell } = this.camera;
    if (this.#sprites.size !== Math.ceil(cell)) this.#sprites = new Sprites(Math.ceil(cell));
    const { min, max } = FONT_SIZE;
    const size = Math.round(clamp(cell * 0.6, min * devicePixelRatio, max * devicePixelRatio));
    if (this.#labels.size !== size) this.#labels = new Labels(this.#context, size);
  }

  /** @param {number} now */
  #drawFood(now) {
    const still = reducedMotion.matches;
    for (const item of this.#board.food.values()) {
      const grown = still ? 1 : clamp((now - item.createdAt) / APPEAR_MS, 0, 1);
      this.#drawFoodItem(item, 1 - (1 - grown) ** 3, now);
    }
    for (const fading of this.#board.fadingFood) {
      const eaten = (now - fading.removedAt) / this.#board.stepMs;
      if (eaten < 1) this.#drawFoodItem(fading, 1 - eaten ** 2, now);
    }
  }

  /**
   * @param {FoodItem} item
   * @param {number} scale
   * @param {number} now
   */
  #drawFoodItem(item, scale, now) {
    const size = this.#sprites.size * scale;
    const inset = (this.#sprites.size - size) / 2;
    const { piece, movedAt } = item;
    const [dx, dy] = piece.type === "mouse" ? OFFSETS[piece.direction] : [0, 0];
    const behind = clamp(1 - (now - movedAt) / MOUSE_MOVE_MS, 0, 1);
    for (const dot of item.dots) {
      this.camera.eachCopy(dot[0] - dx * behind, dot[1] - dy * behind, 1, 1, (x, y) => {
        const picture = this.#sprites.of(item, dot);
        this.#context.drawImage(picture, Math.round(x) + inset, Math.round(y) + inset, size, size);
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
    const spread = reducedMotion.matches ? 0.4 : (age % PULSE.ms) / PULSE.ms;
    const [context, { cell }] = [this.#context, this.camera];
    const centre = this.#locate(head);
    if (!centre) return;
    context.beginPath();
    context.arc(...centre, cell * (0.6 + PULSE.reach * spread), 0, TAU);
    context.strokeStyle = `rgb(255 255 255 / ${0.9 * (1 - spread)})`;
    context.lineWidth = cell * 0.14;
    context.stroke();
  }

  /**
   * It hides what is ahead of a snake going north, so it fades after a moment.
   * @param {Box} box
   * @param {number} age
   */
  #drawMarker(box, age) {
    this.#context.globalAlpha = clamp(PULSE.count + 1 - age / PULSE.ms, SETTLED_MARKER_OPACITY, 1);
    this.#drawRow([this.#labels.marker], box);
    this.#context.globalAlpha = 1;
  }

  /**
   * A name with no free place is left out, since two in one place cannot be read.
   * @param {Dot | null | undefined} own The centre of the player's own head.
   * @param {number} now
   */
  #drawLabels(own, now) {
    const inSight = [];
    for (const [id, snake] of this.#board.snakes) {
      const player = this.#board.names.get(id);
      const centre = this.#locate(snake.headAt(now));
      if (!player || !centre || id === this.#board.ownId) continue;
      const relation = this.#board.relationOf(id);
      const icon = relation ? [this.#labels.icons[relation]] : [];
      inSight.push({ id, snake, name: this.#labels.name(snake, player), icon, centre });
    }
    const heads = inSight.map(({ centre }) => centre);
    const layout = new LabelLayout(this.#canvas, own ? [own, ...heads] : heads, this.camera.cell);
    if (own) this.#drawMarker(layout.reserve(own, sizeOf([this.#labels.marker])), now - this.#ownSince);
    const covered = inSight.reduce((sum, { name }) => sum + name.width * name.height, 0);
    const crowded = covered > MAX_NAME_COVERAGE * this.camera.x.length * this.camera.y.length;
    for (const { id, snake, name, icon, centre } of inSight) {
      const named = !crowded || id === this.#board.crash?.snakeId;
      const last = this.#slots.get(snake);
      const held = last && now < last.until ? last : undefined;
      for (const pictures of named ? [[...icon, name], icon] : [icon]) {
        const place = pictures.length && layout.place(centre, sizeOf(pictures), held?.slot);
        if (!place) continue;
        if (place.slot !== held?.slot) this.#slots.set(snake, { slot: place.slot, until: now + HOLD_SLOT_MS });
        this.#drawRow(pictures, place);
        break;
      }
    }
  }

  /**
   * @param {HTMLCanvasElement[]} pictures
   * @param {Box} box
   */
  #drawRow(pictures, { left, top, height }) {
    for (const picture of pictures) {
      this.#context.drawImage(picture, left, Math.round(top + (height - picture.height) / 2));
      left += picture.width;
    }
  }

  /**
   * Where the middle of a cell is on the canvas, if it is in sight.
   * @param {Dot} dot
   * @returns {Dot | null}
   */
  #locate([column, row]) {
    const { x, y, cell } = this.camera;
    const [left] = x.positions(column, 1);
    const [top] = y.positions(row, 1);
    return left === undefined || top === undefined ? null : [left + cell / 2, top + cell / 2];
  }
}

/** @param {HTMLCanvasElement[]} row */
function sizeOf(row) {
  return { width: row.reduce((sum, { width }) => sum + width, 0), height: Math.max(...row.map(({ height }) => height)) };
}
