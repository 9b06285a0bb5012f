// What stands on a tile, for each zone and level. Each has a few variants.

import { css } from "./brush.js";
import { FACTORY, HOME, OPEN, SHOP } from "./city.js";

export const VARIANTS = 4;
const DARK_GLASS = "#3d4f73";
const PALE_GLASS = "#dff3ff";

/**
 * @import { Brush, Colour } from "./brush.js"
 * @typedef {(brush: Brush, variant: number) => void} Design
 */

/** @type {Record<string, Colour[]>} */
const PALETTES = {
  plaster: [[40, 75, 90], [20, 70, 87], [48, 80, 82], [30, 25, 94]],
  tiles: [[8, 66, 53], [20, 70, 50], [352, 50, 48], [14, 58, 44]],
  brick: [[14, 62, 68], [34, 72, 78], [356, 52, 72], [26, 42, 86]],
  glass: [[208, 70, 58], [194, 58, 50], [222, 58, 62], [204, 52, 44]],
  awning: [[215, 80, 52], [190, 75, 40], [262, 60, 60], [205, 85, 45]],
  steel: [[42, 62, 60], [36, 14, 62], [30, 46, 54], [46, 40, 66]],
};
/** @type {Colour} */
const SLATE = [225, 12, 50];
/** @type {Colour} */
const WHITE = [210, 35, 90];

/**
 * @param {Brush} brush
 * @param {number} variant
 * @param {number} x
 * @param {number} y
 * @param {number} floors
 */
function house(brush, variant, x, y, floors) {
  const h = 3 + 4 * floors;
  brush.gabled({ x, y, w: 11, h, d: 10 }, PALETTES.plaster[variant], PALETTES.tiles[variant]);
  if (floors > 1) brush.windows(DARK_GLASS, [x + 0.5, y - h, 10, 5], 2, 1);
  brush.windows(DARK_GLASS, [x + 0.5, y - 6, 5, 5], 1, 1);
  brush.rect("#8a5636", x + 6.5, y - 5, 3, 5);
}

/**
 * @param {number} w
 * @param {number} floors
 * @returns {Design}
 */
function flats(w, floors) {
  return (brush, variant) => {
    const rows = floors + (floors > 3 ? variant % 2 : 0);
    const box = { x: 13.5 - w / 2, y: 29, w, h: 4.4 * rows + 4, d: 14 };
    const top = box.y - box.h;
    brush.shadow(box);
    brush.block(box, PALETTES.brick[variant], PALETTES.tiles[variant]);
    brush.windows(DARK_GLASS, [box.x + 1, top + 1, w - 2, box.h - 5], 4, rows);
    brush.rect("#6b4430", 11.5, 25.5, 4, 3.5);
    brush.block({ x: box.x + 5 + variant, y: top - 2.5, w: 6, h: floors / 2, d: 5 }, PALETTES.plaster[variant]);
    if (floors > 5) brush.tree(box.x + w - 1, top - 2, 2.2);
  };
}

/**
 * @param {number} w
 * @param {number} upperFloors
 * @returns {Design}
 */
function store(w, upperFloors) {
  return (brush, variant) => {
    const box = { x: 13.5 - w / 2, y: 28, w, h: 10 + 4.5 * upperFloors, d: 13 };
    brush.shadow(box);
    brush.block(box, WHITE, PALETTES.glass[variant]);
    brush.windows("#5aa9dd", [box.x + 1, 22, w - 2, 7], 2, 1, 0.8);
    if (upperFloors) brush.windows("#4a86c5", [box.x + 1, 29 - box.h, w - 2, 4.5 * upperFloors], 3, upperFloors, 0.75);
    const stripe = (w + 2) / 7;
    for (let at = 0; at < 7; at++) {
      brush.rect(at % 2 ? "#fff" : css(PALETTES.awning[variant]), box.x - 1 + at * stripe, 19.8, stripe, 3.2);
    }
  };
}

/**
 * @param {number} w
 * @param {number} floors
 * @returns {Design}
 */
