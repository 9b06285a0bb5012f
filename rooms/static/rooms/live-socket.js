// A socket that comes back by itself, and notices when it has silently died.

import { Refusal } from "./http.js";
import { showNotice } from "./notices.js";

const FIRST_RETRY_MS = 400;
const LAST_RETRY_MS = 5000;
const OPEN_MS = 10_000;
const QUIET_MS = 10_000;
const PROBE_MS = 4000;
const PASSING = ["come_back", "too_slow", "too_fast", "too_big", "too_many_sockets", "site_full"];

/**
 * @typedef {"connecting" | "live" | "reconnecting" | "closed"} State
 *
 * @typedef {object} Handlers
 * @property {() => Promise<string>} [token] Asked before every attempt. May reject with a Refusal.
 * @property {(state: State) => void} [onState]
 * @property {(message: any, text: string) => void} onMessage
 * @property {(refusal: Refusal) => void} [onRefusal] After a final one, only `open` reconnects.
 */

export class LiveSocket {
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #attempt = 0;
  #timer = 0;
  #probing = false;
  /** @type {State} */
  state = "closed";

  /**
   * @param {string} path
   * @param {Handlers} handlers
   */
  constructor(path, handlers) {
    this.url = `${location.protocol.replace("http", "ws")}//${location.host}${path}`;
    this.handlers = handlers;
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
    addEventListener("online", () => this.#wake());
    addEventListener("offline", () => this.#probe());
    addEventListener("pageshow", (event) => event.persisted && this.#wake());
  }

  open() {
    this.#failures = 0;
    this.#setState("connecting");
    this.#connect();
  }

  /** Gives up the seat, where losing the socket would keep it. */
  leave() {
    this.#socket?.close(1000);
    this.#discard();
    this.#setState("closed");
  }

  /**
   * @param {string} text
   * @returns {boolean} False while there is no connection.
   */
  send(text) {
    if (this.state === "live") this.#socket?.send(text);
    return this.state === "live";
  }

  async #connect() {
    this.#discard();
    const attempt = this.#attempt;
    let token;
    try {
      token = await this.handlers.token?.();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (attempt === this.#attempt) this.#refused(error);
      return;
    }
    if (attempt !== this.#attempt) return;
    const socket = new WebSocket(this.url, token ? ["gamesite", `seat.${token}`] : ["gamesite"]);
    this.#socket = socket;
    this.#wait(OPEN_MS, () => this.#retry());
    socket.onopen = () => {
      this.#heard();
      this.#setState("live");
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = () => this.#retry();
  }

  /** @param {string} text */
  #receive(text) {
    this.#heard();
    const message = JSON.parse(text);
    if (message.site === "closing") {
      this.#refused(new Refusal(message.code, message.message, !PASSING.includes(message.code)));
      return;
    }
    this.#failures = 0;
    if (message.site === "notice") showNotice(message.code, message.message);
    else if (message.site !== "pong") this.handlers.onMessage(message, text);
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    if (refusal.final) {
      this.#discard();
      this.#setState("closed");
    } else {
      this.#retry();
    }
    this.handlers.onRefusal?.(refusal);
  }

  #retry() {
    this.#discard();
    this.#setState("reconnecting");
    // Jitter, so that a room full of phones does not come back in one instant.
    const ceiling = Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    this.#wait(ceiling * (0.5 + Math.random() / 2), () => this.#connect());
  }

  #heard() {
    this.#probing = false;
    this.#wait(QUIET_MS, () => this.#probe());
  }

  #probe() {
    if (this.#probing || !this.send("ping")) return;
    this.#probing = true;
    this.#wait(PROBE_MS, () => this.#retry());
  }

  #wake() {
    if (this.state === "reconnecting") this.#connect();
    else this.#probe();
  }

  #discard() {
    clearTimeout(this.#timer);
    this.#attempt += 1;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /**
   * @param {number} ms
   * @param {() => void} action
   */
  #wait(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  /** @param {State} state */
  #setState(state) {
    if (state === this.state) return;
    this.state = state;
    this.handlers.onState?.(state);
  }
}
