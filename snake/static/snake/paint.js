// Small helpers shared by everything that draws the board.

/** @typedef {CanvasRenderingContext2D} Pen */

export const INK = "#12162b";
export const DEEP_INK = "#0b0e1d";
export const TURN = 2 * Math.PI;

/** @param {HTMLCanvasElement} canvas */
export function penFor(canvas) {
  return /** @type {Pen} */ (canvas.getContext("2d"));
}

/**
 * Draw once on a canvas of its own, to be stamped on every frame.
 * @param {number} width
 * @param {number} height
 * @param {(pen: Pen) => void} draw
 */
export function stamp(width, height, draw) {
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(width);
  canvas.height = Math.ceil(height);
  draw(penFor(canvas));
  return canvas;
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 * @param {number} radiusX
 */
export function oval(pen, colour, x, y, radiusX, radiusY = radiusX, tilt = 0) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, radiusX, radiusY, tilt, 0, TURN);
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} width
 * @param {Path2D} path
 * @param {CanvasLineCap} cap
 */
export function line(pen, colour, width, path, cap = "round") {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.lineCap = cap;
  pen.lineJoin = "round";
  pen.stroke(path);
}
