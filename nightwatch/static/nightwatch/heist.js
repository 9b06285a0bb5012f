// The page's side of a heist: it receives states, sends orders and builds a scene for each frame.

import { clamp } from "../rooms/math.js";
import { BEARINGS, centre, distance } from "./level.js";
import { lerp, Prediction } from "./prediction.js";

/** @import {TickClock} from "./clock.js" */
/** @import {Level} from "./level.js" */
/** @import {Direction, Point, Post, Role, Scene, Speed, State, Effect} from "./types.js" */
/** @typedef {"seen" | "heard" | "step" | "stolen" | "alarm" | "knockout" | "smoke"} HeistEvent */

const STATES_KEPT = 10;
const DEGREES_PER_MS = 0.7;
const KNOCKOUT_REACH = 54;
const LAST_SEEN_MS = 5000;

export class Heist {
  /** @type {State[]} */
  #states;
  /** @type {Effect[]} */
  #effects = [];
  /** @type {Map<number, number>} The angle at which each guard is currently drawn. */
  #gazes = new Map();
  #drawnAt = 0;
  isOver = false;

  /**
   * @param {Level} level
   * @param {Role | null} role
   * @param {State} state
   * @param {{clock: TickClock, send(order: object): void, onEvent(event: HeistEvent, number?: number): void}} page
   */
  constructor(level, role, state, page) {
    this.level = level;
    this.role = role;
    this.page = page;
    this.#states = [state];
    this.prediction = role && new Prediction(level, role, state);
  }

  get state() {
    return this.#states[this.#states.length - 1];
  }

  get steered() {
    return this.prediction?.input.actor ?? 0;
  }

  /** @param {State} state */
  onState(state) {
    const [now, before] = [performance.now(), this.state];
    if (state.Tick) this.page.clock.addTick(state.Tick, now);
    this.#states = [...this.#states.slice(1 - STATES_KEPT), state];
    this.prediction?.onState(state, this.page.clock.predictionTick(now));
    this.#detectEvents(before, state);
  }

  /** @param {Post[]} posts The guards' starting positions, which the thief is shown. */
  showStartingPosts(posts) {
    for (const { Number, Gaze, ...point } of this.level.initialScene(posts).guards) {
      this.#addEffect("Guard", point, Gaze, 2 * LAST_SEEN_MS, Number);
    }
  }

  /**
   * @param {Direction | null} direction
   * @param {Speed} speed
   * @param {number} actor
   */
  steer(direction, speed, actor = this.steered) {
    if (!this.prediction || this.isOver) return;
    direction ??= actor === this.steered ? this.prediction.input.direction : null;
    const tickTime = this.page.clock.predictionTick(performance.now());
    const Tick = this.prediction.addInput({ direction, speed, actor }, tickTime);
    const Guard = this.role === "Guard" ? actor : undefined;
    this.page.send({ Direction: direction ?? undefined, Speed: speed, Guard, Tick });
  }

  /** Claims a knockout if a guard is in reach of the predicted thief. The server decides. */
  tryKnockout() {
    const tickTime = this.page.clock.predictionTick(performance.now());
    const [thief] = this.prediction?.positions(tickTime, 0) ?? [];
    const guard = this.state.Guards.find((each) => each.Mood !== "Down" && distance(each, thief) <= KNOCKOUT_REACH);
    const Knockout = this.state.Victim ?? guard?.Number;
    if (Knockout !== undefined) this.page.send({ Knockout, Tick: Math.floor(tickTime) + 2 });
    return Knockout !== undefined;
  }

