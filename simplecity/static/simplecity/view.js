// Draws the map on every change, and continuously while cars move or the light changes.

import { contextOf, fillRect, fitCanvas, reducedMotion } from "../rooms/canvas.js";
import { clamp } from "../rooms/math.js";
import { Camera } from "./camera.js";
import { Markers } from "./markers.js";
import { Scenery } from "./scenery.js";
import { Traffic } from "./traffic.js";

const FRAME_MS = 30;
const EDIT_LABEL_MS = 2500;
const DUSK_SECONDS = 2;

/**
 * @import { Area, City, Point } from "./city.js"
 * @typedef {{area: Area, zone: number, tiles: Point[]}} Plan
 * @typedef {Plan & {demolished: Point[], affordable: boolean, price: string, losses: string}} Draft
 */

export class MapView {
  camera = new Camera();
  /** @type {Draft | null} The area that is being marked. */
  draft = null;
  /** @type {Set<Plan>} Sent, and not yet confirmed. */
  pending = new Set();
  /** @type {Point | null} */
  cursor = null;
  /** @type {Map<string, {area: Area, name: string, hue: number, until: number}>} */
  #editLabels = new Map();
  #night = 0;
  #frame = 0;
  #drawnAt = 0;
  #stale = true;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {City} city
   */
  constructor(canvas, city) {
    this.city = city;
    this.context = contextOf(canvas);
    this.scenery = new Scenery(city, this.camera);
    this.traffic = new Traffic(city);
    this.markers = new Markers(this.context, this.camera);
    new ResizeObserver(() => {
      fitCanvas(canvas);
      this.camera.resize(canvas.width, canvas.height);
      this.#draw();
    }).observe(canvas);
  }

  mapChanged() {
    const { city, camera } = this;
    if (city.side && city.side !== camera.side) camera.showMap(city.side, city.centre);
    this.scenery.cityChanged();
    this.traffic.cityChanged();
  }

  /**
   * Shows for a moment where somebody has built.
   * @param {string} id
   * @param {{area: Area, name: string, hue: number}} label
   */
  showEdit(id, label) {
    this.#editLabels.set(id, { ...label, until: performance.now() + EDIT_LABEL_MS });
  }

  redraw() {
    this.#stale = true;
    if (!this.#frame) this.#frame = requestAnimationFrame((now) => this.#animate(now));
  }

  /** @param {number} now */
  #animate(now) {
    const moving = this.city.side > 0 && !this.city.stats.paused && !reducedMotion.matches;
    const darkness = moving ? this.#darkness() : 0;
    if (this.#stale || now - this.#drawnAt >= FRAME_MS) {
      const seconds = Math.min(0.1, (now - this.#drawnAt) / 1000);
      const fade = seconds / DUSK_SECONDS;
      this.#night += clamp(darkness - this.#night, -fade, fade);
      if (moving) this.traffic.drive(seconds);
      for (const [id, { until }] of this.#editLabels) if (until < now) this.#editLabels.delete(id);
      [this.#drawnAt, this.#stale] = [now, false];
      this.#draw();
    }
    const driving = moving && (this.traffic.cars.length > 0 || this.city.stats.travelling > 0);
    const isAnimating = driving || this.#editLabels.size > 0 || Math.abs(this.#night - darkness) > 0.001;
    this.#frame = isAnimating ? requestAnimationFrame((next) => this.#animate(next)) : 0;
  }

  /** There is no night at higher speeds, since it would flicker. */
  #darkness() {
    const { hour, speed, population } = this.city.stats;
    return Number(speed <= 100 && population > 0 && (hour >= 21 || hour < 4));
  }

  #draw() {
    const { context, camera, city, scenery, markers } = this;
    context.clearRect(0, 0, camera.width, camera.height);
    if (!city.side || !camera.width || !camera.height) return;
    const length = city.side * camera.tile;
    fillRect(context, "#7a5a3c", camera.left, camera.top + length, length, camera.tile * 0.22);
    context.drawImage(scenery.picture("ground"), 0, 0);
    this.traffic.draw(context, camera);
    // Buildings hide the tiles behind them, so they fade during a drag and under an overlay.
    context.globalAlpha = this.draft || city.overlayName ? 0.45 : 1;
    context.drawImage(scenery.picture("buildings"), 0, 0);
    context.globalAlpha = 1;
    if (city.overlayName) {
      this.#tint(0.62);
      markers.overlay(city);
    } else if (this.#night > 0.001) {
      this.#drawNight();
    }
    markers.roadless(city);
    this.#drawPlans();
  }

  /** @param {number} depth */
  #tint(depth) {
    const { context, camera } = this;
    context.save();
    context.globalCompositeOperation = "source-atop";
    fillRect(context, `rgb(18 24 78 / ${depth})`, 0, 0, camera.width, camera.height);
    context.restore();
  }

  #drawNight() {
    const { context } = this;
    this.#tint(0.42 * this.#night);
    if (this.draft) return;
    context.save();
    context.globalCompositeOperation = "screen";
    context.globalAlpha = this.#night;
    context.drawImage(this.scenery.picture("lights"), 0, 0);
    context.restore();
  }

  #drawPlans() {
    const { markers, draft, cursor } = this;
    for (const { tiles, zone } of this.pending) markers.plan(tiles, zone);
    for (const { area, name, hue } of this.#editLabels.values()) {
      markers.outline(area, `hsl(${hue} 80% 72%)`);
      markers.label(area, name, `hsl(${hue} 80% 72%)`);
    }
    if (draft) {
      const colour = !draft.affordable ? "#ff9fae" : draft.losses ? "#ffd66b" : "#ffffff";
      markers.plan(draft.tiles, draft.zone);
      markers.crossOut(draft.demolished);
      markers.outline(draft.area, colour);
      markers.label(draft.area, [draft.price, draft.losses].filter(Boolean).join(" · "), colour);
    } else if (cursor) {
      markers.outline([cursor.x, cursor.y, cursor.x, cursor.y], "#ffffff");
    }
  }
}
