// Draws the darkness and the beams. A beam is drawn exactly as far as it detects the thief.

import { contextOf, createCanvas, fillRect } from "../rooms/canvas.js";
import { distance, radians, UNIT } from "./level.js";

/** @import {Level} from "./level.js" */
/** @import {Point, Scene} from "./types.js" */
/** @typedef {Point & {reach: number, colour: string, outline: Path2D, glow: Path2D, isCamera: boolean}} Beam */

const HALF_BEAM = radians(32);
const CAMERA_REACH = 200;
const SMOKE_RADIUS = 84;
const THIEF_SIGHT = 11 * UNIT;
const SHADE_PIXELS_PER_TILE = 12;
const COLOURS = { Calm: "255 226 130", Curious: "255 170 60", Alert: "255 70 85", Down: "" };

export class Light {
  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    this.shade = contextOf(createCanvas(level.width * SHADE_PIXELS_PER_TILE, level.height * SHADE_PIXELS_PER_TILE));
    this.shade.scale(SHADE_PIXELS_PER_TILE / UNIT, SHADE_PIXELS_PER_TILE / UNIT);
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
    const detectors = [
      ...cameras.map((each) => ({ ...each, Reach: CAMERA_REACH, isCamera: true })),
      ...guards.map((each) => ({ ...each, isCamera: false })),
    ];
    return detectors
      .filter(({ Mood, Reach }) => Mood !== "Down" && Reach > 0)
      .filter((each) => !clouds.some((cloud) => distance(cloud, each) <= SMOKE_RADIUS))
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
   * The lit area (`outline`), and the same area extended into the walls that block it (`glow`).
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
      const rayAngle = angle + half * ((2 * number) / rays - 1);
      const length = this.level.ray(eye, rayAngle, reach);
      const further = Math.min(reach, length + UNIT / 2);
      outline.lineTo(eye.X + length * Math.cos(rayAngle), eye.Y + length * Math.sin(rayAngle));
      glow.lineTo(eye.X + further * Math.cos(rayAngle), eye.Y + further * Math.sin(rayAngle));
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
    fillRect(shade, `rgb(10 12 48 / ${!role || placing ? 45 : role === "Thief" ? 64 : 56}%)`, 0, 0, width, height);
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
