// The whole level in a corner, for screens that show only part of it.

import { contextOf, createCanvas, fillRect, fillRoundRect } from "../rooms/canvas.js";
import { centre, NARROW, OPAQUE, SOLID, UNIT } from "./level.js";

/** @import {Level} from "./level.js" */
/** @import {Point, Scene} from "./types.js" */

const SIDE = 104;
const MARGIN = 6;

export class Minimap {
  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    this.background = contextOf(createCanvas(level.width, level.height));
    for (const [index, flags] of level.data.Flags.entries()) {
      const solid = flags & OPAQUE ? "#7d84b8" : "#454b7d";
      const colour = flags & NARROW ? "#2a8d82" : flags & SOLID ? solid : "#0d1030";
      fillRect(this.background, colour, index % level.width, Math.floor(index / level.width), 1, 1);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context In CSS pixels.
   * @param {Scene} scene
   * @param {number} width Of the canvas.
   * @param {Point} own Where the player's actor is on the canvas. The map moves out of its way.
   */
  draw(context, { guards, thief, taken, effects = [], selected }, width, own) {
    const { level } = this;
    const cell = SIDE / Math.max(level.width, level.height);
    const [across, down] = [level.width * cell, level.height * cell];
    const isInTheWay = own.X > width - across - 60 && own.Y < down + 60;
    const left = isInTheWay ? MARGIN : width - across - MARGIN;
    /** @type {(point: Point, colour: string, size: number, isRound?: boolean) => void} */
    const mark = ({ X, Y }, colour, size, isRound = true) => {
      const [x, y] = [left + (X / UNIT) * cell, MARGIN + (Y / UNIT) * cell];
      fillRoundRect(context, colour, x - size / 2, y - size / 2, size, size, isRound ? size : 0);
    };
    context.save();
    Object.assign(context, { globalAlpha: 0.85, imageSmoothingEnabled: false });
    context.drawImage(this.background.canvas, left, MARGIN, across, down);
    context.restore();
    for (const tile of level.data.Exits) mark(centre(tile), "#4fe39a", 7, false);
    for (const [number, [, tile]] of level.data.Items.entries()) {
      if (!taken.includes(number)) mark(centre(tile), "#ffce3d", 5, false);
    }
    for (const effect of effects) {
      if (effect.kind === "alarm") mark(effect, "#ff4655", 12);
      if (effect.kind === "heard" || effect.kind === "Thief") mark(effect, "#ffffff", 4);
    }
    for (const guard of guards) {
      if (guard.Number === selected) mark(guard, "#ffffff", 10);
      mark(guard, "#5b93ff", 6);
    }
    if (thief) {
      mark(thief, "#ffffff", 9);
      mark(thief, "#e5384f", 6);
    }
  }
}
