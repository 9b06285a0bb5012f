// Draws the items, exits, actors and smoke, and the markers over them.

import { fillOval, fillRect } from "../rooms/canvas.js";
import { clamp, TAU } from "../rooms/math.js";
import { BEARINGS, centre, COVER, NARROW, radians, UNIT } from "./level.js";

/** @import {Textures} from "./assets.js" */
/** @import {Level} from "./level.js" */
/** @import {Guard, Point, Scene, Effect} from "./types.js" */

const ACTOR_SIZE = 50;
const SMOKE_SIZE = 176;
const [BLACK, WHITE, GOLD, RED, GREEN] = ["#0b0d1c", "#ffffff", "#ffce3d", "#ff4655", "#4fe39a"];
const ANIMATION_RATES = { Idle: 0, Walk: 1, Run: 1.7 };

export class ActorRenderer {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Level} level
   * @param {Textures} textures
   */
  constructor(context, level, textures) {
    this.context = context;
    this.level = level;
    this.textures = textures;
    // Markers grow where tiles are small, so that they stay legible.
    this.markerScale = 1;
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
      const point = centre(tile);
      this.#glow(point, 44, "255 226 130");
      textures.draw(context, id, point.X, point.Y - 3 + 2 * Math.sin(time / 350 + number), 36, time);
    }
  }

  /** @param {Scene} scene */
  drawActors({ guards, cameras, thief, selected, victim }) {
    const { context } = this;
    for (const each of cameras) this.#rotatedSprite("Camera", each, each.Gaze, 32, this.time);
    for (const guard of guards) {
      if (guard.Number === selected) this.#ring(guard, 26, WHITE, 3);
      if (guard.Number === victim) this.#ring(guard, 28, GREEN, 4, [9, 6]);
      if (guard.Mood === "Down") this.#rotatedSprite("Fallen Guard", guard, guard.Gaze, ACTOR_SIZE, this.time);
      else this.#rotatedSprite("Guard", guard, guard.Gaze, ACTOR_SIZE, this.time * ANIMATION_RATES[guard.Speed]);
    }
    if (!thief) return;
    this.#glow(thief, 38, "255 255 255");
    context.globalAlpha = this.level.under(thief) & (COVER | NARROW) ? 0.6 : 1;
    this.#rotatedSprite("Thief", thief, BEARINGS[thief.Direction], ACTOR_SIZE, this.time * ANIMATION_RATES[thief.Speed]);
    context.globalAlpha = 1;
  }

  /** @param {Scene} scene */
  drawSmoke({ clouds = [] }) {
    for (const { X, Y, ticksLeft } of clouds) {
      this.context.globalAlpha = 0.72 * clamp(ticksLeft / 20, 0.2, 1);
      const size = SMOKE_SIZE * clamp((102 - ticksLeft) / 5, 0.3, 1);
      this.textures.draw(this.context, "Smoke", X, Y, size, this.time);
    }
    this.context.globalAlpha = 1;
  }

  /**
   * @param {Scene} scene
   * @param {number} now
   */
  drawMarkers({ role, guards, thief, selected, focus, isOpening, effects = [] }, now) {
    for (const effect of effects) this.#effect(effect, Math.max(0, now - effect.createdAt) / effect.ms, role);
    this.context.globalAlpha = 1;
    for (const guard of guards) this.#label(guard, role === "Guard", guard.Number === selected);
    if (focus && isOpening) this.#ring(focus, 110 - 80 * ((now / 1000) % 1), GOLD, 5);
    if (thief && thief.Exposure > 0) {
      this.#ring(thief, 29, "rgb(11 13 28 / 70%)", 9);
      this.#ring(thief, 29, RED, 6, [], thief.Exposure / 100);
    }
  }

  /** The area near the thief where no guard may start. */
  drawKeepOut() {
    const { context, level } = this;
    const zone = new Path2D();
    for (let row = 0; row < level.height; row++) {
      for (let column = 0; column < level.width; column++) {
        if (level.isFarFromThief([column, row])) continue;
        zone.moveTo(column * UNIT, (row + 1) * UNIT);
        zone.lineTo((column + 1) * UNIT, row * UNIT);
      }
    }
    context.strokeStyle = "rgb(255 70 85 / 55%)";
    context.lineWidth = 7;
    context.stroke(zone);
  }

  /**
   * @param {Effect} effect
   * @param {number} age From 0 to 1.
   * @param {Scene["role"]} role
   */
  #effect(effect, age, role) {
    const { kind, size } = effect;
    const grown = 1 - (1 - age) ** 3;
    this.context.globalAlpha = Math.max(0, 1 - age * age);
    if (kind === "Thief" || kind === "Guard") {
      this.context.globalAlpha *= 0.5;
      this.#rotatedSprite(kind, effect, size, ACTOR_SIZE, 0);
      this.#ring(effect, 25, WHITE, 2, [4, 5]);
    } else if (kind === "alarm") {
      this.#ring(effect, 20 + 70 * ((age * 6) % 1), RED, 5);
      this.#badge(effect, "!", RED, WHITE, 14);
    } else if (kind === "stolen") {
      this.#ring(effect, 20 + 50 * grown, GOLD, 6);
    } else if (role === "Guard") {
      this.#ring(effect, 10 + 34 * grown, WHITE, 3);
      this.#ring(effect, 4, WHITE, 8);
    } else if (kind === "heard") {
      this.#ring(effect, size * grown, "#ffaa3c", 4);
    } else {
      this.#ring(effect, size * grown, "rgb(255 255 255 / 55%)", 2, [10, 10]);
    }
  }

  /**
   * @param {Guard} guard
   * @param {boolean} isOwn
   * @param {boolean} isSelected
   */
  #label({ X, Y, Number, Mood }, isOwn, isSelected) {
    const away = 14 + 8 * this.markerScale;
    if (isOwn) {
      const [background, foreground] = isSelected ? [WHITE, BLACK] : ["#27469f", WHITE];
      this.#badge({ X: X - away, Y: Y + away }, String(Number + 1), background, foreground, 10);
    }
    if (Mood === "Alert") this.#badge({ X, Y: Y - away - 12 }, "!", RED, WHITE, 12);
    if (Mood === "Curious") this.#badge({ X, Y: Y - away - 12 }, "?", GOLD, BLACK, 12);
  }

  /**
   * @param {Point} point
   * @param {string} text
   * @param {string} background
   * @param {string} foreground
   * @param {number} size
   */
  #badge({ X, Y }, text, background, foreground, size) {
    const { context } = this;
    const radius = size * this.markerScale;
    fillOval(context, background, X, Y, radius);
    Object.assign(context, { strokeStyle: BLACK, lineWidth: 2 });
    context.stroke();
    const font = `800 ${Math.round(radius * 1.5)}px system-ui, sans-serif`;
    Object.assign(context, { font, fillStyle: foreground, textAlign: "center", textBaseline: "middle" });
    context.fillText(text, X, Y + radius / 12);
  }

  /**
   * @param {Point} point
   * @param {number} radius
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dashes
   */
  #ring({ X, Y }, radius, colour, width, dashes = [], fraction = 1) {
    const { context } = this;
    context.beginPath();
    context.arc(X, Y, radius, -TAU / 4, (fraction - 0.25) * TAU);
    Object.assign(context, { strokeStyle: colour, lineWidth: width });
    context.setLineDash(dashes);
    context.stroke();
    context.setLineDash([]);
  }

  /**
   * @param {Point} point
   * @param {number} radius
   * @param {string} colour
   */
  #glow({ X, Y }, radius, colour) {
    const glow = this.context.createRadialGradient(X, Y, 0, X, Y, radius);
    glow.addColorStop(0, `rgb(${colour} / 65%)`);
    glow.addColorStop(1, `rgb(${colour} / 0%)`);
    fillRect(this.context, glow, X - radius, Y - radius, 2 * radius, 2 * radius);
  }

  /**
   * @param {string} name
   * @param {Point} point
   * @param {number} degrees
   * @param {number} size
   * @param {number} time
   */
  #rotatedSprite(name, { X, Y }, degrees, size, time) {
    const { context } = this;
    context.save();
    context.translate(X, Y);
    context.rotate(radians(degrees));
    this.textures.draw(context, name, 0, 0, size, time);
    context.restore();
  }
}
