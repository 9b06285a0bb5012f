// Keys and a thumb stick, turned into a direction and a speed.

import { byId, comesFrom } from "../rooms/dom.js";
import { directionKeys, isShortcut } from "../rooms/keyboard.js";
import { DIRECTIONS } from "./level.js";

/** @import {Direction, Speed} from "./types.js" */

export const DIRECTION_KEYS = directionKeys(DIRECTIONS);

// CSS pixels from where the thumb came down
const DEAD_ZONE = 10;
const RUN_ZONE = 52;
const RIM = 64;
// The stick keeps its axis until the other is this much longer, so a diagonal does not flicker.
const STICKINESS = 1.25;

/** @param {KeyboardEvent} event */
export function isGameKey(event) {
  return !isShortcut(event) && !comesFrom(event, "input, textarea, select, dialog");
}

export class Controls {
  /** @type {string[]} Direction keys that are down, the latest last. */
  #held = [];
  /** @type {Direction | null} */
  direction = null;
  /** @type {Speed} */
  speed = "Idle";

  /**
   * @param {() => boolean} isActive
   * @param {() => void} onChange
   */
  constructor(isActive, onChange) {
    this.isActive = isActive;
    this.onChange = onChange;
    for (const type of /** @type {const} */ (["keydown", "keyup"])) {
      addEventListener(type, (event) => this.#key(event));
    }
    addEventListener("blur", () => {
      this.#held = [];
      this.#set(null, false);
    });
    for (const surface of [byId("stick"), byId("board")]) this.#listenToThumb(surface);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const steers = event.code in DIRECTION_KEYS;
    if (!steers && event.key !== "Shift") return;
    if (event.type === "keyup") {
      this.#held = this.#held.filter((code) => code !== event.code);
    } else if (steers && this.isActive() && isGameKey(event)) {
      event.preventDefault();
      if (!this.#held.includes(event.code)) this.#held.push(event.code);
    }
    this.#set(DIRECTION_KEYS[this.#held.at(-1) ?? ""] ?? null, event.shiftKey);
  }

  /** @param {HTMLElement} surface */
  #listenToThumb(surface) {
    /** @type {{id: number, x: number, y: number} | null} */
    let thumb = null;
    surface.addEventListener("pointerdown", (event) => {
      if (thumb || !this.isActive()) return;
      surface.setPointerCapture(event.pointerId);
      const { x, y, width, height } = surface.getBoundingClientRect();
      const middle = { x: x + width / 2, y: y + height / 2 };
      thumb = { id: event.pointerId, ...(surface.id === "stick" ? middle : { x: event.x, y: event.y }) };
      this.#push(event.x - thumb.x, event.y - thumb.y);
    });
    surface.addEventListener("pointermove", (event) => {
      if (thumb?.id === event.pointerId) this.#push(event.x - thumb.x, event.y - thumb.y);
    });
    surface.addEventListener("lostpointercapture", (event) => {
      if (thumb?.id !== event.pointerId) return;
      thumb = null;
      this.#push(0, 0);
    });
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  #push(dx, dy) {
    const length = Math.hypot(dx, dy);
    const wasSideways = this.direction === "E" || this.direction === "W";
    const bias = !this.direction ? 1 : wasSideways ? STICKINESS : 1 / STICKINESS;
    const isSideways = Math.abs(dx) * bias > Math.abs(dy);
    const direction = isSideways ? (dx > 0 ? "E" : "W") : dy > 0 ? "S" : "N";
    this.#set(length < DEAD_ZONE ? null : direction, length > RUN_ZONE);
    const shown = (0.7 * Math.min(RIM, length)) / (length || 1);
    byId("knob").style.translate = `${dx * shown}px ${dy * shown}px`;
  }

  /**
   * @param {Direction | null} direction
   * @param {boolean} runs
   */
  #set(direction, runs) {
    const speed = !direction ? "Idle" : runs ? "Run" : "Walk";
    if (direction === this.direction && speed === this.speed) return;
    this.direction = direction;
    this.speed = byId("stick").dataset.speed = speed;
    this.onChange();
  }
}
