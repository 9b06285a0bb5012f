// How a snake is drawn. Lengths are in cells.

import { OFFSETS } from "./board.js";
import { PREY } from "./marks.js";
import { DEEP_INK, TURN, line, oval } from "./paint.js";

/**
 * @import { Direction } from "./board.js"
 * @import { Camera } from "./camera.js"
 * @import { Glide } from "./glide.js"
 * @import { Pen } from "./paint.js"
 * @typedef {{head: number, tail: number}} Span
 *
 * @typedef {object} Look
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
const SMALLEST_DETAILED_CELL = 7;

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Glide} glide
 * @param {Look} look
 * @param {number} now
 */
export function drawSnake(pen, camera, glide, look, now) {
  const span = glide.span(now);
  const { left, top, width, height } = boundsOf(glide);
  const { cell } = camera;
  camera.eachCopy(left, top, width, height, (x, y) => {
    pen.setTransform(cell, 0, 0, cell, x + (0.5 - left) * cell, y + (0.5 - top) * cell);
    if (cell < SMALLEST_DETAILED_CELL) drawPlain(pen, glide, span, look);
    else drawDetailed(pen, glide, span, look);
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
 * @param {Look} look
 */
function drawPlain(pen, glide, { head, tail }, { hue, own }) {
  const spine = stretch(glide, head, tail);
  if (own) line(pen, "#fff", 1.5, spine);
  line(pen, `hsl(${hue} 80% 62%)`, 0.9, spine);
  oval(pen, `hsl(${hue} 90% 80%)`, ...glide.pointAt(head), 0.6);
}

/**
 * @param {Pen} pen
 * @param {Glide} glide
 * @param {Span} span
 * @param {Look} look
 */
function drawDetailed(pen, glide, span, { hue, own, computer, prey, facing }) {
  const skin = `hsl(${hue} ${computer ? 32 : 78}% 60%)`;
  if (own || prey) {
    silhouette(pen, glide, span, own ? "#fff" : PREY, 0.13);
    silhouette(pen, glide, span, DEEP_INK, 0.045);
  }
  silhouette(pen, glide, span, skin, 0);

  // The pattern starts at the head, so it travels with the body.
  const back = stretch(glide, span.head, span.tail - (computer ? 0.8 : 0.45));
  pen.setLineDash(computer ? [0.09, 0.41] : [0, 0.62]);
  if (computer) line(pen, `hsl(${hue} 30% 34%)`, 0.42, back, "butt");
  else line(pen, `hsl(${hue} 90% 80%)`, 0.26, back);
  pen.setLineDash([]);

  const [x, y] = glide.pointAt(span.head);
  // Looking from a little way back swings the head round a corner instead of snapping it.
  const [neckX, neckY] = glide.pointAt(span.head + 0.6);
  const [dx, dy] = facing ? OFFSETS[facing] : [x - neckX, y - neckY];
  pen.translate(x, y);
  pen.rotate(Math.atan2(dy, dx));
  if (computer) drawVisor(pen, skin, hue);
  else drawFace(pen, skin, hue);
}

/**
 * @param {Pen} pen
 * @param {string} skin
 * @param {number} hue
 */
function drawFace(pen, skin, hue) {
  oval(pen, skin, 0, 0, HEAD_RADIUS);
  for (const side of [-1, 1]) {
    oval(pen, `hsl(${hue} 60% 32%)`, 0.07, side * 0.21, 0.2);
    oval(pen, "#fff", 0.08, side * 0.21, 0.17);
    oval(pen, DEEP_INK, 0.14, side * 0.2, 0.095);
  }
}

/**
 * A computer's square head.
 * @param {Pen} pen
 * @param {string} skin
 * @param {number} hue
 */
function drawVisor(pen, skin, hue) {
  pen.fillStyle = skin;
  pen.beginPath();
  pen.roundRect(-HEAD_RADIUS, -HEAD_RADIUS, 2 * HEAD_RADIUS, 2 * HEAD_RADIUS, 0.14);
  pen.fill();
  pen.fillStyle = DEEP_INK;
  pen.fillRect(-0.06, -0.35, 0.38, 0.7);
  pen.fillStyle = `hsl(${hue} 100% 80%)`;
  for (const top of [-0.26, 0.08]) pen.fillRect(0.04, top, 0.18, 0.18);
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
