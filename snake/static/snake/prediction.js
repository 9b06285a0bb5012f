// Client-side prediction: shows the player's own snake ahead of the server, by the network delay.
// Each turn carries the step at which it was shown, so the server makes it on the same cell.

import { DIRECTIONS, OFFSETS } from "./board.js";
import { InterpolatedSnake, wrappedDistance } from "./interpolation.js";

/**
 * @import { Board, Direction, Dot } from "./board.js"
 * @typedef {{direction: Direction, step: number}} Turn
 */

// These two must match the server's.
const MAX_TURNS = 3;
const STALE_MS = 1000;
// Further ahead, other snakes would be too far from where they are drawn.
const MAX_LEAD_MS = 400;
const MARGIN_MS = 20;
const SAMPLES = 15;

/**
 * @param {Direction} one
 * @param {Direction} other
 */
function isRightAngle(one, other) {
  return (OFFSETS[one][0] === 0) !== (OFFSETS[other][0] === 0);
}

export class Prediction {
  #board;
  /** What the server has confirmed. */
  #confirmed = { step: 0, dots: /** @type {Dot[]} */ ([]) };
  #shown = this.#confirmed;
  /** @type {Turn[]} Sent, but not yet confirmed. */
  #turns = [];
  /** @type {number[]} In steps: the server's clock when a heartbeat arrived, minus ours when it was sent. */
  #offsets = [];
  #offset = -Infinity;
  #clockStep = 0;

  /** @param {Board} board Gets its `predictedSnake` and `facing` from here. */
  constructor(board) {
    this.#board = board;
  }

  /** Call on a new socket, since the server may have restarted its step count. */
  resetClock() {
    this.#offsets = [];
    this.#offset = -Infinity;
  }

  /**
   * @param {number} sent
   * @param {number} position
   * @param {number} now
   */
  onHeartbeat(sent, position, now) {
    if (now - sent > STALE_MS) return;
    const sample = position - (sent - MARGIN_MS) / this.#board.stepMs;
    this.#offsets = [sample, ...this.#offsets].slice(0, SAMPLES);
    // Slower than the median, so that most turns arrive in time and one delay changes nothing.
    const slowestFirst = [...this.#offsets].sort((a, b) => b - a);
    this.#offset = slowestFirst[Math.floor(slowestFirst.length / 3)];
  }

  /**
   * Call when the board's `ownId` has changed to a new or resumed snake.
   * @param {number} now
   */
  start(now) {
    this.#turns = [];
    this.#board.predictedSnake = null;
    this.confirm(this.#confirmed.step, now);
  }

  /**
   * Call when the board has applied all of a step's events.
   * @param {number} step
   * @param {number} now
   */
  confirm(step, now) {
    const board = this.#board;
    this.#confirmed = { step, dots: board.bodies.get(board.ownId ?? 0) ?? [] };
    if (!this.#confirmed.dots.length) return;
    const [heading, oldest] = [this.#heading(), step - Math.ceil(STALE_MS / board.stepMs)];
    while (this.#turns.length) {
      const [turn] = this.#turns;
      const isSpent = turn.step <= step && !isRightAngle(turn.direction, heading);
      if (!isSpent && turn.step >= oldest) break;
      this.#turns.shift();
    }
    this.#show(now);
  }

  /**
   * @param {Direction} direction
   * @param {number} now
   * @returns {Turn | null} What to send, unless the snake cannot turn that way.
   */
  turn(direction, now) {
    this.update(now);
    if (!this.#isAlive() || this.#turns.length === MAX_TURNS) return null;
    const last = this.#turns.at(-1) ?? { direction: this.#heading(), step: 0 };
    if (!isRightAngle(direction, last.direction)) return null;
    const turn = { direction, step: Math.max(this.#shown.step, last.step) + 1 };
    this.#turns.push(turn);
    this.#show(now);
    return turn;
  }

  /** @param {number} now */
  update(now) {
    if (this.#isAlive() && this.#stepAt(now) > this.#clockStep) this.#show(now);
  }

  #isAlive() {
    return this.#confirmed.dots.length > 0 && this.#board.bodies.has(this.#board.ownId ?? 0);
  }

  #heading() {
    const [[x, y], [neckX, neckY]] = this.#confirmed.dots;
    const dx = wrappedDistance(x - neckX, this.#board.width);
    const dy = wrappedDistance(y - neckY, this.#board.height);
    const found = DIRECTIONS.find((each) => OFFSETS[each][0] === dx && OFFSETS[each][1] === dy);
    return /** @type {Direction} */ (found);
  }

  /** @param {number} now */
  #stepAt(now) {
    const { stepMs } = this.#board;
    const furthest = this.#confirmed.step + Math.ceil(MAX_LEAD_MS / stepMs);
    return Math.min(furthest, Math.floor(now / stepMs + this.#offset));
  }

  /**
   * Replays the pending turns from the confirmed state. Only the server decides that a snake has
   * died, so the predicted snake stops in front of an obstacle.
   * @param {number} lastStep
   */
  #predict(lastStep) {
    const board = this.#board;
    const waiting = [...this.#turns];
    const dots = [...this.#confirmed.dots];
    let [step, heading] = [this.#confirmed.step, this.#heading()];
    for (; step < lastStep; step++) {
      const [turn] = waiting;
      const isDue = turn?.step <= step + 1;
      if (isDue && isRightAngle(turn.direction, heading)) heading = turn.direction;
      const next = board.neighbour(dots[0], heading);
      if (board.isFatal(next, step - this.#confirmed.step)) break;
      if (isDue) waiting.shift();
      dots.unshift(next);
    }
    return { step, dots, facing: waiting[0]?.direction ?? null };
  }

  /** @param {number} now */
  #show(now) {
    const board = this.#board;
    this.#clockStep = Math.max(this.#stepAt(now), board.predictedSnake ? this.#clockStep : 0);
    const { step, dots, facing } = this.#predict(this.#clockStep);
    const body = dots.slice(0, this.#confirmed.dots.length);
    if (board.predictedSnake && step === this.#shown.step + 1) {
      board.predictedSnake.advance(body, now, board.stepMs);
    } else if (!board.predictedSnake || String(body[0]) !== String(this.#shown.dots[0])) {
      board.predictedSnake = new InterpolatedSnake(body, board.width, board.height);
    }
    this.#shown = { step, dots: body };
    board.facing = facing;
  }
}
