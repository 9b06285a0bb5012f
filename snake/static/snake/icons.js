// The icons for prey, for danger and for a crash. Each is drawn around (0, 0), with a radius of 1.

import { createCanvas, fillOval } from "../rooms/canvas.js";
import { TAU } from "../rooms/math.js";
import { DARK_NAVY, strokePath } from "./drawing.js";

export const PREY = "#6fe3a1";
const DANGER = "#ff6b81";
const SPIKES = 9;

/** @type {Record<"prey" | "danger", (context: CanvasRenderingContext2D) => void>} */
const ICONS = {
  prey(context) {
    fillOval(context, PREY, 0, 0, 0.9);
    strokePath(context, DARK_NAVY, 0.28, new Path2D("M-.42 .04l.3 .32l.54 -.68"));
  },
  danger(context) {
    const triangle = new Path2D("M0 -.78L.82 .68H-.82z");
    context.fillStyle = DANGER;
    context.fill(triangle);
    strokePath(context, DANGER, 0.3, triangle);
    strokePath(context, DARK_NAVY, 0.26, new Path2D("M0 -.34V.1M0 .5v.01"));
  },
};

/**
 * @param {keyof typeof ICONS} name
 * @param {number} size In device pixels.
 */
export function createIcon(name, size) {
  return createCanvas(size, size, (context) => {
    context.setTransform(size / 2, 0, 0, size / 2, size / 2, size / 2);
    ICONS[name](context);
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function drawCrash(context, x, y, radius) {
  const star = new Path2D();
  for (let corner = 0; corner < 2 * SPIKES; corner++) {
    const [angle, reach] = [(corner * TAU) / (2 * SPIKES), corner % 2 ? 0.6 : 1];
    star.lineTo(reach * Math.cos(angle), reach * Math.sin(angle));
  }
  star.closePath();
  context.setTransform(radius, 0, 0, radius, x, y);
  strokePath(context, DARK_NAVY, 0.26, star);
  strokePath(context, "#ffce3d", 0.13, star);
  context.resetTransform();
}