  /**
   * @param {number} now
   * @returns {Scene}
   */
  scene(now) {
    const { clock } = this.page;
    const { state, role } = this;
    const elapsed = now - this.#drawnAt;
    this.#drawnAt = now;
    const tickTime = this.isOver ? state.Tick : clock.interpolationTick(now);
    const own = this.prediction?.positions(this.isOver ? state.Tick : clock.predictionTick(now), elapsed) ?? [];
    const input = this.isOver ? undefined : this.prediction?.input;

    const guards = state.Guards.map((guard) => {
      const number = guard.Number;
      const pick = (/** @type {State} */ each) => each.Guards.find((g) => g.Number === number);
      const point = role === "Guard" ? own[number] : this.#positionAt(tickTime, pick);
      const isSteered = role === "Guard" && input?.actor === number && guard.Mood !== "Down";
      const way = isSteered && input.direction;
      const Gaze = this.#turn(number, way ? BEARINGS[way] : guard.Gaze, elapsed, Boolean(way));
      return { ...guard, ...point, Gaze, Speed: isSteered ? input.speed : guard.Speed };
    });
    let thief = state.Thief ?? null;
    if (thief && role === "Thief") {
      const Direction = input?.direction ?? thief.Direction;
      thief = { ...thief, ...own[0], Direction, Speed: input?.speed ?? "Idle" };
    } else if (thief) {
      thief = { ...thief, ...this.#positionAt(tickTime, (each) => each.Thief) };
    }
    this.#effects = this.#effects.filter(({ createdAt, ms, kind, guard }) => {
      const isBack = kind === "Thief" ? thief : guards.some((each) => each.Number === guard);
      return now < createdAt + ms && !isBack;
    });
    const posts = this.level.data.Cameras;
    return {
      role,
      guards,
      thief,
      cameras: (state.Cameras ?? []).map((each, n) => ({ ...each, ...centre(posts[n][0]) })),
      taken: state.Taken,
      focus: role === "Guard" ? guards[this.steered] : role && thief,
      selected: role === "Guard" ? this.steered : undefined,
      isOpening: !state.Tick,
      victim: state.Victim,
      clouds: (state.Clouds ?? []).map((each) => ({ ...each, ticksLeft: each.Until - tickTime })),
      effects: this.#effects,
    };
  }

  /**
   * @param {number} tickTime
   * @param {(state: State) => Point | undefined} pick
   */
  #positionAt(tickTime, pick) {
    const known = this.#states.filter(pick);
    const later = known.find((each) => each.Tick >= tickTime) ?? this.state;
    const earlier = known.find((each) => each.Tick === later.Tick - 1) ?? later;
    const fraction = clamp(tickTime - earlier.Tick, 0, 1);
    return lerp(/** @type {Point} */ (pick(earlier)), /** @type {Point} */ (pick(later)), fraction);
  }

  /**
   * @param {number} number
   * @param {number} wanted
   * @param {number} elapsed
   * @param {boolean} isOrdered
   */
  #turn(number, wanted, elapsed, isOrdered) {
    const shown = this.#gazes.get(number) ?? wanted;
    const turn = ((((wanted - shown) % 360) + 540) % 360) - 180;
    const maxTurn = isOrdered ? DEGREES_PER_MS * elapsed : Math.abs(turn) * (1 - Math.exp(-elapsed / 40));
    const gaze = shown + clamp(turn, -maxTurn, maxTurn);
    this.#gazes.set(number, gaze);
    return gaze;
  }

  /**
   * @param {State} before
   * @param {State} state
   */
  #detectEvents(before, state) {
    const { onEvent } = this.page;
    const defends = this.role === "Guard";
    for (const noise of state.Noises ?? []) {
      if (defends && state.Thief) continue;
      this.#addEffect(noise.Heard ? "heard" : "step", noise, noise.Radius, defends ? 1600 : 650);
      onEvent(noise.Heard ? "heard" : "step");
    }
    for (const number of state.Taken.filter((each) => !before.Taken.includes(each))) {
      const point = centre(this.level.data.Items[number][1]);
      this.#addEffect(defends ? "alarm" : "stolen", point, 0, defends ? 4000 : 700);
      onEvent(defends ? "alarm" : "stolen", number);
    }
    if ((state.Clouds?.at(-1)?.Until ?? 0) > (before.Clouds?.at(-1)?.Until ?? 0)) onEvent("smoke");
    for (const guard of before.Guards) {
      const current = state.Guards.find((each) => each.Number === guard.Number);
      if (current?.Mood === "Down" && guard.Mood !== "Down") onEvent("knockout", guard.Number);
      if (current) continue;
      this.#gazes.delete(guard.Number);
      if (guard.Mood !== "Down") this.#addEffect("Guard", guard, guard.Gaze, LAST_SEEN_MS, guard.Number);
    }
    if (before.Thief && !state.Thief) {
      this.#addEffect("Thief", before.Thief, BEARINGS[before.Thief.Direction], LAST_SEEN_MS);
    }
    if (defends ? state.Thief && !before.Thief : state.Seen && !before.Seen) onEvent("seen");
  }

  /**
   * @param {Effect["kind"]} kind
   * @param {Point} point
   * @param {number} size
   * @param {number} ms
   * @param {number} [guard]
   */
  #addEffect(kind, { X, Y }, size, ms, guard) {
    this.#effects.push({ kind, X, Y, size, ms, guard, createdAt: performance.now() });
  }
}
