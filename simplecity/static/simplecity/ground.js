// What lies flat on a tile: grass, lots and roads.

import { pgettext } from "../rooms/text.js";
import { TILE } from "./brush.js";
import { FACTORY, HOME, OPEN, ROAD, SHOP } from "./city.js";

/** North, east, south, west. */
export const DIRECTIONS = [[0, -1], [1, 0], [0, 1], [-1, 0]];

/** @type {Record<number, {ground: string, ink: string, letter: string}>} */
export const LAND = {
  [OPEN]: { ground: "#86c56a", ink: "#e5484d", letter: "" },
  [HOME]: { ground: "#c3e6a0", ink: "#2e8540", letter: pgettext("one letter on a lot for homes", "R") },
  [SHOP]: { ground: "#c4dcf2", ink: "#2a6fc0", letter: pgettext("one letter on a lot for shops", "C") },
  [FACTORY]: { ground: "#e9d9a2", ink: "#96700a", letter: pgettext("one letter on a lot for industry", "I") },
  [ROAD]: { ground: "#c9ccd3", ink: "#4b5163", letter: "" },
};

/** @import { Brush } from "./brush.js" */

/**
 * @param {Brush} brush
 * @param {number} shade 0 or 1, in a chequer that shows the grid.
 */
export function grass(brush, shade) {
  brush.rect(shade ? "#80c065" : LAND[OPEN].ground, 0, 0, TILE, TILE);
}

/**
 * @param {Brush} brush
 * @param {number} zone
 * @param {boolean} vacant
 */
export function lot(brush, zone, vacant) {
  const { context } = brush;
  const { ground, ink, letter } = LAND[zone];
  brush.rect(ground, 0, 0, TILE, TILE);
  context.strokeStyle = "rgb(0 0 0 / 7%)";
  context.strokeRect(0, 0, TILE, TILE);
  if (!vacant) return;
  context.strokeStyle = context.fillStyle = ink;
  context.setLineDash([3, 2.2]);
  context.strokeRect(3, 3, TILE - 6, TILE - 6);
  context.font = "700 15px ui-monospace, monospace";
  context.textAlign = "center";
  context.fillText(letter, TILE / 2, 21.5, TILE - 8);
}

/**
 * @param {Brush} brush
 * @param {number} joins One bit for each direction in which the road continues.
 */
export function road(brush, joins) {
  const { context } = brush;
  const arms = DIRECTIONS.filter((_, direction) => joins & (1 << direction));
  brush.rect(LAND[ROAD].ground, 0, 0, TILE, TILE);
  brush.rect(LAND[ROAD].ink, 4, 4, 24, 24);
  for (const [dx, dy] of arms) brush.rect(LAND[ROAD].ink, 4 + 4 * dx, 4 + 4 * dy, 24, 24);
  context.translate(TILE / 2, TILE / 2);
  for (const [dx, dy] of arms) {
    context.save();
    context.rotate(Math.atan2(dy, dx));
    if (arms.length > 2) for (let y = -9.5; y < 9; y += 4.2) brush.rect("#e8eaf0", 11.5, y, 4, 2.2);
    else brush.rect("#f3d673", 4, -0.7, 8, 1.4);
    context.restore();
  }
}
