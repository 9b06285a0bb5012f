// A socket that reconnects by itself, and notices when it has silently died.

import { GamesiteError, isTemporary, offline } from "./errors.js";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const OPEN_MS = 12_000;
const CHECK_MS = 1000;

/**
 * With jitter, so that a room full of phones does not come back in one instant.
 * @param {number} failures
 */
export const backOff = (failures) =>
  Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (0.5 + Math.random() / 2);

/**
 * @typedef {"connecting" | "live" | "reconnecting" | "closed"} State
 *
 * @typedef {object} SocketOptions
 * @property {() => Promise<[url: string, subprotocols: string[]]>} target Asked before every attempt.
 * @property {() => string} ping A frame that the server answers.
 * @property {number} pingMs
 * @property {number} silentMs How long a ping may go unanswered.
 * @property {(message: any) => GamesiteError | false} readClosing
 * @property {(message: any, raw: any) => void} onMessage `raw` is the text, or an ArrayBuffer, whose message is `{}`.
 * @property {(state: State) => void} [onState]
 * @property {(error: GamesiteError) => void} [onError] If the state is then "closed", only `open` reconnects.
 * @property {(error: GamesiteError) => boolean} [retries]
 * @property {new (url: string, subprotocols: string[]) => any} [WebSocket]
 */

export class ReconnectingSocket {
  /** @type {State} */
  state = "closed";
  failures = 0;
  /** @type {WebSocket | null} */
  #socket = null;
  #options;
  #attempt = 0;
  #timer = 0;
  #pingedAt = 0;
  /** When to give up, unless something is heard first. */
  #deadline = Infinity;
  #listeners = new AbortController();

  /** @param {SocketOptions} options */
  constructor(options) {
    this.#options = options;
  }

  open() {
    if (this.state === "closed") this.#followPage();
    this.failures = 0;
    this.#setState("connecting");
    this.#connect();
  }

  /** Code 1000 gives up the seat, where any other keeps it. */
  close(code = 1000) {
    this.#discard(code);
    this.#listeners.abort();
    this.#setState("closed");
  }

  /**
   * @param {string | BufferSource} data
   * @returns {boolean} False while there is no connection.
   */
  send(data) {
    if (this.state === "live") this.#socket?.send(data);
    return this.state === "live";
  }

  /** The bytes that the network has yet to take. */
  get backlog() {
    return this.#socket?.bufferedAmount ?? 0;
  }

  ping() {
    if (!this.send(this.#options.ping())) return;
    this.#pingedAt = performance.now();
    this.#deadline = Math.min(this.#deadline, this.#pingedAt + this.#options.silentMs);
  }

  async #connect() {
    this.#discard();
    const { target, pingMs, WebSocket = globalThis.WebSocket } = this.#options;
    const attempt = this.#attempt;
    const found = await target().catch((error) => {
      if (!(error instanceof GamesiteError)) throw error;
      if (attempt === this.#attempt) this.#fail(error);
    });
    if (!found || attempt !== this.#attempt) return;
    const socket = (this.#socket = new WebSocket(...found));
    socket.binaryType = "arraybuffer";
    this.#deadline = performance.now() + OPEN_MS;
    this.#timer = setInterval(() => {
      if (performance.now() > this.#deadline) this.#fail(offline());
      else if (performance.now() - this.#pingedAt > pingMs - CHECK_MS) this.ping();
    }, CHECK_MS);
    // A socket that was given up can still report.
    socket.onopen = () => socket === this.#socket && this.#setState("live");
    socket.onclose = socket.onerror = () => socket === this.#socket && this.#fail(offline());
    socket.onmessage = (/** @type {MessageEvent} */ { data }) => socket === this.#socket && this.#receive(data);
  }

  /** @param {string | ArrayBuffer} raw */
  #receive(raw) {
    this.#deadline = Infinity;
    const message = typeof raw === "string" ? JSON.parse(raw) : {};
    const closing = this.#options.readClosing(message);
    if (closing) return this.#fail(closing);
    this.failures = 0;
    this.#options.onMessage(message, raw);
  }

  /** @param {GamesiteError} error */
  #fail(error) {
    const { retries = isTemporary, onError } = this.#options;
    if (retries(error)) {
      this.#discard();
      this.#timer = setTimeout(() => this.#connect(), backOff(this.failures++));
      this.#setState("reconnecting");
    } else {
      this.close(3000);
    }
    onError?.(error);
  }

  #discard(code = 3000) {
    clearTimeout(this.#timer);
    this.#attempt += 1;
    const socket = this.#socket;
    this.#socket = null;
    socket?.close(code);
  }

  /** After a sleep or a change of network, finds out at once whether the socket still works. */
  #followPage() {
    if (!globalThis.document) return;
    const options = { signal: (this.#listeners = new AbortController()).signal };
    let isAway = false;
    const wake = () => {
      if (this.state === "reconnecting" && !this.#socket && !isAway) this.#connect();
      else this.ping();
    };
    const go = () => {
      isAway = true;
      this.#fail(offline());
      clearTimeout(this.#timer);
    };
    document.addEventListener("visibilitychange", wake, options);
    addEventListener("online", wake, options);
    addEventListener("offline", () => this.ping(), options);
    addEventListener("pagehide", go, options);
    addEventListener("pageshow", () => isAway && ((isAway = false), wake()), options);
  }

  /** @param {State} state */
  #setState(state) {
    if (state === this.state) return;
    this.state = state;
    this.#options.onState?.(state);
  }
}
