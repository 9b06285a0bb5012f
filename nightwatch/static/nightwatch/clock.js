// Estimates the server's current tick from this page's clock.

import { clamp } from "../rooms/math.js";
import { TICK_MS } from "./level.js";

const STATES_KEPT = 40;
const TRIPS_KEPT = 6;
const MARGIN_MS = 25;
const MAX_LEAD_MS = 800;
// A correction smaller than this is spread out, so that nothing jumps.
const JUMP_MS = 300;
const SLEW = 0.08;

export class TickClock {
  /** @type {number[]} When tick 0 would have arrived, going by each recent state. */
  #origins = [];
  /** @type {number[]} */
  #trips = [];
  #ownOrigin = NaN;
  #askedAt = 0;
  #stalledAt = 0;

  get isRunning() {
    return this.#origins.length > 0;
  }

  reset() {
    this.#origins = [];
    this.#ownOrigin = NaN;
  }

  /**
   * @param {number} tick
   * @param {number} now
   */
  addTick(tick, now) {
    this.#origins = [...this.#origins.slice(1 - STATES_KEPT), now - tick * TICK_MS];
  }

  /**
   * The server has stood still, so all that was measured until now is wrong.
   * @param {number} now
   */
  onStall(now) {
    this.reset();
    [this.#trips, this.#stalledAt] = [[], now];
  }

  /**
   * @param {number} sentAt
   * @param {number} now
   */
  addRoundTrip(sentAt, now) {
    if (sentAt > this.#stalledAt) this.#trips = [...this.#trips.slice(1 - TRIPS_KEPT), now - sentAt];
  }

  /**
   * The tick at which to show other actors: just far enough back to lie between two states.
   * @param {number} now
   */
  interpolationTick(now) {
    return this.isRunning ? (now - Math.min(...this.#origins)) / TICK_MS - 1.3 : 0;
  }

  /**
   * The tick at which to show one's own actors. An order sent now arrives before the next one.
   * @param {number} now
   */
  predictionTick(now) {
    if (!this.isRunning) return 0;
    // The second slowest, so that one stall does not count.
    const trip = [...this.#trips].sort((a, b) => b - a).slice(0, 2).at(-1) ?? 0;
    const wanted = Math.min(...this.#origins) - Math.min(MAX_LEAD_MS, trip + MARGIN_MS);
    const [error, maxStep] = [wanted - this.#ownOrigin, Math.max(0, now - this.#askedAt) * SLEW];
    const isSmall = Math.abs(error) < JUMP_MS;
    this.#ownOrigin = isSmall ? this.#ownOrigin + clamp(error, -maxStep, maxStep) : wanted;
    this.#askedAt = now;
    return (now - this.#ownOrigin) / TICK_MS;
  }
}
