// The pictures of food. Each is drawn in a cell that runs from -0.5 to 0.5 both ways.

import { INK, TURN, line, oval, stamp } from "./paint.js";

/**
 * @import { Dot, Serving } from "./board.js"
 * @import { Pen } from "./paint.js"
 */

/** @param {Pen} pen */
function apple(pen) {
  const fruit = new Path2D(
    "M0 -.2C.2 -.36 .42 -.22 .4 .06C.38 .32 .2 .48 0 .41" +
      "C-.2 .48 -.38 .32 -.4 .06C-.42 -.22 -.2 -.36 0 -.2Z",
  );
  const skin = pen.createRadialGradient(-0.14, -0.08, 0.05, 0, 0.08, 0.5);
  skin.addColorStop(0, "#ff6f6b");
  skin.addColorStop(1, "#dd2947");
  line(pen, "#c08a58", 0.07, new Path2D("M0 -.16Q0 -.32 -.07 -.42"));
  pen.fillStyle = skin;
  pen.fill(fruit);
  oval(pen, "#62d877", 0.16, -0.36, 0.16, 0.08, -0.5);
  oval(pen, "#ffffffa0", -0.21, -0.03, 0.05, 0.1, 0.4);
}

/**
 * A bone, for each cell of a corpse.
 * @param {Pen} pen
 */
function corpse(pen) {
  const ivory = "#d9d4c3";
  pen.rotate(-TURN / 8);
  line(pen, ivory, 0.16, new Path2D("M-.28 0H.28"));
  for (const x of [-0.3, 0.3]) {
    for (const y of [-0.09, 0.09]) oval(pen, ivory, x, y, 0.115);
  }
}

/**
 * The top left quarter of a cut watermelon.
 * @param {Pen} pen
 */
function watermelon(pen) {
  oval(pen, "#1f9d55", 0.5, 0.5, 0.97);
  oval(pen, "#d3f5b5", 0.5, 0.5, 0.84);
  oval(pen, "#ff5a7c", 0.5, 0.5, 0.76);
  for (const [turn, reach] of [
    [0.055, 0.54],
    [0.125, 0.33],
    [0.195, 0.54],
  ]) {
    const angle = turn * TURN;
    const [x, y] = [0.5 - Math.cos(angle) * reach, 0.5 - Math.sin(angle) * reach];
    oval(pen, "#3a1428", x, y, 0.08, 0.045, angle);
  }
}

/**
 * Facing north.
 * @param {Pen} pen
 */
function mouse(pen) {
  const [fur, pink] = ["#cfd3e6", "#ff9db8"];
  line(pen, pink, 0.055, new Path2D("M0 .3Q.02 .48 .18 .45T.4 .3"));
  pen.fillStyle = fur;
  pen.fill(new Path2D("M-.26 .1Q-.22 -.3 0 -.47Q.22 -.3 .26 .1A.26 .26 0 0 1 -.26 .1Z"));
  for (const side of [-1, 1]) {
    oval(pen, "#a9aecb", side * 0.25, -0.09, 0.17);
    oval(pen, pink, side * 0.26, -0.1, 0.11);
    oval(pen, INK, side * 0.07, -0.27, 0.04);
  }
  oval(pen, pink, 0, -0.44, 0.055);
}

const PICTURES = { apple, corpse, watermelon, mouse };
const MOUSE_QUARTER_TURNS = { north: 0, east: 1, south: 2, west: 3 };
const WATERMELON_QUARTER_TURNS = [
  [0, 1],
  [3, 2],
];

/**
 * @param {Serving} serving
 * @param {Dot} dot
 */
function quarterTurns({ piece, corner }, [x, y]) {
  if (piece.type === "mouse") return MOUSE_QUARTER_TURNS[piece.direction];
  if (piece.type === "watermelon") return WATERMELON_QUARTER_TURNS[y - corner[1]][x - corner[0]];
  return piece.type === "corpse" ? (x + y) % 2 : 0;
}

export class Sprites {
  /** @type {Record<keyof PICTURES, HTMLCanvasElement[]>} */
  #stamps = { apple: [], corpse: [], watermelon: [], mouse: [] };

  /** @param {number} size In device pixels. */
  constructor(size) {
    this.size = size;
  }

  /**
   * The picture for one cell of a piece of food.
   * @param {Serving} serving
   * @param {Dot} dot
   */
  of(serving, dot) {
    const { type } = serving.piece;
    const turns = quarterTurns(serving, dot);
    return (this.#stamps[type][turns] ??= stamp(this.size, this.size, (pen) => {
      pen.scale(this.size, this.size);
      pen.translate(0.5, 0.5);
      pen.rotate((turns * TURN) / 4);
      PICTURES[type](pen);
    }));
  }
}
