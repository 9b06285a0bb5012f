// A page's view of its quiz, and its commands.

import { RoomPage, root } from "../rooms/room-page.js";
import { ServerClock } from "../rooms/server-clock.js";

/**
 * @typedef {{right: boolean, points: number}} Mark
 * @typedef {{rank: number, name: string, points: number, tags: string[]}} Standing
 * @typedef {{id: string, alias: string, points: number, tags: string[], team: string}} Player
 * @typedef {{id: string, alias: string, place: number, gap: number, credit: number, close: boolean, mark: Mark | null}} Buzz
 * @typedef {{text: string, count: number, names?: string[], mark: Mark | null}} Revealed
 *
 * @typedef {object} Round
 * @property {number} serial
 * @property {number} number
 * @property {"Buzz" | "Question"} type
 * @property {string} question
 * @property {number} seconds
 * @property {boolean} open
 * @property {boolean} played
 * @property {boolean} hidden
 * @property {boolean} skipped The host has left it, and it is not shown.
 * @property {number | null} deadline On the server's clock, in milliseconds.
 * @property {number | null} opensAt Likewise. The buzzers wait for it, so that they open together.
 *
 * @typedef {object} View What every page is shown. buzzar/screens.py builds it.
 * @property {{title: string, locked: boolean, finished: boolean, creditLag: boolean, slide: string}} quiz
 * @property {Round} round
 * @property {boolean} isOpening Set by the page itself, until the round's `opensAt`.
 * @property {import("./options.js").PackSummary | null} pack
 * @property {import("./options.js").Prepared | null} prepared Null for a question that was typed live.
 * @property {import("./options.js").Solution | null} solution From the reveal on.
 * @property {{id: number, name: string}[]} teams
 * @property {{id: string, alias: string, won: boolean} | null} turn
 * @property {{players: Standing[], teams: Standing[], steps?: number[]}} standings A phone is sent only the leaders,
 *   and at the end how many share each step of the podium.
 */

export const HOST_KEY = `secret quiz host ${root.dataset.uid}`;

const QUICK_SYNC_MS = 100;
const SYNC_MS = 5000;
// Some browsers date events by another clock after a sleep.
const MAX_EVENT_AGE_MS = 1000;

/** @template {View} V */
export class QuizClient {
  view = /** @type {V} */ ({});
  #clock = new ServerClock();
  #syncTimer = 0;
  #openingTimer = 0;
  #frame = 0;

  /**
   * @param {"phone" | "host" | "projector"} view
   * @param {() => void} onChange The view or the outbox has changed.
   * @param {import("../rooms/room-page.js").RoomOptions & import("../rooms/page-socket.js").PageOptions} options
   */
  constructor(view, onChange, options) {
    this.onChange = () => this.view.quiz && onChange();
    const onState = (/** @type {string} */ state) => {
      if (state !== "live") return;
      this.#askTime();
      this.send("game.subscribe", { view });
    };
    this.page = new RoomPage((message) => this.#receive(message), { ...options, onState });
    // Our clock may have stood still while the device slept.
    document.addEventListener("visibilitychange", () => document.hidden || this.#askTime());
  }

  /** The number of commands that have no answer yet. */
  get unsent() {
    return this.page.outbox.requests.length;
  }

  /** For the host's HTTP requests. */
  get credentials() {
    return { gameCode: root.dataset.code ?? "", adminKey: this.page.ticket?.token ?? "" };
  }

  /**
   * For what is not worth sending twice.
   * @param {string} command
   * @param {object} payload
   */
  send(command, payload) {
    this.page.socket.send(this.#text(command, payload));
  }

  /**
   * @param {string} command
   * @param {object} [payload]
   */
  command(command, payload = {}) {
    const answer = this.page.request(this.#text(command, { round: this.view.round?.serial, ...payload }));
    this.onChange();
    return answer.finally(this.onChange);
  }

  /**
   * When that happened on the server's clock, if the page knows.
   * @param {Event} [event] Without one, now.
   */
  stamp(event) {
    const now = performance.now();
    const age = now - (event?.timeStamp ?? now);
    if (!this.#clock.isMeasured) return undefined;
    return Math.round(this.#clock.at(age >= 0 && age < MAX_EVENT_AGE_MS ? now - age : now));
  }

  secondsLeft() {
    const { deadline, opensAt } = this.view.round ?? {};
    const left = this.secondsUntil(deadline);
    return left && deadline && opensAt ? Math.min(left, (deadline - opensAt) / 1000) : left;
  }

  /** @param {number | null | undefined} moment On the server's clock, in milliseconds. */
  secondsUntil(moment) {
    return moment ? Math.max(0, (moment - this.#clock.at()) / 1000) : null;
  }

  /**
   * @param {string} command
   * @param {object} payload
   */
  #text(command, payload) {
    return JSON.stringify({ destination: `buzzar.${command}`, payload: { gameCode: root.dataset.code, ...payload } });
  }

  /** @param {{destination: string, payload: any}} message */
  #receive({ destination, payload }) {
    if (destination === "buzzar.time") this.#receiveTime(payload);
    else if (destination === "buzzar.game.view") this.#receiveView(payload);
  }

  /** @param {{now: number, moreBuzzes?: Buzz[]}} payload The rest are the parts that have changed. */
  #receiveView({ now, moreBuzzes, ...parts }) {
    const { isMeasured } = this.#clock;
    this.#clock.add(now, performance.now());
    if (isMeasured && !this.#clock.isMeasured) this.#askTime();
    const view = /** @type {V & {buzzes: Buzz[]}} */ (Object.assign(this.view, parts));
    if (moreBuzzes) view.buzzes = [...view.buzzes, ...moreBuzzes];
    cancelAnimationFrame(this.#frame);
    // A crowd's buzzes can come faster than a screen shows them.
    if (Object.keys(parts).length || document.hidden) this.#show();
    else this.#frame = requestAnimationFrame(() => this.#show());
  }

  #show() {
    const { open, opensAt } = this.view.round;
    const seconds = (open && this.secondsUntil(opensAt)) || 0;
    this.view.isOpening = seconds > 0;
    clearTimeout(this.#openingTimer);
    if (seconds) this.#openingTimer = setTimeout(() => this.#show(), Math.ceil(seconds * 1000));
    this.onChange();
  }

  #askTime() {
    clearTimeout(this.#syncTimer);
    this.send("game.time", { sentAt: performance.now() });
  }

  /** @param {{now: number, sentAt: number}} answer */
  #receiveTime({ now, sentAt }) {
    this.#clock.add(now, performance.now(), sentAt);
    clearTimeout(this.#syncTimer);
    this.#syncTimer = setTimeout(() => this.#askTime(), this.#clock.needsSamples ? QUICK_SYNC_MS : SYNC_MS);
  }
}
