// Puts a scene on a canvas: all of the level if it fits, or else the part round the player.

import { Actors } from "./actors.js";
import { UNIT } from "./level.js";
import { Light } from "./light.js";
import { Minimap } from "./minimap.js";
import { Scenery } from "./scenery.js";

/** @import {Textures} from "./assets.js" */
/** @import {Level} from "./level.js" */
/** @import {Scene} from "./types.js" */

// CSS pixels a tile
const SMALLEST_TO_PLAY = 23;
const CLOSE_UP = 27;

const THUMB = 140;
const GLIDE_MS = 110;

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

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
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.scenery = new Scenery(level, textures);
    this.light = new Light(level);
    this.actors = new Actors(this.context, level, textures);
    this.minimap = new Minimap(level);
  }

  /**
   * @param {Scene} scene
   * @param {number} now
   */
  draw(scene, now) {
    const { canvas, context, scenery, actors } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (!width || !height) return;
    const ratio = Math.min(2, devicePixelRatio);
    const pixels = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
    const wanted = this.#aim(scene, width, height);
    const { X, Y, scale } = this.#glide(wanted, now);
    const [left, top] = [width / 2 - X * scale, height / 2 - Y * scale];
    const time = stillness.matches ? 0 : now;

    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.fillStyle = "#0a0c1e";
    context.fillRect(0, 0, width, height);
    context.transform(scale, 0, 0, scale, left, top);
    scenery.prepare(wanted.scale * UNIT * ratio);
    scenery.drawGround(context, time);
    this.light.draw(context, scene);
    if (scene.placing) actors.drawKeepOut();
    Object.assign(actors, { time, signScale: Math.max(1, 0.65 / scale) });
    actors.drawGoals(scene);
    actors.drawSmoke(scene);
    actors.drawFigures(scene);
    scenery.drawOverhead(context, time);
    actors.drawSigns(scene, now);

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
      leeway: Math.max(0.7 * UNIT, 16 / scale),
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
    if (!focus || fit * UNIT >= SMALLEST_TO_PLAY) {
      return { X: across / 2, Y: down / 2, scale: fit, isCloseUp: false };
    }
    const scale = CLOSE_UP / UNIT;
    /** @type {(at: number, shown: number, whole: number) => number} */
    const within = (at, shown, whole) =>
      shown >= whole ? whole / 2 : Math.max(shown / 2, Math.min(whole - shown / 2, at));
    // On a phone held sideways, thumbs cover both ends of the canvas.
    const clear = width > 2 * height ? width - 2 * THUMB : width;
    const [X, Y] = [within(focus.X, clear / scale, across), within(focus.Y, height / scale, down)];
    return { X, Y, scale, isCloseUp: true };
  }

  /**
   * @param {{X: number, Y: number, scale: number}} wanted
   * @param {number} now
   */
  #glide(wanted, now) {
    const share = stillness.matches ? 1 : 1 - Math.exp((this.#drawnAt - now) / GLIDE_MS);
    const camera = (this.#camera ??= { ...wanted });
    for (const key of /** @type {const} */ (["X", "Y", "scale"])) {
      camera[key] += (wanted[key] - camera[key]) * share;
    }
    this.#drawnAt = now;
    return camera;
  }
}
