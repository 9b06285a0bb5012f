// The pictures of food. Each is drawn in a cell that runs from -0.5 to 0.5 both ways.

import { createCanvas, fillOval } from "../rooms/canvas.js";
import { TAU } from "../rooms/math.js";
import { NAVY, strokePath } from "./drawing.js";

/** @import { Dot, FoodItem } from "./board.js" */

/** @param {CanvasRenderingContext2D} context */
function apple(context) {
  const fruit = new Path2D(
    "M0 -.2C.2 -.36 .42 -.22 .4 .06C.38 .32 .2 .48 0 .41" +
      "C-.2 .48 -.38 .32 -.4 .06C-.42 -.22 -.2 -.36 0 -.2Z",
  );
  const skin = context.createRadialGradient(-0.14, -0.08, 0.05, 0, 0.08, 0.5);
  skin.addColorStop(0, "#ff6f6b");
  skin.addColorStop(1, "#dd2947");
  strokePath(context, "#c08a58", 0.07, new Path2D("M0 -.16Q0 -.32 -.07 -.42"));
  context.fillStyle = skin;
  context.fill(fruit);
  fillOval(context, "#62d877", 0.16, -0.36, 0.16, 0.08, -0.5);
  fillOval(context, "#ffffffa0", -0.21, -0.03, 0.05, 0.1, 0.4);
}

/**
 * A bone, for each cell of a corpse.
 * @param {CanvasRenderingContext2D} context
 */
function corpse(context) {
  const ivory = "#d9d4c3";
  context.rotate(-TAU / 8);
  strokePath(context, ivory, 0.16, new Path2D("M-.28 0H.28"));
  for (const x of [-0.3, 0.3]) {
    for (const y of [-0.09, 0.09]) fillOval(context, ivory, x, y, 0.115);
  }
}

/**
 * The top left quarter of a cut watermelon.
 * @param {CanvasRenderingContext2D} context
 */
function watermelon(context) {
  fillOval(context, "#1f9d55", 0.5, 0.5, 0.97);
  fillOval(context, "#d3f5b5", 0.5, 0.5, 0.84);
  fillOval(context, "#ff5a7c", 0.5, 0.5, 0.76);
  for (const [turn, reach] of [
    [0.055, 0.54],
    [0.125, 0.33],
    [0.195, 0.54],
  ]) {
    const angle = turn * TAU;
    const [x, y] = [0.5 - Math.cos(angle) * reach, 0.5 - Math.sin(angle) * reach];
    fillOval(context, "#3a1428", x, y, 0.08, 0.045, angle);
  }
}

/**
 * Facing north.
 * @param {CanvasRenderingContext2D} context
 */
function mouse(context) {
  const [fur, pink] = ["#cfd3e6", "#ff9db8"];
  strokePath(context, pink, 0.055, new Path2D("M0 .3Q.02 .48 .18 .45T.4 .3"));
  context.fillStyle = fur;
  context.fill(new Path2D("M-.26 .1Q-.22 -.3 0 -.47Q.22 -.3 .26 .1A.26 .26 0 0 1 -.26 .1Z"));
  for (const side of [-1, 1]) {
    fillOval(context, "#a9aecb", side * 0.25, -0.09, 0.17);
    fillOval(context, pink, side * 0.26, -0.1, 0.11);
    fillOval(context, NAVY, side * 0.07, -0.27, 0.04);
  }
  fillOval(context, pink, 0, -0.44, 0.055);
}

const PICTURES = { apple, corpse, watermelon, mouse };
const MOUSE_QUARTER_TURNS = { north: 0, east: 1, south: 2, west: 3 };
const WATERMELON_QUARTER_TURNS = [
  [0, 1],
  [3, 2],
];

/**
 * @param {FoodItem} item
 * @param {Dot} dot
 */
function quarterTurns({ piece, corner }, [x, y]) {
  if (piece.type === "mouse") return MOUSE_QUARTER_TURNS[piece.direction];
  if (piece.type === "watermelon") return WATERMELON_QUARTER_TURNS[y - corner[1]][x - corner[0]];
  return piece.type === "corpse" ? (x + y) % 2 : 0;
}

export class Sprites {
  /** @type {Record<keyof PICTURES, HTMLCanvasElement[]>} */
  #cache = { apple: [], corpse: [], watermelon: [], mouse: [] };

  /** @param {number} size In device pixels. */
  constructor(size) {
    this.size = size;
  }

  /**
   * The picture for one cell of a piece of food.
   * @param {FoodItem} item
   * @param {Dot} dot
   */
  of(item, dot) {
    const { type } = item.piece;
    const turns = quarterTurns(item, dot);
    return (this.#cache[type][turns] ??= createCanvas(this.size, this.size, (context) => {
      context.scale(this.size, this.size);
      context.translate(0.5, 0.5);
      context.rotate((turns * TAU) / 4);
      PICTURES[type](context);
    }));
  }
}
