// Moves one's own figures at once, by playing the orders that the server has yet to answer.

import { advance } from "./motion.js";

/** @import {Level} from "./level.js" */
/** @import {Direction, Point, Role, Speed, State} from "./types.js" */
/** @typedef {{tick: number, figure: number, direction: Direction | null, speed: Speed}} Intent */

// With no word from the server for this long, a figure stops rather than guess on.
const MAX_TICKS = 24;
const SETTLE_MS = 70;

export class Prediction {
  /** @type {Intent[]} */
  #intents = [{ tick: 0, figure: 0, direction: null, speed: "Idle" }];
  /** @type {Point[]} What is left of each figure's last correction. */
  #errors = [];
  /** @type {State} */
  #state;

  /**
   * @param {Level} level
   * @param {Role} role
   * @param {State} state
   */
  constructor(level, role, state) {
    this.level = level;
    this.role = role;
    this.#state = state;
    this.intent.figure = state.Steered ?? 0;
  }

  get intent() {
    return this.#intents[this.#intents.length - 1];
  }

  /**
   * @param {State} state
   * @param {number} moment In ticks.
   */
  hear(state, moment) {
    this.#smoothly(moment, () => (this.#state = state));
    while (this.#intents[1]?.tick <= state.Tick) this.#intents.shift();
  }

  /**
   * @param {Omit<Intent, "tick">} intent
   * @param {number} moment
   * @returns {number} The tick on which it takes effect.
   */
  intend(intent, moment) {
    const next = Math.floor(moment) + 1;
    // The briefest tap still lasts a tick.
    const endsATap = this.intent.tick >= next && this.intent.speed !== "Idle";
    const tick = moment ? Math.max(this.intent.tick, next + Number(endsATap)) : 0;
    this.#smoothly(moment, () => this.#intents.push({ ...intent, tick }));
    return tick;
  }

  /**
   * @param {number} moment
   * @param {number} elapsedMs Since the last call.
   */
  positions(moment, elapsedMs) {
    const kept = Math.exp(-elapsedMs / SETTLE_MS);
    this.#errors = this.#errors.map(({ X, Y }) => ({ X: X * kept, Y: Y * kept }));
    return this.#exact(moment).map(({ X, Y }, figure) => {
      const error = this.#errors[figure] ?? { X: 0, Y: 0 };
      return { X: X + error.X, Y: Y + error.Y };
    });
  }

  /**
   * @param {number} moment
   * @param {() => void} change
   */
  #smoothly(moment, change) {
    const before = this.positions(moment, 0);
    change();
    this.#errors = this.#exact(moment).map(({ X, Y }, figure) => ({
      X: before[figure].X - X,
      Y: before[figure].Y - Y,
    }));
  }

  /** @param {number} moment */
  #exact(moment) {
    const { Tick, Thief, Guards, Pace = 0 } = this.#state;
    /** @type {Point[]} */
    const points = this.role === "Thief" && Thief ? [Thief] : [...Guards];
    const end = Math.min(moment, Tick + MAX_TICKS);
    for (let tick = Tick + 1; tick < end + 1; tick++) {
      const intent = this.#intents.filter((each) => each.tick <= tick).at(-1);
      if (!intent?.direction) continue;
      if (this.role === "Guard" && Guards[intent.figure].Mood === "Down") continue;
      const from = points[intent.figure];
      const to = advance(this.level, this.role, from, intent.direction, intent.speed, Pace);
      points[intent.figure] = between(from, to, Math.min(1, end + 1 - tick));
    }
    return points;
  }
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 */
export function between(from, to, share) {
  return { X: from.X + (to.X - from.X) * share, Y: from.Y + (to.Y - from.Y) * share };
}
