// The night, and the beams that cut through it. A beam is drawn exactly as far as it sees.

import { radians, UNIT } from "./level.js";
import { sheet } from "./scenery.js";

/** @import {Level} from "./level.js" */
/** @import {Point, Scene} from "./types.js" */
/** @typedef {Point & {reach: number, colour: string, outline: Path2D, glow: Path2D, isCamera: boolean}} Beam */

const HALF_BEAM = radians(32);
const CAMERA_REACH = 200;
const SMOKE_RADIUS = 84;
const THIEF_SIGHT = 11 * UNIT;
const SHADE_PIXELS_A_TILE = 12;
const COLOURS = { Calm: "255 226 130", Curious: "255 170 60", Alert: "255 70 85", Down: "" };

export class Light {
  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    this.shade = sheet(level.width * SHADE_PIXELS_A_TILE, level.height * SHADE_PIXELS_A_TILE);
    this.shade.scale(SHADE_PIXELS_A_TILE / UNIT, SHADE_PIXELS_A_TILE / UNIT);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Scene} scene
   */
  draw(context, scene) {
    const beams = this.#beams(scene);
    this.#darken(context, scene, beams);
    for (const { X, Y, reach, colour, outline, isCamera } of beams) {
      const tint = context.createRadialGradient(X, Y, 0, X, Y, reach);
      tint.addColorStop(0, `rgb(${colour} / 70%)`);
      tint.addColorStop(1, `rgb(${colour} / 20%)`);
      context.fillStyle = tint;
      context.fill(outline);
      context.strokeStyle = `rgb(${colour} / 85%)`;
      context.lineWidth = 1.5;
      context.setLineDash(isCamera ? [6, 5] : []);
      context.stroke(outline);
    }
    context.setLineDash([]);
  }

  /**
   * @param {Scene} scene
   * @returns {Beam[]}
   */
  #beams({ guards, cameras, clouds = [] }) {
    const watchers = [
      ...cameras.map((each) => ({ ...each, Reach: CAMERA_REACH, isCamera: true })),
      ...guards.map((each) => ({ ...each, isCamera: false })),
    ];
    return watchers
      .filter(({ Mood, Reach }) => Mood !== "Down" && Reach > 0)
      .filter(({ X, Y }) => !clouds.some((c) => Math.hypot(c.X - X, c.Y - Y) <= SMOKE_RADIUS))
      .map(({ X, Y, Gaze, Reach, Mood, isCamera }) => ({
        X,
        Y,
        reach: Reach,
        isCamera,
        colour: isCamera && Mood === "Calm" ? "110 220 255" : COLOURS[Mood],
        ...this.#fan({ X, Y }, radians(Gaze), HALF_BEAM, Reach, 40),
      }));
  }

  /**
   * What light reaches, and the same with the faces of the walls that stop it.
   * @param {Point} eye
   * @param {number} angle
   * @param {number} half
   * @param {number} reach
   * @param {number} rays
   */
  #fan(eye, angle, half, reach, rays) {
    const [outline, glow] = [new Path2D(), new Path2D()];
    if (half < Math.PI) for (const path of [outline, glow]) path.moveTo(eye.X, eye.Y);
    for (let number = 0; number <= rays; number++) {
      const way = angle + half * ((2 * number) / rays - 1);
      const length = this.level.ray(eye, way, reach);
      const further = Math.min(reach, length + UNIT / 2);
      outline.lineTo(eye.X + length * Math.cos(way), eye.Y + length * Math.sin(way));
      glow.lineTo(eye.X + further * Math.cos(way), eye.Y + further * Math.sin(way));
    }
    outline.closePath();
    return { outline, glow };
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Scene} scene
   * @param {Beam[]} beams
   */
  #darken(context, { role, thief, placing }, beams) {
    const { shade } = this;
    const [width, height] = [this.level.width * UNIT, this.level.height * UNIT];
    shade.globalCompositeOperation = "copy";
    shade.fillStyle = `rgb(10 12 48 / ${!role || placing ? 45 : role === "Thief" ? 64 : 56}%)`;
    shade.fillRect(0, 0, width, height);
    shade.globalCompositeOperation = "destination-out";
    if (role === "Thief" && thief) {
      const sight = shade.createRadialGradient(thief.X, thief.Y, 0, thief.X, thief.Y, THIEF_SIGHT);
      sight.addColorStop(0, "rgb(0 0 0 / 52%)");
      sight.addColorStop(1, "rgb(0 0 0 / 18%)");
      shade.fillStyle = sight;
      shade.fill(this.#fan(thief, 0, Math.PI, THIEF_SIGHT, 240).glow);
    }
    for (const { glow, isCamera } of beams) {
      shade.fillStyle = `rgb(0 0 0 / ${isCamera ? 50 : 85}%)`;
      shade.fill(glow);
    }
    context.drawImage(shade.canvas, 0, 0, width, height);
  }
}
