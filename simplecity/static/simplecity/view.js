// Draws the map: on every change, and all the time while cars drive or dusk falls.

import { Camera } from "./camera.js";
import { Marks } from "./marks.js";
import { contextOf, Scenery } from "./scenery.js";
import { Traffic } from "./traffic.js";

const FRAME_MS = 30;
const SIGN_MS = 2500;
const DUSK_SECONDS = 2;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @typedef {import("./city.js").Area} Area
 * @typedef {{area: Area, zone: number, tiles: import("./city.js").Point[]}} Plan
 */

export class MapView {
  camera = new Camera();
  /** @type {(Plan & {label: string, affordable: boolean}) | null} What is being dragged out. */
  draft = null;
  /** @type {Set<Plan>} Sent, and not yet confirmed. */
  ordered = new Set();
  /** @type {import("./city.js").Point | null} */
  cursor = null;
  /** @type {Map<string, {area: Area, name: string, hue: number, until: number}>} */
  #signs = new Map();
  #night = 0;
  #frame = 0;
  #drawnAt = 0;
  #stale = true;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./city.js").City} city
   */
  constructor(canvas, city) {
    this.city = city;
    this.context = contextOf(canvas);
    this.scenery = new Scenery(city, this.camera);
    this.traffic = new Traffic(city);
    this.marks = new Marks(this.context, this.camera);
    new ResizeObserver(() => {
      canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
      canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
      this.camera.resize(canvas.width, canvas.height);
      this.#draw();
    }).observe(canvas);
  }

  mapChanged() {
    if (this.city.side) this.camera.showMap(this.city.side);
    this.scenery.cityChanged();
    this.traffic.cityChanged();
  }

  /**
   * Shows for a moment where somebody has built.
   * @param {string} id
   * @param {{area: Area, name: string, hue: number}} sign
   */
  signSite(id, sign) {
    this.#signs.set(id, { ...sign, until: performance.now() + SIGN_MS });
  }

  redraw() {
    this.#stale = true;
    if (!this.#frame) this.#frame = requestAnimationFrame((now) => this.#animate(now));
  }

  /** @param {number} now */
  #animate(now) {
    const moving = this.city.side > 0 && !this.city.figures.paused && !stillness.matches;
    const darkness = moving ? this.#darkness() : 0;
    if (this.#stale || now - this.#drawnAt >= FRAME_MS) {
      const seconds = Math.min(0.1, (now - this.#drawnAt) / 1000);
      const fade = seconds / DUSK_SECONDS;
      this.#night += Math.max(-fade, Math.min(fade, darkness - this.#night));
      if (moving) this.traffic.drive(seconds);
      for (const [id, { until }] of this.#signs) if (until < now) this.#signs.delete(id);
      [this.#drawnAt, this.#stale] = [now, false];
      this.#draw();
    }
    const driving = moving && (this.traffic.cars.length > 0 || this.city.figures.travelling > 0);
    const goesOn = driving || this.#signs.size > 0 || Math.abs(this.#night - darkness) > 0.001;
    this.#frame = goesOn ? requestAnimationFrame((next) => this.#animate(next)) : 0;
  }

  /** At speed, nights would come as a flicker. */
  #darkness() {
    const { hour, speed, population } = this.city.figures;
    return Number(speed <= 100 && population > 0 && (hour >= 21 || hour < 4));
  }

  #draw() {
    const { context, camera, city, scenery, marks } = this;
    context.clearRect(0, 0, camera.width, camera.height);
    if (!city.side || !camera.width || !camera.height) return;
    const length = city.side * camera.tile;
    context.fillStyle = "#7a5a3c";
    context.fillRect(camera.left, camera.top + length, length, camera.tile * 0.22);
    context.drawImage(scenery.picture("ground"), 0, 0);
    this.traffic.draw(context, camera);
    // Buildings hide the tiles behind them, so they fade while those matter.
    context.globalAlpha = this.draft || city.overlayName ? 0.45 : 1;
    context.drawImage(scenery.picture("buildings"), 0, 0);
    context.globalAlpha = 1;
    if (city.overlayName) {
      this.#tint(0.62);
      marks.overlay(city);
    } else if (this.#night > 0.001) {
      this.#drawNight();
    }
    marks.roadless(city);
    this.#drawPlans();
  }

  /** @param {number} depth */
  #tint(depth) {
    const { context, camera } = this;
    context.save();
    context.globalCompositeOperation = "source-atop";
    context.fillStyle = `rgb(18 24 78 / ${depth})`;
    context.fillRect(0, 0, camera.width, camera.height);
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
    const { marks, draft, cursor } = this;
    for (const { tiles, zone } of this.ordered) marks.plan(tiles, zone);
    for (const { area, name, hue } of this.#signs.values()) {
      marks.outline(area, `hsl(${hue} 80% 72%)`);
      marks.label(area, name, `hsl(${hue} 80% 72%)`);
    }
    if (draft) {
      const colour = draft.affordable ? "#ffffff" : "#ff9fae";
      marks.plan(draft.tiles, draft.zone);
      marks.outline(draft.area, colour);
      marks.label(draft.area, draft.label, colour);
    } else if (cursor) {
      marks.outline([cursor.x, cursor.y, cursor.x, cursor.y], "#ffffff");
    }
  }
}
