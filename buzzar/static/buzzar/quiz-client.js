// A page's view of its quiz, and its commands.

import { RoomPage, root } from "../rooms/room-page.js";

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
 *
 * @typedef {object} View What every page is shown. buzzar/screens.py builds it.
 * @property {{title: string, locked: boolean, finished: boolean, creditLag: boolean, slide: string}} quiz
 * @property {Round} round
 * @property {import("./options.js").PackSummary | null} pack
 * @property {import("./options.js").Prepared | null} prepared Null for a question that was typed live.
 * @property {import("./options.js").Solution | null} solution From the reveal on.
 * @property {{id: number, name: string}[]} teams
 * @property {{id: string, alias: string, won: boolean} | null} turn
 * @property {{players: Standing[], teams: Standing[], steps?: number[]}} standings A phone is sent only the leaders,
 *   and at the end how many share each step of the podium.
 */

export const HOST_KEY = `secret quiz host ${root.dataset.uid}`;

/** @template {View} V */
export class QuizClient {
  view = /** @type {V} */ ({});
  #clockOffset = 0;
  #isNewSocket = true;

  /**
   * @param {"phone" | "host" | "projector"} view
   * @param {() => void} onChange The view or the outbox has changed.
   * @param {import("../rooms/room-page.js").RoomOptions & import("../rooms/page-socket.js").PageOptions} options
   */
  constructor(view, onChange, options) {
    this.onChange = () => this.view.quiz && onChange();
    const onState = (/** @type {string} */ state) => {
      this.#isNewSocket = true;
      if (state === "live") this.send("game.subscribe", { view });
    };
    this.page = new RoomPage((message) => this.#receive(message), { ...options, onState });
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

  secondsLeft() {
    return this.secondsUntil(this.view.round?.deadline);
  }

  /** @param {number | null | undefined} moment On the server's clock, in milliseconds. */
  secondsUntil(moment) {
    return moment ? Math.max(0, (moment - Date.now() - this.#clockOffset) / 1000) : null;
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
    if (destination !== "buzzar.game.view") return;
    // The message that travelled fastest tells the server's time best.
    this.#clockOffset = Math.max(this.#isNewSocket ? -Infinity : this.#clockOffset, payload.now - Date.now());
    this.#isNewSocket = false;
    Object.assign(this.view, payload);
    this.onChange();
  }
}
