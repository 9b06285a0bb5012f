// Draws a scene on a canvas: the whole level if it fits, or else the part around the player.

import { contextOf, fillRect, fitCanvas, reducedMotion } from "../rooms/canvas.js";
import { clamp } from "../rooms/math.js";
import { ActorRenderer } from "./actors.js";
import { UNIT } from "./level.js";
import { Light } from "./light.js";
import { Minimap } from "./minimap.js";
import { Scenery } from "./scenery.js";

/** @import {Textures} from "./assets.js" */
/** @import {Level} from "./level.js" */
/** @import {Scene} from "./types.js" */

// CSS pixels per tile
const MIN_PLAYABLE_TILE = 23;
const CLOSE_UP_TILE = 27;

const THUMB_WIDTH = 140;
const CAMERA_SMOOTHING_MS = 110;

export class LevelView {
  /** @type {{X: number, Y: number, scale: number} | null} */
  #camera = null;
  #drawnAt = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Level} level
   * @param {Textures} textures
   */
  constructor(canvas, level, textures) {
    this.canvas = canvas;
    this.level = level;
    this.context = contextOf(canvas, { alpha: false });
    this.scenery = new Scenery(level, textures);
    this.light = new Light(level);
    this.actors = new ActorRenderer(this.context, level, textures);
    this.minimap = new Minimap(level);
  }

  /**
   * @param {Scene} scene
   * @param {number} now
   */
  draw(scene, now) {
    const { canvas, context, scenery, actors } = this;
    const ratio = Math.min(2, devicePixelRatio);
    const box = fitCanvas(canvas, ratio);
    if (!box) return;
    const { width, height } = box;
    const wanted = this.#aim(scene, width, height);
    const { X, Y, scale } = this.#moveCamera(wanted, now);
    const [left, top] = [width / 2 - X * scale, height / 2 - Y * scale];
    const time = reducedMotion.matches ? 0 : now;

    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    fillRect(context, "#0a0c1e", 0, 0, width, height);
    context.transform(scale, 0, 0, scale, left, top);
    scenery.prepare(wanted.scale * UNIT * ratio);
    scenery.drawGround(context, time);
    this.light.draw(context, scene);
    if (scene.placing) actors.drawKeepOut();
    Object.assign(actors, { time, markerScale: Math.max(1, 0.65 / scale) });
    actors.drawGoals(scene);
    actors.drawSmoke(scene);
    actors.drawActors(scene);
    scenery.drawOverhead(context, time);
    actors.drawMarkers(scene, now);

    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    if (wanted.isCloseUp && scene.focus) {
      const own = { X: left + scene.focus.X * scale, Y: top + scene.focus.Y * scale };
      this.minimap.draw(context, scene, width, own);
    }
  }

  /**
   * The point of the level under a pointer.
   * @param {MouseEvent} event
   */
  pointAt({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const { X, Y, scale } = this.#camera ?? { X: 0, Y: 0, scale: 1 };
    return {
      X: X + (clientX - left - width / 2) / scale,
      Y: Y + (clientY - top - height / 2) / scale,
      // How far off a finger may be, in the level's units.
      tolerance: Math.max(0.7 * UNIT, 16 / scale),
    };
  }

  /**
   * @param {Scene} scene
   * @param {number} width
   * @param {number} height
   */
  #aim({ focus }, width, height) {
    const [across, down] = [this.level.width * UNIT, this.level.height * UNIT];
    const fit = Math.min(width / across, height / down);
    if (!focus || fit * UNIT >= MIN_PLAYABLE_TILE) {
      return { X: across / 2, Y: down / 2, scale: fit, isCloseUp: false };
    }
    const scale = CLOSE_UP_TILE / UNIT;
    /** @type {(at: number, shown: number, whole: number) => number} */
    const within = (at, shown, whole) =>
      shown >= whole ? whole / 2 : clamp(at, shown / 2, whole - shown / 2);
    // On a phone held sideways, thumbs cover both ends of the canvas.
    const clear = width > 2 * height ? width - 2 * THUMB_WIDTH : width;
    const [X, Y] = [within(focus.X, clear / scale, across), within(focus.Y, height / scale, down)];
    return { X, Y, scale, isCloseUp: true };
  }

  /**
   * @param {{X: number, Y: number, scale: number}} wanted
   * @param {number} now
   */
  #moveCamera(wanted, now) {
    const fraction = reducedMotion.matches ? 1 : 1 - Math.exp((this.#drawnAt - now) / CAMERA_SMOOTHING_MS);
    const camera = (this.#camera ??= { ...wanted });
    for (const key of /** @type {const} */ (["X", "Y", "scale"])) {
      camera[key] += (wanted[key] - camera[key]) * fraction;
    }
    this.#drawnAt = now;
    return camera;
  }
}
