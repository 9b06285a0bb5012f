// The signs for prey, for danger and for a crash. Each is drawn around (0, 0), with a radius of 1.

import { DEEP_INK, TURN, line, oval, stamp } from "./paint.js";

/** @import { Pen } from "./paint.js" */

export const PREY = "#6fe3a1";
const DANGER = "#ff6b81";
const SPIKES = 9;

/** @type {Record<"prey" | "danger", (pen: Pen) => void>} */
const SIGNS = {
  prey(pen) {
    oval(pen, PREY, 0, 0, 0.9);
    line(pen, DEEP_INK, 0.28, new Path2D("M-.42 .04l.3 .32l.54 -.68"));
  },
  danger(pen) {
    const triangle = new Path2D("M0 -.78L.82 .68H-.82z");
    pen.fillStyle = DANGER;
    pen.fill(triangle);
    line(pen, DANGER, 0.3, triangle);
    line(pen, DEEP_INK, 0.26, new Path2D("M0 -.34V.1M0 .5v.01"));
  },
};

/**
 * @param {keyof typeof SIGNS} name
 * @param {number} size In device pixels.
 */
export function sign(name, size) {
  return stamp(size, size, (pen) => {
    pen.setTransform(size / 2, 0, 0, size / 2, size / 2, size / 2);
    SIGNS[name](pen);
  });
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function drawCrash(pen, x, y, radius) {
  const star = new Path2D();
  for (let corner = 0; corner < 2 * SPIKES; corner++) {
    const [angle, reach] = [(corner * TURN) / (2 * SPIKES), corner % 2 ? 0.6 : 1];
    star.lineTo(reach * Math.cos(angle), reach * Math.sin(angle));
  }
  star.closePath();
  pen.setTransform(radius, 0, 0, radius, x, y);
  line(pen, DEEP_INK, 0.26, star);
  line(pen, "#ffce3d", 0.13, star);
  pen.resetTransform();
}
