// Draws all that stands on the ground, and the signs that explain it.

import { BEARINGS, centre, COVER, NARROW, radians, UNIT } from "./level.js";

/** @import {Textures} from "./assets.js" */
/** @import {Level} from "./level.js" */
/** @import {Guard, Point, Scene, Speed, Trace} from "./types.js" */

const FIGURE = 50;
const SMOKE = 176;
const [INK, WHITE, GOLD, RED, GREEN] = ["#0b0d1c", "#ffffff", "#ffce3d", "#ff4655", "#4fe39a"];
const STRIDES = { Idle: 0, Walk: 1, Run: 1.7 };

export class Actors {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Level} level
   * @param {Textures} textures
   */
  constructor(context, level, textures) {
    this.context = context;
    this.level = level;
    this.textures = textures;
    // Signs grow where tiles are small, so that they stay legible.
    this.signScale = 1;
    this.time = 0;
  }

  /** @param {Scene} scene */
  drawGoals({ taken }) {
    const { context, textures, time } = this;
    const { Items, Exits } = this.level.data;
    const isOpen = taken.length === Items.length;
    for (const exit of Exits.map(centre)) {
      if (isOpen) this.#glow(exit, 60 + 8 * Math.sin(time / 180), "79 227 154");
      context.globalAlpha = isOpen ? 1 : 0.6;
      textures.draw(context, "Exit", exit.X, exit.Y, UNIT, isOpen ? time : 0);
    }
    context.globalAlpha = 1;
    for (const [number, [id, tile]] of Items.entries()) {
      if (taken.includes(number)) continue;
      const spot = centre(tile);
      this.#glow(spot, 44, "255 226 130");
      textures.draw(context, id, spot.X, spot.Y - 3 + 2 * Math.sin(time / 350 + number), 36, time);
    }
  }

  /** @param {Scene} scene */
  drawFigures({ guards, cameras, thief, selected, victim }) {
    const { context } = this;
    for (const each of cameras) this.#turned("Camera", each, each.Gaze, 32, this.time);
    for (const guard of guards) {
      if (guard.Number === selected) this.#ring(guard, 26, WHITE, 3);
      if (guard.Number === victim) this.#ring(guard, 28, GREEN, 4, [9, 6]);
      if (guard.Mood === "Down") this.#turned("Fallen Guard", guard, guard.Gaze, FIGURE, this.time);
      else this.#walker("Guard", guard, guard.Gaze, guard.Speed);
    }
    if (!thief) return;
    this.#glow(thief, 38, "255 255 255");
    context.globalAlpha = this.level.under(thief) & (COVER | NARROW) ? 0.6 : 1;
    this.#walker("Thief", thief, BEARINGS[thief.Direction], thief.Speed);
    context.globalAlpha = 1;
  }

  /** @param {Scene} scene */
  drawSmoke({ clouds = [] }) {
    for (const { X, Y, ticksLeft } of clouds) {
      this.context.globalAlpha = 0.72 * Math.max(0.2, Math.min(1, ticksLeft / 20));
      const size = SMOKE * Math.max(0.3, Math.min(1, (102 - ticksLeft) / 5));
      this.textures.draw(this.context, "Smoke", X, Y, size, this.time);
    }
    this.context.globalAlpha = 1;
  }

  /**
   * @param {Scene} scene
   * @param {number} now
   */
  drawSigns({ role, guards, thief, selected, focus, isOpening, traces = [] }, now) {
    for (const trace of traces) this.#trace(trace, Math.max(0, now - trace.born) / trace.ms, role);
    this.context.globalAlpha = 1;
    for (const guard of guards) this.#label(guard, role === "Guard", guard.Number === selected);
    if (focus && isOpening) this.#ring(focus, 110 - 80 * ((now / 1000) % 1), GOLD, 5);
    if (thief && thief.Exposure > 0) {
      this.#ring(thief, 29, "rgb(11 13 28 / 70%)", 9);
      this.#ring(thief, 29, RED, 6, [], thief.Exposure / 100);
    }
  }

  /** Where no guard may begin. */
  drawKeepOut() {
    const { context, level } = this;
    const [[x, y]] = level.data.Thief;
    const zone = new Path2D();
    for (let row = 0; row < level.height; row++) {
      for (let column = 0; column < level.width; column++) {
        if (Math.hypot(column - x, row - y) >= level.data.Clearance) continue;
        zone.moveTo(column * UNIT, (row + 1) * UNIT);
        zone.lineTo((column + 1) * UNIT, row * UNIT);
      }
    }
    context.strokeStyle = "rgb(255 70 85 / 55%)";
    context.lineWidth = 7;
    context.stroke(zone);
  }

  /**
   * @param {Trace} trace
   * @param {number} age From 0 to 1.
   * @param {Scene["role"]} role
   */
  #trace(trace, age, role) {
    const { kind, size } = trace;
    const grown = 1 - (1 - age) ** 3;
    this.context.globalAlpha = Math.max(0, 1 - age * age);
    if (kind === "Thief" || kind === "Guard") {
      this.context.globalAlpha *= 0.5;
      this.#turned(kind, trace, size, FIGURE, 0);
      this.#ring(trace, 25, WHITE, 2, [4, 5]);
    } else if (kind === "alarm") {
      this.#ring(trace, 20 + 70 * ((age * 6) % 1), RED, 5);
      this.#badge(trace, "!", RED, WHITE, 14);
    } else if (kind === "stolen") {
      this.#ring(trace, 20 + 50 * grown, GOLD, 6);
    } else if (role === "Guard") {
      this.#ring(trace, 10 + 34 * grown, WHITE, 3);
      this.#ring(trace, 4, WHITE, 8);
    } else if (kind === "heard") {
      this.#ring(trace, size * grown, "#ffaa3c", 4);
    } else {
      this.#ring(trace, size * grown, "rgb(255 255 255 / 55%)", 2, [10, 10]);
    }
  }

  /**
   * @param {Guard} guard
   * @param {boolean} isOwn
   * @param {boolean} isSelected
   */
  #label({ X, Y, Number, Mood }, isOwn, isSelected) {
    const away = 14 + 8 * this.signScale;
    if (isOwn) {
      const [paper, ink] = isSelected ? [WHITE, INK] : ["#27469f", WHITE];
      this.#badge({ X: X - away, Y: Y + away }, String(Number + 1), paper, ink, 10);
    }
    if (Mood === "Alert") this.#badge({ X, Y: Y - away - 12 }, "!", RED, WHITE, 12);
    if (Mood === "Curious") this.#badge({ X, Y: Y - away - 12 }, "?", GOLD, INK, 12);
  }

  /**
   * @param {Point} spot
   * @param {string} text
   * @param {string} paper
   * @param {string} ink
   * @param {number} size
   */
  #badge({ X, Y }, text, paper, ink, size) {
    const { context } = this;
    const radius = size * this.signScale;
    context.beginPath();
    context.arc(X, Y, radius, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: paper, strokeStyle: INK, lineWidth: 2 });
    context.fill();
    context.stroke();
    const font = `800 ${Math.round(radius * 1.5)}px system-ui, sans-serif`;
    Object.assign(context, { font, fillStyle: ink, textAlign: "center", textBaseline: "middle" });
    context.fillText(text, X, Y + radius / 12);
  }

  /**
   * @param {Point} spot
   * @param {number} radius
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dashes
   */
  #ring({ X, Y }, radius, colour, width, dashes = [], share = 1) {
    const { context } = this;
    context.beginPath();
    context.arc(X, Y, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
    Object.assign(context, { strokeStyle: colour, lineWidth: width });
    context.setLineDash(dashes);
    context.stroke();
    context.setLineDash([]);
  }

  /**
   * @param {Point} spot
   * @param {number} radius
   * @param {string} colour
   */
  #glow({ X, Y }, radius, colour) {
    const glow = this.context.createRadialGradient(X, Y, 0, X, Y, radius);
    glow.addColorStop(0, `rgb(${colour} / 65%)`);
    glow.addColorStop(1, `rgb(${colour} / 0%)`);
    this.context.fillStyle = glow;
    this.context.fillRect(X - radius, Y - radius, 2 * radius, 2 * radius);
  }

  /**
   * @param {string} name
   * @param {Point} spot
   * @param {number} degrees
   * @param {Speed} speed
   */
  #walker(name, spot, degrees, speed) {
    this.#turned(name, spot, degrees, FIGURE, this.time * STRIDES[speed]);
  }

  /**
   * @param {string} name
   * @param {Point} spot
   * @param {number} degrees
   * @param {number} size
   * @param {number} time
   */
  #turned(name, { X, Y }, degrees, size, time) {
    const { context } = this;
    context.save();
    context.translate(X, Y);
    context.rotate(radians(degrees));
    this.textures.draw(context, name, 0, 0, size, time);
    context.restore();
  }
}
