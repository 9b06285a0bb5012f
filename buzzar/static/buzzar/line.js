// A page's line to its quiz. A command is sent again, with the same id, until it is answered.

import { showConnection } from "../rooms/connection.js";
import { byId, toast } from "../rooms/dom.js";
import { Refusal } from "../rooms/http.js";
import { LiveSocket } from "../rooms/live-socket.js";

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
 * @property {number | null} deadline On the server's clock, in milliseconds.
 *
 * @typedef {object} View What every page is shown. buzzar/screens.py builds it.
 * @property {{title: string, locked: boolean, finished: boolean, creditLag: boolean, slide: string}} quiz
 * @property {Round} round
 * @property {string[]} teams
 * @property {{id: string, alias: string, won: boolean} | null} turn
 * @property {{players: Standing[], teams: Standing[]}} standings
 */

export const page = byId("quiz");
export const roomUrl = page.dataset.url ?? "";

const SUBSCRIPTION = "subscribe";

/** @template {View} V */
export class Line {
  view = /** @type {V} */ ({});
  /** @type {Record<string, string>} */
  credentials = {};
  /** @type {Map<string, {text: string, resolve: () => void, reject: (why: Refusal) => void}>} */
  outbox = new Map();
  #clockOffset = -Infinity;

  /**
   * @param {"phone" | "host" | "projector"} kind
   * @param {() => void} onChange The view or the outbox has changed.
   * @param {(refusal: Refusal) => void} [onLost] The page is no longer let in.
   */
  constructor(kind, onChange, onLost = dropCurtain) {
    this.onChange = () => this.view.quiz && onChange();
    this.onLost = onLost;
    this.socket = new LiveSocket(page.dataset.socket ?? "", {
      onState: (state) => {
        showConnection(state);
        if (state !== "live") return;
        this.#clockOffset = -Infinity;
        this.tell("game.subscribe", { view: kind, id: SUBSCRIPTION });
        for (const { text } of this.outbox.values()) this.socket.send(text);
      },
      onMessage: ({ destination, payload }) => this.#hear(destination, payload),
      onRefusal(refusal) {
        if (refusal.final) onLost(refusal);
        else if (refusal.needsTelling) toast(refusal.message);
      },
    });
    // A reload is what people try on a bad network, and it would empty the outbox.
    addEventListener("beforeunload", (event) => {
      if (this.outbox.size && !page.hidden) event.preventDefault();
    });
  }

  /** @param {Record<string, string>} [credentials] */
  open(credentials = {}) {
    this.credentials = credentials;
    this.socket.open();
  }

  /**
   * For what is not worth sending twice.
   * @param {string} command
   * @param {object} payload
   */
  tell(command, payload) {
    this.socket.send(this.#text(command, payload));
  }

  /**
   * @param {string} command
   * @param {object} [payload]
   * @returns {Promise<void>} Resolves once it is stored. Rejects with a Refusal.
   */
  command(command, payload = {}) {
    const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
    const text = this.#text(command, { round: this.view.round.serial, ...payload, id });
    this.socket.send(text);
    return new Promise((resolve, reject) => {
      this.outbox.set(id, { text, resolve, reject });
      this.onChange();
    });
  }

  /** @returns {number | null} */
  secondsLeft() {
    const deadline = this.view.round?.deadline;
    return deadline ? Math.max(0, (deadline - Date.now() - this.#clockOffset) / 1000) : null;
  }

  /**
   * @param {string} command
   * @param {object} payload
   */
  #text(command, payload) {
    const whole = { gameCode: page.dataset.code, ...this.credentials, ...payload };
    return JSON.stringify({ destination: `buzzar.${command}`, payload: whole });
  }

  /**
   * @param {string | undefined} destination
   * @param {any} payload
   */
  #hear(destination, payload) {
    if (!destination) return;
    if (destination === "buzzar.game.view") {
      // The message that travelled fastest tells the server's time best.
      this.#clockOffset = Math.max(this.#clockOffset, payload.now - Date.now());
      Object.assign(this.view, payload);
      byId("title").textContent = this.view.quiz.title;
    } else if (destination === "buzzar.ack") {
      this.outbox.get(payload.id)?.resolve();
    } else {
      const refusal = new Refusal(payload.code, payload.message, true);
      this.outbox.get(payload.id)?.reject(refusal);
      if (payload.id === SUBSCRIPTION) {
        this.socket.leave();
        this.onLost(refusal);
        return;
      }
    }
    this.outbox.delete(payload.id);
    this.onChange();
  }
}

/** @param {{message: string}} why */
export function dropCurtain({ message }) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  page.hidden = true;
  byId("curtain").hidden = false;
  byId("curtain-message").textContent = message;
  byId("curtain-message").focus();
}
