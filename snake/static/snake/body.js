// How a snake is drawn. Lengths are in cells.

import { DEEP_INK, TURN, line, oval } from "./paint.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Glide } from "./glide.js"
 * @import { Pen } from "./paint.js"
 * @typedef {{head: number, tail: number}} Span
 */

const BODY_RADIUS = 0.37;
const HEAD_RADIUS = 0.47;
const TIP_RADIUS = 0.17;
const TAPER_LENGTH = 1.25;
const TAPER_SLICES = 8;
// In device pixels: below this a snake is a plain line with a head.
const SMALLEST_DETAILED_CELL = 7;

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Glide} glide
 * @param {{hue: number, own: boolean}} look
 * @param {number} now
 */
export function drawSnake(pen, camera, glide, { hue, own }, now) {
  const span = glide.span(now);
  const { left, top, width, height } = boundsOf(glide);
  const { cell } = camera;
  camera.eachCopy(left, top, width, height, (x, y) => {
    pen.setTransform(cell, 0, 0, cell, x + (0.5 - left) * cell, y + (0.5 - top) * cell);
    if (cell < SMALLEST_DETAILED_CELL) drawPlain(pen, glide, span, hue, own);
    else drawDetailed(pen, glide, span, hue, own);
  });
  pen.resetTransform();
}

/**
 * With a cell to spare all round, for the outline.
 * @param {Glide} glide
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
 * @param {Glide} glide
 * @param {number} from
 * @param {number} to
 */
function stretch(glide, from, to) {
  const path = new Path2D();
  path.moveTo(...glide.pointAt(from));
  for (let index = Math.floor(from) + 1; index < to; index++) path.lineTo(...glide.track[index]);
  path.lineTo(...glide.pointAt(to));
  return path;
}

/**
 * @param {Pen} pen
 * @param {Glide} glide
 * @param {Span} span
 * @param {number} hue
 * @param {boolean} own
 */
function drawPlain(pen, glide, { head, tail }, hue, own) {
  const spine = stretch(glide, head, tail);
  if (own) line(pen, "#fff", 1.5, spine);
  line(pen, `hsl(${hue} 80% 62%)`, 0.9, spine);
  oval(pen, `hsl(${hue} 90% 80%)`, ...glide.pointAt(head), 0.6);
}

/**
 * @param {Pen} pen
 * @param {Glide} glide
 * @param {Span} span
 * @param {number} hue
 * @param {boolean} own
 */
function drawDetailed(pen, glide, span, hue, own) {
  const skin = `hsl(${hue} 78% 60%)`;
  if (own) {
    silhouette(pen, glide, span, "#fff", 0.13);
    silhouette(pen, glide, span, DEEP_INK, 0.045);
  }
  silhouette(pen, glide, span, skin, 0);

  // Dashes of no length are dots; they start at the head, so they travel with the body.
  pen.setLineDash([0, 0.62]);
  line(pen, `hsl(${hue} 90% 80%)`, 0.26, stretch(glide, span.head, span.tail - 0.45));
  pen.setLineDash([]);

  const [x, y] = glide.pointAt(span.head);
  // Looking from a little way back swings the head round a corner instead of snapping it.
  const [neckX, neckY] = glide.pointAt(span.head + 0.6);
  pen.translate(x, y);
  pen.rotate(Math.atan2(y - neckY, x - neckX));
  oval(pen, skin, 0, 0, HEAD_RADIUS);
  for (const side of [-1, 1]) {
    oval(pen, `hsl(${hue} 60% 32%)`, 0.07, side * 0.21, 0.2);
    oval(pen, "#fff", 0.08, side * 0.21, 0.17);
    oval(pen, DEEP_INK, 0.14, side * 0.2, 0.095);
  }
}

/**
 * The whole snake in one colour, swollen by `margin`.
 * @param {Pen} pen
 * @param {Glide} glide
 * @param {Span} span
 * @param {string} colour
 * @param {number} margin
 */
function silhouette(pen, glide, { head, tail }, colour, margin) {
  const taperStart = Math.max(head, tail - TAPER_LENGTH);
  line(pen, colour, 2 * (BODY_RADIUS + margin), stretch(glide, head, taperStart));
  pen.fillStyle = colour;
  for (let slice = 1; slice <= TAPER_SLICES; slice++) {
    const along = slice / TAPER_SLICES;
    const radius = BODY_RADIUS + (TIP_RADIUS - BODY_RADIUS) * along ** 1.5 + margin;
    pen.beginPath();
    pen.arc(...glide.pointAt(taperStart + (tail - taperStart) * along), radius, 0, TURN);
    pen.fill();
  }
  if (margin) oval(pen, colour, ...glide.pointAt(head), HEAD_RADIUS + margin);
}