function offices(w, floors) {
  return (brush, variant) => {
    const rows = floors + (variant % 2);
    const box = { x: 13.5 - w / 2, y: 29, w, h: 4 * rows + 4, d: 14 };
    const top = box.y - box.h;
    brush.shadow(box);
    brush.block(box, PALETTES.glass[variant], [210, 30, 78]);
    brush.windows(PALE_GLASS, [box.x + 1, top + 1, w - 2, box.h - 5], variant < 2 ? 3 : 5, rows, 0.8);
    brush.rect("#24365c", box.x + 3, 25.5, w - 6, 3.5);
    brush.block({ x: box.x + 5, y: top - 2, w: w - 8, h: floors / 2, d: 7 }, PALETTES.glass[variant], WHITE);
    if (floors > 6) brush.rect("#f4f6fb", 15, top - 15, 0.9, 9);
  };
}

/**
 * @param {number} w
 * @param {number} h
 * @param {number[]} chimneys Their heights.
 * @returns {Design}
 */
function factory(w, h, chimneys) {
  return (brush, variant) => {
    const box = { x: 13.5 - w / 2, y: 29, w, h, d: 14 };
    const [top, teeth] = [box.y - h, Math.round(w / 7.5)];
    brush.shadow(box);
    brush.block(box, PALETTES.steel[variant], SLATE);
    for (let tooth = 0; tooth < teeth; tooth++) {
      const [from, to] = [box.x + (tooth * w) / teeth, box.x + ((tooth + 1) * w) / teeth];
      brush.shape(css(SLATE, 16), from, top, to, top - 4, to + 5.6, top - 12.7, from + 5.6, top - 8.7);
      brush.shape("#4b5a78", to, top, to, top - 4, to + 5.6, top - 12.7, to + 5.6, top - 8.7);
      brush.shape(css(PALETTES.steel[variant]), from, top + 1, from, top, to, top - 4, to, top + 1);
    }
    chimneys.forEach((height, at) => brush.chimney(box.x + 3 + ((at * 7 + variant * 4) % (w - 3)), top - 5, height));
    brush.rect("#4d4a55", box.x + 2, 23.5, 6, 5.5);
    brush.windows(DARK_GLASS, [box.x + 9, 23, w - 10, 5], Math.round(w / 8), 1);
    if (h > 11) brush.windows(DARK_GLASS, [box.x + 1, top + 1, w - 2, h - 8], 5, Math.floor((h - 6) / 5), 0.7);
  };
}

/** @type {Design} */
function cottage(brush, variant) {
  brush.tree(variant % 2 ? 6 : 26, 16, 3.6);
  house(brush, variant, variant % 2 ? 13 : 6, 26, 1);
}

/** @type {Design} */
function houses(brush, variant) {
  house(brush, (variant + 1) % VARIANTS, variant % 2 ? 3 : 15, 19, 1 + (variant >> 1));
  house(brush, variant, variant % 2 ? 15 : 3, 29, 2);
  brush.tree(variant % 2 ? 7 : 25, 30, 2.8);
}

/** @type {Design} */
function woods(brush, variant) {
  const trees = [[[11, 22, 5]], [[21, 15, 4.2], [11, 27, 5]], [[9, 15, 4], [23, 20, 5.2], [13, 29, 3.8]], [[22, 27, 4]]];
  for (const [x, y, size] of trees[variant]) brush.tree(x, y, size, 118 + size * 4 + variant * 3);
}

/** @type {Record<number, (Design | null)[]>} By zone, then by level. */
export const DESIGNS = {
  [OPEN]: [woods],
  [HOME]: [null, cottage, houses, flats(21, 3), flats(20, 5), flats(18, 8)],
  [SHOP]: [null, store(14, 0), store(21, 1), offices(21, 3), offices(20, 6), offices(17, 9)],
  [FACTORY]: [null, factory(15, 7, []), factory(21, 8, [9]), factory(23, 12, [13]), factory(23, 16, [16, 12]), factory(23, 21, [19, 15, 17])],
};
