// Runs the player's own snake ahead of the server, by as long as a turn takes to get there.
// Each turn names the step at which it was shown, so the server makes it on the same cell.

import { OFFSETS } from "./board.js";
import { Glide, shortest } from "./glide.js";

/**
 * @import { Board, Direction, Dot } from "./board.js"
 * @typedef {{direction: Direction, step: number}} Turn
 */

const DIRECTIONS = /** @type {Direction[]} */ (Object.keys(OFFSETS));
// These two are the server's.
const MAX_TURNS = 3;
const STALE_MS = 1000;
// Further ahead, other snakes would be too far from where they are drawn.
const LONGEST_LEAD_MS = 400;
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
  #known = { step: 0, dots: /** @type {Dot[]} */ ([]) };
  #shown = this.#known;
  /** @type {Turn[]} Sent, and not yet seen to be made. */
  #turns = [];
  /** @type {number[]} The server's position in steps when a message arrives, less ours on sending. */
  #offsets = [];
  #offset = -Infinity;
  #clockStep = 0;

  /** @param {Board} board Gets its `ownGlide` and `facing` from here. */
  constructor(board) {
    this.#board = board;
  }

  /** For a new socket, behind which the steps may be counted afresh. */
  forgetClock() {
    this.#offsets = [];
    this.#offset = -Infinity;
  }

  /**
   * @param {number} sent
   * @param {number} position
   * @param {number} now
   */
  hearBeat(sent, position, now) {
    if (now - sent > STALE_MS) return;
    const sample = position - (sent - MARGIN_MS) / this.#board.stepMs;
    this.#offsets = [sample, ...this.#offsets].slice(0, SAMPLES);
    // On the slow side of usual, so that most turns are in time and one hiccup changes nothing.
    const slowestFirst = [...this.#offsets].sort((a, b) => b - a);
    this.#offset = slowestFirst[Math.floor(slowestFirst.length / 3)];
  }

  /**
   * The board's `ownId` names a new snake, or one that was resumed.
   * @param {number} now
   */
  start(now) {
    this.#turns = [];
    this.#board.ownGlide = null;
    this.confirm(this.#known.step, now);
  }

  /**
   * The board has all of a step's events.
   * @param {number} step
   * @param {number} now
   */
  confirm(step, now) {
    const board = this.#board;
    this.#known = { step, dots: board.bodies.get(board.ownId ?? 0) ?? [] };
    if (!this.#known.dots.length) return;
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
    return this.#known.dots.length > 0 && this.#board.bodies.has(this.#board.ownId ?? 0);
  }

  #heading() {
    const [[x, y], [neckX, neckY]] = this.#known.dots;
    const dx = shortest(x - neckX, this.#board.width);
    const dy = shortest(y - neckY, this.#board.height);
    const found = DIRECTIONS.find((each) => OFFSETS[each][0] === dx && OFFSETS[each][1] === dy);
    return /** @type {Direction} */ (found);
  }

  /** @param {number} now */
  #stepAt(now) {
    const { stepMs } = this.#board;
    const furthest = this.#known.step + Math.ceil(LONGEST_LEAD_MS / stepMs);
    return Math.min(furthest, Math.floor(now / stepMs + this.#offset));
  }

  /**
   * Plays the turns forward from what is known. Only the server can say that a snake has died,
   * so it waits in front of whatever is in its way.
   * @param {number} lastStep
   */
  #foresee(lastStep) {
    const board = this.#board;
    const waiting = [...this.#turns];
    const dots = [...this.#known.dots];
    let [step, heading] = [this.#known.step, this.#heading()];
    for (; step < lastStep; step++) {
      const [turn] = waiting;
      const isDue = turn?.step <= step + 1;
      if (isDue && isRightAngle(turn.direction, heading)) heading = turn.direction;
      const next = board.neighbour(dots[0], heading);
      if (board.isFatal(next, step - this.#known.step)) break;
      if (isDue) waiting.shift();
      dots.unshift(next);
    }
    return { step, dots, facing: waiting[0]?.direction ?? null };
  }

  /** @param {number} now */
  #show(now) {
    const board = this.#board;
    this.#clockStep = Math.max(this.#stepAt(now), board.ownGlide ? this.#clockStep : 0);
    const { step, dots, facing } = this.#foresee(this.#clockStep);
    const body = dots.slice(0, this.#known.dots.length);
    if (board.ownGlide && step === this.#shown.step + 1) {
      board.ownGlide.advance(body, now, board.stepMs);
    } else if (!board.ownGlide || String(body[0]) !== String(this.#shown.dots[0])) {
      board.ownGlide = new Glide(body, board.width, board.height);
    }
    this.#shown = { step, dots: body };
    board.facing = facing;
  }
}
