// Client-side prediction: moves one's own actors at once, by replaying unconfirmed orders.

import { advance } from "./movement.js";

/** @import {Level} from "./level.js" */
/** @import {Direction, Point, Role, Speed, State} from "./types.js" */
/** @typedef {{tick: number, actor: number, direction: Direction | null, speed: Speed}} Input */

// If the server sends nothing for this long, prediction stops.
const MAX_TICKS = 24;
const SETTLE_MS = 70;

export class Prediction {
  /** @type {Input[]} */
  #inputs = [{ tick: 0, actor: 0, direction: null, speed: "Idle" }];
  /** @type {Point[]} The part of each actor's last correction that is not yet smoothed out. */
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
    this.input.actor = state.Steered ?? 0;
  }

  get input() {
    return this.#inputs[this.#inputs.length - 1];
  }

  /**
   * @param {State} state
   * @param {number} tickTime In ticks.
   */
  onState(state, tickTime) {
    this.#smoothly(tickTime, () => (this.#state = state));
    while (this.#inputs[1]?.tick <= state.Tick) this.#inputs.shift();
  }

  /**
   * @param {Omit<Input, "tick">} input
   * @param {number} tickTime
   * @returns {number} The tick on which it takes effect.
   */
  addInput(input, tickTime) {
    const next = Math.floor(tickTime) + 1;
    // The briefest tap still lasts a tick.
    const endsATap = this.input.tick >= next && this.input.speed !== "Idle";
    const tick = tickTime ? Math.max(this.input.tick, next + Number(endsATap)) : 0;
    this.#smoothly(tickTime, () => this.#inputs.push({ ...input, tick }));
    return tick;
  }

  /**
   * @param {number} tickTime
   * @param {number} elapsedMs Since the last call.
   */
  positions(tickTime, elapsedMs) {
    const kept = Math.exp(-elapsedMs / SETTLE_MS);
    this.#errors = this.#errors.map(({ X, Y }) => ({ X: X * kept, Y: Y * kept }));
    return this.#exact(tickTime).map(({ X, Y }, actor) => {
      const error = this.#errors[actor] ?? { X: 0, Y: 0 };
      return { X: X + error.X, Y: Y + error.Y };
    });
  }

  /**
   * @param {number} tickTime
   * @param {() => void} change
   */
  #smoothly(tickTime, change) {
    const before = this.positions(tickTime, 0);
    change();
    this.#errors = this.#exact(tickTime).map(({ X, Y }, actor) => ({
      X: before[actor].X - X,
      Y: before[actor].Y - Y,
    }));
  }

  /** @param {number} tickTime */
  #exact(tickTime) {
    const { Tick, Thief, Guards, Pace = 0 } = this.#state;
    /** @type {Point[]} */
    const points = this.role === "Thief" && Thief ? [Thief] : [...Guards];
    const end = Math.min(tickTime, Tick + MAX_TICKS);
    for (let tick = Tick + 1; tick < end + 1; tick++) {
      const input = this.#inputs.filter((each) => each.tick <= tick).at(-1);
      if (!input?.direction) continue;
      if (this.role === "Guard" && Guards[input.actor].Mood === "Down") continue;
      const from = points[input.actor];
      const to = advance(this.level, this.role, from, input.direction, input.speed, Pace);
      points[input.actor] = lerp(from, to, Math.min(1, end + 1 - tick));
    }
    return points;
  }
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} fraction
 */
export function lerp(from, to, fraction) {
  return { X: from.X + (to.X - from.X) * fraction, Y: from.Y + (to.Y - from.Y) * fraction };
}
