// The colours and the stroke that the board's drawing code shares.

export const NAVY = "#12162b";
export const DARK_NAVY = "#0b0e1d";

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} width
 * @param {Path2D} path
 * @param {CanvasLineCap} cap
 */
export function strokePath(context, colour, width, path, cap = "round") {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.lineCap = cap;
  context.lineJoin = "round";
  context.stroke(path);
}
