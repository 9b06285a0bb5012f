// How a snake is drawn. Lengths are in cells.

import { fillOval, fillRect, fillRoundRect } from "../rooms/canvas.js";
import { OFFSETS } from "./board.js";
import { DARK_NAVY, strokePath } from "./drawing.js";
import { PREY } from "./icons.js";

/**
 * @import { Direction } from "./board.js"
 * @import { Camera } from "./camera.js"
 * @import { InterpolatedSnake } from "./interpolation.js"
 * @typedef {{head: number, tail: number}} Span
 *
 * @typedef {object} SnakeStyle
 * @property {number} hue
 * @property {boolean} own
 * @property {boolean} computer
 * @property {boolean} prey
 * @property {Direction | null} facing A turn that the head shows before the body makes it.
 */

const BODY_RADIUS = 0.37;
const HEAD_RADIUS = 0.47;
const TIP_RADIUS = 0.17;
const TAPER_LENGTH = 1.25;
const TAPER_SLICES = 8;
// In device pixels: below this a snake is a plain line with a head.
const MIN_DETAILED_CELL = 7;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {InterpolatedSnake} snake
 * @param {SnakeStyle} style
 * @param {number} now
 */
export function drawSnake(context, camera, snake, style, now) {
  const span = snake.span(now);
  const { left, top, width, height } = boundsOf(snake);
  const { cell } = camera;
  camera.eachCopy(left, top, width, height, (x, y) => {
    context.setTransform(cell, 0, 0, cell, x + (0.5 - left) * cell, y + (0.5 - top) * cell);
    if (cell < MIN_DETAILED_CELL) drawPlain(context, snake, span, style);
    else drawDetailed(context, snake, span, style);
  });
  context.resetTransform();
}

/**
 * With a margin of one cell, for the outline.
 * @param {InterpolatedSnake} snake
 */
function boundsOf({ track }) {
  let [left, top] = track[0];
  let [right, bottom] = track[0];
  for (const [x, y] of track) {
    left = Math.min(left, x);
    right = Math.max(right, x);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y);
  }
  return { left: left - 1, top: top - 1, width: right - left + 3, height: bottom - top + 3 };
}

/**
 * @param {InterpolatedSnake} snake
 * @param {number} from
 * @param {number} to
 */
function pathBetween(snake, from, to) {
  const path = new Path2D();
  path.moveTo(...snake.pointAt(from));
  for (let index = Math.floor(from) + 1; index < to; index++) path.lineTo(...snake.track[index]);
  path.lineTo(...snake.pointAt(to));
  return path;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {InterpolatedSnake} snake
 * @param {Span} span
 * @param {SnakeStyle} style
 */
function drawPlain(context, snake, { head, tail }, { hue, own }) {
  const spine = pathBetween(snake, head, tail);
  if (own) strokePath(context, "#fff", 1.5, spine);
  strokePath(context, `hsl(${hue} 80% 62%)`, 0.9, spine);
  fillOval(context, `hsl(${hue} 90% 80%)`, ...snake.pointAt(head), 0.6);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {InterpolatedSnake} snake
 * @param {Span} span
 * @param {SnakeStyle} style
 */
function drawDetailed(context, snake, span, { hue, own, computer, prey, facing }) {
  const skin = `hsl(${hue} ${computer ? 32 : 78}% 60%)`;
  if (own || prey) {
    silhouette(context, snake, span, own ? "#fff" : PREY, 0.13);
    silhouette(context, snake, span, DARK_NAVY, 0.045);
  }
  silhouette(context, snake, span, skin, 0);

  // The pattern starts at the head, so it travels with the body.
  const back = pathBetween(snake, span.head, span.tail - (computer ? 0.8 : 0.45));
  context.setLineDash(computer ? [0.09, 0.41] : [0, 0.62]);
  if (computer) strokePath(context, `hsl(${hue} 30% 34%)`, 0.42, back, "butt");
  else strokePath(context, `hsl(${hue} 90% 80%)`, 0.26, back);
  context.setLineDash([]);

  const [x, y] = snake.pointAt(span.head);
  // Taking the angle from a point behind the head makes it turn smoothly at corners.
  const [neckX, neckY] = snake.pointAt(span.head + 0.6);
  const [dx, dy] = facing ? OFFSETS[facing] : [x - neckX, y - neckY];
  context.translate(x, y);
  context.rotate(Math.atan2(dy, dx));
  if (computer) drawVisor(context, skin, hue);
  else drawFace(context, skin, hue);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} skin
 * @param {number} hue
 */
function drawFace(context, skin, hue) {
  fillOval(context, skin, 0, 0, HEAD_RADIUS);
  for (const side of [-1, 1]) {
    fillOval(context, `hsl(${hue} 60% 32%)`, 0.07, side * 0.21, 0.2);
    fillOval(context, "#fff", 0.08, side * 0.21, 0.17);
    fillOval(context, DARK_NAVY, 0.14, side * 0.2, 0.095);
  }
}

/**
 * A computer's square head.
 * @param {CanvasRenderingContext2D} context
 * @param {string} skin
 * @param {number} hue
 */
function drawVisor(context, skin, hue) {
  fillRoundRect(context, skin, -HEAD_RADIUS, -HEAD_RADIUS, 2 * HEAD_RADIUS, 2 * HEAD_RADIUS, 0.14);
  fillRect(context, DARK_NAVY, -0.06, -0.35, 0.38, 0.7);
  for (const top of [-0.26, 0.08]) fillRect(context, `hsl(${hue} 100% 80%)`, 0.04, top, 0.18, 0.18);
}

/**
 * The whole snake in one colour, enlarged by `margin`.
 * @param {CanvasRenderingContext2D} context
 * @param {InterpolatedSnake} snake
 * @param {Span} span
 * @param {string} colour
 * @param {number} margin
 */
function silhouette(context, snake, { head, tail }, colour, margin) {
  const taperStart = Math.max(head, tail - TAPER_LENGTH);
  strokePath(context, colour, 2 * (BODY_RADIUS + margin), pathBetween(snake, head, taperStart));
  for (let slice = 1; slice <= TAPER_SLICES; slice++) {
    const along = slice / TAPER_SLICES;
    const radius = BODY_RADIUS + (TIP_RADIUS - BODY_RADIUS) * along ** 1.5 + margin;
    fillOval(context, colour, ...snake.pointAt(taperStart + (tail - taperStart) * along), radius);
  }
  if (margin) fillOval(context, colour, ...snake.pointAt(head), HEAD_RADIUS + margin);
}
