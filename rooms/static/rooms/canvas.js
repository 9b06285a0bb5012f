// Helpers for the games that draw on a canvas.

import { el } from "./dom.js";
import { TAU } from "./math.js";

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function contextOf(canvas, settings) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));
}

/**
 * An offscreen canvas, for what is drawn once and copied on every frame.
 * @param {number} width
 * @param {number} height
 * @param {(context: CanvasRenderingContext2D) => void} [draw]
 */
export function createCanvas(width, height, draw) {
  const canvas = el("canvas", { width: Math.ceil(width), height: Math.ceil(height) });
  draw?.(contextOf(canvas));
  return canvas;
}

/**
 * Gives a canvas `ratio` pixels for each CSS pixel of its size.
 * @param {HTMLCanvasElement} canvas CSS must set both its width and its height.
 * @returns {DOMRect | null} Its box in CSS pixels, or null while it is hidden.
 */
export function fitCanvas(canvas, ratio = devicePixelRatio) {
  const box = canvas.getBoundingClientRect();
  const [width, height] = [Math.round(box.width * ratio), Math.round(box.height * ratio)];
  if (!width || !height) return null;
  // Setting a size clears the canvas, even if it is the same size.
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return box;
}

/**
 * Where a pointer is, in the canvas's own pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {MouseEvent} event
 */
export function pointerPosition(canvas, { clientX, clientY }) {
  const { left, top, width } = canvas.getBoundingClientRect();
  const scale = canvas.width / width;
  return { x: (clientX - left) * scale, y: (clientY - top) * scale };
}

/** @param {(now: number) => void} draw */
export function everyFrame(draw) {
  requestAnimationFrame(() => {
    everyFrame(draw);
    draw(performance.now());
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string | CanvasGradient} colour
 * @param {[x: number, y: number, width: number, height: number]} box
 */
export function fillRect(context, colour, ...box) {
  context.fillStyle = colour;
  context.fillRect(...box);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {[x: number, y: number, width: number, height: number, radii: number | number[]]} box
 *   One radius, or four clockwise from the top left.
 */
export function fillRoundRect(context, colour, ...box) {
  const [x, y, width, height, radii] = box;
  const corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
  context.fillStyle = colour;
  context.beginPath();
  // Safari 15 has no roundRect.
  context.moveTo(x, y + height / 2);
  for (const [index, [cornerX, cornerY]] of corners.entries()) {
    const radius = Math.min(Array.isArray(radii) ? radii[index] : radii, width / 2, height / 2);
    const [nextX, nextY] = corners[(index + 1) % 4];
    context.arcTo(cornerX, cornerY, nextX, nextY, Math.max(0, radius));
  }
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 * @param {number} radiusX
 */
export function fillOval(context, colour, x, y, radiusX, radiusY = radiusX, tilt = 0) {
  context.fillStyle = colour;
  context.beginPath();
  context.ellipse(x, y, radiusX, radiusY, tilt, 0, TAU);
  context.fill();
}
