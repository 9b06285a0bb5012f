// One heist as this page knows it: states in, orders out, and a scene for every frame.

import { BEARINGS, centre } from "./level.js";
import { between, Prediction } from "./prediction.js";

/** @import {TickClock} from "./clock.js" */
/** @import {Level} from "./level.js" */
/** @import {Direction, Point, Post, Role, Scene, Speed, State, Trace} from "./types.js" */
/** @typedef {"seen" | "heard" | "step" | "stolen" | "alarm" | "knockout" | "smoke"} Happening */

const STATES_KEPT = 10;
const TURN_A_MS = 0.7;
const KNOCKOUT_REACH = 54;
const MEMORY_MS = 5000;

export class Heist {
  /** @type {State[]} */
  #states;
  /** @type {Trace[]} */
  #traces = [];
  /** @type {Map<number, number>} The way that each guard is drawn looking. */
  #gazes = new Map();
  #drawnAt = 0;
  isOver = false;

  /**
   * @param {Level} level
   * @param {Role | null} role
   * @param {State} state
   * @param {{clock: TickClock, send(order: object): void, tell(what: Happening, number?: number): void}} page
   */
  constructor(level, role, state, page) {
    this.level = level;
    this.role = role;
    this.page = page;
    this.#states = [state];
    this.own = role && new Prediction(level, role, state);
  }

  get state() {
    return this.#states[this.#states.length - 1];
  }

  get steered() {
    return this.own?.intent.figure ?? 0;
  }

  /** @param {State} state */
  hear(state) {
    const [now, before] = [performance.now(), this.state];
    if (state.Tick) this.page.clock.hear(state.Tick, now);
    this.#states = [...this.#states.slice(1 - STATES_KEPT), state];
    this.own?.hear(state, this.page.clock.ahead(now));
    this.#notice(before, state);
  }

  /** @param {Post[]} posts Where the thief is told that the guards begin. */
  remember(posts) {
    for (const { Number, Gaze, ...spot } of this.level.opening(posts).guards) {
      this.#leave("Guard", spot, Gaze, 2 * MEMORY_MS, Number);
    }
  }

  /**
   * @param {Direction | null} direction
   * @param {Speed} speed
   * @param {number} figure
   */
  steer(direction, speed, figure = this.steered) {
    if (!this.own || this.isOver) return;
    direction ??= figure === this.steered ? this.own.intent.direction : null;
    const moment = this.page.clock.ahead(performance.now());
    const Tick = this.own.intend({ direction, speed, figure }, moment);
    const Guard = this.role === "Guard" ? figure : undefined;
    this.page.send({ Direction: direction ?? undefined, Speed: speed, Guard, Tick });
  }

  /** Swings at a guard whom the thief, where this page shows them, can reach. The referee decides. */
  strike() {
    const moment = this.page.clock.ahead(performance.now());
    const [{ X, Y }] = this.own?.positions(moment, 0) ?? [];
    const guard = this.state.Guards.find(
      (each) => each.Mood !== "Down" && Math.hypot(each.X - X, each.Y - Y) <= KNOCKOUT_REACH,
    );
    const Knockout = this.state.Victim ?? guard?.Number;
    if (Knockout !== undefined) this.page.send({ Knockout, Tick: Math.floor(moment) + 2 });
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
    const moment = this.isOver ? state.Tick : clock.behind(now);
    const own = this.own?.positions(this.isOver ? state.Tick : clock.ahead(now), elapsed) ?? [];
    const intent = this.isOver ? undefined : this.own?.intent;

    const guards = state.Guards.map((guard) => {
      const number = guard.Number;
      const pick = (/** @type {State} */ each) => each.Guards.find((g) => g.Number === number);
      const spot = role === "Guard" ? own[number] : this.#spotAt(moment, pick);
      const isSteered = role === "Guard" && intent?.figure === number && guard.Mood !== "Down";
      const way = isSteered && intent.direction;
      const Gaze = this.#turn(number, way ? BEARINGS[way] : guard.Gaze, elapsed, Boolean(way));
      return { ...guard, ...spot, Gaze, Speed: isSteered ? intent.speed : guard.Speed };
    });
    let thief = state.Thief ?? null;
    if (thief && role === "Thief") {
      const Direction = intent?.direction ?? thief.Direction;
      thief = { ...thief, ...own[0], Direction, Speed: intent?.speed ?? "Idle" };
    } else if (thief) {
      thief = { ...thief, ...this.#spotAt(moment, (each) => each.Thief) };
    }
    this.#traces = this.#traces.filter(({ born, ms, kind, guard }) => {
      const isBack = kind === "Thief" ? thief : guards.some((each) => each.Number === guard);
      return now < born + ms && !isBack;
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
      clouds: (state.Clouds ?? []).map((each) => ({ ...each, ticksLeft: each.Until - moment })),
      traces: this.#traces,
    };
  }

  /**
   * @param {number} moment
   * @param {(state: State) => Point | undefined} pick
   */
  #spotAt(moment, pick) {
    const known = this.#states.filter(pick);
    const later = known.find((each) => each.Tick >= moment) ?? this.state;
    const earlier = known.find((each) => each.Tick === later.Tick - 1) ?? later;
    const share = Math.max(0, Math.min(1, moment - earlier.Tick));
    return between(/** @type {Point} */ (pick(earlier)), /** @type {Point} */ (pick(later)), share);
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
    const most = isOrdered ? TURN_A_MS * elapsed : Math.abs(turn) * (1 - Math.exp(-elapsed / 40));
    const gaze = shown + Math.max(-most, Math.min(most, turn));
    this.#gazes.set(number, gaze);
    return gaze;
  }

  /**
   * @param {State} before
   * @param {State} state
   */
  #notice(before, state) {
    const { tell } = this.page;
    const defends = this.role === "Guard";
    for (const noise of state.Noises ?? []) {
      if (defends && state.Thief) continue;
      this.#leave(noise.Heard ? "heard" : "step", noise, noise.Radius, defends ? 1600 : 650);
      tell(noise.Heard ? "heard" : "step");
    }
    for (const number of state.Taken.filter((each) => !before.Taken.includes(each))) {
      const spot = centre(this.level.data.Items[number][1]);
      this.#leave(defends ? "alarm" : "stolen", spot, 0, defends ? 4000 : 700);
      tell(defends ? "alarm" : "stolen", number);
    }
    if ((state.Clouds?.at(-1)?.Until ?? 0) > (before.Clouds?.at(-1)?.Until ?? 0)) tell("smoke");
    for (const guard of before.Guards) {
      const current = state.Guards.find((each) => each.Number === guard.Number);
      if (current?.Mood === "Down" && guard.Mood !== "Down") tell("knockout", guard.Number);
      if (current) continue;
      this.#gazes.delete(guard.Number);
      if (guard.Mood !== "Down") this.#leave("Guard", guard, guard.Gaze, MEMORY_MS, guard.Number);
    }
    if (before.Thief && !state.Thief) {
      this.#leave("Thief", before.Thief, BEARINGS[before.Thief.Direction], MEMORY_MS);
    }
    if (defends ? state.Thief && !before.Thief : state.Seen && !before.Seen) tell("seen");
  }

  /**
   * @param {Trace["kind"]} kind
   * @param {Point} spot
   * @param {number} size
   * @param {number} ms
   * @param {number} [guard]
   */
  #leave(kind, { X, Y }, size, ms, guard) {
    this.#traces.push({ kind, X, Y, size, ms, guard, born: performance.now() });
  }
}
